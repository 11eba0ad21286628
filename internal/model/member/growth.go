package member

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/model/trace"
)

// A pool grows as under a cluster autoscaler: only for Pending pods that a new node would take, and by no more nodes than they need.

// expendableBelow is the cluster autoscaler's default for the priority under which a pod gets no new node.
const expendableBelow = -10

// askForNodes sets the time at which Pending pods get new nodes, if a pool would grow for them.
func (v *copyState) askForNodes(pods *cohort) {
	if !v.grows || v.export != nil || !pods.seeksNode() || pods.Width > 0 || pods.due != never {
		return
	}
	if pool, found := v.poolToGrow(pods.template, never); found {
		pods.started, pods.cause = v.Now(), v.Cause()
		pods.due = v.whenDue(v.Now() + v.member.Pools[pool].NodeStartup)
	}
}

// poolToGrow returns the first pool whose next node would take the pod, and comes within a time.
func (v *copyState) poolToGrow(pod *api.PodTemplate, within time.Duration) (pool int, found bool) {
	if _, lacks := v.lacking(pod.References.Claims...); lacks || pod.Priority < expendableBelow {
		return 0, false
	}
	for pool := range v.nodes.Pools() {
		spec := &v.member.Pools[pool]
		if int(v.nodes.Size(pool)) < spec.MaxCount && spec.NodeStartup <= within && v.nextNodeTakes(pool, pod) {
			return pool, true
		}
	}
	return 0, false
}

// nextNodeTakes tries the pod on one more node, beside the pods of the DaemonSets.
func (v *copyState) nextNodeTakes(pool int, pod *api.PodTemplate) bool {
	if !v.nodes.Suits(pool, &pod.Needs) {
		return false
	}
	node := nodes.Row(v.nodes.Size(pool), 1)
	v.nodes.Resize(pool, node.End())
	defer v.nodes.Resize(pool, node.First)
	filter := v.filterFor(pod)
	for _, id := range v.daemonSets {
		if daemons := v.open(id); daemons.runsIn(pool) {
			daemon := cohort{template: daemons.podTemplate(), pool: uint16(pool), Span: node, phase: unready}
			v.nodes.Occupy(pool, node, daemon.request())
			if filter != nil {
				filter.count(daemons.templateID(), &daemon, 1)
			}
		}
	}
	_, fits := v.nodes.Probe(pool, node, &pod.Needs.Request, filter.forNodes())
	return fits
}

// runsIn is for a DaemonSet.
func (v *copyState) runsIn(pool int) bool {
	return v.copy != nil && v.nodes.Suits(pool, &v.podTemplate().Needs)
}

// takeNewNodes adds the nodes that a cohort has waited for, as far as it still needs them.
func (v *copyState) takeNewNodes(i int) {
	waiting, waited := v.pods[i], never
	if v.settling == nil {
		waited = v.Now() - waiting.started
	}
	waiting.due, v.changed = never, true
	sizes := make([]int32, v.nodes.Pools())
	for pool := range sizes {
		sizes[pool] = v.nodes.Size(pool)
	}
	daemonSets := make([]copyState, len(v.daemonSets))
	for k, id := range v.daemonSets {
		daemonSets[k] = v.open(id)
	}
	for v.bind(&waiting, false); waiting.Count > 0; v.bind(&waiting, false) {
		pool, found := v.poolToGrow(waiting.template, waited)
		if !found {
			break
		}
		v.addNode(pool, daemonSets)
	}
	v.pods[i] = waiting
	for pool, before := range sizes {
		if after := v.nodes.Size(pool); after > before {
			v.note(trace.NodesAdded, before, after, v.member.Pools[pool].Name)
		}
	}
	cause := v.Cause()
	for k := range daemonSets {
		daemonSets[k].recordDeployed()
		daemonSets[k].close()
		v.SetCause(cause)
	}
	v.unparkAll()
}

// addNode gives the DaemonSets their pods first, as they are on a real node before it is Ready.
func (v *copyState) addNode(pool int, daemonSets []copyState) {
	node := nodes.Row(v.nodes.Size(pool), 1)
	v.nodes.Resize(pool, node.End())
	v.occupancy, v.moved = nil, true
	for k := range daemonSets {
		if daemons := &daemonSets[k]; daemons.runsIn(pool) {
			template, admitted := daemons.admit(daemons.podTemplate(), 0, 1)
			daemons.create(cohort{template: template, pool: uint16(pool), Span: nodes.Row(node.First, admitted)})
			daemons.prompt()
		}
	}
}
