package series

import (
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
	all := Conjunction{Predicates: []*Predicate{Bind(test, run, 0, trace.None), Bind(test, run, 1, trace.None)}}
	for at, failed := range []int{1, 0} {
		assert.False(t, all.Holds(time.Duration(at)))
		assert.Equal(t, failed, all.failed)
	}
	assert.True(t, all.Holds(2))
}
