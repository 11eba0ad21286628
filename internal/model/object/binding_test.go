package object

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestEveryStatusItemIsFoundInEverySetOfClusters(t *testing.T) {
	const clusters = 6
	for set := range 1 << clusters {
		var b Binding
		for cluster := range ID(clusters) {
			if set>>cluster&1 == 1 {
				b.AggregatedStatus = append(b.AggregatedStatus, AggregatedStatusItem{Cluster: cluster})
			}
		}
		for cluster := range ID(clusters + 2) {
			item := b.StatusItem(cluster)
			require.Equal(t, set>>cluster&1 == 1, item != nil && item.Cluster == cluster, "%d in %b", cluster, set)
			require.Equal(t, set>>cluster&1 == 0, item == nil, "%d in %b", cluster, set)
		}
	}
}
