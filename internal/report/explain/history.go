package explain

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// history looks at one workload at one time after another. It is quick if the times rise.
type history struct {
	engine   *Engine
	run      *outcome.Run
	index    int
	workload *trace.Workload
	clusters []int32
	// everLost is true if one of them is lost at some time.
	everLost bool
	events   []*trace.Event
	// times is nil until a shortage is split.
	times     []time.Duration
	lastSplit struct {
		shortage figure.Shortage
		waits    []wait
		blamed   obstacle
		// end is the time at which it left the history.
		end time.Duration
	}
	// changes lets a rule look ahead, which tells a repair that is under way from one that never comes.
	changes struct{ scheduled, deployed, serving, pending, evicting changes }

	// The rest is as at the present time. Standing has the latest refusal of each sort that nothing has ended.
	at                                              time.Duration
	scheduled, deployed, serving, pending, finished series.Counts
	cursors                                         [5]series.Cursor
	past                                            int
	standing                                        []*trace.Event
}

func (e *Engine) historyOf(index int) *history {
	w := &e.run.Workloads[index]
	h := &history{engine: e, run: e.run, index: index, workload: w, clusters: outcome.ClustersOf(w)}
	h.everLost = slices.ContainsFunc(h.clusters, func(c int32) bool { return len(e.run.Clusters[c].State) > 1 })
	h.events = slices.Concat(e.events[index], e.general)
	slices.SortStableFunc(h.events, func(a, b *trace.Event) int { return cmp.Compare(a.At, b.At) })
	h.changes.scheduled = e.changesOf(w.Scheduled, 0)
	h.changes.deployed = e.changesOf(w.Deployed, 0)
	h.changes.evicting = e.changesOf(w.Evicting, 0)
	h.changes.serving = e.changesOf(w.Serving, 1)
	h.changes.pending = e.changesOf(w.Pending, 1)
	return h
}

func (h *history) moveTo(at time.Duration) {
	if at < h.at {
		h.past, h.standing = 0, nil
	}
	h.at = at
	h.scheduled = h.cursors[0].At(h.workload.Scheduled, at)
	h.deployed = h.cursors[1].At(h.workload.Deployed, at)
	h.serving = h.cursors[2].At(h.workload.Serving, at)
	h.pending = h.cursors[3].At(h.workload.Pending, at)
	h.finished = h.cursors[4].At(h.workload.Finished, at)
	for ; h.past < len(h.events) && h.events[h.past].At <= at; h.past++ {
		event := h.events[h.past]
		h.standing = slices.DeleteFunc(h.standing, func(earlier *trace.Event) bool {
			return ends(event, earlier) || event.Reason == earlier.Reason && inSamePlace(event, earlier)
		})
		if raises(event) {
			h.standing = append(h.standing, event)
		}
	}
}

// endsBy reports whether something ends a refusal by a time.
func (h *history) endsBy(refusal *trace.Event, at time.Duration) bool {
	return slices.ContainsFunc(h.engine.Events(h.index, refusal.At, at), func(event *trace.Event) bool { return ends(event, refusal) })
}

// conditions walks the obstacles that the state of some clusters shows, and then those of the workload as a whole.
func (h *history) conditions(clusters []int32, widest scope) iter.Seq[obstacle] {
	return func(yield func(obstacle) bool) {
		for _, cluster := range append(clusters, trace.None) {
			p := h.placeIn(cluster, nil)
			for i := range stateRules {
				if r := &rules[i]; r.scope <= widest && r.holds(p) && !yield(obstacle{i, r, p}) {
					return
				}
			}
		}
	}
}

// refusals lists the obstacles that events have raised, the oldest first.
func (h *history) refusals(widest scope) (found []obstacle) {
	for _, event := range h.standing {
		if o, stands := h.obstacleOf(event); stands && o.scope <= widest {
			found = append(found, o)
		}
	}
	return found
}

