package control

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Group returns the workloads that an Application names, its own first, and the names that
// match no workload or several.
func (c *Context) Group(application *api.Application) (members []object.ID, unmatched []string) {
	for _, name := range append([]string{application.Name}, application.RelatedApplications...) {
		matches := c.workloadsNamed(application.Namespace, name)
		switch {
		case len(matches) != 1:
			unmatched = append(unmatched, name)
		case !slices.Contains(members, matches[0]):
			members = append(members, matches[0])
		}
	}
	return members, unmatched
}

func (c *Context) workloadsNamed(namespace, name string) []object.ID {
	if c.byBareName == nil {
		c.byBareName = map[api.Ref][]object.ID{}
		for id := range c.TemplateNames.Len() {
			if ref := c.TemplateNames.Ref(id); !c.recorder.Trace.Workloads[id].Plain {
				ref.Kind = ""
				c.byBareName[ref] = append(c.byBareName[ref], id)
			}
		}
	}
	return c.byBareName[api.Ref{Namespace: namespace, Name: name}]
}

// Companions returns the workloads that must move with this one under the promised form of
// related applications, itself included, in order of ID. Groups that overlap count as one.
func (c *Context) Companions(id object.ID) []object.ID {
	if c.Karmada.Proposals.RelatedApplications != api.AsPromised {
		return nil
	}
	if c.companions == nil {
		c.companions = map[object.ID][]object.ID{}
		for _, application := range c.applications.All() {
			if application != nil {
				members, _ := c.Group(application.Spec)
				c.joinCompanions(members)
			}
		}
	}
	return c.companions[id]
}

func (c *Context) joinCompanions(members []object.ID) {
	joined := slices.Clone(members)
	for _, member := range members {
		joined = append(joined, c.companions[member]...)
	}
	slices.Sort(joined)
	if joined = slices.Compact(joined); len(joined) > 1 {
		for _, member := range joined {
			c.companions[member] = joined
		}
	}
}

// KeepsShares reports whether reports are marked with the schedule that they were made for, as the strict eviction rule needs.
func (c *Context) KeepsShares() bool {
	return c.Karmada.Proposals.FreshStatusEviction == api.AsPromised || c.Karmada.Proposals.RelatedApplications == api.AsPromised
}

// FollowApplications keeps the groups up to date.
func (c *Context) FollowApplications(applications *machinery.Store[*object.Application]) {
	c.applications = applications
	applications.Observe(func(_, _ *object.Application) { c.companions = nil })
}

// Applications returns the store from which the groups are made.
func (c *Context) Applications() *machinery.Store[*object.Application] { return c.applications }
