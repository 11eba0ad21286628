package member

import (
	"fmt"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// noPool marks Pending pods that are offered no node, because an export shows them Pending.
const noPool = math.MaxUint16

// export is what a member is known to look like at time zero. It is dropped then.
type export struct {
	summary *api.ResourceSummary
	// copies holds the status of each template's copy.
	copies map[object.ID]*shownPods
	// unexplained is the part of the summary's Pending pods that no copy has been found for.
	unexplained api.Resources
}

// shownPods counts a copy's pods. Until they are sorted, all that are not Ready count as pending.
type shownPods struct {
	running, pending int32
	sorted           bool
}

func (c *Cluster) readExport() {
	if !c.member.Exported {
		return
	}
	c.nodes.LabelsUnknown = !slices.ContainsFunc(c.member.Pools, func(pool api.NodePool) bool { return len(pool.Labels) > 0 })
	if summary := c.member.Cluster.Status.Summary; summary != nil {
		c.export = &export{summary, map[object.ID]*shownPods{}, summary.Allocating}
	}
}

// Expect says how many pods an export shows a template to have here, and how many of them are ready.
func (c *Cluster) Expect(template object.ID, pods, ready int32) {
	if c.export != nil {
		running := max(ready, 0)
		c.export.copies[template] = &shownPods{running: running, pending: max(pods-running, 0)}
	}
}

// bindAsExported takes out of a new cohort the pods that the export accounts for: first those that run, then those that wait.
func (v *copyState) bindAsExported(pods *cohort) {
	shown := v.export.copies[v.names.Pair(v.id).Template]
	if shown == nil {
		return
	}
	v.sortUnready(shown, pods.request())
	have, _ := v.count(selection{part: pods.part})
	running := v.splitFirst(pods, shown.running-have)
	have += running.Count
	v.bind(&running, true)
	v.leavePending(&running)
	if held := v.splitFirst(pods, shown.running+shown.pending-have); held.Count > 0 {
		held.pool = noPool
		v.pods = append(v.pods, held)
	}
}

// sortUnready splits an export's unready pods. They count as Pending as far as the summary has Pending pods
// that ask for so much, and the rest as running.
func (v *copyState) sortUnready(shown *shownPods, request *api.Resources) {
	if shown.sorted {
		return
	}
	left := &v.export.unexplained
	waiting := max(min(int64(shown.pending), left.Pods), 0)
	if request.MilliCPU > 0 {
		waiting = min(waiting, left.MilliCPU/request.MilliCPU)
	}
	if request.Memory > 0 {
		waiting = min(waiting, left.Memory/request.Memory)
	}
	left.Pods -= waiting
	left.MilliCPU -= waiting * request.MilliCPU
	left.Memory -= waiting * request.Memory
	if others := shown.pending - int32(waiting); others > 0 {
		v.series.Warn(warn.ExportedPodsUnready, fmt.Sprintf(
			"%s: the export shows %d of its pods on a node but not Ready, and they are Ready here; "+
				"add a crash step if they are broken",
			v.names.Name(v.id), others))
		shown.running += others
	}
	shown.pending, shown.sorted = int32(waiting), true
}

// adoptExport fills the nodes with the pods of others, up to the exported summary. An exported Pending pod
// that its rules explain, or that is then left without room, may take a node when one frees up; any other stays Pending.
func (c *Cluster) adoptExport() {
	var held []*cohort
	var owners []object.ID
	var needs []*api.Requirements
	c.eachCopy(func(v copyState) {
		for i := range v.pods {
			switch pods := &v.pods[i]; {
			case pods.pool != noPool:
			case v.isShutOut(pods):
				pods.pool = 0
			default:
				held, owners = append(held, pods), append(owners, v.id)
				needs = append(needs, &pods.template.Needs)
			}
		}
	})
	for i, shutOut := range c.nodes.Adopt(c.export.summary, c.member.Cluster.Spec.ResourceModels, needs) {
		if shutOut {
			held[i].pool = 0
			continue
		}
		c.series.Warn(warn.ExportedPodsPending, fmt.Sprintf(
			"%s: the export shows %d of its pods Pending though the cluster has room, "+
				"so they stay Pending here until they are deleted; if they were about to start, export again",
			c.names.Name(owners[i]), held[i].Count))
	}
	c.export = nil
	if c.grows {
		c.offerRoom()
	}
}

func (v *copyState) warnOfUnknownLabels(template *api.PodTemplate) {
	if !v.labelsAssumed && v.nodes.AssumesLabels(&template.Needs) {
		v.labelsAssumed = true
		v.series.Warn(warn.NodeLabelsUnknown, fmt.Sprintf(
			"%s selects nodes by label, and an export has no node labels, so every node there meets every selector; "+
				"state the cluster's pools in an entry under clusters", v.names.Name(v.id)))
	}
	if template.Rules == nil || v.topologyAssumed {
		return
	}
	for key := range template.Rules.TopologyKeys() {
		if !v.nodes.KnowsTopology(key) {
			v.topologyAssumed = true
			v.series.Warn(warn.NodeLabelsUnknown, fmt.Sprintf(
				"%s places its pods by %s, and an export has no node labels, so only rules by hostname hold there; "+
					"state the cluster's pools in an entry under clusters", v.names.Name(v.id), key))
		}
	}
}
