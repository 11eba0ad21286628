package related

import (
	"slices"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/eviction"
	"github.com/karmasim/karmasim/internal/model/controllers/gracefuleviction"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/proposals/freshstatus"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// promised is what the proposal says that it is for. A group leaves a cluster in one moment,
// goes to one target, and keeps its old copies until all of it is Healthy there.
type promised struct {
	*applications
	bindings control.Client[*object.Binding]
	evictor  eviction.Evictor

	// groups is nil until it is needed after a change of an Application.
	groups map[object.ID][]object.ID
	// aloneAt holds, by binding, the generation for which it last found no common target.
	aloneAt []int32
}

func startPromised(p *control.Process, a *applications) control.Controller {
	c := &promised{applications: a, bindings: control.ClientOf[*object.Binding](p), evictor: eviction.New(p)}
	a.store.Observe(func(_, _ *object.Application) { c.groups = nil })
	hooks := &p.Hooks
	hooks.Evicted = append(hooks.Evicted, c.evictGroup)
	hooks.BeforeScheduling = append(hooks.BeforeScheduling, c.pinToGroup)
	hooks.EndEviction = append(hooks.EndEviction, c.awaitGroup)
	hooks.Watchers = append(hooks.Watchers, c.group)
	freshstatus.BeStrict(hooks, func(id object.ID) bool { return c.group(id) != nil })
	return c
}

// group returns the workloads that must move with this one, itself included, in order of ID.
// Applications that overlap count as one.
func (c *promised) group(id object.ID) []object.ID {
	if c.groups == nil {
		c.groups = map[object.ID][]object.ID{}
		for _, members := range c.all() {
			c.join(members)
		}
	}
	return c.groups[id]
}

func (c *promised) join(members []object.ID) {
	joined := slices.Clone(members)
	for _, member := range members {
		joined = append(joined, c.groups[member]...)
	}
	slices.Sort(joined)
	joined = slices.Compact(joined)
	if len(joined) > 1 {
		for _, member := range joined {
			c.groups[member] = joined
		}
	}
}

// evictGroup takes no time, as the group must have left before the scheduler sees any of it.
// Chance decides which member is evicted first, so each keeps to its own settings if it has any.
func (c *promised) evictGroup(leader object.ID, tasks []object.GracefulEvictionTask, taskFor control.TaskMaker) error {
	bindings := c.bindings.Truth()
	for _, id := range c.group(leader) {
		for _, leading := range tasks {
			b := bindings.Get(id)
			if b == nil || b.Policy == nil || b.Terminating || !b.TargetContains(leading.FromCluster) {
				continue
			}
			task, hasOwn := taskFor(b, leading.FromCluster)
			if !hasOwn {
				task = following(leading)
			}
			if err := c.evictor.Store(bindings, b, []object.GracefulEvictionTask{task}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *promised) awaitGroup(b *object.Binding, _ object.GracefulEvictionTask, ending control.Ending) control.Ending {
	unready := func(id object.ID) bool {
		other := c.bindings.Get(id)
		return other != nil && other.Policy != nil && gracefuleviction.Awaited(other, &c.Hooks) != ""
	}
	if ending.Ends && slices.ContainsFunc(c.group(b.ID), unready) {
		ending.Ends, ending.Why = false, control.Why{Reason: "the rest of its group to be Healthy"}
	}
	return ending
}

// pinToGroup sends an evicted binding to a cluster that its whole group can go to.
// Members that are still on the cluster being left count as evicted, since their evictions are stored one by one.
// Those that have moved already fix the target for the rest, so nothing needs remembering.
func (c *promised) pinToGroup(s control.Scheduler, b *object.Binding, input *core.Binding) {
	group, tasks := c.group(b.ID), b.GracefulEvictionTasks
	if group == nil || len(tasks) == 0 {
		return
	}
	from := tasks[len(tasks)-1].FromCluster
	// workloadAffinity among the members would tie them to the cluster that they are all leaving.
	movers := []core.Binding{*input}
	movers[0].AffinityGroup = s.Describe(b, group).AffinityGroup
	var companions, staying [][]core.Share
	for _, id := range group {
		other := s.Known(id)
		if id == b.ID || other == nil {
			continue
		}
		companions = append(companions, other.Clusters)
		if other.TargetContains(from) {
			other = other.Clone()
			other.GracefulEvictCluster(object.GracefulEvictionTask{FromCluster: from})
		}
		if other.ClusterInGracefulEvictionTasks(from) {
			movers = append(movers, s.Describe(other, group))
		} else if len(other.Clusters) > 0 {
			staying = append(staying, other.Clusters)
		}
	}
	if len(companions) == 0 {
		return
	}
	target, found := commonTarget(s.Fleet(), movers, companions)
	if found && !slices.ContainsFunc(staying, func(shares []core.Share) bool { return !core.Lists(shares, target) }) {
		*input = pinned(s.Fleet(), movers[0], target)
	} else if len(movers)+len(staying) > 1 {
		c.reportNoCommonTarget(b, from)
	}
}

func (c *promised) reportNoCommonTarget(b *object.Binding, from object.ID) {
	var name string
	for application, members := range c.all() {
		if slices.Contains(members, b.ID) {
			name = application.String()
			break
		}
	}
	if told := machinery.Slot(&c.aloneAt, b.ID); *told != b.Generation {
		*told = b.Generation
		c.Aside(trace.Event{Reason: trace.NoCommonTarget, Workload: b.ID, Cluster: from, Detail: name})
	}
	c.Warn(warn.NoCommonTarget, name+": no one cluster suits the placements of all its workloads that leave "+
		c.ClusterName(from)+" and has room for them, so each is scheduled alone")
}
