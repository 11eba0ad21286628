package load

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (c *compiler) patchStep(v g.Value) []describedAction {
	merge := source.JSON(v.Get("merge").Node())
	var actions []describedAction
	for _, ref := range c.pickObjects(v.Get("object"), anyObjects) {
		actions = append(actions, describedAction{api.Patch{Object: ref, Merge: merge}, objectWords(ref) + " is patched"})
	}
	return actions
}

func (c *compiler) deleteStep(v g.Value) []describedAction {
	refs := c.pickObjects(v.Get("object"), anyObjects)
	return oneAction(api.Delete{Objects: refs}, objectWords(refs...)+isOrAre(len(refs))+"deleted")
}

func (c *compiler) scaleStep(v g.Value) []describedAction {
	scale := api.Scale{Workloads: c.pickObjects(v.Get("workload"), scalableWorkloads), Replicas: int32(v.Get("replicas").IntOr(0))}
	return oneAction(scale, fmt.Sprintf("%s%sscaled to %d", workloadWords(scale.Workloads), isOrAre(len(scale.Workloads)), scale.Replicas))
}

func (c *compiler) rebalanceStep(v g.Value) []describedAction {
	refs := c.pickObjects(v.Get("workload"), workloads)
	return oneAction(api.Rebalance{Workloads: refs}, "a WorkloadRebalancer is applied to "+workloadWords(refs))
}

func (c *compiler) crashStep(v g.Value) []describedAction { return c.crashOrHeal(v, false, "crash") }

func (c *compiler) healStep(v g.Value) []describedAction { return c.crashOrHeal(v, true, "heal") }

func (c *compiler) crashOrHeal(v g.Value, heal bool, verb string) []describedAction {
	refs, s := c.pickObjects(v.Get("workload"), workloadsWithPods), c.clustersOrAll(v)
	place := "everywhere"
	if namesClusters(v) {
		place = "in " + s.String()
	}
	return oneAction(api.Crash{Workloads: refs, Clusters: s.names, Heal: heal}, fmt.Sprintf("the pods of %s %s %s", workloadWords(refs), verb, place))
}

func (c *compiler) editInMemberStep(v g.Value) []describedAction {
	s, merge := c.clustersOf(v), source.JSON(v.Get("merge").Node())
	var actions []describedAction
	for _, ref := range c.pickObjects(v.Get("object"), templates) {
		actions = append(actions, describedAction{api.EditInMember{Clusters: s.names, Object: ref, Merge: merge}, objectWords(ref) + " is edited inside " + s.String()})
	}
	return actions
}

func (c *compiler) deleteInMemberStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	var actions []describedAction
	for _, ref := range c.pickObjects(v.Get("object"), templates) {
		actions = append(actions, describedAction{api.EditInMember{Clusters: s.names, Object: ref, Delete: true}, objectWords(ref) + " is deleted inside " + s.String()})
	}
	return actions
}

func (c *compiler) createInMemberStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	var actions []describedAction
	for _, object := range c.objectsOf(v.Get("manifests"), nil) {
		template, ok := object.(*api.Template)
		if !ok {
			c.problems.Add(object.Metadata().Position, "a member has no kind "+object.Metadata().Kind, "send it to the control plane with apply")
			continue
		}
		actions = append(actions, describedAction{
			api.EditInMember{Clusters: s.names, Object: template.Ref, Create: template},
			objectWords(template.Ref) + " is created inside " + s.String(),
		})
	}
	return actions
}
