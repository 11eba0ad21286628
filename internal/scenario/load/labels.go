package load

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/outcome"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func namesWorkloads(v g.Value) bool {
	return v.Get("workload").Present() || v.Get("selector").Present()
}

// selector reads a selectorShape. One that is absent selects all, and one that is refused nothing.
func (c *compiler) selector(written g.Value) (_ labels.Selector, ok bool) {
	selector, err := outcome.ParseSelector(flagText(written))
	switch {
	case err != nil:
		c.refuse(written, err.Error(), "")
	case written.Present() && selector.Empty():
		c.refuse(written, "the selector is empty", "give it a label, such as tier=1, or leave it out")
	default:
		return selector, true
	}
	return labels.Nothing(), false
}

// pickWorkloads resolves the keys workload and selector, of which a workload has to fit both.
func (c *compiler) pickWorkloads(v g.Value, wanted category) []api.Ref {
	named, written := v.Get("workload"), v.Get("selector")
	text := flagText(written)
	selector, ok := c.selector(written)
	var refs []api.Ref
	switch {
	case !namesWorkloads(v):
		c.refuse(v, "this names no "+wanted.noun, "add workload or selector")
	case !written.Present():
		return c.pickObjects(named, wanted)
	case !ok:
	case named.Present():
		refs = c.pickObjects(named, wanted)
	default:
		refs = c.names.find(pattern{name: "*"}, wanted)
		c.named += len(refs)
		if len(refs) == 0 && len(c.problems) == 0 {
			c.refuse(written, "there is no "+wanted.noun, "add one to the manifests")
		}
	}
	inUse := map[string]bool{}
	picked := slices.DeleteFunc(slices.Clone(refs), func(ref api.Ref) bool {
		var own labels.Set
		if object := c.names.byRef[ref]; object != nil {
			own = object.Metadata().Labels
		}
		for key, value := range own {
			inUse[key+"="+value] = true
		}
		return !selector.Matches(own)
	})
	if len(picked) == 0 && len(refs) > 0 {
		cure := "label its own metadata, as the labels of its pods do not count"
		if len(inUse) > 0 {
			cure = source.Suggest(text, slices.Sorted(maps.Keys(inUse)))
		}
		c.refuse(written, "no "+wanted.noun+" here has the labels "+source.Quote(text), cure)
	}
	return picked
}
