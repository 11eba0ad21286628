package story

import (
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports/internal/document"
	"github.com/karmasim/karmasim/reports/internal/series"
	"github.com/karmasim/karmasim/reports/internal/words"
)

func (t *Teller) draftSteps() {
	for _, step := range t.run.Steps {
		// Splitting off the verb lets twenty failures at once be one line.
		verb, object, found := strings.Cut(step.Text, " ")
		d := draft{at: step.At, order: ofStep, subjects: []string{step.Text}, tone: document.Strong, weight: essential}
		if found && !strings.Contains(object, " ") {
			d.before, d.subjects = verb+" ", []string{object}
		} else {
			d.before, d.subjects = step.Text, []string{""}
		}
		t.drafts = append(t.drafts, d)
	}
}

func (t *Teller) draftClusters() {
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
			add(change.at, "", ": "+change.verb+" "+words.List(change.taints, 3), normal)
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
			note(point.At, "rid of", before, point.Value)
			note(point.At, "tainted", point.Value, before)
		}
		before = point.Value
	}
	return changes
}
