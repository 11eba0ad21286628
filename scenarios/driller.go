package scenarios

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/series"
	"gopkg.in/yaml.v3"
)

// strikeAt is when a drill's loss or a preview's change comes.
const strikeAt = 10 * time.Second

// driller plays losses in place of a scenario's own timeline and faults. It reaches time zero once for each seed.
type driller struct {
	// scenario has one step that loses all the clusters at stake, which gives it the warnings of every loss.
	scenario *Scenario
	// placer, if set, is the driller at whose time zero the workloads are placed.
	placer *driller

	mutex   sync.Mutex
	settled map[drillSeed]func() (*model.Settled, error)
}

// drillSeed says how a run is made. Events are what reasons are told from, and change no figure.
type drillSeed struct {
	seed   uint64
	events bool
}

func (s *Scenario) newDriller(ctx context.Context, losses []study.Loss) (*driller, error) {
	if len(losses) == 0 || !slices.ContainsFunc(s.loaded.World.Objects, load.HasPods) {
		return nil, fmt.Errorf("%s: at time zero there is no workload with pods, or no cluster, so there is nothing to drill; add them under manifests and clusters", s.loaded.File)
	}
	all := study.Loss{Disconnected: true}
	for i := range losses {
		lost := &losses[i]
		lost.Command = s.commandWith("explain", s.loaded.VariantWithSteps("", writtenSteps(lost)...).Settings, "--seed", fmt.Sprint(s.Seed()))
		all.Clusters = append(all.Clusters, lost.Clusters...)
		all.Disconnected = all.Disconnected && lost.Disconnected
	}
	all.Clusters = source.Distinct(all.Clusters)
	drilled, err := s.with(ctx, s.loaded.VariantWithSteps("the drill", writtenSteps(&all)...))
	return new(driller).on(drilled), err
}

// play is safe for concurrent use. It is quickest if seeds are taken in rising order, as it keeps only the latest few.
func (d *driller) play(ctx context.Context, under drillSeed, loss *study.Loss) (*outcome.Run, error) {
	return d.playShowing(ctx, under, loss, func(*model.Play) {})
}

// playShowing is play, with the callbacks that watch sets.
func (d *driller) playShowing(ctx context.Context, under drillSeed, loss *study.Loss, watch func(*model.Play)) (*outcome.Run, error) {
	settled, err := d.timeZero(ctx, under)()
	if err != nil {
		return nil, err
	}
	play := model.PlayOf(d.scenario.loaded.World)
	watch(&play)
	last := len(play.Steps) - 1
	play.Steps = slices.Concat(play.Steps[:last], compiledSteps(play.Steps[last], loss))
	run, err := d.scenario.warned(settled.Play(ctx, play))
	if err != nil {
		return nil, err
	}
	return outcome.Measure(run), nil
}

// largeFleet is the number of objects times clusters from which a run's events weigh about as much as all its state.
const largeFleet = 50_000

// playForReport is playShowing with no more than a drill's report needs. Holds serve only an objective's bottleneck.
// Events serve only the reasons of a failure, so a large fleet does without them, and plays again if there is one.
func (d *driller) playForReport(ctx context.Context, under drillSeed, loss *study.Loss, judged bool, watch func(*model.Play)) (*outcome.Run, error) {
	world := d.scenario.loaded.World
	sparing := under.events && !judged && len(world.Objects)*len(world.Members) >= largeFleet
	spare := func(play *model.Play) {
		watch(play)
		play.NoEvents, play.NoHolds = sparing, !judged
	}
	run, err := d.playShowing(ctx, under, loss, spare)
	if err != nil || !sparing || !study.NeedsEvents(loss, run) {
		return run, err
	}
	sparing = false
	return d.playShowing(ctx, under, loss, spare)
}

func (d *driller) timeZero(ctx context.Context, under drillSeed) func() (*model.Settled, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.settled[under] == nil {
		maps.DeleteFunc(d.settled, func(other drillSeed, _ func() (*model.Settled, error)) bool { return other.seed+1 < under.seed })
		d.settled[under] = sync.OnceValues(func() (*model.Settled, error) {
			world, err := d.placer.place(ctx, under.seed, d.scenario.loaded.World)
			if err != nil {
				return nil, err
			}
			return model.Settle(ctx, world, model.Options{Seed: under.seed, Events: under.events, Extensions: d.scenario.extensions})
		})
	}
	return d.settled[under]
}

// place gives a world the placements of the driller's time zero. A nil driller leaves it as it is.
func (d *driller) place(ctx context.Context, seed uint64, world *api.World) (*api.World, error) {
	if d == nil {
		return world, nil
	}
	settled, err := d.timeZero(ctx, drillSeed{seed: seed})()
	if err != nil {
		return nil, err
	}
	return settled.Placed(world), nil
}

// on returns a driller of the same losses for a scenario that differs in its world.
func (d *driller) on(scenario *Scenario) *driller {
	return &driller{scenario: scenario, placer: d.placer, settled: map[drillSeed]func() (*model.Settled, error){}}
}

// compiledSteps gives what writtenSteps would load as, without a load for each loss.
func compiledSteps(step api.Step, loss *study.Loss) []api.Step {
	lose, back := api.Lose{Clusters: loss.Clusters, Outage: api.Dead}, api.Action(api.Recover{Clusters: loss.Clusters})
	switch drop := loss.Mode == "drop"; {
	case loss.Disconnected && drop:
		lose.Outage = api.Dropping
	case loss.Disconnected:
		lose.Outage = api.Refusing
	case drop:
		lose.Outage = api.DeadDropping
	}
	if loss.Disconnected {
		back = api.Reconnect{Clusters: loss.Clusters}
	}
	step.Action, step.Text = lose, loss.Name+" is lost"
	if loss.ForSeconds == 0 {
		return []api.Step{step}
	}
	end := step
	end.At, end.Action, end.Text = strikeAt+series.Duration(loss.ForSeconds), back, loss.Name+" is back"
	return []api.Step{step, end}
}

// writtenSteps gives a loss as a timeline would have it.
func writtenSteps(loss *study.Loss) []*yaml.Node {
	lose, back := "fail", "recover"
	if loss.Disconnected {
		lose, back = "disconnect", "reconnect"
	}
	clusters := texts(loss.Clusters)
	steps := []*yaml.Node{strike(lose, clusters)}
	if loss.Mode != "" {
		steps[0] = strike(lose, source.With(source.With(source.Mapping(), clusters, "cluster"), source.String(loss.Mode), "mode"))
	}
	if loss.ForSeconds > 0 {
		end := strikeAt + series.Duration(loss.ForSeconds)
		steps = append(steps, source.With(strike(back, clusters), source.String(end.String()), "at"))
	}
	return steps
}

func strike(action string, value *yaml.Node) *yaml.Node {
	return source.With(source.With(source.Mapping(), source.String(strikeAt.String()), "at"), value, action)
}

func texts(all []string) *yaml.Node {
	list := source.List()
	for _, text := range all {
		list.Content = append(list.Content, source.String(text))
	}
	return list
}
