package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// Explain plays the scenario once, and says why a workload is where it is at a time, what holds it back,
// and where its downtime went. The workload may be left empty if only one has pods.
// For a glob, or for all that Only picks, it adds up their times and names the bottleneck.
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
	workload, several, err := s.explained(workload)
	if err != nil {
		return nil, err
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
	whole := outcome.Measure(run)
	var account *explain.Account
	if several != nil {
		account, err = explain.AccountForSeveral(whole, indexesOf(whole, several), *moment, s.loaded.Analysis)
	} else {
		account, err = explain.AccountFor(whole, workload, *moment, s.loaded.Analysis)
	}
	if err == nil && !s.noCures {
		err = s.addCures(account, whole, *moment)
	}
	if err != nil {
		return nil, err
	}
	account.Warnings = s.loaded.Analysis.WithoutCures(account.Warnings)
	return sealed.New[reports.Explanation](account), nil
}

// WithCures says whether Explain plays the changes that may help, each of which takes one more run. By default it does.
func (s *Scenario) WithCures(play bool) *Scenario {
	changed := *s
	changed.noCures = !play
	return &changed
}

func (s *Scenario) addCures(account *explain.Account, run *outcome.Run, at time.Duration) (err error) {
	p := patient{account.Workloads, func(ctx context.Context, changed *Scenario, events bool) (*outcome.Run, error) {
		return measured(changed.play(ctx, model.Options{Seed: s.Seed(), Events: events}))
	}}
	if account.Workload != "" {
		p.workloads = []string{account.Workload}
	}
	if account.Cures, err = s.cure(s.ctx, run, p, Batch{}); err != nil || account.Workload == "" || !account.StaysAway(s.loaded.Analysis) {
		return err
	}
	return s.cureFailback(run, account.Workload, at, account.Cures)
}

func measured(run *trace.Trace, err error) (*outcome.Run, error) {
	if err != nil {
		return nil, err
	}
	return outcome.Measure(run), nil
}

// explained settles what an explanation is about: one workload, by a name that the run has yet to resolve, or several by their full names.
func (s *Scenario) explained(workload string) (one string, several []string, err error) {
	only, glob := s.only, strings.ContainsAny(workload, "*?[")
	if glob {
		only.Workloads = []string{workload}
	} else if workload != "" {
		return workload, nil, nil
	}
	all := workloadsOf(s.loaded.World)
	picks, err := only.Test(all)
	for i := 0; err == nil && i < len(all); i++ {
		if !all[i].Plain && picks(all[i].Name) {
			several = append(several, all[i].Name)
		}
	}
	switch several = source.Distinct(several); {
	case len(several) == 1:
		return several[0], nil, nil
	case len(several) == 0 && glob && only.Selector == "":
		return workload, nil, nil
	case len(several) == 0:
		return "", nil, cmp.Or(err, errors.New("name what to explain with --workload"))
	case only.All():
		return "", nil, fmt.Errorf("there are %d workloads; pick one, as in --workload %s, or several with -l or a glob", len(several), several[0])
	}
	return "", several, nil
}

// indexesOf finds workloads by their full names.
func indexesOf(run *outcome.Run, names []string) (indexes []int) {
	names = slices.Sorted(slices.Values(names))
	for i := range run.Workloads {
		if _, found := slices.BinarySearch(names, run.Workloads[i].Name); found {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
