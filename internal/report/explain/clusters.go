package explain

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// draftSteps splits each step around the workload or cluster that it names, so that twenty failures at once are one line.
func (t *Engine) draftSteps() {
	subjects, untold := map[string]bool{}, map[string]bool{}
	for _, name := range t.names {
		subjects[name], untold[path.Base(name)] = true, true
	}
	for _, workload := range t.workloads {
		delete(untold, path.Base(t.names[workload]))
	}
	for i := range t.run.Clusters {
		subjects[t.run.Clusters[i].Name] = true
	}
	for _, step := range t.run.Steps {
		d := draft{at: step.At, order: ofStep, before: step.Text, subjects: []string{""}, tone: document.Strong, weight: essential}
		// A step that names some other workload is the first to make room.
		if slices.ContainsFunc(strings.Fields(step.Text), func(word string) bool { return untold[path.Base(word)] }) {
			d.weight = aside
		}
		start := 0
		for word := range strings.SplitSeq(step.Text, " ") {
			if subjects[word] {
				d.before, d.subjects, d.after = step.Text[:start], []string{word}, step.Text[start+len(word):]
				break
			}
			start += len(word) + 1
		}
		t.drafts = append(t.drafts, d)
	}
}

// said reports whether a step has just been played whose text has all of some words.
func (t *Engine) said(at time.Duration, parts ...string) bool {
	after, _ := slices.BinarySearchFunc(t.run.Steps, at+1, func(s trace.Step, at time.Duration) int { return cmp.Compare(s.At, at) })
	for _, step := range slices.Backward(t.run.Steps[:after]) {
		if at-step.At > together {
			break
		}
		if text := strings.Fields(step.Text); !slices.ContainsFunc(parts, func(word string) bool { return !slices.Contains(text, word) }) {
			return true
		}
	}
	return false
}

func (t *Engine) draftClusters() {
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
		for _, change := range taintChanges(cluster) {
			if noun := "taint "; !t.said(change.at, append(change.taints, cluster.Name)...) {
				if len(change.taints) > 1 {
					noun = "taints "
				}
				add(change.at, noun+words.List(change.taints, 3)+change.verb, "", normal)
			}
		}
	}
}

type taintChange struct {
	at     time.Duration
	verb   string
	taints []string
}

// taintChanges joins the taints that come, or go, together.
func taintChanges(cluster *trace.Cluster) (changes []taintChange) {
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
		if point.At > 0 {
			note(point.At, " removed from ", before, point.Value)
			note(point.At, " added to ", point.Value, before)
		}
		before = point.Value
	}
	return changes
}
