package extension

import "time"

// Workload is a propagated object as its binding has it, in the cache of the controller that asks.
// Objects without pods, such as ConfigMaps, are workloads too, with no replicas.
type Workload struct {
	// Namespace is empty for a cluster-scoped object.
	Kind, Namespace, Name string
	Labels, Annotations   map[string]string
	Replicas              int32
	// Requests is what one replica asks for.
	Requests Resources
	// Priority is the binding's schedule priority, which needs the gate PriorityBasedScheduling.
	Priority int32
	// Clusters has the replicas of each cluster to which it is scheduled. A cluster may be listed with 0.
	Clusters map[string]int32
}

// Cluster is a member as the control plane last heard of it.
type Cluster struct {
	Name             string
	Labels           map[string]string
	Provider, Region string
	Zones            []string
	Ready            bool
	// Room is Allocatable less what pods have or wait for. In the scheduler's hooks, its reservations are taken off too.
	Allocatable, Room Resources
}

// Resources is an amount of what pods ask for.
type Resources struct {
	MilliCPU    int64
	MemoryBytes int64
	Pods        int64
	// Extended has all others, such as nvidia.com/gpu, in whole units.
	Extended map[string]int64
}

// Eviction is a task that keeps a workload's old copy while the new ones start.
type Eviction struct {
	// Workload.Clusters is the new placement, once the scheduler has found one.
	Workload Workload
	From     Cluster
	// Replicas is what the workload had in From.
	Replicas int32
	// Age counts from the task's timestamp, which is in whole seconds.
	Age time.Duration
	// Reports has the binding's aggregated status by cluster. It can be older than the placement.
	Reports map[string]Report
	// Ends is the verdict so far: the release's, or that of the extension before this one.
	Ends bool
}

// Report is what Karmada has heard of one copy.
type Report struct {
	Healthy                          bool
	ReadyReplicas, AvailableReplicas int32
}

// Autoscaling is one pass of a FederatedHPA.
type Autoscaling struct {
	Workload Workload
	// Current is the workload's count. Proposed is what the metrics, or the extension before this one, ask for.
	Current, Proposed int32
	// Assigned is the sum over the workload's clusters. Unseen counts the replicas
	// in those that did not answer, and the pods without a sample in those that did.
	Assigned, Unseen int32
}
