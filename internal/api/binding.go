package api

import "time"

// ResourceBinding is a ResourceBinding or ClusterResourceBinding as kubectl prints it.
type ResourceBinding struct {
	Meta
	Spec   BindingSpec
	Status BindingStatus
	// AppliedPlacement is the annotation in which the scheduler keeps the placement that it last used.
	AppliedPlacement *Placement
	// Policy is the policy that claims the template; zero if none does.
	Policy     Ref
	Generation int64
}

// BindingSpec is the part of a binding's spec that the scheduler reads or that an export must carry over.
type BindingSpec struct {
	Resource              Ref
	ResourceAPIVersion    string
	ResourceUID           string
	Replicas              int32
	Requirements          *Requirements
	Components            []Component
	Placement             *Placement
	Clusters              []TargetCluster
	EvictionTasks         []EvictionTask
	RescheduleTriggeredAt time.Time
	SchedulerName         string
	SchedulingSuspended   bool
	// AffinityGroup and AntiAffinityGroup read key=value.
	AffinityGroup, AntiAffinityGroup string
}

// TargetCluster is one cluster's share.
type TargetCluster struct {
	Name     string `json:"name"`
	Replicas int32  `json:"replicas,omitempty"`
}

// EvictionTask is a graceful eviction task.
type EvictionTask struct {
	FromCluster        string    `json:"fromCluster"`
	PurgeMode          PurgeMode `json:"purgeMode,omitempty"`
	Replicas           int32     `json:"replicas,omitempty"`
	Reason             string    `json:"reason"`
	Producer           string    `json:"producer"`
	GracePeriodSeconds *int32    `json:"gracePeriodSeconds,omitempty"`
	SuppressDeletion   *bool     `json:"suppressDeletion,omitempty"`
	CreationTimestamp  time.Time `json:"creationTimestamp,omitzero"`
}

// BindingStatus is what the scheduler and the status controller have recorded.
type BindingStatus struct {
	SchedulerObservedGeneration int64
	ObservedAffinityName        string
	LastScheduledTime           time.Time
	// ScheduledReason is the reason of the Scheduled condition.
	ScheduledReason string
	Copies          []CopyStatus
}

// CopyStatus is one entry of aggregatedStatus.
type CopyStatus struct {
	Cluster                 string
	Applied                 bool
	Replicas, ReadyReplicas int32
	Progress                ExportedProgress
}
