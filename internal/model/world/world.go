// Package world puts the components together, brings them to time zero and runs them.
package world

import (
	"errors"
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/applicationfailover"
	"github.com/karmasim/karmasim/internal/model/controllers/autoscaler"
	"github.com/karmasim/karmasim/internal/model/controllers/binding"
	"github.com/karmasim/karmasim/internal/model/controllers/bindingstatus"
	"github.com/karmasim/karmasim/internal/model/controllers/cluster"
	"github.com/karmasim/karmasim/internal/model/controllers/clusterstatus"
	"github.com/karmasim/karmasim/internal/model/controllers/dependencies"
	"github.com/karmasim/karmasim/internal/model/controllers/descheduler"
	"github.com/karmasim/karmasim/internal/model/controllers/detector"
	"github.com/karmasim/karmasim/internal/model/controllers/execution"
	"github.com/karmasim/karmasim/internal/model/controllers/gracefuleviction"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/namespace"
	"github.com/karmasim/karmasim/internal/model/controllers/objectwatcher"
	"github.com/karmasim/karmasim/internal/model/controllers/rebalancer"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/model/controllers/taintpolicy"
	"github.com/karmasim/karmasim/internal/model/controllers/workstatus"
	"github.com/karmasim/karmasim/internal/model/gitops"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/timeline"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const (
	// patience is how long after its last step a run without a duration may go on.
	patience = 6 * time.Hour
	// afterword is how long such a run lasts beyond its last change.
	afterword = 10 * time.Second
)

var errStuck = errors.New("the model is in a loop that takes no time; give the latencies under `timing` values above 0")

type world struct {
	*plane.Plane
	timeline *timeline.Timeline
	tools    *gitops.Tools
	exports  *exports
}

// Run plays a world in a new environment.
func Run(spec *api.World, env *machinery.Env, explain func(workload string) bool) (*trace.Trace, error) {
	env.Settling = true
	defer env.Close()
	w := assemble(plane.New(env, spec))
	if explain != nil {
		explained := make([]bool, len(w.Recorder.Trace.Workloads))
		for i := range explained {
			explained[i] = explain(w.Recorder.Trace.Workloads[i].Name)
		}
		env.Explains = func(workload int32) bool { return explained[workload] }
	}
	if err := w.reachTimeZero(); err != nil {
		return nil, err
	}
	end, err := w.play()
	if err != nil {
		return nil, err
	}
	w.timeline.End()
	w.tools.End()
	return w.finish(end), nil
}

func assemble(p *plane.Plane) *world {
	member.Start(p)
	hosts := host.Start(p)
	objects := objectwatcher.New(p, hosts)

	detector.Start(p, binding.Start(p))
	collectGarbage(p)
	namespace.Start(p)
	dependencies.Start(p)
	execution.Start(p, hosts, objects)
	workstatus.Start(p, hosts, objects)
	bindingstatus.Start(p)

	clusterstatus.Start(p, hosts)
	cluster.Start(p, hosts)
	taintpolicy.Start(p)
	taintmanager.Start(p)
	gracefuleviction.Start(p)
	applicationfailover.Start(p)
	rebalancer.Start(p)

	cast := timeline.Cast{
		Hosts: hosts, Tools: gitops.New(p), Autoscalers: autoscaler.New(p),
		Scheduler: scheduler.New(p), Descheduler: descheduler.New(p),
	}
	return &world{Plane: p, timeline: timeline.New(p, cast), tools: cast.Tools}
}

// play runs from time zero, and returns when the run ends.
func (w *world) play() (end sim.Time, err error) {
	w.timeline.Begin()
	if w.World.Duration > 0 {
		end = w.Origin + w.World.Duration
		return end, w.advance(func() sim.Time { return end }, false)
	}
	limit := func() sim.Time { return w.timeline.Busy + patience }
	if err := w.advance(limit, true); err != nil {
		return 0, err
	}
	if !w.Settled() {
		w.Recorder.Warn(warn.NeverSettles, fmt.Sprintf(
			"the run was stopped %s after its last step, with %s still changing; Karmada can loop like this for ever, or may be waiting out a longer toleration or timeout. Set `duration` to choose the end",
			"6 hours", w.stillMoving()))
		return limit(), nil
	}
	last := max(w.Recorder.LastChange, w.timeline.Busy) - w.Origin
	return w.Origin + (last + time.Second - 1).Truncate(time.Second) + afterword, nil
}

// advance runs the events up to a limit or, if asked, only until the world has settled.
func (w *world) advance(limit func() sim.Time, untilSettled bool) error {
	moment, events := w.Now(), 0
	for (!untilSettled || !w.Settled()) && w.Step(limit()) {
		if events++; w.Now() != moment {
			moment, events = w.Now(), 0
		} else if events > 1_000_000+1000*int(w.CopyNames.Len()+w.TemplateNames.Len()) {
			return errStuck
		}
	}
	return nil
}
