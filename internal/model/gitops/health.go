package gitops

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// health is Argo CD's verdict on an object. Suspended and Unknown hold up a wave as Progressing does.
type health uint8

const (
	progressing health = iota
	healthy
	degraded
	missing
)

func healthyIf(done bool) health {
	if done {
		return healthy
	}
	return progressing
}

// healthCheck judges a template by the status that Karmada has given it. The members are out of its sight.
type healthCheck struct {
	// verdict is nil for a kind that never gets healthy.
	verdict func(*object.Template) health
	// blind says what the check needs and Karmada does not give.
	blind string
	// rough marks a stand-in for the real check.
	rough bool
}

const (
	noConditions       = "Karmada copies none of its conditions to the control plane"
	noUpdatedAvailable = "Karmada does not collect its updatedAvailableReplicas"
)

// healthChecks is keyed by group and kind.
// Upstream: GetHealthCheckFunc, and the scripts of resource_customizations
var healthChecks = map[string]healthCheck{
	"apps/Deployment":  {verdict: deploymentHealth},
	"apps/ReplicaSet":  {verdict: replicaSetHealth},
	"apps/DaemonSet":   {verdict: daemonSetHealth},
	"apps/StatefulSet": {verdict: statefulSetHealth, blind: "Karmada does not collect a StatefulSet's observedGeneration"},
	"batch/Job":        {verdict: endHealth},
	"/Pod":             {verdict: podHealth},

	"/PersistentVolumeClaim":    {verdict: readyHealth},
	"/Service":                  {verdict: serviceHealth},
	"networking.k8s.io/Ingress": {verdict: readyHealth},

	"autoscaling/HorizontalPodAutoscaler": {blind: noConditions},
	"policy/PodDisruptionBudget":          {blind: noConditions},
	// The control plane itself tries to reach the service.
	"apiregistration.k8s.io/APIService": {verdict: func(*object.Template) health { return healthy }, rough: true},

	"apps.kruise.io/CloneSet":          {blind: noUpdatedAvailable},
	"apps.kruise.io/StatefulSet":       {blind: noUpdatedAvailable},
	"apps.kruise.io/DaemonSet":         {verdict: daemonSetHealth, rough: true},
	"flink.apache.org/FlinkDeployment": {verdict: flinkHealth},
}

// checkOf returns Argo CD's check of a template, if it has one.
func (t *Tools) checkOf(template *object.Template) (healthCheck, bool) {
	spec := template.Spec
	check, known := healthChecks[spec.Group()+"/"+spec.Kind]
	if !known && !hasScript(&spec.Meta) {
		return check, false
	}
	// A user's own aggregation may well supply what Karmada's leaves out.
	scripted := template.Status.Scripted != nil
	switch {
	case !t.interpreter.Aggregates(spec) && (spec.Class != api.Plain || !known):
		check = healthCheck{blind: "Karmada writes no status on this kind"}
	case !known, scripted && (check.verdict == nil || spec.Kind == "Pod"):
		check = healthCheck{verdict: customHealth, rough: true}
	case scripted:
		check.blind = ""
	case spec.Kind == "Pod" && restartsAlways(spec) && spec.Pod.RunTime == 0:
		check.blind = noConditions
	}
	return check, true
}

//go:embed argocd_kinds.txt
var scriptedKindsText string

// scriptedKinds holds the patterns of kinds by the pattern of their group.
var scriptedKinds = sync.OnceValue(func() map[string][]string {
	groups := map[string][]string{}
	for line := range strings.Lines(scriptedKindsText) {
		if words := strings.Fields(line); words[0] != "#" {
			groups[words[0]] = words[1:]
		}
	}
	return groups
})

func hasScript(m *api.Meta) bool {
	group := m.Group()
	_, parent, _ := strings.Cut(group, ".")
	kinds := slices.Concat(scriptedKinds()[group], scriptedKinds()["*."+parent])
	return slices.Contains(kinds, m.Kind) || slices.Contains(kinds, "*")
}

