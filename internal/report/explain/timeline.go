package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// Line is one line of a timeline.
type Line struct {
	At   time.Duration
	Text string
	Tone document.Tone
}

// weight says which lines to drop first when there are too many.
type weight uint8

const (
	aside weight = iota
	detail
	normal
	essential
)

// order settles the sequence of lines at one instant: cause before effect.
type order uint8

const (
	ofStep order = iota
	ofCluster
	ofEvent
	ofSeries
	ofService
)

// draft is a line before folding. Its text reads before + subjects + after.
type draft struct {
	at            time.Duration
	order         order
	before, after string
	subjects      []string
	tone          document.Tone
	weight        weight
	// retry names a standing refusal, of which only the first is told.
	retry   string
	repeats int
	// until is the time of the last of the lines that were folded into this one.
	until time.Duration
}

// timeline collects the drafts about some workloads, under the names given for all.
type timeline struct {
	engine *Engine
	run    *outcome.Run
	names  []string
	drafts []draft
}

// Timeline returns at most so many lines about some workloads, and the number that had to be left out.
func (e *Engine) Timeline(workloads []int, names []string, most int) (lines []Line, omitted int) {
	t := &timeline{engine: e, run: e.run, names: names}
	t.addClusters()
	t.addEvents(trace.None, raises)
	for _, workload := range workloads {
		t.addWorkload(e.historyOf(workload))
	}
	t.addSteps(workloads)
	t.drafts = slices.DeleteFunc(t.drafts, func(d draft) bool { return d.at > t.run.Duration })
	slices.SortStableFunc(t.drafts, func(a, b draft) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.order, b.order)) })
	all := foldSubjects(foldRepeats(t.drafts))
	kept := shorten(all, most)
	for _, d := range kept {
		text := d.before + words.List(d.subjects, 4) + d.after
		switch {
		case d.until-d.at < together:
		case d.repeats > 0:
			text += fmt.Sprintf(" (%d times, the last at %s)", d.repeats+1, words.Duration(d.until))
		default:
			text += ", the last " + words.Duration(d.until-d.at) + " later"
		}
		lines = append(lines, Line{d.at, text, d.tone})
	}
	return lines, len(all) - len(kept)
}

// foldRepeats counts a subject's retries into the first, until something else has happened to that subject.
func foldRepeats(drafts []draft) (folded []draft) {
	firstOfRetry, lastNews := map[[2]string]int{}, map[string]time.Duration{}
	for _, d := range drafts {
		subject := d.subjects[0]
		if d.retry == "" {
			lastNews[subject] = d.at
		} else if i, told := firstOfRetry[[2]string{subject, d.retry}]; told && lastNews[subject]-folded[i].at < inOneGo {
			folded[i].repeats++
			folded[i].until = d.at
			continue
		}
		firstOfRetry[[2]string{subject, d.retry}] = len(folded)
		folded = append(folded, d)
	}
	return folded
}

// foldSubjects tells once what happened to several subjects together,
// unless a step came between or that would put a subject's lines out of order.
func foldSubjects(drafts []draft) (folded []draft) {
	latestOfText, latestOfSubject := map[[2]string]int{}, map[string]int{}
	var lastStep time.Duration
	for _, d := range drafts {
		if d.order == ofStep {
			lastStep = d.at
		}
		text, subject := [2]string{d.before, d.after}, d.subjects[0]
		i, told := latestOfText[text]
		previous, known := latestOfSubject[subject]
		if told && d.at-folded[i].at <= inOneGo && lastStep-folded[i].at < together && (!known || previous < i) {
			first := &folded[i]
			first.subjects = append(first.subjects, subject)
			first.weight = max(first.weight, d.weight)
			first.repeats = max(first.repeats, d.repeats)
			first.until = max(first.until, d.until, d.at)
		} else {
			i = len(folded)
			folded = append(folded, d)
		}
		latestOfText[text], latestOfSubject[subject] = i, i
	}
	return folded
}

// shorten drops the lightest lines, and of equally heavy ones the latest.
func shorten(drafts []draft, most int) (kept []draft) {
	var count, room [essential + 1]int
	for _, d := range drafts {
		count[d.weight]++
	}
	for w := range slices.Backward(room[:]) {
		room[w] = min(count[w], most)
		most -= room[w]
	}
	for _, d := range drafts {
		if room[d.weight] > 0 {
			room[d.weight]--
			kept = append(kept, d)
		}
	}
	return kept
}
