package series

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

func TestBookmarksGiveWhatAWalkFromTheStartDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	run := &trace.Trace{Workloads: make([]trace.Workload, 1)}
	reader, w := &Reader{Run: run}, &run.Workloads[0]
	kept := reader.Bind(Test{Name: "deployed"}, 0, trace.None)
	for i := range 5 * stride {
		w.Deployed = append(w.Deployed, trace.Change{At: time.Duration(i / 3), Cluster: random.Int32N(5), Count: random.Int32N(4) - 1})
		at := time.Duration(random.IntN(i/3 + 1))
		want := ByName(At(w.Deployed, at), fiveClusters)
		require.Equal(t, want, ByName(kept.countsAt(at), fiveClusters))
		require.Equal(t, want, ByName(reader.Bind(Test{Name: "deployed"}, 0, trace.None).countsAt(at), fiveClusters))
	}
}

var fiveClusters = []trace.Cluster{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}}
