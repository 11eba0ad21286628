// Package eviction is the one binding update by which the taint manager and application failover evict.
//
// Upstream: pkg/util/helper/{binding,failover}.go
// Upstream: pkg/resourceinterpreter/default/native/reflectstatus.go
package eviction

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Evictor is what its callers share.
type Evictor struct {
	*control.Context
	bindings machinery.Remote[*object.Binding]
}

// New returns the process's evictor.
func New(p *control.Process) Evictor { return Evictor{p.Context, control.RemoteOf[*object.Binding](p)} }

// Evict takes clusters out of a binding, as it was read, and adds their tasks.
// Nobody checks first that another cluster can take the replicas.
// Upstream: EmitClusterEvictionEventForResourceBinding
func (e Evictor) Evict(pass *machinery.Pass, read *object.Binding, tasks []object.GracefulEvictionTask) error {
	bindings, err := e.bindings.Request(pass, &e.Latency.BindingWrite)
	if err != nil {
		return err
	}
	err = e.Store(bindings, read, tasks)
	if err != nil {
		// Success is posted when the task ends.
		for _, task := range tasks {
			if object.IsFreshRefusal(err) {
				e.ReportFailure(read.ID, task.FromCluster, err)
			}
			pass.Post("EvictWorkloadFromClusterFailed", "binding", "template")
		}
	}
	return err
}

// ReportFailure tells why no task could be made. A run without a duration may end before the event, so it is a warning too.
func (e Evictor) ReportFailure(binding, cluster object.ID, cause error) {
	e.Aside(trace.Event{Reason: trace.EvictionFailed, Workload: binding, Cluster: cluster, Detail: cause.Error()})
	e.Warn(warn.EvictionFails, e.TemplateNames.Name(binding)+" cannot be evicted from "+e.ClusterName(cluster)+": "+cause.Error()+
		"; Karmada leaves it there and tries again until that is mended")
}

var purgeFacts = map[api.PurgeMode]trace.Fact{
	api.Gracefully: trace.PurgeGracefully,
	api.Directly:   trace.PurgeDirectly,
	api.Never:      trace.PurgeNever,
}

// Store is Evict once the request has arrived.
func (e Evictor) Store(bindings *machinery.Store[*object.Binding], read *object.Binding,
	tasks []object.GracefulEvictionTask) error {
	if live := bindings.Get(read.ID); live != nil && live.Version != read.Version {
		return machinery.ErrConflict
	}
	b := machinery.Revise(read)
	var event trace.Event
	var earlier []trace.Event
	for i, task := range tasks {
		if i > 0 {
			earlier = append(earlier, event)
		}
		target, _ := read.TargetCluster(task.FromCluster)
		event = trace.Event{Reason: trace.Evicted, Workload: b.ID, Cluster: task.FromCluster}
		event.From, event.Fact = target.Replicas, purgeFacts[task.PurgeMode]
		b.GracefulEvictCluster(task)
	}
	if err := bindings.Update(b, event); err != nil {
		return err
	}
	for _, event := range earlier {
		e.Aside(event)
	}
	return nil
}
