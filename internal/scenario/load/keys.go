package load

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/release"
)

// formatVersion is the newest version of the scenario format that this program reads.
const formatVersion = 1

// Schema returns the JSON Schema of a scenario file.
func Schema() []byte { return Shape.Schema("karmasim scenario") }

// Shape is what a scenario file may hold.
var Shape = g.Object(
	g.Optional("$schema", g.Text(), "For editors; ignored."),
	g.Optional("formatVersion", g.Integer(1, formatVersion), "The version of the scenario format. A newer one is refused. Default 1."),
	g.Optional("name", g.Text(), "The name in reports. Default: the file's name."),
	g.Optional("description", g.Text(), "The question that the scenario asks."),
	g.Optional("duration", g.Duration(), "How long to run. Default: until all has settled after the last step."),
	g.Optional("start", g.Timestamp(), "The wall-clock time of time zero, for cron rules. Default: Monday 2026-01-05 00:00 UTC, or 1s after an export's newest timestamp."),
	g.Optional("seed", g.Integer(0, math.MaxInt64), "Decides every random draw. Default 1."),
	g.Optional("karmada", karmadaShape, "The installation."),
	g.Optional("clusters", g.List(clusterShape).NamedBy("name").Addable(), "The member clusters, beside those among the manifests."),
	g.Optional("manifests", manifestsShape, "What is applied before time zero."),
	g.Optional("set", g.Dictionary(g.Free()), "Fields of the manifests' objects and their new values, by paths as for --set."),
	g.Optional("folder", g.Text(), "Where the scenario's paths start. Default: its own folder."),
	g.Optional("arrival", g.Enum("burst", "oneByOne"), "With oneByOne each manifest is placed in the room that those before it have left. Default burst."),
	g.Optional("workloads", g.List(workloadShape).NamedBy("workload"), "How the pods of some workloads behave."),
	g.Optional("kinds", g.List(kindShape).NamedBy("kind"), "How the pods of custom kinds run, and which status they report."),
	g.Optional("timing", g.Object(slices.Concat(latencyFields[api.Timing](), latencyFields[api.MemberTiming]())...), "Latencies."),
	g.Optional("timeline", g.List(stepShape), "What happens, and when."),
	g.Optional("faults", g.OneOrMore(faultShape), "Outages drawn from the seed."),
	g.Optional("traffic", g.List(trafficShape), "Requests that workloads get, for the figure failedRequests."),
	g.Optional("silence", g.OneOrMore(warningCode), "Codes of warnings to leave out."),
	g.Optional("expect", g.Free(), "What must hold in the result; see docs/scenarios.md#expectations."),
	g.Optional("objectives", g.List(g.Free()).NamedBy("name"), "What workloads must come through in a drill; see docs/drill.md#objectives."),
	g.Optional("waivers", g.List(waiverShape), "Risks that are accepted, and so do not fail sim diff."),
	g.Optional("seeds", g.Integer(1, MaxSeeds), "How many runs compare, check, explore and a drill of objectives make."),
	g.Optional("variants", g.List(variantShape).NamedBy("name"), "What compare plays. The first is the baseline."),
	g.Optional("explore", exploreShape, "The bounds of explore's search."),
	g.Optional("trace", g.Switch(), "With false, check saves no trace, and holds the scenario to its expectations alone."),
	g.Optional("tolerance", g.Duration(), "How far times may differ from those of a saved trace. Default 1s."),
)

var flagValue = g.Choice("a value or a list", g.Text(), nil, g.List(g.Text()))

var karmadaShape = g.Object(
	g.Optional("version", g.Text(), "v1.14 to v1.19, with or without a patch number. Default v1.18."),
	g.Optional("featureGates", g.Dictionary(g.Switch(), release.GateNames()...), "Feature gates by their real names."),
	g.Optional("flags", g.Dictionary(g.Choice("a value", g.Text(), g.Dictionary(flagValue), g.List(g.Text())), release.FlagNames("")...),
		"Flags by their real names, for every component that has them. Those under one component's name win."),
	g.Optional("components", g.OneOrMore(g.Enum("descheduler", "scheduler-estimator")), "Optional parts that are installed. scheduler-estimator also turns on enable-scheduler-estimator, unless flags turns it off."),
	g.Optional("proposals", proposalsShape, "Changes that no release has, all off by default. true is what one promises, and asSubmitted what its patch does."),
)

