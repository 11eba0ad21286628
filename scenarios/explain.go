package scenarios

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/reports"
)

// Explain plays the scenario once, and says why a workload is where it is at a time, what holds it back,
// and where its downtime went. The workload may be left empty if only one has pods.
// The time is written as in a scenario; empty or "end" stands for the end of the run.
func (s *Scenario) Explain(workload, at string) (*reports.Explanation, error) {
	var moment *time.Duration
	if at != "" && at != "end" {
		length, ok := source.ParseDuration(at)
		if !ok {
			return nil, fmt.Errorf("%s is not a time; %s", source.Quote(at), source.DurationCure)
		}
		moment = &length
	}
	if workload == "" {
		all := workloadsOf(s.loaded.World)
		picks, err := s.only.Test(all)
		if err != nil {
			return nil, err
		}
		var names []string
		for i := range all {
			if !all[i].Plain && picks(all[i].Name) {
				names = append(names, all[i].Name)
			}
		}
		if len(names) == 0 {
			return nil, errors.New("name what to explain with --workload")
		}
		names = slices.Compact(names)
		if len(names) > 1 {
			return nil, fmt.Errorf("there are %d workloads; pick one, as in --workload %s", len(names), names[0])
		}
		workload = names[0]
	}
	// The names are known for sure only after the run, so this keeps the decisions of all that may be meant.
	options := model.Options{Seed: s.Seed(), Events: true, Explain: func(name string) bool {
		matches, _ := path.Match(path.Base(workload), path.Base(name))
		return matches
	}}
	run, err := s.play(s.ctx, options)
	if world := *s.loaded.World; err == nil && moment != nil && *moment > run.Duration && run.Settled && world.Duration == 0 {
		// The run ended only because all had settled, which says nothing against a later time.
		world.Duration = *moment
		run, err = s.playWorld(s.ctx, &world, options)
	}
	if err != nil {
		return nil, err
	}
	if moment == nil {
		moment = &run.Duration
	}
	account, err := explain.AccountFor(outcome.Measure(run), workload, *moment, s.loaded.Analysis)
	if err != nil {
		return nil, err
	}
	return sealed.New[reports.Explanation](account), nil
}
