package taintmanager

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// verdict says when a binding must leave a cluster, and for which taint.
type verdict struct {
	// never says that it may stay, and tolerated that every NoExecute taint has a toleration.
	never, tolerated bool
	// left is the time until it must leave; 0 or less for now.
	left  time.Duration
	taint string
}

// needEviction reads the tolerations of the placement that the scheduler last applied, not those of the spec.
// Upstream: needEviction, GetMatchingTolerations, GetMinTolerationTimeWithCurrentTime
func needEviction(taints []api.Taint, applied *api.Placement, now sim.Time) verdict {
	result := verdict{never: true, tolerated: true}
	for i := range taints {
		taint := &taints[i]
		if taint.Effect != api.NoExecute {
			continue
		}
		var toleration *api.Toleration
		if applied != nil {
			toleration = api.FirstToleration(applied.ClusterTolerations, taint)
		}
		switch {
		case toleration == nil:
			return verdict{taint: taint.Key}
		case toleration.TolerationSeconds != nil:
			oldest := oldestCovered(taints, toleration, taint)
			if left := object.TimeOf(oldest.TimeAdded) + limitOf(toleration) - now; result.never || left < result.left {
				result = verdict{tolerated: true, left: left, taint: oldest.Key}
			}
		case result.never:
			result.taint = taint.Key
		}
	}
	return result
}

// Tolerates reports whether a placement puts up with a cluster's NoExecute taints for a time, and whether for ever.
// Both are false if there is no such taint.
func Tolerates(placement *api.Placement, taints []api.Taint) (tolerated, forEver bool) {
	v := needEviction(taints, placement, 0)
	tolerated = v.tolerated && v.taint != ""
	return tolerated, tolerated && v.never
}

// oldestCovered finds the oldest taint that a toleration matches, as its seconds count from there.
// That includes a taint which an earlier toleration in the list tolerates for ever.
func oldestCovered(taints []api.Taint, toleration *api.Toleration, oldest *api.Taint) *api.Taint {
	alone := []api.Toleration{*toleration}
	for i := range taints {
		taint := &taints[i]
		if taint.Effect == api.NoExecute && taint.TimeAdded.Before(oldest.TimeAdded) && api.FirstToleration(alone, taint) != nil {
			oldest = taint
		}
	}
	return oldest
}

func limitOf(toleration *api.Toleration) time.Duration {
	const mostSeconds = 100 * 365 * 24 * 3600
	return time.Duration(min(max(*toleration.TolerationSeconds, 0), mostSeconds)) * time.Second
}
