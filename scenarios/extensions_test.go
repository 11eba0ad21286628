package scenarios_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const (
	byWeight = "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}"
	drainA   = "timeline: [{at: 10s, taint: {cluster: a, key: drain, effect: NoExecute}}]\n"
)

var (
	webFailsOver = twoClusters + switchesOn + manifestsOf(deploymentOf("web", 2, "web:1"), policyOf("web", "web", firstAThenB))
	notInB       = refusing("not-b", "b")
)

func refusing(name, cluster string) extension.Extension {
	return extension.Extension{Name: name, Filter: func(_ extension.Workload, c extension.Cluster) string {
		return map[string]string{cluster: "it is too dear"}[c.Name]
	}}
}

func delaying(only extension.Trigger, delay time.Duration) extension.Extension {
	return extension.Extension{Name: "slow", DelayScheduling: func(_ extension.Workload, trigger extension.Trigger) (time.Duration, string) {
		return map[extension.Trigger]time.Duration{only: delay}[trigger], "more may follow"
	}}
}

func with(t *testing.T, scenario *scenarios.Scenario, extensions ...extension.Extension) *scenarios.Scenario {
	t.Helper()
	extended, err := scenario.WithExtensions(extensions...)
	require.NoError(t, err)
	return extended
}

func runWith(t *testing.T, text string, extensions ...extension.Extension) played {
	t.Helper()
	result, err := with(t, parsed(t, text), extensions...).Run()
	require.NoError(t, err)
	return played{result.Trace()}
}

// explainWith gives the explanation of web on one line.
func explainWith(t *testing.T, text, at string, extensions ...extension.Extension) string {
	t.Helper()
	explanation, err := with(t, parsed(t, text), extensions...).Explain("web", at)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, explanation.Write(&out, reports.Table, reports.View{Width: 400}))
	return strings.Join(strings.Fields(out.String()), " ")
}

func (r played) secondsOf(reason trace.Reason, workload string) (seconds []float64) {
	for _, event := range r.eventsOf(reason, workload) {
		seconds = append(seconds, event.At.Seconds())
	}
	return seconds
}

func TestHooksSeeTheWorkloadAndTheCluster(t *testing.T) {
	text := "karmada: {featureGates: {Failover: true, PriorityBasedScheduling: true}, flags: {enable-no-execute-taint-eviction: true}}\n" +
		"clusters: [{name: a, provider: acme, region: east, zone: east-1, labels: {price: low}, nodes: {count: 2, cpu: 4, memory: 32Gi, pods: 10}}, {name: b}]\n" +
		manifestsOf("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 7}", deploymentOf("web", 2, "web:1"),
			policyOf("web", "web", firstAThenB, "schedulePriority: {priorityClassSource: KubePriorityClass, priorityClassName: high}")) + drainA
	// One run calls its hooks one at a time, so a test may take notes in them.
	var firstCandidate, tainted extension.Cluster
	var evicted extension.Workload
	var last extension.Eviction
	runWith(t, text, extension.Extension{
		Name: "spy",
		Score: func(_ extension.Workload, c extension.Cluster) (int32, string) {
			if c.Name == "a" {
				firstCandidate = c
			}
			return 0, ""
		},
		RankEviction: func(w extension.Workload, from extension.Cluster) (int32, string) {
			evicted, tainted = w, from
			return 0, ""
		},
		EndEviction: func(e extension.Eviction) extension.Verdict {
			last = e
			return extension.Verdict{End: e.Ends}
		},
	})

	all := extension.Resources{MilliCPU: 8000, MemoryBytes: 64 << 30, Pods: 20}
	a := extension.Cluster{
		Name: "a", Labels: map[string]string{"price": "low"}, Provider: "acme", Region: "east", Zones: []string{"east-1"},
		Ready: true, Allocatable: all, Room: all,
	}
	assert.Equal(t, a, firstCandidate)
	a.Room = extension.Resources{MilliCPU: 6000, MemoryBytes: 64 << 30, Pods: 18}
	assert.Equal(t, a, tainted)
	assert.Equal(t, extension.Workload{
		Kind: "Deployment", Namespace: "default", Name: "web", Labels: map[string]string{"app": "web"},
		Replicas: 2, Requests: extension.Resources{MilliCPU: 1000}, Priority: 7, Clusters: map[string]int32{"a": 2},
	}, evicted)
	assert.Equal(t, perCluster{"b": 2}, last.Workload.Clusters)
	assert.Equal(t, extension.Report{Healthy: true, ReadyReplicas: 2, AvailableReplicas: 2}, last.Reports["b"])
	assert.True(t, last.Ends && last.From.Name == "a" && last.Replicas == 2)
	assert.InDelta(t, 5.5, last.Age.Seconds(), 1)
}

