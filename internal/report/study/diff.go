package study

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// The verdicts on a risk.
const (
	New   = "new"
	Fixed = "fixed"
	Known = "known"
	// Unsure risks looked new, and the seeds ran out before they could be told from luck.
	Unsure = "unsure"
)

// TheChange stands for the loss in a risk that comes of going from one fleet to the other.
const TheChange = "the change"

// Risk is one workload under one loss.
type Risk struct {
	Workload string `json:"workload"`
	Loss     string `json:"loss"`
	// Heading is the loss with its mode and length.
	Heading   string `json:"heading"`
	Kind      string `json:"kind"`
	Objective string `json:"objective,omitempty"`
	// Runs counts the Seeds that showed it. Before and After are the harm under the first of them, which is Seed.
	Runs   int    `json:"runs"`
	Seeds  int    `json:"seeds"`
	Seed   uint64 `json:"seed"`
	Before string `json:"before,omitempty"`
	After  string `json:"after"`
	// SeedsNeeded is set for an unsure one: how many would bear it out, if it went on showing as often.
	SeedsNeeded int `json:"seedsNeeded,omitempty"`
	// Cause is the change whose undoing, when played, took the difference away; empty if none did.
	Cause string `json:"cause,omitempty"`
	// Command explains it. Waiver is the reason for which it is accepted.
	Command string `json:"command,omitempty"`
	Waiver  string `json:"waiver,omitempty"`

	// Only shards have these.
	Verdict string  `json:"verdict,omitempty"`
	Harms   [2]Harm `json:"harms,omitzero"`
}

// Diff is what is known after some of the losses have been compared. It is what a shard holds.
type Diff struct {
	Scenario string `json:"scenario"`
	// Before and After name the two sides.
	Before string `json:"before"`
	After  string `json:"after"`
	Seed   uint64 `json:"seed"`
	Gauge  Gauge  `json:"gauge"`
	// Changes words what differs between the two. Names has the short name of each workload.
	Changes []string          `json:"changes"`
	Names   map[string]string `json:"names"`
	// Risks is indexed by loss, with the way from one fleet to the other last.
	Risks [][]Risk `json:"risks"`
	// Way is nil if there is nothing to apply. Moved gives the cause of each of its effects that has a known one.
	Way   *PreviewSummary   `json:"way"`
	Moved map[string]string `json:"moved"`
	Notes []string          `json:"notes"`
	// Warnings are those that only the later fleet has, and OldWarnings counts the rest.
	Warnings    []trace.Warning `json:"warnings"`
	OldWarnings int             `json:"oldWarnings"`
}

// Merge takes the losses of a later shard. The first has all else.
func (s *Diff) Merge(other *Diff) error {
	if len(other.Risks) != len(s.Risks) {
		return errors.New("it has other losses")
	}
	for i, risks := range other.Risks {
		s.Risks[i] = append(s.Risks[i], risks...)
	}
	return nil
}

// DiffSummary is a finished diff, as its JSON has it.
type DiffSummary struct {
	FormatVersion int    `json:"formatVersion"`
	Scenario      string `json:"scenario"`
	Before        string `json:"before"`
	After         string `json:"after"`
	Seed          uint64 `json:"seed"`
	// OK is true if nothing is New.
	OK     bool   `json:"ok"`
	New    []Risk `json:"new"`
	Fixed  []Risk `json:"fixed"`
	Known  []Risk `json:"known"`
	Waived []Risk `json:"waived"`
	Unsure []Risk `json:"unsure"`

	Changes     []string          `json:"changes"`
	Preview     *PreviewSummary   `json:"preview,omitempty"`
	Causes      map[string]string `json:"previewCauses,omitempty"`
	Notes       []string          `json:"notes,omitempty"`
	Warnings    []trace.Warning   `json:"warnings"`
	OldWarnings int               `json:"oldWarnings"`

	losses int
	names  map[string]string
}

