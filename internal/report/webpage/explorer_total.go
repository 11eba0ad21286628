package webpage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/model/trace"
)

// mostTotalPoints bounds each track of the total, which in a fleet would have millions.
const mostTotalPoints = 5000

// totalChart sums the workloads that have pods.
func (b *packer) totalChart() *chart {
	grain := b.totalGrain()
	// A change counts from the next sample on, so the chart is exact at each sample.
	sampled := func(at time.Duration) time.Duration {
		if at > b.run.Duration {
			return at
		}
		return min((max(at, 0)+grain-1)/grain*grain, b.run.Duration)
	}
	c, bandOf := b.emptyChart(b.run.Bundles(b.standIn(), mostBands))
	if grain > b.tick {
		c.Note = strings.TrimSpace(c.Note + " The total is sampled every " + words.Exact(grain) + "; a workload's own chart has every change.")
	}
	counts := make([]int32, len(b.run.Clusters))
	for _, source := range byCluster {
		rises := make([]map[time.Duration]int64, len(c.Bands))
		for i := range rises {
			rises[i] = map[time.Duration]int64{}
		}
		b.eachWithPods(func(w *trace.Workload) {
			eachRise(source.of(w), false, counts, func(change trace.Change, by int64) {
				if i := bandOf[change.Cluster]; i != trace.None {
					rises[i][sampled(change.At)] += by
				}
			})
		})
		added := stack{source.name, []track{}}
		for _, band := range rises {
			added.Tracks = append(added.Tracks, b.trackOf(band))
		}
		c.add(added)
	}
	wanted := map[time.Duration]int64{}
	b.eachWithPods(func(w *trace.Workload) {
		before := 0
		for _, stretch := range figure.Segments(b.run.Trace, w) {
			wanted[sampled(stretch.From)] += int64(stretch.Wanted - before)
			before = stretch.Wanted
		}
	})
	c.Lines = append(c.Lines, line{"wanted", b.trackOf(wanted)})
	return c
}

func (b *packer) eachWithPods(visit func(*trace.Workload)) {
	for i := range b.run.Workloads {
		if w := &b.run.Workloads[i]; !w.Plain {
			visit(w)
		}
	}
}

func (b *packer) totalGrain() time.Duration {
	changes, counts := 0, make([]int32, len(b.run.Clusters))
	b.eachWithPods(func(w *trace.Workload) {
		for _, source := range byCluster {
			eachRise(source.of(w), false, counts, func(change trace.Change, _ int64) {
				if change.At > 0 {
					changes++
				}
			})
		}
	})
	if changes <= mostTotalPoints {
		return b.tick
	}
	if times := words.RoundTimes(b.run.Duration, mostTotalPoints); len(times) > 1 {
		return max(times[1], b.tick)
	}
	return b.tick
}

// standIn makes a workload that uses every cluster that any does, and moves as much in each as they all do,
// so that the total is bundled as a workload is.
func (b *packer) standIn() *trace.Workload {
	moved, counts := map[int32]int64{}, make([]int32, len(b.run.Clusters))
	b.eachWithPods(func(w *trace.Workload) {
		for _, cluster := range outcome.ClustersOf(w) {
			moved[cluster] += 0
		}
		eachRise(w.Serving, false, counts, func(change trace.Change, by int64) {
			if change.At > 0 {
				moved[change.Cluster] += max(by, -by)
			}
		})
	})
	clusters := slices.Sorted(maps.Keys(moved))
	slices.SortStableFunc(clusters, func(x, y int32) int { return cmp.Compare(moved[y], moved[x]) })
	standIn := &trace.Workload{}
	for rank, cluster := range clusters {
		standIn.Serving = append(standIn.Serving, trace.Change{At: 1, Cluster: cluster, Count: int32(len(clusters) - rank)})
	}
	return standIn
}

func (b *packer) trackOf(rises map[time.Duration]int64) (t track) {
	for _, at := range slices.Sorted(maps.Keys(rises)) {
		b.rise(&t, at, rises[at], 0)
	}
	return t
}
