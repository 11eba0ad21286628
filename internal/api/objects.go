package api

import "time"

// OverridePolicy is an OverridePolicy or, with no namespace, a ClusterOverridePolicy.
type OverridePolicy struct {
	Meta
	ResourceSelectors []ResourceSelector
	// Rules includes the deprecated top-level form, as one rule.
	Rules []OverrideRule
}

// OverrideRule changes the manifest in the clusters that TargetCluster selects.
type OverrideRule struct {
	TargetCluster *ClusterAffinity
	Overriders    *Overriders
}

// Overriders is a rule's edits, which only an Editor can carry out.
type Overriders struct {
	JSON     []byte
	Position Position
}

// ClusterTaintPolicy turns cluster conditions into taints.
type ClusterTaintPolicy struct {
	Meta
	Spec ClusterTaintSpec
}

// ClusterTaintSpec says which taints come and go on which conditions.
type ClusterTaintSpec struct {
	TargetClusters     *ClusterAffinity `json:"targetClusters,omitempty"`
	AddOnConditions    []ConditionTest  `json:"addOnConditions,omitempty"`
	RemoveOnConditions []ConditionTest  `json:"removeOnConditions,omitempty"`
	Taints             []Taint          `json:"taints"`
}

// ConditionTest tests the status of one cluster condition.
type ConditionTest struct {
	ConditionType string   `json:"conditionType"`
	Operator      string   `json:"operator"`
	StatusValues  []string `json:"statusValues"`
}

// WorkloadRebalancer asks for a fresh scheduling of some workloads.
type WorkloadRebalancer struct {
	Meta
	Workloads               []Ref
	TTLSecondsAfterFinished *int32
	// Finished is when an exported one had done its work; zero if it had not.
	Finished time.Time
}

// Application is the proposed kind that names workloads which fail over together.
// Its own name stands for the main workload.
type Application struct {
	Meta
	RelatedApplications []string
}
