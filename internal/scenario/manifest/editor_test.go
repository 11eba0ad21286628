package manifest_test

import (
	"encoding/json"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func patchOf(t *testing.T, text string) []byte {
	t.Helper()
	node, err := source.Parse("patch", []byte(text))
	require.NoError(t, err)
	return source.JSON(node)
}

func merge[T api.Object](t *testing.T, reader *manifest.Reader, live T, patch string) T {
	t.Helper()
	merged, err := reader.Merge(live, patchOf(t, patch))
	require.NoError(t, err)
	return merged.(T)
}

func overriders(t *testing.T, reader *manifest.Reader, rules ...string) []*api.Overriders {
	t.Helper()
	var all []*api.Overriders
	for _, rule := range rules {
		all = append(all, one[api.OverridePolicy](t, reader, "\n"+overrideRule(rule)).Rules[0].Overriders)
	}
	return all
}

func TestMergeHonoursWhatTheModelHasChanged(t *testing.T) {
	reader := at(t, "v1.18")
	original := one[api.Template](t, reader, deployment("replicas: 2, "+smallPod))
	live := *original
	live.Replicas, live.Labels = 7, map[string]string{"added": "later"}
	merged := merge(t, reader, &live, "{spec: {minReadySeconds: 3}}")
	assert.Equal(t, int32(7), merged.Replicas)
	assert.Equal(t, live.Labels, merged.Labels)
	assert.Equal(t, 3*time.Second, merged.Rollout.MinReady)
	assert.Equal(t, original.Pod.Revision, merged.Pod.Revision)
	assert.Equal(t, original.Position, merged.Position)
	assert.Equal(t, int32(2), merge(t, reader, original, "{spec: {minReadySeconds: 3}}").Replicas)

	autoscaler := *one[api.FederatedHPA](t, reader, federatedHPA(""))
	autoscaler.Spec.MinReplicas = 4
	bounds := merge(t, reader, &autoscaler, "{spec: {maxReplicas: 20}}").Spec
	assert.Equal(t, []int32{4, 20}, []int32{bounds.MinReplicas, bounds.MaxReplicas})
}

func TestMergeOfAClusterWithNoDocument(t *testing.T) {
	reader := at(t, "v1.18")
	live := &api.Cluster{
		Meta: api.Meta{Ref: api.Ref{Kind: "Cluster", Name: "north"}, Labels: map[string]string{"env": "prod"}},
		Spec: api.ClusterSpec{Pull: true, ResourceModels: manifest.DefaultResourceModels(), Taints: []api.Taint{{Key: "a", Effect: api.NoExecute, TimeAdded: time.Unix(90, 0).UTC()}}},
	}
	merged := merge(t, reader, live, "{metadata: {labels: {env: null, tier: gold}}}")
	assert.Equal(t, map[string]string{"tier": "gold"}, merged.Labels)
	assert.Equal(t, live.Spec, merged.Spec)

	later := *live
	later.Status.Conditions = []api.Condition{{Type: "Ready", Status: "False"}}
	assert.Equal(t, later.Status, merge(t, reader, &later, "{metadata: {labels: {env: null, tier: gold}}}").Status)
	assert.Nil(t, merge(t, reader, live, "{spec: {resourceModels: null}}").Spec.ResourceModels)
}

func TestMergeOfABinding(t *testing.T) {
	reader := at(t, "v1.18")
	live := *readExport(t, reader).binding
	live.Document = nil
	suspended := merge(t, reader, &live, "{spec: {suspension: {scheduling: true}}}")
	want := live
	want.Spec.SchedulingSuspended = true
	assert.Equal(t, &want, suspended)

	spec := merge(t, reader, suspended, `{spec: {suspension: null, gracefulEvictionTasks: null, clusters: [{name: west, replicas: 1}],
		rescheduleTriggeredAt: "2026-06-01T00:00:00Z"}}`).Spec
	assert.False(t, spec.SchedulingSuspended)
	assert.Nil(t, spec.EvictionTasks)
	assert.Equal(t, []api.TargetCluster{{Name: "west", Replicas: 1}}, spec.Clusters)
	assert.Equal(t, time.June, spec.RescheduleTriggeredAt.Month())

	for patch, want := range map[string]string{
		"{spec: {replicas: 1}}":                     "a patch of a binding can set",
		"{spec: {suspension: {dispatching: true}}}": "patch the policy instead",
		"{metadata: {name: other}}":                 "cannot be changed",
	} {
		_, err := reader.Merge(&live, patchOf(t, patch))
		assert.ErrorContains(t, err, want)
	}
}

func TestAnEmptyPatchChangesNothing(t *testing.T) {
	for _, version := range []string{"v1.14", "v1.19"} {
		reader := at(t, version)
		for _, text := range everyKind {
			live := read(t, reader, text).Objects[0]
			assert.Equal(t, live.Metadata().Content, merge(t, reader, live, "{}").Metadata().Content, text)
		}
	}
}

func TestRefusedUpdates(t *testing.T) {
	reader := at(t, "v1.18")
	for _, c := range []struct{ text, patch, want string }{
		{policy(""), "{spec: {schedulerName: other}}", "PropagationPolicy/default/web: spec.schedulerName cannot be changed"},
		{policy(""), "{metadata: {name: other}}", "name and namespace cannot be changed"},
		{policy(""), "[1]", "a merge patch must be a mapping"},
		{applicationFailover(""), "{spec: {failover: {application: {purgeMode: Directly}}}}", "in a patch set it to null"},
		{deployment("selector: {matchLabels: {a: b}}"), "{spec: {selector: {matchLabels: {a: c}}}}", "spec.selector cannot be changed"},
		{object("batch/v1", "Job", smallPod), "{spec: {template: {spec: {hostname: a}}}}", "Job/default/web: spec.template cannot be changed"},
		{deployment(smallPod), "{spec: {strategy: {type: Recreate}}}", "spec.strategy.rollingUpdate: cannot go with the type Recreate"},
		{"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: true}", "{data: {a: b}}", "data cannot be changed"},
	} {
		merged, err := reader.Merge(read(t, reader, c.text).Objects[0], patchOf(t, c.patch))
		require.ErrorContains(t, err, c.want)
		assert.Nil(t, merged)
	}
}

func TestTryPatchPlacesWhatThePatchBringsOn(t *testing.T) {
	reader, step := at(t, "v1.18"), api.Position{File: "scenario.yaml", Line: 12}
	live := one[api.Template](t, reader, deployment("template: {spec: {nodeName: a}}"))
	warnings := reader.TryPatch(step, live, patchOf(t, "{spec: {template: {spec: {schedulingGates: [{name: a}]}}}}")).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0].Message, "scenario.yaml:12: Deployment/default/web: a pod's schedulingGates")
	assert.ErrorContains(t, reader.TryPatch(step, live, patchOf(t, "{spec: {replicas: -1}}")).Problems, "scenario.yaml:12: Deployment/default/web: spec.replicas")
}

