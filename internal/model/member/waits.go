package member

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// waits is what is known of the pods of a copy that wait for more than room.
type waits struct {
	// parked says that room alone would not help its Pending pods, so they are passed over until something else changes.
	parked bool
	// awaited says that it has lacked an object.
	awaited bool
	hint    *hint
	// The rest is what the last events said.
	whyPending string
	unstarted  int32
	lacked     object.ID
}

func (w *workload) isParked() bool { return w.extra != nil && w.extra.waits.parked }

func (w *workload) unpark() {
	if w.extra != nil {
		w.extra.waits.parked = false
	}
}

// park is for a copy whose pods have just failed to get nodes.
func (v *copyState) park() {
	var last *api.PodTemplate
	for i := range v.pods {
		if pods := &v.pods[i]; pods.seeksNode() && (pods.template != last || pods.Width > 0) {
			if last = pods.template; !v.isShutOut(pods) {
				return
			}
		}
	}
	v.more().waits.parked = true
}

// isShutOut reports whether Pending pods would stay so if every node had room.
func (v *copyState) isShutOut(pods *cohort) bool {
	return v.awaits(pods.template.References.Claims) || v.diagnose(pods).closed
}

// unparkAll follows a change of the nodes.
func (c *Cluster) unparkAll() {
	for _, id := range c.waiting {
		c.workloads.at(id).unpark()
		c.workloads.at(id).dropHint()
	}
	c.offerRoom()
}

// unparkRelated follows a change of the copy's pods. Those that go make room, which is offered anyway,
// but affinity and spread can also be met by pods that come, or begin to shut down.
func (v *copyState) unparkRelated() {
	wantsCompany := func(c cohort) bool {
		rules := c.template.Rules
		return c.phase == pending && rules != nil && len(rules.Affinity)+len(rules.Spread) > 0
	}
	for w := range v.relatedInLine() {
		w.unpark()
		if slices.ContainsFunc(w.pods, wantsCompany) {
			v.offerRoom()
		}
	}
}

// relatedInLine walks the related copies that may have Pending pods.
func (v *copyState) relatedInLine() iter.Seq[*workload] {
	return func(yield func(*workload) bool) {
		for _, template := range v.related() {
			id, known := v.names.Find(template, v.clusterID)
			if w := v.workloads.at(id); known && w.queued && !yield(w) {
				return
			}
		}
	}
}

// newestPending returns nil if all the copy's pods have nodes.
func (v *copyState) newestPending() *cohort {
	for i := len(v.pods) - 1; i >= 0; i-- {
		if c := &v.pods[i]; c.phase == pending && c.Count > 0 {
			return c
		}
	}
	return nil
}

// notePending records a change in the number of Pending pods, or in why they are.
func (v *copyState) notePending(before, now int32) {
	var why, told string
	if now > 0 && v.Records(v.templateID()) {
		why = v.whyPending()
	}
	if v.extra != nil {
		told = v.extra.waits.whyPending
	}
	if why != told {
		v.more().waits.whyPending = why
	}
	if why != told || now != before {
		v.note(trace.PodsPending, before, now, why)
	}
}

// whyPending is of the newest Pending pods, and is empty if they lack only room.
func (v *copyState) whyPending() string {
	pods := v.newestPending()
	if pods == nil {
		return "waiting for preempted pods to shut down"
	}
	switch claim, lacks := v.lacking(pods.template.References.Claims...); {
	case lacks:
		return "waiting for " + v.names.Templates.Name(claim)
	case pods.pool == noPool:
		return "as in the export"
	case v.hint() != nil && v.hint().flushAt != 0:
		return "overlooked by the cluster's scheduler until its next flush"
	case pods.due != never:
		return "waiting for new nodes"
	case v.nodes.SuitsNone(&pods.template.Needs):
		return "kept off every node by taints or by the labels that it selects"
	}
	rules := v.diagnose(pods).rules
	if len(rules) == 0 {
		return ""
	}
	var names []string
	for _, r := range rules {
		if name := v.describe(r, pods.template); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return "kept off every node with room by " + strings.Join(names, " and ")
}

func (v *copyState) describe(r rule, pod *api.PodTemplate) string {
	if r.sort == hostPorts {
		if ports := pod.Rules.HostPorts; len(ports) == 1 {
			return fmt.Sprint("a clash on host port ", ports[0].Port)
		}
		return "a clash on its host ports"
	}
	over := " over " + r.term.TopologyKey
	if !v.nodes.HasTopology(r.term.TopologyKey) {
		over += ", a label that no node has"
	}
	switch {
	case r.sort == spread:
		return "its topology spread" + over
	case r.sort == affinity:
		return "its pod affinity" + over
	case r.sort == antiAffinity:
		return "its pod anti-affinity" + over
	case r.shared:
		return "the pod anti-affinity of " + v.names.Templates.Name(r.owner) + " and others" + over
	}
	return "the pod anti-affinity of " + v.names.Templates.Name(r.owner) + over
}

// noteUnstarted records a change in the pods that have a node and lack an object.
func (v *copyState) noteUnstarted() {
	if v.extra == nil || !v.extra.waits.awaited {
		return
	}
	var count int32
	var lacked object.ID
	for i := range v.pods {
		if c := &v.pods[i]; c.phase == unready && c.due == never {
			if template, lacks := v.lacking(c.template.References.Configuration...); lacks {
				count, lacked = count+c.Count, template
			}
		}
	}
	told := &v.extra.waits
	switch {
	case count == told.unstarted && lacked == told.lacked:
	case count == 0:
		v.note(trace.PodsWaiting, told.unstarted, 0, "")
	default:
		v.note(trace.PodsWaiting, told.unstarted, count, v.names.Templates.Name(lacked))
	}
	told.unstarted, told.lacked = count, lacked
}

// noteWaits says at time zero why pods wait, as the events before it are not kept.
func (c *Cluster) noteWaits() {
	if len(c.waiting)+len(c.awaited) == 0 {
		return
	}
	c.eachCopy(func(v copyState) {
		if v.extra != nil {
			v.extra.waits.whyPending, v.extra.waits.unstarted, v.extra.waits.lacked = "", 0, 0
		}
		v.notePending(v.pendingCount(), v.pendingCount())
		v.noteUnstarted()
	})
}
