package load

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func stepsOf(t *testing.T, timeline string) []api.Step {
	t.Helper()
	return mustLoad(t, "timeline: ["+timeline+"]"+fleet).World.Steps
}

func TestActions(t *testing.T) {
	one, two, both, webs := []string{"member1"}, []string{"member2"}, []string{"member1", "member2"}, []api.Ref{web}
	// These two have tests of their own.
	covered, made := []string{"apply", "createInMember"}, []string{"Apply"}
	for _, c := range []struct {
		step   string
		action api.Action
		text   string
	}{
		{"fail: member1", api.Lose{Clusters: one}, "member1 fails"},
		{"fail: 'member*'", api.Lose{Clusters: both}, "member1 and member2 fail"},
		{"fail: {zone: [west-a]}", api.Lose{Clusters: two}, "member2 fails"},
		{"fail: {cluster: {labels: {env: prod}}}", api.Lose{Clusters: one}, "member1 fails"},
		{"recover: [member1, member2, member1]", api.Recover{Clusters: both}, "member1 and member2 recover"},
		{"disconnect: member1", api.Lose{Clusters: one, Outage: api.Refusing}, "member1 is disconnected"},
		{"disconnect: {cluster: '*', region: west, mode: drop}", api.Lose{Clusters: two, Outage: api.Dropping}, "member2 is disconnected (packets are dropped)"},
		{"reconnect: member1", api.Reconnect{Clusters: one}, "member1 is reconnected"},
		{
			"taint: {cluster: member1, key: k, value: v, effect: NoExecute}",
			api.AddTaint{Clusters: one, Taint: api.Taint{Key: "k", Value: "v", Effect: "NoExecute"}}, "member1 is tainted k:NoExecute",
		},
		{"untaint: {cluster: member1, key: k}", api.RemoveTaint{Clusters: one, Key: "k"}, "member1 loses the taint k"},
		{"cordon: member1", api.AddTaint{Clusters: one, Taint: api.Taint{Key: "cluster.karmada.io/unschedulable", Effect: "NoSchedule"}}, "member1 is cordoned"},
		{"uncordon: member1", api.RemoveTaint{Clusters: one, Key: "cluster.karmada.io/unschedulable", Effect: "NoSchedule"}, "member1 is uncordoned"},
		{
			"condition: {cluster: member1, type: Net, status: true}",
			api.SetCondition{Clusters: one, Condition: api.Condition{Type: "Net", Status: "True"}}, "member1 gets the condition Net=True",
		},
		{"join: member1", api.Join{Clusters: one}, "member1 joins"},
		{"unjoin: member1", api.Delete{Objects: []api.Ref{{Kind: "Cluster", Name: "member1"}}}, "member1 is unjoined"},
		{"nodes: {cluster: member1, count: 1}", api.Resize{Clusters: one, Count: 1}, "member1 is resized to 1 node"},
		{"metricsOutage: member1", api.MetricsOutage{Clusters: one}, "member1 stops serving metrics"},
		{"metricsDelay: {cluster: member1, by: 1m}", api.MetricsOutage{Clusters: one, Delay: time.Minute}, "member1 serves metrics 1m late"},
		{"fail: {cluster: member1, mode: drop}", api.Lose{Clusters: one, Outage: api.DeadDropping}, "member1 fails (packets are dropped)"},
		{"credentialsLost: member1", api.Impair{Clusters: one, Outage: api.NoCredentials}, "member1 loses its credentials"},
		{"credentialsRestored: member1", api.Impair{Clusters: one, Outage: api.NoCredentials, Over: true}, "member1 has credentials again"},
		{"discoveryOutage: {cluster: member1, apis: apps}", api.Impair{Clusters: one, Outage: api.NoDiscovery, APIs: []string{"apps"}}, "member1 fails to list apps"},
		{"discoveryRestored: member1", api.Impair{Clusters: one, Outage: api.NoDiscovery, Over: true}, "member1 lists its APIs again"},
		{
			"patch: {object: Deployment/web, subresource: status, merge: {status: {readyReplicas: 1, replicas: null}}}",
			api.Patch{Object: web, Merge: []byte("{}"), Status: &api.StatusPatch{ReadyReplicas: new(int32(1)), Replicas: new(int32(0))}},
			"the status of Deployment/web is patched",
		},
		{"metricsRestored: member1", api.MetricsOutage{Clusters: one, Over: true}, "member1 serves metrics again"},
		{"restart: scheduler", api.Restart{Component: "scheduler", Downtime: 5 * time.Second}, "the scheduler restarts and is down for 5s"},
		{
			"restart: {component: agent, cluster: '*', downtime: 60}",
			api.Restart{Component: "agent", Clusters: two, Downtime: time.Minute}, "the agent of member2 restarts and is down for 1m",
		},
		{"controlPlaneOutage: 1h", api.Restart{Component: "control-plane", Downtime: time.Hour}, "the control plane goes down for 1h"},
		{"patch: {object: Deployment/web, merge: {spec: {replicas: 2}}}", api.Patch{Object: web, Merge: []byte(`{"spec":{"replicas":2}}`)}, "Deployment/web is patched"},
		{
			"patch: {object: ResourceBinding/web-deployment, merge: {spec: {suspension: null}}}",
			api.Patch{Object: api.Ref{Kind: "ResourceBinding", Namespace: "default", Name: "web-deployment"}, Merge: []byte(`{"spec":{"suspension":null}}`)},
			"ResourceBinding/web-deployment is patched",
		},
		{"delete: '*/default/web'", api.Delete{Objects: []api.Ref{web, webPolicy}}, "Deployment/web and PropagationPolicy/web are deleted"},
		{"scale: {workload: web, replicas: 0}", api.Scale{Workloads: webs}, "web is scaled to 0"},
		{"rebalance: 'w*'", api.Rebalance{Workloads: webs}, "a WorkloadRebalancer is applied to web"},
		{"crash: {workload: web, cluster: member1}", api.Crash{Workloads: webs, Clusters: one}, "the pods of web crash in member1"},
		{"heal: web", api.Crash{Workloads: webs, Clusters: both, Heal: true}, "the pods of web heal everywhere"},
		{"load: {workload: web, cpu: 1500m}", api.Load{Workloads: webs, Metric: "cpu", Points: []api.LoadPoint{{Value: 1500}}}, "the cpu load on web is 1500m"},
		{
			"load: {workload: web, metrics: {rps: 2k}, over: 90s}",
			api.Load{Workloads: webs, Metric: "rps", Points: []api.LoadPoint{{Offset: 90 * time.Second, Value: 2e6, Ramp: true}}}, "the rps load on web goes to 2k over 1m30s",
		},
		{"editInMember: {cluster: member1, object: web, merge: {}}", api.EditInMember{Clusters: one, Object: web, Merge: []byte("{}")}, "Deployment/web is edited inside member1"},
		{"deleteInMember: {cluster: member1, object: web}", api.EditInMember{Clusters: one, Object: web, Delete: true}, "Deployment/web is deleted inside member1"},
	} {
		steps := stepsOf(t, "{"+c.step+"}")
		require.Len(t, steps, 1, c.step)
		assert.Equal(t, c.action, steps[0].Action, c.step)
		assert.Equal(t, c.text, steps[0].Text)
		covered = append(covered, strings.Split(c.step, ":")[0])
		made = append(made, reflect.TypeOf(steps[0].Action).Name())
	}
	for _, kind := range stepKinds {
		assert.Contains(t, covered, kind.key, "a row of stepKinds has no case here")
	}
	assert.ElementsMatch(t, declaredActions(t), source.Distinct(made), "each api.Action needs a row in stepKinds, and a case here")
}

