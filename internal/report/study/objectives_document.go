package study

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
)

const mostMissing = 10

// misser is a workload that misses an objective: its worst case, and the number of losses under which it does.
type misser struct {
	Case
	losses int
}

// missers keeps the order of the cases.
func missers(cases []Case) (all []misser) {
	places := map[string]int{}
	for _, one := range cases {
		if _, known := places[one.Workload]; !known {
			places[one.Workload] = len(all)
			all = append(all, misser{Case: one})
		}
		all[places[one.Workload]].losses++
	}
	return all
}

func (m *Matrix) seeds() int { return max(m.Seeds, 1) }

// ObjectiveBlocks says who meets each objective, who misses it, and for whom it is luck. It lists at most so many workloads for each.
func (m *Matrix) ObjectiveBlocks(most int) (blocks []document.Block) {
	if len(m.Objectives) == 0 {
		return nil
	}
	names := m.names()
	table := &document.Table{Columns: []document.Column{
		{Title: "Objective", Key: true}, {Title: "Wants"},
		{Title: "Meet", Numeric: true}, {Title: "Miss", Numeric: true}, {Title: "Luck", Numeric: true}, {Title: "Worst"},
	}}
	blocks = append(blocks, table, document.Note(fmt.Sprintf(
		"Counts are of workloads. One that misses does so under all %s; for one with luck it depends on the seed.", words.Count(m.seeds(), "seed"))))
	for _, o := range m.missedFirst() {
		all := missers(slices.Concat(o.Misses, o.Excused))
		lucky := len(slices.DeleteFunc(slices.Clone(all), func(w misser) bool { return w.Runs == m.seeds() }))
		name, worst := document.Cell{Text: o.Name, Tone: document.Good}, o.Worst
		if len(all) > 0 {
			worst = &all[0].Case
			name.Tone = document.Caution
			blocks = append(blocks, m.missBlocks(o, all, names, most)...)
		}
		if !o.OK {
			name.Tone = document.Bad
		}
		number := func(n int) document.Cell { return document.Cell{Text: strconv.Itoa(n)} }
		table.Row(name, document.Cell{Text: o.wants()}, number(o.Workloads-len(all)), number(len(all)-lucky), number(lucky),
			document.Cell{Text: worst.Actual + " (" + names[worst.Workload] + ")"})
	}
	return blocks
}

func (m *Matrix) missedFirst() []*Objective {
	var missed, met []*Objective
	for i := range m.Objectives {
		if o := &m.Objectives[i]; o.OK {
			met = append(met, o)
		} else {
			missed = append(missed, o)
		}
	}
	return append(missed, met...)
}

func (o *Objective) wants() string {
	wants := strings.Join(o.Expect, ", ")
	if o.Share < 1 {
		wants += ", in " + words.Percent(o.Share) + " of runs"
	}
	return wants
}

func (m *Matrix) missBlocks(o *Objective, all []misser, names map[string]string, most int) []document.Block {
	title := o.Name + " is missed"
	if o.OK {
		title = o.Name + " is met, but not in every run"
	}
	table := &document.Table{Columns: []document.Column{{Title: "Workload", Key: true}, {Title: "On losing"}, {Title: "At worst"}, {Title: "Misses in"}}}
	for _, w := range all[:min(len(all), most)] {
		loss := Heading(m.Losses[w.Trial].Loss)
		if w.losses > 1 {
			loss += fmt.Sprintf(", or %d more", w.losses-1)
		}
		table.TextRow(names[w.Workload], loss, w.Actual, words.HowOften(w.Runs, m.seeds()))
	}
	blocks := []document.Block{document.Heading{Level: 2, Text: title}, table}
	if more := len(all) - most; more > 0 {
		blocks = append(blocks, document.Note("JSON and CSV have "+words.Count(more, "more workload")+"."))
	}
	return append(blocks, m.lookInto(failure{workload: names[all[0].Workload], loss: &m.Losses[all[0].Trial].Loss, seed: all[0].Seed})...)
}

func (m *Matrix) commandFor(one *Case, names map[string]string) string {
	return CommandUnder(&m.Losses[one.Trial].Loss, m.Seed, one.Seed, names[one.Workload])
}

// CommandUnder explains a workload under a loss and a seed. A loss's own command ends in the first seed.
func CommandUnder(loss *Loss, first, seed uint64, workload string) string {
	command := loss.Command
	if unseeded, ok := strings.CutSuffix(command, fmt.Sprint(" --seed ", first)); ok {
		command = fmt.Sprint(unseeded, " --seed ", seed)
	}
	return command + " --workload " + words.Shell(workload)
}

// WriteJUnit writes a suite for each objective, with a case for each workload that misses it and one for the rest.
// Without objectives it writes a case for each loss.
func (m *Matrix) WriteJUnit(out io.Writer) error {
	var report document.JUnit
	names := m.names()
	for i := range m.Objectives {
		o := &m.Objectives[i]
		report.Suite(m.Scenario + ": " + o.Name)
		missing := missers(o.Misses)
		for _, w := range missing {
			failure := fmt.Sprintf("on losing %s: %s in %s; expected %s", Heading(m.Losses[w.Trial].Loss), w.Actual, words.HowOften(w.Runs, m.seeds()), w.Expect)
			report.Case(w.Workload, failure, m.commandFor(&w.Case, names))
		}
		if len(missing) < o.Workloads {
			report.Case("the workloads that meet it")
		}
	}
	if len(m.Objectives) == 0 {
		report.Suite(m.Scenario)
		for i := range m.Losses {
			var failures []string
			for _, impact := range m.Losses[i].Impacts {
				if impact.Outcome == Never {
					failures = append(failures, strings.Join(append([]string{impact.Workload + " never recovers"}, impact.Why...), "; "))
				}
			}
			report.Case(Heading(m.Losses[i].Loss), failures...)
		}
	}
	return report.Write(out)
}
