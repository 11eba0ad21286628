package nodes

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

// plainNode and plainCluster are the slow and obvious way: a record for each node, and one pod at a time.
type plainNode struct{ cpu, memory, pods, gpus int64 }

type plainCluster struct {
	pools []api.NodePool
	nodes [][]plainNode
}

type address struct{ pool, node int }

func (c *plainCluster) resize(pool, size int) {
	used := c.pools[pool].Used
	for len(c.nodes[pool]) < size {
		c.nodes[pool] = append(c.nodes[pool], plainNode{used.MilliCPU, used.Memory, used.Pods, used.Amount("gpu")})
	}
	c.nodes[pool] = c.nodes[pool][:size]
}

func (c *plainCluster) add(at address, request *api.Resources, sign int64) {
	n := &c.nodes[at.pool][at.node]
	*n = plainNode{n.cpu + sign*request.MilliCPU, n.memory + sign*request.Memory, n.pods + sign, n.gpus + sign*request.Amount("gpu")}
}

func (c *plainCluster) fitting(request *api.Resources) (all []address) {
	for pool, nodes := range c.nodes {
		capacity := c.pools[pool].Capacity
		for i, n := range nodes {
			if n.cpu+request.MilliCPU <= capacity.MilliCPU && n.memory+request.Memory <= capacity.Memory &&
				n.pods < capacity.Pods && n.gpus+request.Amount("gpu") <= capacity.Amount("gpu") {
				all = append(all, address{pool, i})
			}
		}
	}
	return all
}

func (c *plainCluster) place(request *api.Resources, count int32) (placed []address) {
	for range count {
		fitting := c.fitting(request)
		if len(fitting) == 0 {
			break
		}
		best := fitting[0]
		for _, at := range fitting {
			if a, b := c.nodes[at.pool][at.node], c.nodes[best.pool][best.node]; a.cpu < b.cpu || a.cpu == b.cpu && a.pods < b.pods {
				best = at
			}
		}
		c.add(best, request, 1)
		placed = append(placed, best)
	}
	return placed
}

func (c *plainCluster) firstFit(component api.Component) bool {
	for range component.Replicas {
		fitting := c.fitting(&component.Requirements.Request)
		if len(fitting) == 0 {
			return false
		}
		c.add(fitting[0], &component.Requirements.Request, 1)
	}
	return true
}

func (c *plainCluster) fit(components, reserved []api.Component) (sets int64) {
	scratch := plainCluster{pools: c.pools}
	for _, nodes := range c.nodes {
		scratch.nodes = append(scratch.nodes, slices.Clone(nodes))
	}
	for _, component := range reserved {
		scratch.firstFit(component)
	}
	for !slices.ContainsFunc(components, func(component api.Component) bool { return !scratch.firstFit(component) }) {
		sets++
	}
	return sets
}

var testGrades = []api.Grade{
	{Grade: 0, Min: []api.Quantity{{Name: "cpu"}, {Name: "memory"}}},
	{Grade: 1, Min: []api.Quantity{{Name: "cpu", Value: 2}, {Name: "memory", Value: 4}}},
	{Grade: 2, Min: []api.Quantity{{Name: "cpu", Value: 8}, {Name: "memory", Value: 8}}},
}

func (c *plainCluster) summary() (allocated api.Resources, grades []api.GradeCount) {
	grades = []api.GradeCount{{Grade: 0}, {Grade: 1}, {Grade: 2}}
	stopped, gpus := false, int64(0)
	for pool, nodes := range c.nodes {
		capacity := c.pools[pool].Capacity
		for _, n := range nodes {
			allocated.MilliCPU, allocated.Memory, allocated.Pods, gpus = allocated.MilliCPU+n.cpu, allocated.Memory+n.memory, allocated.Pods+n.pods, gpus+n.gpus
			stopped = stopped || n.pods == capacity.Pods
			for grade := 2; !stopped; grade-- {
				if floor := testGrades[grade].Min; capacity.MilliCPU-n.cpu >= floor[0].Value && capacity.Memory-n.memory >= floor[1].Value {
					grades[grade].Count++
					break
				}
			}
		}
	}
	if gpus > 0 {
		allocated.Extended = []api.Quantity{{Name: "gpu", Value: gpus}}
	}
	return allocated, grades
}

// placed is a span of pods with the nodes that the plain way gave them.
type placed struct {
	pool int
	Span
	request *api.Resources
	plain   []address
}

func addresses(pool int, spans ...Span) (all []address) {
	for _, s := range spans {
		for i := range s.Count {
			all = append(all, address{pool, int(s.First + i%s.Width)})
		}
	}
	return all
}

func randomComponent(random *rand.Rand) api.Component {
	request := api.Resources{MilliCPU: random.Int64N(4), Memory: random.Int64N(3) * random.Int64N(4)}
	if random.IntN(6) == 0 {
		request.Extended = []api.Quantity{{Name: "gpu", Value: 1}}
	}
	return api.Component{Replicas: 1 + random.Int32N(3), Requirements: &api.Requirements{Request: request}}
}

