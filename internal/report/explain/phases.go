package explain

import (
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Phase is what a workload that lacks pods is waiting for.
type Phase int

// The phases, after Blocked, in which no repair is under way, are those of a repair in their order.
// Scheduling lasts until a copy is in its cluster.
const (
	noPhase Phase = iota
	Blocked
	Detection
	Toleration
	Queueing
	Scheduling
	Startup
	phaseCount
)

// wait is a time for which one sort of obstacle led. Its place is the latest.
type wait struct {
	obstacle
	from, to time.Duration
	// fulfilled is true if it ended with the replicas or the pods that it was for. Its place is then theirs.
	fulfilled bool
	// down is true if no pod served when it began.
	down bool
	// For the detection of a loss, noticed is the cluster whose notice ends it, and later is the next detection, if any.
	noticed int32
	later   *wait
	// limit is the flag behind most of it, if nameLimits has found one.
	limit string
	// The rest is for the sum of several waits, which has the times of the last.
	began, length time.Duration
	clusters      []string
	repeated      bool
}

// say fills in $clusters and $time.
func (w *wait) say(phrase string) string {
	length := words.Duration(w.length)
	if w.repeated {
		length += " in all"
	}
	return strings.NewReplacer("$clusters", words.List(w.clusters, 3), "$time", length).Replace(phrase)
}

// limited adds the limit to a clause.
func (w *wait) limited(clause string) string {
	if clause == "" || w.limit == "" {
		return clause
	}
	return clause + ", limited by " + w.limit
}

// moments lists the times at which an obstacle can come or go.
func (h *history) moments() []time.Duration {
	times := series.WorkloadTimes(h.workload)
	for _, cluster := range h.clusters {
		times = append(times, series.ClusterTimes(&h.run.Clusters[cluster])...)
	}
	for _, step := range h.run.Steps {
		times = append(times, step.At)
	}
	for _, event := range h.events {
		wait, _ := event.Wait()
		times = append(times, event.At, event.At+wait)
	}
	return series.Within(times, 0, h.run.Duration)
}

// split divides a shortage into waits.
// It also returns the most telling refusal that no wait has words for, whose rule is nil if there is none.
func (h *history) split(shortage figure.Shortage) (waits []wait, blamed obstacle) {
	// A page asks twice, for the finding and for the episode.
	if last := &h.lastSplit; last.waits == nil || last.shortage != shortage {
		last.shortage = shortage
		last.waits, last.blamed = h.splitAnew(shortage)
		last.end = h.at
	}
	h.moveTo(h.lastSplit.end)
	return slices.Clone(h.lastSplit.waits), h.lastSplit.blamed
}

func (h *history) splitAnew(shortage figure.Shortage) (waits []wait, blamed obstacle) {
	if h.times == nil {
		h.times = h.moments()
	}
	first, _ := slices.BinarySearch(h.times, shortage.From)
	end, _ := slices.BinarySearch(h.times, shortage.To)
	var lead obstacle
	for _, at := range series.Within(h.times[first:end], shortage.From, shortage.To) {
		h.moveTo(at)
		lead = h.leading(lead)
		waits = extend(waits, lead, at)
		for _, o := range h.refusals(onCount) {
			// What keeps a shortage from ending is the reason that was given last.
			supersedes := shortage.Open && o.byDetail && o.rule == blamed.rule && o.event.At > blamed.event.At
			if (blamed.rule == nil || o.rank < blamed.rank || supersedes) && !h.satisfied(o.cluster) && o.explains(shortage) {
				blamed = o
			}
		}
	}
	waits[len(waits)-1].to = shortage.To
	linkDetections(waits)
	return waits, blamed
}

// leading picks the obstacle of the repair that has come furthest, as that is the first to bring pods.
func (h *history) leading(previous obstacle) obstacle {
	if o, found := h.straggler(); found {
		return o
	}
	// Nothing comes after a start-up, so while one goes on somewhere, a workload in a hundred clusters costs no more than one in two.
	if previous.rule != nil && previous.phase == Startup {
		first, _ := slices.BinarySearch(h.clusters, previous.cluster)
		for i := range h.clusters {
			cluster := h.clusters[(first+i)%len(h.clusters)]
			if h.satisfied(cluster) {
				continue
			}
			if p := h.placeIn(cluster, nil); previous.holds(p) {
				return obstacle{previous.rank, previous.rule, p}
			}
		}
	}
	fallback := slices.IndexFunc(rules, func(r rule) bool { return r.phase == Scheduling })
	lead, furthest := obstacle{fallback, &rules[fallback], h.placeIn(trace.None, nil)}, noPhase
	for o := range h.conditions(slices.DeleteFunc(slices.Clone(h.clusters), h.satisfied), onPods) {
		if o.phase == Startup {
			return o
		}
		if o.phase > furthest {
			lead, furthest = o, o.phase
		}
	}
	for _, o := range h.refusals(onPods) {
		if o.phase > furthest && !h.satisfied(o.cluster) {
			lead, furthest = o, o.phase
		}
	}
	return lead
}

// straggler finds the wait for an eviction that a workload is in while it serves elsewhere. Pods that start
// meanwhile do not end that shortage, which lasts as long as a share is left in a dead cluster.
func (h *history) straggler() (last obstacle, found bool) {
	if !h.everLost || h.serving.Total() == 0 {
		return last, false
	}
	var dead []int32
	for _, share := range h.scheduled {
		if series.ValueAt(h.run.Clusters[share.Cluster].State, h.at) == trace.Failed && !h.satisfied(share.Cluster) {
			dead = append(dead, share.Cluster)
		}
	}
	if len(dead) == 0 || h.awaitsScheduler() {
		return last, false
	}
	for _, o := range append(slices.Collect(h.conditions(slices.Clip(dead), onPods)), h.refusals(onPods)...) {
		if Detection <= o.phase && o.phase <= Queueing && slices.Contains(dead, o.cluster) && (!found || o.phase > last.phase) {
			last, found = o, true
		}
	}
	return last, found
}

// awaitsScheduler reports whether the scheduler has yet to answer an eviction, which may take it out of the other clusters too.
func (h *history) awaitsScheduler() bool {
	for _, event := range slices.Backward(h.events[:h.past]) {
		if slices.Contains(reasons{trace.Evicted, trace.Scheduled, trace.ScheduleKept, trace.ScheduleFailed}, event.Reason) {
			return event.Reason == trace.Evicted
		}
	}
	return false
}

// explains reports whether a refusal is of a shortage's time, or of just before, and was not gone at once.
func (o obstacle) explains(shortage figure.Shortage) bool {
	if o.event == nil || o.symptom || o.took != nil || o.scope == onCount && !shortage.Open {
		return false
	}
	return (shortage.From == 0 || o.event.At >= shortage.From-inOneGo) && !o.history.endsBy(o.event, o.event.At+together)
}

// extend gives the time from a moment on to an obstacle.
func extend(waits []wait, lead obstacle, at time.Duration) []wait {
	last := len(waits) - 1
	if last >= 0 && waits[last].sameAs(lead) {
		waits[last].obstacle = lead
		return waits
	}
	// The instant between one controller's action and the next one's is no standstill.
	if last > 0 && waits[last].phase == Blocked && at-waits[last].from < together {
		return extend(waits[:last], lead, waits[last].from)
	}
	if last >= 0 {
		waits[last].to = at
	}
	return append(waits, wait{obstacle: lead, from: at, down: lead.history.serving.Total() == 0})
}

// timeByPhase adds up the waits of the shortages of one sort, up to a time.
func (h *history) timeByPhase(shortages []figure.Shortage, until time.Duration) (total [phaseCount]time.Duration) {
	for _, shortage := range shortages {
		waits, _ := h.split(shortage)
		for _, w := range waits {
			total[w.phase] += min(w.to, until) - min(w.from, until)
		}
	}
	return total
}