// satisfied reports whether a cluster's share serves. A workload of several components is listed with no share, and gets all its pods.
func (h *history) satisfied(cluster int32) bool {
	share, wanted := h.scheduled.Of(cluster)
	if wanted && share == 0 {
		share, wanted = h.deployed.Of(cluster)
	}
	return wanted && h.serving.In(cluster)+h.finished.In(cluster) >= share
}

// obstacleOf finds the first rule by which a refusal matters at the present time.
func (h *history) obstacleOf(event *trace.Event) (o obstacle, stands bool) {
	p := h.placeIn(event.Cluster, event)
	for i := range rules {
		if r := &rules[i]; r.raisedBy == event.Reason && (r.holds == nil || r.holds(p)) {
			return obstacle{i, r, p}, true
		}
	}
	return o, false
}

func (h *history) sentences(at time.Duration, widest scope, settings Settings) (all []string) {
	h.moveTo(at)
	targets := slices.DeleteFunc(slices.Clone(h.clusters), func(cluster int32) bool { return !h.scheduled.Has(cluster) })
	others := slices.DeleteFunc(slices.Clone(h.clusters), h.scheduled.Has)
	refusals := h.refusals(widest)
	slices.SortStableFunc(refusals, func(a, b obstacle) int { return cmp.Compare(a.scope, b.scope) })
	for _, o := range append(slices.Collect(h.conditions(append(targets, others...), widest)), refusals...) {
		// Such an event names only the first switch that is off, and the settings name them all.
		if o.event != nil && o.event.Reason == trace.EvictionOff {
			continue
		}
		sentences := []string{o.text()}
		if o.settings != nil {
			sentences = append(sentences, o.settings(settings, h.workload.Name, o.name)...)
		}
		for _, sentence := range sentences {
			if sentence != "" && !slices.Contains(all, sentence) {
				all = append(all, sentence)
			}
		}
	}
	return all
}

// change is a change to one cluster's entry in a series. Its event is nil if the run does not have it.
type change struct {
	series.Difference
	at    time.Duration
	event *trace.Event
}

func (c change) rises() bool { return c.Rise() > 0 }

// falls is also true of a cluster that was listed with 0, and is no longer.
func (c change) falls() bool { return c.After < c.Before }

// changes is in order of time.
type changes []change

// changesOf takes a count below the least for no entry.
func (e *Engine) changesOf(recorded []trace.Change, least int32) changes {
	all, counts := make(changes, 0, len(recorded)), slices.Repeat([]int32{trace.None}, len(e.run.Clusters))
	for net := range series.Net(recorded) {
		c := change{series.Difference{Cluster: net.Cluster, Before: counts[net.Cluster], After: net.Count}, net.At, e.run.Event(net.Cause)}
		if c.After < least {
			c.After = trace.None
		}
		// Once a run has stopped keeping events, a cause is just the last that it kept.
		if c.event != nil && c.at > e.run.Events[len(e.run.Events)-1].At {
			c.event = nil
		}
		if c.Before != c.After {
			counts[c.Cluster] = c.After
			all = append(all, c)
		}
	}
	slices.SortFunc(all, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.Cluster, b.Cluster)) })
	return all
}

func (all changes) upTo(at time.Duration) changes {
	return all[:sort.Search(len(all), func(i int) bool { return all[i].at > at })]
}

// at returns the changes of one moment.
func (all changes) at(at time.Duration) changes { return all.upTo(at)[len(all.upTo(at-1)):] }

// never is the time of a change that does not come.
const never = time.Duration(math.MaxInt64)

// next finds the first change after a time that passes a test, in one cluster or with trace.None in any.
func (all changes) next(after time.Duration, cluster int32, test func(change) bool) change {
	for _, c := range all[len(all.upTo(after)):] {
		if (cluster == trace.None || c.Cluster == cluster) && test(c) {
			return c
		}
	}
	return change{at: never}
}

// last finds a cluster's latest change up to a time. It is the zero change if there is none.
func (all changes) last(at time.Duration, cluster int32) change {
	for _, c := range slices.Backward(all.upTo(at)) {
		if c.Cluster == cluster {
			return c
		}
	}
	return change{}
}
