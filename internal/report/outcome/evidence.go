package outcome

import "github.com/karmasim/karmasim/internal/series"

// Evidence says what a recording does not know. The zero value is that of one which knows all.
type Evidence struct {
	// Gaps are by the name of a workload or cluster. Those under the empty name hold for all.
	Gaps map[string][]Gap
	// Totals holds the series that have only their sum over the clusters.
	Totals map[SeriesOf]bool
}

// SeriesOf names one series of one workload or cluster.
type SeriesOf struct{ Subject, Series string }

// Gap is a time in which a series was not seen, or with no series, none was.
// With a cluster, it hides only that member's entry in deployed and serving.
type Gap struct {
	Series, Cluster string
	series.Period
}

// The series that a recording can have. MemberSeries are those of a workload that are seen in each member.
var (
	WorkloadSeries = []string{"replicas", "scheduled", "deployed", "serving", "evicting"}
	MemberSeries   = []string{"deployed", "serving"}
	ClusterSeries  = []string{"ready", "taints"}
)

// AllClusters stands for the cluster in a series of totals. No real one can have that name.
const AllClusters = "all clusters"
