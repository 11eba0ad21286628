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
const Legend = `"down" is the time with no serving pod. "recovery", or a time alone, is from the loss until all pods serve again. ` +
	`"never" gives the pods serving and wanted at the end. "no place" serves on, but is evicted with nowhere to go, and loses pods when the link is back. ` +
	`"moves" loses no pod, "stranded" leaves old pods running, and "-" is untouched.`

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
	d.Add(m.Verdict(), document.Text(document.Faint, m.Title()))
	if len(m.Objectives) > 0 {
		d.Add(m.ObjectiveBlocks(mostMissing)...)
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
		for _, cell := range grid.Cells[row] {
			cells = append(cells, document.Cell{Text: cell.Label(), Tone: cell.tone()})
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
	case i.Outcome == Never || i.Outcome == Unplaced:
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
		for _, absence := range trial.Missing {
			for _, why := range absence.reasons() {
				file.Record(trial.Name, trial.Kind, strconv.FormatBool(trial.Disconnected), absence.Object, "missing", why)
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
