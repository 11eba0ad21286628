package load

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/expect"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// badScenarios have one fault each, in their first line. Those with no clusters or manifests get the fleet.
var badScenarios = [][2]string{
	{"timelime: []", `unknown key "timelime" in the scenario; did you mean "timeline"?`},
	{"formatVersion: 2\nnovelty: 1", "formatVersion 2 is newer than 1"},
	{"duration: 5 minutes", "is not a duration"},
	{"duration: 1001d", "past the limit of 1000d"},
	{"duration: 0", "the duration is 0"},
	{"seed: 1.5", "is not a whole number"},
	{"start: tomorrow", "is not a time"},
	{"silence: [Not A Code]", "is not a warning's code"},
	{"karmada: v1.18", `karmada: expected a mapping, found "v1.18"`},
	{"karmada: {version: v1.13}", `did you mean "v1.14"`},
	{"karmada: {featureGates: {Failovr: true}}", "Failover"},
	{"karmada: {featureGates: {Failover: maybe}}", `"maybe" is not known`},
	{"karmada: {flags: {cluster-failure-treshold: 1s}}", "cluster-failure-threshold"},
	{"karmada: {flags: {shceduler: {kube-api-qps: 1}}}", "scheduler"},
	{"karmada: {components: [deschedular]}", `did you mean "descheduler"?`},
	{"karmada: {proposals: {freshStatusEviction: submitted}}", `did you mean "asSubmitted"?`},
	{"timing: {watch: {min: 1s}}", "{min} is no distribution"},
	{"timing: {watch: {min: 2s, max: 1s}}", "max is below min"},
	{"timing: {watch: {median: 1ms, p90: 1s}}", "100 times the median"},
	{"workloads: [{workload: wbe, neverReady: true}]", `did you mean "web"?`},
	{"variants: [{name: a, set: {karmada.verison: v1.19}}]", `did you mean "version"?`},
	{"variants: [{name: a, set: {debounce: soon}}]", "is not a duration"},
	{"variants: [{name: a, set: {karmada.version: v2}}]", "v2"},
	{"variants: [{name: a}, {name: a}]", "two variants"},
	{"waivers: [{selector: {}, loss: member1, reason: x}]", "the selector is empty"},
	{"traffic: [{selector: {tier: 'a b'}, rps: 1}]", "is no label selector"},
	{"faults: {mtbf: 1d, mttr: 1h}", "give the scenario a duration"},
	{"faults: {mtbf: 1ms, mttr: 1ms}\nduration: 30d", "past the limit"},
	{"faults: {mtbf: 0, mttr: 0}\nduration: 30d", "between outages is 0"},

	{"timeline: [{at: -1s, fail: member1}]", "is negative"},
	{"timeline: [{at: 1s, fial: member1}]", `did you mean "fail"?`},
	{"timeline: [{at: 1s, fail: }]", "the step does nothing"},
	{"timeline: [{fail: member1, recover: member1}]", "the step has fail and recover"},
	{"timeline: [{fail: membr1}]", `no cluster is named "membr1"; did you mean "member1"?`},
	{"timeline: [{fail: 'edge-*'}]", "no cluster matches"},
	{"timeline: [{fail: []}]", "names no cluster"},
	{"timeline: [{fail: {region: eats}}]", `did you mean "east"?`},
	{"timeline: [{fail: {labels: {}}}]", "labels is empty"},
	{"timeline: [{disconnect: {mode: drop}}]", "the step names no cluster"},
	{"timeline: [{taint: {cluster: member1, key: k}}]", `taint lacks the key "effect"`},
	{"timeline: [{taint: {cluster: member1, key: 'a b', effect: NoExecute}}]", "is not valid"},
	{"timeline: [{nodes: {cluster: member1, count: 1, pool: gpu}}]", `has no pool "gpu"`},
	{"timeline: [{restart: descheduler}]", "not installed"},
	{"timeline: [{restart: {component: agent, cluster: member1}}]", "only a Pull cluster"},
	{"timeline: [{delete: web}]", "write one of Deployment/web or PropagationPolicy/web"},
	{"timeline: [{delete: deployment/web}]", `did you mean "Deployment/web"?`},
	{"timeline: [{delete: a/b/c/d}]", "is not the name of an object"},
	{"timeline: [{scale: {workload: PropagationPolicy/web, replicas: 1}}]", "is no workload"},
	{"timeline: [{scale: {workload: web, replicas: -1}}]", "is too low"},
	{"timeline: [{scale: {workload: web, replicaz: 1}}]", `did you mean "replicas"?`},
	{"timeline: [{patch: {object: PropagationPolicy/web, merge: {spec: {resourceSelectors: []}}}}]", "this patch is refused"},
	{"timeline: [" + strings.Repeat("{after: 1000d, fail: member1}, ", 200) + "]", "the timeline is past the limit of 10000d"},
	{"timeline: [" + strings.Repeat("{at: 0s, when: {cluster: member1, ready: true}, after: 1000d, fail: member1}, ", 11) + "]", "the timeline is past the limit of 10000d"},
	{"clusters: [{name: c, count: 9000, nodes: {count: 100000}}]", "past the limit of 10000000 nodes"},
	{"clusters: [{name: c, count: 101, nodes: {maxCount: 100000}}]", "past the limit of 10000000 nodes"},
	{"timeline: [{apply: []}]", "no object to apply"},
	{"timeline: [{apply: gone.yaml}, {scale: {workload: later, replicas: 1}}]", "gone.yaml"},
	{"timeline: [{apply: {manifests: next/, owns: nothing}}]", `no object or manifest file is named "nothing"`},
	{"timeline: [{load: {workload: web}}]", "has no demand"},
	{"timeline: [{load: {workload: web, cpu: 2 cores}}]", "is not a quantity"},
	{"timeline: [{load: {workload: web, cpu: 1, trace: day.csv}}]", "a trace and values of its own"},
	{"timeline: [{load: {workload: web, trace: gone.csv}}]", "gone.csv"},
	{"timeline: [{every: 1s, fail: member1}]", "repeat for ever"},
	{"timeline: [{times: 2, fail: member1}]", "add every"},
	{"timeline: [{every: 1s, times: 1000001, fail: member1}]", "past the limit"},
	{"timeline: [{every: 1000d, times: 1000000, fail: member1}]", "past the limit"},
	{"timeline: [{every: 1ms, fail: member1}]\nduration: 1d", "past the limit"},
	{"timeline: [{when: {workload: web}, fail: member1}]", "when tests nothing"},
	{"timeline: [{when: {workload: web, serving: many}, fail: member1}]", "serving cannot be tested against"},
	{"timeline: [{when: {workload: web, serving: 1.5}, fail: member1}]", "is no count"},
	{"timeline: [{when: {workload: web, ready: true}, fail: member1}]", "a series of a cluster"},
	{"timeline: [{when: {workload: web, serving: {member3: 1}}, fail: member1}]", `no cluster is named "member3"`},

	{"clusters: []", "has no cluster"},
	{"clusters: [{name: a}, {name: a}]", "already listed"},
	{"clusters: [{name: Member_1}]", "Karmada refuses the cluster name"},
	{"clusters: [{name: a, count: 1000000000}]", "past the limit of 10000"},
	{"clusters: [{name: a, nodes: {count: 100001}}]", "past the limit of 100000"},
	{"clusters: [{name: a, nodes: {memory: 32}}]", "give a unit"},
	{"clusters: [{name: a, nodes: {used: {cpu: 9}}}]", "more than a node has"},
	{"clusters: [{name: a, nodes: {used: {cpus: 1}}}]", `did you mean "cpu"?`},
	{"clusters: [{name: a, region: [x, z]}]", "only one region"},
	{"clusters: [{name: a, pools: [{name: p}, {name: p}]}]", "two pools"},
	{"manifests: [{count: 200001, manifests: apps/}]\nclusters: [{name: a}]", "past the limit"},
	{"manifests: [{count: 200000, manifests: [apps/, next/]}]\nclusters: [{name: a}]", "past the limit"},
	{"manifests: [{count: 2, apiVersion: v1, kind: ConfigMap, metadata: {name: c}}]\nclusters: [{name: a}]", "an object has no count"},
	{"apiVersion: v1\nkind: ConfigMap", "this is a manifest, not a scenario"},
}

