package api

import "time"

// FederatedHPA scales a template on the control plane.
type FederatedHPA struct {
	Meta
	Spec AutoscalerSpec
}

// AutoscalerSpec is the defaulted spec of a FederatedHPA or HorizontalPodAutoscaler.
type AutoscalerSpec struct {
	Target                   Ref
	MinReplicas, MaxReplicas int32
	Metrics                  []Metric
	// Behavior is nil when the manifest has none, which is not the same as an empty one.
	Behavior *ScalingBehavior
	// TargetAPIVersion is as written, and so may be empty. With nil it is taken to be right.
	TargetAPIVersion *string
}

// Metric is one entry of an autoscaler's metrics.
type Metric struct {
	// Source is Resource, ContainerResource, Pods or Object.
	Source string
	// Name is cpu, memory, or a custom metric's name.
	Name      string
	Container string
	// Type is Utilization, AverageValue or Value.
	Type string
	// Target is in percent for Utilization, and otherwise in thousandths of a unit.
	Target int64
	// WithSidecars counts native sidecars among a pod's containers. Kubernetes' autoscaler does, and Karmada's does not.
	WithSidecars bool
}

// ScalingBehavior limits how fast an autoscaler moves.
type ScalingBehavior struct {
	ScaleUp   ScalingRules `json:"scaleUp"`
	ScaleDown ScalingRules `json:"scaleDown"`
}

// ScalingRules limit one direction. With no window, scaling down takes the flag's.
type ScalingRules struct {
	StabilizationWindowSeconds *int32          `json:"stabilizationWindowSeconds,omitempty"`
	SelectPolicy               string          `json:"selectPolicy,omitempty"`
	Policies                   []ScalingPolicy `json:"policies,omitempty"`
}

// ScalingPolicy allows so many Pods or Percent in a period.
type ScalingPolicy struct {
	Type          string `json:"type"`
	Value         int32  `json:"value"`
	PeriodSeconds int32  `json:"periodSeconds"`
}

// CronFederatedHPA scales a workload, or moves a FederatedHPA's bounds, by the clock.
type CronFederatedHPA struct {
	Meta
	Target Ref
	Rules  []CronRule
	// TargetAPIVersion is as in AutoscalerSpec.
	TargetAPIVersion *string
}

// CronRule is one timed write. Targets that it does not set are nil.
type CronRule struct {
	Name                                                 string
	Schedule                                             CronSchedule
	Suspended                                            bool
	TargetReplicas, TargetMinReplicas, TargetMaxReplicas *int32
}

// CronSchedule is a parsed cron expression with its time zone.
type CronSchedule interface {
	// Next returns the first firing strictly after the time; zero if there is none.
	Next(time.Time) time.Time
}
