package manifest

import (
	"strings"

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
	runsComponents  = "is run as fixed sets of pods that never finish or scale by themselves"
	installsUnknown = "is placed as a plain object that is Healthy after one start-up time, without what it installs"
)

// thirdPartyKinds are the kinds for which Karmada bundles an interpreter.
var thirdPartyKinds = []knownKind{
	templateKind(kruiseAPI, "CloneSet", namespaced, &interpreter{
		class: api.Deployment, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: replacesPods, refine: func(r *objectReader, t *api.Template) {
			t.Rollout.MaxSurge, t.Rollout.MaxUnavailable = api.Portion{}, api.Portion{Value: 20, Percent: true}
			overlayLimits(source.Field(r.root, "spec", "updateStrategy"), &t.Rollout)
		},
	}),
	templateKind("apps.kruise.io/v1beta1", "StatefulSet", namespaced, &interpreter{
		class: api.StatefulSet, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: replacesPods, refine: (*objectReader).dropOwnClaims,
	}),
	templateKind(kruiseAPI, "DaemonSet", namespaced, &interpreter{class: api.DaemonSet, health: api.HealthyWhenRolledOut, pod: specTemplate, dependent: true, caveat: replacesPods}),
	templateKind(kruiseAPI, "UnitedDeployment", namespaced, &interpreter{
		class: api.Deployment, health: api.HealthyWhenRolledOut, since: moreKruiseKinds, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, caveat: "is run as one Deployment, without its subsets", refine: (*objectReader).unitedPods,
	}),
	templateKind(kruiseAPI, "BroadcastJob", namespaced, &interpreter{
		class: api.Job, health: api.HealthyWhenStarted, replicas: specParallelism, pod: specTemplate, counted: true, revised: true, dependent: true,
		caveat: "is run as a Job with that parallelism, not once on each node",
	}),
	templateKind(kruiseAPI, "SidecarSet", clusterScoped, &interpreter{
		health: api.HealthyWhenStarted, since: moreKruiseKinds, caveat: "is placed as a plain object that matches no pod, and adds nothing to any",
	}),
	templateKind(kruiseAPI, "AdvancedCronJob", namespaced, &interpreter{
		pod: []string{"spec", "template", "jobTemplate", "spec", "template"}, dependent: true, caveat: "is placed as a plain object and starts no Jobs",
		refine: alsoNeeds("spec.template.broadcastJobTemplate.spec.template.spec"),
	}),
	templateKind("argoproj.io/v1alpha1", "Workflow", namespaced, &interpreter{
		// Its spec has a pod's node selector, tolerations and volumes under the same names.
		class: api.Job, health: api.HealthyWhenStarted, replicas: specParallelism, pod: []string{}, counted: true, revised: true, dependent: true,
		unaggregated: true, caveat: "is run as a Job with that parallelism whose pods ask for nothing, without its steps",
	}),
	templateKind("kubeflow.org/v1", "Notebook", namespaced, &interpreter{
		class: api.Pod, health: api.HealthyWhenPlaced, since: batchKinds, pod: specTemplate, counted: true, caveat: "is run as a single Pod",
	}),
	templateKind("flink.apache.org/v1beta1", "FlinkDeployment", namespaced, &interpreter{
		class: api.Operated, health: api.HealthyUnlessStarting, components: (*objectReader).flinkComponents, componentsKnown: true, counted: true, caveat: runsComponents,
		refine: (*objectReader).requireFlinkFields,
	}),
	templateKind("ray.io/v1", "RayService", namespaced, &interpreter{
		class: api.Operated, health: api.HealthyWhenProvisioned, since: func(b *api.Behaviours) bool { return b.RayServiceInterpreted },
		components: rayComponents("spec", "rayClusterConfig"), resize: resizeRayService, counted: true, revised: true, dependent: true,
		caveat: "is run as fixed sets of pods that restart on a change of their templates",
	}),
	templateKind("ray.io/v1", "RayCluster", namespaced, operated(api.HealthyWhenProvisioned, rayComponents("spec"), false)),
	templateKind("ray.io/v1", "RayJob", namespaced, &interpreter{
		class: api.Operated, health: api.HealthyWhenProvisioned, since: batchKinds, components: rayComponents("spec", "rayClusterSpec"),
		componentsKnown: true, dependent: true, caveat: runsComponents, refine: alsoNeeds("spec.submitterPodTemplate.spec"),
	}),
	templateKind("kubeflow.org/v1", "PyTorchJob", namespaced, operated(api.HealthyWhenStarted, roleComponents("pytorchReplicaSpecs", 1), true)),
	templateKind("kubeflow.org/v1", "TFJob", namespaced, operated(api.HealthyWhenStarted, roleComponents("tfReplicaSpecs", 1), true)),
	templateKind("kubeflow.org/v2beta1", "MPIJob", namespaced, operated(api.HealthyWhenStarted, roleComponents("mpiReplicaSpecs", 0), false)),
	templateKind("batch.volcano.sh/v1alpha1", "Job", namespaced, operated(api.HealthyWhenStarted, (*objectReader).volcanoComponents, false)),
	templateKind("sparkoperator.k8s.io/v1beta2", "SparkApplication", namespaced, operated(api.HealthyWhenStarted, (*objectReader).sparkComponents, false)),

	templateKind("helm.toolkit.fluxcd.io/v2beta1", "HelmRelease", namespaced, flux(installsUnknown, "valuesFrom chart.spec.verify.secretRef kubeConfig.secretRef serviceAccountName")),
	templateKind("kustomize.toolkit.fluxcd.io/v1", "Kustomization", namespaced, flux(installsUnknown, "decryption.secretRef kubeConfig.secretRef serviceAccountName")),
	templateKind("source.toolkit.fluxcd.io/v1", "GitRepository", namespaced, flux("", "secretRef verify.secretRef")),
	templateKind(fluxSourceAPI, "Bucket", namespaced, flux("", "secretRef")),
	templateKind(fluxSourceAPI, "HelmChart", namespaced, flux("", "verify.secretRef")),
	templateKind(fluxSourceAPI, "HelmRepository", namespaced, flux("", "secretRef")),
	templateKind(fluxSourceAPI, "OCIRepository", namespaced, flux("", "secretRef verify.secretRef certSecretRef serviceAccountName")),
	templateKind("kyverno.io/v1", "Policy", namespaced, kyvernoPolicy),
	templateKind("kyverno.io/v1", "ClusterPolicy", namespaced, kyvernoPolicy),
}

