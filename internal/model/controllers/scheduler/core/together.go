package core

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// CommonTarget finds a cluster that every one of the bindings would be placed on if it were pinned
// to it, with room for all that they add. No release does this: it serves the proposal relatedApplications.
// It prefers the cluster with the most companions, then the earliest affinity terms, then the most free CPU.
func (f *Fleet) CommonTarget(movers []Binding, companions [][]Share) (target int32, found bool) {
	type offer struct {
		cluster                  int32
		companions, skippedTerms int
		freeCPU                  int64
	}
	var offers []offer
	for _, index := range f.byName {
		c := &f.clusters[index]
		if c.object == nil {
			continue
		}
		skippedTerms, suits := f.tryTogether(movers, index)
		if !suits {
			continue
		}
		o := offer{cluster: index, skippedTerms: skippedTerms, freeCPU: f.measured(c).left.MilliCPU}
		for _, companion := range companions {
			if Lists(companion, index) {
				o.companions++
			}
		}
		offers = append(offers, o)
	}
	if len(offers) == 0 {
		return 0, false
	}
	return slices.MinFunc(offers, func(a, b offer) int {
		return cmp.Or(b.companions-a.companions, a.skippedTerms-b.skippedTerms, cmp.Compare(b.freeCPU, a.freeCPU))
	}).cluster, true
}

func (f *Fleet) tryTogether(movers []Binding, target int32) (skippedTerms int, suits bool) {
	var added [][]api.Component
	for _, mover := range movers {
		mover.Pinned, mover.Target = true, target
		result := f.Schedule(&mover)
		if result.Reason != Success && result.Reason != Unchanged || !Lists(result.Clusters, target) {
			return 0, false
		}
		skippedTerms += result.FailedAttempts
		if added == nil {
			added = make([][]api.Component, len(f.clusters))
		}
		for _, share := range result.Clusters {
			added[share.Cluster] = append(added[share.Cluster], mover.growth(share)...)
		}
	}
	for index, pods := range added {
		if len(pods) > 0 && !f.holds(int32(index), pods) {
			return 0, false
		}
	}
	return skippedTerms, true
}

// growth returns the pods that a share adds to what the binding has in that cluster.
func (b *Binding) growth(share Share) []api.Component {
	i := slices.IndexFunc(b.Clusters, func(held Share) bool { return held.Cluster == share.Cluster })
	switch {
	case i >= 0:
		share.Replicas -= b.Clusters[i].Replicas
	case len(b.Components) > 0:
		return b.Components
	}
	if share.Replicas <= 0 {
		return nil
	}
	return []api.Component{{Replicas: share.Replicas, Requirements: b.Requirements}}
}

func (f *Fleet) holds(index int32, pods []api.Component) bool {
	c := &f.clusters[index]
	if c.object == nil || generalSets(f.measured(c), pods, 1) == 0 {
		return false
	}
	return f.Estimators == nil || !f.Estimators.Ask([]int32{index}) || f.accurateSets(index, pods) > 0
}

func (f *Fleet) measured(c *cluster) *capacity {
	if c.stale {
		f.measure(c)
	}
	return &c.capacity
}
