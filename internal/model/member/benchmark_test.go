package member

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

func fleetOf(clusters, nodes, workloads, sizes int) *api.World {
	world := &api.World{}
	for i := range clusters {
		m := newMember(fmt.Sprint("member", i), standardPool(nodes))
		m.Timing = api.MeasuredMemberTiming()
		world.Members = append(world.Members, m)
	}
	for i := range workloads {
		size := int64(1 + sim.Seed(1).Below(uint32(i), sizes))
		world.Objects = append(world.Objects, requesting(workloadOf(api.Deployment, fmt.Sprint("web", i), 2), 50*size, size*gi/8))
	}
	return world
}

// settled puts two pods of every workload in every member. Without members it costs what the store and the recorder do.
func settled(world *api.World, withMembers bool) *plane.Plane {
	p := plane.New(&machinery.Env{Random: sim.Seed(1), Settling: true}, world)
	if withMembers {
		Start(p)
		for i := range p.Members {
			p.Members[i].Inside.Summary(defaultGrades())
		}
	}
	for template, o := range world.Objects {
		for cluster := range p.Members {
			id := p.CopyNames.ID(object.ID(template), object.ID(cluster))
			_ = p.Copies.Create(&object.Copy{Header: machinery.Header{ID: id}, Manifest: object.Manifest{Spec: o.(*api.Template), Replicas: 2}}, trace.Event{})
			p.Recorder.Set(recorder.Scheduled, id, 2)
		}
	}
	for p.Step(never) {
	}
	return p
}

func BenchmarkMillionCopiesSettle(b *testing.B) {
	for _, c := range []struct {
		name  string
		sizes int
	}{{"store alone", 0}, {"equal pods", 1}, {"20 sizes of pod", 20}} {
		b.Run(c.name, func(b *testing.B) {
			world := fleetOf(100, 5000, 10_000, max(c.sizes, 1))
			var p *plane.Plane
			for b.Loop() {
				p = settled(world, c.sizes > 0)
			}
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/float64(p.CopyNames.Len()), "live-B/copy")
			if c.sizes > 0 {
				require.EqualValues(b, 20_000, p.Members[99].Inside.Summary(nil).Allocated.Pods)
			}
		})
	}
}

func BenchmarkTwoClustersSettle(b *testing.B) {
	world := fleetOf(2, 3, 1, 1)
	for _, withMembers := range []bool{false, true} {
		b.Run(fmt.Sprint("members=", withMembers), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				settled(world, withMembers)
			}
		})
	}
}
