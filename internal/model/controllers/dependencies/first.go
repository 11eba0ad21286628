package dependencies

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// smallMap is the number of slots in a small map of Go's.
	smallMap = 8
	// mendingTime is how long a missed change may wait for a pass with another cause before it is told.
	mendingTime = 2 * time.Second
)

// listing is how a parent's annotation orders its dependencies, in releases that look no further than the first of a kind.
type listing struct {
	// named holds the first of each kind that has no selector. A selector comes before any name.
	named     []api.Ref
	selectors []api.ResourceSelector
}

// list works out the order anew, as every pass does upstream.
// Upstream: GetDependenciesFromPodTemplate
func list(pass *machinery.Pass, spec *api.Template, refs []api.Ref, selectors []api.ResourceSelector) (first listing) {
	type scope struct{ kind, namespace string }
	listed := map[scope]bool{}
	for _, selector := range selectors {
		if at := (scope{selector.Kind, selector.Namespace}); !listed[at] {
			listed[at] = true
			first.selectors = append(first.selectors, selector)
		}
	}
	for _, ref := range refs {
		if at := (scope{ref.Kind, ref.Namespace}); !listed[at] {
			listed[at] = true
			first.named = append(first.named, firstOfKind(pass, spec, refs, ref))
		}
	}
	return first
}

// firstOfKind is the first by name for a script, and as written for an Ingress. A pod's come out of a map,
// which is read from a random slot on. The slots that are empty lead to the one that was filled first.
func firstOfKind(pass *machinery.Pass, spec *api.Template, refs []api.Ref, byName api.Ref) api.Ref {
	var met []api.Ref
	for _, ref := range spec.Mentions {
		if ref.Kind == byName.Kind && slices.Contains(refs, ref) && !slices.Contains(met, ref) {
			met = append(met, ref)
		}
	}
	if len(met) == 0 {
		return byName
	}
	if len(met) > 1 && spec.Kind != "Ingress" {
		if slot := pass.Stream().Below(0, max(len(met), smallMap)); slot < len(met) {
			return met[slot]
		}
	}
	return met[0]
}

// notices reports whether a change of one of its dependencies wakes a parent.
// Upstream: matchesWithBindingDependencies
func (c *controller) notices(parent object.ID, dependency *api.Template) bool {
	first := c.listings[parent]
	return c.Release.EveryDependencyWatched ||
		slices.Contains(first.named, dependency.Ref) || api.Selects(first.selectors, &dependency.Meta) != api.NoMatch
}

// tellIfBehind changes nothing. It says so if a change that woke no parent has not been passed on since.
func (c *controller) tellIfBehind(dependency int) {
	id := object.ID(dependency)
	template, b := c.templates.Get(id), c.bindings.Get(id)
	if template == nil {
		return
	}
	needs := slices.Concat(c.parents[id], c.selecting(template))
	behind := func(parent object.ID) bool {
		return b == nil || b.Source != template.Spec || !slices.ContainsFunc(b.RequiredBy, func(r object.BindingSnapshot) bool { return r.Binding == parent })
	}
	if slices.ContainsFunc(needs, behind) {
		const fault = "it is not passed on until the workload that needs it changes, as only one of a workload's dependencies of a kind is watched"
		c.Aside(object.WorkloadEvent(trace.BindingHeld, id, c.Bug(&c.Release.EveryDependencyWatched, c.TemplateNames.Name(id), fault)))
	}
}
