package release

import (
	"slices"
)

// behaviour is one change between releases.
type behaviour struct {
	// name is that of its field in api.Behaviours.
	name string
	// from is the first minor release with the change; backports are the first patches of older lines with it.
	from          int
	backports     []version
	pullRequests  pullRequests
	before, after string
}

// pullRequests are the numbers, in karmada-io/karmada, of those that made a change on the main branch.
type pullRequests []int

func (b *behaviour) in(v version) bool {
	return v.minor >= b.from || slices.ContainsFunc(b.backports, func(first version) bool {
		return v.minor == first.minor && v.patch >= first.patch
	})
}

// nextAfter returns the nearest release with the change, for one that lacks it.
func (b *behaviour) nextAfter(v version) version {
	for _, backport := range b.backports {
		if backport.minor >= v.minor {
			return backport
		}
	}
	return version{minor: b.from}
}

var behaviours = []behaviour{
	// The scheduler.
	{"WebsterDivision", 16, nil, pullRequests{6793, 6837},
		"Shares are rounded down and the rest goes to the heaviest clusters, with random ties",
		"Replicas are divided by Webster's method, with ties settled by the template's UID"},
	{"ZeroReplicasIsWorkload", 16, nil, pullRequests{6881, 6906},
		"A binding with 0 replicas is placed on every selected cluster",
		"With requests or node constraints it is removed from its clusters"},
	{"ScaleDownUsesSelected", 17, nil, pullRequests{7110},
		"A dynamic or aggregated scale-down can leave replicas on a refused cluster",
		"It uses selected clusters only"},
	{"ShortageIsUnschedulable", 18, []version{{15, 8}, {16, 5}, {17, 2}}, pullRequests{7340},
		"Lack of capacity is a SchedulerError",
		"It is Unschedulable, which the priority queue retries after 5 minutes"},
	{"CurrentClustersPassAPIFilter", 15, nil, pullRequests{6462},
		"A current cluster whose complete API list lacks the kind is refused",
		"A current cluster always passes APIEnablement"},
	{"AnyZoneMatches", 18, nil, pullRequests{6431},
		"A zone selector with In needs all of a cluster's zones listed",
		"One listed zone is enough"},
	{"ModelsCapPodsPerNode", 18, nil, pullRequests{7568},
		"Resource models are set aside for a request that they do not list",
		"Such a request fits nowhere, and a modelled node takes at most 110 pods"},
	{"OverflowAffinities", 18, nil, pullRequests{7386, 7423},
		"There is no overflowAffinities",
		"Replicas spill into overflow groups"},
	{"RebalanceRestartsAffinities", 19, nil, pullRequests{5425},
		"A rebalance resumes at the current clusterAffinities term",
		"It starts at the first term, so workloads fail back"},
	{"SpreadSurvivesEmptyGroup", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7154},
		"The scheduler crashes on a duplicated binding spread over a group with no room",
		"Such a group ranks last"},
	{"QuotaExceededReason", 17, []version{{15, 5}, {16, 2}}, pullRequests{7086},
		"A result refused by a quota is a SchedulerError",
		"It is QuotaExceeded"},
	{"EstimatorsAskedOnce", 15, nil, pullRequests{6597},
		"Estimators are asked again for a scale-up or fresh division",
		"They are asked once an attempt"},
	{"BackoffEndsInTimeOrder", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{6987},
		"In the priority queue, a higher priority that is backing off holds up the rest",
		"Back-off ends in order of time"},
	{"SweepInPriorityOrder", 19, nil, pullRequests{7814},
		"The scheduler may start on a binding before a sweep has released the rest",
		"One sweep releases bindings in order of priority"},
	{"ComponentsScheduled", 16, nil, pullRequests{6857, 6906},
		"MultiplePodTemplatesScheduling does not reach the scheduler",
		"Workloads with several components are placed whole"},
	{"ComponentsRescheduleWhenEmpty", 17, []version{{16, 2}}, pullRequests{7066},
		"A divided multi-component binding that lost its cluster stays without one",
		"It is scheduled again"},
	{"ComponentsNeedOneSet", 18, []version{{16, 6}, {17, 3}}, pullRequests{7554},
		"A multi-component workload can be sent to a cluster with no room",
		"Selection asks for room for one whole set"},
	{"SingleComponentSetEstimate", 18, nil, pullRequests{7287},
		"Whole sets are estimated for two or more components",
		"For a single component too"},
	{"ComponentReplicasInResult", 19, nil, pullRequests{7833},
		"spec.clusters names only the cluster of a multi-component workload",
		"It records each component's replicas"},

	// Admission.
	{"NoDefaultTolerations", 15, nil, pullRequests{6444},
		"Every policy tolerates the not-ready and unreachable NoExecute taints for 300 s",
		"Policies get no default tolerations"},
	{"ClusterFailoverField", 15, nil, pullRequests{6610, 6666},
		"Only a flag chooses the purge mode of a cluster failover",
		"A policy's failover.cluster can, and can preserve state"},
	{"NewPurgeModeNames", 15, nil, pullRequests{6387},
		"Purge modes are Immediately and Graciously",
		"They are Directly and Gracefully"},
	{"OldPurgeModeNamesRejected", 19, nil, pullRequests{7792},
		"Immediately and Graciously are accepted",
		"They are refused"},
	{"AliasLabelValidated", 15, nil, pullRequests{6667},
		"Any aliasLabelName is accepted",
		"It must be a valid label name"},
	{"ForeignSelectorRejected", 17, nil, pullRequests{7176},
		"A namespaced policy may name another namespace in a selector",
		"That is refused"},
	{"WorkloadAffinityField", 17, nil, pullRequests{7131},
		"There is no workloadAffinity",
		"A placement can keep workloads together or apart"},
	{"StricterPolicyValidation", 18, nil, pullRequests{7272, 7365},
		"Lt and Gt tolerations and empty field overriders are accepted",
		"They are refused"},

	// The detector and the interpreter.
	{"FailedJobStatusRefused", 16, nil, pullRequests{6960},
		"The installers deploy an API server of Kubernetes 1.31, and a Job that fails in a member is Failed on the control plane",
		"They deploy 1.34 or later, which refuses the status that Karmada writes for it, so the Job never ends there"},
	{"ReplicaSetInterpreted", 16, nil, pullRequests{6833},
		"A ReplicaSet is a plain object",
		"It has replicas, health and dependencies"},
	{"MoreKruiseKindsInterpreted", 15, nil, pullRequests{6524, 6533},
		"Kruise's UnitedDeployment and SidecarSet are plain objects",
		"Karmada bundles interpreters for them"},
	{"BatchKindsInterpreted", 16, nil, pullRequests{6766, 6790, 6814, 6818, 6826, 6927, 6946, 6947},
		"Kubeflow, Volcano, Spark and Ray jobs and clusters are plain objects",
		"Karmada bundles interpreters for them"},
	{"RayServiceInterpreted", 17, nil, pullRequests{7102},
		"A RayService is a plain object",
		"It has replicas and health"},
	{"DetectorSharesKey", 15, []version{{14, 4}}, pullRequests{6674},
		"Detector passes caused by a policy and by its template can overlap",
		"They take turns"},
	{"SuspensionClears", 15, []version{{14, 4}}, pullRequests{6707},
		"Suspension stays on a binding when the policy drops it",
		"It is cleared"},
	{"DeletionReleasesUnbound", 15, []version{{14, 4}}, pullRequests{6656},
		"Deleting a policy leaves its claim on templates that have no binding",
		"It releases them"},
	{"PolicyPassOnGenerationOnly", 18, nil, pullRequests{7417},
		"Any update of a policy starts a policy pass",
		"Only a change of its spec does"},
	{"WorkerPriorityQueues", 16, nil, pullRequests{6919, 6965},
		"ControllerPriorityQueue leaves out the detector's and other free-standing queues",
		"It covers them"},
	{"SharedDependencyMerges", 16, nil, pullRequests{6796},
		"A shared dependency follows one parent's conflict and preservation settings",
		"It takes Overwrite and preservation if any parent has them"},
	{"DependencyUpdateRetries", 17, nil, pullRequests{7153},
		"Each pass sends an update of every dependency's binding, and a conflict backs off",
		"Only a change is sent, and a conflict is retried at once"},
	{"DeletionSkipsUnservedKinds", 17, []version{{14, 8}, {15, 4}, {16, 1}}, pullRequests{7024},
		"From v1.14.4, a policy that selects a kind which the control plane lacks cannot be deleted",
		"It can"},
	{"DeletionSkipsClusterKinds", 17, []version{{14, 9}, {15, 5}, {16, 2}}, pullRequests{7038},
		"From v1.14.4, a policy that selects a cluster-scoped kind within a namespace cannot be deleted",
		"It can"},
	{"ComponentsFollowTemplate", 16, []version{{15, 3}}, pullRequests{6723},
		"A binding keeps the components that it was made with",
		"They follow the template"},
	{"FlinkFieldsOptional", 17, nil, pullRequests{7051},
		"A FlinkDeployment gets no binding if it omits a manager's CPU, or all that gives the number of task managers",
		"Those fields are optional"},
	{"EveryDependencyWatched", 16, []version{{14, 7}, {15, 3}}, pullRequests{6931},
		"Of a workload's dependencies of one kind, only one is followed when it appears or changes",
		"All are"},
	{"DependencyListKeepsOthers", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7208},
		"Recording a binding's dependencies can undo the scheduler's record of the placement that it applied",
		"Other annotations stay"},

	// Dispatch and status.
	{"DirectlyWaits", 15, nil, pullRequests{6671},
		"Purge mode Directly makes new Works while the old one is being deleted",
		"New Works wait until the old one is gone"},
	{"ShareForAnyWorkload", 17, nil, pullRequests{7007},
		"Scaling to 0 reaches members without the scheduler",
		"It waits for the scheduler if the pod has requirements"},
	{"DuplicatedUsesShare", 15, []version{{14, 1}}, pullRequests{6474},
		"Scaling a duplicated workload reaches members without the scheduler",
		"Members get the count in spec.clusters"},
	{"CompletionsByName", 18, []version{{16, 5}, {17, 2}}, pullRequests{7387},
		"A Job's completions go to clusters by position",
		"They go by name"},
	{"MemberTimeout", 16, nil, pullRequests{6830},
		"Requests to members never time out",
		"They time out after 32 s"},
	{"MemberUpdateQuickRetry", 17, nil, pullRequests{7106},
		"A conflict in a member goes straight to back-off",
		"It is first retried quickly, and a write that times out is taken for done"},
	{"SuspensionStopsRecreate", 15, []version{{14, 2}}, pullRequests{6525},
		"A deleted member object is re-created under suspension",
		"It stays deleted"},
	{"ExecutionRepairsDrift", 19, nil, pullRequests{7552},
		"The work status controller repairs drift in members, Ready or not",
		"The execution controller does, with its Ready check and back-off"},
	{"ClientFailureUsesTimeout", 18, []version{{15, 9}, {16, 6}, {17, 3}}, pullRequests{7426},
		"Failing to build a member's client makes it not Ready at once",
		"The failure threshold applies"},
	{"JobStartTimeKept", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7138},
		"A Job's start time is the earliest that members report now. The API server of v1.16 refuses a change, and so all status after a move",
		"The first start time stays"},
	{"UnjoinWithoutFailover", 15, []version{{14, 1}}, pullRequests{6446},
		"A cluster's removal never ends unless the taint manager runs",
		"It ends either way"},

	// Eviction.
	{"PacedEviction", 16, nil, pullRequests{6675, 6777},
		"Evictions are not paced",
		"They follow resource-eviction-rate, three every 2 s by default"},
	{"OnlyDueBindingsQueued", 19, []version{{16, 8}, {17, 5}, {18, 2}}, pullRequests{7613},
		"Every binding on a tainted cluster is queued at each rescan",
		"Only those that are due for eviction"},
	{"LockedEvictionPatch", 18, []version{{15, 7}, {16, 4}, {17, 1}}, pullRequests{7302},
		"Graceful eviction can erase a new task, or end one on a stale reading",
		"Its patch conflicts instead"},
	{"LockedTaintPolicyPatch", 18, nil, pullRequests{7348},
		"A ClusterTaintPolicy's patch can drop a taint written at the same moment",
		"It conflicts instead"},
	{"PurgeFlagForClusterScoped", 15, []version{{14, 1}}, pullRequests{6491},
		"The purge-mode flag leaves out cluster-scoped bindings",
		"It applies to them"},
	{"PurgeModeAfterToleration", 15, []version{{14, 4}}, pullRequests{6690},
		"An eviction after a toleration ran out is always graceful",
		"It has the configured purge mode"},
	{"GracePeriodStaysWithItsTask", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7184},
		"A task's gracePeriodSeconds carries over to later tasks",
		"It applies to that task only"},

	// Quotas.
	{"QuotaCountsScheduled", 15, []version{{14, 1}}, pullRequests{6477},
		"A FederatedResourceQuota's recount takes the replicas that a binding asks for, even refused ones",
		"It takes those that are scheduled"},
	{"QuotaChecksPlacedComponents", 16, []version{{15, 3}}, pullRequests{6934},
		"A workload with several components is placed whatever a FederatedResourceQuota has left",
		"Its placement is checked like any other"},
	{"UnscopedQuotaEstimated", 16, nil, pullRequests{6875},
		"Estimators read only the ResourceQuotas that are scoped to a priority class",
		"They read those without a scope too"},
	{"QuotaEstimatedInNamespace", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7124},
		"An estimate of replicas is capped by the ResourceQuotas of every namespace",
		"Only by those of the workload's own"},

	// Autoscaling.
	{"CronScalesFromZero", 17, []version{{14, 10}, {15, 6}, {16, 3}}, pullRequests{7183},
		"A CronFederatedHPA reports success on a workload at 0 and changes nothing",
		"It scales the workload up"},
}
