// Package native is what Karmada reads out of an object without a customization.
//
// Upstream: pkg/resourceinterpreter/default/native/{replica,healthy}.go
package native

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Demand is what a binding holds of its template's size.
type Demand struct {
	Replicas     int32
	Requirements *api.Requirements
	Components   []api.Component
}

// Fill copies it into a binding.
func (d Demand) Fill(b *object.Binding) {
	b.Replicas, b.Requirements, b.Components = d.Replicas, d.Requirements, d.Components
}

// Replicas is what Karmada reads from a template without a script.
// Upstream: deployReplica, replicaSetReplica, statefulSetReplica, jobReplica, podReplica
func Replicas(template *object.Template) (demand Demand) {
	switch spec := template.Spec; {
	case spec.ComponentsRead:
		demand.Components = spec.Components
	case spec.Counted:
		demand.Replicas, demand.Requirements = template.Replicas, spec.Requirements
		if completions := spec.Job.Completions; completions > 0 || spec.Job.ZeroCompletions {
			demand.Replicas = min(demand.Replicas, completions)
		}
	}
	return demand
}

// Health is what Karmada makes of a copy without a script.
// Upstream: interpretDeploymentHealth, interpretStatefulSetHealth, interpretReplicaSetHealth, interpretDaemonSetHealth
// Upstream: interpretPodHealth, interpretServiceHealth, interpretIngressHealth, interpretPersistentVolumeClaimHealth
// Upstream: interpretPodDisruptionBudgetHealth
func Health(c *object.Copy) object.Health {
	if c == nil {
		return object.Unknown
	}
	status, healthy := &c.Status, true
	// The rule for a Pod does not ask whether its latest spec has been seen.
	observed := status.ObservedGeneration == c.Generation || c.Spec.Class == api.Pod && status.ObservedGeneration > 0
	switch c.Spec.Health {
	case api.HealthyWhenRolledOut:
		healthy = observed && (status.Finished || status.Updated >= status.Desired && status.Available >= status.Updated)
	case api.HealthyWhenAvailable:
		healthy = observed && (status.Finished || status.Available >= status.Desired)
	case api.HealthyWhenStarted:
		healthy = status.ObservedGeneration > 0
	case api.HealthyWhenProvisioned, api.HealthyWhenPlaced:
		healthy = status.Up
	case api.HealthyUnlessStarting:
		if status.Crashed || status.Finished {
			return object.Healthy
		}
		healthy = status.ObservedGeneration > 0 && status.Available >= status.Desired
	case api.HealthyWithinBudget:
		healthy = status.Ready >= status.Desired
	case api.NoHealthRule, api.HealthyAlways:
		return object.Healthy
	}
	// A crash lowers the counts. A workload that has finished, or whose rule reads no counts, shows it only here.
	if !healthy || status.Crashed && (status.Finished || c.Spec.Health == api.HealthyWhenStarted) {
		return object.Unhealthy
	}
	return object.Healthy
}
