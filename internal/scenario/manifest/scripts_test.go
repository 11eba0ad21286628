package manifest_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
)

func customization(rule, script string) string {
	return fmt.Sprintf(`apiVersion: config.karmada.io/v1alpha1
kind: ResourceInterpreterCustomization
metadata: {name: c}
spec:
  target: {apiVersion: example.com/v1, kind: Widget}
  customizations:
    %s: {luaScript: %s}`, rule, script)
}

// block has its script's first line on line 9.
func block(rule, style, script string) string {
	head, _, _ := strings.Cut(customization(rule, ""), " {luaScript")
	return head + "\n      luaScript: " + style + "\n        " + strings.ReplaceAll(script, "\n", "\n        ") + "\n"
}

func TestAScriptThatDoesNotCompileIsRefusedAtItsLine(t *testing.T) {
	const script = "local a =\n1\n\n\nfunction Retain()\n  return +\nend"
	for text, want := range map[string]string{
		block("retention", "|", script):                       "in.yaml:14",
		block("retention", ">-", script):                      "in.yaml:14",
		"---\n# x\n" + block("retention", ">", "\n"+script):   "in.yaml:17",
		customization("retention", fmt.Sprintf("%q", script)): "in.yaml:7",
	} {
		problems := read(t, at(t, "v1.18"), text).Problems
		require.Len(t, problems, 1, text)
		assert.Equal(t, want, problems[0].Position.String(), text)
		assert.Contains(t, problems[0].Cause, `retention.luaScript: syntax error near "+"`)
	}
	assert.Contains(t, refusal(t, at(t, "v1.18"), customization("health", "x")), `unknown field "health"`)
}

func ask(reader *manifest.Reader, operation api.Operation, body string, question api.Question) *api.Answer {
	return reader.Run(&api.Script{Operation: operation, Text: "function " + operation.Function() + "(o, p) " + body + " end"}, question)
}

func TestAnswersAreRememberedByWhatAScriptCanSee(t *testing.T) {
	reader := at(t, "v1.18")
	web := api.Subject{Template: one[api.Template](t, reader, deployment(smallPod)), Replicas: 3, Generation: 1}
	later := web
	later.Generation++
	for body, same := range map[string]bool{"return o.spec.replicas": true, "return o.metadata.generation": false, "return os.time() % 9": false} {
		script := &api.Script{Text: "function GetReplicas(o) " + body + " end"}
		first := reader.Run(script, api.Question{Object: web, Now: time.Unix(1, 0)})
		require.Nil(t, first.Failure)
		assert.Same(t, first, reader.Run(script, api.Question{Object: web, Now: time.Unix(1, 5)}))
		assert.Equal(t, same, first == reader.Run(script, api.Question{Object: later, Now: time.Unix(2, 0)}), body)
	}
}

func TestWhatGetReplicasGives(t *testing.T) {
	reader := at(t, "v1.18")
	pod := "template: {spec: {nodeSelector: {Name: x}, containers: [{name: a, resources: {limits: {cpu: 0.5, memory: 1024Mi, a.io/gpu: 2}}}]}}"
	web := one[api.Template](t, reader, deployment(pod))
	question := api.Question{Object: api.Subject{Template: web, Replicas: 3}}
	answer := ask(reader, api.InterpretReplica, `local needs = require("kube").accuratePodRequirements(o.spec.template)
		assert(needs.resourceRequest.cpu == "500m" and needs.resourceRequest.memory == "1Gi")
		return o.spec.replicas + 0.9, needs`, question)
	require.Nil(t, answer.Failure)
	assert.EqualValues(t, 3, answer.Replicas)
	assert.Equal(t, web.Requirements.Request, answer.Requirements.Request)
	assert.Equal(t, map[string]string{"Name": "x"}, answer.Requirements.NodeSelector)

	for body, want := range map[string]string{
		"return '3'":   "returns string where Karmada needs a number",
		"return -1":    "it gives -1 replicas",
		"return 0 / 0": "NaN",
		"return 1, {resourceRequest = {cpu = 'much'}}": "expected a quantity",
	} {
		assert.ErrorContains(t, ask(reader, api.InterpretReplica, body, question).Failure, want)
	}
}

func TestARevisionThatChangesOnlyTheCountKeepsItsTemplate(t *testing.T) {
	reader := at(t, "v1.18")
	web := one[api.Template](t, reader, deployment(smallPod))
	question := api.Question{Object: api.Subject{Template: web, Replicas: 3, Generation: 2}, Share: 2}
	counted := ask(reader, api.ReviseReplica, "o.spec.replicas = p; return o", question)
	assert.Same(t, web, counted.Template)
	assert.EqualValues(t, 2, counted.Replicas)

	told := ask(reader, api.ReviseReplica, "o.spec.template.spec.containers[1].args = {'--peers=' .. p}; return o", question)
	assert.NotEqual(t, web.Pod.Revision, told.Template.Pod.Revision)
	assert.EqualValues(t, 3, told.Replicas)
	assert.ErrorContains(t, ask(reader, api.ReviseReplica, "o.spec.replicas = 'two'; return o", question).Failure, "a member would refuse")
	assert.ErrorContains(t, ask(reader, api.ReviseReplica, "return o.spec", question).Failure, "returns no object")
}

