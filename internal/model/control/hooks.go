package control

import (
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// Hooks are the places where a run may depart from its release. Proposals and extensions
// fill them before any controller starts. With all of them empty, a run is the plain release.
type Hooks struct {
	// Controllers start controllers that no release has.
	Controllers []func(*Process) Controller

	// DelayScheduling gives a wait before a binding joins the scheduler's queue, and the event that tells of it.
	DelayScheduling []func(*object.Binding, extension.Trigger) (time.Duration, trace.Event)
	// RankScheduling and RankEviction order two queues, in the way of machinery.Config.Rank.
	RankScheduling func(*object.Binding) int32
	RankEviction   func(b *object.Binding, from object.ID) int32
	// Plugins make a filter and a score for one pass of the scheduler.
	Plugins []func(*core.Fleet, *object.Binding) core.Plugin
	// BeforeScheduling may change the input of a pass that is going to act.
	BeforeScheduling []func(s Scheduler, b *object.Binding, input *core.Binding)

	// Evicted is called at the moment when the taint manager or application failover has stored some tasks.
	Evicted []func(binding object.ID, tasks []object.GracefulEvictionTask, taskFor TaskMaker) error
	// TargetAwaits says what a Healthy target still lacks before old copies may go; empty for nothing.
	TargetAwaits []func(*object.Binding, object.TargetCluster) string
	// EndEviction revises the verdict on a task that only health or time can end.
	EndEviction []func(*object.Binding, object.GracefulEvictionTask, Ending) Ending
	// Watchers lists the bindings whose tasks are looked at again when this one changes.
	Watchers []func(binding object.ID) []object.ID

	// RegatherStatus picks further changes of a binding on which its status is gathered.
	RegatherStatus []func(old, updated *object.Binding) bool
	// MarkManifest and MarkStatus fill the fields named Mark.
	MarkManifest func(object.TargetCluster) int32
	MarkStatus   func(*object.Binding) string

	// PresumePods says how many running pods without samples a FederatedHPA counts for the replicas that it cannot see.
	PresumePods func(unseen int32) int32
	// Autoscale revises a FederatedHPA's proposal. The view lacks its Workload.
	Autoscale []func(*object.Binding, extension.Autoscaling) (int32, Why)
}

// Scheduler is what a hook may ask of the scheduler.
type Scheduler interface {
	Fleet() *core.Fleet
	// Known returns a binding as the scheduler last saw or stored it; nil if it would not schedule it.
	Known(object.ID) *object.Binding
	// Describe gives the input of a pass, with some bindings left out of its affinity group.
	Describe(b *object.Binding, except []object.ID) core.Binding
}

// TaskMaker gives the task with which a controller would evict a binding, if it has settings for that one.
type TaskMaker func(b *object.Binding, from object.ID) (object.GracefulEvictionTask, bool)

// Ending is a verdict on an eviction task. Of one that stays, the reason says what it waits for.
type Ending struct {
	Ends bool
	Why
	// AskAgainIn is 0 if only a change of a binding can change the verdict.
	AskAgainIn time.Duration
}

// Why is a reason, with the extension that gave it. That is empty for the words of a release or a proposal.
type Why struct {
	Extension, Reason string
}

// Explain puts the reason into an event.
func (w Why) Explain(event trace.Event) trace.Event {
	event.Detail = w.Reason
	if w.Extension != "" {
		event.About = &trace.Subject{Kind: trace.Extension, Name: w.Extension}
	}
	return event
}
