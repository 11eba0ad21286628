package live

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/karmasim/karmasim/internal/live/livetest"
	"github.com/karmasim/karmasim/internal/report/checks"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/scenarios"
)

const (
	gameDay    = "../../testdata/live/"
	tapeLength = 135 * time.Second
)

// trial is one reading of the game day's tape, on a virtual clock.
type trial struct {
	// length is 0 for a snapshot.
	length   time.Duration
	edit     func([]livetest.Event) []livetest.Event
	refuse   func(livetest.Request) int
	host     []livetest.Event
	settings []load.Setting
}

// taken is what a trial gave.
type taken struct {
	files    fstest.MapFS
	scenario Scenario
	warnings []string
	requests []livetest.Request
	err      error
}

func (tr trial) take(t *testing.T) (got taken) {
	tape := livetest.ReadTape(t, gameDay+"tape.jsonl.gz")
	if tr.edit != nil {
		tape = tr.edit(tape)
	}
	synctest.Test(t, func(t *testing.T) {
		// The clock of a test starts in 2000.
		time.Sleep(time.Until(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)))
		server := livetest.NewServer(t, tape, ClusterRoles)
		server.PageSize = 3
		if tr.refuse != nil {
			server.Refuse = tr.refuse
		}
		options := Options{
			Control: &rest.Config{Host: "http://control.invalid", Transport: server}, Settings: tr.settings, ToRecord: tr.length > 0,
			Progress: func(string) {}, Warn: func(text string) { got.warnings = append(got.warnings, text) },
		}
		if tr.host != nil {
			discovery := slices.DeleteFunc(slices.Clone(tape), func(e livetest.Event) bool { return e.Type != "DISCOVERY" })
			options.Host = &rest.Config{Host: "http://host.invalid", Transport: livetest.NewServer(t, append(discovery, tr.host...), ClusterRoles)}
			options.HostNamespace = "karmada-system"
		}
		var fleet *Fleet
		if fleet, got.err = Snapshot(t.Context(), options); got.err != nil {
			return
		}
		if tr.length > 0 {
			fleet.Record(t.Context(), tr.length)
		}
		got.files, got.scenario = filesOf(t, fleet)
		got.requests = server.Requests()
	})
	return got
}

func filesOf(t *testing.T, fleet *Fleet) (fstest.MapFS, Scenario) {
	manifests, err := fleet.Manifests(context.WithoutCancel(t.Context()))
	require.NoError(t, err)
	scenario := fleet.Scenario()
	files := fstest.MapFS{"scenario.yaml": {Data: scenario.Text}, "recorded.json": {Data: fleet.Recording()}}
	for _, file := range manifests {
		files[file.Path] = &fstest.MapFile{Data: file.Content}
	}
	return files, scenario
}

func (got taken) load(t *testing.T) *scenarios.Scenario {
	t.Helper()
	require.NoError(t, got.err)
	scenario, err := scenarios.LoadFS(got.files, "scenario.yaml")
	require.NoError(t, err, "%s", got.scenario.Text)
	return scenario
}

func (got taken) recording(t *testing.T) *outcome.Run {
	t.Helper()
	require.NoError(t, got.err)
	recording, err := resultfile.Read("recorded.json", got.files["recorded.json"].Data)
	require.NoError(t, err)
	return recording
}

func (got taken) assertPassesOwnCheck(t *testing.T) {
	t.Helper()
	scenario := got.load(t)
	found, _, err := checks.Against(got.recording(t), func(seed uint64) (*trace.Trace, error) {
		result, err := scenario.WithSeed(seed).Run()
		if err != nil {
			return nil, err
		}
		return result.Trace(), nil
	})
	require.NoError(t, err)
	assert.Empty(t, found.Disagreements, "%s", got.scenario.Text)
	assert.Equal(t, 11, found.Subjects)
}