func TestAFilterRefusesWithItsReason(t *testing.T) {
	assert.Equal(t, perCluster{"b": 2}, runWith(t, webFailsOver+drainA).shares("web"))
	assert.Empty(t, runWith(t, webFailsOver+drainA, notInB).servingAt("web", theEnd)["b"])
	account := explainWith(t, webFailsOver+drainA, "20s", notInB)
	assert.Regexp(t, `cannot be scheduled: NoClusterFit: .* in the affinity term second every cluster is refused: .*1 by not-b`, account)
	assert.Contains(t, account, "b not-b: it is too dear")
}

func TestAScoreCountsOnlyWhereClustersAreSelected(t *testing.T) {
	forB := extension.Extension{Name: "for-b", Score: func(_ extension.Workload, c extension.Cluster) (int32, string) {
		return map[string]int32{"b": 60}[c.Name], "it is in the " + c.Region
	}}
	again := forB
	again.Name = "again"
	const (
		oneCluster = "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}], "
		oneRegion  = "spreadConstraints: [{spreadByField: region, minGroups: 1, maxGroups: 1}, {spreadByField: cluster, minGroups: 1, maxGroups: 1}], "
		divided    = "replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: "
		byRoom     = divided + "Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}"
		aggregated = divided + "Aggregated}"
	)
	world := func(nodesInB int, placement string) string {
		return fmt.Sprintf("clusters: [{name: a, region: east, nodes: {count: 6, cpu: 1}}, {name: b, region: west, nodes: {count: %d, cpu: 1}}]\n", nodesInB) +
			"karmada: {featureGates: {CustomizedClusterResourceModeling: false}}\n" + manifestsOf(deploymentOf("web", 4, "web:1"), policyOf("web", "web", placement))
	}
	for _, c := range []struct {
		name, world     string
		release, scored perCluster
	}{
		{"one cluster", world(5, oneCluster+aggregated), perCluster{"a": 4}, perCluster{"b": 4}},
		{"one cluster, duplicated", world(5, oneCluster), perCluster{"a": 4}, perCluster{"b": 4}},
		{"one cluster that lacks room", world(3, oneCluster+aggregated), perCluster{"a": 4}, perCluster{"a": 4}},
		{"one region", world(5, oneRegion+aggregated), perCluster{"a": 4}, perCluster{"b": 4}},
		{"one region that lacks room", world(3, oneRegion+aggregated), perCluster{"a": 4}, perCluster{"a": 4}},
		{"static weights ignore the constraint", world(5, oneCluster+byWeight), perCluster{"a": 2, "b": 2}, perCluster{"a": 2, "b": 2}},
		{"dynamic weights", world(2, byRoom), perCluster{"a": 3, "b": 1}, perCluster{"a": 3, "b": 1}},
		{"aggregated", world(5, aggregated), perCluster{"a": 4}, perCluster{"a": 4}},
		{"aggregated, with equal room", world(6, aggregated), perCluster{"a": 4}, perCluster{"b": 4}},
	} {
		assert.Equal(t, c.release, runWith(t, c.world).shares("web"), c.name)
		assert.Equal(t, c.scored, runWith(t, c.world, forB).shares("web"), c.name)
	}
	assert.Contains(t, explainWith(t, world(5, oneCluster), "end", forB, again), "b 120 5 4 for-b: 60 (it is in the west); again: 60 (it is in the west)")
}

