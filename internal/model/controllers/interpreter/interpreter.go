// Package interpreter is what Karmada reads out of an object, by its kind.
package interpreter

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Replicas copies into a binding what Karmada reads from its template.
func Replicas(b *object.Binding, template *object.Template) {
	spec := template.Spec
	b.Source, b.TemplateVersion, b.TemplateUID = spec, template.Version, template.UID
	b.Replicas, b.Requirements, b.Components = 0, nil, nil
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
	// A crash shows in the counts while there are any to keep; these two cases have none.
	if !healthy || status.Crashed && (status.Finished || c.Spec.Health == api.HealthyWhenStarted) {
		return object.Unhealthy
	}
	return object.Healthy
}