var stepLine = regexp.MustCompile(`(?m)^(  # inferred: .*\n)?  - \{at: (\S+), (\w+): (.*)\}$`)

// timeline has each step to the second, with a question mark if it was inferred.
func (got taken) timeline(keys ...string) (steps []string) {
	for _, found := range stepLine.FindAllStringSubmatch(string(got.scenario.Text), -1) {
		at, _ := time.ParseDuration(found[2])
		text := fmt.Sprintf("%.0f %s %.70s", at.Seconds(), found[3], found[4])
		if found[1] != "" {
			text += "?"
		}
		if keys == nil || slices.Contains(keys, found[3]) {
			steps = append(steps, text)
		}
	}
	return steps
}

var outageKeys = []string{"fail", "recover", "disconnect", "reconnect"}

func refusing(status int, picks func(livetest.Request) bool) func(livetest.Request) int {
	return func(r livetest.Request) int {
		if picks(r) {
			return status
		}
		return 0
	}
}

func between(r livetest.Request, from, until time.Duration) bool {
	return from*time.Second <= r.At && r.At < until*time.Second
}

func adding(events ...livetest.Event) func([]livetest.Event) []livetest.Event {
	return func(tape []livetest.Event) []livetest.Event { return append(tape, events...) }
}

func event(at float64, server, sort, object string) livetest.Event {
	return livetest.Event{T: at, Server: server, Type: sort, Object: []byte(object)}
}

func TestSnapshotMovesNothing(t *testing.T) {
	got := trial{}.take(t)
	assert.Empty(t, got.warnings)
	scenario, err := got.load(t).Set("duration", "1h")
	require.NoError(t, err)
	result, err := scenario.Run()
	require.NoError(t, err)
	run, placed := result.Trace(), map[string]map[string]int32{}
	for _, w := range run.Workloads {
		assert.Zero(t, series.LastChange(series.Listed(w.Scheduled))+series.LastChange(series.Listed(w.Deployed))+series.LastChange(series.Pods(w.Serving)), w.Name)
		if !w.Plain {
			placed[w.Name] = series.ByName(series.At(w.Serving, 0), run.Clusters)
		}
	}
	assert.Equal(t, map[string]map[string]int32{
		"Deployment/default/api": {"member1": 2, "member2": 2, "member3": 2}, "Deployment/default/cart": {"member2": 2},
		"Deployment/default/search": {"member3": 2}, "Deployment/default/web": {"member1": 2}, "StatefulSet/default/db": {"member1": 1},
	}, placed)
	assert.Contains(t, string(got.scenario.Text), "{name: pool-1, count: 2, cpu: \"16\", memory: 32Gi, pods: 110}")
	assert.Contains(t, string(got.scenario.Text), "timing: {podStartup: 8s}")
	assert.Contains(t, got.scenario.Guesses, "the gate Failover is on, as ClusterTaintPolicy/down needs it")
	assert.Contains(t, string(got.files["manifests/deployment.apps.yaml"].Data), "managedFields")
}

func TestRecordingOfAGameDay(t *testing.T) {
	got := trial{length: tapeLength}.take(t)
	assert.Equal(t, []string{
		"11 fail member1?",
		"15 scale {workload: Deployment/default/search, replicas: 5}",
		"20 apply [{apiVersion: apps/v1, kind: Deployment, metadata: {name: new, namespa",
		"20 apply [{apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, met",
		"32 crash {workload: Deployment/default/search, cluster: member3}?",
		"40 heal {workload: Deployment/default/search, cluster: member3}?",
		"70 taint {cluster: member2, key: example.com/drain, effect: NoExecute}",
		"75 recover member1?",
		"100 nodes {cluster: member2, pool: pool-1, count: 1}",
		"102 patch {object: Deployment/default/cart, merge: {spec: {template: {metadata: ",
		"125 delete Deployment/default/new",
	}, got.timeline())
	got.assertPassesOwnCheck(t)

	// Here nothing is excused for having been out of sight, so what was inferred of member1 must be right too.
	text, err := os.ReadFile(gameDay + "recorded.json")
	require.NoError(t, err)
	truth, err := resultfile.Read("truth", text)
	require.NoError(t, err)
	ours := got.recording(t).Trace
	found, _, err := checks.Against(truth, func(uint64) (*trace.Trace, error) { return ours, nil })
	require.NoError(t, err)
	assert.Equal(t, 9, found.Reproduced)
	assert.Equal(t, []string{"ConfigMap/default/settings: deployed near 0.0s is {member1: 0} only in the recording (seed 1 agrees for longest)"},
		found.Disagreements, "the copies of objects without replicas are not followed")
}