func TestADelayHoldsUpEitherQueue(t *testing.T) {
	for _, version := range []string{"v1.18", "v1.19"} {
		text := strings.Replace(webFailsOver, "karmada: {", "karmada: {version: "+version+", ", 1) + drainA
		slow := delaying(extension.BindingUpdated, 3*time.Second)
		assert.InDeltaSlice(t, []float64{13}, runWith(t, text, slow).secondsOf(trace.Scheduled, "web"), 0.2, version)
		assert.InDeltaSlice(t, []float64{10}, runWith(t, text, delaying(extension.BindingAdded, time.Minute)).secondsOf(trace.Scheduled, "web"), 0.2, version)

		const told = `the extension slow delays its scheduling by \S+: more may follow`
		assert.Regexp(t, "Why it does not move.* - "+told+".* Why it is there", explainWith(t, text, "12s", slow), version)
		later := explainWith(t, text, "1m", slow)
		assert.Regexp(t, "Why it is there.*"+told+` \S+ scheduled to b`, later, version)
		assert.NotRegexp(t, "- "+told, later, "a delay that is over is no obstacle")
	}
}

// crowd has web1 to web9 and web in a. Each goes to b when it is evicted.
func crowd(version, tolerations string) string {
	objects := []string{deploymentOf("web", 1, "web:1"), policyOf("web", "web", firstAThenB+tolerations)}
	for i := 1; i <= 9; i++ {
		name := fmt.Sprint("web", i)
		objects = append(objects, deploymentOf(name, 1, "web:1"), policyOf(name, name, firstAThenB+tolerations))
	}
	return twoClusters + strings.Replace(switchesOn, "{", "{version: "+version+", ", 1) + manifestsOf(objects...) + drainA
}

// byNumber ranks web9 highest, and web below 0.
func byNumber(w extension.Workload) (int32, string) {
	if w.Name == "web" {
		return -1, "it has no number"
	}
	return int32(w.Name[3] - '0'), "its number"
}

func (r played) orderOf(reason trace.Reason) (names string) {
	for _, event := range r.eventsOf(reason, "") {
		names += strings.TrimPrefix(r.Workloads[event.Workload].Name, "Deployment/default/web")
	}
	return names
}

func TestRanksOrderTheEvictions(t *testing.T) {
	ranked := extension.Extension{Name: "numbers", RankEviction: func(w extension.Workload, _ extension.Cluster) (int32, string) { return byNumber(w) }}
	for _, version := range []string{"v1.16", "v1.18", "v1.19"} {
		for _, tolerations := range []string{"", ", clusterTolerations: [{key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 25}]"} {
			// Three workers take three at a time, and their requests race.
			const inThrees = `^[789]{3}[456]{3}[123]{3}$`
			assert.NotRegexp(t, inThrees, runWith(t, crowd(version, tolerations)).orderOf(trace.Evicted), version+tolerations)
			assert.Regexp(t, inThrees, runWith(t, crowd(version, tolerations), ranked).orderOf(trace.Evicted), version+tolerations)
		}
	}
	const told = "the extension numbers gives its eviction from a rank -1: it has no number"
	assert.Contains(t, explainWith(t, crowd("v1.18", ""), "11s", ranked), "- "+told)
	assert.Regexp(t, told+`.* evicted from a`, explainWith(t, crowd("v1.18", ""), "end", ranked))
}

func TestRanksOrderEitherQueueOfTheScheduler(t *testing.T) {
	ranked := extension.Extension{Name: "numbers", RankScheduling: byNumber}
	for _, version := range []string{"v1.18", "v1.19"} {
		// A scheduler that starts finds all ten evicted.
		text := strings.Replace(crowd(version, ""), "timeline: [", "timeline: [{at: 5s, restart: {component: scheduler, downtime: 1m}}, ", 1)
		assert.Equal(t, "123456789", runWith(t, text).orderOf(trace.Scheduled), version)
		assert.Equal(t, "987654321", runWith(t, text, ranked).orderOf(trace.Scheduled), version)
		assert.Regexp(t, `the extension numbers gives it rank -1 in the scheduler's queue: it has no number \S+ scheduled to b`, explainWith(t, text, "end", ranked))
	}
}

