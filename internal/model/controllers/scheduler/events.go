package scheduler

import (
	"cmp"
	"errors"

	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// lastEvent is the last thing that the scheduler said about a binding.
type lastEvent struct {
	detail     string
	generation int32
}

func (s *scheduler) event(b *object.Binding, reason trace.Reason, detail string, decision *trace.Decision) trace.Event {
	s.state(b.ID).lastEvent = lastEvent{detail, b.Generation}
	event := object.WorkloadEvent(reason, b.ID, detail)
	event.Component, event.Decision = name, decision
	return event
}

// isNews is false of a repeat, since one change of a cluster can wake every binding.
// Only a workload that is being explained has its repeats recorded.
func (s *scheduler) isNews(b *object.Binding, detail string) bool {
	return s.Explained(b.ID) || s.state(b.ID).lastEvent != lastEvent{detail, b.Generation}
}

// tell records why nothing moved.
func (s *scheduler) tell(b *object.Binding, reason trace.Reason, detail string, decision *trace.Decision) {
	if s.Tracing && s.isNews(b, detail) {
		s.Aside(s.event(b, reason, detail, decision))
	}
}

// moved is the event of a patch that changes where replicas are.
func (s *scheduler) moved(b *object.Binding, result *core.Result) trace.Event {
	switch {
	case !s.Tracing:
		return trace.Event{}
	case result.Reason != core.Success:
		return s.failure(b, result)
	}
	event := s.event(b, trace.Scheduled, "", result.Decision)
	if len(b.Policy.Placement.ClusterAffinities) > 0 {
		event = s.event(b, trace.Scheduled, result.Affinity, result.Decision)
	}
	if result.Why == core.PlacementChanged {
		event.Fact = trace.PlacementChanged
	}
	return event
}

// tellIgnored records why a change of a binding does not reach the scheduler. One that is thereby left without a place has failed.
func (s *scheduler) tellIgnored(b *object.Binding) {
	reason, why := trace.ScheduleKept, s.ignores(b)
	if why != "" && len(b.Clusters) == 0 {
		reason = trace.ScheduleFailed
	}
	s.tell(b, reason, cmp.Or(why, "no policy claims it any more"), nil)
}

func (s *scheduler) tellFailed(b *object.Binding, result *core.Result) {
	if s.Tracing && s.isNews(b, failureDetail(result)) {
		s.Aside(s.failure(b, result))
	}
}

// tellQuotaRefusal gives the result the reason of its Scheduled condition, if the webhook has refused it.
func (s *scheduler) tellQuotaRefusal(b *object.Binding, result *core.Result, err error) {
	var refusal *object.QuotaError
	if !errors.As(err, &refusal) {
		return
	}
	result.Why = refusal.Why
	if s.Release.QuotaExceededReason {
		result.Reason = core.QuotaExceeded
	}
	s.tellFailed(b, result)
}

var failureFacts = map[core.Reason]trace.Fact{
	core.NoClusterFit:   trace.NoClusterFit,
	core.Unschedulable:  trace.Unschedulable,
	core.SchedulerError: trace.SchedulerError,
	core.QuotaExceeded:  trace.QuotaExceeded,
}

func (s *scheduler) failure(b *object.Binding, result *core.Result) trace.Event {
	event := s.event(b, trace.ScheduleFailed, failureDetail(result), result.Decision)
	event.Fact = failureFacts[result.Reason]
	return event
}

func failureDetail(result *core.Result) string { return string(result.Reason) + ": " + result.Why }

func (s *scheduler) tellUnmoved(b *object.Binding, result *core.Result) {
	if result.Reason == core.Success {
		s.tellKept(b, result)
	} else {
		s.tellFailed(b, result)
	}
}

func (s *scheduler) tellKept(b *object.Binding, result *core.Result) {
	if !s.Tracing || s.isEcho(b) {
		return
	}
	sameSecond := b.RescheduleTriggeredAt == b.LastScheduledTime && b.RescheduleTriggeredAt != object.Unset
	why, terms := result.Why, b.Policy.Placement.ClusterAffinities
	switch {
	case result.Reason == core.Unchanged && sameSecond && b.ObservedGeneration != b.Generation:
		why += "; a rebalance asked for in the same second as the last scheduling is lost"
	case result.Reason == core.Unchanged:
	case len(terms) > 0 && terms[0].AffinityName != result.Affinity && result.FailedAttempts == 0:
		why += ", but the scheduler resumes at the affinity term " + result.Affinity + " and does not go back to an earlier one"
		if fresh(b) {
			why += "; a rebalance starts at the first term from Karmada " + s.FixedIn(&s.Release.RebalanceRestartsAffinities)
		}
	default:
		why += ", and the result is the same as before"
	}
	s.tell(b, trace.ScheduleKept, why, result.Decision)
}

// isEcho reports whether the pass only acknowledges the scheduler's own patch.
func (s *scheduler) isEcho(b *object.Binding) bool {
	patched := s.state(b.ID).patched
	return patched != nil && patched.Generation == b.Generation && b.ObservedGeneration != b.Generation
}
