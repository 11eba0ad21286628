// Package explain tells what happened in a run: a short timeline, and for each workload what went wrong and why.
// It works from the series, so a recording has a story too. Events, where there are any, add the reasons.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Beat is one line of a timeline.
type Beat struct {
	At   time.Duration
	Text string
	Tone document.Tone
}

const (
	// together is the time within which two things count as happening at once.
	together = time.Second
	// inOneGo is the time within which a repeat, or the same thing happening to another subject, is no news.
	inOneGo = 5 * time.Second
)

// weight says which beats to drop first when there are too many.
type weight uint8

const (
	aside weight = iota
	detail
	normal
	essential
)

// order settles the sequence of beats at one instant: cause before effect.
type order uint8

const (
	ofStep order = iota
	ofCluster
	ofEvent
	ofSeries
	ofService
)

// draft is a beat before folding. Its text reads before + subjects + after.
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
	// until is the time of the last of the beats that were folded into this one.
	until time.Duration
}

// Engine tells the story of some of a run's workloads.
type Engine struct {
	run   *outcome.Run
	names []string
	// workloads are those told of, and events holds the events of each, and under trace.None those of no workload.
	workloads []int
	events    map[int32][]*trace.Event
	drafts    []draft

	serving, scheduled []series.Cursor
}

// New prepares to tell of some workloads, under the names given for all.
func New(run *outcome.Run, workloads []int, names []string) *Engine {
	t := &Engine{run: run, names: names, workloads: workloads, events: map[int32][]*trace.Event{trace.None: nil}}
	t.serving, t.scheduled = make([]series.Cursor, len(names)), make([]series.Cursor, len(names))
	for _, workload := range workloads {
		t.events[int32(workload)] = nil
	}
	for i := range run.Events {
		event := &run.Events[i]
		if known, told := t.events[event.Workload]; told && event.At <= run.Duration {
			t.events[event.Workload] = append(known, event)
		}
	}
	return t
}

// Timeline returns at most so many beats, and the number that had to be left out.
func (t *Engine) Timeline(most int) (beats []Beat, omitted int) {
	t.drafts = nil
	t.draftSteps()
	t.draftClusters()
	t.draftReasons(trace.None)
	for _, workload := range t.workloads {
		t.draftWorkload(workload)
	}
	t.drafts = slices.DeleteFunc(t.drafts, func(d draft) bool { return d.at > t.run.Duration })
	slices.SortStableFunc(t.drafts, func(a, b draft) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.order, b.order)) })
	all := foldSubjects(foldRepeats(t.drafts))
	kept := shorten(all, most)
	for _, d := range kept {
		text := d.before + words.List(d.subjects, 4) + d.after
		if d.order == ofStep && d.before == "" && len(d.subjects) > 1 {
			// The step's verb is in the singular.
			text = "each of " + text
		}
		switch {
		case d.until-d.at < together:
		case d.repeats > 0:
			text += fmt.Sprintf(" (%d times, the last at %s)", d.repeats+1, words.Duration(d.until))
		default:
			text += ", the last " + words.Duration(d.until-d.at) + " later"
		}
		beats = append(beats, Beat{d.at, text, d.tone})
	}
	return beats, len(all) - len(kept)
}

// foldRepeats counts a subject's retries into the first, until something else has happened to that subject.
func foldRepeats(drafts []draft) (folded []draft) {
	firstOfRetry, lastNews := map[[2]string]int{}, map[string]time.Duration{}
	for _, d := range drafts {
		subject := d.subjects[0]
		if d.retry == "" {
			lastNews[subject] = d.at
		} else if i, told := firstOfRetry[[2]string{subject, d.retry}]; told && lastNews[subject]-folded[i].at < inOneGo {
			folded[i].repeats, folded[i].until = folded[i].repeats+1, d.at
			continue
		}
		firstOfRetry[[2]string{subject, d.retry}] = len(folded)
		folded = append(folded, d)
	}
	return folded
}

// foldSubjects tells once what happened to several subjects together,
// unless a step came between or that would put a subject's beats out of order.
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
			folded[i].subjects = append(folded[i].subjects, subject)
			folded[i].weight = max(folded[i].weight, d.weight)
			folded[i].repeats, folded[i].until = max(folded[i].repeats, d.repeats), max(folded[i].until, d.until, d.at)
		} else {
			i, folded = len(folded), append(folded, d)
		}
		latestOfText[text], latestOfSubject[subject] = i, i
	}
	return folded
}

// shorten drops the lightest beats, and of equally heavy ones the latest.
func shorten(drafts []draft, most int) []draft {
	drafts = slices.Clone(drafts)
	for lightest := aside; lightest <= essential && len(drafts) > most; lightest++ {
		over := len(drafts) - most
		slices.Reverse(drafts)
		drafts = slices.DeleteFunc(drafts, func(d draft) bool {
			if d.weight != lightest {
				return false
			}
			over--
			return over >= 0
		})
		slices.Reverse(drafts)
	}
	return drafts
}
