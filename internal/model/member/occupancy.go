package member

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// occupancy lists a member's pods one by one, which only preemption needs.
// It is made when a pod first wants to preempt, kept up from then on, and dropped when the nodes change.
type occupancy struct {
	// residents is by pool and node.
	residents [][][]resident
	levels    []level
}

// resident is one pod on its node.
type resident struct {
	template    *api.PodTemplate
	started     sim.Time
	copyID      object.ID
	terminating bool
}

// level is the nodes without the pods below a priority. It tells at once that preemption would not make room.
type level struct {
	priority int32
	nodes    nodes.Cluster
}

func (c *Cluster) occupied() *occupancy {
	if c.occupancy == nil {
		c.occupancy = &occupancy{residents: make([][][]resident, c.nodes.Pools())}
		for pool := range c.nodes.Pools() {
			c.occupancy.residents[pool] = make([][]resident, c.nodes.Size(pool))
		}
		c.eachCopy(func(v copyState) {
			for i := range v.pods {
				if v.pods[i].phase != pending {
					v.moveIn(&v.pods[i])
				}
			}
		})
	}
	return c.occupancy
}

// withoutPodsBelow is good until the next call.
func (c *Cluster) withoutPodsBelow(priority int32) *nodes.Cluster {
	o := c.occupied()
	if i := slices.IndexFunc(o.levels, func(l level) bool { return l.priority == priority }); i >= 0 {
		return &o.levels[i].nodes
	}
	emptied := c.nodes.Clone()
	c.eachCopy(func(v copyState) {
		for i := range v.pods {
			if pods := &v.pods[i]; pods.phase != pending && pods.template.Priority < priority {
				emptied.Release(int(pods.pool), pods.Span, pods.request())
			}
		}
	})
	o.levels = append(o.levels, level{priority, emptied})
	return &o.levels[len(o.levels)-1].nodes
}

func (v *copyState) residentOf(pods *cohort) resident {
	return resident{pods.template, pods.started, v.id, pods.phase == terminating}
}

// moveIn enters pods that have got their nodes.
func (v *copyState) moveIn(pods *cohort) {
	o := v.occupancy
	if o == nil {
		return
	}
	for i := range pods.Count {
		on := &o.residents[pods.pool][pods.First+i%pods.Width]
		*on = append(*on, v.residentOf(pods))
	}
	for i := range o.levels {
		if l := &o.levels[i]; pods.template.Priority >= l.priority {
			l.nodes.Occupy(int(pods.pool), pods.Span, pods.request())
		}
	}
}

// moveOut undoes moveIn.
func (v *copyState) moveOut(pods *cohort) {
	o := v.occupancy
	if o == nil {
		return
	}
	leaving := v.residentOf(pods)
	for i := range pods.Count {
		on := &o.residents[pods.pool][pods.First+i%pods.Width]
		at := slices.Index(*on, leaving)
		if at < 0 {
			at = slices.IndexFunc(*on, leaving.resembles)
		}
		*on = slices.Delete(*on, at, at+1)
	}
	for i := range o.levels {
		if l := &o.levels[i]; pods.template.Priority >= l.priority {
			l.nodes.Release(int(pods.pool), pods.Span, pods.request())
		}
	}
}

// resembles leaves aside what is blurred when the cohorts of a DaemonSet merge.
func (r resident) resembles(other resident) bool {
	return r.copyID == other.copyID && r.terminating == other.terminating && sameRevision(r.template, other.template)
}
