// Package timeline plays a world's steps and random faults.
package timeline

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers"
	"github.com/karmasim/karmasim/internal/model/controllers/autoscaler"
	"github.com/karmasim/karmasim/internal/model/gitops"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const component = "timeline"

// Timeline plays the steps of one run, as their user would.
type Timeline struct {
	// Busy is the latest moment at which a step was played or is known to be due.
	Busy sim.Time

	plane       *plane.Plane
	controllers *controllers.Running
	tools       *gitops.Tools
	user        *machinery.Process
	line        *line
	// played counts the playings of each step.
	played []int
	waits  waits
	// downs counts, by process, the outages that it is in.
	downs map[*machinery.Process]int
	// outages is nil without random faults. It has, for each member, what keeps each of its parts out.
	outages [][partCount]outageCauses
}

// HoldLoads sets the first value of each load that is given for time zero, so that the autoscalers have
// settled on it by then. It reports whether there is one.
func HoldLoads(steps []api.Step, autoscalers *autoscaler.Autoscalers) (held bool) {
	for i := range steps {
		step := &steps[i]
		load, isLoad := step.Action.(api.Load)
		if !isLoad || step.At > 0 || step.After > 0 || step.Follows || len(step.When) > 0 {
			continue
		}
		if later := slices.IndexFunc(load.Points, func(point api.LoadPoint) bool { return point.Offset > 0 }); later >= 0 {
			load.Points = load.Points[:later]
		}
		autoscalers.Load(load)
		held = true
	}
	return held
}

// Begin arms the steps, at time zero.
func Begin(p *plane.Plane, running *controllers.Running) *Timeline {
	t := &Timeline{
		Busy: p.Origin, plane: p, controllers: running, tools: gitops.New(p),
		played: make([]int, len(p.World.Steps)), downs: map[*machinery.Process]int{},
	}
	arm := t.arm
	for i := range p.World.Steps {
		if step := &p.World.Steps[i]; !step.Follows || i == 0 {
			t.at(p.Origin+step.At, arm, i)
		}
	}
	t.startFaults()
	return t
}

// End warns of the steps that were never played, and the syncs that never ended.
func (t *Timeline) End() {
	p, unmet := t.plane, t.waits.unmet()
	for i := range p.World.Steps {
		if step := &p.World.Steps[i]; t.played[i] == 0 {
			why := "the run ended before its turn; lengthen duration, or look at the step before it"
			if unmet[i] {
				why = "its `when` never held; look at the series that it tests"
			}
			p.Warn(warn.StepNotPlayed, fmt.Sprintf("%s: the step %q was not played: %s", step.Position, step.Text, why))
		}
	}
	t.tools.End()
}

func (t *Timeline) at(when sim.Time, fire func(int), step int) {
	t.Busy = max(t.Busy, when)
	t.plane.At(when, sim.Essential, fire, step)
}

func (t *Timeline) arm(i int) {
	if len(t.plane.World.Steps[i].When) == 0 {
		t.release(i)
		return
	}
	t.wait(i)
}

func (t *Timeline) release(i int) {
	if after := t.plane.World.Steps[i].After; after > 0 {
		t.at(t.plane.Now()+after, t.play, i)
	} else {
		t.play(i)
	}
}

func (t *Timeline) play(i int) {
	p, steps := t.plane, t.plane.World.Steps
	step := &steps[i]
	t.played[i]++
	t.announce(step.Text, subjectOf(p, step.Action))
	if announced := p.Recorder.Trace.Steps; t.played[i] == 1 {
		announced[len(announced)-1].Turn = step.Turn
	}
	t.perform(step, "step "+strconv.Itoa(i)+"."+strconv.Itoa(t.played[i]))
	if load, ok := step.Action.(api.Load); ok && len(load.Points) > 0 {
		t.Busy = max(t.Busy, p.Now()+load.Points[len(load.Points)-1].Offset)
	}
	if t.played[i] < step.Times {
		t.at(p.Now()+step.Every, t.play, i)
	}
	if t.played[i] == 1 && i+1 < len(steps) && steps[i+1].Follows {
		t.at(p.Now(), t.arm, i+1)
	}
}

// announce records a step, which is the root of all that follows from it.
func (t *Timeline) announce(text string, cluster object.ID) {
	p := t.plane
	event := object.ClusterEvent(trace.StepPlayed, cluster, text)
	event.Component = component
	p.SetCause(0)
	p.Note(event)
	t.Busy = max(t.Busy, p.Now())
	step := trace.Step{At: p.Now() - p.Origin, Text: text, Event: trace.EventID(p.Cause())}
	p.Recorder.Trace.Steps = append(p.Recorder.Trace.Steps, step)
}

// subjectOf returns the one cluster that an action loses or brings back, or trace.None.
func subjectOf(p *plane.Plane, action api.Action) object.ID {
	var clusters []string
	switch a := action.(type) {
	case api.Lose:
		clusters = a.Clusters
	case api.Recover:
		clusters = a.Clusters
	case api.Reconnect:
		clusters = a.Clusters
	case api.Impair:
		clusters = a.Clusters
	case api.AddTaint, api.RemoveTaint, api.SetCondition, api.Join, api.Resize, api.Patch, api.Delete, api.Scale,
		api.Rebalance, api.Crash, api.Load, api.MetricsOutage, api.Restart, api.EditInMember, api.Apply:
	}
	if len(clusters) == 1 {
		if id, ok := p.ClusterID(clusters[0]); ok {
			return id
		}
	}
	return trace.None
}
