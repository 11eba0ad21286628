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

const (
	mostWorkloads = 30
	mostLosses    = 24
	mostNamed     = 4
)

// Legend explains the cells.
const Legend = `A time is from the loss until all pods serve again; "down" marks a time with none. ` +
	`"never" gives the pods serving and wanted at the end. "moves" loses no pod, "stranded" leaves old pods running, ` +
	`"no place" loses them when the link is back, and "-" is untouched.`

// Verdict answers the drill's question in a sentence.
func (m *Matrix) Verdict() (document.Tone, string) {
	doomed, fatal := map[string]bool{}, 0
	var slowest *Impact
	var after *Trial
	for i := range m.Losses {
		trial := &m.Losses[i]
		fatal += min(trial.fatal(), 1)
		for j := range trial.Impacts {
			switch impact := &trial.Impacts[j]; {
			case impact.Outcome == Never:
				doomed[impact.Workload] = true
			case impact.Outcome == Recovers && (slowest == nil || *impact.RecoverySeconds > *slowest.RecoverySeconds):
				slowest, after = impact, trial
			}
		}
	}
	switch {
	case fatal > 0:
		return document.Bad, fmt.Sprintf("No recovery for %d of %s, in %d of %s.", len(doomed), words.Count(len(m.Workloads), "workload"), fatal, m.losses())
	case slowest == nil:
		return document.Good, fmt.Sprintf("No workload loses a pod in %s.", m.losses())
	}
	return document.Good, fmt.Sprintf("Every workload recovers from %s. The slowest is %s, %s after the loss of %s.",
		m.losses(), m.names()[slowest.Workload], words.Seconds(*slowest.RecoverySeconds), after.Name)
}

func (m *Matrix) losses() string {
	if len(m.Losses) == 1 {
		return "1 loss"
	}
	return strconv.Itoa(len(m.Losses)) + " losses"
}

// Title names the drill.
func (m *Matrix) Title() string {
	return fmt.Sprintf("Drill of %s on Karmada %s, seed %d", m.Scenario, m.Karmada, m.Seed)
}

func (m *Matrix) names() map[string]string {
	names := make(map[string]string, len(m.Workloads))
	for _, w := range m.Workloads {
		names[w.Workload] = w.Name
	}
	return names
}

// Document lays the matrix out for people.
func (m *Matrix) Document() *document.Document {
	grid := m.Worst(mostWorkloads, mostLosses)
	table := &document.Table{Columns: []document.Column{{Title: "Workload", Key: true}}}
	for _, loss := range grid.Losses {
		table.Columns = append(table.Columns, document.Column{Title: Heading(loss.Loss)})
	}
	for row, w := range grid.Workloads {
		cells := []document.Cell{{Text: w.Name}}
		for _, impact := range grid.Cells[row] {
			cells = append(cells, document.Cell{Text: impact.Label(), Tone: impact.tone()})
		}
		table.Row(cells...)
	}
	d := &document.Document{}
	d.Add(document.Text(m.Verdict()), document.Text(document.Faint, m.Title()), table, document.Note(Legend))
	for _, note := range []string{m.Omission(grid), m.ShortBefore()} {
		if note != "" {
			d.Add(document.Note(note))
		}
	}
	m.addReasons(d)
	return d
}

func (i *Impact) tone() document.Tone {
	switch {
	case i == nil:
		return document.Faint
	case i.Outcome == Never:
		return document.Bad
	case i.Dark() || i.Stranded:
		return document.Caution
	}
	return document.Normal
}

// ShortBefore names the workloads that lack pods before any loss; empty if none does.
func (m *Matrix) ShortBefore() string {
	var short []string
	for _, w := range m.Workloads {
		if w.Serving < w.Wanted && w.Serving > 0 {
			short = append(short, fmt.Sprintf("%s (%d/%d)", w.Name, w.Serving, w.Wanted))
		}
	}
	if short == nil {
		return ""
	}
	return "Short of pods before any loss, and held only to that: " + words.List(short, mostNamed) + "."
}

