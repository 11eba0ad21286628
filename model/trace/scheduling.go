package trace

// Scheduling is what one pass of the scheduler made of one binding, outside any run.
type Scheduling struct {
	// Binding reads namespace/name, or is the bare name of a ClusterResourceBinding.
	Binding  string
	Replicas int32
	// Before and After are spec.clusters.
	Before, After []Share
	// Affinity is the observed affinity term after the pass.
	Affinity string
	// Reason is that of the Scheduled condition, or Unchanged. Failure says why, unless it is Success or Unchanged.
	Reason, Failure string
	Decision        *Decision
}

// Share is one cluster's replicas.
type Share struct {
	Cluster  string
	Replicas int32
}
