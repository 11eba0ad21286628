package core

import (
	"cmp"
	"fmt"
	"slices"
)

// Upstream: sortClusters
func byRank(a, b candidate) int {
	switch {
	case a.tier != b.tier:
		return int(a.tier) - int(b.tier)
	case a.score != b.score:
		return int(b.score) - int(a.score)
	case a.room() != b.room():
		return cmp.Compare(b.room(), a.room())
	}
	return int(a.order - b.order)
}

// rankMatters is false for the commonest case, Webster's method over all candidates, which spares it a sort.
func (p *pass) rankMatters(term int) bool {
	weighted := p.plan.strategy == static || p.plan.strategy == dynamic
	return !weighted || !p.divides() || p.plan.spreads || !p.release.WebsterDivision ||
		p.karmada.Scheduler.EmptyWorkloadPropagation || len(p.plan.overflow(term, p.release)) > 0
}

// Upstream: GroupClustersWithScore, SelectBestClusters
func (p *pass) selectClusters(term int) ([]candidate, *failure) {
	if p.rankMatters(term) {
		slices.SortFunc(p.candidates, byRank)
	}
	switch {
	case !p.plan.spreads:
		return p.candidates, nil
	case p.plan.strategy == duplicated && !p.release.SpreadSurvivesEmptyGroup && p.someGroupLacksRoom():
		const why = "this release's scheduler crashes when a region, zone or provider " +
			"has no cluster with room for a duplicated workload"
		return nil, &failure{reason: SchedulerError, why: why, crashed: true}
	case p.plan.byRegion != nil:
		return p.selectBestClustersByRegion()
	case p.plan.byCluster != nil:
		return p.selectBestClustersByCluster()
	}
	return nil, selectionFailure("the scheduler spreads only by cluster and region, not by label")
}

func selectionFailure(why string) *failure { return &failure{reason: SchedulerError, why: why} }

// selectBestClustersByCluster takes the best clusters, and trades the worst of them for roomier ones until the replicas fit.
func (p *pass) selectBestClustersByCluster() ([]candidate, *failure) {
	bounds := p.plan.byCluster
	switch {
	case len(p.candidates) < bounds.MinGroups:
		return nil, selectionFailure(fmt.Sprintf("minGroups asks for %d clusters and the filters leave %d",
			bounds.MinGroups, len(p.candidates)))
	case bounds.MaxGroups <= 0:
		return nil, selectionFailure("the spread constraint has no maxGroups, which the scheduler takes as 0")
	}
	count := min(bounds.MaxGroups, len(p.candidates))
	chosen, reserve := p.candidates[:count], p.candidates[count:]
	if p.plan.strategy == duplicated {
		return chosen, nil
	}
	need, room := int64(p.binding.Replicas), totalRoom(chosen)
	if p.release.ComponentsNeedOneSet && p.estimatesSets() {
		need = 1
	}
	for i := count - 1; i >= 0 && room < need; i-- {
		roomiest := &chosen[i]
		for j := range reserve {
			if reserve[j].room() > roomiest.room() {
				roomiest = &reserve[j]
			}
		}
		room += roomiest.room() - chosen[i].room()
		chosen[i], *roomiest = *roomiest, chosen[i]
	}
	if room < 1 && need < 1 && p.estimatesSets() {
		p.bug(&p.release.ComponentsNeedOneSet, "its components are sent to a cluster that has no room for them")
	}
	if room < need {
		return nil, selectionFailure(fmt.Sprintf("the clusters that maxGroups %d allows have room for %d of %d",
			bounds.MaxGroups, room, need))
	}
	return chosen, nil
}

func totalRoom(candidates []candidate) int64 {
	var room int64
	for i := range candidates {
		room += candidates[i].room()
	}
	return room
}

func (p *pass) someGroupLacksRoom() bool {
	for _, constraint := range p.plan.placement.SpreadConstraints {
		var roomy, cramped []string
		for _, c := range p.candidates {
			var groups []string
			switch spec := &p.clusters[c.cluster].object.Spec; constraint.SpreadByField {
			case "provider":
				groups = []string{spec.Provider}
			case "region":
				groups = []string{spec.Region}
			case "zone":
				groups = spec.Zones
			}
			if c.room() >= int64(p.binding.Replicas) {
				roomy = append(roomy, groups...)
			} else {
				cramped = append(cramped, groups...)
			}
		}
		if slices.ContainsFunc(cramped, func(group string) bool { return group != "" && !slices.Contains(roomy, group) }) {
			return true
		}
	}
	return false
}
