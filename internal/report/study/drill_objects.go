package study

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Absence is an object without pods that a loss leaves missing to the end.
type Absence struct {
	Object string `json:"object"`
	// ServedIn is for a Service that has a live copy. It lists the clusters in which its pods have come to serve without it.
	ServedIn []string `json:"servedIn,omitempty"`
	Why      []string `json:"why,omitempty"`
	// Seed is the lowest under which it is missing.
	Seed uint64 `json:"seed"`
}

// eachAbsence yields them without reasons, from the series alone. An object that only follows a workload
// is not scheduled, and is told of with that workload.
func eachAbsence(loss *Loss, run *outcome.Run) iter.Seq2[int, Absence] {
	return func(yield func(int, Absence) bool) {
		before, selected := lostAt(loss, run)-1, explain.SelectedByService(run)
		live := func(entry series.Entry) bool {
			return series.ValueAt(run.Clusters[entry.Cluster].State, run.Duration) != trace.Failed
		}
		for i := range run.Workloads {
			object := &run.Workloads[i]
			if !object.Plain || len(object.Scheduled) == 0 {
				continue
			}
			had, has := series.At(object.Deployed, before), series.At(object.Deployed, run.Duration)
			absence, exists := Absence{Object: object.Name, Seed: run.Seed}, slices.ContainsFunc(has, live)
			for _, workload := range selected[object.Name] {
				serving := run.Workloads[workload].Serving
				served := series.At(serving, before)
				for _, pods := range series.At(serving, run.Duration) {
					// Where the two differ from the start, a warning says so.
					if c := pods.Cluster; exists && pods.Count > 0 && !has.Has(c) && (had.Has(c) || served.In(c) == 0) {
						absence.ServedIn = append(absence.ServedIn, run.Clusters[c].Name)
					}
				}
			}
			absence.ServedIn = slices.Compact(slices.Sorted(slices.Values(absence.ServedIn)))
			if len(had) > 0 && (!exists || len(absence.ServedIn) > 0) && !yield(i, absence) {
				return
			}
		}
	}
}

// absences gives reasons only for a run with events.
func absences(loss *Loss, run *outcome.Run, settings explain.Settings) (all []Absence) {
	var engine *explain.Engine
	for i, absence := range eachAbsence(loss, run) {
		switch {
		case len(absence.ServedIn) > 0:
			absence.Why = []string{explain.ServiceMovesAlone}
		case len(run.Events) > 0:
			if engine == nil {
				engine = explain.New(run)
			}
			absence.Why = engine.Obstacles(i, run.Duration, settings)
		}
		all = append(all, absence)
	}
	return all
}

// absorbAbsences keeps each object once, as the lowest seed has it.
func (t *Trial) absorbAbsences(more []Absence) {
	t.Missing = append(t.Missing, more...)
	slices.SortFunc(t.Missing, func(a, b Absence) int { return cmp.Or(cmp.Compare(a.Object, b.Object), cmp.Compare(a.Seed, b.Seed)) })
	t.Missing = slices.CompactFunc(t.Missing, func(a, b Absence) bool { return a.Object == b.Object })
}

func (a *Absence) reasons() []string {
	what := "it ends with no copy in a live cluster"
	if len(a.ServedIn) > 0 {
		what = "it is missing in " + words.List(a.ServedIn, mostNamed) + ", where its pods serve at the end"
	}
	return append([]string{what}, a.Why...)
}

// absent is the caveat of a verdict, if there is one.
func (m *Matrix) absent() []string {
	objects, losses := map[string]bool{}, 0
	for i := range m.Losses {
		losses += min(len(m.Losses[i].Missing), 1)
		for _, absence := range m.Losses[i].Missing {
			objects[absence.Object] = true
		}
	}
	if losses == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Left missing: %s without pods, in %d of %s.", words.Count(len(objects), "object"), losses, m.losses())}
}

func (m *Matrix) absenceBlocks() []document.Block {
	var failures []failure
	for i := range m.Losses {
		for _, absence := range m.Losses[i].Missing {
			failures = append(failures, failure{absence.Object, &m.Losses[i].Loss, absence.reasons(), absence.Seed})
		}
	}
	if len(failures) == 0 {
		return nil
	}
	blocks := append([]document.Block{document.Heading{Level: 2, Text: "Objects without pods"}}, findingBlocks(findingsOf(failures, nil))...)
	return append(blocks, m.lookInto(failures[0])...)
}
