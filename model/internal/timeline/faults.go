package timeline

import (
	"strings"
	"time"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/plane"
	"github.com/karmasim/karmasim/sim"
)

// shortestSpell keeps a drawn outage, or the calm between two, from taking no time at all.
const shortestSpell = time.Millisecond

// badLuck is one line of outages and repairs, for one cluster or several that fail together.
type badLuck struct {
	timeline        *Timeline
	fault           *api.Fault
	clusters        []string
	between, repair machinery.Latency
	stream          sim.Stream
	count           uint32
	// struck counts, for each member, the lines that hold it dead and those that hold it cut off.
	struck [][2]int
}

func (t *Timeline) startFaults() {
	p := t.plane
	if len(p.World.Faults) == 0 {
		return
	}
	struck := make([][2]int, len(p.Members))
	for i := range p.World.Faults {
		fault := &p.World.Faults[i]
		size := 1
		if fault.Together {
			size = len(fault.Clusters)
		}
		for first := 0; first < len(fault.Clusters); first += size {
			line := &badLuck{
				timeline: t, fault: fault, clusters: fault.Clusters[first : first+size], struck: struck,
				between: machinery.NewLatency(fault.Between), repair: machinery.NewLatency(fault.Repair),
				stream: p.Random.Named("faults").Keyed(uint64(i)).Named(fault.Clusters[first]),
			}
			line.wait()
		}
	}
}

func (b *badLuck) wait() {
	b.count++
	b.timeline.plane.After(max(b.between.Draw(b.stream.Named("between"), b.count), shortestSpell), b.strike, 0)
}

func (b *badLuck) strike(int) {
	outage := b.fault.Kinds[b.stream.Named("kind").Below(b.count, len(b.fault.Kinds))]
	b.set(outage, true, [...]string{api.Dead: "fails", api.Refusing: "is disconnected", api.Dropping: "loses its packets"}[outage])
	b.timeline.plane.After(max(b.repair.Draw(b.stream.Named("repair"), b.count), shortestSpell), b.mend, int(outage))
}

func (b *badLuck) mend(outage int) {
	words := "is reconnected"
	if api.Outage(outage) == api.Dead {
		words = "recovers"
	}
	b.set(api.Outage(outage), false, words)
	b.wait()
}

func (b *badLuck) set(outage api.Outage, on bool, words string) {
	t := b.timeline
	t.announce(strings.Join(b.clusters, ", ")+" "+words+" (at random)", subjectOf(t.plane, api.Lose{Clusters: b.clusters}))
	t.eachMember(b.clusters, func(m *plane.Member) {
		holders := &b.struck[m.ID][min(outage, 1)]
		if on {
			*holders++
		} else {
			*holders--
		}
		if on || *holders == 0 {
			t.setOutage(m, outage, on)
		}
	})
}