// declaredActions lists the types that implement api.Action.
func declaredActions(t *testing.T) (names []string) {
	paths, err := filepath.Glob("../../api/*.go")
	require.NoError(t, err)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for _, declaration := range file.Decls {
			if method, ok := declaration.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.Name == "action" {
				names = append(names, types.ExprString(method.Recv.List[0].Type))
			}
		}
	}
	return names
}

func TestCreateInMember(t *testing.T) {
	steps := stepsOf(t, "{createInMember: {cluster: member2, manifests: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}}}")
	created := steps[0].Action.(api.EditInMember)
	assert.Equal(t, []string{"member2"}, created.Clusters)
	assert.Equal(t, "ConfigMap/default/c", created.Create.String())
}

func TestWhenStepsArePlayed(t *testing.T) {
	s := mustLoad(t, `duration: 10m
timeline:
  - {fail: member1}
  - {fail: member2}
  - {at: 1m, every: 4m, cordon: member1}
  - {after: 5s, every: 1s, times: 7, uncordon: member1}
  - at: 2m
    when: [{workload: web, cluster: member2, serving: ">= 2"}, {workload: web, scheduled: {member2: 4}, evicting: []}, {cluster: member1, ready: true}]
    load: {workload: web, trace: day.csv, interpolate: true}`+fleet)
	steps := slices.Clone(s.World.Steps)
	for i := range steps {
		steps[i].Action, steps[i].Text, steps[i].Position = nil, "", api.Position{}
	}
	assert.Equal(t, []api.Step{
		{},
		{},
		{At: time.Minute, Every: 4 * time.Minute, Times: 3},
		{Follows: true, After: 5 * time.Second, Every: time.Second, Times: 7},
		{At: 2 * time.Minute, When: []api.StateTest{
			{Workload: web, Cluster: "member2", Series: "serving", Operator: ">=", Number: 2},
			{Workload: web, Series: "scheduled", Counts: map[string]int32{"member2": 4}},
			{Workload: web, Series: "evicting", Names: []string{}},
			{Cluster: "member1", Series: "ready", Operator: "==", Number: 1},
		}},
		{Follows: true},
	}, steps)
	assert.Equal(t, []api.LoadPoint{{Value: 1000}, {Offset: time.Minute, Value: 2000, Ramp: true}}, s.World.Steps[4].Action.(api.Load).Points)
	assert.Equal(t, "memory", s.World.Steps[5].Action.(api.Load).Metric)
}

