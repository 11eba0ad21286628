package scheduler

import (
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// delay is the longest that a hook asks for.
func (s *scheduler) delay(b *object.Binding, trigger extension.Trigger) (longest time.Duration, event trace.Event) {
	for _, hook := range s.Hooks.DelayScheduling {
		if delay, reason := hook(b, trigger); delay > longest {
			longest, event = delay, reason
		}
	}
	return longest, event
}

func (s *scheduler) rank(id object.ID) int32 {
	if b := s.bindings.Get(id); b != nil {
		return s.Hooks.RankScheduling(b)
	}
	return 0
}

func (s *scheduler) plugins(b *object.Binding) (plugins []core.Plugin) {
	for _, plugin := range s.Hooks.Plugins {
		plugins = append(plugins, plugin(s.fleet, b))
	}
	return plugins
}

// Fleet implements control.Scheduler.
func (s *scheduler) Fleet() *core.Fleet { return s.fleet }

// Known implements control.Scheduler.
func (s *scheduler) Known(id object.ID) *object.Binding {
	if b := s.latest(id); s.watches(b) && !b.Terminating {
		return b
	}
	return nil
}

// Describe implements control.Scheduler.
func (s *scheduler) Describe(b *object.Binding, except []object.ID) (in core.Binding) {
	s.describe(&in, b)
	in.AffinityGroup = s.othersIn(b, b.AffinityGroup, false, except...)
	in.Plugins = s.plugins(b)
	return in
}