func withFleet(text string) string {
	if strings.HasPrefix(text, "clusters:") || strings.HasPrefix(text, "manifests:") {
		return text
	}
	return text + fleet
}

func TestEachFaultGetsOneMessage(t *testing.T) {
	for _, c := range badScenarios {
		_, err := fromFS(filesWith(withFleet(c[0])), "s.yaml", nil)
		if assert.ErrorContains(t, err, c[1], c[0]) {
			assert.Regexp(t, `^s\.yaml:1: [^\n]+$`, err.Error(), c[0])
		}
	}
}

func TestAllFaultsComeAtOnceAndInOrder(t *testing.T) {
	_, err := fromFS(filesWith(`timeline:
  - {at: 1s, fail: membr}
  - {at: -2s, recover: member}
  - {at: 3s, scale: {workload: broken, replicas: 1}}
  - {at: 4s, scale: {workload: absent, replicas: 1}}
karmada: {version: v3}
manifests:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: broken}, spec: {replicas: many}}
clusters: [{name: member, zonse: [a]}]`), "s.yaml", nil)
	problems, ok := errors.AsType[source.Problems](err)
	require.True(t, ok)
	var lines []int
	for _, problem := range problems {
		lines = append(lines, problem.Position.Line)
	}
	assert.Equal(t, []int{2, 3, 5, 6, 8, 9}, source.Distinct(lines), err.Error())
}

func FuzzScenario(f *testing.F) {
	for _, c := range badScenarios {
		if !strings.Contains(c[0], "count: 2") && !strings.Contains(c[0], "count: 9000") {
			f.Add(withFleet(c[0]), "seed", "1")
		}
	}
	for _, example := range documentedScenarios(f) {
		f.Add(example, "clusters.member1.podStartup.max", "1s")
	}
	f.Add(settable, "manifests.Deployment/web.spec.replicas", "2")
	f.Add(strings.Replace(exportedFleet, "%d", "3", 1), "clusters.east.nodes.count", "2")
	f.Add(withFleet(`objectives: [{name: o, selector: a=b, lose: [cluster, {region: east}], mode: drop, for: 1d, downtimeSeconds: "<= 2m", share: 95%}]`),
		"expect", `[{workload: "w*", always: {serving: {member1: 2}}, from: 1s, until: 1m}, {cluster: member1, at: end, taints: [k:NoExecute]}, {churn: {excess: 0}}]`)
	f.Fuzz(func(t *testing.T, text, path, value string) {
		s, err := fromFS(filesWith(text), "s.yaml", nil)
		if err == nil {
			require.NotEmpty(t, s.World.Members)
			_, _ = s.Grid([]string{path + "=" + value})
			s, err = s.With(t.Context(), Variant{Settings: []Setting{{Path: path, Value: value}}})
		}
		if err == nil {
			_, err = expect.Parse(s.File, s.Expect)
		}
		if err == nil {
			_, err = expect.ParseObjectives(s.File, s.Objectives)
		}
		problems, _ := errors.AsType[source.Problems](err)
		for _, problem := range problems {
			require.NotEmpty(t, problem.Position.File, problem.Cause)
		}
	})
}
