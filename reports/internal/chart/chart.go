package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports/internal/document"
	"github.com/karmasim/karmasim/reports/internal/outcome"
	"github.com/karmasim/karmasim/reports/internal/words"
)

const (
	// mostLanes bounds the clusters whose own state is drawn.
	mostLanes = 4
	// remarksFrom is the width under which the numbers at the right give way to the picture.
	remarksFrom = 60
)

type painter struct {
	axis
	run *outcome.Run
}

// Draw charts some workloads, under the names given for all, in a number of columns.
// The legend explains the marks that were used.
func Draw(run *outcome.Run, workloads []int, names []string, width int) (drawing document.Drawing, legend string) {
	// Labels and remarks do not depend on the axis, so a sketch tells how much room they leave for it.
	labelWidth, remarkWidth := 0, 0
	for _, r := range (painter{axis{run.Duration, 1}, run}).rows(workloads, names) {
		labelWidth, remarkWidth = max(labelWidth, document.Width(r.label.Text)), max(remarkWidth, document.Width(r.remark))
	}
	labelWidth, remarkWidth = min(labelWidth, width/4), min(remarkWidth, width/4)
	if width < remarksFrom {
		remarkWidth = 0
	}
	p := painter{axis{run.Duration, width - labelWidth - remarkWidth - 2}, run}
	rows := p.rows(workloads, names)
	for _, r := range slices.Concat(p.steps(), []row{p.ruler()}, rows) {
		drawing = append(drawing, r.line(labelWidth, remarkWidth))
	}
	return drawing, legendOf(rows, remarkWidth > 0)
}

func (p painter) rows(workloads []int, names []string) []row {
	rows := p.lanes()
	for _, workload := range workloads {
		if len(rows) > 0 {
			rows = append(rows, row{})
		}
		rows = append(rows, p.workload(&p.run.Workloads[workload], names[workload])...)
	}
	return rows
}

// lanes sets the real state of each cluster that had trouble above what Karmada believed.
func (p painter) lanes() (rows []row) {
	troubled, others := p.run.Troubled(mostLanes)
	for _, cluster := range troubled {
		truth, belief := slices.Repeat([]mark{fine}, p.columns), slices.Repeat([]mark{fine}, p.columns)
		bands(p.axis, truth, cluster.State, trace.Disconnected, cutOff, "cut off")
		bands(p.axis, truth, cluster.State, trace.Failed, failed, "failed")
		bands(p.axis, belief, cluster.Ready, false, notReady, "not Ready")
		name := document.Span{Text: cluster.Name, Tone: document.Strong}
		if len(cluster.State) == 0 {
			rows = append(rows, row{label: name, marks: belief})
		} else {
			rows = append(rows, row{label: name, marks: truth}, row{label: document.Span{Text: "  to Karmada"}, marks: belief})
		}
	}
	if others > 0 {
		rows = append(rows, row{marks: []mark{{document.Fit("and "+words.Count(others, "more cluster"), p.columns), document.Faint}}})
	}
	return rows
}

// ruler marks round times, as many as have room for their labels.
func (p painter) ruler() row {
	const room = 9
	marks := slices.Repeat([]mark{blank}, p.columns)
	for _, at := range words.RoundTimes(p.end, p.columns/room) {
		label := "╷" + words.Exact(at)
		if column := p.column(at); column+document.Width(label) <= p.columns {
			write(marks, column, label, document.Faint)
		}
	}
	return row{marks: marks}
}

// steps points at each step, with as much of its text as fits before the next.
func (p painter) steps() []row {
	const shortest = 4
	var columns []int
	var texts []string
	var others []int
	for _, step := range p.run.Steps {
		if column := p.column(step.At); step.At > p.end {
			break
		} else if last := len(columns) - 1; last >= 0 && columns[last] == column {
			others[last]++
		} else {
			columns, texts, others = append(columns, column), append(texts, step.Text), append(others, 0)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	marks := slices.Repeat([]mark{blank}, p.columns)
	for i, column := range columns {
		room := p.columns - column - 1
		if i+1 < len(columns) {
			room = columns[i+1] - column - 2
		}
		text := texts[i]
		if others[i] > 0 {
			text += fmt.Sprintf(" +%d", others[i])
		}
		if verb, _, _ := strings.Cut(text, " "); room < max(shortest, document.Width(verb)) {
			text = ""
		} else if room < document.Width(text) && room < document.Width(verb)+shortest {
			text = verb
		}
		write(marks, column, "▼"+strings.TrimRight(document.Fit(text, max(room, 0)), " "), document.Strong)
	}
	return []row{{marks: marks}}
}

func legendOf(rows []row, remarks bool) string {
	var entries []string
	for _, entry := range []struct {
		glyphs, sample, meaning string
	}{
		{"▁▂▃▄▅▆▇", "▃▅▇", "serving pods"},
		{idle.glyph, "", "deployed, not serving"},
		{exists.glyph, "", "exists"},
		{detour.glyph, "", "a change soon undone"},
		{failed.glyph, "", "cluster failed"},
		{cutOff.glyph, "", "cut off"},
		{notReady.glyph, "", "not Ready"},
		{down.glyph, "", "down"},
		{degraded.glyph, "", "degraded"},
	} {
		uses := func(r row) bool {
			return slices.ContainsFunc(r.marks, func(m mark) bool { return m.glyph != "" && strings.Contains(entry.glyphs, m.glyph) })
		}
		if entry.sample == "" {
			entry.sample = entry.glyphs
		}
		if slices.ContainsFunc(rows, uses) {
			entries = append(entries, entry.sample+" "+entry.meaning)
		}
	}
	legend := strings.Join(entries, "; ")
	if remarks && legend != "" {
		legend += ". At the right: replicas deployed."
	}
	return legend
}
