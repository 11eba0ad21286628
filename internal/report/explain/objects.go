package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// An object without pods is never down. What can befall it is that it is missing where it is needed.

// Missing is the time for which an object without pods was missing.
type Missing struct {
	Workload int
	Length   time.Duration
}

// MissingObjects lists all that were, the longest first.
func (e *Engine) MissingObjects() (all []Missing) {
	for i := range e.run.Workloads {
		if !e.run.Workloads[i].Plain {
			continue
		}
		var longest float64
		for _, finding := range e.ofObject(i) {
			longest = max(longest, finding.size)
		}
		if longest > 0 {
			all = append(all, Missing{i, series.Duration(longest)})
		}
	}
	slices.SortStableFunc(all, func(a, b Missing) int { return cmp.Compare(b.Length, a.Length) })
	return all
}

func (e *Engine) ofObject(index int) (findings []Finding) {
	object := &e.run.Workloads[index]
	lost := func(c trace.Change) bool { return c.At > 0 || len(e.run.Clusters[c.Cluster].State) > 1 }
	if len(object.Deployed) == 0 || slices.ContainsFunc(object.Deployed, lost) {
		h := e.historyOf(index)
		// Its first copy takes a while to arrive, which is no loss.
		gaps := slices.DeleteFunc(gapsAt(h.moments(), e.run.Duration, h.lacksACopy), func(gap figure.Shortage) bool {
			return !gap.Open && len(h.changes.deployed.upTo(gap.From)) == 0 && gap.From > 0
		})
		for _, gap := range gaps {
			findings = append(findings, ofGap("had no copy in a live cluster", gap, h.whyNoCopy(gap)))
		}
	}
	for _, selected := range e.selectedBy()[object.Name] {
		findings = append(findings, e.ofService(object, &e.run.Workloads[selected])...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.size, a.size) })
	return findings[:min(len(findings), 2)]
}

// gapsAt joins the moments at which something holds, and leaves out the instants.
func gapsAt(moments []time.Duration, end time.Duration, holds func(time.Duration) bool) (gaps []figure.Shortage) {
	open := false
	for _, at := range moments {
		switch now := holds(at); {
		case now && !open:
			gaps, open = append(gaps, figure.Shortage{From: at, To: end, Open: true}), true
		case open && !now:
			gaps[len(gaps)-1].To, gaps[len(gaps)-1].Open, open = at, false, false
		}
	}
	return slices.DeleteFunc(gaps, func(gap figure.Shortage) bool { return gap.Length() < together })
}

func ofGap(state string, gap figure.Shortage, why string) Finding {
	from, length := words.Duration(gap.From), words.Duration(gap.Length())
	what := fmt.Sprintf("%s for %s from %s", state, length, from)
	if gap.Open {
		what = fmt.Sprintf("%s from %s to the end (%s)", state, from, length)
	}
	return Finding{
		What: what, Why: why, Tone: document.Caution, Extent: length, pattern: fmt.Sprint(state, gap.Open, why), size: gap.Length().Seconds(),
		Episode: Episode{Sort: wasMissing, Label: "missing " + length, From: gap.From, To: gap.To, Open: gap.Open},
	}
}

// lacksACopy is false of an object that is not meant to be anywhere: one that is deleted, has no policy or only follows others.
func (h *history) lacksACopy(at time.Duration) bool {
	h.moveTo(at)
	live := func(entry series.Entry) bool {
		return series.ValueAt(h.run.Clusters[entry.Cluster].State, at) != trace.Failed
	}
	if slices.ContainsFunc(h.deployed, live) {
		return false
	}
	for _, event := range slices.Backward(h.engine.Events(h.index, math.MinInt64, at)) {
		switch event.Reason {
		case trace.ObjectDeleted:
			return false
		case trace.ScheduleFailed, trace.Evicted:
			return true
		case trace.Scheduled, trace.ObjectApplied:
			return len(h.scheduled) > 0
		default:
		}
	}
	return len(h.scheduled) > 0 || len(h.run.Events) == 0 && len(h.changes.evicting.upTo(at)) > 0
}