// WriteCSV writes a record for each value of each workload that a loss touches.
func (m *Matrix) WriteCSV(out io.Writer) error {
	file := document.NewCSV(out, "loss", "kind", "disconnected", "workload", "name", "value")
	seconds := func(value *float64) string {
		if value == nil {
			return ""
		}
		return words.Number(*value)
	}
	for _, trial := range m.Losses {
		for _, impact := range trial.Impacts {
			record := func(name, value string) {
				file.Record(trial.Name, trial.Kind, strconv.FormatBool(trial.Disconnected), impact.Workload, name, value)
			}
			record("outcome", impact.Outcome)
			record("recoverySeconds", seconds(impact.RecoverySeconds))
			record("downtimeSeconds", seconds(impact.DowntimeSeconds))
			record("minServing", strconv.Itoa(impact.MinServing))
			record("serving", strconv.Itoa(impact.Serving))
			record("wanted", strconv.Itoa(impact.Wanted))
			record("stranded", strconv.FormatBool(impact.Stranded))
			for _, why := range impact.Why {
				record("why", why)
			}
		}
	}
	return file.Close()
}

const mostFindings = 8

// failure is a workload that does not come through a loss.
type failure struct {
	workload string
	loss     *Loss
	why      []string
}

// finding is some reasons, which hold for each of some workloads under each of some losses.
type finding struct{ workloads, losses, why []string }

// addReasons tells first what all the failures have in common, and then each group of like ones once.
func (m *Matrix) addReasons(d *document.Document) {
	var failures []failure
	names := m.names()
	for i := range m.Losses {
		for _, impact := range m.Losses[i].Impacts {
			if impact.Outcome == Never || impact.Outcome == Unplaced {
				failures = append(failures, failure{names[impact.Workload], &m.Losses[i].Loss, impact.Why})
			}
		}
	}
	if len(failures) == 0 {
		return
	}
	d.Add(document.Heading{Level: 2, Text: "Why"})
	shared := slices.DeleteFunc(slices.Clone(failures[0].why), func(why string) bool {
		return len(failures) == 1 || slices.ContainsFunc(failures, func(f failure) bool { return !slices.Contains(f.why, why) })
	})
	if len(shared) > 0 {
		d.Add(document.Text(document.Strong, "In every case:"), bullets(shared))
	}
	findings := findingsOf(failures, shared)
	for _, f := range findings[:min(len(findings), mostFindings)] {
		losses := words.Either(f.losses, mostNamed)
		d.Add(document.Text(document.Strong, words.List(f.workloads, mostNamed)+", on losing "+losses+":"), bullets(f.why))
	}
	if more := len(findings) - mostFindings; more > 0 {
		d.Add(document.Note("JSON and CSV have the reasons of " + words.Count(more, "more group") + "."))
	}
	d.Add(document.Text(document.Normal, "To look into the first:"), document.Command(failures[0].loss.Command+" --workload "+failures[0].workload))
}

// findingsOf joins the losses that fail a workload alike, and then the workloads that fail alike.
func findingsOf(failures []failure, shared []string) []*finding {
	var single []*finding
	for _, f := range failures {
		if why := slices.DeleteFunc(slices.Clone(f.why), func(why string) bool { return slices.Contains(shared, why) }); len(why) > 0 {
			single = append(single, &finding{[]string{f.workload}, []string{f.loss.Name}, why})
		}
	}
	byWorkload := joined(single, func(f *finding) (same, differing *[]string) { return &f.workloads, &f.losses })
	all := joined(byWorkload, func(f *finding) (same, differing *[]string) { return &f.losses, &f.workloads })
	slices.SortStableFunc(all, func(a, b *finding) int { return len(b.workloads) - len(a.workloads) })
	return all
}

// joined makes one of the findings that have the same reasons, and agree in one of their two lists.
func joined(findings []*finding, lists func(*finding) (same, differing *[]string)) (all []*finding) {
	seen := map[[2]string]*[]string{}
	for _, f := range findings {
		same, differing := lists(f)
		key := [2]string{strings.Join(*same, "\n"), strings.Join(f.why, "\n")}
		if first := seen[key]; first != nil {
			*first = append(*first, *differing...)
			continue
		}
		seen[key] = differing
		all = append(all, f)
	}
	return all
}

func bullets(sentences []string) document.List {
	list := make(document.List, len(sentences))
	for i, sentence := range sentences {
		list[i].Text = sentence
	}
	return list
}
