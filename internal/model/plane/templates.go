package plane

import (
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// FetchTemplate reads a template from the controller manager's cache, or live if that lacks it. It returns nil if there is none.
func (p *Plane) FetchTemplate(pass *machinery.Pass, id object.ID) (*object.Template, error) {
	if template := p.Manager.Templates.Get(id); template != nil {
		return template, nil
	}
	if err := pass.Request(&p.Latency.TemplateRead); err != nil {
		return nil, err
	}
	return p.Templates.Get(id), nil
}

// Interpret copies into a binding what Karmada reads from its template.
func (p *Plane) Interpret(b *object.Binding, template *object.Template) {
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