func TestAStepCanNameWhatAnotherCreates(t *testing.T) {
	steps := stepsOf(t, "{at: 1m, scale: {workload: api, replicas: 2}}, {at: 1s, apply: next-api.yaml}")
	assert.Equal(t, "api", steps[0].Action.(api.Scale).Workloads[0].Name)
	assert.Equal(t, "kubectl applies Deployment/api and PropagationPolicy/api", steps[1].Text)
}

func TestApplyOptions(t *testing.T) {
	const options = "gap: 1s, app: shop, selfHeal: true, serverSide: true, waveDelay: 0, ignoreReplicas: true, respectIgnoreDifferences: true, interval: 1m"
	for text, want := range map[string]api.Apply{
		"":                         {Tool: "kubectl", Gap: 10 * time.Millisecond, WaveDelay: 2 * time.Second},
		"tool: helm":               {Tool: "helm", Gap: 10 * time.Millisecond, WaveDelay: 2 * time.Second, Prune: true, Timeout: 5 * time.Minute},
		"tool: flux, " + options:   {Tool: "flux", Gap: time.Second, App: "shop", WaveDelay: 2 * time.Second, IgnoreReplicas: true, Interval: time.Minute},
		"tool: argocd, " + options: {Tool: "argocd", Gap: time.Second, App: "shop", SelfHeal: true, ServerSide: true, IgnoreReplicas: true, RespectIgnored: true},
	} {
		got := stepsOf(t, "{apply: {manifests: next/, "+text+"}}")[0].Action.(api.Apply)
		got.Objects, got.Owns = nil, nil
		assert.Equal(t, want, got, text)
	}
}

func TestOnlyAnAppsEarliestApplyOwns(t *testing.T) {
	for _, owns := range []string{"'*/web'", "apps/", "[Deployment/web, PropagationPolicy/web]"} {
		steps := stepsOf(t, "{at: 2m, apply: {manifests: next/, tool: flux, app: a}}, {at: 1m, apply: {manifests: next-api.yaml, tool: flux, app: a, owns: "+owns+"}}")
		assert.Empty(t, steps[0].Action.(api.Apply).Owns)
		assert.Equal(t, []api.Ref{web, webPolicy}, refsOf(steps[1].Action.(api.Apply).Owns), owns)
	}
	s := mustLoad(t, "timeline: [{apply: next/}]"+fleet)
	assert.Same(t, s.World.Objects[0], s.World.Steps[0].Action.(api.Apply).Owns[0], "the object as it is at time zero")
}
