// Package story tells what happened in a run: a short timeline, and for each workload what went wrong and why.
// It works from the series, so a recording has a story too. Events, where there are any, add the reasons.
package story

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports/internal/document"
	"github.com/karmasim/karmasim/reports/internal/outcome"
	"github.com/karmasim/karmasim/reports/internal/words"
)

// Beat is one line of a timeline.
type Beat struct {
	At   time.Duration
	Text string
	Tone document.Tone
}

// together is the time within which the same thing, happening to several subjects, is told once.
const together = time.Second

// weight says which beats to drop first when there are too many.
type weight uint8

const (
	detail weight = iota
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
	// repeatable marks a retry or a standing refusal, of which only the first is told.
	repeatable bool
	repeats    int
	until      time.Duration
}

// Teller tells the story of some of a run's workloads.
type Teller struct {
	run   *outcome.Run
	names []string
	// workloads are those told of, and events holds the events of each, and under trace.None those of no workload.
	workloads []int
	events    map[int32][]*trace.Event
	drafts    []draft
}

// New prepares to tell of some workloads, under the names given for all.
func New(run *outcome.Run, workloads []int, names []string) *Teller {
	t := &Teller{run: run, names: names, workloads: workloads, events: map[int32][]*trace.Event{trace.None: nil}}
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
func (t *Teller) Timeline(most int) (beats []Beat, omitted int) {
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
		if d.repeats > 0 {
			text += fmt.Sprintf(" (%d times, the last at %s)", d.repeats+1, words.Duration(d.until))
		}
		beats = append(beats, Beat{d.at, text, d.tone})
	}
	return beats, len(all) - len(kept)
}

// foldRepeats counts a subject's retries into the first, until something else happens to that subject.
func foldRepeats(drafts []draft) (folded []draft) {
	standing := map[string]map[string]int{}
	for _, d := range drafts {
		subject := d.subjects[0]
		if d.order == ofStep {
			clear(standing)
		}
		first, repeated := standing[subject][d.after]
		switch {
		case !d.repeatable:
			delete(standing, subject)
		case repeated:
			folded[first].repeats++
			folded[first].until = d.at
			continue
		case standing[subject] == nil:
			standing[subject] = map[string]int{d.after: len(folded)}
		default:
			standing[subject][d.after] = len(folded)
		}
		folded = append(folded, d)
	}
	return folded
}

// foldSubjects tells once what happened to several subjects together, unless that would put a subject's beats out of order.
func foldSubjects(drafts []draft) (folded []draft) {
	latestOfText, latestOfSubject := map[[2]string]int{}, map[string]int{}
	for _, d := range drafts {
		text, subject := [2]string{d.before, d.after}, d.subjects[0]
		i, told := latestOfText[text]
		previous, known := latestOfSubject[subject]
		if told && d.at-folded[i].at <= together && (!known || previous < i) && (d.repeats > 0) == (folded[i].repeats > 0) {
			folded[i].subjects = append(folded[i].subjects, subject)
			folded[i].repeats, folded[i].until = max(folded[i].repeats, d.repeats), max(folded[i].until, d.until)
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
	for lightest := detail; lightest <= essential && len(drafts) > most; lightest++ {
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
