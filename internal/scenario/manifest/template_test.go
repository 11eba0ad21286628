package manifest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/manifest"
)

// reading is what Karmada and a member make of a template, in short.
type reading struct {
	class            api.Class
	health           api.HealthRule
	replicas         int32
	counted, revised bool
	milliCPU         int64
}

func readingOf(t *api.Template) reading {
	r := reading{t.Class, t.Health, t.Replicas, t.Counted, t.Revised, 0}
	if t.Requirements != nil {
		r.milliCPU = t.Requirements.Request.MilliCPU
	}
	return r
}

const rayGroups = "headGroupSpec: {" + smallPod + "}, workerGroupSpecs: [{groupName: a, replicas: 4, " + smallPod + "}, {replicas: 2}]"

func TestInterpreters(t *testing.T) {
	const three, kruise = "replicas: 3, " + smallPod, "apps.kruise.io/v1alpha1"
	for _, c := range []struct {
		version, apiVersion, kind, spec string
		want                            reading
	}{
		{"v1.18", "apps/v1", "Deployment", three, reading{api.Deployment, api.HealthyWhenRolledOut, 3, true, true, 500}},
		{"v1.18", "apps/v1", "StatefulSet", smallPod, reading{api.StatefulSet, api.HealthyWhenRolledOut, 1, true, true, 500}},
		{"v1.16", "apps/v1", "ReplicaSet", three, reading{api.ReplicaSet, api.HealthyWhenAvailable, 3, true, true, 500}},
		{"v1.15", "apps/v1", "ReplicaSet", three, reading{class: api.ReplicaSet, replicas: 3}},
		{"v1.18", "apps/v1", "DaemonSet", smallPod, reading{class: api.DaemonSet, health: api.HealthyWhenRolledOut}},
		{"v1.18", "batch/v1", "Job", "parallelism: 4, " + smallPod, reading{api.Job, api.NoHealthRule, 4, true, true, 500}},
		{"v1.18", "v1", "Pod", "containers: [{name: a, resources: {limits: {cpu: 2}}}]", reading{api.Pod, api.HealthyWhenAvailable, 1, true, false, 2000}},
		{"v1.18", "v1", "Service", "", reading{health: api.HealthyAlways}},
		{"v1.18", "example.com/v1", "Widget", three, reading{}},
		{"v1.14", kruise, "CloneSet", three, reading{api.Deployment, api.HealthyWhenRolledOut, 3, true, true, 500}},
		{"v1.14", "apps.kruise.io/v1beta1", "StatefulSet", three, reading{api.StatefulSet, api.HealthyWhenRolledOut, 3, true, true, 500}},
		{"v1.14", kruise, "BroadcastJob", smallPod, reading{api.Job, api.HealthyWhenStarted, 1, true, true, 500}},
		{"v1.14", kruise, "UnitedDeployment", "replicas: 3", reading{class: api.Deployment, replicas: 3}},
		{"v1.15", kruise, "UnitedDeployment", "replicas: 3, template: {deploymentTemplate: {spec: {" + smallPod + "}}}", reading{api.Deployment, api.HealthyWhenRolledOut, 3, true, true, 0}},
		{"v1.14", "argoproj.io/v1alpha1", "Workflow", "parallelism: 5", reading{api.Job, api.HealthyWhenStarted, 5, true, true, 0}},
		{"v1.15", "kubeflow.org/v1", "Notebook", smallPod, reading{class: api.Pod, replicas: 1}},
		{"v1.16", "kubeflow.org/v1", "Notebook", smallPod, reading{api.Pod, api.HealthyWhenPlaced, 1, true, false, 500}},
		{"v1.16", "ray.io/v1", "RayCluster", rayGroups, reading{class: api.Operated, health: api.HealthyWhenProvisioned, replicas: 7}},
		{"v1.16", "ray.io/v1", "RayService", "rayClusterConfig: {" + rayGroups + "}", reading{class: api.Operated, replicas: 7}},
		{"v1.17", "ray.io/v1", "RayService", "rayClusterConfig: {" + rayGroups + "}", reading{api.Operated, api.HealthyWhenProvisioned, 7, true, true, 500}},
		{
			"v1.14", "flink.apache.org/v1beta1", "FlinkDeployment",
			"job: {parallelism: 5}, flinkConfiguration: {taskmanager.numberOfTaskSlots: '2'}, jobManager: {resource: {cpu: 1}}, taskManager: {resource: {cpu: 1.5}}",
			reading{api.Operated, api.HealthyUnlessStarting, 4, true, false, 1500},
		},
	} {
		t.Run(c.version+"/"+c.kind, func(t *testing.T) {
			assert.Equal(t, c.want, readingOf(one[api.Template](t, at(t, c.version), object(c.apiVersion, c.kind, c.spec))))
		})
	}
}

