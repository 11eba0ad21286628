// Package world puts the components together, brings them to time zero and runs them.
package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers"
	"github.com/karmasim/karmasim/internal/model/extend"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/proposals"
	"github.com/karmasim/karmasim/internal/model/timeline"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// patience is how long after its last step a run without a duration may go on.
	patience = 6 * time.Hour
	// aftermath is how long such a run lasts beyond its last change.
	aftermath = 10 * time.Second
	// eventsPerLook is how many events are run between two looks at the context.
	eventsPerLook = 1 << 12
)

var errStuck = errors.New("the model is in a loop that takes no time; give the latencies under `timing` values above 0")

// World is the whole state of a run.
type World struct {
	*plane.Plane
	driver      machinery.Driver
	controllers *controllers.Running
	exports     *exports
	moves       *moves
	// loaded says that a load holds before time zero.
	loaded bool
}

// Assemble starts all components around an empty control plane. Explain may be nil.
func Assemble(spec *api.World, env *machinery.Env, extensions []extension.Extension, explain func(workload string) bool) *World {
	w := &World{driver: machinery.Driver{Env: env}}
	env.OneByOne = spec.OneByOne
	w.driver.Settle()
	w.Plane = plane.New(env, spec)
	w.exports = findExports(w.Plane)
	w.moves = watchMoves(w.Plane)
	changes, names := proposals.Start(w.Manager)
	for _, e := range extensions {
		changes = append(changes, extend.Start(w.Manager, e))
	}
	w.Recorder.Trace.Proposals, w.Recorder.Trace.Extensions = names, extend.Names(extensions)
	w.controllers = controllers.Start(w.Manager, changes)
	w.loaded = timeline.HoldLoads(spec.Steps, w.controllers.Autoscalers)
	for _, step := range spec.Steps {
		if resize, ok := step.Action.(api.Resize); ok {
			w.Fleet.WillResize(resize.Clusters)
		}
	}
	w.allowShortCuts()
	if w.exports != nil {
		w.AtTimeZero(w.exports.begin)
	}
	if explain != nil {
		explained := make([]bool, len(w.Recorder.Trace.Workloads))
		for i := range explained {
			explained[i] = explain(w.Recorder.Trace.Workloads[i].Name)
		}
		env.Explains = func(workload int32) bool { return explained[workload] }
	}
	return w
}

// Close ends the passes that are under way. A world that has only settled has none, and can still be played.
func (w *World) Close() { w.driver.Close() }

// Play runs a settled world from time zero to its end.
func (w *World) Play(ctx context.Context) (*trace.Trace, error) {
	w.driver.Begin()
	steps := timeline.Begin(w.Plane, w.controllers)
	end, err := w.runToEnd(ctx, steps)
	if err != nil {
		return nil, err
	}
	steps.End()
	return w.finish(end), nil
}

func (w *World) runToEnd(ctx context.Context, steps *timeline.Timeline) (end sim.Time, err error) {
	if duration := w.World.Duration; duration > 0 {
		end = w.Origin + duration
		return end, w.advance(ctx, func() sim.Time { return end }, false)
	}
	limit := func() sim.Time { return steps.Busy + patience }
	if err := w.advance(ctx, limit, true); err != nil {
		return 0, err
	}
	if !w.driver.Settled() {
		w.Warn(warn.NeverSettles, fmt.Sprintf(
			"the run was stopped 6 hours after its last step, with %s still changing; Karmada can loop like this for ever, "+
				"or may be waiting out a longer toleration or timeout. Set `duration` to choose the end", w.stillMoving()))
		return limit(), nil
	}
	last := max(w.Recorder.LastChange, steps.Busy) - w.Origin
	end = w.Origin + (last + time.Second - 1).Truncate(time.Second) + aftermath
	if !w.driver.Foresees() {
		return end, nil
	}
	w.Warn(warn.CronWithoutDuration, "a run with no duration ends without waiting for the next firing of a CronJob or "+
		"CronFederatedHPA, or for a time to live of over an hour, and one of those is still to come; set duration")
	return end, w.advance(ctx, func() sim.Time { return end }, false)
}

// advance runs the events up to a limit or, if asked, only until the world has settled.
func (w *World) advance(ctx context.Context, limit func() sim.Time, untilSettled bool) error {
	moment, atMoment := w.Now(), 0
	for events := 0; (!untilSettled || !w.driver.Settled()) && w.driver.Step(limit()); events++ {
		if events%eventsPerLook == 0 {
			if err := cmp.Or(ctx.Err(), w.driver.Failure()); err != nil {
				return err
			}
		}
		atMoment++
		if w.Now() != moment {
			moment, atMoment = w.Now(), 0
		} else if atMoment > 1_000_000+1000*int(w.CopyNames.Len()+w.TemplateNames.Len()) {
			return errStuck
		}
	}
	return w.driver.Failure()
}
