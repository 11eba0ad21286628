package related

import (
	"slices"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/eviction"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// submitted is the proposal as it was submitted: once application failover has evicted an Application's
// own workload, each related one is evicted from that cluster too, and is then scheduled alone.
type submitted struct {
	*applications
	bindings *machinery.Cache[*object.Binding]
	evictor  eviction.Evictor

	// toFollow holds, by main workload, the tasks that its related ones have yet to follow.
	toFollow map[object.ID][]object.GracefulEvictionTask
}

func startSubmitted(p *control.Process, a *applications) control.Controller {
	c := &submitted{
		applications: a,
		bindings:     control.CacheOf[*object.Binding](p),
		evictor:      eviction.New(p),
		toFollow:     map[object.ID][]object.GracefulEvictionTask{},
	}
	queue := p.NewController(machinery.Config{
		Name: "related-applications-controller", Space: &p.TemplateNames, Workers: 1, Reconcile: c.sync,
	})
	c.bindings.On(func(old, updated *object.Binding) {
		if old == nil || updated == nil {
			return
		}
		for _, task := range updated.GracefulEvictionTasks {
			if task.ByApplication && !old.ClusterInGracefulEvictionTasks(task.FromCluster) {
				c.toFollow[updated.ID] = append(c.toFollow[updated.ID], following(task))
				queue.Add(updated.ID)
			}
		}
	})
	p.OnStart(func() { clear(c.toFollow) })
	return c
}

func (c *submitted) sync(pass *machinery.Pass, main object.ID) machinery.Result {
	tasks := c.toFollow[main]
	for application, members := range c.all() {
		if slices.Equal(c.workloadsNamed(application.Namespace, application.Name), []object.ID{main}) {
			if err := c.follow(pass, members[1:], tasks); err != nil {
				return machinery.Outcome(err)
			}
		}
	}
	c.toFollow[main] = c.toFollow[main][len(tasks):]
	return machinery.Result{}
}

func (c *submitted) follow(pass *machinery.Pass, others []object.ID, tasks []object.GracefulEvictionTask) error {
	for _, task := range tasks {
		for _, id := range others {
			err := pass.QuickRetry(func() error {
				if b := c.bindings.Get(id); b != nil && !b.Terminating && b.TargetContains(task.FromCluster) {
					return c.evictor.Evict(pass, b, []object.GracefulEvictionTask{task})
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
