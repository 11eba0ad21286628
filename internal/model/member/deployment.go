package member

import (
	"cmp"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

// The strategies other than RollingUpdate.
const (
	recreate = "Recreate"
	onDelete = "OnDelete"
)

// replicaSet is one revision of a Deployment. In a list of them the newest comes last.
type replicaSet struct {
	template *api.PodTemplate
	wanted   int32
	// available is counted afresh by each pass.
	available int32
}

func (s *replicaSet) resize(wanted int32) { s.wanted, s.available = wanted, min(s.available, wanted) }

func (v *copyState) syncDeployment() {
	template, rollout := v.podTemplate(), &v.spec.Rollout
	replicas := v.replicas()
	if rollout.Strategy == onDelete {
		v.manageReplicas(selection{}, template, replicas)
		return
	}
	if v.template == nil {
		// One that arrives paused never gets its first ReplicaSet.
		if rollout.Paused {
			return
		}
		v.template = template
	}
	if (v.extra == nil || len(v.extra.old) == 0) && (rollout.Paused || sameRevision(v.template, template)) {
		v.wanted = replicas
		v.manageReplicas(selection{}, v.template, replicas)
		return
	}
	v.rollOut(template, rollout, replicas)
}

func (v *copyState) rollOut(template *api.PodTemplate, rollout *api.Rollout, replicas int32) {
	x := v.more()
	sets := append(append(v.sets[:0], x.old...), replicaSet{template: v.template, wanted: v.wanted})
	for i := range sets {
		_, sets[i].available = v.count(selection{template: sets[i].template})
		sets[i].resize(sets[i].wanted)
	}
	surge, unavailable := limits(rollout, replicas)
	if len(x.old) == 0 || x.replicas != replicas || rollout.Paused {
		rescale(sets, replicas, replicas+surge, x.ceiling)
	}
	x.replicas, x.ceiling = replicas, replicas+surge

	if !rollout.Paused {
		if !sameRevision(v.template, template) {
			sets = promote(sets, template)
			v.note(trace.RolloutStarted, totalWanted(sets[:len(sets)-1]), 0, "")
		}
		if rollout.Strategy == recreate {
			v.rolloutRecreate(sets, replicas)
		} else {
			for rollOnce(sets, replicas, replicas+surge, replicas-unavailable) {
			}
		}
	}

	newest := len(sets) - 1
	v.template, v.wanted = sets[newest].template, sets[newest].wanted
	v.sets, x.old = sets, x.old[:0]
	for i, set := range sets {
		v.manageReplicas(selection{template: set.template}, set.template, set.wanted)
		if i < newest && (set.wanted > 0 || v.hasPodsOf(set.template)) {
			x.old = append(x.old, set)
		}
	}
}

func (v *copyState) rolloutRecreate(sets []replicaSet, replicas int32) {
	newest, lingering := len(sets)-1, false
	for i := range newest {
		sets[i].resize(0)
		lingering = lingering || v.hasPodsOf(sets[i].template)
	}
	if !lingering {
		sets[newest].resize(replicas)
	}
}

// hasPodsOf counts terminating pods too.
func (v *copyState) hasPodsOf(template *api.PodTemplate) bool {
	for i := range v.pods {
		if v.pods[i].Count > 0 && sameRevision(v.pods[i].template, template) {
			return true
		}
	}
	return false
}

// limits returns how many pods a Deployment may have above its replicas, and how many of those may be unavailable.
func limits(rollout *api.Rollout, replicas int32) (surge, unavailable int32) {
	if rollout.Strategy == recreate {
		return 0, 0
	}
	surge = min(portionOf(rollout.MaxSurge, replicas, true), math.MaxInt32-replicas)
	unavailable = portionOf(rollout.MaxUnavailable, replicas, false)
	if surge == 0 && unavailable == 0 {
		unavailable = 1
	}
	return surge, min(unavailable, replicas)
}

func portionOf(portion api.Portion, total int32, roundUp bool) int32 {
	if !portion.Percent {
		return max(portion.Value, 0)
	}
	hundredths := int64(max(portion.Value, 0)) * int64(total)
	if roundUp {
		hundredths += 99
	}
	return int32(min(hundredths/100, math.MaxInt32))
}

// promote puts the set of a template last, making one if there is none.
func promote(sets []replicaSet, template *api.PodTemplate) []replicaSet {
	newest := replicaSet{template: template}
	if i := slices.IndexFunc(sets, func(s replicaSet) bool { return sameRevision(s.template, template) }); i >= 0 {
		newest = sets[i]
		sets = slices.Delete(sets, i, i+1)
	}
	return append(sets, newest)
}

func totalWanted(sets []replicaSet) (wanted int32) {
	for _, set := range sets {
		wanted += set.wanted
	}
	return wanted
}

// rollOnce makes one move of a rolling update, within a ceiling on all pods and a floor under the available ones.
// Upstream: reconcileNewReplicaSet, reconcileOldReplicaSets
func rollOnce(sets []replicaSet, replicas, ceiling, floor int32) (moved bool) {
	old, newest := sets[:len(sets)-1], &sets[len(sets)-1]
	total := totalWanted(sets)
	if size := min(replicas, newest.wanted+max(ceiling-total, 0)); size != newest.wanted {
		newest.resize(size)
		return true
	}
	budget := total - floor - (newest.wanted - newest.available)
	if budget <= 0 {
		return false
	}
	spare := newest.available - floor
	for i := range old {
		useless := min(budget, old[i].wanted-old[i].available)
		old[i].resize(old[i].wanted - useless)
		budget -= useless
		spare += old[i].available
	}
	for i := 0; i < len(old) && spare > 0; i++ {
		taken := min(spare, old[i].wanted)
		old[i].resize(old[i].wanted - taken)
		spare -= taken
	}
	return totalWanted(sets) != total
}

// rescale follows a change of replicas. Where several sets have pods, each keeps its proportion of the ceiling.
// Upstream: scale
func rescale(sets []replicaSet, replicas, ceiling, formerCeiling int32) {
	newest := &sets[len(sets)-1]
	var populated []*replicaSet
	for i := range sets {
		if sets[i].wanted > 0 {
			populated = append(populated, &sets[i])
		}
	}
	switch {
	case len(populated) == 0:
		newest.resize(replicas)
	case len(populated) == 1:
		populated[0].resize(replicas)
	case replicas == 0 || newest.wanted == replicas && newest.available == replicas:
		for _, set := range populated {
			set.resize(0)
		}
		newest.wanted, newest.available = replicas, replicas
	default:
		shareOut(populated, ceiling-totalWanted(sets), float64(ceiling), float64(max(formerCeiling, 1)))
	}
}

func shareOut(sets []*replicaSet, change int32, ceiling, formerCeiling float64) {
	// Among equals, the newer gains first and the older loses first.
	if change > 0 {
		slices.Reverse(sets)
	}
	slices.SortStableFunc(sets, func(a, b *replicaSet) int { return cmp.Compare(b.wanted, a.wanted) })
	left := change
	for _, set := range sets {
		if left == 0 {
			return
		}
		share := int32(math.Round(float64(set.wanted)*ceiling/formerCeiling)) - set.wanted
		if change > 0 {
			share = min(share, left)
		} else {
			share = max(share, left)
		}
		set.resize(set.wanted + share)
		left -= share
	}
	sets[0].resize(max(sets[0].wanted+left, 0))
}
