package trap

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// Affinities lists the groups of clusters that a placement names. A nil one stands for every cluster.
func Affinities(placement *api.Placement) []*api.ClusterAffinity {
	if len(placement.ClusterAffinities) == 0 {
		return []*api.ClusterAffinity{placement.ClusterAffinity}
	}
	var all []*api.ClusterAffinity
	for i := range placement.ClusterAffinities {
		term := &placement.ClusterAffinities[i]
		all = append(all, &term.ClusterAffinity)
		for j := range term.OverflowAffinities {
			all = append(all, &term.OverflowAffinities[j].ClusterAffinity)
		}
	}
	return all
}

// fit lists the members that suit a placement. It looks no further than it is asked to, as most questions are settled by the first few.
type fit struct {
	survey     *Survey
	placement  *api.Placement
	affinities []*api.ClusterAffinity
	found      []*api.Member
	tried      int
}

func (s *Survey) fitOf(placement *api.Placement) *fit {
	return &fit{survey: s, placement: placement, affinities: Affinities(placement)}
}

func (f *fit) members() iter.Seq[*api.Member] {
	return func(yield func(*api.Member) bool) {
		for i := 0; f.atLeast(i + 1); i++ {
			if !yield(f.found[i]) {
				return
			}
		}
	}
}

func (f *fit) atLeast(count int) bool {
	members := f.survey.world.Members
	for ; len(f.found) < count && f.tried < len(members); f.tried++ {
		if member := &members[f.tried]; f.suits(member.Cluster) {
			f.found = append(f.found, member)
		}
	}
	return len(f.found) >= count
}

func (f *fit) names(cluster *api.Cluster) bool {
	return slices.ContainsFunc(f.affinities, func(a *api.ClusterAffinity) bool { return a.Matches(cluster, &f.survey.karmada.Behaviours) })
}

// suits overlooks the taints of an exported cluster, which come and go with its health.
func (f *fit) suits(cluster *api.Cluster) bool {
	return f.names(cluster) &&
		!slices.ContainsFunc(cluster.Spec.Taints, func(taint api.Taint) bool {
			return cluster.UID == "" && api.FirstToleration(f.placement.ClusterTolerations, &taint) == nil
		})
}

// room counts the pods that the members could run if they ran nothing else, up to a number that is enough.
func (f *fit) room(request *api.Resources, enough int64) (pods int64) {
	for member := range f.members() {
		for i := range member.Pools {
			pods += int64(member.Pools[i].Count) * min(podsPerNode(&member.Pools[i], request), enough)
		}
		if pods >= enough {
			break
		}
	}
	return pods
}

func podsPerNode(pool *api.NodePool, request *api.Resources) int64 {
	pods := int64(math.MaxInt32)
	limit := func(name string, each int64) {
		if each > 0 {
			pods = min(pods, max(pool.Capacity.Amount(name)-pool.Used.Amount(name), 0)/each)
		}
	}
	limit("pods", 1)
	limit("cpu", request.MilliCPU)
	limit("memory", request.Memory)
	for _, quantity := range request.Extended {
		limit(quantity.Name, quantity.Value)
	}
	return pods
}

// slow is a time that a draw often reaches.
func slow(d *api.Distribution) time.Duration { return max(d.Median, d.P90, d.Mean, d.Max) }
