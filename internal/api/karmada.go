package api

import "time"

// Karmada is an installation: a release with its gates, flags and optional parts.
type Karmada struct {
	// Version is as the user named it, such as v1.18 or v1.14.5.
	Version    string
	Behaviours Behaviours
	// FixedIn names, for each behaviour that the release lacks, the nearest later release with it. It is for messages only.
	FixedIn   map[string]string
	Gates     Gates
	Proposals Proposals

	Manager, Agent ControllerFlags
	Scheduler      SchedulerFlags
	Descheduler    DeschedulerFlags
	Webhook        WebhookFlags

	DeschedulerInstalled, EstimatorInstalled bool
}

// Gates are the feature gates that bear on outcomes, under their real names.
// One that a release lacks is false.
type Gates struct {
	Failover                          bool
	GracefulEviction                  bool
	PropagateDeps                     bool
	PropagationPolicyPreemption       bool
	StatefulFailoverInjection         bool
	CustomizedClusterResourceModeling bool
	ControllerPriorityQueue           bool
	MultiplePodTemplatesScheduling    bool
	WorkloadAffinity                  bool
	PriorityBasedScheduling           bool
	SchedulingOvercommitProtection    bool
	FederatedQuotaEnforcement         bool
	ResourceQuotaEstimate             bool
}

// Adoption says which form of a proposal is on.
type Adoption uint8

// The forms of a proposal.
const (
	Off Adoption = iota
	// AsSubmitted is what the upstream patch does.
	AsSubmitted
	// AsPromised is what the proposal says that it is for.
	AsPromised
)

// Proposals are changes that no release has.
type Proposals struct {
	BindingUpdateDebounce time.Duration
	FreshStatusEviction   Adoption
	RelatedApplications   Adoption
	// AutoscalerWhenBlind is empty, hold, noScaleDown or countAsMissing.
	AutoscalerWhenBlind string
}

// RateLimit is a token bucket.
type RateLimit struct {
	QPS   float64
	Burst int
}

// RetryFlags are the four rate-limiter flags.
type RetryFlags struct {
	BaseDelay, MaxDelay time.Duration
	Bucket              RateLimit
	// Fixed marks values that are written into the code, which the flags do not reach.
	Fixed bool
}

// LeaderFlags are the leader-elect flags.
type LeaderFlags struct {
	LeaderElect                                         bool
	LeaderLease, LeaderRenewDeadline, LeaderRetryPeriod time.Duration
}

// ControllerFlags are the flags of the controller manager, of which the agent has a part.
type ControllerFlags struct {
	LeaderFlags
	KubeAPI, ClusterAPI RateLimit
	Retry               RetryFlags
	// Disabled holds the names of the controllers that the flag "controllers" leaves off.
	Disabled map[string]bool

	StatusUpdateFrequency, FailureThreshold, SuccessThreshold time.Duration
	MonitorPeriod, MonitorGracePeriod, StartupGracePeriod     time.Duration
	LeaseDuration                                             time.Duration
	LeaseRenewFraction                                        float64
	ResourceModeling                                          bool

	TaintManager, NoExecuteEviction bool
	PurgeMode                       PurgeMode
	EvictionRate                    float64
	GracefulEvictionTimeout         time.Duration

	ResourceQuotaSyncPeriod time.Duration

	ClusterSyncs, WorkSyncs, BindingSyncs, TemplateSyncs int
	PolicySyncs, ClusterPolicySyncs                      int
	// Skips reports whether the skipped-propagating flags hide an object from the detector.
	Skips func(*Meta) bool
	// SkippedNamespaces and SkippedAPIs are the values of the two flags that Skips is made from.
	SkippedNamespaces, SkippedAPIs string

	Autoscaler AutoscalerFlags
}

// AutoscalerFlags are the horizontal-pod-autoscaler flags.
type AutoscalerFlags struct {
	SyncPeriod, DownscaleStabilization             time.Duration
	CPUInitializationPeriod, InitialReadinessDelay time.Duration
	Tolerance                                      float64
}

// SchedulerFlags are the flags of karmada-scheduler.
type SchedulerFlags struct {
	LeaderFlags
	Name    string
	KubeAPI RateLimit
	Retry   RetryFlags
	// DisabledPlugins holds the names of the plugins that the flag "plugins" leaves off.
	DisabledPlugins          map[string]bool
	EmptyWorkloadPropagation bool
	Estimator                bool
	NoEstimatorInPullMode    bool
	EstimatorTimeout         time.Duration
}

// DeschedulerFlags are the flags of karmada-descheduler.
type DeschedulerFlags struct {
	LeaderFlags
	KubeAPI                                            RateLimit
	Interval, UnschedulableThreshold, EstimatorTimeout time.Duration
}

// WebhookFlags are the flags of karmada-webhook.
type WebhookFlags struct {
	AllowNoExecuteTaintPolicy                               bool
	NotReadyTolerationSeconds, UnreachableTolerationSeconds int64
}
