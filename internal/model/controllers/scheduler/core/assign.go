package core

import (
	"cmp"
	"fmt"
	"slices"
)

// divides is false for a binding that goes to its clusters with no replica count.
func (p *pass) divides() bool {
	b := p.binding
	return (b.Replicas > 0 || p.workload && b.Requirements != nil) && len(p.components) <= 1
}

func (p *pass) assignReplicas(term int, selected []candidate) *failure {
	switch {
	case !p.divides():
		for _, c := range selected {
			p.result = append(p.result, Share{Cluster: c.cluster})
		}
		return nil
	case len(p.plan.overflow(term, p.release)) > 0:
		return p.spill(selected)
	}
	return p.place(selected, p.binding.Replicas)
}

// spill fills each overflow tier before it uses the next.
// Upstream: assignWorkloadReplicas
func (p *pass) spill(selected []candidate) *failure {
	tiers := slices.Clone(selected)
	slices.SortStableFunc(tiers, func(a, b candidate) int { return cmp.Compare(a.tier, b.tier) })
	unplaced := int64(p.binding.Replicas)
	for len(tiers) > 0 {
		size := slices.IndexFunc(tiers, func(c candidate) bool { return c.tier != tiers[0].tier })
		if size < 0 {
			size = len(tiers)
		}
		taken := min(unplaced, totalRoom(tiers[:size]))
		if failed := p.place(tiers[:size], int32(taken)); failed != nil {
			return failed
		}
		unplaced -= taken
		if unplaced == 0 {
			return nil
		}
		tiers = tiers[size:]
	}
	return p.shortage(int64(p.binding.Replicas)-unplaced, p.binding.Replicas)
}

func (p *pass) shortage(room int64, replicas int32) *failure {
	why := fmt.Sprintf("the selected clusters have room for %d of the %d replicas to be placed", room, replicas) + p.underestimate()
	if p.release.ShortageIsUnschedulable {
		return &failure{reason: Unschedulable, why: why}
	}
	return &failure{reason: SchedulerError, why: why}
}

// Upstream: assignReplicasToClusters, assignByDuplicatedStrategy, assignByStaticWeightStrategy
func (p *pass) place(selected []candidate, replicas int32) *failure {
	switch p.plan.strategy {
	case duplicated:
		for _, c := range selected {
			p.give(c.cluster, replicas)
		}
	case static:
		p.divide(p.staticParties(selected), replicas)
	default:
		return p.assignByDynamicStrategy(selected, replicas)
	}
	return nil
}

func (p *pass) give(cluster, replicas int32) {
	if replicas > 0 {
		p.result = append(p.result, Share{Cluster: cluster, Replicas: replicas})
	}
}

// Upstream: getStaticWeightInfoList
func (p *pass) staticParties(selected []candidate) []party {
	parties, weights := p.parties[:0], p.plan.weights
	for i := range selected {
		c, weight := &selected[i], int64(1)
		if weights != nil {
			weight = weights[c.cluster]
		}
		if weight > 0 {
			parties = append(parties, party{weight: weight, cluster: c.cluster, order: c.order, previous: c.held})
		}
	}
	if len(parties) == 0 {
		for _, c := range selected {
			parties = append(parties, party{weight: 1, cluster: c.cluster, order: c.order})
		}
	}
	return parties
}