func TestNoSecretIsWritten(t *testing.T) {
	later := `{"apiVersion":"v1","kind":"Secret","data":{"key":"Y2FuYXJ5LXZhbHVl"},
		"metadata":{"name":"later","namespace":"default","uid":"1","annotations":{"kapp.k14s.io/original":"canary-value"}}}`
	got := trial{length: 5 * time.Second, edit: adding(event(2, "", "ADDED", later))}.take(t)
	assert.Contains(t, string(got.files["manifests/secret.yaml"].Data), "name: password")
	assert.Contains(t, string(got.scenario.Text), "kind: Secret, metadata: {name: later")
	for name, file := range got.files {
		assert.NotContains(t, string(file.Data), "canary-value", name)
		assert.NotContains(t, string(file.Data), base64.StdEncoding.EncodeToString([]byte("canary-value")), name)
	}
	got.load(t)
}

func TestEditsOfWhatGoesNowhereAreNoSteps(t *testing.T) {
	configMap := func(name, holder string) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":%q,"namespace":"default","uid":"1"},"data":{"holder":%q}}`, name, holder)
	}
	got := trial{length: 5 * time.Second, edit: adding(
		event(0, "", "ADDED", configMap("lock", "a")), event(1, "", "MODIFIED", configMap("lock", "b")),
		event(0, "", "MODIFIED", configMap("settings", "a")), event(2, "", "MODIFIED", configMap("settings", "b\n# c")),
	)}.take(t)
	assert.Equal(t, []string{`2 patch {object: ConfigMap/default/settings, merge: {data: {holder: "b\n# c"}}`}, got.timeline())
	got.load(t)
}

func TestRolesRefuseWhatIsNotPromised(t *testing.T) {
	roles := livetest.ParseRoles(t, ClusterRoles)
	for _, line := range []string{
		"POST /apis/apps/v1/deployments", "GET /api/v1/secrets?limit=1", "GET /apis/work.karmada.io/v1alpha1/works?limit=1",
		"GET /apis/apps/v1/deployments", "GET " + clusterAPI + "/clusters/a/proxy/api/v1/configmaps?limit=1",
	} {
		method, path, _ := strings.Cut(line, " ")
		request, err := http.NewRequest(method, path, nil)
		require.NoError(t, err)
		assert.Error(t, roles.Check(livetest.ParseRequest(request)), line)
	}
	_, err := readOnly{}.RoundTrip(&http.Request{Method: http.MethodDelete})
	assert.ErrorContains(t, err, "only reads")
}

func TestWhatIsForbiddenIsNamedAndTheRestGoesOn(t *testing.T) {
	got := trial{length: tapeLength, refuse: refusing(http.StatusForbidden, func(r livetest.Request) bool {
		return r.Resource == "secrets" || r.Cluster == "member1" || r.Cluster == "member2" && r.Resource == "pods" || r.Resource == "remedies" && r.Verb == "watch"
	})}.take(t)
	const forbidden = ", as it is forbidden (`sim snapshot --role` prints the ClusterRoles)"
	assert.ElementsMatch(t, []string{
		"the kind Secret is not read in the control plane" + forbidden,
		"the kind Remedy.remedy.karmada.io is not watched in the control plane" + forbidden,
		"the kind Pod is not read in member2" + forbidden,
		"the cluster member1 is not read" + forbidden + "; its nodes are taken to be equal",
	}, got.warnings)
	assert.Contains(t, string(got.files["manifests/secret.yaml"].Data), "name: password", "its binding names it")
	assert.Equal(t, []string{"13 fail member1?", "73 recover member1?"}, got.timeline(outageKeys...), "counted back from Karmada's view")
	got.assertPassesOwnCheck(t)
}

