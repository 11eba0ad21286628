package gracefuleviction

import (
	"slices"
	"time"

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

// unreadiness says what a binding's new placement still lacks; empty for nothing.
// The released test compares no counts and knows no entry's age. The strict one takes
// only reports on objects that were written for the present schedule.
func unreadiness(b *object.Binding, strict bool) string {
	if b.ObservedGeneration != b.Generation {
		return "the scheduler to find a place"
	}
	for _, target := range b.Clusters {
		entry := b.StatusItem(target.Cluster)
		if entry == nil || entry.Health != object.Healthy {
			return "every target to report Healthy"
		}
		if strict && (entry.Share != target.Replicas || !slices.Contains(b.EntriesFor, target)) {
			return "every target to report on its new share"
		}
	}
	return ""
}
