package autoscaler

import (
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/sim"
)

// restraint is what kept a count from being the one proposed.
type restraint string

const (
	unrestrained restraint = ""
	byDownWindow restraint = "a higher proposal is still in the scale-down window"
	byUpWindow   restraint = "a lower proposal is still in the scale-up window"
	byDoubling   restraint = "one pass may at most double the count"
	byUpPolicy   restraint = "the scale-up policy allows no more"
	byDownPolicy restraint = "the scale-down policy allows no fewer"
	byMinimum    restraint = "minReplicas allows no fewer"
	byMaximum    restraint = "maxReplicas allows no more"
)

// verdict is the count that an autoscaler wants, after its windows and limits.
type verdict struct {
	replicas  int32
	restraint restraint
}

func (v *verdict) atLeast(bound int32, why restraint) {
	if v.replicas < bound {
		*v = verdict{bound, why}
	}
}

func (v *verdict) atMost(bound int32, why restraint) {
	if v.replicas > bound {
		*v = verdict{bound, why}
	}
}

type dated struct {
	at    sim.Time
	count int32
}

// history is what an autoscaler remembers, oldest first.
type history struct {
	// proposals has the last time at which each count was proposed; moves has its own changes, up or down.
	proposals, moves []dated
}

// longestBehavior is the longest window or period that a spec may have.
const longestBehavior = time.Hour

func (h *history) propose(count int32, now sim.Time, flagWindow time.Duration) {
	h.proposals = slices.DeleteFunc(h.proposals, func(old dated) bool {
		return old.count == count || now-old.at > max(longestBehavior, flagWindow)
	})
	h.proposals = append(h.proposals, dated{now, count})
}

// Upstream: storeScaleEvent
func (h *history) move(change int32, now sim.Time) {
	h.moves = slices.DeleteFunc(h.moves, func(old dated) bool { return now-old.at > longestBehavior })
	h.moves = append(h.moves, dated{now, change})
}

// highest is the highest proposal within a window, or 0.
func (h *history) highest(now sim.Time, window time.Duration) (count int32) {
	for _, old := range h.proposals {
		if now-old.at <= window {
			count = max(count, old.count)
		}
	}
	return count
}

// restrain applies the windows and limits to a proposal.
// Upstream: stabilizeRecommendation, convertDesiredReplicasWithRules
// Upstream: stabilizeRecommendationWithBehaviors, convertDesiredReplicasWithBehaviorRate
func (h *history) restrain(spec *api.AutoscalerSpec, proposed, current int32, now sim.Time, flagWindow time.Duration) verdict {
	v := verdict{replicas: proposed}
	if spec.Behavior == nil {
		// Here an old proposal can push the count up as well as keep it from falling.
		v.atLeast(h.highest(now, flagWindow), byDownWindow)
		v.atLeast(spec.MinReplicas, byMinimum)
		v.atMost(spec.MaxReplicas, byMaximum)
		v.atMost(roundUp(max(2*float64(current), 4)), byDoubling)
		if v.replicas == proposed {
			v.restraint = unrestrained
		} else if v.replicas > max(proposed, spec.MinReplicas) {
			v.restraint = byDownWindow
		}
		return v
	}
	up, down := &spec.Behavior.ScaleUp, &spec.Behavior.ScaleDown
	for _, old := range h.proposals {
		if now-old.at < window(up, 0) {
			v.atMost(max(old.count, current), byUpWindow)
		}
		if now-old.at < window(down, flagWindow) {
			v.atLeast(min(old.count, current), byDownWindow)
		}
	}
	v.atMost(spec.MaxReplicas, byMaximum)
	v.atLeast(spec.MinReplicas, byMinimum)
	v.atMost(current+h.allowance(up, +1, current, now), byUpPolicy)
	v.atLeast(current-h.allowance(down, -1, current, now), byDownPolicy)
	return v
}

func window(rules *api.ScalingRules, fallback time.Duration) time.Duration {
	if rules.StabilizationWindowSeconds == nil {
		return fallback
	}
	return time.Duration(*rules.StabilizationWindowSeconds) * time.Second
}

// allowance returns how many replicas the policies let the count move in a direction, which is +1 or -1.
// Upstream: calculateScaleUpLimitWithScalingRules, calculateScaleDownLimitWithBehaviors
func (h *history) allowance(rules *api.ScalingRules, direction float64, current int32, now sim.Time) int32 {
	if rules.SelectPolicy == "Disabled" {
		return 0
	}
	var chosen float64
	for i, policy := range rules.Policies {
		base := float64(current)
		for _, move := range h.moves {
			if now-move.at < time.Duration(policy.PeriodSeconds)*time.Second {
				base -= float64(move.count)
			}
		}
		step := direction * float64(policy.Value)
		bound := base + step
		if policy.Type == "Percent" && direction > 0 {
			bound = math.Ceil(base * (1 + step/100))
		} else if policy.Type == "Percent" {
			bound = math.Trunc(base * (1 + step/100))
		}
		if room := direction * (bound - float64(current)); i == 0 || (room < chosen) == (rules.SelectPolicy == "Min") {
			chosen = room
		}
	}
	return min(roundUp(chosen), math.MaxInt32-current)
}
