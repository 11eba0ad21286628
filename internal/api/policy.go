package api

import "time"

// PropagationPolicy is a PropagationPolicy or, with no namespace, a ClusterPropagationPolicy.
type PropagationPolicy struct {
	Meta
	Spec PropagationSpec
	// Foreign are the kinds selected that a control plane does not serve by itself, and Misscoped the cluster-scoped
	// ones selected within a namespace. They are set only for a release in which they hold up the policy's deletion.
	Foreign, Misscoped []API
}

// PropagationSpec says which templates go where. It is already defaulted.
// Association is accepted and has no effect.
type PropagationSpec struct {
	ResourceSelectors           []ResourceSelector `json:"resourceSelectors"`
	Association                 bool               `json:"association,omitempty"`
	PropagateDeps               bool               `json:"propagateDeps,omitempty"`
	Placement                   Placement          `json:"placement"`
	Priority                    int32              `json:"priority,omitempty"`
	Preemption                  string             `json:"preemption,omitempty"`
	DependentOverrides          []string           `json:"dependentOverrides,omitempty"`
	SchedulerName               string             `json:"schedulerName,omitempty"`
	Failover                    *Failover          `json:"failover,omitempty"`
	ConflictResolution          string             `json:"conflictResolution,omitempty"`
	ActivationPreference        string             `json:"activationPreference,omitempty"`
	Suspension                  *Suspension        `json:"suspension,omitempty"`
	PreserveResourcesOnDeletion bool               `json:"preserveResourcesOnDeletion,omitempty"`
	SchedulePriority            *SchedulePriority  `json:"schedulePriority,omitempty"`
}

// Placement says which clusters may take a binding and how replicas are shared.
// Empty lists are nil, so that equal placements are deeply equal.
type Placement struct {
	ClusterAffinity    *ClusterAffinity   `json:"clusterAffinity,omitempty"`
	ClusterAffinities  []AffinityTerm     `json:"clusterAffinities,omitempty"`
	ClusterTolerations []Toleration       `json:"clusterTolerations,omitempty"`
	SpreadConstraints  []SpreadConstraint `json:"spreadConstraints,omitempty"`
	ReplicaScheduling  *ReplicaScheduling `json:"replicaScheduling,omitempty"`
	WorkloadAffinity   *WorkloadAffinity  `json:"workloadAffinity,omitempty"`
	// Hash is equal for equal placements, so that controllers need not compare them field by field.
	Hash uint64 `json:"-"`
}

// AffinityTerm is one of an ordered list of cluster groups.
type AffinityTerm struct {
	AffinityName string `json:"affinityName"`
	ClusterAffinity
	OverflowAffinities []OverflowAffinity `json:"overflowAffinities,omitempty"`
}

// OverflowAffinity is a group that takes the replicas for which earlier groups have no room.
type OverflowAffinity struct {
	AffinityName string `json:"affinityName"`
	ClusterAffinity
}

// SpreadConstraint bounds the number of groups of one sort.
type SpreadConstraint struct {
	SpreadByField string `json:"spreadByField,omitempty"`
	SpreadByLabel string `json:"spreadByLabel,omitempty"`
	MaxGroups     int    `json:"maxGroups,omitempty"`
	MinGroups     int    `json:"minGroups,omitempty"`
}

// ReplicaScheduling picks the strategy. Its absence means Duplicated.
type ReplicaScheduling struct {
	ReplicaSchedulingType     string            `json:"replicaSchedulingType,omitempty"`
	ReplicaDivisionPreference string            `json:"replicaDivisionPreference,omitempty"`
	WeightPreference          *WeightPreference `json:"weightPreference,omitempty"`
}

// WeightPreference gives static or dynamic weights.
type WeightPreference struct {
	StaticWeightList []StaticWeight `json:"staticWeightList,omitempty"`
	DynamicWeight    string         `json:"dynamicWeight,omitempty"`
}

// StaticWeight is the weight of each cluster that TargetCluster selects.
type StaticWeight struct {
	TargetCluster *ClusterAffinity `json:"targetCluster"`
	Weight        int64            `json:"weight"`
}

// WorkloadAffinity keeps groups of workloads together or apart.
type WorkloadAffinity struct {
	Affinity     *WorkloadGrouping `json:"affinity,omitempty"`
	AntiAffinity *WorkloadGrouping `json:"antiAffinity,omitempty"`
}

// WorkloadGrouping names the label whose value makes a group.
type WorkloadGrouping struct {
	GroupByLabelKey string `json:"groupByLabelKey"`
}

// PurgeMode says when an evicted copy is deleted. The loader turns old spellings into these.
type PurgeMode string

// The purge modes.
const (
	Gracefully PurgeMode = "Gracefully"
	Directly   PurgeMode = "Directly"
	Never      PurgeMode = "Never"
)

// Failover holds the two kinds of failover behaviour.
type Failover struct {
	Application *ApplicationFailover `json:"application,omitempty"`
	Cluster     *ClusterFailover     `json:"cluster,omitempty"`
}

// ApplicationFailover evicts a copy that stays Unhealthy.
type ApplicationFailover struct {
	DecisionConditions *DecisionConditions `json:"decisionConditions"`
	PurgeMode          PurgeMode           `json:"purgeMode,omitempty"`
	GracePeriodSeconds *int32              `json:"gracePeriodSeconds,omitempty"`
	StatePreservation  *StatePreservation  `json:"statePreservation,omitempty"`
}

// Toleration returns how long a copy may be Unhealthy.
func (a *ApplicationFailover) Toleration() time.Duration {
	if a.DecisionConditions == nil || a.DecisionConditions.TolerationSeconds == nil {
		return 300 * time.Second
	}
	return time.Duration(*a.DecisionConditions.TolerationSeconds) * time.Second
}

// DecisionConditions says how long a copy may be Unhealthy.
type DecisionConditions struct {
	TolerationSeconds *int32 `json:"tolerationSeconds,omitempty"`
}

// ClusterFailover shapes evictions from a tainted cluster.
type ClusterFailover struct {
	PurgeMode         PurgeMode          `json:"purgeMode,omitempty"`
	StatePreservation *StatePreservation `json:"statePreservation,omitempty"`
}

// StatePreservation carries status fields of the old copy to the new one as labels.
type StatePreservation struct {
	Rules []StateRule `json:"rules"`
}

// StateRule names one preserved field.
type StateRule struct {
	AliasLabelName string `json:"aliasLabelName"`
	JSONPath       string `json:"jsonPath"`
}

// Suspension stops dispatch to all or some clusters.
type Suspension struct {
	Dispatching           bool               `json:"dispatching,omitempty"`
	DispatchingOnClusters *SuspendedClusters `json:"dispatchingOnClusters,omitempty"`
}

// SuspendedClusters lists the clusters to which nothing is dispatched.
type SuspendedClusters struct {
	ClusterNames []string `json:"clusterNames,omitempty"`
}

// SchedulePriority names the PriorityClass that orders the scheduler's queue.
type SchedulePriority struct {
	PriorityClassSource string `json:"priorityClassSource"`
	PriorityClassName   string `json:"priorityClassName"`
}
