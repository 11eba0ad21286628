package lever

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// Nodes adds as many nodes as its rung to each pool of some clusters. Its dials begin with those that are least worth it:
// the smallest nodes, and then the largest clusters, whose loss the others must make up for.
func (f Fleet) Nodes(wanted func(*api.Cluster) bool) Lever {
	const fewestRungs = 16
	l := Lever{Family: Nodes, Name: "add nodes", Rungs: fewestRungs}
	var members []api.Member
	total := 0
	for _, member := range f.World.Members {
		for _, pool := range member.Pools {
			total += pool.Count
		}
		if !member.Unjoined && len(member.Pools) > 0 && wanted(member.Cluster) {
			members = append(members, member)
		}
	}
	l.Rungs = max(l.Rungs, 4*total/max(len(members), 1))
	slices.SortStableFunc(members, func(a, b api.Member) int {
		return cmp.Or(cmp.Compare(a.Pools[0].Capacity.MilliCPU, b.Pools[0].Capacity.MilliCPU), cmp.Compare(milliCPU(b.Pools), milliCPU(a.Pools)))
	})
	for _, member := range members {
		for i, key := range f.poolKeys(&member) {
			pool, subject := member.Pools[i], "the nodes of "+member.Cluster.Name
			if len(member.Pools) > 1 {
				subject += ", pool " + pool.Name
			}
			count, path := pool.Count, "clusters."+member.Cluster.Name+"."+key+".count"
			if pool.MaxCount > 0 {
				count, path, subject = pool.MaxCount, "clusters."+member.Cluster.Name+"."+key+".maxCount", "the limit on "+subject
			}
			l.add(func(rung int) *Change {
				from, to := strconv.Itoa(count), strconv.Itoa(count+rung)
				return &Change{
					Setting: load.Setting{Path: path, Value: to}, Old: from, New: to, Subject: subject, From: from, To: to,
					Nodes: rung, MilliCPU: int64(rung) * pool.Capacity.MilliCPU,
				}
			})
		}
	}
	return l
}

// poolKeys names a member's pools in order, as far as a setting can reach them. Without an entry of its own that is only the first.
func (f Fleet) poolKeys(member *api.Member) []string {
	for _, entry := range slices.Backward(source.Items(f.Written(), "clusters")) {
		listed := source.Items(entry, "pools")
		if source.Text(entry, "name") != member.Cluster.Name || len(listed) == 0 {
			continue
		}
		var keys []string
		if source.Field(entry, "nodes") != nil {
			keys = append(keys, "nodes")
		}
		for i := range listed {
			keys = append(keys, "pools."+strconv.Itoa(i))
		}
		return keys[:min(len(keys), len(member.Pools))]
	}
	return []string{"nodes"}
}

func milliCPU(pools []api.NodePool) (total int64) {
	for _, pool := range pools {
		total += int64(pool.Count) * pool.Capacity.MilliCPU
	}
	return total
}