var clusterShape = g.Object(
	g.Required("name", g.Text(), "The cluster's name. An entry that names earlier or exported clusters, also by a glob, changes only the keys that it has."),
	g.Optional("count", g.Integer(1, maxClusters), "Makes this many, numbered after a dash, or in place of {i} in the name, provider, region, zones and label values."),
	g.Optional("provider", g.OneOrMore(g.Text()), "The provider. With count, a list is dealt out in turn."),
	g.Optional("region", g.OneOrMore(g.Text()), "The region. With count, a list is dealt out in turn."),
	g.Optional("zone", g.OneOrMore(g.Text()), "The cluster's one zone. With count, a list is dealt out in turn."),
	g.Optional("zones", g.OneOrMore(g.Text()), "All the zones that the cluster spans."),
	g.Optional("labels", g.Dictionary(g.Text()), "The Cluster object's labels."),
	g.Optional("taints", g.OneOrMore(g.Object(taintFields(api.NoSchedule, api.NoExecute)...)), "Taints that it has from the start."),
	g.Optional("syncMode", g.Enum("Push", "Pull"), "How Works reach it. Default Push."),
	g.Optional("joined", g.Switch(), "false keeps it out of Karmada until a join step."),
	g.Optional("nodes", poolShape(), "One pool of equal nodes, named default."),
	g.Optional("pools", g.List(poolShape(g.Required("name", g.Text(), "The pool's name."))).NamedBy("name"), "Named pools. They come beside nodes if that is given, and otherwise in its place."),
	g.Optional("podStartup", distributionShape, "From a pod's creation to Ready. Default 5s."),
	g.Optional("timing", g.Object(latencyFields[api.MemberTiming]()...), "This cluster's latencies."),
)

func poolShape(more ...g.Field) *g.Shape {
	return g.Object(append(more,
		g.Optional("count", g.Integer(0, maxNodes), "How many nodes. Default 3."),
		g.Optional("maxCount", g.Integer(0, maxNodes), "How many nodes it grows to, when pods find none. By default it does not grow."),
		g.Optional("nodeStartup", g.Duration(), "How long pods wait for the nodes that it grows by. Default 2m."),
		g.Optional("cpu", g.Quantity(), "Per node. Default 8."),
		g.Optional("memory", g.Quantity(), "Per node. Default 32Gi."),
		g.Optional("pods", g.Integer(0, 100_000), "Per node. Default 110."),
		g.Optional("resources", g.Dictionary(g.Quantity()), "Other resources per node, such as nvidia.com/gpu. ephemeral-storage is 100Gi by default."),
		g.Optional("used", g.Dictionary(g.Quantity()), "What pods outside the scenario take on each node."),
		g.Optional("labels", g.Dictionary(g.Text()), "Node labels."),
		g.Optional("taints", g.OneOrMore(g.Object(taintFields(api.NoSchedule, "PreferNoSchedule", api.NoExecute)...)), "Node taints."),
	)...)
}

func taintFields(effects ...string) []g.Field {
	return []g.Field{
		g.Required("key", kubernetesName(validation.IsQualifiedName), "The taint's key."),
		g.Optional("value", kubernetesName(validation.IsValidLabelValue), "The taint's value."),
		g.Required("effect", g.Enum(effects...), "The taint's effect."),
	}
}

func kubernetesName(faultsOf func(string) []string) *g.Shape {
	return g.Checked("text", func(text string) error {
		if faults := faultsOf(text); len(faults) > 0 {
			return errors.New("is not valid; " + strings.Join(faults, ", and "))
		}
		return nil
	})
}

// A mapping among the manifests is an object or, if it has no kind, a source or a copiesShape.
var manifestsShape = g.OneOrMore(g.Choice("a path or an object", g.Text(), sourceOrObject, nil)).Defined("manifests")

