package manifest

import (
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func moreKruiseKinds(b *api.Behaviours) bool { return b.MoreKruiseKindsInterpreted }
func batchKinds(b *api.Behaviours) bool      { return b.BatchKindsInterpreted }

const (
	kruiseAPI       = "apps.kruise.io/v1alpha1"
	fluxSourceAPI   = "source.toolkit.fluxcd.io/v1beta2"
	replacesPods    = "is run like Kubernetes' own kind, so an update in place replaces the pods"
	runsComponents  = "is run as fixed sets of pods that never finish or scale by themselves, and is Healthy unless they crash"
	installsUnknown = "is placed as a plain object that is always Healthy, without its dependencies or what it installs"
)

// thirdPartyKinds are the kinds for which Karmada bundles an interpreter.
var thirdPartyKinds = map[api.API]*interpreter{
	kind(kruiseAPI, "CloneSet"): {
		class: api.Deployment, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: replacesPods, refine: func(r *reading, t *api.Template) {
			t.Rollout.MaxSurge, t.Rollout.MaxUnavailable = api.Portion{}, api.Portion{Value: 20, Percent: true}
			overlayLimits(source.Field(r.root, "spec", "updateStrategy"), &t.Rollout)
		},
	},
	kind("apps.kruise.io/v1beta1", "StatefulSet"): {
		class: api.StatefulSet, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: replacesPods, refine: (*reading).dropOwnClaims,
	},
	kind(kruiseAPI, "DaemonSet"): {class: api.DaemonSet, health: api.HealthyWhenRolledOut, pod: specTemplate, dependent: true, caveat: replacesPods},
	kind(kruiseAPI, "UnitedDeployment"): {
		class: api.Deployment, health: api.HealthyWhenRolledOut, since: moreKruiseKinds, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: "is run as one Deployment, without its subsets", refine: (*reading).unitedPods,
	},
	kind(kruiseAPI, "BroadcastJob"): {
		class: api.Job, health: api.HealthyWhenStarted, replicas: specParallelism, pod: specTemplate, counted: true, revised: true, dependent: true,
		caveat: "is run as a Job with that parallelism, not once on each node",
	},
	kind(kruiseAPI, "SidecarSet"): {health: api.HealthyAlways, since: moreKruiseKinds, caveat: "is placed as a plain object that is always Healthy, and adds nothing to pods"},
	kind(kruiseAPI, "AdvancedCronJob"): {
		pod: []string{"spec", "template", "jobTemplate", "spec", "template"}, dependent: true, caveat: "is placed as a plain object and starts no Jobs",
	},
	kind("argoproj.io/v1alpha1", "Workflow"): {
		// Its spec has a pod's node selector, tolerations and volumes under the same names.
		class: api.Job, health: api.HealthyWhenStarted, replicas: specParallelism, pod: []string{}, counted: true, revised: true, dependent: true,
		caveat: "is run as a Job with that parallelism whose pods ask for nothing, without its steps",
	},
	kind("kubeflow.org/v1", "Notebook"): {
		class: api.Pod, health: api.HealthyWhenStarted, since: batchKinds, pod: specTemplate, counted: true, caveat: "is run as a single Pod",
	},
	kind("flink.apache.org/v1beta1", "FlinkDeployment"): {
		class: api.Operated, health: api.HealthyWhenStarted, components: (*reading).flinkComponents, componentsKnown: true, counted: true, caveat: runsComponents,
	},
	kind("ray.io/v1", "RayService"): {
		class: api.Operated, health: api.HealthyWhenAvailable, since: func(b *api.Behaviours) bool { return b.RayServiceInterpreted },
		components: rayComponents("spec", "rayClusterConfig"), resize: resizeRayService, counted: true, revised: true, dependent: true,
		caveat: "is run as fixed sets of pods that restart on a change",
	},
	kind("ray.io/v1", "RayCluster"):                          operated(rayComponents("spec"), false),
	kind("ray.io/v1", "RayJob"):                              operated(rayComponents("spec", "rayClusterSpec"), true),
	kind("kubeflow.org/v1", "PyTorchJob"):                    operated(roleComponents("pytorchReplicaSpecs", 1), true),
	kind("kubeflow.org/v1", "TFJob"):                         operated(roleComponents("tfReplicaSpecs", 1), true),
	kind("kubeflow.org/v2beta1", "MPIJob"):                   operated(roleComponents("mpiReplicaSpecs", 0), false),
	kind("batch.volcano.sh/v1alpha1", "Job"):                 operated((*reading).volcanoComponents, false),
	kind("sparkoperator.k8s.io/v1beta2", "SparkApplication"): operated((*reading).sparkComponents, false),

	kind("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease"):   {health: api.HealthyAlways, caveat: installsUnknown},
	kind("kustomize.toolkit.fluxcd.io/v1", "Kustomization"): {health: api.HealthyAlways, caveat: installsUnknown},
	kind("source.toolkit.fluxcd.io/v1", "GitRepository"):    fluxSource,
	kind(fluxSourceAPI, "Bucket"):                           fluxSource,
	kind(fluxSourceAPI, "HelmChart"):                        fluxSource,
	kind(fluxSourceAPI, "HelmRepository"):                   fluxSource,
	kind(fluxSourceAPI, "OCIRepository"):                    fluxSource,
	kind("kyverno.io/v1", "Policy"):                         kyvernoPolicy,
	kind("kyverno.io/v1", "ClusterPolicy"):                  kyvernoPolicy,
}

var kyvernoPolicy = &interpreter{health: api.HealthyAlways, caveat: "is placed as a plain object that is always Healthy, and neither changes nor refuses anything"}

var fluxSource = &interpreter{health: api.HealthyAlways, refine: func(r *reading, t *api.Template) {
	for _, path := range [][]string{{"spec", "secretRef"}, {"spec", "certSecretRef"}, {"spec", "verify", "secretRef"}} {
		t.Dependencies = r.refer(t.Dependencies, "Secret", source.Text(source.Field(r.root, path...), "name"))
	}
	t.Dependencies = distinct(r.refer(t.Dependencies, "ServiceAccount", source.Text(r.root, "spec", "serviceAccountName")))
}}

// operated describes a kind of which Karmada reads components only.
func operated(components func(*reading) []api.Component, dependent bool) *interpreter {
	return &interpreter{
		class: api.Operated, health: api.HealthyWhenStarted, since: batchKinds,
		components: components, componentsKnown: true, dependent: dependent, caveat: runsComponents,
	}
}

// unitedPods finds the pods one level down. Karmada looks for their requests at the top, and so sees none.
func (r *reading) unitedPods(t *api.Template) {
	for key, workload := range source.Entries(source.Field(r.root, specTemplate...)) {
		if template := source.Field(workload, specTemplate...); template != nil && template.Kind == yaml.MappingNode {
			t.Pod = r.pod("spec.template."+key.Value+".spec.template", template, false).template
			t.Dependencies = distinct(r.podDependencies)
		}
	}
}
