package load

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const webManifests = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "web:1", resources: {requests: {cpu: 500m}}}]}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Weighted}}
`

// fleet ends a scenario, so that the lines of what a test puts before it are easy to count.
const fleet = `
clusters:
  - {name: member1, region: east, zones: [east-a], labels: {env: prod}}
  - {name: member2, region: west, zones: [west-a], syncMode: Pull}
manifests: [apps/]
`

var (
	web       = api.Ref{Kind: "Deployment", Namespace: "default", Name: "web"}
	webPolicy = api.Ref{Kind: "PropagationPolicy", Namespace: "default", Name: "web"}
)

func filesWith(scenario string) fstest.MapFS {
	return fstest.MapFS{
		"s.yaml":        {Data: []byte(scenario)},
		"apps/web.yaml": {Data: []byte(webManifests)},
		"next/web.yaml": {Data: []byte(strings.ReplaceAll(webManifests, "web:1", "web:2"))},
		"next-api.yaml": {Data: []byte(strings.ReplaceAll(webManifests, "web", "api"))},
		"morning.csv":   {Data: []byte("time,cpu\n08:00:00,1.5\n08:01:00,3\n")},
		"day.csv":       {Data: []byte("time,cpu,memory\n0,1,1Gi\n60,2,\n")},
	}
}

func mustLoad(t testing.TB, scenario string, sets ...Setting) *Scenario {
	t.Helper()
	s, err := fromFS(filesWith(scenario), "s.yaml", sets)
	require.NoError(t, err)
	return s
}

func objectOf[T api.Object](t *testing.T, s *Scenario, name string) T {
	t.Helper()
	for _, object := range s.World.Objects {
		if found, ok := object.(T); ok && object.Metadata().Name == name {
			return found
		}
	}
	require.FailNow(t, "no such object", name)
	panic("not reached")
}

func codesOf(s *Scenario) []string {
	var codes []string
	for _, warning := range s.Warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

func TestDefaults(t *testing.T) {
	s := mustLoad(t, fleet)
	assert.Equal(t, "s", s.World.Name)
	assert.Equal(t, uint64(1), s.Seed)
	assert.Equal(t, "v1.18", s.World.Karmada.Version)
	assert.Zero(t, s.World.Duration)
	assert.Equal(t, time.Monday, s.World.Start.Weekday())
	assert.Equal(t, api.MeasuredTiming(), s.World.Timing)
	assert.Equal(t, []api.Ref{web, webPolicy}, refsOf(s.World.Objects))
	assert.Empty(t, s.Warnings)

	member := s.World.Members[0]
	assert.Equal(t, api.MeasuredMemberTiming(), member.Timing)
	assert.Equal(t, []api.NodePool{{Name: "default", Count: 3, Capacity: api.Resources{MilliCPU: 8000, Memory: 32 << 30, Pods: 110}}}, member.Pools)
	assert.Len(t, member.Cluster.Spec.ResourceModels, 9)
	assert.True(t, s.World.Members[1].Cluster.Spec.Pull)
}

func TestPathsAreRelativeToTheScenario(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, filesWith("timeline: [{load: {workload: web, trace: day.csv}}]"+fleet)))
	s, err := File(t.Context(), source.Host, filepath.Join(dir, "s.yaml"), nil)
	require.NoError(t, err)
	assert.Len(t, s.World.Objects, 2)
	assert.Len(t, s.World.Steps, 2)
}

func TestEveryRecordingsScenarioLoads(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/recordings/*/scenario.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	schema := compiledSchema(t)
	for _, path := range paths {
		s, err := File(t.Context(), source.Host, path, nil)
		require.NoError(t, err)
		assert.NotEmpty(t, s.World.Steps, path)
		assert.NotContains(t, codesOf(s), "step-does-nothing", path)
		assert.NoError(t, validate(t, schema, s.edited.tree.Root().Node()), path)
	}
}

func TestInstallation(t *testing.T) {
	k := mustLoad(t, `karmada:
  featureGates: {Failover: yes}
  flags: {scheduler: {kube-api-qps: 100}, kube-api-qps: 7}
  components: [scheduler-estimator]
  proposals: {bindingUpdateDebounce: 1.5, freshStatusEviction: asSubmitted, relatedApplications: true, autoscalerWhenBlind: hold}`+fleet).World.Karmada
	assert.True(t, k.Gates.Failover)
	assert.Equal(t, []float64{100, 7}, []float64{k.Scheduler.KubeAPI.QPS, k.Manager.KubeAPI.QPS})
	assert.True(t, k.EstimatorInstalled && k.Scheduler.Estimator && !k.DeschedulerInstalled)
	assert.Equal(t, api.Proposals{
		BindingUpdateDebounce: 1500 * time.Millisecond, FreshStatusEviction: api.AsSubmitted, RelatedApplications: api.AsPromised, AutoscalerWhenBlind: "hold",
	}, k.Proposals)
}

func TestWarnings(t *testing.T) {
	for text, code := range map[string]string{
		"karmada: {version: v1.19, proposals: {bindingUpdateDebounce: 2s}}":                           "debounce-no-effect",
		"timeline: [{join: member1}]":                                                                 "step-does-nothing",
		"timeline: [{at: 9s, scale: {workload: web, replicas: 1}}, {at: 1s, delete: Deployment/web}]": "step-does-nothing",
		"timeline: [{apply: {manifests: next/, selfHeal: true}}]":                                     "option-ignored",
		"timeline: [{load: {workload: web, trace: morning.csv}}]":                                     "load-starts-late",
		"timeline: [{load: {workload: web, metrics: {rps: 5}}}]":                                      "metric-unused",
		"workloads: [{workload: web, image: '*:2', neverReady: true}]":                                "image-unused",
		"kinds: [{apiVersion: example.com/v1, kind: Thing}]":                                          "kind-unused",
	} {
		s := mustLoad(t, text+fleet)
		require.Equal(t, []string{code}, codesOf(s), text)
		assert.Regexp(t, `^s\.yaml:\d: .+; .+`, s.Warnings[0].Message)
		assert.Empty(t, mustLoad(t, text+fleet+"silence: "+code).Warnings, text)
	}
	assert.Equal(t, []string{"step-does-nothing", "failover-off"}, codesOf(mustLoad(t, "timeline: [{disconnect: member1}, {recover: member1}]"+fleet)))
}

func TestTimingFromGeneralToParticular(t *testing.T) {
	s := mustLoad(t, `
