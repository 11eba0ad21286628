package manifest

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

// nativeKinds are the kinds of Kubernetes that are more than plain objects to Karmada or to the model.
var nativeKinds = []knownKind{
	templateKind("apps/v1", "Deployment", namespaced, &interpreter{
		class: api.Deployment, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true,
	}),
	templateKind("apps/v1", "ReplicaSet", namespaced, &interpreter{
		class: api.ReplicaSet, health: api.HealthyWhenAvailable, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true,
		since: func(b *api.Behaviours) bool { return b.ReplicaSetInterpreted },
	}),
	templateKind("apps/v1", "StatefulSet", namespaced, &interpreter{
		class: api.StatefulSet, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, refine: (*objectReader).dropOwnClaims,
	}),
	templateKind("apps/v1", "DaemonSet", namespaced, &interpreter{
		class: api.DaemonSet, health: api.HealthyWhenRolledOut, pod: specTemplate, dependent: true,
	}),
	templateKind("batch/v1", "Job", namespaced, &interpreter{
		class: api.Job, replicas: specParallelism, pod: specTemplate, counted: true, revised: true, dependent: true,
	}),
	templateKind("v1", "Pod", namespaced, &interpreter{
		class: api.Pod, health: api.HealthyWhenAvailable, pod: []string{}, counted: true, dependent: true,
	}),
	templateKind("batch/v1", "CronJob", namespaced, &interpreter{
		class: api.CronJob, pod: []string{"spec", "jobTemplate", "spec", "template"}, dependent: true, refine: readCronJob,
	}),
	templateKind("apps/v1", "ControllerRevision", namespaced, nil),
	templateKind("v1", "Service", namespaced, &interpreter{health: api.HealthyAlways, refine: readService}),
	templateKind("v1", "PersistentVolumeClaim", namespaced, &interpreter{health: api.HealthyWhenProvisioned}),
	templateKind("policy/v1", "PodDisruptionBudget", namespaced, &interpreter{health: api.HealthyWithinBudget, refine: (*objectReader).readDisruptionBudget}),
	templateKind("networking.k8s.io/v1", "Ingress", namespaced, &interpreter{health: api.HealthyWhenProvisioned, refine: readIngress}),
	templateKind("v1", "ResourceQuota", namespaced, &interpreter{refine: (*objectReader).resourceQuota}),
	templateKind("v1", "LimitRange", namespaced, &interpreter{refine: (*objectReader).limitRange}),
	templateKind("scheduling.k8s.io/v1", "PriorityClass", clusterScoped, &interpreter{refine: (*objectReader).readPriorityClass}),
	templateKind("autoscaling/v1", "HorizontalPodAutoscaler", namespaced, &interpreter{refine: readAutoscaler}),
	templateKind("autoscaling/v2", "HorizontalPodAutoscaler", namespaced, &interpreter{refine: readAutoscaler}),
}

func readAutoscaler(r *objectReader, t *api.Template) { t.Autoscaler = r.memberAutoscaler() }

func readService(r *objectReader, t *api.Template) {
	if selector := source.Field(r.root, "spec", "selector"); selector != nil {
		new(source.Decoder{Lenient: true}).Decode(selector, &t.PodSelector)
	}
	if source.Text(r.root, "spec", "type") == "LoadBalancer" {
		t.LoadBalancer, t.Health = true, api.HealthyWhenProvisioned
	}
}

// Upstream: getIngressDependencies, VerifyDependencies
func readIngress(r *objectReader, t *api.Template) {
	t.LoadBalancer = true
	for i, tls := range source.Items(r.root, "spec", "tls") {
		name := source.Text(tls, "secretName")
		if t.Dependencies = r.refer(t.Dependencies, "Secret", name); name == "" {
			t.DependenciesFault = item("spec.tls", i) + " has no secretName, and a dependency without a name spoils the whole list"
		}
	}
	if !r.release.EveryDependencyWatched {
		t.Mentions = slices.Clone(t.Dependencies)
	}
	t.Dependencies = sortedRefs(t.Dependencies)
}
