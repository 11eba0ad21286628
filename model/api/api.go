// Package api holds the input of the model, already defaulted and checked.
//
// Deprecated: Load a scenario with package scenarios. These names keep working, and none is added.
package api

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
)

// The types of the first release.
//
//nolint:revive // each is documented where it is declared
type (
	API                 = api.API
	Action              = api.Action
	AddTaint            = api.AddTaint
	Adoption            = api.Adoption
	AffinityTerm        = api.AffinityTerm
	Application         = api.Application
	ApplicationFailover = api.ApplicationFailover
	Apply               = api.Apply
	AutoscalerFlags     = api.AutoscalerFlags
	AutoscalerSpec      = api.AutoscalerSpec
	Behaviours          = api.Behaviours
	BindingSpec         = api.BindingSpec
	BindingStatus       = api.BindingStatus
	Class               = api.Class
	Cluster             = api.Cluster
	ClusterAffinity     = api.ClusterAffinity
	ClusterFailover     = api.ClusterFailover
	ClusterSpec         = api.ClusterSpec
	ClusterStatus       = api.ClusterStatus
	ClusterTaintPolicy  = api.ClusterTaintPolicy
	ClusterTaintSpec    = api.ClusterTaintSpec
	Component           = api.Component
	Condition           = api.Condition
	ConditionTest       = api.ConditionTest
	Container           = api.Container
	ControllerFlags     = api.ControllerFlags
	CopyStatus          = api.CopyStatus
	Crash               = api.Crash
	CronFederatedHPA    = api.CronFederatedHPA
	CronRule            = api.CronRule
	CronSchedule        = api.CronSchedule
	DecisionConditions  = api.DecisionConditions
	Delete              = api.Delete
	DeschedulerFlags    = api.DeschedulerFlags
	Distribution        = api.Distribution
	Document            = api.Document
	EditInMember        = api.EditInMember
	Editor              = api.Editor
	EvictionTask        = api.EvictionTask
	Failover            = api.Failover
	Fault               = api.Fault
	FederatedHPA        = api.FederatedHPA
	FieldSelector       = api.FieldSelector
	Gates               = api.Gates
	Grade               = api.Grade
	GradeCount          = api.GradeCount
	HealthRule          = api.HealthRule
	JobSpec             = api.JobSpec
	Join                = api.Join
	Karmada             = api.Karmada
	LabelSelector       = api.LabelSelector
	LeaderFlags         = api.LeaderFlags
	Load                = api.Load
	LoadPoint           = api.LoadPoint
	Lose                = api.Lose
	Member              = api.Member
	MemberTiming        = api.MemberTiming
	Meta                = api.Meta
	Metric              = api.Metric
	MetricsOutage       = api.MetricsOutage
	NodePool            = api.NodePool
	Object              = api.Object
	Outage              = api.Outage
	OverflowAffinity    = api.OverflowAffinity
	OverridePolicy      = api.OverridePolicy
	OverrideRule        = api.OverrideRule
	Overriders          = api.Overriders
	Patch               = api.Patch
	Placement           = api.Placement
	PodTemplate         = api.PodTemplate
	PolicyRank          = api.PolicyRank
	Portion             = api.Portion
	Position            = api.Position
	PropagationPolicy   = api.PropagationPolicy
	PropagationSpec     = api.PropagationSpec
	Proposals           = api.Proposals
	PurgeMode           = api.PurgeMode
	Quantity            = api.Quantity
	RateLimit           = api.RateLimit
	Rebalance           = api.Rebalance
	Reconnect           = api.Reconnect
	Recover             = api.Recover
	Ref                 = api.Ref
	RemoveTaint         = api.RemoveTaint
	ReplicaScheduling   = api.ReplicaScheduling
	Requirement         = api.Requirement
	Requirements        = api.Requirements
	Resize              = api.Resize
	ResourceBinding     = api.ResourceBinding
	ResourceSelector    = api.ResourceSelector
	ResourceSummary     = api.ResourceSummary
	Resources           = api.Resources
	Restart             = api.Restart
	RetryFlags          = api.RetryFlags
	Rollout             = api.Rollout
	Scale               = api.Scale
	ScalingBehavior     = api.ScalingBehavior
	ScalingPolicy       = api.ScalingPolicy
	ScalingRules        = api.ScalingRules
	SchedulePriority    = api.SchedulePriority
	SchedulerFlags      = api.SchedulerFlags
	SetCondition        = api.SetCondition
	Specificity         = api.Specificity
	SpreadConstraint    = api.SpreadConstraint
	StatePreservation   = api.StatePreservation
	StateRule           = api.StateRule
	StateTest           = api.StateTest
	StaticWeight        = api.StaticWeight
	Step                = api.Step
	SuspendedClusters   = api.SuspendedClusters
	Suspension          = api.Suspension
	Taint               = api.Taint
	TargetCluster       = api.TargetCluster
	Template            = api.Template
	Timing              = api.Timing
	Toleration          = api.Toleration
	WebhookFlags        = api.WebhookFlags
	WeightPreference    = api.WeightPreference
	WorkloadAffinity    = api.WorkloadAffinity
	WorkloadGrouping    = api.WorkloadGrouping
	WorkloadRebalancer  = api.WorkloadRebalancer
	World               = api.World
)

// The consts of the first release.
const (
	AsPromised           = api.AsPromised
	AsSubmitted          = api.AsSubmitted
	DaemonSet            = api.DaemonSet
	Dead                 = api.Dead
	Deployment           = api.Deployment
	Directly             = api.Directly
	Dropping             = api.Dropping
	Gracefully           = api.Gracefully
	HealthyAlways        = api.HealthyAlways
	HealthyWhenAvailable = api.HealthyWhenAvailable
	HealthyWhenRolledOut = api.HealthyWhenRolledOut
	HealthyWhenStarted   = api.HealthyWhenStarted
	Job                  = api.Job
	MatchesKind          = api.MatchesKind
	Never                = api.Never
	NoExecute            = api.NoExecute
	NoHealthRule         = api.NoHealthRule
	NoMatch              = api.NoMatch
	NoSchedule           = api.NoSchedule
	Off                  = api.Off
	Operated             = api.Operated
	Plain                = api.Plain
	Pod                  = api.Pod
	Refusing             = api.Refusing
	ReplicaSet           = api.ReplicaSet
	StatefulSet          = api.StatefulSet
)

// Constant is a distribution with one value.
func Constant(d time.Duration) Distribution { return api.Constant(d) }

// FirstToleration returns the first toleration that matches the taint, or nil.
func FirstToleration(tolerations []Toleration, taint *Taint) *Toleration {
	return api.FirstToleration(tolerations, taint)
}

// MeasuredMemberTiming returns the default latencies of a member.
func MeasuredMemberTiming() MemberTiming { return api.MeasuredMemberTiming() }

// MeasuredTiming returns the default latencies of the control plane.
func MeasuredTiming() Timing { return api.MeasuredTiming() }

// Selects says how closely the best of the selectors matches the object.
func Selects(selectors []ResourceSelector, object *Meta) Specificity {
	return api.Selects(selectors, object)
}