func TestComponents(t *testing.T) {
	gated := at(t, "v1.18", func(k *api.Karmada) { k.Gates.MultiplePodTemplatesScheduling = true })
	for _, c := range []struct{ apiVersion, kind, spec, want string }{
		{"kubeflow.org/v1", "PyTorchJob", "pytorchReplicaSpecs: {Worker: {replicas: 3, " + smallPod + "}, Master: {}}", "master:1:0m:0Mi worker:3:500m:0Mi"},
		{"kubeflow.org/v1", "TFJob", "tfReplicaSpecs: {PS: {replicas: 2}, Worker: {}}", "ps:2:0m:0Mi worker:1:0m:0Mi"},
		{"kubeflow.org/v2beta1", "MPIJob", "mpiReplicaSpecs: {Launcher: {}, Worker: {}}", "launcher:1:0m:0Mi worker:0:0m:0Mi"},
		{"batch.volcano.sh/v1alpha1", "Job", "tasks: [{name: a, replicas: 5, minAvailable: 2}, {" + smallPod + "}]", "a:2:0m:0Mi task-1:1:500m:0Mi"},
		{"ray.io/v1", "RayJob", "rayClusterSpec: {" + rayGroups + "}", "ray-head:1:500m:0Mi a:4:500m:0Mi worker-2:2:0m:0Mi"},
		{
			"sparkoperator.k8s.io/v1beta2", "SparkApplication",
			"type: Scala, executor: {cores: 2, memory: 10g, instances: 2}, dynamicAllocation: {enabled: true, minExecutors: 3}",
			"driver:1:1000m:1408Mi executor:3:2000m:11264Mi",
		},
		{"flink.apache.org/v1beta1", "FlinkDeployment", "jobManager: {resource: {memory: 2048m}}, taskManager: {replicas: 2, resource: {memory: 1Gi}}", "jobmanager:1:0m:2048Mi taskmanager:2:0m:1024Mi"},
	} {
		t.Run(c.kind, func(t *testing.T) {
			text := object(c.apiVersion, c.kind, c.spec)
			template := one[api.Template](t, gated, text)
			var got []string
			for _, component := range template.Components {
				needs := component.Pod.Needs.Request
				got = append(got, fmt.Sprintf("%s:%d:%dm:%dMi", component.Name, component.Replicas, needs.MilliCPU, needs.Memory>>20))
			}
			assert.Equal(t, c.want, strings.Join(got, " "))
			assert.True(t, template.ComponentsRead)
			assert.False(t, one[api.Template](t, at(t, "v1.18"), text).ComponentsRead)
			assert.Contains(t, fmt.Sprint(read(t, gated, text).Warnings), "approximated-kind")
		})
	}
}

func TestWhatAPodAsksFor(t *testing.T) {
	template := one[api.Template](t, at(t, "v1.18"), deployment(`template: {spec: {
		containers: [{name: a, resources: {requests: {cpu: 0.25}, limits: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}}, {name: b, resources: {requests: {cpu: 250m}}}],
		initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m}}}, {name: setup, resources: {requests: {memory: 2Gi}}}],
		overhead: {cpu: 10m}, nodeSelector: {disk: ssd}, tolerations: [{key: gpu, operator: Exists}],
		affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: os, operator: Exists}]}]}}}}}`))
	want := api.Requirements{
		Request:      api.Resources{MilliCPU: 510, Memory: 2 << 30, Extended: []api.Quantity{{Name: "nvidia.com/gpu", Value: 1}}},
		NodeSelector: map[string]string{"disk": "ssd"}, NodeAffinity: [][]api.Requirement{{{Key: "os", Operator: "Exists"}}},
		Tolerations: []api.Toleration{{Key: "gpu", Operator: "Exists"}},
	}
	assert.Equal(t, &want, template.Requirements)
	want.Request.MilliCPU += 100 // the node runs the sidecar that Karmada overlooks
	assert.Equal(t, want, template.Pod.Needs)
	assert.False(t, template.ReplicasStated)
	assert.Nil(t, one[api.Template](t, at(t, "v1.18"), deployment("replicas: 0")).Requirements)
}

