package autoscaler

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
)

var errAmbiguous = errors.New("two autoscalers select the same pods")

// decision is what one pass makes of its observation.
type decision struct {
	verdict
	// err fails the pass. With a metric set it is that of another metric, and the verdict stands.
	err error
	// metric asked for the most. It is nil if there is no proposal.
	metric *api.Metric
	proposal
	// remembered is the proposal after the hooks.
	remembered int32
	// earlier is the remembered proposal that overrules it, where that one and not the present count is the floor.
	earlier int32
	// lasting is true if later passes would decide the same for as long as nothing else changes.
	lasting bool
}

func failure(err error) decision { return decision{err: err, lasting: true} }

func (d *decision) decided() bool { return d.err == nil || d.metric != nil }

func (d *decision) moves(s *observation) bool { return d.decided() && d.verdict.replicas != s.current }

// decide turns an observation into a count, and changes nothing. Before each metric, fetch sets its sources.
// Upstream: computeReplicasForMetrics
func (l *loop) decide(s *observation, fetch func(*api.Metric)) decision {
	spec := l.spec
	bounded := verdict{replicas: s.current}
	bounded.atMost(spec.MaxReplicas, byMaximum)
	bounded.atLeast(spec.MinReplicas, byMinimum)
	if bounded.restraint != unrestrained {
		return decision{verdict: bounded}
	}
	if l.sharesTarget() {
		return failure(errAmbiguous)
	}

	var d decision
	var unsampled int64
	for i := range spec.Metrics {
		metric := &spec.Metrics[i]
		fetch(metric)
		answer, err := l.autoscalers.propose(calculator{l.flags}, s, metric)
		switch {
		case err != nil && d.err == nil:
			d.err = metricError{metric, err}
		case err == nil && (d.metric == nil || answer.replicas > d.proposal.replicas):
			d.metric, d.proposal = metric, answer
		}
		unsampled = max(unsampled, answer.missing)
	}
	if d.metric == nil || d.err != nil && d.proposal.replicas < s.current {
		// The metric that failed might have asked for more.
		return decision{verdict: bounded, err: d.err, lasting: s.reclassedAt == 0}
	}

	var why control.Why
	d.remembered, why = l.revise(s, d.proposal.replicas, unsampled)
	now, window := l.autoscalers.manager.Now(), l.flags.DownscaleStabilization
	past := l.history
	if len(past.proposals) == 0 {
		past.proposals = []dated{{now, s.current}}
	}
	d.verdict = past.restrain(spec, d.remembered, s.current, now, window)
	if d.restraint == byDownWindow && spec.Behavior == nil {
		d.earlier = past.highest(now, window)
	}
	// If the verdict is the same once all that is remembered has run out, it is the same on the way there.
	d.lasting = s.reclassedAt == 0 && d.verdict.replicas == s.current &&
		d.verdict == new(history).restrain(spec, d.remembered, s.current, now, window)
	if d.remembered != d.proposal.replicas {
		d.restraint = d.restraint.revisedBy(why, d.remembered)
	}
	return d
}

// revise lets the hooks change a FederatedHPA's proposal, and gives the reason of the last that did.
func (l *loop) revise(s *observation, proposed int32, unsampled int64) (revised int32, why control.Why) {
	if s.binding == nil {
		return proposed, why
	}
	unseen := s.unseen + int32(unsampled)
	view := extension.Autoscaling{Current: s.current, Proposed: proposed, Assigned: s.assigned, Unseen: unseen}
	for _, hook := range l.autoscalers.Hooks.Autoscale {
		if replicas, reason := hook(s.binding, view); replicas != view.Proposed {
			view.Proposed, why = replicas, reason
		}
	}
	return view.Proposed, why
}

// revisedBy words a restraint that acted on a revised proposal. An extension is named even where a limit had the last word.
func (r restraint) revisedBy(why control.Why, revised int32) restraint {
	if why.Extension == "" {
		return cmp.Or(r, restraint(why.Reason))
	}
	text := fmt.Sprintf("the extension %s makes that %d", why.Extension, revised)
	if why.Reason != "" {
		text += " (" + why.Reason + ")"
	}
	if r != unrestrained {
		text += ", and " + string(r)
	}
	return restraint(text)
}

type metricError struct {
	metric *api.Metric
	cause  error
}

func (e metricError) Error() string { return "metric " + e.metric.Name + ": " + e.cause.Error() }
func (e metricError) Unwrap() error { return e.cause }
