package timeline

import (
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
)

// shortestInterval keeps a drawn outage, or the calm between two, from taking no time at all.
const shortestInterval = time.Millisecond

// faultLine is one line of outages and repairs, for one cluster or several that fail together.
type faultLine struct {
	timeline        *Timeline
	fault           *api.Fault
	clusters        []string
	between, repair machinery.Latency
	stream          sim.Stream
	count           uint32
}

// holders is what keeps an outage going: some lines of bad luck, and perhaps a step.
type holders struct {
	lines  int
	byStep bool
	// outage is the step's.
	outage api.Outage
}

// stepOutage begins or ends an outage by a step. No random repair ends one that a step began.
func (t *Timeline) stepOutage(m *control.Member, outage api.Outage, on bool) {
	if t.struck != nil {
		held := &t.struck[m.ID][min(outage, 1)]
		held.byStep, held.outage = on, outage
	}
	t.setOutage(m, outage, on)
}

func (t *Timeline) startFaults() {
	p := t.plane
	if len(p.World.Faults) == 0 {
		return
	}
	t.struck = make([][2]holders, len(p.Members))
	for i := range p.World.Faults {
		fault := &p.World.Faults[i]
		size := 1
		if fault.Together {
			size = len(fault.Clusters)
		}
		for first := 0; first < len(fault.Clusters); first += size {
			line := &faultLine{
				timeline: t, fault: fault, clusters: fault.Clusters[first : first+size],
				between: machinery.NewLatency(fault.Between), repair: machinery.NewLatency(fault.Repair),
				stream: p.Random.Named("faults").Keyed(uint64(i)).Named(fault.Clusters[first]),
			}
			line.wait()
		}
	}
}

func (b *faultLine) wait() {
	b.count++
	b.timeline.plane.After(max(b.between.Draw(b.stream.Named("between"), b.count), shortestInterval), b.strike, 0)
}

func (b *faultLine) strike(int) {
	outage := b.fault.Kinds[b.stream.Named("kind").Below(b.count, len(b.fault.Kinds))]
	b.set(outage, true, [...]string{api.Dead: "fails", api.Refusing: "is disconnected", api.Dropping: "loses its packets"}[outage])
	b.timeline.plane.After(max(b.repair.Draw(b.stream.Named("repair"), b.count), shortestInterval), b.mend, int(outage))
}

func (b *faultLine) mend(outage int) {
	words := "is reconnected"
	if api.Outage(outage) == api.Dead {
		words = "recovers"
	}
	b.set(api.Outage(outage), false, words)
	b.wait()
}

func (b *faultLine) set(outage api.Outage, on bool, words string) {
	t := b.timeline
	t.announce(strings.Join(b.clusters, ", ")+" "+words+" (at random)", subjectOf(t.plane, api.Lose{Clusters: b.clusters}))
	t.eachMember(b.clusters, func(m *control.Member) {
		held := &t.struck[m.ID][min(outage, 1)]
		if on {
			held.lines++
		} else {
			held.lines--
		}
		switch {
		case held.byStep:
			t.setOutage(m, held.outage, true)
		case on || held.lines == 0:
			t.setOutage(m, outage, on)
		}
	})
}