// trial plays the same random operations on both ways.
type trial struct {
	t       *testing.T
	random  *rand.Rand
	cluster Cluster
	plain   plainCluster
	pods    []placed
}

func newTrial(t *testing.T, seed uint64) *trial {
	random := rand.New(rand.NewPCG(seed, 0))
	pools := make([]api.NodePool, 1+random.IntN(2))
	for i := range pools {
		pools[i] = api.NodePool{Count: random.IntN(6), Capacity: api.Resources{MilliCPU: 12, Memory: 8 + random.Int64N(16), Pods: 3 + random.Int64N(12)}}
		if random.IntN(2) == 0 {
			pools[i].Capacity.Extended = []api.Quantity{{Name: "gpu", Value: 3}}
			pools[i].Used = api.Resources{MilliCPU: 1, Pods: 1, Extended: []api.Quantity{{Name: "gpu", Value: 1}}}
		}
		if seed%25 == 0 {
			pools[i].Count += 64 // so that the marks take more than one word
		}
	}
	r := &trial{t: t, random: random, cluster: New(pools), plain: plainCluster{pools, make([][]plainNode, len(pools))}}
	for i := range pools {
		r.plain.resize(i, pools[i].Count)
	}
	return r
}

func (r *trial) place() {
	needs, count, first := randomComponent(r.random).Requirements, 1+r.random.Int32N(14), len(r.pods)
	want := r.plain.place(&needs.Request, count)
	for count > 0 {
		pool, row := r.cluster.Place(needs, count, nil)
		if row.Count == 0 {
			break
		}
		if last := len(r.pods) - 1; last < first || r.pods[last].pool != pool || !r.pods[last].Extend(row, true) {
			r.pods = append(r.pods, placed{pool: pool, Span: row, request: &needs.Request})
		}
		count -= row.Count
	}
	var got []address
	for i := first; i < len(r.pods); i++ {
		r.pods[i].plain = addresses(r.pods[i].pool, r.pods[i].Span)
		got = append(got, r.pods[i].plain...)
	}
	require.Equal(r.t, want, got)
}

func (r *trial) release() {
	p := &r.pods[r.random.IntN(len(r.pods))]
	count := 1 + r.random.Int32N(p.Count)
	cut := p.Cut(count)
	require.Equal(r.t, p.plain[p.Count:], addresses(p.pool, cut[:]...))
	for _, span := range cut {
		r.cluster.Release(p.pool, span, p.request)
	}
	for _, at := range p.plain[p.Count:] {
		r.plain.add(at, p.request, -1)
	}
	p.plain = p.plain[:p.Count]
}

func (r *trial) resize() {
	pool := r.random.IntN(r.cluster.Pools())
	size := max(int(r.cluster.Size(pool))+r.random.IntN(6)-2, 0)
	r.cluster.Resize(pool, int32(size))
	r.plain.resize(pool, size)
	for i := range r.pods {
		if p := &r.pods[i]; p.pool == pool {
			p.Span, p.plain = p.Below(int32(size)), slices.DeleteFunc(p.plain, func(at address) bool { return at.node >= size })
			require.True(r.t, slices.Equal(p.plain, addresses(pool, p.Span)))
		}
	}
}

func (r *trial) estimate() {
	components := []api.Component{randomComponent(r.random), randomComponent(r.random), randomComponent(r.random), randomComponent(r.random)}
	wanted, reserved := components[:1+r.random.IntN(2)], components[2:2+r.random.IntN(3)]
	require.Equal(r.t, r.plain.fit(wanted, reserved), r.cluster.Fit(wanted, reserved))
}

func TestGroupsBehaveAsSingleNodesWould(t *testing.T) {
	for seed := range uint64(150) {
		r := newTrial(t, seed)
		for range 60 {
			switch choice := r.random.IntN(12); {
			case choice == 0:
				r.resize()
			case choice == 1:
				r.estimate()
			case choice < 8 && len(r.pods) > 0:
				r.release()
			default:
				r.place()
			}
			r.pods = slices.DeleteFunc(r.pods, func(p placed) bool { return p.Count == 0 })
			allocated, grades := r.plain.summary()
			summary := r.cluster.Summary(testGrades)
			require.True(t, allocated.Equal(&summary.Allocated), "seed %d: %v, not %v", seed, summary.Allocated, allocated)
			require.Equal(t, grades, summary.Modelings, "seed %d", seed)
			for i, nodes := range r.plain.nodes {
				require.Len(t, r.cluster.pools[i].order, len(slices.Compact(slices.Clone(nodes))), "seed %d: one group for each run of equal nodes", seed)
			}
		}
	}
}

func TestEqualPodsLeaveFewGroups(t *testing.T) {
	c := New([]api.NodePool{{Count: 5000, Capacity: api.Resources{MilliCPU: 8000, Pods: 110}}})
	needs := &api.Requirements{Request: api.Resources{MilliCPU: 100}}
	for range 6000 {
		c.Place(needs, 2, nil)
	}
	assert.LessOrEqual(t, len(c.pools[0].groups), 3)
	assert.EqualValues(t, 5000*80-12000, c.Fit([]api.Component{{Replicas: 1, Requirements: needs}}, nil))
}
