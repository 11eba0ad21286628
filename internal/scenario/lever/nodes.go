package lever

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// stock is the nodes that one setting counts: a pool of one cluster, or of all the copies of an entry with a count.
type stock struct {
	api.NodePool
	cluster, path, subject string
	copies                 int
	// clusterCPU is that of all the pools of its cluster.
	clusterCPU int64
}

// Nodes adds as many nodes as its rung to each pool of some clusters. Its dials begin with those that are least worth it:
// the smallest nodes, and then the largest clusters, whose loss the others must make up for.
func (f Fleet) Nodes(wanted func(*api.Cluster) bool) Lever {
	const fewestRungs, mostRungs = 16, 2000
	var stocks []stock
	var total, members int
	var largest, unwanted int64
	for _, member := range f.World.Members {
		for _, pool := range member.Pools {
			total += pool.Count
		}
		largest = max(largest, milliCPU(member.Pools))
		if member.Unjoined || !wanted(member.Cluster) {
			unwanted += milliCPU(member.Pools)
			continue
		}
		members++
		for _, s := range f.stocksOf(&member) {
			if !slices.ContainsFunc(stocks, func(other stock) bool { return other.path == s.path }) {
				stocks = append(stocks, s)
			}
		}
	}
	slices.SortStableFunc(stocks, func(a, b stock) int {
		return cmp.Or(cmp.Compare(a.Capacity.MilliCPU*int64(b.copies), b.Capacity.MilliCPU*int64(a.copies)), cmp.Compare(b.clusterCPU, a.clusterCPU))
	})
	l := Lever{Family: Nodes, Name: "add nodes", Rungs: max(fewestRungs, 4*total/max(members, 1))}
	for _, s := range stocks {
		// Small nodes may have to stand in for large ones.
		l.Rungs = max(l.Rungs, int(min(max(largest, unwanted)/max(s.Capacity.MilliCPU, 1), mostRungs)))
	}
	for _, s := range stocks {
		// The scheduler sees no room in nodes that are yet to be started, so a higher limit may not do.
		l.add(s.dial("count", "", s.Count))
		if s.MaxCount > 0 {
			l.add(s.dial("maxCount", "the limit on ", s.MaxCount))
		}
	}
	return l
}

func (s stock) dial(key, what string, count int) Dial {
	return func(rung int) *Change {
		change := &Change{Old: strconv.Itoa(count), New: strconv.Itoa(count + rung), Subject: what + s.subject, Nodes: rung * s.copies, Cluster: s.cluster, Pool: s.path}
		change.Path, change.Value, change.From, change.To = s.path+"."+key, change.New, change.Old, change.New
		change.MilliCPU = int64(change.Nodes) * s.Capacity.MilliCPU
		return change
	}
}

// stocksOf lists a member's pools, as far as a setting can reach them. The first can be reached in any cluster.
func (f Fleet) stocksOf(member *api.Member) (stocks []stock) {
	entry, copies := f.entryWithPools(member.Cluster.Name)
	for i, pool := range member.Pools {
		s := stock{pool, member.Cluster.Name, "clusters." + member.Cluster.Name + ".nodes", "the nodes of " + member.Cluster.Name, 1, milliCPU(member.Pools)}
		listed := slices.IndexFunc(source.Items(entry, "pools"), func(p *yaml.Node) bool { return source.Text(p, "name") == pool.Name })
		if listed >= 0 && (i > 0 || copies == 0) {
			s.cluster = source.Text(entry, "name")
			s.path = "clusters." + s.cluster + ".pools." + strconv.Itoa(listed)
		} else if i > 0 {
			continue
		}
		if i > 0 && copies > 0 {
			s.subject, s.copies = "the nodes of each "+s.cluster, copies
		}
		if len(member.Pools) > 1 {
			s.subject += ", pool " + pool.Name
		}
		stocks = append(stocks, s)
	}
	return stocks
}

// entryWithPools finds the last entry that lists a cluster's pools. It has no copies unless it has a count.
func (f Fleet) entryWithPools(cluster string) (entry *yaml.Node, copies int) {
	for _, entry := range slices.Backward(source.Items(f.Written(), "clusters")) {
		name := source.Text(entry, "name")
		copies, _ := strconv.Atoi(source.Text(entry, "count"))
		if copies > 0 && !strings.Contains(name, "{i}") {
			name += "-{i}"
		}
		isCopy, _ := path.Match(strings.ReplaceAll(name, "{i}", "[1-9]*"), cluster)
		if (name == cluster || copies > 0 && isCopy) && len(source.Items(entry, "pools")) > 0 {
			return entry, copies
		}
	}
	return nil, 0
}

func milliCPU(pools []api.NodePool) (total int64) {
	for _, pool := range pools {
		total += int64(pool.Count) * pool.Capacity.MilliCPU
	}
	return total
}
