package dependencies

import (
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/selection"
	"github.com/karmasim/karmasim/internal/model/object"
)

// byLabel follows the dependencies that scripts name by a label selector.
type byLabel struct {
	selectors          map[object.ID][]api.ResourceSelector
	parents, templates selection.Index
}

// withSelected adds the templates that a parent's selectors match now.
// Upstream: FetchResourceTemplatesByLabelSelector
func (c *controller) withSelected(refs []api.Ref, parent object.ID, selectors []api.ResourceSelector) []api.Ref {
	index := &c.byLabel
	if selectors == nil {
		delete(index.selectors, parent)
		return refs
	}
	if index.selectors == nil {
		index.selectors = map[object.ID][]api.ResourceSelector{}
	}
	if !reflect.DeepEqual(index.selectors[parent], selectors) {
		index.selectors[parent] = selectors
		index.parents.AddPolicy(parent, selectors)
	}
	for _, id := range index.templates.Objects(selectors) {
		if t := c.templates.Get(id); t != nil && api.Selects(selectors, &t.Spec.Meta) != api.NoMatch && !slices.Contains(refs, t.Spec.Ref) {
			refs = append(refs, t.Spec.Ref)
		}
	}
	return refs
}

// selecting takes note of a template's labels, and lists the parents that select it.
// Upstream: matchesWithBindingDependencies
func (c *controller) selecting(template *object.Template) []object.ID {
	if len(c.Customized) == 0 {
		return nil
	}
	index, meta := &c.byLabel, &template.Spec.Meta
	index.templates.AddObject(template.ID, meta)
	return slices.DeleteFunc(index.parents.Policies(meta), func(parent object.ID) bool {
		return api.Selects(index.selectors[parent], meta) == api.NoMatch
	})
}
