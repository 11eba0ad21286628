package explain

import (
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// place is what a rule looks at: a workload in one cluster at one time, or with trace.None the workload as a whole.
// Its fields keep their values, while its methods hold only as long as the history stays at that time.
type place struct {
	history *history
	at      time.Duration
	cluster int32
	name    string
	// event is the refusal that is being looked at, if any.
	event *trace.Event
	// failed and lost are the truth, and lost includes a cut link. The rest, with tainted for NoExecute, are Karmada's view.
	failed, lost, scheduled, ready, tainted bool
	// unready counts the pods that have a node, and do not serve.
	pending, unready int32
}

func (h *history) placeIn(index int32, event *trace.Event) *place {
	p := &place{history: h, at: h.at, cluster: index, event: event}
	if index == trace.None {
		return p
	}
	cluster := &h.run.Clusters[index]
	p.name = cluster.Name
	p.scheduled = h.scheduled.Has(index)
	p.pending = h.pending.In(index)
	p.unready = h.deployed.In(index) - h.serving.In(index) - h.finished.In(index) - p.pending
	for _, refusal := range h.standing {
		if refusal.Reason == trace.PodsRefused && refusal.Cluster == index && refusal.To > 0 {
			p.unready = min(p.unready, refusal.From-h.serving.In(index)-p.pending)
		}
		// The other pods of an ordered set wait behind the one that cannot start.
		if refusal.Reason == trace.PodsWaiting && refusal.Cluster == index && refusal.To > 0 {
			p.unready = 0
		}
	}
	p.ready = series.ValueAt(cluster.Ready, h.at)
	p.tainted = hasNoExecute(series.ValueAt(cluster.Taints, h.at))
	p.failed = series.ValueAt(cluster.State, h.at) == trace.Failed
	if len(cluster.State) == 0 {
		// A recording has only Karmada's view, which shows a failure late.
		p.failed = !p.ready || p.unready > 0 && firstAfter(cluster.Ready, h.at, false) < p.nextReady().at
	}
	p.lost = p.failed || Lost(cluster, h.at)
	return p
}

func hasNoExecute(taints []string) bool {
	return slices.ContainsFunc(taints, func(taint string) bool { return strings.HasSuffix(taint, ":NoExecute") })
}

// firstAfter finds when a series next takes a value.
func firstAfter[V bool | string](points []trace.Point[V], after time.Duration, value V) time.Duration {
	for _, point := range points[sort.Search(len(points), func(i int) bool { return points[i].At > after }):] {
		if point.Value == value {
			return point.At
		}
	}
	return never
}

func (p *place) member() *trace.Cluster { return &p.history.run.Clusters[p.cluster] }

func (p *place) nextReady() change {
	return p.history.changes.serving.next(p.at, p.cluster, change.rises)
}

// needsStep reports whether a change to come waits for a step that has not been played yet.
func (p *place) needsStep(c change) bool {
	return p.history.engine.nearestCause(c.event, p.at, trace.StepPlayed) != nil
}

// starting reports whether the unready pods are on their way to Ready.
func (p *place) starting() bool {
	if p.unready <= 0 || p.failed {
		return false
	}
	h, ready := p.history, p.nextReady()
	removed := h.changes.deployed.next(p.at, p.cluster, func(c change) bool { return c.After <= 0 })
	interrupted := min(removed.at, firstAfter(p.member().State, p.at, trace.Failed))
	comes := ready.at < interrupted
	switch {
	case comes && ready.event != nil:
		return !p.needsStep(ready)
	case !comes && (!p.scheduled || interrupted == never && (h.run.Settled || h.run.Recorded)):
		return false
	}
	// The sequel does not tell, so it turns on why pods last came or went.
	last := h.changes.serving.last(p.at, p.cluster)
	sent := h.changes.deployed.last(p.at, p.cluster).at > last.at
	switch gotNodes := h.changes.pending.last(p.at, p.cluster); {
	case gotNodes.falls() && gotNodes.at > last.at:
		return true
	case !last.falls():
		return sent || comes && last.at > 0
	case series.ValueAt(p.member().State, last.at) == trace.Failed:
		return true
	}
	// Pods that stopped with no change to their copy may do so again.
	return sent && last.at-h.changes.deployed.last(last.at, p.cluster).at < together
}

// broken reports whether there are pods that cannot get Ready in a cluster that is well.
func (p *place) broken() bool { return p.scheduled && !p.lost && p.unready > 0 && !p.starting() }

// withoutNodes reports whether a DaemonSet has all its copies, and none of them wants a pod.
func (p *place) withoutNodes() bool {
	h := p.history
	return p.cluster == trace.None && strings.HasPrefix(h.workload.Name, "DaemonSet/") && len(h.scheduled) > 0 && h.deployed.Total() == 0 &&
		!slices.ContainsFunc(h.scheduled, func(share series.Entry) bool { return !h.deployed.Has(share.Cluster) })
}

// refuses reports whether the event is a refusal of pods that the workload still wants there.
func (p *place) refuses() bool { return p.event.To > 0 && p.scheduled && !p.lost }

// lacksOnlyRoom reports whether there are Pending pods, and no event gives another reason for them.
func (p *place) lacksOnlyRoom() bool {
	return p.pending > 0 && !slices.ContainsFunc(p.history.standing, func(event *trace.Event) bool {
		return event.Reason == trace.PodsPending && event.Cluster == p.cluster && event.Detail != ""
	})
}

// unreported reports whether pods have stopped since the binding last heard of the copy's health, which was good.
func (p *place) unreported() (stopped bool) {
	for _, event := range slices.Backward(p.history.events[:p.history.past]) {
		if event.Cluster == p.cluster && event.Reason == trace.HealthGathered {
			return stopped && event.Fact != trace.Unhealthy
		}
		stopped = stopped || event.Cluster == p.cluster && event.Reason == trace.PodsLost
	}
	return stopped
}

// unplaced reports whether the binding has fewer replicas than the template.
func (p *place) unplaced() bool {
	return p.history.scheduled.Total() < int(series.ValueAt(p.history.workload.Replicas, p.at))
}

// awaitsReplicas reports whether some replicas have no copy yet, and get one before the binding gives up any more.
func (p *place) awaitsReplicas() bool {
	h := p.history
	unsent := p.scheduled && !p.lost && h.deployed.In(p.cluster) < h.scheduled.In(p.cluster)
	if !unsent && (p.cluster != trace.None || !p.unplaced()) {
		return false
	}
	sent := h.changes.deployed.next(p.at, p.cluster, change.rises)
	return sent.at < h.changes.scheduled.next(p.at, trace.None, change.falls).at && !p.needsStep(sent)
}

// unbound reports whether the workload has no placement, and the scheduler has not looked at it since the event.
func (p *place) unbound() bool {
	return len(p.history.scheduled) == 0 && !p.history.engine.happened(p.history.index, p.event.At, p.at, trace.ScheduleFailed)
}

// stillTainted reports whether the workload is scheduled to a cluster that has had a NoExecute taint ever since the event.
func (p *place) stillTainted() bool {
	return p.scheduled && p.tainted && !slices.ContainsFunc(p.member().Taints, func(point trace.Point[[]string]) bool {
		return p.event.At < point.At && point.At <= p.at && !hasNoExecute(point.Value)
	})
}

// overdue reports whether the event's toleration has run out, with no eviction at once.
func (p *place) overdue() bool {
	wait, finite := p.event.Wait()
	due := p.event.At + wait
	return finite && p.at >= due && !p.history.endsBy(p.event, due+together)
}

// delayed reports whether the event is a wait that is not over yet.
func (p *place) delayed() bool {
	wait, _ := p.event.Wait()
	return p.at < p.event.At+wait
}

// evictedInTheEnd reports whether the event's toleration ends in an eviction.
func (p *place) evictedInTheEnd() bool {
	wait, _ := p.event.Wait()
	return p.history.engine.happened(p.history.index, p.event.At, p.event.At+wait+inOneGo, trace.Evicted)
}

// left reports whether the workload was evicted from the cluster, and has not returned.
func (p *place) left() bool {
	task := p.history.changes.evicting.last(p.at, p.cluster)
	return !p.scheduled && task.Before != task.After
}

func (p *place) evicting() bool {
	return p.history.changes.evicting.last(p.at, p.cluster).After != trace.None
}

// lacksPods is of the workload as a whole.
func (p *place) lacksPods() bool {
	h := p.history
	return len(h.scheduled) == 0 || h.serving.Total() < max(h.scheduled.Total(), int(series.ValueAt(h.workload.Replicas, p.at)))
}

// outageSatOut returns the cluster's last outage, if the workload has been scheduled there ever since it began.
func (p *place) outageSatOut() (outage series.Period, stayed bool) {
	if !p.scheduled || p.tainted || p.lost {
		return outage, false
	}
	for _, state := range [...]string{trace.Failed, trace.Disconnected} {
		for period := range series.Periods(p.member().State, state, p.at) {
			if period.To > outage.To {
				outage = period
			}
		}
	}
	arrived := p.history.changes.scheduled.next(outage.From, p.cluster, func(c change) bool { return c.Before == trace.None })
	return outage, outage.To > 0 && arrived.at > p.at
}

// unprompted reports whether the event is more than the sequel of a move, or of the loss of a cluster.
func (p *place) unprompted() bool {
	for cause := range p.history.engine.chain(p.event) {
		moved := cause.Workload == p.event.Workload && (cause.Reason == trace.Scheduled || cause.Reason == trace.Evicted)
		if moved || cause.Reason == trace.ClusterNotReady {
			return false
		}
	}
	return p.event.At >= 0
}

func (p *place) toleratesForEver() bool { return p.stillTainted() && p.event.To == trace.None }

// heldBinding returns the detector's refusal to write the binding, if one stands. It holds for any later time of the history.
func (p *place) heldBinding() *trace.Event {
	for _, event := range slices.Backward(p.history.engine.Events(p.history.index, math.MinInt64, p.at)) {
		switch event.Reason {
		case trace.BindingHeld:
			return event
		case trace.BindingUpdated:
			return nil
		default:
		}
	}
	return nil
}

// overruled reports whether the event's count is still sent in place of the cluster's share.
func (p *place) overruled() bool { return p.scheduled && p.event.From != p.event.To }

// retained reports whether the copy still has the count that the event says it keeps, and that is not its share.
func (p *place) retained() bool {
	kept, exists := p.history.deployed.Of(p.cluster)
	return exists && kept == p.event.To && kept != p.history.scheduled.In(p.cluster)
}

// pendingFromTheStart reports whether pods have lacked room ever since time zero.
func (p *place) pendingFromTheStart() bool {
	return p.lacksOnlyRoom() && p.history.changes.pending.next(0, p.cluster, change.rises).at > p.at
}
