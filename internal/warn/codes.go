package warn

const (
	traps     Topic = "Traps"
	manifests Topic = "Manifests"
	sources   Topic = "Sources"
	scenario  Topic = "The scenario"
	exports   Topic = "Exports"
	run       Topic = "During a run"
	commands  Topic = "Single commands"
)

// Traps.
var (
	FailoverOff = traps.register("failover-off",
		"No workload can leave a lost cluster. The message names each missing switch. It is given where a step or fault loses or drains a cluster that some policy allows. Without steps, with objectives and in a preview, it is enough that a gate, flag or policy shows that failover is wanted.",
		"Turn on the gate `Failover` and the flags `enable-no-execute-taint-eviction` and `allow-no-execute-taint-policy`, and add a ClusterTaintPolicy with a `NoExecute` taint.")
	FailoverMissesCluster = traps.register("failover-misses-cluster",
		"No ClusterTaintPolicy taints this cluster when it is lost. A Pull cluster becomes `Unknown`, not `False`.",
		"Widen `targetClusters` or `addOnConditions`.")
	FailoverTolerated = traps.register("failover-tolerated",
		"The policy tolerates the failover taint for ever.",
		"Add `tolerationSeconds`.")
	NoSpareCluster = traps.register("no-spare-cluster",
		"Only one cluster suits the policy, so a failover deletes the only copy.",
		"Allow a second cluster, or tolerate the taint.")
	PurgeDirectly = traps.register("purge-directly",
		"A dead cluster cannot delete its copy, so `Directly` stalls until `graceful-eviction-timeout`.",
		"Use `Gracefully`.")
	TolerationTooShort = traps.register("toleration-too-short",
		"Application failover gives up before pods have started, and evicts each new copy in turn. For bare manifests start-up is 5 s, or the probes' `initialDelaySeconds`.",
		"Raise `tolerationSeconds`.")
	PolicySelectsNothing = traps.register("policy-selects-nothing",
		"No manifest matches the policy.",
		"Add the workload, or mend `resourceSelectors`.")
	PolicyShadowed = traps.register("policy-shadowed",
		"Another policy claims what this one selects, by its rank or by being applied first.",
		"Remove one, change the order, or use priority with preemption.")
	NoPolicy = traps.register("no-policy",
		"No policy selects the workload or HorizontalPodAutoscaler, so it runs nowhere.",
		"Add one.")
	NowhereToGo = traps.register("nowhere-to-go",
		"No cluster passes the scheduler's filters, those that do cannot meet the `spreadConstraints`, or they are too small even when empty.",
		"Mend the placement, or the fleet.")
	AutoscalerWithoutTarget = traps.register("autoscaler-without-target",
		"The `scaleTargetRef` of an autoscaler names no manifest.",
		"Add the workload, or mend the reference.")
	SpreadIgnored = traps.register("spread-ignored",
		"The policy has static weights, under which the scheduler ignores `minGroups` and `maxGroups`.",
		"Use `dynamicWeight` or `Aggregated`, or remove the `spreadConstraints`.")
	SpreadWithoutMaxGroups = traps.register("spread-without-max-groups",
		"The scheduler takes a missing `maxGroups` as 0. It then selects no cluster or, beside a constraint by region, one in each region.",
		"Set `maxGroups`.")
	LeftBehind = traps.register("left-behind",
		"A Service that selects a workload's pods, or a ConfigMap, Secret, service account or claim that they need, will not be in every cluster that they may reach.",
		"Set `propagateDeps`. That does not take a Service along, which needs a policy for all those clusters.")
	AlwaysHealthy = traps.register("always-healthy",
		"The policy has application failover, and Karmada holds every object of that kind Healthy, as it does a Job.",
		"Add a ResourceInterpreterCustomization with `healthInterpretation`, or remove `failover.application`.")
	ConfinedToLoss = traps.register("confined-to-loss",
		"The policy allows no cluster outside a region, zone or other area that an objective loses for good. Only `sim validate` gives it.",
		"Allow a cluster elsewhere, as in a further affinity term.")
	UnknownCluster = traps.register("unknown-cluster",
		"A placement, weight, suspension or override names a cluster that the fleet lacks, or a weight selects none.",
		"Mend the name.")
)

