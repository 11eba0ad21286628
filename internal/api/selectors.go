package api

import "time"

// Requirement tests one label or field.
type Requirement struct {
	Key      string   `json:"key"`
	Operator string   `json:"operator"`
	Values   []string `json:"values,omitempty"`
}

// LabelSelector selects by labels. An empty one selects everything.
type LabelSelector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitempty"`
	MatchExpressions []Requirement     `json:"matchExpressions,omitempty"`
}

// FieldSelector selects clusters by provider, region and zone.
type FieldSelector struct {
	MatchExpressions []Requirement `json:"matchExpressions,omitempty"`
}

// ClusterAffinity selects the clusters on which all its parts agree.
type ClusterAffinity struct {
	LabelSelector *LabelSelector `json:"labelSelector,omitempty"`
	FieldSelector *FieldSelector `json:"fieldSelector,omitempty"`
	ClusterNames  []string       `json:"clusterNames,omitempty"`
	Exclude       []string       `json:"exclude,omitempty"`
}

// ResourceSelector selects templates.
type ResourceSelector struct {
	APIVersion    string         `json:"apiVersion"`
	Kind          string         `json:"kind"`
	Namespace     string         `json:"namespace,omitempty"`
	Name          string         `json:"name,omitempty"`
	LabelSelector *LabelSelector `json:"labelSelector,omitempty"`
}

// The effects of a taint.
const (
	NoSchedule = "NoSchedule"
	NoExecute  = "NoExecute"
)

// Taint marks a cluster or a node.
type Taint struct {
	Key       string    `json:"key"`
	Value     string    `json:"value,omitempty"`
	Effect    string    `json:"effect"`
	TimeAdded time.Time `json:"timeAdded,omitzero"`
}

// Toleration lets a placement or a pod ignore matching taints.
type Toleration struct {
	Key               string `json:"key,omitempty"`
	Operator          string `json:"operator,omitempty"`
	Value             string `json:"value,omitempty"`
	Effect            string `json:"effect,omitempty"`
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}
