package autoscaler

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// loop is one running autoscaler, federated or inside a member: its spec, its memory and its poll.
type loop struct {
	autoscalers *Autoscalers
	worker      *machinery.Worker
	key         object.ID
	flags       *api.AutoscalerFlags
	// cluster is none for a FederatedHPA.
	cluster object.ID
	owner   interface{ woken(*loop) }

	spec     *api.AutoscalerSpec
	template object.ID
	history
	lastComplaint complaint

	// standing is set while polls may be skipped, each of which would have renewed the last proposal.
	standing bool
	// disturbedAt is when something first happened that may end that; object.Unset if nothing has.
	disturbedAt sim.Time
	reminder    sim.Timer
}

// complaint is why the last pass did not move. It is recorded only when it changes.
type complaint struct {
	err       error
	restraint restraint
	proposed  int32
}

// setSpec gives the loop a new spec or, with nil, takes it out of service.
func (l *loop) setSpec(spec *api.AutoscalerSpec) {
	a := l.autoscalers
	if l.spec != nil {
		if id, w := a.workload(l.spec.Target); w != nil {
			w.loops = slices.DeleteFunc(w.loops, func(other *loop) bool { return other == l })
			a.wake(id)
		}
	}
	l.spec, l.template = spec, none
	if spec == nil {
		l.forget()
		return
	}
	if id, w := a.workload(spec.Target); w != nil {
		l.template, w.loops = id, append(w.loops, l)
		a.wake(id)
	}
}

func (l *loop) forget() {
	l.history, l.lastComplaint = history{}, complaint{}
	l.standing = false
	l.autoscalers.manager.Cancel(l.reminder)
}

func (l *loop) sharesTarget() bool {
	return slices.ContainsFunc(l.autoscalers.workloads[l.template].loops, func(other *loop) bool {
		return other != l && other.cluster == l.cluster
	})
}

// period differs by nanoseconds from loop to loop. Polls that have waited for the worker together
// would otherwise fall at one instant from then on, in an order that depends on which were skipped.
func (l *loop) period() time.Duration { return l.flags.SyncPeriod + time.Duration(l.key+1) }

// wake says that the next poll may decide differently.
func (l *loop) wake() {
	l.disturb()
	l.autoscalers.manager.Touch()
	l.worker.Rouse(l.key)
	l.owner.woken(l)
}

func (l *loop) disturb() {
	if l.disturbedAt == object.Unset {
		l.disturbedAt = l.autoscalers.manager.Now()
	}
}

// beginPass dates the standing proposal to the last poll, skipped or not. That was
// just over a period ago, unless this pass has had to wait for the worker.
func (l *loop) beginPass() {
	if l.standing {
		last := l.autoscalers.manager.Now() - l.period()
		if l.disturbedAt != object.Unset {
			last = min(last, l.disturbedAt)
		}
		l.proposals[len(l.proposals)-1].at = last
	}
	l.standing, l.disturbedAt = false, object.Unset
}

// remember keeps the decision's proposal. The first pass keeps the count that it found, too.
// Upstream: recordInitialRecommendation
func (l *loop) remember(s *observation, d *decision) {
	now, window := l.autoscalers.manager.Now(), l.flags.DownscaleStabilization
	if len(l.proposals) == 0 && s.current > 0 {
		l.propose(s.current, now, window)
	}
	if d.metric != nil {
		l.propose(d.remembered, now, window)
	}
}

func (l *loop) event(reason trace.Reason) trace.Event {
	return trace.Event{Reason: reason, Workload: l.template, Cluster: l.cluster}
}

func (l *loop) moveEvent(s *observation, d *decision) trace.Event {
	event := l.event(trace.Autoscaled)
	event.From, event.To = s.current, d.verdict.replicas
	if l.autoscalers.manager.Tracing {
		event.Detail = l.why(s, d)
	}
	return event
}

func (l *loop) moved(s *observation, d *decision) {
	l.lastComplaint = complaint{}
	if l.spec.Behavior != nil {
		l.move(d.verdict.replicas-s.current, l.autoscalers.manager.Now())
	}
}

// complain records an error, or a proposal that was not followed.
func (l *loop) complain(s *observation, d *decision) {
	p := l.autoscalers.manager
	now := complaint{err: d.err}
	if d.err == nil && !d.moves(s) && d.metric != nil && d.proposal.replicas != s.current {
		now = complaint{restraint: d.restraint, proposed: d.proposal.replicas}
	}
	if now == l.lastComplaint {
		return
	}
	l.lastComplaint = now
	for _, hopeless := range []error{errNoRequest, errNoContainer, errAmbiguous, errNotScalable, errWrongAPIVersion} {
		if errors.Is(d.err, hopeless) {
			p.Warn(warn.AutoscalerCannotWork, fmt.Sprintf("the autoscaler of %s fails on every pass: %v", l.spec.Target, d.err))
		}
	}
	event := l.event(trace.AutoscalerError)
	switch {
	case !p.Tracing || now == complaint{}:
		return
	case d.err != nil:
		event.Detail = d.err.Error()
	default:
		event.Reason, event.Detail = trace.AutoscalerHeld, l.why(s, d)
		event.From, event.To = s.current, d.proposal.replicas
	}
	p.Aside(event)
}

// rest ends a pass that took no time and moved nothing.
func (l *loop) rest(d *decision) machinery.Result {
	if !d.lasting {
		return machinery.Again(l.period())
	}
	l.standing = d.metric != nil
	return machinery.Idle(l.period())
}

// warnOfNoLoad names the metrics for which the scenario gives no demand.
func (l *loop) warnOfNoLoad() {
	if l.template == none {
		return
	}
	for i := range l.spec.Metrics {
		metric := &l.spec.Metrics[i]
		if l.autoscalers.workloads[l.template].demand(metric.Name) != nil {
			continue
		}
		outcome := "it gets no samples of that and cannot scale down"
		if isResource(metric) {
			outcome = "by that metric the pods are idle and minReplicas is enough"
		}
		l.autoscalers.manager.Warn(warn.AutoscalerWithoutLoad, fmt.Sprintf(
			"the autoscaler of %s reads %s, which no load step sets, so %s; add a load step at 0s",
			l.spec.Target, metric.Name, outcome))
	}
}
