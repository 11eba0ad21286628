package series

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/model/trace"
)

func TestCursorsAgreeWithAWalkInAnyOrderOfTimes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var workloads [2][]trace.Change
	for i := range 400 {
		change := trace.Change{At: time.Duration(i / 6), Cluster: random.Int32N(4), Count: random.Int32N(4) - 1}
		workloads[i%2] = append(workloads[i%2], change)
	}
	var cursors [2]Cursor
	for range 500 {
		workload, at := random.Int32N(2), time.Duration(random.IntN(70))
		var want Counts
		for point := range Listed(workloads[workload]) {
			if point.At <= at {
				want = slices.Clone(point.Counts)
			}
		}
		require.Equal(t, append(Counts{}, want...), append(Counts{}, cursors[workload].At(workloads[workload], at)...))
	}
}

func TestEveryClusterIsFoundInEverySetOfThem(t *testing.T) {
	const clusters = 6
	for set := range 1 << clusters {
		var counts Counts
		for cluster := range int32(clusters) {
			if set>>cluster&1 == 1 {
				counts = append(counts, Entry{cluster, cluster + 1})
			}
		}
		for cluster := int32(trace.None); cluster <= clusters; cluster++ {
			place, listed := slices.BinarySearchFunc(counts, cluster, func(e Entry, sought int32) int { return int(e.Cluster - sought) })
			found, has := counts.find(cluster)
			require.Equal(t, fmt.Sprint(place, listed), fmt.Sprint(found, has), "%d in %v", cluster, counts)
		}
	}
}
