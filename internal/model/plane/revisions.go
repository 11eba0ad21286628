package plane

import (
	"sort"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// revision is a template's pod templates from one generation on.
type revision struct {
	since int32
	hash  uint64
}

func podsHash(spec *api.Template) uint64 {
	if spec.Pod != nil {
		return spec.Pod.Revision
	}
	var hash sim.Stream
	for _, component := range spec.Components {
		if component.Pod != nil {
			hash = hash.Keyed(component.Pod.Revision)
		}
	}
	return uint64(hash)
}

// recordRevisions tells the recorder which copies are behind their templates. It goes by the generation
// that a copy was made from, since an override gives the copy a pod template of its own.
func (p *Plane) recordRevisions() {
	p.revisions = map[object.ID][]revision{}
	p.Templates.Observe(func(old, updated *object.Template) {
		switch {
		case updated == nil:
			delete(p.revisions, old.ID)
		case old != nil && old.Spec != updated.Spec && podsHash(old.Spec) != podsHash(updated.Spec):
			if p.revisions[old.ID] == nil {
				p.revisions[old.ID] = []revision{{0, podsHash(old.Spec)}}
			}
			p.revisions[old.ID] = append(p.revisions[old.ID], revision{updated.Generation, podsHash(updated.Spec)})
			for _, at := range p.CopyNames.Of(old.ID) {
				if c := p.Copies.Get(at.Copy); c != nil {
					p.recordBehind(c)
				}
			}
		}
	})
	p.Copies.Observe(func(old, updated *object.Copy) {
		if updated != nil && (old == nil || old.TemplateGeneration != updated.TemplateGeneration) {
			p.recordBehind(updated)
		}
	})
}

func (p *Plane) recordBehind(c *object.Copy) {
	all := p.revisions[p.CopyNames.Pair(c.ID).Template]
	later := sort.Search(len(all), func(i int) bool { return all[i].since > c.TemplateGeneration })
	p.Recorder.SetBehind(c.ID, later > 0 && all[later-1].hash != all[len(all)-1].hash)
}