func TestOverriddenReplicasAndRequestsAreReadAgain(t *testing.T) {
	reader := at(t, "v1.18")
	template := one[api.Template](t, reader, deployment(smallPod))
	override := func(rules ...string) *api.Template {
		result, err := reader.Override(template, 4, overriders(t, reader, rules...))
		require.NoError(t, err)
		return result
	}
	labelled := override("labelsOverrider: [{operator: add, value: {a/b: c}}, {operator: replace, value: {absent: x}}]")
	assert.Equal(t, map[string]string{"a/b": "c"}, labelled.Labels)
	for _, same := range []*api.Template{override(), labelled} {
		assert.Equal(t, int32(4), same.Replicas)
		assert.Equal(t, template.Pod.Revision, same.Pod.Revision)
		assert.Equal(t, template.Content, same.Content)
	}
	changed := override(
		"plaintext: [{operator: replace, path: /spec/replicas, value: 5}]",
		"plaintext: [{operator: replace, path: /spec/replicas, value: 9}, {operator: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 2}]")
	assert.Equal(t, int32(9), changed.Replicas)
	assert.Equal(t, int64(2000), changed.Pod.Needs.Request.MilliCPU)
	assert.NotEqual(t, template.Pod.Revision, changed.Pod.Revision)

	// The manifest lacks this field, but the control plane has filled it in.
	pulled := override("plaintext: [{operator: replace, path: /spec/template/spec/containers/0/imagePullPolicy, value: Always}]")
	assert.NotEqual(t, template.Pod.Revision, pulled.Pod.Revision)
}

func TestOverridersApplyInKarmadasOrder(t *testing.T) {
	reader := at(t, "v1.18")
	template := one[api.Template](t, reader, `{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: app, image: "app:1", args: [-q, -v]}]}}`)
	result, err := reader.Override(template, 1, overriders(t, reader, `
		plaintext: [{operator: add, path: /spec/containers/0/command/-, value: last}],
		fieldOverrider: [{fieldPath: /metadata/annotations/settings, yaml: [{operator: replace, subPath: /level, value: 2}]}],
		annotationsOverrider: [{operator: add, value: {settings: "level: 1"}}],
		argsOverrider: [{containerName: app, operator: remove, value: [-q]}, {containerName: other, operator: add, value: [-x]}],
		commandOverrider: [{containerName: app, operator: add, value: [first]}],
		imageOverrider: [{component: Tag, operator: replace, value: "2", predicate: {path: /spec/containers/0/image}}]`))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"settings": `{"level":2}`}, result.Annotations)
	assert.Contains(t, string(result.Document.JSON()), `{"args":["-v"],"command":["first","last"],"image":"app:2",`)
}

