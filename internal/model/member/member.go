// Package member is what really goes on inside the member clusters: nodes, pods, and the
// Kubernetes controllers that run the pods of each copy and report on them.
//
// A change of a copy or of its pods prompts a pass of its controller, which comes after the
// member's latency. A pass reports what it finds and then acts, so its own changes are reported
// by the next one.
package member

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// fleet is the insides of all members.
type fleet struct {
	*plane.Plane
	clusters  []cluster
	workloads workloads
	agenda    agenda

	startupLuck, shutdownLuck, controllerLuck sim.Stream
	// unstarted lists the copies whose pods begin to count their run time at time zero.
	unstarted []object.ID

	// These are reused from call to call.
	listed  []plane.Pods
	ranking []int
	sets    []replicaSet
}

// cluster is the inside of one member.
type cluster struct {
	*fleet
	member *plane.Member
	nodes  nodes.Cluster
	dead   bool
	// copies lists every copy that the member has ever had.
	copies  []object.ID
	crashed map[object.ID]bool
	// waiting lists, in order of arrival, the copies that may have pods without a node.
	waiting  []object.ID
	retrying bool
	// Each of Kubernetes' controllers has a client of its own.
	clients [api.Operated + 1]pacer

	// export is nil from time zero on, and for a member that does not come from one.
	export        *export
	labelsAssumed bool
}

// Start gives every member its inside, and runs the pods of the copies from now on.
func Start(p *plane.Plane) {
	f := &fleet{
		Plane: p, clusters: make([]cluster, len(p.Members)),
		startupLuck: p.Random.Named("pod startup"), shutdownLuck: p.Random.Named("pod shutdown"),
		controllerLuck: p.Random.Named("member controller"),
	}
	f.agenda.fire = f.ring
	for i := range p.Members {
		m := &p.Members[i]
		f.clusters[i] = cluster{fleet: f, member: m, nodes: nodes.New(m.Pools)}
		m.Inside = &f.clusters[i]
	}
	f.readExports()
	p.Copies.Observe(f.observe)
	p.AtTimeZero(f.begin)
}

func (f *fleet) observe(old, updated *object.Copy) {
	if !machinery.SpecChanged(old, updated) && old.Spec == updated.Spec && old.Replicas == updated.Replicas {
		return
	}
	v := f.visit(machinery.IDOf(old, updated))
	v.recordDeployed()
	if updated == nil {
		v.Recorder.Set(recorder.Finished, v.id, trace.None)
	}
	if len(v.pods) == 0 && (updated == nil || !hasController(updated.Spec)) {
		return
	}
	if !v.known {
		v.known, v.copies = true, append(v.copies, v.id)
	}
	v.prompt()
	v.setAlarm()
}

func hasController(spec *api.Template) bool {
	return spec.Class != api.Plain || spec.Health != api.NoHealthRule && spec.Health != api.HealthyAlways
}

func (f *fleet) begin() {
	for i := range f.clusters {
		if c := &f.clusters[i]; c.export != nil {
			c.adoptExport()
		}
	}
	for _, id := range f.unstarted {
		v := f.visit(id)
		v.startWork()
		v.setAlarm()
	}
	f.unstarted = nil
}

// Summary implements plane.Inside.
func (c *cluster) Summary(models []api.Grade) *api.ResourceSummary {
	if c.export != nil {
		return c.export.summary
	}
	return c.nodes.Summary(models)
}

// Fit implements plane.Inside.
func (c *cluster) Fit(components, reserved []api.Component) int64 {
	return c.nodes.Fit(components, reserved)
}

// Pods implements plane.Inside.
func (c *cluster) Pods(copyID object.ID) []plane.Pods {
	v := c.visit(copyID)
	c.listed = c.listed[:0]
	for i := range v.pods {
		pods := &v.pods[i]
		c.listed = append(c.listed, plane.Pods{
			Count: pods.Count, Template: pods.template, Ordinal: pods.ordinal,
			Pending: pods.phase == pending, Ready: pods.serving(), Terminating: pods.phase == terminating, Current: v.current(pods),
			Created: pods.created, Started: pods.started, ReadyChanged: pods.readyChanged,
		})
	}
	return c.listed
}

// SetDead implements plane.Inside.
func (c *cluster) SetDead(dead bool) {
	if c.dead == dead {
		return
	}
	c.dead = dead
	c.eachCopy(func(v visit) {
		if dead {
			v.stopPods()
		} else {
			v.restartPods()
			// Whoever looks first must find the pods unready, so this pass does not wait.
			v.passBy(v.Now())
		}
		v.leave()
	})
	c.offerRoom()
}

// SetCrashed implements plane.Inside.
func (c *cluster) SetCrashed(template object.ID, crashed bool) {
	if c.crashed[template] == crashed {
		return
	}
	if c.crashed == nil {
		c.crashed = map[object.ID]bool{}
	}
	c.crashed[template] = crashed
	id, ok := c.CopyNames.Find(template, c.member.ID)
	if !ok || c.dead {
		return
	}
	cause, v := c.Cause, c.visit(id)
	switch {
	case !crashed:
		v.restartPods()
	case v.spec.Class == api.Job:
		v.failRunningPods()
	default:
		v.stopPods()
	}
	v.leave()
	c.Cause = cause
}

// Resize implements plane.Inside.
func (c *cluster) Resize(name string, count int) {
	pool, ok := c.nodes.Find(name)
	if !ok {
		c.Recorder.Warn(warn.UnknownNodePool, fmt.Sprintf(
			"%s has no node pool named %q, so it was not resized; name one of its pools", c.member.Name, name))
		return
	}
	size, before := int32(max(count, 0)), c.nodes.Size(pool)
	if size == before {
		return
	}
	c.nodes.Resize(pool, size)
	c.eachCopy(func(v visit) {
		if size < before {
			v.dropPodsFrom(uint16(pool), size)
		}
		if v.spec.Class == api.DaemonSet {
			v.recordDeployed()
			v.prompt()
		}
		v.leave()
	})
	c.Touch()
	c.member.CapacityChanged()
	c.offerRoom()
}

// eachCopy visits the copies that have an object or pods. What it does to one is no cause of what it does to the next.
func (c *cluster) eachCopy(do func(visit)) {
	cause := c.Cause
	for _, id := range c.copies {
		if v := c.visit(id); v.copy != nil || len(v.pods) > 0 {
			do(v)
			c.Cause = cause
		}
	}
}