// Manifests.
var (
	NotInRelease = manifests.register("not-in-release",
		"This release of Karmada drops a field that a later one has.",
		"Remove it, or choose a later version.")
	IgnoredField = manifests.register("ignored-field",
		"Karmada takes a field and does not do what it seems to say.",
		"See the message.")
	MatchesNothing = manifests.register("matches-nothing",
		"A selector, toleration, condition or reference can never match.",
		"See the message.")
	IgnoredObject = manifests.register("ignored-object",
		"An object has a removed API version, or is a tool's settings, and is left out. So is a linked folder or gzipped file in a folder.",
		"Update or remove it; list it by name.")
	ObjectRepeated = manifests.register("object-repeated",
		"An object is given twice, and the second replaces the first.",
		"Remove one.")
	EmptyFile = manifests.register("empty-file",
		"A file holds no object.",
		"Check the command that wrote it.")
	Kustomization = manifests.register("kustomization",
		"A kustomization is read as a plain file, and not applied.",
		"Name its folder, or mend what the warning names.")
	ProposalOff = manifests.register("proposal-off",
		"An Application moves nothing, and only defines a group to measure.",
		"Set `karmada.proposals.relatedApplications`.")
	NotModelled = manifests.register("not-modelled",
		"A kind, field, sync option, health check or newer patch release could change the outcome, and the model leaves it out.",
		"See docs/reference/omissions.md.")
	ApproximatedKind = manifests.register("approximated-kind",
		"A kind's placement holds, but its pod counts and timings are rough.",
		"See docs/studies/custom-kinds.md.")
	QuotaNotEnforced = manifests.register("quota-not-enforced",
		"An entry of a FederatedResourceQuota's `overall` limits nothing.",
		"See docs/studies/quotas.md.")
	UninterpretedKind = manifests.register("uninterpreted-kind",
		"Karmada has no interpreter for a workload's replicas, and copies it whole.",
		"Add its customization, or describe it under `kinds`.")
)

// Sources.
var (
	SourceNotFollowed = sources.register("source-not-followed",
		"An Application is a plain object, or a generator, plug-in or template is not run.",
		"Write `{argocd: PATH}`, or name the tool's own output.")
	RepositoryNotMapped = sources.register("repository-not-mapped",
		"Nothing is read from another repository.",
		"Add the line that the warning gives, or `--pull-charts`.")
	SourceAssumed = sources.register("source-assumed",
		"A folder stands in for a repository, revision or chart version, or Flux's values are missing.",
		"Add the line that the warning gives.")
	DriftNotUndone = sources.register("drift-not-undone",
		"The run changes an object that Argo CD or Flux would put back, and no step applies it.",
		"Apply the same source in a step at 0s.")
	OtherDestination = sources.register("other-destination",
		"Apps that go to another cluster than the control plane are left out.",
		"Set `destination` if the choice is wrong.")
)

