package study

import (
	"fmt"
	"io"
	"strconv"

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
	if len(m.Objectives) > 0 {
		return m.objectivesVerdict()
	}
	return m.RecoveryVerdict()
}

// RecoveryVerdict is Verdict with no regard to objectives.
func (m *Matrix) RecoveryVerdict() (document.Tone, string) {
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
	if m.Seeds > 1 {
		return fmt.Sprintf("Drill of %s on Karmada %s, seeds %d to %d", m.Scenario, m.Karmada, m.Seed, m.Seed+uint64(m.Seeds-1))
	}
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
	d := &document.Document{}
	d.Add(document.Text(m.Verdict()), document.Text(document.Faint, m.Title()))
	if len(m.Objectives) > 0 {
		d.Add(m.ObjectiveBlocks()...)
		d.Add(document.Note("-o html, json and csv have every workload under every loss."))
	} else {
		m.addGrid(d)
	}
	d.Add(m.Spread...)
	d.Add(m.RoomBlocks(mostRooms)...)
	d.Add(m.ReasonBlocks()...)
	return d
}

func (m *Matrix) addGrid(d *document.Document) {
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
	d.Add(table, document.Note(Legend))
	for _, note := range m.Notes(grid) {
		if note != "" {
			d.Add(document.Note(note))
		}
	}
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

// Notes qualify a grid. Some may be empty.
func (m *Matrix) Notes(grid Grid) []string {
	var seeds string
	if m.Seeds > 1 {
		seeds = fmt.Sprintf("Each cell is the worst of %d seeds.", m.Seeds)
	}
	return []string{m.Omission(grid), m.ShortBefore(), seeds}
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
	for _, o := range m.Objectives {
		for _, miss := range o.Misses {
			trial := &m.Losses[miss.Trial]
			file.Record(trial.Name, trial.Kind, strconv.FormatBool(trial.Disconnected), miss.Workload, "misses "+o.Name, strconv.Itoa(miss.Runs))
		}
	}
	return file.Close()
}
