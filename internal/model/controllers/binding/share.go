package binding

import (
	"github.com/karmasim/karmasim/internal/model/controllers/overridemanager"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// overruling is a count that is sent in place of a share.
type overruling struct {
	share, sent int32
	why         string
}

// tellShare records why a cluster is not sent its share, and when it is again. Revised is the manifest before the rules.
func (c *controller) tellShare(r *workTemplate, target object.TargetCluster, revised *object.Manifest, sent int32, rules []overridemanager.Rule) {
	var now overruling
	// A binding without replicas has no shares, and its copies are meant to have the template's count.
	share := target.Replicas
	if r.binding.Replicas == 0 && !r.takesShare || len(r.binding.Components) > 0 {
		share = r.base.Replicas
	}
	switch {
	case sent == share:
	case sent != revised.Replicas:
		now = overruling{share, sent, c.overrides.Resizer(revised, rules) + " overrides its replicas"}
	case r.takesShare:
		now = overruling{share, sent, c.interpreter.WhyNotRevised(r.template.Spec)}
	}
	if now.why == "" && len(c.overruled) == 0 {
		return
	}
	id := c.CopyNames.ID(r.binding.ID, target.Cluster)
	if c.overruled[id] == now {
		return
	}
	c.overruled[id] = now
	event := c.CopyNames.Change(trace.ShareOverruled, id, sent, sent)
	if now.why != "" {
		event.From, event.Detail = share, now.why
	}
	c.Aside(event)
}