// Summarise sorts the risks by their verdicts, the gravest first.
func (s *Diff) Summarise() *DiffSummary {
	d := &DiffSummary{
		FormatVersion: 1, Scenario: s.Scenario, Before: s.Before, After: s.After, Seed: s.Seed,
		New: []Risk{}, Fixed: []Risk{}, Known: []Risk{}, Waived: []Risk{}, Unsure: []Risk{},
		Changes: append([]string{}, s.Changes...), Preview: s.Way, Causes: s.Moved, Notes: s.Notes,
		Warnings: append([]trace.Warning{}, s.Warnings...), OldWarnings: s.OldWarnings, losses: max(len(s.Risks)-1, 0), names: s.Names,
	}
	all := s.forgiveMoves(slices.Concat(s.Risks...))
	slices.SortStableFunc(all, func(a, b Risk) int {
		x, y := a.harm(), b.harm()
		return cmp.Or(cmp.Compare(y.down(), x.down()), cmp.Compare(y.short(), x.short()))
	})
	lists := map[string]*[]Risk{New: &d.New, Fixed: &d.Fixed, Known: &d.Known, Unsure: &d.Unsure}
	for _, risk := range all {
		list := cmp.Or(lists[risk.Verdict], &d.Known)
		if risk.Waiver != "" && risk.Verdict == New {
			list = &d.Waived
		} else {
			risk.Waiver = ""
		}
		risk.Verdict, risk.Harms = "", [2]Harm{}
		*list = append(*list, risk)
	}
	d.OK = len(d.New) == 0
	return d
}

// harm is the graver side's.
func (r *Risk) harm() Harm {
	if r.Verdict == Fixed {
		return r.Harms[0]
	}
	return r.Harms[1]
}

// forgiveMoves takes for known a risk that has only moved. A workload that goes to another cluster is
// harmed by that one's loss and no longer by the old one's, and is neither worse off nor better.
func (s *Diff) forgiveMoves(all []Risk) []Risk {
	gone := make([]bool, len(all))
	byWorkload := map[[2]string][]Risk{}
	for _, risk := range all {
		key := [2]string{risk.Workload, risk.Kind}
		byWorkload[key] = append(byWorkload[key], risk)
	}
	for i := range all {
		risk := &all[i]
		from, to := 0, 1
		if risk.Verdict == Fixed {
			from, to = 1, 0
		}
		if risk.Verdict == Known || risk.Kind == TheChange || risk.Harms[from].Impact != nil {
			continue
		}
		if slices.ContainsFunc(byWorkload[[2]string{risk.Workload, risk.Kind}], func(other Risk) bool {
			return other.Harms[from].Impact != nil && !s.Gauge.Graver(risk.Harms[to], other.Harms[from])
		}) {
			gone[i] = risk.Verdict == Fixed
			risk.Verdict = Known
		}
	}
	var kept []Risk
	for i, risk := range all {
		if !gone[i] {
			kept = append(kept, risk)
		}
	}
	return kept
}

// WayRisks lists what the change itself does in every run: deletions, outages, and workloads that it leaves short.
// A ConfigMap or Secret is not counted, as a generator gives it a new name at each edit.
func WayRisks(way *PreviewSummary) (risks []Risk) {
	for _, effect := range way.Effects {
		ending := &effect.Endings[0]
		risk := Risk{
			Verdict: New, Workload: effect.Workload, Loss: TheChange, Heading: TheChange, Kind: TheChange,
			Runs: way.Runs, Seeds: way.Runs, Seed: ending.Seed,
		}
		always := func(test func(*Ending) bool) bool {
			runs := 0
			for i := range effect.Endings {
				runs += effect.Endings[i].Runs * int(series.OneIf(test(&effect.Endings[i])))
			}
			return runs == way.Runs
		}
		kind, _, _ := strings.Cut(effect.Workload, "/")
		switch {
		case effect.Anyway || kind == "ConfigMap" || kind == "Secret":
			continue
		case always(func(e *Ending) bool { return slices.Contains(e.Actions, Delete) }):
			risk.After = "deleted"
		case always(func(e *Ending) bool { return e.Short }):
			risk.After = fmt.Sprintf("left with %d of %d pods", ending.Serving, ending.Wanted)
		case effect.Downtime != nil && effect.Downtime.Runs == way.Runs && effect.Downtime.Worst >= 1:
			risk.After, risk.Seed = "down "+words.Seconds(effect.Downtime.Worst), effect.Downtime.WorstSeed
		default:
			continue
		}
		risks = append(risks, risk)
	}
	return risks
}