func TestReflectedStatuses(t *testing.T) {
	reader := at(t, "v1.18")
	noneReady := api.Progress{ObservedGeneration: 4, Desired: 2, Replicas: 2, Updated: 2}
	for kind, want := range map[string]string{
		"Deployment":  `{"generation":4,"observedGeneration":4,"replicas":2,"resourceTemplateGeneration":3,"unavailableReplicas":2,"updatedReplicas":2}`,
		"StatefulSet": `{"availableReplicas":0,"currentReplicas":2,"generation":4,"replicas":2,"resourceTemplateGeneration":3,"updatedReplicas":2}`,
		"ReplicaSet":  `{"generation":4,"observedGeneration":4,"replicas":2,"resourceTemplateGeneration":3}`,
	} {
		template := one[api.Template](t, reader, object("apps/v1", kind, smallPod))
		status := reader.ReflectStatus(api.Subject{Template: template, Generation: 4, TemplateGeneration: 3, IsCopy: true, Progress: noneReady})
		assert.Equal(t, want, status.JSON)
		found, err := reader.Find(status, "n{ .replicas }")
		assert.NoError(t, err)
		assert.Equal(t, "n2", found)
		_, err = reader.Find(status, "{.readyReplicas}")
		assert.Error(t, err)
	}
	settings := one[api.Template](t, reader, "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}")
	assert.Nil(t, reader.ReflectStatus(api.Subject{Template: settings, IsCopy: true}))
}

func TestAggregationSeesEachItemAndTheLastStatus(t *testing.T) {
	reader := at(t, "v1.18")
	widget := one[api.Template](t, reader, object("example.com/v1", "Widget", ""))
	answer := ask(reader, api.AggregateStatus, `o.status.readyReplicas = 0
		for _, item in ipairs(p) do
			o.status[item.clusterName] = item.health
			if item.applied then o.status.readyReplicas = o.status.readyReplicas + item.status.up end
		end
		return o`, api.Question{
		Object: api.Subject{Template: widget, Aggregated: &api.Status{JSON: `{"kept":true}`}},
		Items:  []api.StatusItem{{Cluster: "a", Health: "Healthy", Applied: true, Status: &api.Status{JSON: `{"up":3}`}}, {Cluster: "b", Health: "Unknown"}},
	})
	require.Nil(t, answer.Failure)
	assert.Equal(t, `{"a":"Healthy","b":"Unknown","kept":true,"readyReplicas":3}`, answer.Status.JSON)
	assert.EqualValues(t, 3, answer.Status.Ready)
}

func TestARayServiceSharesItsWorkersInProportion(t *testing.T) {
	reader := at(t, "v1.18")
	for sizes, want := range map[string][]int32{"3, 1": {1, 2, 0}, "1, 3": {1, 1, 1}, "0, 0, 0": {1, 1, 1, 0}} {
		groups := "{replicas: " + strings.ReplaceAll(sizes, ", ", "}, {replicas: ") + "}"
		service := one[api.Template](t, reader, object("ray.io/v1", "RayService", "rayClusterConfig: {headGroupSpec: {}, workerGroupSpecs: ["+groups+"]}"))
		revised, err := reader.Override(service, 3, nil)
		require.NoError(t, err)
		var got []int32
		for _, component := range revised.Components {
			got = append(got, component.Replicas)
		}
		assert.Equal(t, want, got, sizes)
	}
}

func TestDependenciesOfBundledKinds(t *testing.T) {
	const pod = "{spec: {serviceAccountName: runner}}"
	for _, c := range []struct{ apiVersion, kind, spec, want string }{
		{"apps.kruise.io/v1alpha1", "AdvancedCronJob", "template: {broadcastJobTemplate: {spec: {template: " + pod + "}}}", "[ServiceAccount/default/runner]"},
		{"ray.io/v1", "RayJob", "submitterPodTemplate: " + pod, "[ServiceAccount/default/runner]"},
		{"helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", "valuesFrom: [{kind: ConfigMap, name: v}], kubeConfig: {secretRef: {name: k}}", "[ConfigMap/default/v Secret/default/k]"},
		{"source.toolkit.fluxcd.io/v1beta2", "HelmRepository", "secretRef: {name: s}, certSecretRef: {name: unread}", "[Secret/default/s]"},
		{"source.toolkit.fluxcd.io/v1beta2", "OCIRepository", "secretRef: {name: s}, serviceAccountName: ''", "[Secret/default/s]"},
		{"source.toolkit.fluxcd.io/v1beta2", "OCIRepository", "secretRef: {name: s}", "needs a spec.serviceAccountName"},
	} {
		template := one[api.Template](t, at(t, "v1.18"), object(c.apiVersion, c.kind, c.spec))
		assert.Contains(t, cmp.Or(template.DependenciesFault, fmt.Sprint(template.Dependencies)), c.want, c.kind)
	}
}
