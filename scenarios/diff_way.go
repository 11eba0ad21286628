package scenarios

import (
	"context"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/model/trace"
)

// waySeeds is how often the way from one fleet to the other is played. Only what happens every time is a risk.
const waySeeds = 5

// playWay applies what differs to the earlier fleet, after a restart under the later release if that is another.
// It fills in the state's preview, and returns the risks that the change itself brings.
func (d *differ) playWay(ctx context.Context, state *study.Diff) ([]study.Risk, error) {
	if len(keyChanges("", d.scenarios[before].loaded.Written(), d.scenarios[after].loaded.Written())) > 0 {
		state.Notes = append(state.Notes, "Changes to the scenario's own keys are drilled, but the way to them is not played.")
	}
	changes := slices.DeleteFunc(slices.Clone(d.changes), func(c change) bool { return c.setting != nil })
	if !d.isUpgrade() && len(changes) == 0 {
		return nil, nil
	}
	first := d.scenarios[after].Seed()
	way, err := d.way(ctx, nil, first, waySeeds)
	if err != nil {
		return nil, err
	}
	state.Way = way
	risks := study.WayRisks(way)
	if d.gauge.Objectives {
		risks = slices.DeleteFunc(risks, func(risk study.Risk) bool { return !d.hasObjective(risk.Workload) })
	}
	var sought []*study.Risk
	for i := range risks {
		sought = append(sought, &risks[i])
	}
	// An upgrade's every move is worth a cause.
	for i := 0; d.isUpgrade() && i < len(way.Effects); i++ {
		if effect := way.Effects[i]; !effect.Anyway && !slices.ContainsFunc(risks, func(r study.Risk) bool { return r.Workload == effect.Workload }) {
			sought = append(sought, &study.Risk{Workload: effect.Workload})
		}
	}
	search := causeSearch{plays: mostCausePlays, play: func(undone []change) (func(*study.Risk) bool, error) {
		without, err := d.way(ctx, undone, first, 1)
		if err != nil {
			return nil, err
		}
		left := study.WayRisks(without)
		return func(risk *study.Risk) bool {
			if risk.Verdict == "" {
				return !slices.ContainsFunc(without.Effects, func(e *study.Effect) bool { return e.Workload == risk.Workload })
			}
			return !slices.ContainsFunc(left, func(other study.Risk) bool { return other.Workload == risk.Workload })
		}, nil
	}}
	search.blame(sought, changes)
	state.Moved = map[string]string{}
	for _, move := range sought[len(risks):] {
		if move.Cause != "" {
			state.Moved[move.Workload] = move.Cause
		}
	}
	return risks, ctx.Err()
}

func (d *differ) hasObjective(workload string) bool {
	return slices.ContainsFunc(d.plan.objectives, func(objective plannedObjective) bool {
		// The plan has checked that each objective picks some.
		picked, _ := d.known.Pick(objective.Claims[0].Workload, objective.Claims[0].Selector)
		return slices.ContainsFunc(picked, func(i int) bool { return d.known.Workloads[i].Name == workload })
	})
}

// way previews the changes but for some.
func (d *differ) way(ctx context.Context, undone []change, firstSeed uint64, seeds int) (*study.PreviewSummary, error) {
	earlier := d.drillers[before]
	calm := *earlier.scenario.loaded.World
	calm.Steps = slices.Clip(calm.Steps[:len(calm.Steps)-1])
	var steps []api.Step
	add := func(text string, action api.Action) {
		steps = append(steps, api.Step{At: strikeAt, Text: text, Action: action, Position: api.Position{File: "the change"}})
	}
	if d.isUpgrade() {
		later, err := undo(ctx, d.drillers[after].scenario, undone)
		if err != nil {
			return nil, err
		}
		calm.Karmada = later.loaded.World.Karmada
		add("Karmada is upgraded", api.Restart{Component: "controller-manager"})
		add("the scheduler is upgraded", api.Restart{Component: "scheduler"})
	}
	apply, remove := api.Apply{Tool: "kubectl"}, api.Delete{}
	summary := study.Change{Scenario: calm.Name, Karmada: calm.Karmada.Version, Tool: apply.Tool, Added: []string{}, Changed: []string{}, Pruned: []string{}}
	for _, c := range d.changes {
		switch {
		case c.was == nil && c.is == nil, slices.ContainsFunc(undone, func(u change) bool { return u.text == c.text }):
		case c.is == nil:
			remove.Objects = append(remove.Objects, c.was.Metadata().Ref)
			summary.Pruned = append(summary.Pruned, c.was.Metadata().String())
		case c.was == nil:
			apply.Objects = append(apply.Objects, c.is)
			summary.Added = append(summary.Added, c.is.Metadata().String())
		default:
			apply.Objects = append(apply.Objects, c.is)
			summary.Changed = append(summary.Changed, c.is.Metadata().String())
		}
	}
	add("the change is applied", apply)
	add("what it removes is deleted", remove)

	play := func(world api.World, seed uint64, events bool) (*trace.Trace, error) {
		placed, err := earlier.placer.place(ctx, seed, &world)
		if err != nil {
			return nil, err
		}
		return earlier.scenario.playWorld(ctx, placed, model.Options{Seed: seed, Events: events})
	}
	undisturbed, err := play(calm, firstSeed, false)
	if err != nil {
		return nil, err
	}
	preview, changed := study.NewPreview(summary, undisturbed), calm
	changed.Steps, preview.Picks = slices.Concat(calm.Steps, steps), d.picks
	for n := range uint64(seeds) {
		run, err := play(changed, firstSeed+n, true)
		if err != nil {
			return nil, err
		}
		preview.Add(outcome.Measure(run), d.drillers[after].scenario.loaded.Analysis)
	}
	way := preview.Summarise()
	way.Warnings = []trace.Warning{}
	return way, nil
}
