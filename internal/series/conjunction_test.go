package series

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

func TestAConjunctionResumesWhereItFailedAndMissesNoRelapse(t *testing.T) {
	run := &trace.Trace{Workloads: []trace.Workload{
		{Replicas: []trace.Point[int32]{{Value: 1}, {At: 1, Value: 0}, {At: 2, Value: 1}}},
		{Replicas: []trace.Point[int32]{{Value: 0}, {At: 1, Value: 1}}},
	}}
	test := Test{Name: "replicas", Operator: ">=", Number: 1}
	reader := &Reader{Run: run}
	all := Conjunction{Predicates: []*Predicate{reader.Bind(test, 0, trace.None), reader.Bind(test, 1, trace.None)}}
	for at, failed := range []int{1, 0} {
		assert.False(t, all.Holds(time.Duration(at)))
		assert.Equal(t, failed, all.failed)
	}
	assert.True(t, all.Holds(2))
}

func TestAWaitlistReleasesJustThoseThatHaveComeTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	run := &trace.Trace{Clusters: fiveClusters, Workloads: make([]trace.Workload, 1)}
	reader, w := &Reader{Run: run}, &run.Workloads[0]
	var list Waitlist
	waiting, released := map[int]*Conjunction{}, 0
	for id := range 1000 {
		at := time.Duration(id)
		w.Serving = append(w.Serving, trace.Change{At: at, Cluster: random.Int32N(2), Count: random.Int32N(4)})
		var want []int
		for id, c := range waiting {
			if c.Holds(at) {
				want = append(want, id)
				delete(waiting, id)
			}
		}
		assert.ElementsMatch(t, want, list.Release(0, at))
		assert.Equal(t, len(waiting) > 0, list.Awaits(0))
		released += len(want)

		test := Test{Name: "serving", Operator: []string{"", "==", "!=", "<", "<=", ">", ">="}[random.IntN(7)], Number: float64(random.IntN(7))}
		if test.Operator == "" {
			test.Number, test.Counts = 0, map[string]int32{"a": random.Int32N(4)}
		}
		if c := (&Conjunction{Predicates: []*Predicate{reader.Bind(test, 0, trace.None)}}); !c.Holds(at) {
			waiting[id] = c
			list.Add(c, id)
		}
	}
	assert.Greater(t, released, 300)
}
