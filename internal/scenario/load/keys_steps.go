package load

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
)

// stepKind is one thing that a step can do.
type stepKind struct {
	key     string
	shape   *g.Shape
	doc     string
	compile func(*compiler, g.Value) []describedAction
}

var stepKinds = []stepKind{
	{"fail", onClusters(modeField).Short("cluster"), "The clusters die: their pods stop serving, and their APIs refuse connections.", (*compiler).failStep},
	{"recover", justClusters, "Dead clusters come back. Their objects are still there, and their pods are Ready after podStartup.", clusterStep("recovers", "recover",
		func(names []string) api.Action { return api.Recover{Clusters: names} })},
	{"disconnect", onClusters(modeField).Short("cluster"), "Only the link to the control plane is cut, so pods go on serving.", (*compiler).disconnectStep},
	{"reconnect", justClusters, "The link is mended.", clusterStep("is reconnected", "are reconnected",
		func(names []string) api.Action { return api.Reconnect{Clusters: names} })},
	{"credentialsLost", justClusters, "The clusters' Secrets are gone, so probes and writes fail at once, while running watches report. A Pull cluster is lost only to a FederatedHPA.",
		clusterStep("loses its credentials", "lose their credentials",
			func(names []string) api.Action { return api.Impair{Clusters: names, Outage: api.NoCredentials} })},
	{"credentialsRestored", justClusters, "The Secrets are back.", clusterStep("has credentials again", "have credentials again",
		func(names []string) api.Action {
			return api.Impair{Clusters: names, Outage: api.NoCredentials, Over: true}
		})},
	{"discoveryOutage", onClusters(
		g.Optional("apis", namesShape, "Groups or their versions, such as apps or metrics.k8s.io/v1beta1. Default: all."),
	).Short("cluster"), "The clusters stay Ready, but fail to list their APIs. CompleteAPIEnablements turns False, and the scheduler gives them no new objects of those.", (*compiler).discoveryOutageStep},
	{"discoveryRestored", justClusters, "They list their APIs again. That wakes no scheduler.", clusterStep("lists its APIs again", "list their APIs again",
		func(names []string) api.Action {
			return api.Impair{Clusters: names, Outage: api.NoDiscovery, Over: true}
		})},
	{"taint", onClusters(taintFields(api.NoSchedule, api.NoExecute)...), "As karmadactl taint.", (*compiler).taintStep},
	{"untaint", onClusters(
		g.Required("key", g.Text(), "The taint's key."),
		g.Optional("effect", g.Enum(api.NoSchedule, api.NoExecute), "The taint's effect. Default: any."),
	), "Removes a taint.", (*compiler).untaintStep},
	{"cordon", justClusters, "As karmadactl cordon, which adds the taint cluster.karmada.io/unschedulable:NoSchedule.", clusterStep("is cordoned", "are cordoned",
		func(names []string) api.Action { return api.AddTaint{Clusters: names, Taint: cordon} })},
	{"uncordon", justClusters, "As karmadactl uncordon.", clusterStep("is uncordoned", "are uncordoned",
		func(names []string) api.Action {
			return api.RemoveTaint{Clusters: names, Key: cordon.Key, Effect: cordon.Effect}
		})},
	{"condition", onClusters(
		g.Required("type", g.Text(), "The condition's type."),
		g.Required("status", g.Switch("True", "False", "Unknown"), "True, False or Unknown."),
		g.Optional("reason", g.Text(), "The condition's reason."),
	), "Writes a condition into the status of Cluster objects.", (*compiler).conditionStep},
	{"join", justClusters, "Registers clusters.", clusterStep("joins", "join",
		func(names []string) api.Action { return api.Join{Clusters: names} })},
	{"unjoin", justClusters, "Deletes Cluster objects.", clusterStep("is unjoined", "are unjoined",
		func(names []string) api.Action { return api.Delete{Objects: mapped(names, api.ClusterRef)} })},
	{"nodes", onClusters(
		g.Required("count", g.Integer(0, maxNodes), "The new number of nodes."),
		g.Optional("pool", g.Text(), "Which pool, if there are several."),
	), "Resizes clusters. Pods on removed nodes are deleted, and those that fit nowhere stay Pending.", (*compiler).nodesStep},
	{"metricsOutage", justClusters, "The clusters' metrics servers stop answering.", clusterStep("stops serving metrics", "stop serving metrics",
		func(names []string) api.Action { return api.MetricsOutage{Clusters: names} })},
	{"metricsDelay", onClusters(
		g.Required("by", g.Duration(), "How old the samples are."),
	), "Their samples stand still until they are this old, and come that late from then on.", (*compiler).metricsDelayStep},
	{"metricsRestored", justClusters, "The metrics servers answer as they did at first.", clusterStep("serves metrics again", "serve metrics again",
		func(names []string) api.Action { return api.MetricsOutage{Clusters: names, Over: true} })},
	{"restart", onClusters(
		g.Required("component", g.Enum("controller-manager", "scheduler", "descheduler", "agent"), "The process. An agent needs clusters."),
		g.Optional("downtime", g.Duration(), "How long it stays down. Default 5s."),
	).Short("component"), "Stops a component, and starts it again with empty queues, back-offs and timers.", (*compiler).restartStep},
	{"controlPlaneOutage", g.Object(
		g.Required("downtime", g.Duration(), "How long it stays down."),
	).Short("downtime"), "The whole control plane, with its API server, is down for a time.", (*compiler).controlPlaneOutageStep},

	{"apply", applyShape, "Sends objects to the control plane as a tool would.", (*compiler).applyStep},
	{"patch", g.Object(objectField, mergeField,
		g.Optional("subresource", g.Enum("status"), "Patches the status, and nothing else. Any other patch of a status is ignored, with a warning."),
	), "A JSON merge patch of control-plane objects, Clusters and bindings included.", (*compiler).patchStep},
	{"delete", g.Object(objectField).Short("object"), "Deletes control-plane objects.", (*compiler).deleteStep},
	{"scale", g.Object(workloadField, selectorField,
		g.Required("replicas", g.Integer(0, maxReplicas), "The new count."),
	), "Sets the replicas of templates.", (*compiler).scaleStep},
	{"rebalance", g.Object(workloadField, selectorField).Short("workload"), "Creates a WorkloadRebalancer.", (*compiler).rebalanceStep},
	{"crash", onClusters(workloadField, selectorField).Short("workload"), "The pods, present and future, are not Ready until healed. Default: in all clusters.", crashStep("crash")},
	{"heal", onClusters(workloadField, selectorField).Short("workload"), "Ends a crash.", crashStep("heal")},
	{"load", loadShape, "Sets the total demand on each workload.", (*compiler).loadStep},
	{"editInMember", onClusters(objectField, mergeField), "Patches the copy inside members, behind Karmada's back.", (*compiler).editInMemberStep},
	{"deleteInMember", onClusters(objectField), "Deletes an object inside members.", (*compiler).deleteInMemberStep},
	{"createInMember", onClusters(manifestsField), "Creates objects inside members that Karmada does not manage.", (*compiler).createInMemberStep},
}

