package study

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
)

// Grid is the part of a matrix that there is room to show. The worst workloads and losses come first.
type Grid struct {
	Workloads []Workload
	Losses    []*Trial
	// Cells is indexed by workload and then by loss.
	Cells [][]Cell
}

// gravity ranks impacts, and workloads and losses by theirs. Each field outweighs all that follow it.
type gravity struct {
	missed, never, unplaced int
	down, recovery          float64
	stranded, moved         int
}

func (i *Impact) gravity() gravity {
	switch {
	case i == nil:
		return gravity{}
	case i.Outcome == Never:
		return gravity{never: 1}
	case i.Outcome == Unplaced:
		return gravity{unplaced: 1}
	}
	return gravity{down: *i.DowntimeSeconds, recovery: *i.RecoverySeconds, stranded: int(series.OneIf(i.Stranded)), moved: 1}
}

func (g *gravity) add(more gravity) {
	*g = gravity{
		g.missed + more.missed, g.never + more.never, g.unplaced + more.unplaced,
		max(g.down, more.down), max(g.recovery, more.recovery), g.stranded + more.stranded, g.moved + more.moved,
	}
}

func (g gravity) compare(other gravity) int {
	return cmp.Or(g.missed-other.missed, g.never-other.never, g.unplaced-other.unplaced,
		cmp.Compare(g.down, other.down), cmp.Compare(g.recovery, other.recovery), g.stranded-other.stranded, g.moved-other.moved)
}

// Worst picks at most so many workloads and losses.
func (m *Matrix) Worst(workloads, losses int) Grid {
	rowOf := m.rows()
	ofRows, ofColumns := make([]gravity, len(m.Workloads)), make([]gravity, len(m.Losses))
	misses := map[[2]int][]Miss{}
	for _, o := range m.Objectives {
		for _, miss := range o.Misses {
			at := [2]int{rowOf[miss.Workload], miss.Trial}
			misses[at] = append(misses[at], Miss{o.Name, miss})
			ofRows[at[0]].missed++
			ofColumns[at[1]].missed++
		}
	}
	for column := range m.Losses {
		for i := range m.Losses[column].Impacts {
			impact := &m.Losses[column].Impacts[i]
			ofRows[rowOf[impact.Workload]].add(impact.gravity())
			ofColumns[column].add(impact.gravity())
		}
	}
	var grid Grid
	columns, shown := worst(ofColumns, losses), map[string][]Cell{}
	for _, row := range worst(ofRows, workloads) {
		w, cells := m.Workloads[row], make([]Cell, len(columns))
		for at, column := range columns {
			cells[at].Misses = misses[[2]int{row, column}]
		}
		grid.Workloads, grid.Cells = append(grid.Workloads, w), append(grid.Cells, cells)
		shown[w.Workload] = cells
	}
	for at, column := range columns {
		trial := &m.Losses[column]
		grid.Losses = append(grid.Losses, trial)
		for i := range trial.Impacts {
			if cells := shown[trial.Impacts[i].Workload]; cells != nil {
				cells[at].Impact = &trial.Impacts[i]
			}
		}
	}
	return grid
}

func worst(all []gravity, most int) []int {
	indexes := make([]int, len(all))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return all[b].compare(all[a]) })
	return indexes[:min(most, len(indexes))]
}

// Omission says what a grid leaves out of its matrix; empty if nothing.
func (m *Matrix) Omission(grid Grid) string {
	if len(grid.Workloads) == len(m.Workloads) && len(grid.Losses) == len(m.Losses) {
		return ""
	}
	return fmt.Sprintf("These are the worst %d of %d workloads and %d of %d losses. JSON and CSV have them all.",
		len(grid.Workloads), len(m.Workloads), len(grid.Losses), len(m.Losses))
}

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
