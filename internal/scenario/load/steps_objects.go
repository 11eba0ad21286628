package load

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

func (c *compiler) patchStep(v g.Value) []describedAction {
	if v.Get("subresource").Present() {
		return c.patchStatusStep(v)
	}
	c.warnOfStatus(v.Get("merge"), "add subresource: status, in a patch of its own")
	merge := source.JSON(v.Get("merge").Node())
	return mapped(c.pickObjects(v.Get("object"), anyObjects), func(ref api.Ref) describedAction {
		return describedAction{api.Patch{Object: ref, Merge: merge}, objectWords(ref) + " is patched"}
	})
}

func (c *compiler) deleteStep(v g.Value) []describedAction {
	refs := c.pickObjects(v.Get("object"), anyObjects)
	return oneAction(api.Delete{Objects: refs}, objectWords(refs...)+isOrAre(len(refs))+"deleted")
}

func (c *compiler) scaleStep(v g.Value) []describedAction {
	scale := api.Scale{Workloads: c.pickWorkloads(v, scalableWorkloads), Replicas: int32(v.Get("replicas").IntOr(0))}
	return oneAction(scale, fmt.Sprintf("%s%sscaled to %d", workloadWords(scale.Workloads), isOrAre(len(scale.Workloads)), scale.Replicas))
}

func (c *compiler) rebalanceStep(v g.Value) []describedAction {
	refs := c.pickWorkloads(v, workloads)
	return oneAction(api.Rebalance{Workloads: refs}, "a WorkloadRebalancer is applied to "+workloadWords(refs))
}

// crashStep compiles the step crash or the step heal, which is its verb.
func crashStep(verb string) func(*compiler, g.Value) []describedAction {
	return func(c *compiler, v g.Value) []describedAction {
		refs, s := c.pickWorkloads(v, workloadsWithPods), c.clustersOrAll(v)
		place := "everywhere"
		if namesClusters(v) {
			place = "in " + s.String()
		}
		crash := api.Crash{Workloads: refs, Clusters: s.names, Heal: verb == "heal"}
		return oneAction(crash, fmt.Sprintf("the pods of %s %s %s", workloadWords(refs), verb, place))
	}
}

func (c *compiler) editInMemberStep(v g.Value) []describedAction {
	c.warnOfStatus(v.Get("merge"), "to change what a member reports, use crash or heal")
	s, merge := c.clustersOf(v), source.JSON(v.Get("merge").Node())
	return mapped(c.pickObjects(v.Get("object"), templates), func(ref api.Ref) describedAction {
		return describedAction{api.EditInMember{Clusters: s.names, Object: ref, Merge: merge}, objectWords(ref) + " is edited inside " + s.String()}
	})
}

func (c *compiler) deleteInMemberStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	return mapped(c.pickObjects(v.Get("object"), templates), func(ref api.Ref) describedAction {
		return describedAction{api.EditInMember{Clusters: s.names, Object: ref, Delete: true}, objectWords(ref) + " is deleted inside " + s.String()}
	})
}

func (c *compiler) createInMemberStep(v g.Value) []describedAction {
	s := c.clustersOf(v)
	var actions []describedAction
	for _, object := range c.objectsOf(v.Get("manifests")) {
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
