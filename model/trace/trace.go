// Package trace holds what comes out of the model: series, and the events behind them.
// It has facts only; figures and words are made elsewhere.
//
// Times count from time zero. Workloads and clusters are referred to by their index in the Trace.
package trace

import "time"

// None stands for no workload, cluster or count.
const None = -1

// Trace is the record of one run.
type Trace struct {
	Scenario, Description string
	Karmada               string
	// Proposals lists those that were on, each as name=value.
	Proposals []string
	// Extensions names those that were on, in their order.
	Extensions []string
	Seed       uint64
	Duration   time.Duration
	// Settled is true if no series could have changed any more when the run ended.
	Settled bool

	Clusters []Cluster
	// Workloads holds every template, those without replicas included, in order of first mention.
	Workloads []Workload
	Groups    []Group
	Steps     []Step
	// Events is empty unless the run was asked for them. It is in order of time.
	Events []Event
	// Holds is kept along with Events.
	Holds    []Hold
	Warnings []Warning
	// DelayPoints is empty unless the run was asked for them.
	DelayPoints []DelayPoint
}

// Point is a series' value from a time on. A series starts at 0 and lists only changes.
type Point[V bool | int32 | int64 | string | []string] struct {
	At    time.Duration
	Value V
	Cause EventID
}

// Change sets one cluster's entry in a series of counts by cluster, or with None removes it.
// Such a series starts empty, and changes at one time make one point.
type Change struct {
	At      time.Duration
	Cluster int32
	Count   int32
	Cause   EventID
}

// Workload holds the series of one template.
type Workload struct {
	// Name reads Kind/namespace/name.
	Name string
	// Labels are those of the template as it was first given.
	Labels map[string]string
	// Services names the Services among the workloads that select its pods.
	Services []string
	// Plain objects have no pods and no replica count. Deployed lists them with 0 where they exist.
	Plain bool
	// Replicas is the template's count. A DaemonSet has 0, and its Deployed counts the pods that it wants.
	Replicas                              []Point[int32]
	Scheduled, Deployed, Serving, Pending []Change
	// Evicting has an entry of 0 for each cluster that has an eviction task.
	Evicting []Change
	// Finished counts the replicas of a Job or Pod that have no work left: all of them once it has run to
	// its end. Those are no longer wanted, and so neither down nor degraded.
	Finished []Change
	// ServingNewest counts the serving pods that have the pod template of the control plane's object.
	// It is nil if that is all of them throughout, so read it through Newest.
	ServingNewest []Change
	// ReportedReady is the ready count in the template's status. A plain object has none.
	// Nor has a recording or a result of the first release, which then lacks ServingNewest too.
	ReportedReady []Point[int32]
	Loads         []Load
	// Traffic is nil unless the scenario sends it requests.
	Traffic *Traffic
}

// Newest returns the series of the pods that serve the newest revision.
func (w *Workload) Newest() []Change {
	if w.ServingNewest == nil {
		return w.Serving
	}
	return w.ServingNewest
}

// Load is the demand on a workload for one metric, in thousandths of a unit.
type Load struct {
	Metric string
	Demand []Point[int64]
	// Request is what one pod asks for, and Target the use of one pod that an autoscaler aims at; 0 for none.
	Request, Target []Point[int64]
}

// The real states of a cluster.
const (
	Up           = "up"
	Failed       = "failed"
	Disconnected = "disconnected"
)

// Cluster holds the series of one member.
type Cluster struct {
	Name string
	// State is the truth: Up, Failed or Disconnected. Ready and Taints are the control plane's view.
	State  []Point[string]
	Ready  []Point[bool]
	Taints []Point[[]string]
}

// Group is a set of workloads that should share their clusters, by an Application or by workloadAffinity.
type Group struct {
	Name      string
	Workloads []int32
}

// Step is one playing of a timeline step, or one random fault or repair.
type Step struct {
	At    time.Duration
	Text  string
	Event EventID
	// Turn names the cluster whose turn in a runbook begins with this step.
	Turn string
}

// Warning names something that could make the answer wrong, or a trap.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}
