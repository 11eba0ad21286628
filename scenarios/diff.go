package scenarios

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/batch"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// mostDiffSeeds is where a diff gives up on telling a difference from luck.
const mostDiffSeeds = 30

// DiffOptions say what Diff compares.
type DiffOptions struct {
	// Lose, Pairs, Disconnect, Mode and For are as in DrillOptions.
	Lose              []string
	Pairs, Disconnect bool
	Mode              string
	For               time.Duration
	// Seeds is the most under which a loss is played. It gets only as many as it takes to tell a difference from luck.
	// 0 stands for 30.
	Seeds int
	Batch
}

// Diff drills this fleet and a later one under the same seeds, and plays the way from one to the other.
// The later one's seed, objectives and waivers hold for both. An upgrade starts from this one's placements.
func (s *Scenario) Diff(ctx context.Context, later *Scenario, options DiffOptions) (*reports.Diff, error) {
	seeds, err := later.seeds(cmp.Or(options.Seeds, mostDiffSeeds), 0)
	if err != nil {
		return nil, err
	}
	asked := DrillOptions{Lose: options.Lose, Pairs: options.Pairs, Disconnect: options.Disconnect, Mode: options.Mode, For: options.For}
	d, err := newDiffer(ctx, s, later, asked)
	if err != nil {
		return nil, err
	}
	pairings, err := d.compare(ctx, seeds, options.Batch)
	if err != nil {
		return nil, err
	}
	state := d.newState()
	whole := Batch{Parallel: options.Parallel}
	err = batch.Each(ctx, whole, len(state.Risks), func(i int) (err error) {
		switch {
		case i == len(pairings) && options.Shard.Index == 0:
			state.Risks[i], err = d.playWay(ctx, state)
		case i < len(pairings) && pairings[i] != nil:
			state.Risks[i], err = d.risksOf(ctx, i, pairings[i])
		}
		d.waive(state.Risks[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	shard := later.shardOf(options.Batch, func() []string {
		return []string{s.extended(s.loaded.Digest()), later.extended(later.loaded.Digest()), fmt.Sprint(later.Seed(), seeds, d.plan.losses)}
	})
	return sealed.AsShard(sealed.New[reports.Diff](state), shard), nil
}

// The two sides of a diff.
const before, after = 0, 1

// differ compares two fleets.
type differ struct {
	scenarios [2]*Scenario
	drillers  [2]*driller
	// plan is the later fleet's. Its losses are matched by name with the earlier one's, which are nil where it lacks them.
	plan          *drillPlan
	earlierLosses []*study.Loss
	gauge         study.Gauge
	changes       []change
	picks         func(workload string) bool
	// existed and remains hold the names of each fleet's workloads, and known is a run with no series of both fleets'.
	existed, remains map[string]bool
	known            *outcome.Run
}

func newDiffer(ctx context.Context, earlier, later *Scenario, asked DrillOptions) (*differ, error) {
	plan, err := later.planDrill(asked)
	if err != nil {
		return nil, err
	}
	d := &differ{scenarios: [2]*Scenario{earlier, later}, plan: plan, gauge: study.Gauge{Objectives: len(plan.objectives) > 0}}
	if d.drillers[after], err = later.newDriller(ctx, plan.losses); err != nil {
		return nil, err
	}
	losses := d.matchLosses(earlier.loaded.World.Members)
	if d.drillers[before], err = earlier.newDriller(ctx, losses); err != nil {
		return nil, errors.New(earlier.shown(err.Error()))
	}
	if d.isUpgrade() {
		placer := d.drillers[before].on(d.drillers[before].scenario)
		d.drillers[before].placer, d.drillers[after].placer = placer, placer
	}
	d.changes = changesBetween(earlier, later)
	workloads := workloadsOf(later.loaded.World)
	d.existed, d.remains = map[string]bool{}, map[string]bool{}
	for _, w := range workloads {
		d.remains[w.Name] = true
	}
	for _, w := range workloadsOf(earlier.loaded.World) {
		if d.existed[w.Name] = true; !d.remains[w.Name] {
			workloads = append(workloads, w)
		}
	}
	d.known = outcome.Unplayed(workloads)
	d.picks, err = later.only.Test(workloads)
	return d, err
}

func (d *differ) isUpgrade() bool {
	return d.scenarios[before].loaded.World.Karmada.Version != d.scenarios[after].loaded.World.Karmada.Version
}

// matchLosses finds each loss in the earlier fleet, where a region may have other clusters.
func (d *differ) matchLosses(members []api.Member) (found []study.Loss) {
	clusters, areas := joined(members), map[string]map[string][]string{}
	d.earlierLosses = make([]*study.Loss, len(d.plan.losses))
	for i, loss := range d.plan.losses {
		if areas[loss.Kind] == nil {
			areas[loss.Kind] = map[string][]string{}
			for _, area := range areasOf(clusters, loss.Kind) {
				areas[loss.Kind][area.lost(outcome.LossPick{Kind: loss.Kind}).Name] = area.clusters
			}
		}
		if loss.Clusters = areas[loss.Kind][loss.Name]; loss.Clusters != nil {
			d.earlierLosses[i], found = &loss, append(found, loss)
		}
	}
	return found
}

// compare plays the shard's losses a seed at a time, each for as long as it is in doubt. The others' pairings are nil.
func (d *differ) compare(ctx context.Context, seeds int, work Batch) ([]*study.Pairing, error) {
	pairings, touched := make([]*study.Pairing, len(d.plan.losses)), touchedBy(d.changes, d.scenarios[after].loaded.World)
	var open []int
	err := batch.Each(ctx, Batch{Shard: work.Shard, Parallel: 1}, len(pairings), func(i int) error {
		pairings[i] = &study.Pairing{Gauge: d.gauge, Loss: &d.plan.losses[i], Losses: len(pairings), Touched: touched}
		open = append(open, i)
		return nil
	})
	total := len(open) * seeds
	for n := 0; n < seeds && len(open) > 0 && err == nil; n++ {
		seed := d.scenarios[after].Seed() + uint64(n)
		harms := make([][2]map[string]study.Harm, len(open))
		err = batch.Each(ctx, Batch{Parallel: work.Parallel}, 2*len(open), func(piece int) (err error) {
			side := piece % 2
			harms[piece/2][side], err = d.harms(ctx, d.drillers[side], side, open[piece/2], seed)
			return err
		})
		for i := 0; i < len(open) && err == nil; i++ {
			pairings[open[i]].Add(seed, harms[i][before], harms[i][after])
		}
		open = slices.DeleteFunc(open, func(loss int) bool { return !pairings[loss].InDoubt() })
		if work.Progress != nil {
			work.Progress(total-len(open)*(seeds-n-1), total)
		}
	}
	return pairings, err
}

// harms plays a loss, and gives what it does to each workload that it touches or that misses an objective.
func (d *differ) harms(ctx context.Context, player *driller, side, index int, seed uint64) (map[string]study.Harm, error) {
	harms, loss := map[string]study.Harm{}, &d.plan.losses[index]
	if side == before {
		loss = d.earlierLosses[index]
	}
	if loss == nil {
		return harms, nil
	}
	run, err := player.play(ctx, drillSeed{seed: seed}, loss)
	if err != nil {
		return nil, err
	}
	impacts := study.Impacts(loss, run, nil)
	for i := range impacts {
		// A new workload may fail over as slowly as any. Its risk is that it does not.
		if impact := &impacts[i]; d.existed[impact.Workload] || d.gauge.Objectives || impact.Outcome == study.Never || impact.Outcome == study.Unplaced {
			harms[impact.Workload] = study.Harm{Impact: impact}
		}
	}
	for _, objective := range d.plan.objectives {
		if !slices.Contains(objective.losses, index) {
			continue
		}
		standings, err := run.Standings(objective.Objective)
		// The earlier fleet may have nothing that an objective picks.
		if err != nil && player == d.drillers[after] {
			return nil, err
		}
		for _, standing := range standings {
			name := run.Workloads[standing.Workload].Name
			if harm := harms[name]; !standing.OK && harm.Missed == "" {
				harm.Missed, harm.Actual = objective.Name, standing.Actual
				harms[name] = harm
			} else if harm.Impact != nil && harm.Actual == "" {
				harm.Actual = standing.Actual
				harms[name] = harm
			}
		}
	}
	return harms, nil
}

// risksOf finds the causes of a loss's new and mended risks.
func (d *differ) risksOf(ctx context.Context, loss int, pairing *study.Pairing) ([]study.Risk, error) {
	// A workload that is gone is not mended.
	risks := slices.DeleteFunc(pairing.Risks(), func(risk study.Risk) bool { return !d.remains[risk.Workload] || !d.picks(risk.Workload) })
	names := d.names()
	bySeed := map[uint64][]*study.Risk{}
	for i := range risks {
		risk := &risks[i]
		if !d.existed[risk.Workload] {
			risk.Before = ""
		}
		if risk.Verdict == study.New || risk.Verdict == study.Fixed {
			risk.Command = study.CommandUnder(pairing.Loss, d.scenarios[after].Seed(), risk.Seed, names[risk.Workload])
			bySeed[risk.Seed] = append(bySeed[risk.Seed], risk)
		}
	}
	search := causeSearch{plays: mostCausePlays}
	for _, seed := range slices.Sorted(maps.Keys(bySeed)) {
		search.play = func(undone []change) (func(*study.Risk) bool, error) {
			scenario, err := undo(ctx, d.drillers[after].scenario, undone)
			if err != nil {
				return nil, err
			}
			harms, err := d.harms(ctx, d.drillers[after].on(scenario), after, loss, seed)
			return func(risk *study.Risk) bool {
				was, is := risk.Harms[before], harms[risk.Workload]
				return !d.gauge.Graver(is, was) && risk.Verdict == study.New || !d.gauge.Graver(was, is) && risk.Verdict == study.Fixed
			}, err
		}
		search.blame(bySeed[seed], d.changes)
	}
	return risks, ctx.Err()
}

func (d *differ) names() map[string]string {
	names := make(map[string]string, len(d.known.Workloads))
	for i, name := range d.known.ShortNames() {
		names[d.known.Workloads[i].Name] = name
	}
	return names
}

func (d *differ) waive(risks []study.Risk) {
	for _, waiver := range d.scenarios[after].loaded.Waivers {
		// A waiver whose workloads have gone accepts nothing.
		picked, _ := d.known.Pick(waiver.Workload, waiver.Selector)
		for i := range risks {
			risk := &risks[i]
			ofLoss, _ := path.Match(cmp.Or(waiver.Loss, "*"), risk.Loss)
			if ofLoss && risk.Verdict == study.New && slices.ContainsFunc(picked, func(w int) bool { return d.known.Workloads[w].Name == risk.Workload }) {
				risk.Waiver = waiver.Reason
			}
		}
	}
}

func (d *differ) newState() *study.Diff {
	earlier, later := d.scenarios[before], d.scenarios[after]
	state := &study.Diff{
		Scenario: later.Name(), Before: cmp.Or(earlier.revision, earlier.loaded.File), After: later.loaded.File,
		Seed: later.Seed(), Gauge: d.gauge, Names: d.names(), Risks: make([][]study.Risk, len(d.plan.losses)+1),
	}
	if state.Before == state.After && len(later.loaded.Settings) > len(earlier.loaded.Settings) {
		var added []string
		for _, setting := range later.loaded.Settings[len(earlier.loaded.Settings):] {
			added = append(added, setting.Path+"="+later.loaded.Shown(setting))
		}
		state.After = strings.Join(added, ", ")
	}
	for _, change := range d.changes {
		state.Changes = append(state.Changes, change.text)
	}
	if edits := source.Differences(earlier.loaded.Objectives, later.loaded.Objectives, true); len(edits) > 0 {
		state.Notes = append(state.Notes, "The objectives have changed, and the later ones are held against both fleets: "+words.List(edits, 3)+".")
	}
	old := map[trace.Warning]bool{}
	for _, warning := range d.drillers[before].scenario.loaded.Warnings {
		old[withoutPlaces(warning)] = true
	}
	for _, warning := range slices.Concat(d.drillers[after].scenario.loaded.Warnings, d.plan.skipped) {
		if old[withoutPlaces(warning)] {
			state.OldWarnings++
		} else {
			state.Warnings = append(state.Warnings, warning)
		}
	}
	return state
}

// place matches a file with a line, or a count, neither of which makes a warning another. The number in web-2 does.
var place = regexp.MustCompile(`\S+:\d+|(?:^|[ (])\d+\b`)

func withoutPlaces(warning trace.Warning) trace.Warning {
	warning.Message = place.ReplaceAllString(warning.Message, "")
	return warning
}
