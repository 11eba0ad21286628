package release

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
)

var lastKnown = newest[len(newest)-1]

func resolve(t *testing.T, name string) *api.Karmada {
	t.Helper()
	k, err := Resolve(name)
	require.NoError(t, err)
	return &k
}

func TestEveryBehaviourIsInTheTableOnce(t *testing.T) {
	oldest, latest := reflect.ValueOf(resolve(t, "v1.14.0").Behaviours), reflect.ValueOf(resolve(t, lastKnown.line()).Behaviours)
	require.Equal(t, oldest.NumField(), len(behaviours))
	for field := range oldest.Type().Fields() {
		assert.False(t, oldest.FieldByIndex(field.Index).Bool(), field.Name)
		assert.True(t, latest.FieldByIndex(field.Index).Bool(), field.Name)
	}
}

func TestEveryModelledGateIsInTheTable(t *testing.T) {
	for field := range reflect.TypeFor[api.Gates]().Fields() {
		assert.Contains(t, GateNames(), field.Name)
	}
}

func TestEveryBehaviourNamesItsPullRequests(t *testing.T) {
	for _, b := range behaviours {
		if assert.NotEmpty(t, b.pullRequests, b.name) {
			assert.Positive(t, b.pullRequests[0], b.name)
			assert.IsIncreasing(t, b.pullRequests, b.name)
		}
	}
}

func TestEveryBackportIsToAKnownPatchOfAnOlderLine(t *testing.T) {
	for _, b := range behaviours {
		for _, backport := range b.backports {
			assert.Contains(t, Versions(), backport.String(), b.name)
			assert.Less(t, backport.minor, b.from, b.name)
		}
	}
}

func TestBackports(t *testing.T) {
	for name, want := range map[string]bool{"v1.14": false, "v1.15.7": false, "v1.15.8": true, "v1.15": true, "v1.16.0": false, "1.17.2": true, "v1.18.0": true} {
		assert.Equal(t, want, resolve(t, name).Behaviours.ShortageIsUnschedulable, name)
	}
}

func TestFixedInNamesTheNearestLaterReleaseWithTheFix(t *testing.T) {
	for name, want := range map[string]string{"v1.14": "v1.15.8", "v1.15.7": "v1.15.8", "v1.16.0": "v1.16.5", "v1.17.2": ""} {
		assert.Equal(t, want, resolve(t, name).FixedIn["ShortageIsUnschedulable"], name)
	}
	assert.Equal(t, "v1.17.0", resolve(t, "v1.16").FixedIn["FlinkFieldsOptional"])
}

func TestDefaults(t *testing.T) {
	k := resolve(t, "")
	assert.Equal(t, "v1.18", k.Version)
	assert.Equal(t, api.Gates{GracefulEviction: true, PropagateDeps: true, CustomizedClusterResourceModeling: true, ControllerPriorityQueue: true}, k.Gates)
	assert.Equal(t, api.RetryFlags{BaseDelay: 5 * time.Millisecond, MaxDelay: 1000 * time.Second, Bucket: api.RateLimit{QPS: 10, Burst: 100}}, k.Scheduler.Retry)
	assert.Equal(t, 40*time.Second, k.Agent.LeaseDuration)
	assert.False(t, k.Manager.NoExecuteEviction)
	assert.True(t, k.Manager.Disabled["hpaScaleTargetMarker"])
	assert.False(t, k.Manager.Disabled["execution"])
	assert.True(t, resolve(t, "v1.19").Gates.PriorityBasedScheduling)
	assert.EqualValues(t, 300, resolve(t, "v1.14").Webhook.NotReadyTolerationSeconds)
}

// otherValue is a valid value that is not the flag's default.
func otherValue(f *flag) string {
	if special, ok := map[string]string{
		"controllers": "*,-execution", "plugins": "*,-ClusterLocality", "no-execute-taint-eviction-purge-mode": "Directly",
		gatesFlag: "", "skipped-propagating-apis": "apps",
	}[f.name]; ok {
		return special
	}
	_, notDuration := time.ParseDuration(f.standard)
	switch {
	case f.standard == "true":
		return "false"
	case f.standard == "false":
		return "true"
	case notDuration == nil:
		return "77s"
	case strings.HasPrefix(f.standard, "0."):
		return "0.77"
	}
	return "77"
}

func withoutFunctions(k *api.Karmada) api.Karmada {
	plain := *k
	plain.Manager.Skips = nil
	return plain
}

func TestEveryFlagChangesTheModelWarnsOrIsHarmless(t *testing.T) {
	for i := range flags {
		f := &flags[i]
		v := version{minor: max(f.from, 14)}.line()
		for _, component := range f.of.names() {
			k := resolve(t, v)
			warnings, err := SetFlag(k, component, f.name, otherValue(f))
			require.NoError(t, err, f.name)
			changed := !reflect.DeepEqual(withoutFunctions(resolve(t, v)), withoutFunctions(k))
			assert.Equal(t, f.effect == modelled, changed, "%s of %s", f.name, component)
			if f.effect == modelled || f.effect == harmless {
				assert.Empty(t, warnings, f.name)
				continue
			}
			require.Len(t, warnings, 1, f.name)
			assert.Equal(t, map[effect]string{obsolete: "flag-obsolete", notModelled: "flag-not-modelled"}[f.effect], warnings[0].Code)
			assert.Contains(t, warnings[0].Message, f.name)
		}
	}
}

