package scenarios

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/scenario/advise"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

// AdviseOptions bound the search of Advise.
type AdviseOptions struct {
	// Only limits the levers to some of flags, tolerations, placement and nodes.
	Only []string
	// Budget is the most sets of changes that are tried. 0 stands for 1000, or 5000 for a fleet of up to 60 objects.
	Budget int
	// Seeds is that of the drill that has to pass. 0 stands for the file's, or 10.
	Seeds int
	// Batch may have no Shard. Its Progress counts towards the budget.
	Batch
}

// Advise finds the least change with which the scenario meets all its objectives, and confirms it under seeds
// that the search never saw. If there is none, the advice is not OK, and has the change that comes nearest.
func (s *Scenario) Advise(ctx context.Context, options AdviseOptions) (*reports.Advice, error) {
	families, err := familiesOf(options.Only)
	switch {
	case err != nil:
		return nil, err
	case options.Shard.Count != 0 || options.Budget < 0:
		return nil, errors.New("advice is made in one piece, with a budget of at least 1")
	case len(s.objectives) == 0:
		return nil, fmt.Errorf("%s: it has no objectives, so there is nothing to advise on; add some, such as "+
			`objectives: [{name: n-1, lose: cluster, recoverySeconds: "<= 5m"}]`, s.loaded.File)
	}
	s = s.Only(nil, "")
	plan, err := s.planDrill(DrillOptions{})
	if err != nil {
		return nil, err
	}
	seeds, err := s.seeds(options.Seeds, objectiveSeeds)
	if err != nil {
		return nil, err
	}
	driller, err := s.newDriller(ctx, plan.losses)
	if err != nil {
		return nil, err
	}
	question := advise.Question{
		Fleet: lever.Fleet{Scenario: driller.scenario.loaded}, Losses: plan.losses, Seed: s.Seed(), Seeds: seeds,
		Families: families, Budget: options.Budget, Batch: options.Batch,
		Vary: func(settings []Setting) (*advise.Player, error) { return driller.playerWith(ctx, settings) },
	}
	for _, objective := range plan.objectives {
		question.Objectives = append(question.Objectives, advise.Objective{Objective: objective.Objective, Losses: objective.losses})
	}
	advice, settings, err := advise.Answer(ctx, question)
	if err != nil {
		return nil, err
	}
	advice.Scenario, advice.Karmada = s.Name(), s.loaded.World.Karmada.Version
	advice.File = s.loaded.File
	var arguments []string
	if s.Seed() != s.loaded.Seed {
		arguments = append(arguments, "--seed", strconv.FormatUint(s.Seed(), 10))
	}
	if options.Seeds > 0 {
		arguments = append(arguments, "--seeds", strconv.Itoa(seeds))
	}
	advice.Command = s.commandWith("drill", settings, arguments...)
	return sealed.New[reports.Advice](advice), nil
}

func familiesOf(only []string) (families []lever.Family, err error) {
	var names []string
	for _, family := range lever.Families {
		if names = append(names, string(family)); len(only) == 0 || slices.Contains(only, string(family)) {
			families = append(families, family)
		}
	}
	for _, name := range only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--only: there is no lever %s; %s", source.Quote(name), source.Suggest(name, names))
		}
	}
	return families, nil
}

func (d *driller) playerWith(ctx context.Context, settings []Setting) (*advise.Player, error) {
	changed, err := d.scenario.with(ctx, load.Variant{Settings: settings})
	if err != nil {
		return nil, err
	}
	varied := d.on(changed)
	return &advise.Player{Analysis: changed.loaded.Analysis, Run: func(p advise.Play) (*outcome.Run, error) {
		return varied.playShowing(ctx, drillSeed{p.Seed, p.Events}, p.Loss, func(play *model.Play) { play.Requested = p.Requested })
	}}, nil
}

// SaveAdvice returns the text of a scenario that has the advised changes, to be kept at a path. No other file needs to change.
func (s *Scenario) SaveAdvice(ctx context.Context, advice *reports.Advice, path string) ([]byte, error) {
	changed, err := s.with(ctx, load.Variant{Settings: advisedSettings(advice)})
	if err != nil {
		return nil, err
	}
	return changed.loaded.Saved(ctx, path)
}

// Patch is a Diff for git apply in the folder Root. ByHand lists the changes that it cannot make, such as those to a rendered object.
type Patch = load.Patch

// PatchAdvice writes the advised changes as a diff against the files of a scenario that Load has read. It keeps their comments.
func (s *Scenario) PatchAdvice(ctx context.Context, advice *reports.Advice) (*Patch, error) {
	return s.loaded.Patch(ctx, advisedSettings(advice))
}

func advisedSettings(advice *reports.Advice) (settings []Setting) {
	for _, change := range advice.Changes() {
		settings = append(settings, Setting{Path: change.Path, Value: string(change.New)})
	}
	return settings
}
