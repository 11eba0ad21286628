package member

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
)

// settling is how the members differ before time zero. Their controllers answer at once and at any rate,
// pods take the typical time to start, and the work of a Job's pods does not begin.
type settling struct {
	// unstarted lists the copies whose pods begin to count their run time at time zero.
	unstarted []object.ID
	// progress is how far an export shows each copy to have come, and halted lists those whose rollouts go on at time zero.
	progress map[object.Pair]api.ExportedProgress
	halted   []object.ID
	// overtaken holds, by member, the copy whose first pass waits for the next one's.
	overtaken map[object.ID]object.ID
	resized   map[string]bool
}

func (f *Fleet) begin() {
	unstarted, halted := f.settling.unstarted, f.settling.halted
	f.settling = nil
	for i := range f.clusters {
		c := &f.clusters[i]
		c.clients = new([api.CronJob + 1]machinery.Bucket)
		for class := range c.clients {
			c.clients[class] = machinery.NewBucket(controllerRate)
		}
		if c.member.Exported {
			c.presumeReferences()
		}
		if c.export != nil {
			c.adoptExport()
			c.tryUnshownPods()
		} else {
			c.warnOfLateQuotas()
		}
		c.noteWaits()
	}
	for _, id := range unstarted {
		v := f.open(id)
		v.startWork()
		if v.spec.Class == api.CronJob {
			v.passBy(v.Now())
		}
		v.setAlarm()
	}
	for _, id := range halted {
		v := f.open(id)
		v.resumeRollout()
	}
}

// varies reports whether a latency is drawn.
func (f *Fleet) varies(l *machinery.Latency) bool {
	switch {
	case f.settling != nil:
		return false
	case l.Median > 0:
		return l.P90 > l.Median
	}
	return l.Mean > 0 || l.Max > l.Min
}

// whenDue returns when a controller that would wait until then acts.
func (f *Fleet) whenDue(at sim.Time) sim.Time {
	if f.settling != nil {
		return f.Now()
	}
	return at
}

// defersWork keeps a Job from being over before the scenario begins.
func (v *copyState) defersWork() bool {
	if v.settling != nil {
		v.settling.unstarted = append(v.settling.unstarted, v.id)
	}
	return v.settling != nil
}

// settle is wake before time zero.
func (v *copyState) settle() {
	v.disown()
	v.advancePods()
	v.advanceProvisioning()
	v.passDue, v.prompted = false, false
	for v.actAsExported(); v.publish(); {
		v.actAsExported()
	}
	// A short cut: until the pods have come to rest, an empty status says as much as any other.
	if v.reports() && (v.nextAlarm() == never || v.PlainSettling || !v.unhealthyUntilAtRest() || v.resetsTimer()) {
		v.writeStatus(v.status())
	}
	v.setAlarm()
}

// WillResize names, before any copy is made, members whose pools a step resizes.
func (f *Fleet) WillResize(members []string) {
	for _, name := range members {
		f.settling.resized[name] = true
	}
}

// letOvertake lets a new copy get its pods after the next one in its member, now and then, as Karmada's workers
// do not keep the order of a burst. That decides which node a pod gets, and so is drawn where nodes will be taken away.
func (v *copyState) letOvertake() {
	if v.settling == nil || v.Grows() || !v.settling.resized[v.member.Cluster.Name] {
		return
	}
	if id, waits := v.settling.overtaken[v.clusterID]; waits {
		delete(v.settling.overtaken, v.clusterID)
		v.setAlarm()
		earlier := v.open(id)
		earlier.passAt = min(earlier.passAt, v.Now())
		earlier.setAlarm()
	} else if v.Random().Keyed(orderDraws).Keyed(v.names.Key(v.id)).Below(0, 3) == 0 {
		v.passAt += time.Nanosecond
		v.settling.overtaken[v.clusterID] = v.id
	}
}

// batchOf is how many of the copies that are due are taken at once. It is a short cut too:
// a whole fleet is due at one moment, and in batches its reports do not pile up in the queues.
func (f *Fleet) batchOf(due int) int {
	if f.settling != nil && !f.PlainSettling {
		return min(due, 1024)
	}
	return due
}

func (v *copyState) unhealthyUntilAtRest() bool {
	return v.spec.Health != api.HealthyWhenStarted && v.spec.Health != api.HealthyWhenPlaced && !v.Customized[v.spec.API()]
}

// resetsTimer reports whether a report would make application failover set its timer anew, and to another time.
// At the first moment it would not, as the copy's creation is reported then too.
func (v *copyState) resetsTimer() bool { return v.Now() > 0 && v.Watched(v.id) }