func observed(t *object.Template) bool { return t.Status.ObservedGeneration >= t.Generation }

// Upstream: getDeploymentHealth
func deploymentHealth(t *object.Template) health {
	status := &t.Status
	rolledOut := status.Updated >= t.Replicas && status.Replicas <= status.Updated
	return healthyIf(observed(t) && !t.Spec.Rollout.Paused && rolledOut && status.Available >= status.Updated)
}

// Upstream: getReplicaSetHealth
func replicaSetHealth(t *object.Template) health {
	return healthyIf(observed(t) && t.Status.Available >= t.Replicas)
}

// Upstream: getDaemonSetHealth
func daemonSetHealth(t *object.Template) health {
	status := &t.Status
	rolledOut := status.Updated >= status.Desired && status.Available >= status.Desired
	return healthyIf(observed(t) && (t.Spec.Rollout.Strategy == "OnDelete" || rolledOut))
}

// Upstream: getStatefulSetHealth
func statefulSetHealth(t *object.Template) health {
	rollout := &t.Spec.Rollout
	rolledOut := rollout.Strategy == "OnDelete" || t.Status.Updated >= t.Replicas-rollout.Partition
	return healthyIf(observed(t) && t.Status.Ready >= t.Replicas && rolledOut)
}

// endHealth is also what Helm waits for in a hook.
// Upstream: getJobHealth, waitForJob, waitForPodSuccess
func endHealth(t *object.Template) health {
	if t.Status.Phase == object.PhaseFailed {
		return degraded
	}
	return healthyIf(t.Status.Phase == object.PhaseSucceeded)
}

// podHealth would pass a running Pod by its Ready condition, which the template lacks.
// Upstream: getPodHealth
func podHealth(t *object.Template) health {
	if t.Status.Phase == object.PhaseBackOff && restartsAlways(t.Spec) {
		return degraded
	}
	return endHealth(t)
}

func restartsAlways(spec *api.Template) bool {
	return spec.Pod != nil && (spec.Pod.RestartPolicy == "" || spec.Pod.RestartPolicy == "Always")
}

// Upstream: getPVCHealth, getIngressHealth
func readyHealth(t *object.Template) health { return healthyIf(t.Status.Phase == object.PhaseReady) }

// Upstream: getServiceHealth
func serviceHealth(t *object.Template) health {
	return healthyIf(!t.Spec.LoadBalancer || t.Status.Phase == object.PhaseReady)
}

// flinkHealth asks only that the operator has deployed it once, however its job fares.
func flinkHealth(t *object.Template) health { return healthyIf(t.Status.ObservedGeneration > 0) }

// customHealth takes a script of Argo CD's to agree with Karmada's own verdict on every copy.
func customHealth(t *object.Template) health {
	switch status := &t.Status; {
	case t.Spec.Class == api.Job:
		return endHealth(t)
	case t.Spec.Class == api.Pod:
		return healthyIf(status.Phase == object.PhaseRunning || status.Phase == object.PhaseSucceeded)
	case !t.Spec.IsCustom():
		return healthy
	default:
		tellsGeneration := t.Spec.Class != api.Plain && (status.Scripted == nil || status.ObservedGeneration > 0)
		return healthyIf(status.Phase == object.PhaseReady && (observed(t) || !tellsGeneration))
	}
}

// bindingHealth is the script for Karmada's bindings, the only kinds of Karmada's own that have one.
func bindingHealth(b *object.Binding) health {
	if len(b.Clusters) == 0 || len(b.Clusters) != len(b.AggregatedStatus) {
		return progressing
	}
	failing := func(item object.AggregatedStatusItem) bool {
		return item.Health == object.Unhealthy || !item.Applied
	}
	if slices.ContainsFunc(b.AggregatedStatus, failing) {
		return degraded
	}
	return healthy
}
