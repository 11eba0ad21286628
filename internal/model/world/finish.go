package world

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/proposals/related"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// finish completes the trace.
func (w *World) finish(end sim.Time) *trace.Trace {
	t := w.Recorder.Trace
	if n := len(w.Events); n == machinery.MostEvents {
		w.Warn(warn.EventsCut, fmt.Sprintf(
			"events were kept only up to %s, where they reached the limit of %d; series and figures are whole, "+
				"but later causes are not told. Shorten the duration, or play fewer workloads",
			max(w.Events[n-1].At-w.Origin, 0).Truncate(time.Second), n))
	}
	t.Scenario, t.Description = w.World.Name, w.World.Description
	t.Karmada, t.DelayPoints = w.Karmada.Version, w.DelayPoints
	t.Groups, t.Holds = w.groups(), w.Holds()
	t.Duration, t.Settled = end-w.Origin, w.driver.Settled() && !w.driver.Foresees()
	for i := range w.Events {
		if event := &w.Events[i]; event.At <= end {
			event.At, event.Began = event.At-w.Origin, event.Began-w.Origin
			t.Events = w.Events[:i+1]
		}
	}
	return t
}

// groups lists the workloads that ought to share their clusters.
func (w *World) groups() []trace.Group {
	groups := related.Groups(w.Manager)
	var positions map[string]int
	for _, b := range w.Bindings.All() {
		if b == nil || b.AffinityGroup == "" {
			continue
		}
		name := b.Source.Namespace + "/" + b.AffinityGroup
		if positions == nil {
			positions = map[string]int{}
		}
		if _, known := positions[name]; !known {
			positions[name], groups = len(groups), append(groups, trace.Group{Name: name})
		}
		groups[positions[name]].Workloads = append(groups[positions[name]].Workloads, b.ID)
	}
	return slices.DeleteFunc(groups, func(g trace.Group) bool { return len(g.Workloads) < 2 })
}

// stillMoving names the objects that were written most, which in an endless loop are those in it.
func (w *World) stillMoving() string {
	const named = 3
	type busy struct {
		name   string
		writes uint32
	}
	var all []busy
	for _, b := range w.Bindings.All() {
		if b != nil {
			all = append(all, busy{w.TemplateNames.Name(b.ID), b.Version})
		}
	}
	for _, c := range w.Clusters.All() {
		if c != nil {
			all = append(all, busy{c.String(), c.Version})
		}
	}
	slices.SortStableFunc(all, func(a, b busy) int { return cmp.Compare(b.writes, a.writes) })
	var names []string
	for _, one := range all {
		if 4*one.writes >= all[0].writes {
			names = append(names, one.name)
		}
	}
	if len(names) > named {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:named], ", "), len(names)-named)
	}
	return cmp.Or(strings.Join(names, ", "), "something")
}