func TestAnEvictionEndsWhenAnExtensionSays(t *testing.T) {
	after := func(age time.Duration) extension.Extension {
		return extension.Extension{Name: "timer", EndEviction: func(e extension.Eviction) extension.Verdict {
			return extension.Verdict{End: e.Age >= age, Reason: "old copies get " + age.String(), AskAgainIn: age - e.Age}
		}}
	}
	for _, c := range []struct {
		age  time.Duration
		ends float64
		fact trace.Fact
	}{
		{2 * time.Second, 12, trace.TaskEndedByExtension},
		{time.Minute, 70, trace.TaskReplaced},
		{time.Hour, 610, trace.TaskTimedOut},
	} {
		ended := runWith(t, webFailsOver+drainA, after(c.age)).eventsOf(trace.EvictionEnded, "web")
		require.Len(t, ended, 1)
		assert.InDelta(t, c.ends, ended[0].At.Seconds(), 1, c.age)
		assert.Equal(t, c.fact, ended[0].Fact, c.age)
	}
	assert.NotContains(t, explainWith(t, webFailsOver+drainA, "12s", after(time.Minute)), "timer", "the release holds it anyway")
	assert.Contains(t, explainWith(t, webFailsOver+drainA, "30s", after(time.Minute)), "the eviction from a waits for the extension timer: old copies get 1m0s")

	result, err := with(t, parsed(t, webFailsOver+drainA), after(2*time.Second)).Run()
	require.NoError(t, err)
	assert.Contains(t, rendered(t, result, reports.Table), "the extension timer ends the eviction from a: old copies get 2s")
}

func TestAnExtensionRevisesTheAutoscalerWithinItsBounds(t *testing.T) {
	text := twoClusters + manifestsOf(deploymentOf("web", 4, "web:1"), policyOf("web", "web", byWeight),
		`{apiVersion: autoscaling.karmada.io/v1alpha1, kind: FederatedHPA, metadata: {name: web}, spec: {minReplicas: 1, maxReplicas: 8, `+
			`scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, `+
			`metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}}`) +
		"timeline: [{at: 0s, load: {workload: web, cpu: 2}}, {at: 1m, load: {workload: web, cpu: 3}}]\n"
	rising := func(to int32) extension.Extension {
		return extension.Extension{Name: "steps", Autoscale: func(a extension.Autoscaling) (int32, string) {
			if a.Proposed > 4 && a.Assigned == a.Workload.Replicas && a.Unseen == 0 {
				return to, "we buy in lots"
			}
			return a.Proposed, ""
		}}
	}
	first := func(run played) trace.Event { return run.eventsOf(trace.Autoscaled, "web")[0] }
	assert.EqualValues(t, 6, first(runWith(t, text)).To)
	assert.EqualValues(t, 7, first(runWith(t, text, rising(7))).To)
	assert.Regexp(t, `asks for 6, but the extension steps makes that 20 \(we buy in lots\), and maxReplicas allows no more$`, first(runWith(t, text, rising(20))).Detail)
	assert.Regexp(t, `- the autoscaler does not go to 6: .* the extension steps makes that 4 \(we buy in lots\)`, explainWith(t, text, "end", rising(4)))
}

func TestAGroupGoesWhereAnExtensionLetsAllOfIt(t *testing.T) {
	const anywhere = "spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]"
	text := "clusters: [{name: a}, {name: b}, {name: c}]\n" + strings.Replace(switchesOn, "{", "{proposals: {relatedApplications: true}, ", 1) + drainA +
		manifestsOf(deploymentOf("web", 1, "web:1"), policyOf("web", "web", anywhere), deploymentOf("db", 1, "db:1"),
			policyOf("db", "db", "clusterAffinities: [{affinityName: home, clusterNames: [a]}, {affinityName: away, clusterNames: [b, c]}], "+anywhere),
			"{apiVersion: apps.karmada.io/v1alpha1, kind: Application, metadata: {name: web}, spec: {relatedApplications: [db]}}")
	dbNotInB := extension.Extension{Name: "db-not-b", Filter: func(w extension.Workload, c extension.Cluster) string {
		return map[string]string{"db in b": "no disks"}[w.Name+" in "+c.Name]
	}}
	for cluster, run := range map[string]played{"b": runWith(t, text), "c": runWith(t, text, dbNotInB)} {
		assert.Equal(t, perCluster{cluster: 1}, run.shares("web"))
		assert.Equal(t, perCluster{cluster: 1}, run.shares("db"))
	}
}

