package chart

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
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
func Draw(run *outcome.Run, workloads []int, names []string, width int) (drawing document.Drawing) {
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
	for _, r := range slices.Concat(p.steps(width-labelWidth-1), []row{p.ruler()}, rows) {
		drawing = append(drawing, r.line(labelWidth, remarkWidth))
	}
	return append(drawing, p.legend(rows, remarkWidth > 0, width)...)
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

// steps points at the steps, and names them on up to three lines if they are few enough.
func (p painter) steps(width int) []row {
	const mostLines, mostNamed, longest = 3, 8, 44
	type pointer struct {
		column, others int
		text           string
	}
	var pointers []pointer
	for _, step := range p.run.Steps {
		switch column, last := p.column(step.At), len(pointers)-1; {
		case step.At > p.end:
		case last >= 0 && pointers[last].column == column:
			pointers[last].others++
		default:
			pointers = append(pointers, pointer{column: column, text: step.Text})
		}
	}
	var rows []row
	// From the right, so that each label knows where the next on its line begins.
	var taken []int
	for _, pointer := range slices.Backward(pointers) {
		others := ""
		if pointer.others > 0 {
			others = fmt.Sprintf(" +%d", pointer.others)
		}
		label := "▼" + cut(pointer.text, min(longest, width-pointer.column-1-len(others))) + others
		if len(pointers) > mostNamed || pointer.column+document.Width(label) > width {
			label = "▼"
		}
		line := slices.IndexFunc(taken, func(from int) bool { return label == "▼" || pointer.column+document.Width(label) < from })
		switch {
		case line < 0 && len(rows) < mostLines:
			line = len(rows)
			taken = append(taken, 0)
			rows = append(rows, row{marks: slices.Repeat([]mark{blank}, width)})
		case line < 0:
			line, label = 0, "▼"
		}
		taken[line] = pointer.column
		write(rows[line].marks, pointer.column, label, document.Strong)
	}
	slices.Reverse(rows)
	return rows
}

// cut shortens text to a width. Where that leaves too little to read, it leaves nothing.
func cut(text string, width int) string {
	if width < min(document.Width(text), 6) {
		return ""
	}
	return strings.TrimRight(document.Fit(text, width), " ")
}

// legend explains the marks that the rows use.
func (p painter) legend(rows []row, remarks bool, width int) document.Drawing {
	var entries []document.Line
	for _, entry := range []struct {
		mark
		meaning string
	}{
		{mark{bars, document.Data}, "serving pods"}, {idle, "deployed, not serving"}, {exists, "exists"}, {detour, "a change soon undone"},
		{failed, "cluster failed"}, {cutOff, "cut off"}, {notReady, "not Ready"}, {down, "down"}, {degraded, "degraded"},
	} {
		uses := func(r row) bool {
			return slices.ContainsFunc(r.marks, func(m mark) bool { return m.glyph != "" && strings.Contains(entry.glyph, m.glyph) })
		}
		if slices.ContainsFunc(rows, uses) {
			sample := strings.Replace(entry.glyph, bars, "▃▅▇", 1)
			entries = append(entries, document.Line{{Text: sample, Tone: entry.tone}, {Text: " " + entry.meaning, Tone: document.Faint}})
		}
	}
	if remarks && slices.ContainsFunc(rows, func(r row) bool { return r.label.Tone == document.Normal && strings.Contains(r.remark, "→") }) {
		entries = append(entries, document.Line{{Text: "→ replicas deployed", Tone: document.Faint}})
	}
	// Where columns are long, brief trouble fills more of the picture than of the time.
	if column := p.end / time.Duration(p.columns); column >= 5*time.Minute {
		entries = append(entries, document.Line{{Text: "a column is " + words.Duration(column) + "; less still gets one", Tone: document.Faint}})
	}
	if len(entries) == 0 {
		return nil
	}
	lines := document.Drawing{nil, entries[0]}
	for _, entry := range entries[1:] {
		if joined := slices.Concat(lines[len(lines)-1], document.Line{{Text: "   "}}, entry); document.Width(joined.String()) <= width {
			lines[len(lines)-1] = joined
		} else {
			lines = append(lines, entry)
		}
	}
	return lines
}
