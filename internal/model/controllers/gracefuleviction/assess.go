package gracefuleviction

import (
	"time"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// assessSingleTask says why a stamped task ends; NoFact if it does not. The purge mode plays no part.
func assessSingleTask(task *object.GracefulEvictionTask, timeout time.Duration, now sim.Time, replaced bool) trace.Fact {
	switch {
	case task.SuppressDeletion != nil && *task.SuppressDeletion:
		return trace.NoFact
	case task.SuppressDeletion != nil:
		return trace.TaskReleased
	case now > task.Created+timeout:
		return trace.TaskTimedOut
	case replaced:
		return trace.TaskReplaced
	}
	return trace.NoFact
}

// Awaited says what a binding's new placement still lacks; empty for nothing.
// Karmada's own test compares no counts, and takes a status however old it is.
// Upstream: allScheduledResourceInHealthyState
func Awaited(b *object.Binding, hooks *control.Hooks) string {
	if b.ObservedGeneration != b.Generation {
		return "the scheduler to find a place"
	}
	for _, target := range b.Clusters {
		if entry := b.StatusItem(target.Cluster); entry == nil || entry.Health != object.Healthy {
			return "every target to report Healthy"
		}
		for _, awaits := range hooks.TargetAwaits {
			if more := awaits(b, target); more != "" {
				return more
			}
		}
	}
	return ""
}