func TestRolloutsAndJobs(t *testing.T) {
	reader := at(t, "v1.18")
	quarter, single := api.Portion{Value: 25, Percent: true}, api.Portion{Value: 1}
	for text, want := range map[string]api.Rollout{
		deployment(""): {Strategy: "RollingUpdate", MaxSurge: quarter, MaxUnavailable: quarter},
		deployment("paused: true, minReadySeconds: 5, strategy: {rollingUpdate: {maxUnavailable: 0}}"): {Strategy: "RollingUpdate", MaxSurge: quarter, MinReady: 5 * time.Second, Paused: true},
		deployment("strategy: {type: Recreate}"):                                                       {Strategy: "Recreate", MaxSurge: quarter, MaxUnavailable: quarter},
		object("apps/v1", "DaemonSet", "updateStrategy: {type: OnDelete}"):                             {Strategy: "OnDelete", MaxUnavailable: single},
		object("apps/v1", "StatefulSet", "podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {partition: 2}}"): {
			Strategy: "RollingUpdate", MaxUnavailable: single, Parallel: true, Partition: 2,
		},
	} {
		assert.Equal(t, want, one[api.Template](t, reader, text).Rollout, text)
	}
	for spec, want := range map[string]api.JobSpec{
		"":               {Completions: 1, BackoffLimit: 6},
		"parallelism: 2": {BackoffLimit: 6},
		"completions: 9, backoffLimit: 0, suspend: true": {Completions: 9, Suspended: true},
	} {
		assert.Equal(t, want, one[api.Template](t, reader, object("batch/v1", "Job", spec)).Job, spec)
	}
}

func TestDependencies(t *testing.T) {
	template := one[api.Template](t, at(t, "v1.18"), object("apps/v1", "StatefulSet", `volumeClaimTemplates: [{metadata: {name: own}}], template: {spec: {
		serviceAccountName: robot, imagePullSecrets: [{name: pull}],
		containers: [{name: a, envFrom: [{configMapRef: {name: settings}}], env: [{name: A, valueFrom: {secretKeyRef: {name: token}}}]}],
		volumes: [{configMap: {name: settings}}, {projected: {sources: [{secret: {name: keys}}]}},
			{persistentVolumeClaim: {claimName: shared}}, {persistentVolumeClaim: {claimName: own}}]}}`))
	assert.Equal(t, "[ConfigMap/default/settings PersistentVolumeClaim/default/shared Secret/default/keys Secret/default/pull Secret/default/token ServiceAccount/default/robot]",
		fmt.Sprint(template.Dependencies))
}

func TestACustomKindIsAWorkloadOnceDescribed(t *testing.T) {
	text := object("argoproj.io/v1alpha1", "Rollout", "replicas: 3, strategy: {canary: {maxSurge: 2}}, "+smallPod)
	assert.Contains(t, warning(t, at(t, "v1.18"), text), "uninterpreted-kind")

	reader := newReader(t, "v1.18", manifest.Options{Kinds: []manifest.CustomKind{
		{APIVersion: "argoproj.io/v1alpha1", Kind: "Rollout"},
		{APIVersion: "example.com/v1", Kind: "Pool", ReplicasPath: "spec.size.wanted", PodTemplatePath: "spec.pods.template", Class: api.StatefulSet},
	}})
	rollout := one[api.Template](t, reader, text)
	assert.Equal(t, reading{api.Deployment, api.HealthyWhenRolledOut, 3, true, true, 500}, readingOf(rollout))
	assert.Equal(t, api.Portion{Value: 2}, rollout.Rollout.MaxSurge)
	assert.Empty(t, read(t, reader, text).Warnings)
	pool := one[api.Template](t, reader, object("example.com/v1", "Pool", "size: {wanted: 7}, pods: {"+smallPod+"}"))
	assert.Equal(t, reading{api.StatefulSet, api.HealthyWhenRolledOut, 7, true, true, 500}, readingOf(pool))
	assert.Contains(t, warning(t, reader, object("example.com/v1", "Pool", "size: {wanted: 7}")), "no pod template at spec.pods.template")
	assert.Contains(t, warning(t, reader, object("example.com/v1", "Pool", "pods: {"+smallPod+"}")), "no replica count at spec.size.wanted")
	assert.Empty(t, read(t, reader, object("argoproj.io/v1alpha1", "Rollout", smallPod)).Warnings)
}