func TestWatchesSurviveALostConnectionAndA410(t *testing.T) {
	var expired atomic.Bool
	got := trial{length: tapeLength, refuse: func(r livetest.Request) int {
		switch {
		case between(r, 121, 128):
			return http.StatusBadGateway
		case r.Cluster == "" && r.Resource == "deployments" && r.Verb == "watch" && r.At > 121*time.Second && !expired.Swap(true):
			return http.StatusGone
		}
		return 0
	}}.take(t)
	assert.True(t, slices.ContainsFunc(got.requests, func(r livetest.Request) bool {
		return r.Cluster == "" && r.Resource == "deployments" && r.Verb == "list" && r.At > 0
	}))
	assert.Equal(t, []string{"128 delete Deployment/default/new?"}, got.timeline("delete"), "only the new list shows that it is gone")
	assert.Len(t, got.timeline(outageKeys...), 2, "our own blindness is no member's outage")
	got.assertPassesOwnCheck(t)
}

func TestListStartsAnewWhenItsTokenExpires(t *testing.T) {
	var expired atomic.Bool
	got := trial{refuse: refusing(http.StatusGone, func(r livetest.Request) bool {
		return r.Resource == "deployments" && r.Query.Has("continue") && !expired.Swap(true)
	})}.take(t)
	assert.True(t, expired.Load())
	assert.Empty(t, got.warnings)
	assert.Equal(t, 4, strings.Count(string(got.files["manifests/deployment.apps.yaml"].Data), "\nkind: Deployment\n"))
}

func TestOutagesAreToldApart(t *testing.T) {
	lost := func(status int, from, until time.Duration) []string {
		picks := func(r livetest.Request) bool { return r.Cluster == "member3" && between(r, from, until) }
		got := trial{length: min((until+20)*time.Second, tapeLength), refuse: refusing(status, picks)}.take(t)
		got.load(t)
		return slices.DeleteFunc(got.timeline(outageKeys...), func(step string) bool { return strings.Contains(step, "member1") })
	}
	assert.Equal(t, []string{"3 disconnect member3?", "9 reconnect member3?"}, lost(http.StatusBadGateway, 3, 9))
	assert.Equal(t, []string{"3 disconnect {cluster: member3, mode: drop}?", "9 reconnect member3?"}, lost(http.StatusRequestTimeout, 3, 9))
	assert.Empty(t, lost(http.StatusBadGateway, 3, 130), "Karmada would have noticed")
}

func TestPoolsAreWhatAWorkloadCanTellApart(t *testing.T) {
	node := func(name, memory, more string) string {
		return fmt.Sprintf(`{"apiVersion":"v1","kind":"Node","spec":{%s},"status":{"allocatable":{"cpu":"4","memory":%q,"pods":"20","nvidia.com/gpu":"2"}},
			"metadata":{"name":%[3]q,"labels":{"kubernetes.io/hostname":%[3]q,"serial":%[3]q,"app":"yes"}}}`, more, memory, name)
	}
	other := `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"other","namespace":"kube-system"},
		"spec":{"nodeName":"gpu-a","containers":[{"resources":{"requests":{"cpu":"1","memory":"2Gi"}}}]}}`
	got := trial{length: 5 * time.Second, edit: adding(
		event(0, "member3", "ADDED", node("gpu-a", "16100Mi", "")), event(0, "member3", "ADDED", node("gpu-b", "16102Mi", "")),
		event(0, "member3", "ADDED", other), event(2, "member3", "MODIFIED", node("gpu-b", "16102Mi", `"unschedulable":true`)),
	)}.take(t)
	assert.Contains(t, string(got.scenario.Text),
		`{name: pool-1, count: 2, cpu: "4", memory: 16101Mi, pods: 20, resources: {nvidia.com/gpu: "2"}, used: {cpu: 500m, memory: 1Gi}, labels: {app: "yes"}}`)
	assert.Contains(t, string(got.scenario.Text), "taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]")
	assert.Equal(t, []string{"2 nodes {cluster: member3, pool: pool-3, count: 1}", "2 nodes {cluster: member3, pool: pool-1, count: 1}?"}, got.timeline())
	got.load(t)
}

