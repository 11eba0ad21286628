package applicationfailover

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/eviction"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// related is the proposal as it was submitted: once application failover has evicted an Application's
// own workload, each related one is evicted from that cluster too, and is then scheduled alone.
type related struct {
	*control.Context
	bindings *machinery.Cache[*object.Binding]

	evictor eviction.Evictor
	// toFollow holds, by main workload, the tasks that its related ones have yet to follow.
	toFollow map[object.ID][]object.GracefulEvictionTask
}

func startRelated(p *control.Process) control.Controller {
	if p.Karmada.Proposals.RelatedApplications == api.Off {
		return nil
	}
	p.Applications().Observe(func(_, application *object.Application) {
		if application != nil {
			warnOfUnmatched(p, application.Spec)
		}
	})
	if p.Karmada.Proposals.RelatedApplications != api.AsSubmitted {
		return nil
	}
	r := &related{
		Context:  p.Context,
		evictor:  eviction.New(p),
		bindings: control.CacheOf[*object.Binding](p),
		toFollow: map[object.ID][]object.GracefulEvictionTask{},
	}
	queue := p.NewController(machinery.Config{
		Name: "related-applications-controller", Space: &p.TemplateNames, Workers: 1, Reconcile: r.sync,
	})
	r.bindings.On(func(old, updated *object.Binding) {
		if old == nil || updated == nil {
			return
		}
		for _, task := range updated.GracefulEvictionTasks {
			if task.ByApplication && !task.Related && !old.ClusterInGracefulEvictionTasks(task.FromCluster) {
				r.toFollow[updated.ID] = append(r.toFollow[updated.ID], following(task))
				queue.Add(updated.ID)
			}
		}
	})
	p.OnStart(func() { clear(r.toFollow) })
	return r
}

// following gives a related workload the purge mode and grace period of the one that it follows.
func following(task object.GracefulEvictionTask) object.GracefulEvictionTask {
	task.Related, task.PreservedLabelState, task.ClustersBeforeFailover = true, "", nil
	return task
}

func warnOfUnmatched(p *control.Process, application *api.Application) {
	_, unmatched := p.Group(application)
	for _, name := range unmatched {
		p.Warn(warn.RelatedApplicationUnmatched, fmt.Sprintf(
			"%s: %s names %q, which is not the name of exactly one workload in its namespace, so that name is skipped; correct it or add the workload",
			application.Position, application.Ref, name))
	}
}

func (r *related) sync(pass *machinery.Pass, main object.ID) machinery.Result {
	tasks := r.toFollow[main]
	for _, application := range r.Applications().All() {
		if application == nil || application.Spec.Name != r.TemplateNames.Ref(main).Name {
			continue
		}
		if group, unmatched := r.Group(application.Spec); !slices.Contains(unmatched, application.Spec.Name) && group[0] == main {
			if err := r.follow(pass, group[1:], tasks); err != nil {
				return machinery.Outcome(err)
			}
		}
	}
	r.toFollow[main] = r.toFollow[main][len(tasks):]
	return machinery.Result{}
}

func (r *related) follow(pass *machinery.Pass, others []object.ID, tasks []object.GracefulEvictionTask) error {
	for _, task := range tasks {
		for _, id := range others {
			err := pass.QuickRetry(func() error {
				if b := r.bindings.Get(id); b != nil && !b.Terminating && b.TargetContains(task.FromCluster) {
					return r.evictor.Alone(pass, b, []object.GracefulEvictionTask{task})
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
