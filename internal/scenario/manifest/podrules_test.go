package manifest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func podWith(spec string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: web, tenant: x}}, spec: {" + spec + "}}"
}

func apartBy(term string) string {
	return podWith("containers: [{name: a}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}")
}

func spreadBy(constraint string) string {
	return podWith("containers: [{name: a}], topologySpreadConstraints: [{topologyKey: zone, " + constraint + "}]")
}

func TestRulesThatAServerRefuses(t *testing.T) {
	for text, want := range map[string]string{
		apartBy("labelSelector: {}"): "[0].topologyKey: is required",
		apartBy("topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: in, values: [a]}]}"):              `"in" is not allowed`,
		apartBy("topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In}]}"):                           "values: is required",
		spreadBy("whenUnsatisfiable: DoNotSchedule"):                                                                          "maxSkew: 0 is out of range",
		spreadBy("maxSkew: 1, whenUnsatisfiable: DontSchedule"):                                                               `did you mean "DoNotSchedule"`,
		podWith("containers: [{name: a, ports: [{hostPort: 70000}]}]"):                                                        "hostPort: 70000 is out of range",
		"{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, preemptionPolicy: never}":               `"never" is not allowed`,
		"{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1, maxUnavailable: 1}}": "both set",
	} {
		file, err := source.FromBytes("in.yaml", []byte(text))
		require.NoError(t, err)
		assert.ErrorContains(t, NewReader(&api.Karmada{}, Options{}).Read(context.Background(), file).Problems.Err(), want)
	}
}

func readPod(t *testing.T, text string) *api.PodTemplate {
	return readText(t, text).Objects[0].(*api.Template).Pod
}

func TestLabelKeysNarrowATerm(t *testing.T) {
	term := readPod(t, apartBy("topologyKey: zone, labelSelector: {}, matchLabelKeys: [app, absent], mismatchLabelKeys: [tenant]")).Rules.AntiAffinity[0]
	selects := func(app, tenant string) bool {
		return term.Selects(&api.PodTemplate{Namespace: "default", Labels: map[string]string{"app": app, "tenant": tenant}}, nil)
	}
	assert.Equal(t, []bool{true, false, false}, []bool{selects("web", "y"), selects("web", "x"), selects("db", "y")})
}

func TestOnlySidecarsAmongInitContainersHoldPorts(t *testing.T) {
	pod := readPod(t, podWith(`containers: [{name: a, ports: [{containerPort: 1}]}], initContainers: [
		{name: b, ports: [{hostPort: 2}]}, {name: c, restartPolicy: Always, ports: [{hostPort: 3, hostIP: 0.0.0.0}]}]`))
	assert.Equal(t, []api.HostPort{{Port: 3, Protocol: "TCP"}}, pod.Rules.HostPorts)
}