var kyvernoPolicy = &interpreter{health: api.HealthyWhenStarted, caveat: "is placed as a plain object, and neither changes nor refuses anything"}

// flux describes a kind of Flux's by the fields of its spec that name a dependency.
func flux(caveat, references string) *interpreter {
	return &interpreter{health: api.HealthyWhenProvisioned, caveat: caveat, refine: func(r *objectReader, t *api.Template) {
		for path := range strings.FieldsSeq(references) {
			switch field := source.Field(r.root, strings.Split("spec."+path, ".")...); path {
			case "serviceAccountName":
				t.Dependencies = r.refer(t.Dependencies, "ServiceAccount", source.Text(field))
			case "valuesFrom":
				for _, values := range source.Items(field) {
					t.Dependencies = r.refer(t.Dependencies, source.Text(values, "kind"), source.Text(values, "name"))
				}
			default:
				t.Dependencies = r.refer(t.Dependencies, "Secret", source.Text(field, "name"))
			}
		}
		t.Dependencies = sortedRefs(t.Dependencies)
		if r.meta.Kind == "OCIRepository" && source.Field(r.root, "spec", "serviceAccountName") == nil {
			t.DependenciesFault = "Karmada's own script for the kind needs a spec.serviceAccountName, if only an empty one"
		}
	}}
}

// alsoNeeds adds the dependencies of a pod spec that the model does not run.
func alsoNeeds(path string) func(*objectReader, *api.Template) {
	return func(r *objectReader, t *api.Template) {
		r.readReferences(&api.PodTemplate{}, source.Field(r.root, strings.Split(path, ".")...))
		t.Dependencies = sortedRefs(r.podDependencies)
	}
}

// operated describes a kind of which Karmada reads components only.
func operated(health api.HealthRule, components func(*objectReader) []api.Component, dependent bool) *interpreter {
	return &interpreter{
		class: api.Operated, health: health, since: batchKinds,
		components: components, componentsKnown: true, dependent: dependent, caveat: runsComponents,
	}
}

// unitedPods finds the pods one level down. Karmada looks for their requests at the top, and so sees none.
func (r *objectReader) unitedPods(t *api.Template) {
	for key, workload := range source.Entries(source.Field(r.root, specTemplate...)) {
		if template := source.Field(workload, specTemplate...); template != nil && template.Kind == yaml.MappingNode {
			t.Pod, _ = r.pod("spec.template."+key.Value+".spec.template", template, false)
			t.Dependencies = sortedRefs(r.podDependencies)
		}
	}
}