// assignByDynamicStrategy is the dynamic and the aggregated strategy. Unless it is fresh, a binding only grows or only shrinks.
// Upstream: assignByDynamicStrategy, dynamicScaleDown, dynamicScaleUp, dynamicFreshScale
func (p *pass) assignByDynamicStrategy(selected []candidate, replicas int32) *failure {
	var held int64
	for i := range selected {
		held += int64(selected[i].held)
	}
	parties, fresh := p.parties[:0], p.binding.Fresh
	if !fresh && held >= int64(replicas) {
		parties = p.holders(selected, held > int64(replicas) && !p.release.ScaleDownUsesSelected)
		if held > int64(replicas) {
			return p.dynamicDivideReplicas(parties, replicas)
		}
		for _, holder := range parties {
			p.give(holder.cluster, int32(holder.weight))
		}
		return nil
	}
	if p.Estimators != nil && !p.release.EstimatorsAskedOnce {
		p.calAvailableReplicas(selected)
	}
	for i := range selected {
		c := &selected[i]
		if fresh {
			parties = append(parties, party{weight: c.room(), cluster: c.cluster, order: c.order})
		} else {
			parties = append(parties, party{weight: c.free, cluster: c.cluster, order: c.order, previous: c.held, kept: c.held})
		}
	}
	if !fresh {
		replicas -= int32(held)
	}
	return p.dynamicDivideReplicas(parties, replicas)
}

// holders lists the selected current clusters, or all current ones, weighted by what they hold.
func (p *pass) holders(selected []candidate, all bool) []party {
	chosen := make([]bool, len(p.clusters))
	for i := range selected {
		chosen[selected[i].cluster] = true
	}
	parties := p.parties[:0]
	for _, share := range p.binding.Clusters {
		if all || chosen[share.Cluster] {
			order := p.clusters[share.Cluster].order
			parties = append(parties, party{weight: int64(share.Replicas), cluster: share.Cluster, order: order})
		}
	}
	return parties
}

// dynamicDivideReplicas divides by weights that are also limits.
func (p *pass) dynamicDivideReplicas(parties []party, replicas int32) *failure {
	// Upstream adds the weights up in 32 bits, and some outcomes show the wrap.
	var room int32
	for i := range parties {
		room += int32(parties[i].weight)
	}
	if room < replicas {
		return p.shortage(int64(room), replicas)
	}
	var idle []party
	if p.plan.strategy == aggregated || !p.release.WebsterDivision {
		// Upstream's sort is unstable too, and by the same algorithm, so equals end in the same places.
		slices.SortFunc(parties, func(a, b party) int { return cmp.Compare(b.weight, a.weight) })
	}
	if p.plan.strategy == aggregated {
		count := fewest(parties, replicas)
		parties, idle = parties[:count], parties[count:]
	}
	p.divide(parties, replicas)
	first := len(p.result)
	for _, holder := range idle {
		p.give(holder.cluster, holder.kept)
	}
	for rest := p.result[first:]; len(rest) > 1; rest = rest[1:] {
		i := p.draw(len(rest))
		rest[0], rest[i] = rest[i], rest[0]
	}
	return nil
}

// fewest moves the parties that keep replicas to the front, and returns how many it takes to hold the new ones.
// Upstream: resortAvailableClusters
func fewest(parties []party, replicas int32) int {
	slices.SortStableFunc(parties, func(a, b party) int { return int(min(b.kept, 1) - min(a.kept, 1)) })
	var room int64
	for i := range parties {
		room += parties[i].weight
		if room >= int64(replicas) {
			return i + 1
		}
	}
	return len(parties)
}

// Upstream: SpreadReplicasByTargetClusters, AllocateByWeight
func (p *pass) divide(parties []party, replicas int32) {
	if p.release.WebsterDivision {
		if !inNameOrder(parties) {
			slices.SortFunc(parties, func(a, b party) int { return int(a.order - b.order) })
		}
		p.claims = webster(parties, replicas, oddUID(p.binding.UID), p.claims)
	} else {
		roundDown(parties, replicas, func() bool { return p.draw(2) == 0 })
	}
	for i := range parties {
		p.give(parties[i].cluster, parties[i].kept+parties[i].seats)
	}
}

func inNameOrder(parties []party) bool {
	for i := 1; i < len(parties); i++ {
		if parties[i].order < parties[i-1].order {
			return false
		}
	}
	return true
}

func (p *pass) attachZeroReplicasCluster(selected []candidate) {
	placed := p.result
	for _, c := range selected {
		if !Lists(placed, c.cluster) {
			p.result = append(p.result, Share{Cluster: c.cluster})
		}
	}
}