// whyNoCopy says how the last copy went, and what most stood in the way of another.
func (h *history) whyNoCopy(gap figure.Shortage) string {
	var clauses []string
	h.moveTo(gap.From)
	gone := h.changes.deployed.at(gap.From)
	switch i := slices.IndexFunc(gone, change.falls); {
	case i >= 0:
		clause := "its only copy, in " + h.run.Clusters[gone[i].Cluster].Name + ", was deleted"
		if evicted, ok := h.evictedFrom(gone[i].Cluster); ok {
			clauses = append(clauses, clause+", as it had been evicted from there at "+words.Duration(evicted))
		} else {
			clauses = append(clauses, clause+h.after(gone[i]))
		}
	case len(h.deployed) > 0:
		clauses = append(clauses, words.Placement(h.deployed, h.run.Clusters)+" failed")
	}
	// What keeps a gap open stands at the end. One that closes was mostly waited out, and its last moments are the repair.
	at := gap.To
	if !gap.Open {
		at -= gap.Length() / 2
	}
	h.moveTo(at)
	refusals := slices.DeleteFunc(h.refusals(onPods), func(o obstacle) bool { return o.symptom || o.text() == "" })
	if len(refusals) > 0 {
		clauses = append(clauses, slices.MinFunc(refusals, func(a, b obstacle) int { return a.rank - b.rank }).text())
	}
	return strings.Join(clauses, "; ")
}

// evictedFrom returns when an eviction began, if one has since the copy in that cluster was made.
func (h *history) evictedFrom(cluster int32) (at time.Duration, evicted bool) {
	made := h.changes.deployed.last(h.at-1, cluster).at
	at = h.changes.evicting.next(made-1, cluster, func(c change) bool { return c.Before == trace.None }).at
	return at, at <= h.at
}

// SelectedByService lists, by the name of a Service, the workloads whose pods it selects.
func SelectedByService(run *outcome.Run) map[string][]int {
	selected := map[string][]int{}
	for i := range run.Workloads {
		for _, service := range run.Workloads[i].Services {
			selected[service] = append(selected[service], i)
		}
	}
	return selected
}

// ServiceMovesAlone is why a Service comes to be apart from its pods.
const ServiceMovesAlone = "Karmada places and evicts a Service by itself, whatever propagateDeps says"

// ofService tells of pods that serve in a cluster that lacks their Service, while another has it.
func (e *Engine) ofService(service, workload *trace.Workload) (findings []Finding) {
	var serving, deployed series.Cursor
	without := func(at time.Duration) (clusters series.Counts) {
		has := deployed.At(service.Deployed, at)
		for _, pods := range serving.At(workload.Serving, at) {
			if pods.Count > 0 && len(has) > 0 && !has.Has(pods.Cluster) {
				clusters = append(clusters, series.Entry{Cluster: pods.Cluster})
			}
		}
		return clusters
	}
	// Where the two differ from the start, a warning says so.
	atFirst := without(0)
	anew := func(at time.Duration) series.Counts {
		return slices.DeleteFunc(without(at), func(entry series.Entry) bool { return atFirst.Has(entry.Cluster) })
	}
	moments := series.Within(append(series.WorkloadTimes(workload), series.WorkloadTimes(service)...), 0, e.run.Duration)
	for _, gap := range gapsAt(moments, e.run.Duration, func(at time.Duration) bool { return len(anew(at)) > 0 }) {
		clusters, how := anew(gap.From), "did not follow its pods"
		if series.At(service.Deployed, gap.From-1).Has(clusters[0].Cluster) {
			how = "left ahead of its pods"
		}
		why := fmt.Sprintf("the Service %s, and was only in %s: %s",
			how, words.Placement(series.At(service.Deployed, gap.From), e.run.Clusters), ServiceMovesAlone)
		findings = append(findings, ofGap("was missing in "+words.Placement(clusters, e.run.Clusters)+", where its pods served,", gap, why))
	}
	return findings
}
