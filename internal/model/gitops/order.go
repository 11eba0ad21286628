package gitops

import (
	"cmp"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// otherKinds marks the place in a ranking of all the kinds that it does not name.
const otherKinds = "*"

// Helm's ranking, which Argo CD took over before PriorityClass was added.
var (
	helmRanking = strings.Fields(`PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy
		PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim
		CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList
		RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment
		HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService *`)
	argoRanks = ranksOf(helmRanking[1:])
	helmRanks = ranksOf(helmRanking)
	fluxRanks = ranksOf(strings.Fields(`CustomResourceDefinition Namespace ClusterRole ClusterClass RuntimeClass PriorityClass
		StorageClass VolumeSnapshotClass IngressClass GatewayClass ClusterRoleBinding ResourceQuota ServiceAccount Role
		RoleBinding ConfigMap Secret Service LimitRange Deployment StatefulSet CronJob PodDisruptionBudget *
		MutatingWebhookConfiguration ValidatingWebhookConfiguration`))
)

type ranks map[string]int

func ranksOf(kinds []string) ranks {
	r := make(ranks, len(kinds))
	for i, kind := range kinds {
		r[kind] = i
	}
	return r
}

func (r ranks) of(m *api.Meta) int {
	if rank, named := r[m.Kind]; named {
		return rank
	}
	return r[otherKinds]
}

func sorted(objects []api.Object, compare func(a, b *api.Meta) int) []api.Object {
	objects = slices.Clone(objects)
	slices.SortStableFunc(objects, func(a, b api.Object) int { return compare(a.Metadata(), b.Metadata()) })
	return objects
}

// helmOrder sorts by rank and kind. Within a kind the chart's order stands.
// Upstream: sortManifestsByKind
func helmOrder(objects []api.Object) []api.Object {
	return sorted(objects, func(a, b *api.Meta) int {
		return cmp.Or(cmp.Compare(helmRanks.of(a), helmRanks.of(b)), cmp.Compare(a.Kind, b.Kind))
	})
}

// fluxOrder is total, so the order of the files does not matter.
// Upstream: IsLessThan
func fluxOrder(objects []api.Object) []api.Object {
	return sorted(objects, func(a, b *api.Meta) int {
		return cmp.Or(cmp.Compare(fluxRanks.of(a), fluxRanks.of(b)), cmp.Compare(a.Group(), b.Group()),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
}

// fluxStages gives the definitions, the classes and the rest, each in order.
func fluxStages(objects []api.Object) (stages [3][]api.Object) {
	for _, o := range fluxOrder(objects) {
		stage := 2
		if kind := o.Metadata().Kind; kind == "CustomResourceDefinition" || kind == "Namespace" || kind == "ClusterRole" {
			stage = 0
		} else if strings.HasSuffix(kind, "Class") {
			stage = 1
		}
		stages[stage] = append(stages[stage], o)
	}
	return stages
}

// runsOfAKind cuts a list wherever the kind changes.
func runsOfAKind(objects []api.Object) (runs [][]api.Object) {
	start := 0
	for i := 1; i <= len(objects); i++ {
		if i == len(objects) || objects[i].Metadata().Kind != objects[start].Metadata().Kind {
			runs, start = append(runs, objects[start:i]), i
		}
	}
	return runs
}
