package release

var modelledFlags = []flag{
	// Clients and queues.
	{name: "kube-api-qps", of: manager | agent | scheduler | descheduler, standard: "40", set: into("KubeAPI.QPS", parseRate)},
	{name: "kube-api-burst", of: manager | agent | scheduler | descheduler, standard: "60", set: into("KubeAPI.Burst", parseCount)},
	{name: "cluster-api-qps", of: manager | agent, standard: "40", set: into("ClusterAPI.QPS", parseRate)},
	{name: "cluster-api-burst", of: manager | agent, standard: "60", set: into("ClusterAPI.Burst", parseCount)},
	{name: "rate-limiter-base-delay", of: manager | agent | scheduler, standard: "5ms", set: into("Retry.BaseDelay", parsePeriod)},
	{name: "rate-limiter-max-delay", of: manager | agent | scheduler, standard: "1000s", set: into("Retry.MaxDelay", parsePeriod)},
	{name: "rate-limiter-qps", of: manager | agent | scheduler, standard: "10", set: into("Retry.Bucket.QPS", parseRate)},
	{name: "rate-limiter-bucket-size", of: manager | agent | scheduler, standard: "100", set: into("Retry.Bucket.Burst", parseCount)},
	{name: "controllers", of: manager | agent, standard: "*", set: into("Disabled", parseControllers)},
	{name: "concurrent-cluster-syncs", of: manager | agent, standard: "5", set: into("ClusterSyncs", parseCount)},
	{name: "concurrent-work-syncs", of: manager | agent, standard: "5", set: into("WorkSyncs", parseCount)},
	{name: "concurrent-resourcebinding-syncs", of: manager, standard: "5", set: into("BindingSyncs", parseCount)},
	{name: "concurrent-resource-template-syncs", of: manager, standard: "5", set: into("TemplateSyncs", parseCount)},
	{name: "concurrent-propagation-policy-syncs", of: manager, standard: "1", set: into("PolicySyncs", parseCount)},
	{name: "concurrent-cluster-propagation-policy-syncs", of: manager, standard: "1", set: into("ClusterPolicySyncs", parseCount)},
	{name: "leader-elect", of: everyone &^ webhook, standard: "true", set: into("LeaderElect", parseBool)},
	{name: "leader-elect-lease-duration", of: everyone &^ webhook, standard: "15s", set: into("LeaderLease", parsePeriod)},
	{name: "leader-elect-renew-deadline", of: agent, standard: "10s", set: into("LeaderRenewDeadline", parsePeriod)},
	{name: "leader-elect-retry-period", of: everyone &^ webhook, standard: "2s", set: into("LeaderRetryPeriod", parsePeriod)},

	// Cluster health.
	{name: "cluster-status-update-frequency", of: manager | agent, standard: "10s", set: into("StatusUpdateFrequency", parsePeriod)},
	{name: "cluster-failure-threshold", of: manager | agent, standard: "30s", set: into("FailureThreshold", parseWait)},
	{name: "cluster-success-threshold", of: manager | agent, standard: "30s", set: into("SuccessThreshold", parseWait)},
	{name: "cluster-monitor-period", of: manager, standard: "5s", set: into("MonitorPeriod", parsePeriod)},
	{name: "cluster-monitor-grace-period", of: manager, standard: "40s", set: into("MonitorGracePeriod", parsePeriod)},
	{name: "cluster-startup-grace-period", of: manager, standard: "60s", set: into("StartupGracePeriod", parsePeriod)},
	{name: "cluster-lease-duration", of: agent, standard: "40s", set: into("LeaseDuration", parsePeriod)},
	{name: "cluster-lease-renew-interval-fraction", of: agent, standard: "0.25", set: into("LeaseRenewFraction", parseFraction)},
	{name: "enable-cluster-resource-modeling", of: manager | agent, standard: "true", set: into("ResourceModeling", parseBool)},

	// Eviction.
	{name: "enable-taint-manager", of: manager, standard: "true", set: into("TaintManager", parseBool)},
	{name: "enable-no-execute-taint-eviction", of: manager, standard: "false", set: into("NoExecuteEviction", parseBool)},
	{name: "no-execute-taint-eviction-purge-mode", of: manager, standard: "Gracefully", set: into("PurgeMode", parsePurgeMode)},
	{name: "resource-eviction-rate", of: manager, standard: "0.5", span: span{from: 16}, set: into("EvictionRate", parseEvictionRate)},
	{name: "graceful-eviction-timeout", of: manager, standard: "10m", set: into("GracefulEvictionTimeout", parseWait)},
	{name: "allow-no-execute-taint-policy", of: webhook, standard: "false", set: into("AllowNoExecuteTaintPolicy", parseBool)},
	{name: "default-not-ready-toleration-seconds", of: webhook, standard: "300", span: span{through: 14},
		set: into("NotReadyTolerationSeconds", parseSeconds)},
	{name: "default-unreachable-toleration-seconds", of: webhook, standard: "300", span: span{through: 14},
		set: into("UnreachableTolerationSeconds", parseSeconds)},

	// Autoscaling.
	{name: "horizontal-pod-autoscaler-sync-period", of: manager, standard: "15s", set: into("Autoscaler.SyncPeriod", parsePeriod)},
	{name: "horizontal-pod-autoscaler-tolerance", of: manager, standard: "0.1", set: into("Autoscaler.Tolerance", numberIn(0, largestCount))},
	{name: "horizontal-pod-autoscaler-downscale-stabilization", of: manager, standard: "5m",
		set: into("Autoscaler.DownscaleStabilization", parseWait)},
	{name: "horizontal-pod-autoscaler-cpu-initialization-period", of: manager, standard: "5m",
		set: into("Autoscaler.CPUInitializationPeriod", parseWait)},
	{name: "horizontal-pod-autoscaler-initial-readiness-delay", of: manager, standard: "30s",
		set: into("Autoscaler.InitialReadinessDelay", parseWait)},

	// Scheduling.
	{name: "scheduler-name", of: scheduler, standard: "default-scheduler", set: into("Name", parseName)},
	{name: "plugins", of: scheduler, standard: "*", set: into("DisabledPlugins", parsePlugins)},
	{name: "enable-empty-workload-propagation", of: scheduler, standard: "false", set: into("EmptyWorkloadPropagation", parseBool)},
	{name: "enable-scheduler-estimator", of: scheduler, standard: "false", set: into("Estimator", parseBool)},
	{name: "disable-scheduler-estimator-in-pull-mode", of: scheduler, standard: "false", set: into("NoEstimatorInPullMode", parseBool)},
	{name: "scheduler-estimator-timeout", of: scheduler, standard: "3s", set: into("EstimatorTimeout", parseWait)},
	{name: "scheduler-estimator-timeout", of: descheduler, standard: "3s", set: into("EstimatorTimeout", parseWait)},
	{name: "descheduling-interval", of: descheduler, standard: "2m", set: into("Interval", parsePeriod)},
	{name: "unschedulable-threshold", of: descheduler, standard: "5m", set: into("UnschedulableThreshold", parseWait)},

	// Quotas.
	{name: "federated-resource-quota-sync-period", of: manager, standard: "5m", set: into("ResourceQuotaSyncPeriod", parseWait)},

	// What the detector ignores.
	{name: "skipped-propagating-namespaces", of: manager, standard: "kube-.*", set: setSkippedNamespaces},
	{name: "skipped-propagating-apis", of: manager, set: setSkippedAPIs},
}
