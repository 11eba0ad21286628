// Package interpreter is what Karmada reads out of an object, by its kind.
//
// Upstream: pkg/resourceinterpreter/default/native/{replica,healthy}.go
package interpreter

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Replicas copies into a binding what Karmada reads from its template.
// Upstream: deployReplica, replicaSetReplica, statefulSetReplica, jobReplica, podReplica
func Replicas(b *object.Binding, template *object.Template) {
	spec := template.Spec
	b.SetResource(template)
	b.Replicas = 0
	b.Requirements, b.Components = nil, nil
	switch {
	case spec.ComponentsRead:
		b.Components = spec.Components
	case spec.Counted:
		b.Replicas, b.Requirements = template.Replicas, spec.Requirements
		if completions := spec.Job.Completions; completions > 0 {
			b.Replicas = min(b.Replicas, completions)
		}
	}
}

// Health returns what Karmada makes of a copy.
// Upstream: interpretDeploymentHealth, interpretStatefulSetHealth, interpretReplicaSetHealth, interpretDaemonSetHealth
// Upstream: interpretPodHealth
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
	case api.NoHealthRule, api.HealthyAlways:
		return object.Healthy
	}
	// A crash lowers the counts. A workload that has finished, or whose rule reads no counts, shows it only here.
	if !healthy || status.Crashed && (status.Finished || c.Spec.Health == api.HealthyWhenStarted) {
		return object.Unhealthy
	}
	return object.Healthy
}
