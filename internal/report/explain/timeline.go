package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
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

// addSteps comes last, as a step after which nothing is told is the first to make room.
func (t *timeline) addSteps(workloads []int) {
	var told []time.Duration
	for _, d := range t.drafts {
		told = append(told, d.at)
	}
	for i := range t.run.Clusters {
		told = append(told, series.ClusterTimes(&t.run.Clusters[i])...)
	}
	for _, workload := range workloads {
		for _, load := range t.run.Workloads[workload].Loads {
			told = append(told, series.Times(load.Demand)...)
		}
	}
	slices.Sort(told)
	for steps := t.run.Steps; len(steps) > 0; {
		// One line has all the steps of an instant, of which a glob can make hundreds.
		at, texts := steps[0].At, []string{}
		for ; len(steps) > 0 && steps[0].At == at; steps = steps[1:] {
			texts = append(texts, steps[0].Text)
		}
		if len(texts) > 4 {
			texts = append(texts[:3], fmt.Sprintf("and %d more steps", len(texts)-3))
		}
		d := draft{at: at, order: ofStep, before: strings.Join(texts, "; "), subjects: []string{""}, tone: document.Strong, weight: essential}
		if next, _ := slices.BinarySearch(told, at); next == len(told) || told[next]-at > promptly {
			d.weight = aside
		}
		t.drafts = append(t.drafts, d)
	}
}

// byStep reports whether a change is a step's own write, of which the step's line tells.
func (t *timeline) byStep(cause trace.EventID) bool {
	event := t.run.Event(cause)
	step := t.engine.nearestCause(event, math.MinInt64, trace.StepPlayed)
	return step != nil && step.Component == event.Component
}

func (t *timeline) addClusters() {
	for i := range t.run.Clusters {
		if !t.run.Shows(int32(i)) {
			continue
		}
		cluster := &t.run.Clusters[i]
		add := func(at time.Duration, before, after string, weight weight) {
			t.drafts = append(t.drafts, draft{at: at, order: ofCluster, before: before, subjects: []string{cluster.Name}, after: after, weight: weight})
		}
		for point := range series.Values(cluster.Ready) {
			switch {
			case point.At > 0 && point.Value:
				add(point.At, "Karmada marks ", " Ready", essential)
			case point.At > 0:
				add(point.At, "Karmada marks ", " not Ready", essential)
			}
		}
		for _, change := range t.taintChanges(cluster) {
			noun := "taint "
			if len(change.taints) > 1 {
				noun = "taints "
			}
			add(change.at, noun+words.List(change.taints, 3)+change.verb, "", normal)
		}
	}
}

type taintChange struct {
	at     time.Duration
	verb   string
	taints []string
}

// taintChanges joins the taints that come, or go, together.
func (t *timeline) taintChanges(cluster *trace.Cluster) (changes []taintChange) {
	note := func(at time.Duration, verb string, these, without []string) {
		for _, taint := range these {
			if slices.Contains(without, taint) {
				continue
			}
			if last := len(changes) - 1; last < 0 || changes[last].verb != verb || at-changes[last].at > together {
				changes = append(changes, taintChange{at: at, verb: verb})
			}
			last := &changes[len(changes)-1]
			last.taints = append(last.taints, words.Taint(taint))
		}
	}
	var before []string
	for point := range series.Lists(cluster.Taints) {
		if point.At > 0 && !t.byStep(point.Cause) {
			note(point.At, " removed from ", before, point.Value)
			note(point.At, " added to ", point.Value, before)
		}
		before = point.Value
	}
	return changes
}