func TestUnusableExtensionsAreRefused(t *testing.T) {
	scenario := with(t, parsed(t, webFailsOver+drainA), notInB)
	for want, e := range map[string]extension.Extension{
		"an extension has no name":         refusing(" ", "b"),
		"cannot be printed":                refusing("a\nb", "b"),
		`two extensions are named "not-b"`: notInB,
		`the extension "idle" has no hook`: {Name: "idle"},
	} {
		_, err := scenario.WithExtensions(e)
		assert.ErrorContains(t, err, want)
	}
	_, err := with(t, scenario, extension.Extension{Name: "one", RankScheduling: byNumber}, extension.Extension{Name: "two", RankScheduling: byNumber}).Run()
	assert.ErrorContains(t, err, `the extension "two" ranks a queue that another ranks already`)
}

func TestAHookThatFailsEndsTheRunWithAnError(t *testing.T) {
	var none map[string]int
	for hook, e := range map[string]extension.Extension{
		"Filter":          {Filter: func(extension.Workload, extension.Cluster) string { none["x"]++; return "" }},
		"Score":           {Score: func(extension.Workload, extension.Cluster) (int32, string) { panic("oops") }},
		"DelayScheduling": {DelayScheduling: func(extension.Workload, extension.Trigger) (time.Duration, string) { panic("oops") }},
		"RankScheduling":  {RankScheduling: func(extension.Workload) (int32, string) { panic("oops") }},
		"RankEviction":    {RankEviction: func(extension.Workload, extension.Cluster) (int32, string) { panic("oops") }},
		"EndEviction":     {EndEviction: func(extension.Eviction) extension.Verdict { panic("oops") }},
	} {
		e.Name = "faulty"
		_, err := with(t, parsed(t, webFailsOver+drainA), e).Run()
		require.Error(t, err, hook)
		assert.Regexp(t, `^the extension "faulty" failed in `+hook+` for Deployment/default/web: it panicked at \S+extensions_test.go:\d+: (oops|.*nil map)$`, err.Error())
	}

	blind, err := scenarios.Load("examples/blind-autoscaler.yaml")
	require.NoError(t, err)
	_, err = with(t, blind, extension.Extension{Name: "faulty", Autoscale: func(extension.Autoscaling) (int32, string) { panic("oops") }}).Run()
	assert.ErrorContains(t, err, "failed in Autoscale")

	greedy := extension.Extension{Name: "greedy", Score: func(extension.Workload, extension.Cluster) (int32, string) { return 101, "" }}
	_, err = with(t, parsed(t, webFailsOver), greedy).Drill(t.Context(), scenarios.DrillOptions{})
	assert.ErrorContains(t, err, "it gave a 101; keep scores from 0 to 100")
}

func TestASavedResultKeepsItsExtensions(t *testing.T) {
	scenario, err := with(t, parsed(t, webFailsOver+drainA), delaying(extension.BindingUpdated, time.Second), refusing("not-c", "c")).Set("name", "renamed")
	require.NoError(t, err)
	result, err := scenario.Run()
	require.NoError(t, err)
	read, err := reports.Read("saved", strings.NewReader(rendered(t, result, reports.JSON)))
	require.NoError(t, err)
	assert.Equal(t, []string{"slow", "not-c"}, read.Trace().Extensions)
	assert.Contains(t, rendered(t, read, reports.Table), "renamed: Karmada v1.18 with slow, not-c")
	acted := played{read.Trace()}.eventsOf(trace.ExtensionActed, "web")[0]
	wait, _ := acted.Wait()
	assert.Equal(t, time.Second, wait)
	assert.Equal(t, &trace.Subject{Kind: trace.Extension, Name: "slow"}, acted.About)
}

