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

// faultLine is one sequence of random outages and repairs, for one cluster or several that fail together.
type faultLine struct {
	timeline        *Timeline
	fault           *api.Fault
	clusters        []string
	between, repair machinery.Latency
	stream          sim.Stream
	count           uint32
}

func (t *Timeline) startFaults() {
	p := t.plane
	if len(p.World.Faults) == 0 {
		return
	}
	t.outages = make([][partCount]outageCauses, len(p.Members))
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
				stream: p.Random().Named("faults").Keyed(uint64(i)).Named(fault.Clusters[first]),
			}
			line.wait()
		}
	}
}

func (f *faultLine) wait() {
	f.count++
	f.timeline.plane.After(max(f.between.Draw(f.stream.Named("between"), f.count), shortestInterval), f.strike, 0)
}

func (f *faultLine) strike(int) {
	kind := f.fault.Kinds[f.stream.Named("kind").Below(f.count, len(f.fault.Kinds))]
	f.set(kind, true, outages[kind].begins)
	f.timeline.plane.After(max(f.repair.Draw(f.stream.Named("repair"), f.count), shortestInterval), f.mend, int(kind))
}

func (f *faultLine) mend(kind int) {
	f.set(api.Outage(kind), false, outages[kind].ends)
	f.wait()
}

func (f *faultLine) set(kind api.Outage, on bool, words string) {
	t := f.timeline
	t.announce(strings.Join(f.clusters, ", ")+" "+words+" (at random)", subjectOf(t.plane, api.Lose{Clusters: f.clusters}))
	t.eachMember(f.clusters, func(m *control.Member) {
		held := &t.outages[m.ID][outages[kind].part]
		if on {
			held.lines++
		} else {
			held.lines--
		}
		switch {
		case held.byStep:
			t.setOutage(m, held.outage, true)
		case on || held.lines == 0:
			t.setOutage(m, outage{kind: kind}, on)
		}
	})
}
