package member

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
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

// settled puts two pods of every workload in every member.
func settled(b *testing.B, world *api.World) *rig {
	r := newFleet(b, world)
	for cluster := range r.ClusterNames.Len() {
		r.inside.Of(cluster).Summary(defaultGrades())
	}
	for template, o := range world.Objects {
		for cluster := range r.ClusterNames.Len() {
			id := r.CopyNames.ID(object.ID(template), cluster)
			_ = r.Copies.Create(&object.Copy{Header: machinery.Header{ID: id}, Manifest: object.Manifest{Spec: o.(*api.Template), Replicas: 2}}, trace.Event{})
			r.Recorder.Set(recorder.Scheduled, id, 2)
		}
	}
	r.RunUntil(time.Hour)
	return r
}

func BenchmarkMillionCopiesSettle(b *testing.B) {
	for _, c := range []struct {
		name  string
		sizes int
		apart bool
	}{{"equal pods", 1, false}, {"20 sizes of pod", 20, false}, {"20 sizes with anti-affinity", 20, true}} {
		b.Run(c.name, func(b *testing.B) {
			world := fleetOf(100, 5000, 10_000, c.sizes)
			for i := 0; c.apart && i < len(world.Objects); i++ {
				world.Objects[i] = apart(world.Objects[i].(*api.Template), api.Hostname)
			}
			var p *rig
			for b.Loop() {
				p = settled(b, world)
			}
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/float64(p.CopyNames.Len()), "live-B/copy")
			require.EqualValues(b, 20_000, p.inside.Of(99).Summary(nil).Allocated.Pods)
		})
	}
}

func BenchmarkTwoClustersSettle(b *testing.B) {
	world := fleetOf(2, 3, 1, 1)
	b.ReportAllocs()
	for b.Loop() {
		settled(b, world)
	}
}
