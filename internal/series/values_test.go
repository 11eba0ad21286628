package series

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/model/trace"
)

func TestUtilisationOfAHugeDemandDoesNotOverflow(t *testing.T) {
	for demand, want := range map[int64]int64{100: 50_000, 1e18: highestUtilisation} {
		workload := &trace.Workload{
			Serving: []trace.Change{{Count: 2}},
			Loads:   []trace.Load{{Metric: "cpu", Demand: []trace.Point[int64]{{Value: demand}}, Request: []trace.Point[int64]{{Value: 100}}}},
		}
		assert.Equal(t, [][]trace.Point[int64]{{{Value: want}}}, Utilisation(workload))
	}
}
