package scenarios_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

var (
	advisedFleets = flag.Int("fleets", 1, "how many random fleets to advise on")
	largestCure   = flag.Int("combine", 2, "the size up to which all combinations of changes are played against the advice")
)

// option is one way to change a small fleet. Options of one knob rule each other out.
type option struct {
	knob     string
	size     int
	settings []scenarios.Setting
}

func setTo(path string, values ...string) (options []option) {
	for _, value := range values {
		options = append(options, option{path, 1, []scenarios.Setting{{Path: path, Value: value}}})
	}
	return options
}

const (
	byRoom    = "{replicaSchedulingType: Divided, replicaDivisionPreference: Weighted, weightPreference: {dynamicWeight: AvailableReplicas}}"
	twoTerms  = "clusterAffinities: [{affinityName: first, clusterNames: [a]}, {affinityName: second, clusterNames: [b, c]}]"
	taintDown = `{apiVersion: policy.karmada.io/v1alpha1, kind: ClusterTaintPolicy, metadata: {name: down}, spec: {` +
		`addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}], ` +
		`removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}], taints: [{key: down, effect: NoExecute}]}}`
)

// smallFleet draws a scenario, and lists the changes that its owner might try without advice.
func smallFleet(seed uint64) (text string, options []option) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	text = fmt.Sprintf("karmada: {featureGates: {Failover: %s}, flags: {enable-no-execute-taint-eviction: true, allow-no-execute-taint-policy: true, "+
		"resource-eviction-rate: %s}}\ntiming: {podStartup: 15s}\nclusters:\n", pick("true", "true", "false"), pick("0.5", "0.02"))
	options = slices.Concat(
		setTo("karmada.featureGates.Failover", "true"), setTo("karmada.flags.resource-eviction-rate", "10"),
		setTo("karmada.flags.cluster-failure-threshold", "5s", "20s", "60s"), setTo("karmada.flags.cluster-success-threshold", "5s"),
	)
	for i, name := range []string{"a", "b", "c"} {
		nodes := []int{4, 1 + random.IntN(3), 1}[i]
		text += fmt.Sprintf("- {name: %s, region: %s, nodes: {count: %d, cpu: 4}}\n", name, []string{"east", "west", "west"}[i], nodes)
		for more := 1; more <= 3; more++ {
			added := setTo("clusters."+name+".nodes.count", fmt.Sprint(nodes+more))[0]
			added.size = more
			options = append(options, added)
		}
	}
	text += "manifests:\n- " + taintDown + "\n"
	for _, name := range []string{"web", "api"}[:1+random.IntN(2)] {
		rest := fmt.Sprintf("clusterTolerations: [{key: down, operator: Exists, effect: NoExecute, tolerationSeconds: %s}]", pick("0", "30", "120", "300"))
		text += fmt.Sprintf(`- {apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: %[2]s, selector: {matchLabels: {app: %[1]s}},
   template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: app, resources: {requests: {cpu: 2}}}]}}}}
- {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: %[1]s}, spec: {
   resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: %[1]s}], placement: {%[3]s, %[4]s, replicaScheduling: %[5]s}}}
`, name, pick("2", "4"), pick(twoTerms, twoTerms, "clusterAffinity: {clusterNames: [a]}"), rest, byRoom)
		placement := "manifests.PropagationPolicy/" + name + ".spec.placement"
		spread := "{spreadConstraints: [{spreadByField: region, minGroups: 2, maxGroups: 2}, {spreadByField: cluster, minGroups: 2, maxGroups: 2}], " + rest
		options = slices.Concat(options,
			setTo(placement, "{"+twoTerms+", "+rest+", replicaScheduling: "+byRoom+"}", spread+", replicaScheduling: "+byRoom+"}", spread+"}"),
			setTo(placement+".clusterTolerations.0.tolerationSeconds", "0", "20", "45", "60", "90"))
	}
	text += fmt.Sprintf("objectives:\n- {name: loss, lose: [{cluster: a}], %s: '<= %s'}\n", pick("downtimeSeconds", "recoverySeconds"), pick("60", "100", "150"))
	if blip := pick("", "20s", "45s", "60s"); blip != "" {
		text += "- {name: blip, disconnect: [{cluster: a}], for: " + blip + ", churn: {created: 0}}\n"
	}
	return text, options
}

func passesDrill(t *testing.T, text string, settings []scenarios.Setting, firstSeed uint64, seeds ...int) bool {
	s, err := scenarios.Parse("fleet.yaml", []byte(text), settings...)
	require.NoError(t, err)
	for _, count := range seeds {
		drill, err := s.WithSeed(firstSeed).Drill(t.Context(), scenarios.DrillOptions{Seeds: count})
		require.NoError(t, err)
		if !drill.OK() {
			return false
		}
	}
	return true
}

// smallerCure plays every combination of options up to a size.
func smallerCure(t *testing.T, text string, chosen []scenarios.Setting, options []option, size int) (cure []scenarios.Setting, found bool) {
	if passesDrill(t, text, chosen, 1, 1, 10, 300) {
		return chosen, true
	}
	for i, o := range options {
		others := slices.DeleteFunc(slices.Clone(options[i+1:]), func(other option) bool { return other.knob == o.knob })
		if o.size <= size {
			if cure, found := smallerCure(t, text, slices.Concat(chosen, o.settings), others, size-o.size); found {
				return cure, true
			}
		}
	}
	return nil, false
}

func sizeOf(t *testing.T, changes []reports.AdvisedChange) (size int, settings []scenarios.Setting) {
	for _, change := range changes {
		old, now := 0, 1
		if strings.HasSuffix(change.Path, ".count") {
			require.NoError(t, json.Unmarshal(change.Old, &old))
			require.NoError(t, json.Unmarshal(change.New, &now))
		}
		size += now - old
		settings = append(settings, scenarios.Setting{Path: change.Path, Value: string(change.New)})
	}
	return size, settings
}

func TestNoCombinationIsSmallerThanTheAdvice(t *testing.T) {
	for seed := range uint64(*advisedFleets) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			text, options := smallFleet(seed)
			s, err := scenarios.Parse("fleet.yaml", []byte(text))
			require.NoError(t, err)
			advice, err := s.Advise(t.Context(), scenarios.AdviseOptions{})
			require.NoError(t, err)
			size, settings := sizeOf(t, advice.Changes())
			if !advice.OK() {
				size = *largestCure + 1
			} else {
				require.True(t, passesDrill(t, text, settings, 1, 10), text)
			}
			if size > 0 {
				cure, found := smallerCure(t, text, nil, options, min(size-1, *largestCure))
				require.False(t, found, "%v is smaller for\n%s", cure, text)
			}
		})
	}
}