func TestImageOverrides(t *testing.T) {
	const digest = "sha256:0123456789abcdef0123456789abcdef"
	reader := at(t, "v1.18")
	for _, c := range []struct{ image, component, operator, value, want string }{
		{"shop/app:1", "Registry", "replace", "eu.example.com", "eu.example.com/shop/app:1"},
		{"example.com:5000/app:1", "Registry", "remove", "", "app:1"},
		{"example.com/app", "Registry", "add", ":5000", "example.com:5000/app"},
		{"localhost/shop/app:1", "Repository", "replace", "web", "localhost/web:1"},
		{"app:1", "Tag", "add", "-arm", "app:1-arm"},
		{"app:1", "Tag", "replace", digest, "app@" + digest},
		{"app@" + digest, "Tag", "remove", "", "app"},
		{"app:1", "Tag", "replace", "not a tag", "app:1"},
	} {
		template := one[api.Template](t, reader, deployment("template: {spec: {containers: [{name: a, image: '"+c.image+"'}]}}"))
		result, err := reader.Override(template, 1, overriders(t, reader, fmt.Sprintf("imageOverrider: [{component: %s, operator: %s, value: '%s'}]", c.component, c.operator, c.value)))
		require.NoError(t, err)
		assert.Equal(t, c.want, result.Pod.Containers[0].Image)
	}
}

func TestAFailedOverrideNamesItsRule(t *testing.T) {
	reader := at(t, "v1.18")
	template := one[api.Template](t, reader, deployment(smallPod))
	for rule, want := range map[string]string{
		"plaintext: [{operator: replace, path: /spec/absent, value: 1}]":                         "in.yaml:2: Deployment/default/web: plaintext: cannot replace /spec/absent",
		"fieldOverrider: [{fieldPath: /spec/replicas, json: [{operator: remove, subPath: /a}]}]": "no text at /spec/replicas",
	} {
		_, err := reader.Override(template, 1, overriders(t, reader, rule))
		assert.ErrorContains(t, err, want)
	}
}

func TestAShareOfARayServiceGoesToItsWorkers(t *testing.T) {
	reader := at(t, "v1.18")
	share, err := reader.Override(one[api.Template](t, reader, object("ray.io/v1", "RayService", "rayClusterConfig: {"+rayGroups+"}")), 4, nil)
	require.NoError(t, err)
	assert.Equal(t, []int32{4, 1, 2, 1}, []int32{share.Replicas, share.Components[0].Replicas, share.Components[1].Replicas, share.Components[2].Replicas})
}

func TestPodSettingsHoldAfterEdits(t *testing.T) {
	slow := new(api.Constant(time.Minute))
	only := func(kind string) func(*api.Meta) bool { return func(meta *api.Meta) bool { return meta.Kind == kind } }
	reader := newReader(t, "v1.18", manifest.Options{Pods: []manifest.PodSettings{
		{Selects: only("Deployment"), Startup: slow},
		{Selects: only("Deployment"), Image: "*:broken", NeverReady: true},
		{Selects: only("Job"), RunTime: time.Hour},
	}})
	template := one[api.Template](t, reader, deployment(smallPod))
	patched := merge(t, reader, template, "{spec: {template: {spec: {containers: [{name: app, image: 'shop/app:broken'}]}}}}")
	overridden, err := reader.Override(template, 1, overriders(t, reader, "imageOverrider: [{component: Tag, operator: replace, value: broken}]"))
	require.NoError(t, err)
	for pod, neverReady := range map[*api.PodTemplate]bool{template.Pod: false, patched.Pod: true, overridden.Pod: true} {
		assert.Same(t, slow, pod.Startup)
		assert.Equal(t, neverReady, pod.NeverReady)
		assert.Zero(t, pod.RunTime)
	}
	assert.Equal(t, time.Hour, one[api.Template](t, reader, object("batch/v1", "Job", smallPod)).Pod.RunTime)
}

func TestConcurrentRunsGetTheSameAnswer(t *testing.T) {
	reader := at(t, "v1.18")
	template := one[api.Template](t, reader, deployment(smallPod))
	rules := overriders(t, reader, "labelsOverrider: [{operator: add, value: {a: b}}]")
	var merged [8]api.Object
	var overridden [8]*api.Template
	var runs sync.WaitGroup
	for i := range merged {
		runs.Go(func() {
			own := *template
			merged[i], _ = reader.Merge(&own, json.RawMessage(`{"spec":{"replicas":5}}`))
			overridden[i], _ = reader.Override(&own, 2, rules)
		})
	}
	runs.Wait()
	require.NotNil(t, merged[0])
	require.NotNil(t, overridden[0])
	for i := range merged {
		assert.Same(t, merged[0], merged[i])
		assert.Same(t, overridden[0], overridden[i])
	}
}
