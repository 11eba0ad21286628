package plane

import (
	"slices"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/object"
)

// Group returns the workloads that an Application names, its own first, and the names that
// match no workload or several. If its own name is one of those, there is no group.
func (p *Plane) Group(application *api.Application) (members []object.ID, unmatched []string) {
	for i, name := range append([]string{application.Name}, application.RelatedApplications...) {
		matches := p.workloadsNamed(application.Namespace, name)
		switch {
		case len(matches) != 1:
			unmatched = append(unmatched, name)
		case (i == 0 || len(members) > 0) && !slices.Contains(members, matches[0]):
			members = append(members, matches[0])
		}
	}
	return members, unmatched
}

func (p *Plane) workloadsNamed(namespace, name string) []object.ID {
	if p.byBareName == nil {
		p.byBareName = map[api.Ref][]object.ID{}
		for id := range p.TemplateNames.Len() {
			if ref := p.TemplateNames.Ref(id); !p.Recorder.Trace.Workloads[id].Plain {
				ref.Kind = ""
				p.byBareName[ref] = append(p.byBareName[ref], id)
			}
		}
	}
	return p.byBareName[api.Ref{Namespace: namespace, Name: name}]
}