// The scenario.
var (
	FlagOverruled = scenario.register("flag-overruled",
		"A setting gives a flag to all components, and the scenario gives one of them another value, which wins.",
		"Set the flag under that component.")
	FlagObsolete = scenario.register("flag-obsolete",
		"The flag has no effect in this release.",
		"Remove it.")
	FlagNotModelled = scenario.register("flag-not-modelled",
		"The flag could change the outcome, and the model leaves it out.",
		"See docs/reference/omissions.md.")
	GateNotModelled = scenario.register("gate-not-modelled",
		"The feature gate could change the outcome, and the model leaves it out.",
		"See docs/reference/omissions.md.")
	DebounceNoEffect = scenario.register("debounce-no-effect",
		"`bindingUpdateDebounce` does nothing with the priority queue.",
		"Turn off `PriorityBasedScheduling`.")
	UnknownCode = scenario.register("unknown-code",
		"A code that is to be silenced does not exist.",
		"Mend its spelling.")
	OptionIgnored = scenario.register("option-ignored",
		"The tool of an `apply` has no such option, or does not read it in that place.",
		"Remove it, or change the tool.")
	StepDoesNothing = scenario.register("step-does-nothing",
		"A step's object is not there by then, or it mends an outage that never begins.",
		"Check the order of the steps.")
	ImageUnused = scenario.register("image-unused",
		"No pod has an image that an entry of `workloads` matches.",
		"Mend the glob.")
	KindUnused = scenario.register("kind-unused",
		"No object is of a kind under `kinds`.",
		"Mend its name or version.")
	MetricUnused = scenario.register("metric-unused",
		"No autoscaler reads a metric of a `load`.",
		"Mend its name.")
	LoadStartsLate = scenario.register("load-starts-late",
		"A trace's earliest time is written `h:mm:ss`, and is an hour or more after its step.",
		"Add the dates, if it has times of day.")
	RerouteIgnored = scenario.register("reroute-ignored",
		"An entry of `traffic` has `reroute`, but a MultiClusterService routes to a workload that it picks.",
		"See docs/drill.md.")
	NodesGuessed = scenario.register("nodes-guessed",
		"An exported cluster does not say enough about its nodes.",
		"State its `nodes` or `pools`.")
	NodesDifferFromExport = scenario.register("nodes-differ-from-export",
		"The stated nodes do not add up to the exported capacity.",
		"Check them.")
)

// Exports.
var (
	BindingWithoutTemplate = exports.register("binding-without-template",
		"A binding's workload is not among the manifests, so it is left out.",
		"Export that kind too.")
	BindingOnUnknownCluster = exports.register("binding-on-unknown-cluster",
		"A binding's replicas are in a cluster that the scenario lacks.",
		"Export the clusters too.")
	ClaimWithoutPolicy = exports.register("claim-without-policy",
		"A workload's policy is not among the manifests, so it is never rescheduled.",
		"Export the policies too.")
	ExportedClusterNotReady = exports.register("exported-cluster-not-ready",
		"A cluster that is not Ready is taken to be dead from time zero.",
		"Add a `recover` step if it is not.")
	ExportedPodsUnready = exports.register("exported-pods-unready",
		"Pods that are not Ready in the export are Ready in the model.",
		"Add a `crash` step if they are broken.")
	ExportedPodsPending = exports.register("exported-pods-pending",
		"The model's Pending pods differ from the export's.",
		"State the cluster's `pools`.")
	ExportedCopyBehind = exports.register("exported-copy-behind",
		"A template has changed while its dispatch was suspended, and the export does not say how.",
		"Add a `patch` step if resuming restarts it.")
	ExportedOwnerUnknown = exports.register("exported-owner-unknown",
		"An apply keeps a field that its manifest lacks, as the export does not say who wrote it.",
		"Export with `--show-managed-fields`, and name the right tool.")
	AffinityAssumed = exports.register("affinity-assumed",
		"Exported pods run without the pods that their affinity asks for, so it counts as met.",
		"Export those workloads too.")
	NodeLabelsUnknown = exports.register("node-labels-unknown",
		"Pods select nodes or are spread by labels, which an export does not have.",
		"State the cluster's `pools`.")
)