func TestClustersJoinAndLeaveAndKeepTheirOwnQuotas(t *testing.T) {
	spare := func(labels, conditions string) string {
		return `{"apiVersion":"cluster.karmada.io/v1alpha1","kind":"Cluster","metadata":{"name":"spare","uid":"1","labels":{` + labels + `}},
			"spec":{"syncMode":"Push","region":"west"},"status":{"conditions":[` + conditions + `]}}`
	}
	quota := `{"apiVersion":"v1","kind":"ResourceQuota","metadata":{"name":"small","namespace":"default","uid":"2"},"spec":{"hard":{"pods":"4"}}}`
	got := trial{length: 9 * time.Second, edit: adding(
		event(0, "member3", "ADDED", quota), event(1, "", "ADDED", spare("", "")), event(2, "", "MODIFIED", spare(`"tier":"gold"`, "")),
		event(3, "", "MODIFIED", spare(`"tier":"gold"`, `{"type":"NetworkReady","status":"False"}`)), event(4, "", "DELETED", spare("", "")),
	)}.take(t)
	assert.Equal(t, []string{
		"0 createInMember {cluster: member3, manifests: [{apiVersion: v1, kind: ResourceQuota, m",
		"1 join spare", "2 patch {object: Cluster/spare, merge: {metadata: {labels: {tier: gold}}}}",
		`3 condition {cluster: spare, type: NetworkReady, status: "False"}`, "4 unjoin spare",
	}, got.timeline())
	_, err := got.load(t).Run()
	assert.NoError(t, err)
}

func TestInstallationComesFromTheHostAndThenFromSettings(t *testing.T) {
	manager := event(0, "", "ADDED", `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"karmada-controller-manager","namespace":"karmada-system"},
		"spec":{"template":{"spec":{"containers":[{"image":"karmada/karmada-controller-manager:v1.17.0",
		"args":["--kubeconfig=/etc/private","--feature-gates=Failover=true","--cluster-failure-threshold=10s"]}]}}}}`)
	got := trial{host: []livetest.Event{manager}, settings: []load.Setting{{Path: "karmada.featureGates.Failover", Value: "false"}}}.take(t)
	assert.Contains(t, string(got.scenario.Text),
		"karmada:\n  featureGates: {Failover: false}\n  flags: {controller-manager: {cluster-failure-threshold: 10s}}\n  version: v1.17.0\n")
	got.load(t)

	assert.ErrorContains(t, trial{host: []livetest.Event{}}.take(t).err, "no Deployment of Karmada's in karmada-system")
	assert.ErrorContains(t, trial{settings: []load.Setting{{Path: "karmada.featureGates.Failovr", Value: "true"}}}.take(t).err, `"Failover"`)
}

func TestAServerThatIsNoKarmadaIsRefused(t *testing.T) {
	plain := func([]livetest.Event) []livetest.Event {
		return []livetest.Event{event(0, "", "DISCOVERY", `{"kind":"APIGroupList","groups":[]}`)}
	}
	assert.ErrorContains(t, trial{edit: plain}.take(t).err, "is no Karmada control plane")
}
