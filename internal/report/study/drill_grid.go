package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/words"
)

// Grid is the part of a matrix that there is room to show. It keeps the matrix's order.
type Grid struct {
	Workloads []Workload
	Losses    []*Trial
	// Cells is indexed by workload and then by loss. A cell is nil where the loss does not touch the workload.
	Cells [][]*Impact
}

// harm ranks workloads and losses.
type harm struct {
	never   int
	slowest float64
}

func (h *harm) add(impact *Impact) {
	if impact.Outcome == Never {
		h.never++
	} else {
		h.slowest = max(h.slowest, *impact.RecoverySeconds)
	}
}

// Worst picks at most so many workloads and losses.
func (m *Matrix) Worst(workloads, losses int) Grid {
	rowOf := m.rows()
	ofRows, ofColumns := make([]harm, len(m.Workloads)), make([]harm, len(m.Losses))
	for column := range m.Losses {
		for i := range m.Losses[column].Impacts {
			impact := &m.Losses[column].Impacts[i]
			ofRows[rowOf[impact.Workload]].add(impact)
			ofColumns[column].add(impact)
		}
	}
	var grid Grid
	columns, shown := worst(ofColumns, losses), map[string][]*Impact{}
	for _, row := range worst(ofRows, workloads) {
		w, cells := m.Workloads[row], make([]*Impact, len(columns))
		grid.Workloads = append(grid.Workloads, w)
		grid.Cells = append(grid.Cells, cells)
		shown[w.Workload] = cells
	}
	for at, column := range columns {
		trial := &m.Losses[column]
		grid.Losses = append(grid.Losses, trial)
		for i := range trial.Impacts {
			if cells := shown[trial.Impacts[i].Workload]; cells != nil {
				cells[at] = &trial.Impacts[i]
			}
		}
	}
	return grid
}

func worst(harms []harm, most int) []int {
	indexes := make([]int, len(harms))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int {
		return cmp.Or(harms[b].never-harms[a].never, cmp.Compare(harms[b].slowest, harms[a].slowest))
	})
	indexes = indexes[:min(most, len(indexes))]
	slices.Sort(indexes)
	return indexes
}

// Omission says what a grid leaves out of its matrix; empty if nothing.
func (m *Matrix) Omission(grid Grid) string {
	if len(grid.Workloads) == len(m.Workloads) && len(grid.Losses) == len(m.Losses) {
		return ""
	}
	return fmt.Sprintf("These are the worst %d of %d workloads and %d of %d losses. JSON and CSV have them all.",
		len(grid.Workloads), len(m.Workloads), len(grid.Losses), len(m.Losses))
}

// Label words a cell, which may be nil.
func (i *Impact) Label() string {
	switch {
	case i == nil:
		return "-"
	case i.Outcome == Never:
		return fmt.Sprintf("never (%d/%d)", i.Serving, i.Wanted)
	case i.Outcome == Unplaced:
		return "no place"
	case i.Outcome == Moved && i.Stranded:
		return "moves, stranded"
	case i.Outcome == Moved:
		return "moves"
	case i.Dark():
		return words.Seconds(*i.RecoverySeconds) + " down"
	}
	return words.Seconds(*i.RecoverySeconds)
}

// Dark reports whether there was a time at which no pod served.
func (i *Impact) Dark() bool { return i.DowntimeSeconds == nil || *i.DowntimeSeconds > 0 }

// Heading names a loss for a column.
func Heading(l Loss) string {
	heading := l.Name
	if l.Disconnected {
		heading += " cut off"
	}
	if l.ForSeconds > 0 {
		heading += " for " + words.Seconds(l.ForSeconds)
	}
	if l.Mode != "" {
		heading += " (" + l.Mode + ")"
	}
	return heading
}