timing: {watch: {min: 1ms, max: 2ms}, podStartup: 9s, probe: {mean: 1s}}
clusters: [{name: a}, {name: b, podStartup: {median: 2s, p90: 3s}, timing: {probe: 0}}]
manifests: [apps/]
workloads: [{workload: "w*", podStartup: 1m, runTime: 2m}, {workload: web, image: "*:2", neverReady: true}]
timeline: [{apply: next/}]`)
	a, b := s.World.Members[0].Timing, s.World.Members[1].Timing
	assert.Equal(t, api.Distribution{Min: time.Millisecond, Max: 2 * time.Millisecond}, s.World.Timing.Watch)
	assert.Equal(t, []api.Distribution{api.Constant(9 * time.Second), {Mean: time.Second}}, []api.Distribution{a.PodStartup, a.Probe})
	assert.Equal(t, []api.Distribution{{Median: 2 * time.Second, P90: 3 * time.Second}, {}}, []api.Distribution{b.PodStartup, b.Probe})
	first := objectOf[*api.Template](t, s, "web").Pod
	assert.Equal(t, new(api.Constant(time.Minute)), first.Startup)
	assert.False(t, first.NeverReady)
	assert.True(t, s.World.Steps[0].Action.(api.Apply).Objects[0].(*api.Template).Pod.NeverReady)
}

func TestFaults(t *testing.T) {
	s := mustLoad(t, `duration: 30d
faults:
  - {mtbf: 7d, mttr: 20m}
  - {clusters: {region: west}, together: true, kinds: [drop, disconnect], mtbf: 1d, mttr: {min: 1h, max: 2h}}`+fleet)
	assert.Equal(t, []api.Fault{{
		Clusters: []string{"member1", "member2"}, Kinds: []api.Outage{api.Dead},
		Between: api.Distribution{Mean: 168 * time.Hour}, Repair: api.Distribution{Mean: 20 * time.Minute},
	}, {
		Clusters: []string{"member2"}, Together: true, Kinds: []api.Outage{api.Dropping, api.Refusing},
		Between: api.Distribution{Mean: 24 * time.Hour}, Repair: api.Distribution{Min: time.Hour, Max: 2 * time.Hour},
	}}, s.World.Faults)
}

func TestAnImageGlobIsHeldAgainstTheImagesOfPatches(t *testing.T) {
	const release = "timeline: [{patch: {object: Deployment/web, merge: {spec: {template: {spec: {containers: [{name: c, image: 'shop/web:bad'}]}}}}}}]\n"
	for glob, unused := range map[string]bool{"*:bad": false, "*:bda": true} {
		warnings := mustLoad(t, release+"workloads: [{workload: web, image: '"+glob+"', neverReady: true}]"+fleet).Warnings
		assert.Equal(t, unused, strings.Contains(fmt.Sprint(warnings), "image-unused"), glob)
	}
}

func TestAScenarioAmongItsManifestsIsNotOneOfThem(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "web.yaml"), []byte(webManifests), 0o600))
	for _, entry := range []string{".", "'*.yaml'"} {
		path := filepath.Join(dir, "s.yaml")
		require.NoError(t, os.WriteFile(path, []byte("clusters: [{name: a}]\nmanifests: ["+entry+"]"), 0o600))
		s, err := File(t.Context(), source.Host, path, nil)
		require.NoError(t, err, entry)
		assert.Len(t, s.World.Objects, 2, entry)
	}
}

// cancelling ends a context when one file is opened.
type cancelling struct {
	fs.FS
	at     string
	cancel func()
}

func (c cancelling) Open(name string) (fs.File, error) {
	if name == c.at {
		c.cancel()
	}
	return c.FS.Open(name)
}

func TestLoadingStopsWithTheContext(t *testing.T) {
	for _, at := range []string{"s.yaml", "apps/web.yaml", "day.csv"} {
		ctx, cancel := context.WithCancel(t.Context())
		files := cancelling{filesWith("timeline: [{load: {workload: web, trace: day.csv}}]" + fleet), at, cancel}
		_, err := File(ctx, source.NewFS(files), "s.yaml", []Setting{{Path: "seed", Value: "2"}})
		assert.Equal(t, context.Canceled, err, at)
	}
}

func fromFS(files fs.FS, path string, settings []Setting) (*Scenario, error) {
	return File(context.Background(), source.NewFS(files), path, settings)
}

func TestAnEntryOfWorkloadsPicksByName(t *testing.T) {
	for name, picksWeb := range map[string]bool{"w*": true, "Deployment/web": true, "Deployment/default/web": true, "*/*/api": false, "api": false} {
		s := mustLoad(t, "workloads: [{workload: '"+name+"', neverReady: true}]\ntimeline: [{apply: next-api.yaml}]"+fleet)
		assert.Equal(t, picksWeb, objectOf[*api.Template](t, s, "web").Pod.NeverReady, name)
	}
}
