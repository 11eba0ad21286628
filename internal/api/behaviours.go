package api

// Behaviours names what differs between releases. Each is false in the oldest release and
// true in the newest; `sim versions` says what each means and which release brought it.
type Behaviours struct {
	// The scheduler.
	WebsterDivision               bool
	ZeroReplicasIsWorkload        bool
	ScaleDownUsesSelected         bool
	ShortageIsUnschedulable       bool
	CurrentClustersPassAPIFilter  bool
	AnyZoneMatches                bool
	ModelsCapPodsPerNode          bool
	OverflowAffinities            bool
	RebalanceRestartsAffinities   bool
	SpreadSurvivesEmptyGroup      bool
	QuotaExceededReason           bool
	EstimatorsAskedOnce           bool
	BackoffEndsInTimeOrder        bool
	SweepInPriorityOrder          bool
	ComponentsScheduled           bool
	ComponentsRescheduleWhenEmpty bool
	ComponentsNeedOneSet          bool
	SingleComponentSetEstimate    bool
	ComponentReplicasInResult     bool

	// Admission.
	NoDefaultTolerations      bool
	ClusterFailoverField      bool
	NewPurgeModeNames         bool
	OldPurgeModeNamesRejected bool
	AliasLabelValidated       bool
	ForeignSelectorRejected   bool
	WorkloadAffinityField     bool
	StricterPolicyValidation  bool

	// The detector and the interpreter.
	FailedJobStatusRefused     bool
	ReplicaSetInterpreted      bool
	MoreKruiseKindsInterpreted bool
	BatchKindsInterpreted      bool
	RayServiceInterpreted      bool
	DetectorSharesKey          bool
	SuspensionClears           bool
	DeletionReleasesUnbound    bool
	PolicyPassOnGenerationOnly bool
	WorkerPriorityQueues       bool
	SharedDependencyMerges     bool
	DependencyUpdateRetries    bool
	DeletionSkipsUnservedKinds bool
	DeletionSkipsClusterKinds  bool
	ComponentsFollowTemplate   bool
	FlinkFieldsOptional        bool
	EveryDependencyWatched     bool
	DependencyListKeepsOthers  bool

	// Dispatch and status.
	DirectlyWaits            bool
	ShareForAnyWorkload      bool
	DuplicatedUsesShare      bool
	CompletionsByName        bool
	MemberTimeout            bool
	MemberUpdateQuickRetry   bool
	SuspensionStopsRecreate  bool
	ExecutionRepairsDrift    bool
	ClientFailureUsesTimeout bool
	JobStartTimeKept         bool
	UnjoinWithoutFailover    bool

	// Eviction.
	PacedEviction               bool
	OnlyDueBindingsQueued       bool
	LockedEvictionPatch         bool
	LockedTaintPolicyPatch      bool
	PurgeFlagForClusterScoped   bool
	PurgeModeAfterToleration    bool
	GracePeriodStaysWithItsTask bool

	// Quotas.
	QuotaCountsScheduled        bool
	QuotaChecksPlacedComponents bool
	UnscopedQuotaEstimated      bool
	QuotaEstimatedInNamespace   bool

	// Autoscaling.
	CronScalesFromZero bool
}
