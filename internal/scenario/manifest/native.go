package manifest

import (
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func kind(apiVersion, name string) api.API { return api.API{APIVersion: apiVersion, Kind: name} }

// nativeKinds are the kinds of Kubernetes that are more than plain objects to Karmada or to the model.
var nativeKinds = map[api.API]*interpreter{
	kind("apps/v1", "Deployment"): {
		class: api.Deployment, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, defaults: serverDefaults("Deployment"),
		specKeys: strings.Fields("replicas selector template strategy minReadySeconds revisionHistoryLimit paused progressDeadlineSeconds"),
	},
	kind("apps/v1", "ReplicaSet"): {
		class: api.ReplicaSet, health: api.HealthyWhenAvailable, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, defaults: serverDefaults("ReplicaSet"),
		since:    func(b *api.Behaviours) bool { return b.ReplicaSetInterpreted },
		specKeys: strings.Fields("replicas selector template minReadySeconds"),
	},
	kind("apps/v1", "StatefulSet"): {
		class: api.StatefulSet, health: api.HealthyWhenRolledOut, replicas: specReplicas, pod: specTemplate,
		counted: true, revised: true, dependent: true, defaults: serverDefaults("StatefulSet"), refine: (*reading).dropOwnClaims,
		specKeys: strings.Fields(`replicas selector template volumeClaimTemplates serviceName podManagementPolicy updateStrategy
			revisionHistoryLimit minReadySeconds persistentVolumeClaimRetentionPolicy ordinals`),
	},
	kind("apps/v1", "DaemonSet"): {
		class: api.DaemonSet, health: api.HealthyWhenRolledOut, pod: specTemplate, dependent: true, defaults: serverDefaults("DaemonSet"),
		specKeys: strings.Fields("selector template updateStrategy minReadySeconds revisionHistoryLimit"),
	},
	kind("batch/v1", "Job"): {
		class: api.Job, replicas: specParallelism, pod: specTemplate, counted: true, revised: true, dependent: true, defaults: serverDefaults("Job"),
		specKeys: strings.Fields(`parallelism completions activeDeadlineSeconds podFailurePolicy successPolicy backoffLimit backoffLimitPerIndex
			maxFailedIndexes selector manualSelector template ttlSecondsAfterFinished completionMode suspend podReplacementPolicy managedBy`),
	},
	kind("v1", "Pod"): {
		class: api.Pod, health: api.HealthyWhenAvailable, pod: []string{}, counted: true, dependent: true,
		defaults: serverDefaults("Pod"), specKeys: podSpecKeys,
	},
	kind("batch/v1", "CronJob"):              {pod: []string{"spec", "jobTemplate", "spec", "template"}, dependent: true},
	kind("v1", "Service"):                    {health: api.HealthyAlways, defaults: serverDefaults("Service")},
	kind("v1", "PersistentVolumeClaim"):      {health: api.HealthyAlways},
	kind("policy/v1", "PodDisruptionBudget"): {health: api.HealthyAlways},
	kind("networking.k8s.io/v1", "Ingress"): {health: api.HealthyAlways, refine: func(r *reading, t *api.Template) {
		for _, tls := range source.Items(r.root, "spec", "tls") {
			t.Dependencies = r.refer(t.Dependencies, "Secret", source.Text(tls, "secretName"))
		}
		t.Dependencies = distinct(t.Dependencies)
	}},
	kind("scheduling.k8s.io/v1", "PriorityClass"): {refine: func(r *reading, t *api.Template) {
		r.DecodeAs("value", source.Field(r.root, "value"), &t.Priority)
	}},
	kind("autoscaling/v1", "HorizontalPodAutoscaler"): {refine: readAutoscaler},
	kind("autoscaling/v2", "HorizontalPodAutoscaler"): {refine: readAutoscaler},
}

func readAutoscaler(r *reading, t *api.Template) { t.Autoscaler = r.memberAutoscaler() }
