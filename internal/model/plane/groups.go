package plane

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Group returns the workloads that an Application names, its own first, and the names that
// match no workload or several.
func (p *Plane) Group(application *api.Application) (members []object.ID, unmatched []string) {
	for _, name := range append([]string{application.Name}, application.RelatedApplications...) {
		matches := p.workloadsNamed(application.Namespace, name)
		switch {
		case len(matches) != 1:
			unmatched = append(unmatched, name)
		case !slices.Contains(members, matches[0]):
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

// Companions returns the workloads that must move with this one under the promised form of
// related applications, itself included, in order of ID. Groups that overlap count as one.
func (p *Plane) Companions(id object.ID) []object.ID {
	if p.Karmada.Proposals.RelatedApplications != api.AsPromised {
		return nil
	}
	if p.companions == nil {
		p.companions = map[object.ID][]object.ID{}
		for _, application := range p.Applications.All() {
			if application != nil {
				members, _ := p.Group(application.Spec)
				p.joinCompanions(members)
			}
		}
	}
	return p.companions[id]
}

func (p *Plane) joinCompanions(members []object.ID) {
	joined := slices.Clone(members)
	for _, member := range members {
		joined = append(joined, p.companions[member]...)
	}
	slices.Sort(joined)
	if joined = slices.Compact(joined); len(joined) > 1 {
		for _, member := range joined {
			p.companions[member] = joined
		}
	}
}

// KeepsShares reports whether reports are marked with the schedule that they were made for, as the strict eviction rule needs.
func (p *Plane) KeepsShares() bool {
	return p.Karmada.Proposals.FreshStatusEviction == api.AsPromised || p.Karmada.Proposals.RelatedApplications == api.AsPromised
}