var copiesShape = g.Object(
	g.Required("count", g.Integer(0, maxCopies), "How many copies."),
	g.Required("manifests", manifestsShape, "What to copy."),
)

var workloadShape = g.Object(
	g.Optional("workload", g.Text(), "A name or glob. Where entries overlap, the later one's times win."), selectorField,
	g.Optional("image", g.Text(), "Limits the entry to pods with an image that matches this glob."),
	g.Optional("podStartup", distributionShape, "Replaces the cluster's start-up time."),
	g.Optional("neverReady", g.Switch(), "The pods never get Ready."),
	g.Optional("runTime", g.Duration(), "How long a pod of a Job works until it succeeds. Default: for ever, or 30s for a CronJob's."),
)

var statusShape = g.Dictionary(g.Free())

var kindShape = g.Object(
	g.Required("apiVersion", g.Text(), "The kind's group and version."),
	g.Required("kind", g.Text(), "The kind's name."),
	g.Optional("replicas", g.Text(), "The path of its replica count. Default spec.replicas."),
	g.Optional("podTemplate", g.Text(), "The path of its pod template. Default spec.template."),
	g.Optional("like", g.Enum("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job"), "How it runs its pods. Default Deployment."),
	g.Optional("status", g.Object(
		g.Optional("always", statusShape, "Fields that it has in every state."),
		g.Optional("starting", statusShape, "Its fields until all its pods are updated and available."),
		g.Optional("ready", statusShape, "Its fields once they are."),
		g.Optional("failed", statusShape, "Its fields while pods crash. Default: as starting."),
		g.Optional("finished", statusShape, "Its fields once its work is done. Default: as ready."),
	), "The status that a copy reports. Default: the counters of the kind that it is like."),
)

var distributionShape = g.Choice("a duration, {min, max}, {median, p90} or {mean}", g.Duration(), g.Object(
	g.Optional("min", g.Duration(), "With max: uniform."),
	g.Optional("max", g.Duration(), "With min: uniform."),
	g.Optional("median", g.Duration(), "With p90: log-normal."),
	g.Optional("p90", g.Duration(), "With median: log-normal."),
	g.Optional("mean", g.Duration(), "Exponential."),
), nil).Defined("distribution")

var faultShape = g.Object(
	g.Required("mtbf", distributionShape, "The mean time from a repair to the next outage, or its distribution."),
	g.Required("mttr", distributionShape, "The mean time to repair, or its distribution."),
	g.Optional("kinds", g.OneOrMore(g.Enum("fail", "fail-drop", "disconnect", "drop", "credentials", "discovery", "metrics")), "The outages to draw from, as the steps make them. drop is a disconnection that loses packets, and fail-drop a failure that does. Default fail."),
	g.Optional("clusters", clustersShape, "The clusters that have outages. Default: all."),
	g.Optional("together", g.Switch(), "The clusters are lost all at once, not each by itself."),
)

var kebabCase = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)

var warningCode = g.Checked("a warning's code", func(text string) error {
	if !kebabCase.MatchString(text) {
		return errors.New("is not a warning's code; copy the code from the warning, such as flag-obsolete")
	}
	return nil
})

var exploreShape = g.Object(
	g.Optional("maxDelay", g.Duration(), "The longest delay. Default 5s."),
	g.Optional("delays", g.Integer(1, MaxDelays), "The most delays in one run. Default 3."),
	g.Optional("tries", g.Integer(1, MaxSeeds), "How many sets of delays to try. Default 2000."),
	g.Optional("sorts", g.OneOrMore(g.Enum("watch", "request", "worker")), "What may be delayed: a change on its way into a cache, with all behind it; one request; or one pass, before it reads. Default: all."),
)

var waiverShape = g.Object(
	g.Optional("workload", g.Text(), "A name or glob. Default: all."),
	selectorField,
	g.Optional("loss", g.Text(), "A loss as the report names it, or a glob. Default: all."),
	g.Required("reason", g.Text(), "Why the risk is accepted."),
)

var variantShape = g.Object(
	g.Required("name", g.Text(), "The variant's name."),
	g.Optional("set", g.Dictionary(g.Free()), "Paths and their values, as for --set."),
)
