package release

import "slices"

const (
	neverRead     = "Karmada accepts it and never reads it"
	agentIdentity = "describe the cluster under clusters instead"
)

var warnedFlags = []flag{
	{name: "failover-eviction-timeout", of: manager, standard: "5m", span: span{through: 14}, effect: obsolete,
		set: checked(parseWait), note: "Karmada no longer adds NoExecute taints itself, and a ClusterTaintPolicy does"},
	{name: "cluster-lease-duration", of: manager, standard: "40s", span: span{through: 17}, effect: obsolete,
		set: checked(parseWait), note: "only the agent renews a Lease"},
	{name: "cluster-lease-renew-interval-fraction", of: manager, standard: "0.25", span: span{through: 17}, effect: obsolete,
		set: checked(parseFraction), note: "only the agent renews a Lease"},
	{name: "horizontal-pod-autoscaler-upscale-delay", of: manager, standard: "3m", effect: obsolete,
		set: checked(parseWait), note: neverRead},
	{name: "horizontal-pod-autoscaler-downscale-delay", of: manager, standard: "5m", effect: obsolete,
		set: checked(parseWait), note: neverRead},

	{name: "resync-period", of: manager | agent, standard: "0s", effect: notModelled,
		set: checked(parseWait), note: "caches never resync, so no pass is repeated by the clock"},
	{name: "cluster-cache-sync-timeout", of: manager | agent, standard: "2m", effect: notModelled,
		set: checked(parseWait), note: "the wait for a member's first listing keeps its default"},
	{name: "concurrent-clusterresourcebinding-syncs", of: manager, standard: "5", effect: notModelled,
		set: checked(parseCount), note: "cluster-scoped bindings follow concurrent-resourcebinding-syncs"},
	{name: "concurrent-dependent-resource-syncs", of: manager, standard: "2", effect: notModelled,
		set: checked(parseCount), note: "a change of a dependency waits for no worker"},
	{name: "concurrent-namespace-syncs", of: manager, standard: "1", effect: notModelled,
		set: checked(parseCount), note: "one worker copies all namespaces"},
	{name: "leader-elect-renew-deadline", of: manager | scheduler | descheduler, standard: "10s", effect: notModelled,
		set: checked(parsePeriod), note: "the process stops as soon as the control plane does"},
	{name: "cluster-provider", of: agent, effect: notModelled, note: agentIdentity},
	{name: "cluster-region", of: agent, effect: notModelled, note: agentIdentity},
	{name: "cluster-zones", of: agent, effect: notModelled, note: agentIdentity},
}

// harmlessFlags cannot change where or when anything runs.
var harmlessFlags = slices.Concat(
	texts(everyone, span{}, "kubeconfig", "metrics-bind-address", "health-probe-bind-address", "profiling-bind-address",
		"v", "vmodule", "log-backtrace-at", "log-dir", "log-file", "log-file-max-size", "log-flush-frequency", "stderrthreshold"),
	switches(everyone, span{}, "enable-pprof", "add-dir-header", "alsologtostderr", "logtostderr", "one-output",
		"skip-headers", "skip-log-headers"),
	texts(everyone, span{from: 15}, "logging-format", "log-text-info-buffer-size", "log-json-info-buffer-size"),
	switches(everyone, span{from: 15}, "log-text-split-stream", "log-json-split-stream"),
	texts(everyone, span{from: 19}, "alsologtostderrthreshold"),
	switches(everyone, span{from: 19}, "legacy-stderr-threshold-behavior"),
	texts(everyone&^webhook, span{}, "leader-elect-resource-namespace"),
	texts(manager, span{}, "cluster-api-context", "cluster-api-kubeconfig"),
	texts(scheduler, span{}, "leader-elect-resource-name"),
	texts(scheduler|descheduler, span{}, "master", "scheduler-estimator-port", "scheduler-estimator-service-namespace",
		"scheduler-estimator-service-prefix", "scheduler-estimator-cert-file", "scheduler-estimator-key-file",
		"scheduler-estimator-ca-file"),
	switches(scheduler|descheduler, span{}, "insecure-skip-estimator-verify"),
	texts(webhook, span{}, "bind-address", "secure-port", "cert-dir", "tls-cert-file-name", "tls-private-key-file-name",
		"tls-min-version", "kube-api-qps", "kube-api-burst"),
	texts(agent, span{}, "karmada-kubeconfig", "karmada-context", "karmada-kubeconfig-namespace", "cluster-name",
		"cluster-namespace", "cluster-api-endpoint", "proxy-server-address", "report-secrets",
		"cert-rotation-checking-interval", "cert-rotation-remaining-time-threshold"),
)

func texts(of component, releases span, names ...string) []flag {
	list := make([]flag, len(names))
	for i, name := range names {
		list[i] = flag{name: name, of: of, span: releases, effect: harmless}
	}
	return list
}

func switches(of component, releases span, names ...string) []flag {
	list := texts(of, releases, names...)
	for i := range list {
		list[i].standard, list[i].set = "false", checked(parseBool)
	}
	return list
}
