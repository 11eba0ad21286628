package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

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