func TestEveryGateChangesTheModelWarnsOrIsAboutLogging(t *testing.T) {
	for _, g := range gates {
		k := resolve(t, lastKnown.line())
		before := k.Gates
		warnings, err := SetGate(k, g.name, !g.defaultIn(lastKnown))
		require.NoError(t, err)
		if field := reflect.ValueOf(k.Gates).FieldByName(g.name); field.IsValid() {
			assert.NotEqual(t, reflect.ValueOf(before).FieldByName(g.name).Bool(), field.Bool(), g.name)
			assert.Empty(t, warnings, g.name)
		} else if !strings.Contains(g.name, "Logging") {
			require.Len(t, warnings, 1, g.name)
			assert.Contains(t, warnings[0].Message, g.name)
		}
	}
}

func TestAFlagGoesToEveryComponentOrToOne(t *testing.T) {
	k := resolve(t, "v1.17")
	for _, setting := range [][3]string{{"", "kube-api-qps", "7"}, {"scheduler", "kube-api-qps", "100"}, {"", "cluster-lease-duration", "1m"}, {"", "resync-period", "0"}} {
		warnings, err := SetFlag(k, setting[0], setting[1], setting[2])
		require.NoError(t, err)
		assert.Empty(t, warnings)
	}
	assert.Equal(t, []float64{7, 7, 7, 100}, []float64{k.Manager.KubeAPI.QPS, k.Agent.KubeAPI.QPS, k.Descheduler.KubeAPI.QPS, k.Scheduler.KubeAPI.QPS})
	assert.Equal(t, time.Minute, k.Agent.LeaseDuration)
}

func TestParseArgs(t *testing.T) {
	k := resolve(t, "v1.18")
	warnings, err := ParseArgs(k, "controller-manager", strings.Fields(`/bin/karmada-controller-manager --kubeconfig /etc/config -v=4
		--feature-gates=WorkloadAffinity=false,AllAlpha=true,AllBeta=true --enable-no-execute-taint-eviction --cluster_failure_threshold 1m
		--controllers=-execution,*,hpaScaleTargetMarker`))
	require.NoError(t, err)
	assert.Len(t, warnings, 1, "one for each alpha gate that is not modelled")
	assert.True(t, k.Gates.Failover && k.Gates.PriorityBasedScheduling && k.Manager.NoExecuteEviction)
	assert.False(t, k.Gates.WorkloadAffinity)
	assert.Equal(t, time.Minute, k.Manager.FailureThreshold)
	assert.Equal(t, map[string]bool{"certRotation": true, "deploymentReplicasSyncer": true, "execution": true}, k.Manager.Disabled)
}

func TestSkippedObjects(t *testing.T) {
	k := resolve(t, "v1.18")
	_, err := SetFlag(k, "", "skipped-propagating-apis", "batch;networking.k8s.io/v1;apps/v1/DaemonSet,StatefulSet;v1/Secret")
	require.NoError(t, err)
	for object, want := range map[[3]string]bool{
		{"batch/v1", "Job", "a"}: true, {"networking.k8s.io/v1", "Ingress", "a"}: true, {"apps/v1", "StatefulSet", "a"}: true,
		{"v1", "Secret", "a"}: true, {"v1", "ConfigMap", "kube-system"}: true,
		{"apps/v1", "Deployment", "a"}: false, {"v1", "ConfigMap", "my-kube-system"}: false,
	} {
		assert.Equal(t, want, k.Manager.Skips(&api.Meta{APIVersion: object[0], Ref: api.Ref{Kind: object[1], Namespace: object[2]}}), object)
	}
}

func TestBadInput(t *testing.T) {
	for name, want := range map[string]string{
		"v1.99":   `did you mean "` + lastKnown.line() + `"`,
		"v1.13":   `did you mean "v1.14"`,
		"v1.18.9": `"v1.18.2"`,
		"latest":  "v1.14 to " + lastKnown.line(),
	} {
		_, err := Resolve(name)
		assert.ErrorContains(t, err, want, name)
	}
	for args, want := range map[string]string{
		"scheduler --kube-api-qs=1":                                        "kube-api-qps",
		"schedular --v=1":                                                  "scheduler",
		"scheduler --graceful-eviction-timeout=1m":                         "give it to controller-manager",
		"scheduler --kube-api-qps=NaN":                                     "write a number",
		"scheduler --kube-api-burst":                                       "has no value",
		"scheduler --plugins=*,-TaintTolerations":                          `"TaintToleration"`,
		"scheduler --feature-gates=Failovr=true":                           `"Failover"`,
		"scheduler --feature-gates=Failover":                               "write Failover=true",
		"scheduler --feature-gates=WorkloadAffinity=true":                  "it came with v1.17",
		"controller-manager --failover-eviction-timeout=1m":                "removed after v1.14",
		"controller-manager --cluster-monitor-period=0s":                   "write a duration",
		"controller-manager --no-execute-taint-eviction-purge-mode=Direct": `"Directly"`,
		"controller-manager --skipped-propagating-namespaces=(":            "not a regular expression",
		"controller-manager --enable-no-execute-taint-eviction true":       `"true" is not a flag`,
	} {
		words := strings.Fields(args)
		_, err := ParseArgs(resolve(t, "v1.16"), words[0], words[1:])
		assert.ErrorContains(t, err, want, args)
	}
}
