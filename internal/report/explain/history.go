package explain

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"time"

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
	events   []*trace.Event
	// times is nil until a shortage is split.
	times []time.Duration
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
	h.events = slices.Concat(e.events[index], e.general)
	slices.SortStableFunc(h.events, func(a, b *trace.Event) int { return cmp.Compare(a.At, b.At) })
	h.changes.scheduled = e.changesOf(series.Listed(w.Scheduled))
	h.changes.deployed = e.changesOf(series.Listed(w.Deployed))
	h.changes.evicting = e.changesOf(series.Listed(w.Evicting))
	h.changes.serving = e.changesOf(series.Pods(w.Serving))
	h.changes.pending = e.changesOf(series.Pods(w.Pending))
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

// obstacles lists those that stand in the places that are wanted: first what each one's state shows, and then the refusals.
func (h *history) obstacles(widest scope, wanted func(*place) bool) (found []obstacle) {
	var targets, others []int32
	for _, cluster := range h.clusters {
		if h.scheduled.Has(cluster) {
			targets = append(targets, cluster)
		} else {
			others = append(others, cluster)
		}
	}
	for _, cluster := range slices.Concat(targets, others, []int32{trace.None}) {
		p := h.placeIn(cluster, nil)
		for i := range rules {
			if r := &rules[i]; r.raisedBy == "" && r.scope <= widest && wanted(p) && r.holds(p) {
				found = append(found, obstacle{i, r, p})
			}
		}
	}
	return append(found, h.refusals(widest, wanted)...)
}

func (h *history) refusals(widest scope, wanted func(*place) bool) (found []obstacle) {
	for _, event := range h.standing {
		if o, stands := h.obstacleOf(event); stands && o.scope <= widest && wanted(o.place) {
			found = append(found, o)
		}
	}
	return found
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
	for _, o := range h.obstacles(widest, func(*place) bool { return true }) {
		// Such an event names only the first switch that is off, and the settings name them all.
		if o.event != nil && o.event.Workload == trace.None {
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

func (e *Engine) changesOf(walk iter.Seq[series.Snapshot]) (all changes) {
	for point := range walk {
		event := e.run.Event(point.Cause)
		// Once a run has stopped keeping events, a cause is just the last that it kept.
		if event != nil && point.At > e.run.Events[len(e.run.Events)-1].At {
			event = nil
		}
		for _, difference := range point.Changes() {
			all = append(all, change{difference, point.At, event})
		}
	}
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