// During a run.
var (
	UnsettledAtStart = run.register("unsettled-at-start",
		"The manifests alone never settle, so time zero is an hour after they were applied.",
		"Look for `toleration-too-short`.")
	OverfilledAtStart = run.register("overfilled-at-start",
		"Workloads that were placed in one burst have overfilled a cluster at time zero.",
		"Set `arrival: oneByOne`.")
	QuotaExceededAtStart = run.register("quota-exceeded-at-start",
		"A quota arrived after the workloads, which exceed it.",
		"List it before them.")
	NeverSettles = run.register("never-settles",
		"The run was stopped 6 hours after its last step, in a loop that real Karmada has too, or during a longer toleration or timeout.",
		"Set `duration`.")
	EventsCut = run.register("events-cut",
		"The run reached the limit of 1,000,000 events, so later causes are not told. Series and figures are whole.",
		"Shorten `duration`, or play fewer workloads.")
	StepNotPlayed = run.register("step-not-played",
		"The run ended before a step's turn, or its `when` never held.",
		"Lengthen `duration`, or mend the test.")
	StepFailed = run.register("step-failed",
		"The control plane refused a step.",
		"See the message.")
	ApplyFailed = run.register("apply-failed",
		"A tool could not apply an object, or a hook failed.",
		"See the message.")
	SyncStuck = run.register("sync-stuck",
		"A tool still waits for an object's health, a hook or a confirmation.",
		"See the message.")
	NotPruned = run.register("not-pruned",
		"kubectl leaves an object that `owns` names, as its kind or namespace is not among those that it prunes.",
		"Set `pruneAllowlist`.")
	ReplicasDropped = run.register("replicas-dropped",
		"An apply removes `replicas`, so the count falls to its default.",
		"Keep the field, or hand it over first.")
	ReleaseBug = run.register("release-bug",
		"A bug of the chosen release has struck.",
		"Use the release that the warning names.")
	StaleWorkCache = run.register("stale-work-cache",
		"The binding controller missed a correction.",
		"See docs/studies/racing-applies.md.")
	WriteLost = run.register("write-lost",
		"A write to a member timed out, and Karmada took it for done.",
		"Once the link is back, change the object or restart the controller manager.")
	OverrideFails = run.register("override-fails",
		"An override cannot be applied, so nothing new reaches that cluster.",
		"Mend its path.")
	InterpreterFails = run.register("interpreter-fails",
		"A script fails, or Karmada cannot list an object's dependencies.",
		"Mend the line that it names, or the object.")
	StatusUnknown = run.register("status-unknown",
		"A script looks for a field of a status that the model does not know.",
		"Describe the `status` under `kinds`.")
	EvictionFails = run.register("eviction-fails",
		"An eviction fails, and Karmada tries it again for ever.",
		"See the message.")
	StateAssumed = run.register("state-assumed",
		"A `statePreservation` path leads out of the part of a status that the model knows, and is taken to find a value.",
		"Check the path against the binding's status.")
	MemberRefusesUpdate = run.register("member-refuses-update",
		"A member refuses a change of an immutable field, or what an override has made invalid.",
		"Delete the object and create it again, or mend the override.")
	PreservedWorkStuck = run.register("preserved-work-stuck",
		"A Work with `preserveResourcesOnDeletion` has no copy that Karmada can update, so it never goes and blocks its cluster.",
		"Remove its finalizer by hand.")
	NamespaceNotPropagated = run.register("namespace-not-propagated",
		"Karmada does not copy a Namespace, and the model takes the members to have it.",
		"See that they do.")
	SyncModeChanged = run.register("sync-mode-changed",
		"A step changes a cluster's `syncMode`, which the model keeps as it was.",
		"List the member twice; `unjoin` one and `join` the other.")
	RebalanceFails = run.register("rebalance-fails",
		"A WorkloadRebalancer names a workload that has no binding.",
		"Mend the name.")
	PriorityClassMissing = run.register("priority-class-missing",
		"A policy's PriorityClass is not among the manifests, so priority 0 is used.",
		"Add it.")
	SchedulerCrash = run.register("scheduler-crash",
		"This release's scheduler would crash on a binding; the model fails only that binding.",
		"Use a later patch release.")
	DeschedulerWithoutEstimator = run.register("descheduler-without-estimator",
		"The descheduler has no estimator to ask.",
		"Add `scheduler-estimator` to `karmada.components`.")
	RelatedApplicationUnmatched = run.register("related-application-unmatched",
		"An Application names a workload that is not there.",
		"Mend the name.")
	NoCommonTarget = run.register("no-common-target",
		"No one cluster suits all the workloads of an Application.",
		"Widen their placements.")
	PodsFitNoNode = run.register("pods-fit-no-node",
		"Pods fit on no node of a cluster, even an empty one.",
		"Check requests, node selectors and pools.")
	PriorityUnknown = run.register("priority-unknown",
		"Pods are Pending in a cluster where some name a PriorityClass that the scenario does not have.",
		"Add the class, and propagate it.")
	SchedulerRetriesLate = run.register("scheduler-retries-late",
		"Pods wait for a free node because Kubernetes 1.34 misses the end of their anti-affinity.",
		"Give them one term for all the pods in their way.")
	PullSecretMissing = run.register("pull-secret-missing",
		"Pods start in a cluster that their pull secret has not reached.",
		"Propagate it.")
	DisruptionBudgetBroken = run.register("disruption-budget-broken",
		"A move leaves fewer Ready pods than a PodDisruptionBudget asks for.",
		"See `sim explain`.")
	VolumeLeftBehind = run.register("volume-left-behind",
		"Pods with volumes are moved, and their data is not.",
		"Replicate the data, or keep the workload in place.")
	UnknownNodePool = run.register("unknown-node-pool",
		"A `nodes` step names a pool that the cluster lacks.",
		"Mend the name.")
	TooManyComponents = run.register("too-many-components",
		"Only an object's first 256 components get pods.",
		"Split it.")
	RunTimeAssumed = run.register("run-time-assumed",
		"A CronJob has no `runTime`, so its pods work for 30 s.",
		"Give it one.")
	TooManyJobs = run.register("too-many-jobs",
		"A CronJob has 256 unfinished Jobs in one cluster, and the model starts no more.",
		"Set `concurrencyPolicy`, or shorten `runTime`.")
	RunTimeIgnored = run.register("run-time-ignored",
		"`runTime` is set for pods that keep running.",
		"Give it to Jobs only.")
	AutoscalerWithoutLoad = run.register("autoscaler-without-load",
		"An autoscaler has no demand to measure.",
		"Add a `load` step.")
	AutoscalerCannotWork = run.register("autoscaler-cannot-work",
		"An autoscaler fails on every pass.",
		"See the message.")
	ManyAutoscalers = run.register("many-autoscalers",
		"The idle passes of the FederatedHPAs would use much of the client's rate limit, which the model leaves out.",
		"See docs/studies/autoscaling.md.")
	ReplicasNotRetained = run.register("replicas-not-retained",
		"Karmada undoes what an autoscaler inside a member does.",
		"Label the workload to retain its replicas.")
	CronWithoutDuration = run.register("cron-without-duration",
		"The run ends before the next firing of a CronJob or cron rule, or before a long time to live is over.",
		"Set `duration`.")
	CronRuleFailed = run.register("cron-rule-failed",
		"A cron rule could not be carried out.",
		"See the message.")
	CronFromZero = run.register("cron-from-zero",
		"This release's cron rules cannot scale from 0.",
		"Upgrade, or keep one replica.")
)

// Single commands.
var (
	EstimatorNotAsked = commands.register("estimator-not-asked",
		"`sim schedule` has no nodes to give the estimator, so the real estimate may be lower.",
		"Play a scenario that states the nodes.")
	ShareNotExplored = commands.register("share-not-explored",
		"`sim explore` leaves out an expectation that need hold only in a share of runs.",
		"Use `sim check` for it.")
	ExpectLeftOut = commands.register("expect-left-out",
		"`preview` does not judge the scenario's `expect`.",
		"Add `--expect`.")
	ObjectiveNotJudged = commands.register("objective-not-judged",
		"`--lose`, `--workload` or `--selector` leaves nothing of an objective.",
		"Leave out the flag, or add the loss to the objective.")
)
