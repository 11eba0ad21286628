package scheduler

import (
	"cmp"
	"errors"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// doScheduleBinding is one pass. None of its patches carries a version, so a stale result overwrites a newer one.
// Upstream: doScheduleBinding, scheduleResourceBinding, getConditionByError
func (s *scheduler) doScheduleBinding(pass *machinery.Pass, id object.ID) error {
	b := s.bindings.Get(id)
	switch {
	case b == nil || b.Policy == nil:
		return nil
	case s.state(id).steady == b && !s.Explained(id):
		return nil
	case b.Terminating:
		pass.Post("ScheduleBindingFailed", "binding", "template")
		return nil
	}
	result := s.decide(pass, b)
	if result.Reason == core.Unchanged {
		s.tellKept(b, &result)
		if b.ObservedGeneration == b.Generation {
			s.state(id).steady = b
		}
		return s.patchBindingStatus(pass, b, statusOf(b).observing(b.Generation))
	}
	pass.Sleep(pass.Draw(&s.Latency.Scheduling))
	hasTerms := len(b.Policy.Placement.ClusterAffinities) > 0
	if hasTerms {
		for range result.FailedAttempts {
			pass.Post("ScheduleBindingFailed", "binding", "template")
		}
	}

	var failure error
	switch result.Reason {
	case core.Unschedulable, core.SchedulerError:
		s.tellFailed(b, &result)
		failure = errScheduler
		if result.Reason == core.Unschedulable {
			failure = errUnschedulable
		}
	default:
		failure = s.patchResult(pass, b, &result)
		refusal := failure
		named := statusOf(b)
		named.affinity = result.Affinity
		failure = cmp.Or(failure, s.patchBindingStatus(pass, b, named))
		if failure != nil {
			result.Reason = core.SchedulerError
			s.tellQuotaRefusal(b, &result, refusal)
		}
	}
	if !hasTerms || result.Reason == core.Success || result.Reason == core.NoClusterFit {
		pass.Post("ScheduleBindingSucceed", "binding", "template")
	}

	ended := statusOf(b)
	ended.reason = string(result.Reason)
	if result.Reason == core.Success {
		ended.generation, ended.scheduledAt = b.Generation, s.Stamp()
	}
	return cmp.Or(s.patchBindingStatus(pass, b, ended), failure)
}

func (s *scheduler) decide(pass *machinery.Pass, b *object.Binding) core.Result {
	in := &s.input
	s.describe(in, b)
	if s.fleet.Acts(in) {
		in.Random = pass.Stream()
		in.Plugins = s.plugins(b)
		for _, prepare := range s.Hooks.BeforeScheduling {
			prepare(s, b, in)
		}
	}
	var result core.Result
	if s.Explained(b.ID) {
		result = s.fleet.Explain(in)
		if result.Reason != core.Unchanged {
			s.Overrule(name, b.ID, trace.None, append(core.Ignored(in.Placement), result.Overruled...))
		}
	} else {
		result = s.fleet.Schedule(in)
	}
	// They are functions, which a fork could not copy.
	in.Plugins = nil
	if result.Lacking != nil {
		s.BugOf(result.Lacking, b.ID, result.Fault)
	}
	if result.Crashed {
		s.Warn(warn.SchedulerCrash, s.TemplateNames.Name(b.ID)+": "+result.Why+", and would then schedule nothing at all; "+
			"the model fails only this binding. That is fixed in "+s.FixedIn(&s.Release.SpreadSurvivesEmptyGroup))
	}
	return result
}

func (s *scheduler) describe(in *core.Binding, b *object.Binding) {
	evicting := in.Evicting[:0]
	for i := range b.GracefulEvictionTasks {
		evicting = append(evicting, b.GracefulEvictionTasks[i].FromCluster)
	}
	*in = core.Binding{
		API: api.API{APIVersion: b.Source.APIVersion, Kind: b.Source.Kind}, UID: b.TemplateUID, Namespace: b.Source.Namespace,
		Replicas: b.Replicas, Requirements: b.Requirements, Components: b.Components,
		Placement: &b.Policy.Placement, Applied: b.Applied,
		Clusters: b.Clusters, Evicting: evicting, ObservedAffinity: b.ObservedAffinity, Fresh: fresh(b),
		AffinityGroup: s.othersIn(b, b.AffinityGroup, false), AntiAffinityGroup: s.othersIn(b, b.AntiAffinityGroup, true),
	}
}

// fresh compares whole seconds, so a request made in the second of the last success is lost.
// Upstream: RescheduleRequired
func fresh(b *object.Binding) bool {
	return b.LastScheduledTime != object.Unset && b.RescheduleTriggeredAt > b.LastScheduledTime
}

// patchResult writes spec.clusters and the applied placement, each only if it differs from what the pass read.
// Upstream: patchScheduleResultForResourceBinding
func (s *scheduler) patchResult(pass *machinery.Pass, read *object.Binding, result *core.Result) error {
	if slices.Equal(read.Clusters, result.Clusters) && core.SamePlacement(read.Applied, &read.Policy.Placement) {
		s.tellUnmoved(read, result)
		return nil
	}
	clusters := slices.Clone(result.Clusters)
	bindings, _, err := s.arrive(pass, &s.Latency.SchedulerPatch, read.ID)
	if err != nil {
		return err
	}
	err = machinery.ErrConflict
	for errors.Is(err, machinery.ErrConflict) {
		err = s.applyResult(pass, bindings, read, result, clusters)
	}
	if err == nil {
		s.updateAssumptionsCache(read, clusters)
	}
	return err
}

// applyResult is the server's part in that patch.
func (s *scheduler) applyResult(pass *machinery.Pass, bindings *machinery.Store[*object.Binding], read *object.Binding,
	result *core.Result, clusters []object.TargetCluster) error {
	live := bindings.Get(read.ID)
	if live == nil {
		return machinery.ErrNotFound
	}
	patched, event := live.Clone(), trace.Event{}
	told := s.state(read.ID).lastEvent
	if !core.SamePlacement(read.Applied, &read.Policy.Placement) {
		patched.Applied = &read.Policy.Placement
	}
	if !slices.Equal(read.Clusters, clusters) && !slices.Equal(live.Clusters, clusters) {
		patched.Clusters = clusters
		patched.Generation++
	}
	if sameShares(live.Clusters, patched.Clusters) {
		s.tellUnmoved(read, result)
	} else {
		event = s.moved(read, result)
	}
	if patched.Generation != live.Generation || !core.SamePlacement(live.Applied, patched.Applied) {
		if err := bindings.Patch(pass, patched, event); err != nil {
			s.state(read.ID).lastEvent = told
			return err
		}
		s.state(read.ID).patched = patched
	}
	return nil
}

func sameShares(a, b []object.TargetCluster) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(share core.Share) bool { return !slices.Contains(b, share) })
}

// arrive spends the time of a patch, and returns the store and the binding that it meets.
func (s *scheduler) arrive(pass *machinery.Pass, latency *machinery.Latency,
	id object.ID) (*machinery.Store[*object.Binding], *object.Binding, error) {
	bindings, err := s.bindings.Request(pass, latency)
	if err != nil {
		return nil, nil, err
	}
	if live := bindings.Get(id); live != nil {
		return bindings, live, nil
	}
	return nil, nil, machinery.ErrNotFound
}
