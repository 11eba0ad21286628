package related

import (
	"cmp"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
)

// pinned bars every new cluster but the target.
func pinned(fleet *core.Fleet, b core.Binding, target int32) core.Binding {
	held, objection := b.Clusters, "the related applications go to "+fleet.Cluster(target).Name
	b.Plugins = append(slices.Clip(b.Plugins), core.Plugin{Name: "RelatedApplications", Filter: func(cluster int32) string {
		if cluster == target || core.Lists(held, cluster) {
			return ""
		}
		return objection
	}})
	return b
}

// commonTarget finds a cluster that every one of the bindings would be placed on if it were pinned to it,
// with room for all that they add.
// It prefers the cluster with the most companions, then the earliest affinity terms, then the most free CPU.
func commonTarget(fleet *core.Fleet, movers []core.Binding, companions [][]core.Share) (target int32, found bool) {
	type offer struct {
		cluster                  int32
		companions, skippedTerms int
		freeCPU                  int64
	}
	var offers []offer
	for cluster := range fleet.Registered() {
		skippedTerms, suits := tryTogether(fleet, movers, cluster)
		if !suits {
			continue
		}
		o := offer{cluster: cluster, skippedTerms: skippedTerms, freeCPU: fleet.Room(cluster).MilliCPU}
		for _, companion := range companions {
			if core.Lists(companion, cluster) {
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

func tryTogether(fleet *core.Fleet, movers []core.Binding, target int32) (skippedTerms int, suits bool) {
	added := map[int32][]api.Component{}
	for _, mover := range movers {
		mover = pinned(fleet, mover, target)
		result := fleet.Schedule(&mover)
		if result.Reason != core.Success && result.Reason != core.Unchanged || !core.Lists(result.Clusters, target) {
			return 0, false
		}
		skippedTerms += result.FailedAttempts
		for _, share := range result.Clusters {
			added[share.Cluster] = append(added[share.Cluster], growth(&mover, share)...)
		}
	}
	for _, cluster := range slices.Sorted(maps.Keys(added)) {
		if pods := added[cluster]; len(pods) > 0 && !fleet.Holds(cluster, pods) {
			return 0, false
		}
	}
	return skippedTerms, true
}

// growth returns the pods that a share adds to what the binding has in that cluster.
func growth(b *core.Binding, share core.Share) []api.Component {
	i := slices.IndexFunc(b.Clusters, func(held core.Share) bool { return held.Cluster == share.Cluster })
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
