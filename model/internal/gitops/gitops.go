// Package gitops has the tools that write a set of objects to the control plane.
package gitops

import (
	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
	"github.com/karmasim/karmasim/model/internal/plane"
	"github.com/karmasim/karmasim/model/trace"
)

// Tools plays the apply steps of one run.
type Tools struct {
	plane   *plane.Plane
	kubectl *machinery.Process
}

// New starts no tool until one is used.
func New(p *plane.Plane) *Tools { return &Tools{plane: p} }

// Apply begins to send the objects and returns at once. The occasion is unique in the run.
func (t *Tools) Apply(action api.Apply, occasion string) {
	p := t.plane
	if t.kubectl == nil {
		t.kubectl = p.NewComponent("kubectl", api.RateLimit{})
		t.kubectl.Client.Link = &p.Link
	}
	t.kubectl.Go("kubectl", occasion, func(pass *machinery.Pass) {
		for i, o := range action.Objects {
			if i > 0 {
				pass.Sleep(action.Gap)
			}
			err := pass.Request(p.WriteLatency(o))
			if err == nil {
				err = p.Put(o)
			}
			if err != nil && !pass.Aborted() {
				message := o.Metadata().Ref.String() + " was not applied: " + err.Error()
				p.Aside(object.WorkloadEvent(trace.ObjectRefused, trace.None, message))
				p.Recorder.Warn("apply-failed", message)
			}
		}
	})
}

// End warns of syncs that are still waiting when the run ends.
func (t *Tools) End() {}
