package scheduler

import (
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// status is the scheduler's part of a binding's status.
type status struct {
	generation       int32
	scheduledAt      sim.Time
	affinity, reason string
}

func statusOf(b *object.Binding) status {
	return status{b.ObservedGeneration, b.LastScheduledTime, b.ObservedAffinity, b.ScheduledReason}
}

func (s status) observing(generation int32) status {
	s.generation = generation
	return s
}

// patchBindingStatus sends the fields in which the wanted status differs from the one that the pass read, if there are any.
func (s *scheduler) patchBindingStatus(pass *machinery.Pass, read *object.Binding, wanted status) error {
	before := statusOf(read)
	if wanted == before {
		return nil
	}
	bindings, live, err := s.arrive(pass, &s.Latency.SchedulerStatusPatch, read.ID)
	if err != nil {
		return err
	}
	patched := live.Clone()
	merge(&patched.ObservedGeneration, before.generation, wanted.generation)
	merge(&patched.LastScheduledTime, before.scheduledAt, wanted.scheduledAt)
	merge(&patched.ObservedAffinity, before.affinity, wanted.affinity)
	merge(&patched.ScheduledReason, before.reason, wanted.reason)
	if statusOf(patched) == statusOf(live) {
		return nil
	}
	return bindings.Update(patched, trace.Event{})
}

func merge[T comparable](field *T, read, wanted T) {
	if wanted != read {
		*field = wanted
	}
}