var stepShape = func() *g.Shape {
	fields := []g.Field{
		g.Optional("when", g.OneOrMore(stateShape), "Waits until this holds. A list must hold all at once."),
		g.Optional("after", g.Duration(), "Waits this much longer."),
		g.Optional("every", g.Duration(), "Repeats the step at this interval."),
		g.Optional("times", g.Integer(1, maxPlays), "How often it is played in all. Default: until the end."),
	}
	for _, kind := range stepKinds {
		fields = append(fields, g.Optional(kind.key, kind.shape, kind.doc))
	}
	return g.Object(slices.Concat([]g.Field{
		g.Optional("at", g.Duration(), "When. Default: as soon as the step before has been played."),
		g.Optional("forEach", clustersShape, "Makes the entry a runbook: its steps are played for each of these clusters in turn."),
		g.Optional("steps", g.List(g.Object(fields...)), "The runbook's steps, in which "+inTurn+" is the cluster whose turn it is."),
	}, fields)...)
}()

var (
	namesShape     = g.OneOrMore(g.Text()).Defined("names")
	objectField    = g.Required("object", namesShape, "Kind/namespace/name, Kind/name or a bare name; a glob; or a list.")
	workloadField  = g.Optional("workload", namesShape, "A name, a glob or a list.")
	selectorField  = g.Optional("selector", selectorShape, "Workloads with these labels, as for kubectl -l. They are a workload's own labels as first given, not its pods'.")
	selectorShape  = g.Choice("a label selector", g.Text(), g.Dictionary(g.Text()), nil).Defined("selector")
	mergeField     = g.Required("merge", g.Dictionary(g.Free()), "The JSON merge patch.")
	modeField      = g.Optional("mode", g.Enum("refuse", "drop"), "drop loses packets, as a dead region does, so that calls time out and detection takes twice as long. Default refuse.")
	manifestsField = g.Required("manifests", manifestsShape, "Paths and objects.")

	traitFields = []g.Field{
		g.Optional("zone", namesShape, "Clusters in one of these zones."),
		g.Optional("region", namesShape, "Clusters in one of these regions."),
		g.Optional("provider", namesShape, "Clusters of one of these providers."),
		g.Optional("labels", g.Dictionary(g.Text()), "Clusters with all of these labels."),
	}
	clustersShape = g.Choice("clusters", g.Text(), g.Object(traitFields...), g.List(g.Text())).Defined("clusters")
	clusterField  = g.Optional("cluster", clustersShape, "A name, a glob, a list, or {zone, region, provider, labels}.")
	justClusters  = onClusters().Short("cluster").Defined("clusterStep")
)

