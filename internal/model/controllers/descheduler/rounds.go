package descheduler

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/member"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// followPods keeps what the estimators see. One whose member is cut off goes on reporting what it saw last.
func (d *descheduler) followPods(fleet *member.Fleet) {
	fleet.WatchPods(d.observePods)
	for i := range d.members {
		d.members[i].Link.Observe(func() {
			for id := range d.CopyNames.Len() {
				if d.CopyNames.Pair(id).Cluster == object.ID(i) {
					d.observePods(id)
				}
			}
		})
	}
}

func (d *descheduler) observePods(copyID object.ID) {
	pair := d.CopyNames.Pair(copyID)
	m := &d.members[pair.Cluster]
	if m.Link.State() != machinery.Up {
		return
	}
	var pending []member.Pods
	for _, pods := range m.Inside.Pods(copyID) {
		if pods.Pending && pods.Current && !pods.Terminating {
			pending = append(pending, pods)
		}
	}
	if pending == nil {
		delete(d.pending, copyID)
	} else {
		d.pending[copyID] = pending
	}
	if d.hasPending(machinery.At(d.bindings.All(), pair.Template)) {
		d.expectWork()
	}
}

func (d *descheduler) hasPending(b *object.Binding) bool {
	return len(d.pending) > 0 && movable(b) &&
		slices.ContainsFunc(d.CopyNames.Of(b.ID), func(at object.Located) bool { return d.pending[at.Copy] != nil })
}

// unschedulable counts a copy's pods that are past the threshold, and reports whether more are on their way to it.
// Upstream: GetUnschedulablePodsOfWorkload
func (d *descheduler) unschedulable(copyID object.ID) (count int32, more bool) {
	for _, pods := range d.pending[copyID] {
		if d.Now()-pods.Created > d.flags.UnschedulableThreshold {
			count += pods.Count
		} else {
			more = true
		}
	}
	return count, more
}

func (d *descheduler) startRounds(first sim.Time) {
	d.Cancel(d.round)
	d.first = first
	d.keepPolling()
	if len(d.pending) > 0 {
		d.expectWork()
	}
}

// expectWork makes sure that the next round takes place.
func (d *descheduler) expectWork() { d.setRound(sim.Essential) }

func (d *descheduler) keepPolling() {
	if d.EveryPoll {
		d.setRound(sim.Background)
	}
}

func (d *descheduler) setRound(urgency sim.Urgency) {
	due := machinery.NextTick(d.first, d.flags.Interval, d.Now()+1)
	if d.Pending(d.round) && d.roundAt == d.Now() {
		return
	}
	d.Cancel(d.round)
	d.roundAt, d.round = due, d.At(due, urgency, d.play, 0)
}

func (d *descheduler) descheduleOnce(int) {
	d.keepPolling()
	for _, copyID := range slices.Sorted(maps.Keys(d.pending)) {
		id := d.CopyNames.Pair(copyID).Template
		if !movable(machinery.At(d.bindings.All(), id)) {
			continue
		}
		stuck, more := d.unschedulable(copyID)
		if stuck > 0 {
			d.worker.Add(id)
		}
		if more {
			d.expectWork()
		}
	}
}