func TestStudiesPlayTheExtensions(t *testing.T) {
	release := parsed(t, twoClusters+switchesOn+manifestsOf(deploymentOf("web", 2, "web:1"), policyOf("web", "web", firstAThenB), taintOnLoss))
	change := saved(t, "change.yaml", policyOf("web", "web", byWeight))
	for scenario, usesB := range map[*scenarios.Scenario]bool{release: true, with(t, release, notInB): false} {
		drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{})
		require.NoError(t, err)
		assert.Equal(t, usesB, drill.OK())
		assert.Equal(t, !usesB, strings.Contains(rendered(t, drill, reports.Table), "# in your program, with not-b on: sim explain"))

		preview, err := scenario.Preview(t.Context(), scenarios.PreviewOptions{Apply: []string{change}, Seeds: 2})
		require.NoError(t, err)
		assert.Equal(t, usesB, strings.Contains(rendered(t, preview, reports.Table), "a=1 b=1"))
	}
}

func TestAReplayNeedsTheExtensionsThatWereExplored(t *testing.T) {
	release := loadStudy(t, "race", "expect=[{churn: {excess: 0}}]")
	extended := with(t, release, delaying(extension.BindingUpdated, 2*time.Second))
	exploration, outcome := explore(t, extended, scenarios.ExploreOptions{})
	require.NotEmpty(t, outcome.Failure.Delays, "without the extension it breaks undisturbed")
	result, err := replay(t, extended, string(exploration.Replay()))
	require.NoError(t, err)
	assert.False(t, result.OK())
	_, err = replay(t, release, string(exploration.Replay()))
	assert.ErrorContains(t, err, "settings or extensions")
}

func TestVariantsWithExtensionsAreComparedAndSharded(t *testing.T) {
	race := loadStudy(t, "race")
	compare := func(name string, shard reports.Shard) *reports.Comparison {
		slow := delaying(extension.BindingUpdated, 2*time.Second)
		slow.Name = name
		comparison, err := race.Compare(t.Context(), scenarios.CompareOptions{Seeds: 20, Batch: scenarios.Batch{Shard: shard}, Variants: []scenarios.Variant{
			{Name: "release"},
			{Name: "built in", Settings: []scenarios.Setting{{Path: "debounce", Value: "2s"}}},
			{Name: "ours", Extensions: []extension.Extension{slow}},
		}})
		require.NoError(t, err)
		return comparison
	}
	whole := compare("slow", reports.Shard{})
	builtIn, ours := whole.Variants()[1], whole.Variants()[2]
	assert.Equal(t, "better", ours.Figures["churn.excess"].Difference.Verdict)
	assert.Equal(t, builtIn.Figures, ours.Figures)
	assert.Equal(t, []string{"slow"}, ours.Extensions)
	assert.Empty(t, builtIn.Extensions)

	// The name of a shard is that of its extension, and then its index.
	merge := func(names ...string) (reports.Study, error) {
		return reports.Merge(names, func(name string) ([]byte, error) {
			shard := reports.Shard{Index: int(name[4] - '0'), Count: 2}
			return []byte(rendered(t, compare(name[:4], shard), reports.JSON)), nil
		})
	}
	merged, err := merge("slow0", "slow1")
	require.NoError(t, err)
	assert.Equal(t, rendered(t, whole, reports.JSON), rendered(t, merged, reports.JSON))
	_, err = merge("slow0", "else1")
	assert.ErrorContains(t, err, "foreign shard")
}

func TestUnusableVariantsAreRefused(t *testing.T) {
	type list = []scenarios.Variant
	for want, options := range map[string]scenarios.CompareOptions{
		"give only one of them":              {Vary: []string{"debounce=0s,1s"}, Variants: list{{Name: "x"}}},
		"the variant at index 1 has no name": {Variants: list{{Name: "x"}, {}}},
		`two variants are named "x"`:         {Variants: list{{Name: "x"}, {Name: "x"}}},
		"seed cannot vary":                   {Variants: list{{Name: "x", Settings: []scenarios.Setting{{Path: "seed", Value: "2"}}}}},
		`(in the variant "x")`:               {Variants: list{{Name: "x", Extensions: []extension.Extension{notInB, notInB}}}},
	} {
		_, err := loadStudy(t, "race").Compare(t.Context(), options)
		assert.ErrorContains(t, err, want)
	}
}