// onClusters is a step that picks clusters by name, by their traits, or by both.
func onClusters(more ...g.Field) *g.Shape {
	return g.Object(slices.Concat([]g.Field{clusterField}, more, traitFields)...)
}

var applyShape = g.Object(
	manifestsField,
	g.Optional("tool", g.Enum(kubectl, argoCD, flux, helm), "Decides order and batching. Default kubectl."),
	g.Optional("gap", g.Duration(), "From one answer to the next request. Default 10ms."),
	g.Optional("app", g.Text(), "The application, Kustomization or release. A later apply with this name is its next revision."),
	g.Optional("owns", namesShape, "What the app holds at time zero, beside the objects of its first apply and those with its tool's tracking mark: names, globs or paths."),
	g.Optional("prune", g.Switch(), "Deletes what the app no longer has; with kubectl, only what owns names. Default: only for helm."),
	g.Optional("selfHeal", g.Switch(), "Argo CD undoes drift."),
	g.Optional("serverSide", g.Switch(), "Argo CD's ServerSideApply."),
	g.Optional("waveDelay", g.Duration(), "Argo CD's pause between sync waves, unless gap is longer. Default 2s."),
	g.Optional("ignoreReplicas", g.Switch(), "The replica count is among the differences that Argo CD or Flux ignores."),
	g.Optional("respectIgnoreDifferences", g.Switch(), "Argo CD keeps the ignored count through a sync."),
	g.Optional("interval", g.Duration(), "How often Flux corrects drift. Default: never."),
	g.Optional("force", g.Switch(), "Deletes and creates again an object whose immutable fields change. With helm, replaces every object."),
	g.Optional("syncOptions", g.OneOrMore(g.Text()), "The sync options of the Argo CD application, such as PruneLast=true."),
	g.Optional("confirmAfter", g.Duration(), "How long Argo CD waits until someone confirms a Prune=confirm. Default: for ever."),
	g.Optional("assumeHealthy", g.OneOrMore(g.Text()), "Kinds whose health check in Argo CD is replaced by one that always passes."),
	g.Optional("timeout", g.Duration(), "How long Helm waits for each hook. Default 5m."),
	g.Optional("test", g.Switch(), "Helm runs the chart's tests after the release."),
	g.Optional("pruneAllowlist", g.OneOrMore(g.Text()), "The kinds that kubectl prunes, in place of its own list, or * for all."),
).Short("manifests")

var loadShape = g.Object(
	workloadField, selectorField,
	g.Optional("cpu", g.Quantity(), "Total CPU use."),
	g.Optional("memory", g.Quantity(), "Total memory use."),
	g.Optional("metrics", g.Dictionary(g.Quantity()), "Totals of custom metrics."),
	g.Optional("over", g.Duration(), "Reaches the values in a straight line over this time."),
	g.Optional("trace", g.Text(), "A CSV file with a column of times and a column for each metric."),
	g.Optional("interpolate", g.Switch(), "Joins the rows of the trace by straight lines."),
)
