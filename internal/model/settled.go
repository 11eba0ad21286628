package model

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/fork"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/world"
	"github.com/karmasim/karmasim/model/trace"
)

// Settled is a world at time zero under one seed. Any number of plays may start from it, at the same time too.
type Settled struct {
	twins
	plane *plane.Plane
}

// Play is what may differ between the plays of one Settled.
type Play struct {
	// Steps, Faults and Duration take the place of the world's own.
	Steps    []api.Step
	Faults   []api.Fault
	Duration time.Duration
	// NoEvents and NoHolds leave out what Options.Events would record, or only its part on who waited for what.
	NoEvents, NoHolds bool
	// These are as in Options, where Settle ignores them.
	DelayPoints  bool
	PointsWithin machinery.Window
	Delays       map[trace.Site]time.Duration
	Resources    func([]api.ResourceSummary)
	Requested    func(at time.Duration)
}

// PlayOf is the world's own timeline.
func PlayOf(spec *api.World) Play {
	return Play{Steps: spec.Steps, Faults: spec.Faults, Duration: spec.Duration}
}

// Settle brings a world to time zero.
func Settle(ctx context.Context, spec *api.World, options Options) (*Settled, error) {
	w := assemble(spec, options)
	defer w.Close()
	s := &Settled{twins{spec: spec, options: options, source: fork.From(w)}, w.Plane}
	err := w.Settle(ctx)
	w.Fleet.Share()
	return s, err
}

// Play gives the very trace that Run would for the world with that timeline.
func (s *Settled) Play(ctx context.Context, p Play) (*trace.Trace, error) {
	spec, options := *s.spec, s.options
	spec.Steps, spec.Faults, spec.Duration = p.Steps, p.Faults, p.Duration
	options.Delays, options.DelayPoints = p.Delays, p.DelayPoints
	options.PointsWithin, options.Resources = p.PointsWithin, p.Resources
	options.Requested = p.Requested
	if !reflect.DeepEqual(shaping(s.spec.Steps), shaping(p.Steps)) {
		options.Events = options.Events && !p.NoEvents
		return Run(ctx, &spec, options)
	}
	return s.onTwin(func(w *world.World) (*trace.Trace, error) {
		w.World, w.NoHolds = &spec, p.NoHolds
		if p.NoEvents {
			w.Events, w.Tracing = w.Events[:0], false
		}
		return play(ctx, w, options)
	})
}

// Placed returns a world whose time zero has the workloads where they are in this one.
func (s *Settled) Placed(spec *api.World) *api.World {
	placed, present := *spec, map[api.Ref]bool{}
	placed.Objects = slices.DeleteFunc(slices.Clone(spec.Objects), control.Is[*api.ResourceBinding])
	for _, object := range placed.Objects {
		present[object.Metadata().Ref] = true
	}
	for _, b := range s.plane.ExportBindings() {
		if present[b.Spec.Resource] {
			placed.Objects = append(placed.Objects, b)
		}
	}
	return &placed
}

// shaping lists the steps that bear on time zero, as they bring objects that need names and controllers, a load, or a resize.
func shaping(steps []api.Step) []api.Step {
	return slices.DeleteFunc(append([]api.Step{}, steps...), func(step api.Step) bool {
		edit, isEdit := step.Action.(api.EditInMember)
		_, isApply := step.Action.(api.Apply)
		_, isLoad := step.Action.(api.Load)
		_, isResize := step.Action.(api.Resize)
		return !isApply && !isLoad && !isResize && (!isEdit || edit.Create == nil)
	})
}
