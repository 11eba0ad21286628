// Package warn is the one table of warning codes. Codes are promised: add, and never rename.
package warn

import (
	"slices"

	"github.com/karmasim/karmasim/model/trace"
)

// Code is a row of the table. No other package can make one up.
type Code struct{ name string }

var names []string

func register(name string) Code {
	names = append(names, name)
	return Code{name}
}

// Names lists every code, sorted.
func Names() []string { return slices.Sorted(slices.Values(names)) }

func (c Code) String() string { return c.name }

// With makes a warning.
func (c Code) With(message string) trace.Warning {
	return trace.Warning{Code: c.name, Message: message}
}

// Traps.
var (
	FailoverOff             = register("failover-off")
	FailoverMissesCluster   = register("failover-misses-cluster")
	FailoverTolerated       = register("failover-tolerated")
	NoSpareCluster          = register("no-spare-cluster")
	PurgeDirectly           = register("purge-directly")
	TolerationTooShort      = register("toleration-too-short")
	PolicySelectsNothing    = register("policy-selects-nothing")
	PolicyShadowed          = register("policy-shadowed")
	NoPolicy                = register("no-policy")
	NowhereToGo             = register("nowhere-to-go")
	AutoscalerWithoutTarget = register("autoscaler-without-target")
	UnknownCluster          = register("unknown-cluster")
)

// Manifests.
var (
	NotInRelease      = register("not-in-release")
	IgnoredField      = register("ignored-field")
	MatchesNothing    = register("matches-nothing")
	IgnoredObject     = register("ignored-object")
	ObjectRepeated    = register("object-repeated")
	EmptyFile         = register("empty-file")
	Kustomization     = register("kustomization")
	ProposalOff       = register("proposal-off")
	NotModelled       = register("not-modelled")
	ApproximatedKind  = register("approximated-kind")
	QuotaNotEnforced  = register("quota-not-enforced")
	UninterpretedKind = register("uninterpreted-kind")
)

// Sources.
var (
	SourceNotFollowed   = register("source-not-followed")
	RepositoryNotMapped = register("repository-not-mapped")
	SourceAssumed       = register("source-assumed")
	DriftNotUndone      = register("drift-not-undone")
	OtherDestination    = register("other-destination")
)

// The scenario.
var (
	FlagObsolete          = register("flag-obsolete")
	FlagNotModelled       = register("flag-not-modelled")
	GateNotModelled       = register("gate-not-modelled")
	DebounceNoEffect      = register("debounce-no-effect")
	UnknownCode           = register("unknown-code")
	OptionIgnored         = register("option-ignored")
	StepDoesNothing       = register("step-does-nothing")
	ImageUnused           = register("image-unused")
	KindUnused            = register("kind-unused")
	MetricUnused          = register("metric-unused")
	LoadStartsLate        = register("load-starts-late")
	RerouteIgnored        = register("reroute-ignored")
	NodesGuessed          = register("nodes-guessed")
	NodesDifferFromExport = register("nodes-differ-from-export")
)

// Exports.
var (
	BindingWithoutTemplate  = register("binding-without-template")
	BindingOnUnknownCluster = register("binding-on-unknown-cluster")
	ClaimWithoutPolicy      = register("claim-without-policy")
	ExportedClusterNotReady = register("exported-cluster-not-ready")
	ExportedPodsUnready     = register("exported-pods-unready")
	ExportedPodsPending     = register("exported-pods-pending")
	ExportedCopyBehind      = register("exported-copy-behind")
	ExportedOwnerUnknown    = register("exported-owner-unknown")
	AffinityAssumed         = register("affinity-assumed")
	NodeLabelsUnknown       = register("node-labels-unknown")
)

// During a run.
var (
	UnsettledAtStart            = register("unsettled-at-start")
	OverfilledAtStart           = register("overfilled-at-start")
	QuotaExceededAtStart        = register("quota-exceeded-at-start")
	NeverSettles                = register("never-settles")
	EventsCut                   = register("events-cut")
	StepNotPlayed               = register("step-not-played")
	StepFailed                  = register("step-failed")
	ApplyFailed                 = register("apply-failed")
	SyncStuck                   = register("sync-stuck")
	NotPruned                   = register("not-pruned")
	ReplicasDropped             = register("replicas-dropped")
	ReleaseBug                  = register("release-bug")
	StaleWorkCache              = register("stale-work-cache")
	OverrideFails               = register("override-fails")
	InterpreterFails            = register("interpreter-fails")
	StatusUnknown               = register("status-unknown")
	EvictionFails               = register("eviction-fails")
	StateAssumed                = register("state-assumed")
	MemberRefusesUpdate         = register("member-refuses-update")
	PreservedWorkStuck          = register("preserved-work-stuck")
	NamespaceNotPropagated      = register("namespace-not-propagated")
	SyncModeChanged             = register("sync-mode-changed")
	RebalanceFails              = register("rebalance-fails")
	PriorityClassMissing        = register("priority-class-missing")
	SchedulerCrash              = register("scheduler-crash")
	DeschedulerWithoutEstimator = register("descheduler-without-estimator")
	RelatedApplicationUnmatched = register("related-application-unmatched")
	NoCommonTarget              = register("no-common-target")
	PodsFitNoNode               = register("pods-fit-no-node")
	PriorityUnknown             = register("priority-unknown")
	SchedulerRetriesLate        = register("scheduler-retries-late")
	PullSecretMissing           = register("pull-secret-missing")
	DisruptionBudgetBroken      = register("disruption-budget-broken")
	VolumeLeftBehind            = register("volume-left-behind")
	UnknownNodePool             = register("unknown-node-pool")
	TooManyComponents           = register("too-many-components")
	RunTimeAssumed              = register("run-time-assumed")
	TooManyJobs                 = register("too-many-jobs")
	RunTimeIgnored              = register("run-time-ignored")
	AutoscalerWithoutLoad       = register("autoscaler-without-load")
	AutoscalerCannotWork        = register("autoscaler-cannot-work")
	ManyAutoscalers             = register("many-autoscalers")
	ReplicasNotRetained         = register("replicas-not-retained")
	CronWithoutDuration         = register("cron-without-duration")
	CronRuleFailed              = register("cron-rule-failed")
	CronFromZero                = register("cron-from-zero")
)

// Single commands.
var (
	EstimatorNotAsked  = register("estimator-not-asked")
	ShareNotExplored   = register("share-not-explored")
	ExpectLeftOut      = register("expect-left-out")
	ObjectiveNotJudged = register("objective-not-judged")
)