func TestObjectsThatKubernetesWouldRefuse(t *testing.T) {
	container := func(fields string) string {
		return deployment("template: {spec: {containers: [{name: a, " + fields + "}]}}")
	}
	for _, c := range []struct{ text, want string }{
		{"just words", "this is not a Kubernetes object"},
		{"{apiVersion: v1, kind: list, items: [{}]}", "write kind: List"},
		{"{replicas: 3}", "has no apiVersion and kind"},
		{"{apiVersion: v1, kind: ConfigMap}", "metadata.name: is required"},
		{"{apiVersion: v1, kind: ConfigMap, metadata: {name: My_App}}", "is not a valid name"},
		{"{apiVersion: v1, kind: ConfigMap, metadata: {name: '{{ .Release.Name }}'}}", "render it first"},
		{"{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {version: 1.0}}}", "put it in quotes"},
		{object("apps/v1", "Deploymnet", ""), `did you mean "Deployment"?`},
		{object("v1", "Deployment", ""), "use apps/v1"},
		{policyKind("PropogationPolicy", ""), `did you mean "PropagationPolicy"?`},
		{object("policy.karmada.io/v1", "PropagationPolicy", ""), "use policy.karmada.io/v1alpha1"},
		{deployment("replica: 3"), `did you mean "replicas"?`},
		{deployment("replicas: '3'"), "expected a whole number"},
		{deployment("replicas: 10000001"), "the limit of 10000000"},
		{deployment("strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}"), "are both 0"},
		{deployment("template: {containers: [{name: a}]}"), `spec.template: unknown field "containers"`},
		{container("resource: {}"), `did you mean "resources"?`},
		{container("resources: {requests: {memory: 1GB}}"), "expected a quantity"},
		{container("resources: {requests: {cpu: 1e999999999}}"), "expected a quantity"},
		{container("resources: {requests: {cpus: 1}}"), `did you mean "cpu"?`},
		{container("resources: {requests: {cpu: 2}, limits: {cpu: 1}}"), "is above its limit"},
	} {
		t.Run(c.want, func(t *testing.T) { assert.Contains(t, refusal(t, at(t, "v1.18"), c.text), c.want) })
	}
}

func TestWhatIsNoObjectIsLeftOutWithAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, resources: [a]}": "kubectl kustomize",
		"{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster, nodes: []}":                     "a tool's settings",
		"# the export failed\n---\n":                   "empty-file in.yaml: the file holds no objects",
		object("extensions/v1beta1", "Deployment", ""): "no longer serves extensions/v1beta1",
	} {
		assert.Contains(t, warning(t, at(t, "v1.18"), text), want)
		assert.Empty(t, read(t, at(t, "v1.18"), text).Objects)
	}
}

func TestScopes(t *testing.T) {
	for text, want := range map[string]string{
		object("v1", "Namespace", ""):                     "Namespace/web",
		object("cert-manager.io/v1", "ClusterIssuer", ""): "ClusterIssuer/web",
		object("postgresql.cnpg.io/v1", "Cluster", ""):    "Cluster/default/web",
		object("argoproj.io/v1alpha1", "Application", ""): "Application/default/web",
	} {
		assert.Equal(t, want, one[api.Template](t, at(t, "v1.18"), text).String())
	}
	class := one[api.Template](t, at(t, "v1.18"), "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 900}")
	assert.Equal(t, int32(900), class.Priority)
}

func TestASecretsDataIsNeitherKeptNorPrinted(t *testing.T) {
	reader := at(t, "v1.18")
	secret := func(value string) string {
		return `{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {kapp.k14s.io/original: '{"a":"` + value + `"}',
			kubectl.kubernetes.io/last-applied-configuration: ` + value + `}}, data: {a: ` + value + `}, stringData: {b: ` + value + `}}`
	}
	first, second := one[api.Template](t, reader, secret("hunter2")), one[api.Template](t, reader, secret("hunter3"))
	assert.NotEqual(t, first.Content, second.Content)
	patched, err := reader.Merge(first, []byte(`{"stringData":{"c":"hunter4"}}`))
	require.NoError(t, err)
	assert.NotEqual(t, first.Content, patched.Metadata().Content)
	relabelled, err := reader.Merge(first, []byte(`{"metadata":{"labels":{"a":"b"}}}`))
	require.NoError(t, err)
	assert.Equal(t, first.Content, relabelled.Metadata().Content)

	for _, object := range []api.Object{first, patched} {
		assert.NotContains(t, fmt.Sprintf("%+v %s", object.Metadata().Annotations, object.Metadata().Document.JSON()), "hunter")
	}
	for _, misplaced := range []string{"password: hunter2", "data: hunter2"} {
		assert.NotContains(t, refusal(t, reader, "{apiVersion: v1, kind: Secret, metadata: {name: db}, "+misplaced+"}"), "hunter")
	}
	for _, value := range []string{"*hunter2", "'hunter2", "@hunter2"} {
		problems := read(t, reader, secret(value)).Problems
		require.NotEmpty(t, problems)
		assert.NotContains(t, problems.Error(), "hunter")
	}
}

func TestAWarningCountsObjectsAndNotFields(t *testing.T) {
	const managers = "jobManager: {resource: {cpu: 1, memory: 2048m}}, taskManager: {resource: {cpu: 1, memory: 2048m}}"
	warnings := read(t, at(t, "v1.18"), object("flink.apache.org/v1beta1", "FlinkDeployment", managers)).Warnings
	require.NotEmpty(t, warnings)
	assert.Contains(t, warnings[0].Message, "FlinkDeployment/default/web: Karmada reads Flink's memory")
}
