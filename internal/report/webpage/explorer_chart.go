package webpage

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// mostBands is as many colours as a colour-blind reader can tell apart.
const mostBands = 7

// chart is all that is drawn of one workload.
type chart struct {
	Bands  []band  `json:"bands"`
	Stacks []stack `json:"stacks"`
	Lines  []line  `json:"lines"`
	// Troubles has the gravest first.
	Troubles []trouble `json:"troubles"`
	Findings []finding `json:"findings,omitempty"`
	Note     string    `json:"note,omitempty"`
}

// band is one colour of a stack: a cluster, or all those that there is no colour for.
type band struct {
	Name text `json:"name"`
	// ClusterGaps gives each cluster's index by its distance from the one before, which compresses well.
	ClusterGaps []int32 `json:"clusterGaps"`
}

// stack is a series by cluster, with a track for each band.
type stack struct {
	Name   string  `json:"name"`
	Tracks []track `json:"tracks"`
}

type line struct {
	Name  string `json:"name"`
	Track track  `json:"track"`
}

// track is a count over time, which is 0 before its first point.
type track struct {
	// Gaps holds the ticks from each point to the next, and Rises the changes of the count.
	Gaps   []int64         `json:"gaps,omitempty"`
	Rises  []int64         `json:"rises,omitempty"`
	Causes []trace.EventID `json:"causes,omitempty"`

	at, count int64
}

// trouble is an explain.Episode.
type trouble struct {
	Sort   string          `json:"sort"`
	Text   text            `json:"text"`
	From   int64           `json:"from"`
	To     int64           `json:"to"`
	Open   bool            `json:"open,omitempty"`
	Events []trace.EventID `json:"events,omitempty"`
}

type finding struct {
	What text `json:"what"`
	Why  text `json:"why"`
}

// rise must be called in the order of time.
func (b *packer) rise(t *track, at time.Duration, by int64, cause trace.EventID) {
	if by == 0 || at > b.run.Duration {
		return
	}
	t.count += by
	now := b.ticks(max(at, 0))
	last := len(t.Gaps) - 1
	switch {
	case last < 0 || now > t.at:
		t.Gaps = append(t.Gaps, now-t.at)
		t.Rises = append(t.Rises, by)
		t.at = now
		if len(b.run.Events) > 0 {
			t.Causes = append(t.Causes, cause)
		}
	case t.Rises[last]+by != 0:
		t.Rises[last] += by
	default: // it undoes the last rise within one tick
		t.at -= t.Gaps[last]
		t.Gaps, t.Rises, t.Causes = t.Gaps[:last], t.Rises[:last], t.Causes[:min(last, len(t.Causes))]
	}
}

// newest is the stack that is left out where it is the same as serving.
const newest = "newest revision"

func hasNewest(w *trace.Workload) bool { return w.ServingNewest != nil }

const reported = "ready by kubectl"

// byCluster lists the series that can be stacked, the one to show first at the head.
var byCluster = []struct {
	name string
	of   func(*trace.Workload) []trace.Change
}{
	{"serving", func(w *trace.Workload) []trace.Change { return w.Serving }},
	{newest, (*trace.Workload).Newest},
	{"scheduled", func(w *trace.Workload) []trace.Change { return w.Scheduled }},
	{"deployed", func(w *trace.Workload) []trace.Change { return w.Deployed }},
	{"pending", func(w *trace.Workload) []trace.Change { return w.Pending }},
}

// eachRise reads a series as rises of the count or, with copies, of the number of entries.
func (b *packer) eachRise(changes []trace.Change, copies bool, visit func(trace.Change, int64)) {
	counts := make([]int32, len(b.run.Clusters))
	for change := range series.Net(changes) {
		count := max(change.Count, 0)
		if copies && change.Count != trace.None {
			count = 1
		}
		if count != counts[change.Cluster] {
			visit(change, int64(count)-int64(counts[change.Cluster]))
			counts[change.Cluster] = count
		}
	}
}

// mostExplained bounds the time that a page takes, as a workload's troubles are traced through each of its clusters.
// Charts are made for the worst first.
const mostExplained = 20_000

const unexplained = "In a fleet this large, the page explains only the workloads that fared worst. For this one, run sim explain."

func (b *packer) chart(workload int) *chart {
	if workload == total {
		return b.totalChart()
	}
	w := &b.run.Workloads[workload]
	c, bandOf := b.emptyChart(b.run.Bundles(w, mostBands))
	for _, source := range byCluster {
		if w.Plain && source.name == "serving" || source.name == newest && !hasNewest(w) {
			continue
		}
		tracks := make([]track, len(c.Bands))
		b.eachRise(source.of(w), w.Plain, func(change trace.Change, by int64) {
			if i := bandOf[change.Cluster]; i != trace.None {
				b.rise(&tracks[i], change.At, by, change.Cause)
			}
		})
		c.add(stack{source.name, tracks})
	}
	if w.Plain {
		c.Note = "This object has no pods, so the chart counts its copies."
		return c
	}
	segments := figure.Segments(b.run.Trace, w)
	var wanted, needed track
	for _, segment := range segments {
		b.rise(&wanted, segment.From, int64(segment.Wanted)-wanted.count, 0)
	}
	for _, point := range figure.Needed(w.Loads) {
		b.rise(&needed, point.At, max(point.Value, 0)-needed.count, 0)
	}
	c.Lines = append(c.Lines, line{"wanted", wanted})
	if len(needed.Gaps) > 0 {
		c.Lines = append(c.Lines, line{"needed for the load", needed})
	}
	var ready track
	for point := range series.Values(w.ReportedReady) {
		b.rise(&ready, point.At, int64(point.Value)-ready.count, point.Cause)
	}
	if len(ready.Gaps) > 0 {
		c.Lines = append(c.Lines, line{reported, ready})
	}
	if b.explained >= mostExplained {
		for _, f := range explain.Facts(segments) {
			c.Findings = append(c.Findings, finding{text(f.What), text(f.Why)})
		}
		c.Note = strings.TrimSpace(c.Note + " " + unexplained)
		return c
	}
	findings, episodes := b.engine.Episodes(workload, segments)
	if len(episodes) > 0 {
		b.explained += len(outcome.ClustersOf(w))
	}
	for _, f := range findings {
		c.Findings = append(c.Findings, finding{text(f.What), text(f.Why)})
	}
	for _, e := range episodes {
		c.Troubles = append(c.Troubles, trouble{e.Sort, text(e.Label), b.ticks(e.From), b.ticks(e.To), e.Open, b.events.idsOf(e.Events)})
	}
	return c
}

// add leaves out pending pods if there never were any, as is usual.
func (c *chart) add(s stack) {
	if s.Name != "pending" || slices.ContainsFunc(s.Tracks, func(t track) bool { return len(t.Gaps) > 0 }) {
		c.Stacks = append(c.Stacks, s)
	}
}

// emptyChart also gives the band of each cluster, or trace.None.
func (b *packer) emptyChart(bundles []outcome.Bundle) (c *chart, bandOf []int) {
	c = &chart{Bands: []band{}, Lines: []line{}, Troubles: []trouble{}}
	bandOf = slices.Repeat([]int{trace.None}, len(b.run.Clusters))
	for i, bundle := range bundles {
		added, previous := band{Name: text(bundle.Name)}, int32(0)
		for _, cluster := range bundle.Clusters {
			added.ClusterGaps = append(added.ClusterGaps, cluster-previous)
			bandOf[cluster] = i
			previous = cluster
		}
		c.Bands = append(c.Bands, added)
	}
	for cluster := range b.run.Clusters {
		if !b.run.Shows(int32(cluster)) {
			c.Note = "Only the clusters of --cluster are stacked; the wanted count is of all."
		}
	}
	return c, bandOf
}

// mostTotalPoints bounds each track of the total, which in a fleet would have millions.
const mostTotalPoints = 5000

// totalChart sums the workloads that have pods.
func (b *packer) totalChart() *chart {
	var summed []*trace.Workload
	for i := range b.run.Workloads {
		if !b.run.Workloads[i].Plain {
			summed = append(summed, &b.run.Workloads[i])
		}
	}
	grain := b.totalGrain(summed)
	// A change counts from the next sample on, so the chart is exact at each sample.
	sampled := func(at time.Duration) time.Duration {
		if at > b.run.Duration {
			return at
		}
		return min((max(at, 0)+grain-1)/grain*grain, b.run.Duration)
	}
	c, bandOf := b.emptyChart(b.run.BundlesOfAll(summed, mostBands))
	if slices.ContainsFunc(b.run.Figures.Shown(b.run.Trace), func(f figure.Figure) bool { return f.OfOne }) {
		c.Note = strings.TrimSpace(ofOneNote + " " + c.Note)
	}
	if grain > b.tick {
		c.Note = strings.TrimSpace(c.Note + " The total is sampled every " + words.Exact(grain) + "; a workload's own chart has every change.")
	}
	for _, source := range byCluster {
		if source.name == newest && !slices.ContainsFunc(summed, hasNewest) {
			continue
		}
		rises := make([]map[time.Duration]int64, len(c.Bands))
		for i := range rises {
			rises[i] = map[time.Duration]int64{}
		}
		for _, w := range summed {
			b.eachRise(source.of(w), false, func(change trace.Change, by int64) {
				if i := bandOf[change.Cluster]; i != trace.None {
					rises[i][sampled(change.At)] += by
				}
			})
		}
		added := stack{source.name, []track{}}
		for _, band := range rises {
			added.Tracks = append(added.Tracks, b.trackOf(band))
		}
		c.add(added)
	}
	wanted := map[time.Duration]int64{}
	for _, w := range summed {
		before := 0
		for _, segment := range figure.Segments(b.run.Trace, w) {
			wanted[sampled(segment.From)] += int64(segment.Wanted - before)
			before = segment.Wanted
		}
	}
	c.Lines = append(c.Lines, line{"wanted", b.trackOf(wanted)})
	ready := map[time.Duration]int64{}
	for _, w := range summed {
		var before int32
		for _, point := range w.ReportedReady {
			ready[sampled(point.At)] += int64(point.Value - before)
			before = point.Value
		}
	}
	if total := b.trackOf(ready); len(total.Gaps) > 0 {
		c.Lines = append(c.Lines, line{reported, total})
	}
	return c
}

// totalGrain is the time between two samples of the total.
func (b *packer) totalGrain(summed []*trace.Workload) time.Duration {
	changes := 0
	for _, w := range summed {
		for _, source := range byCluster {
			if source.name == newest && !hasNewest(w) {
				continue
			}
			b.eachRise(source.of(w), false, func(change trace.Change, _ int64) {
				if change.At > 0 {
					changes++
				}
			})
		}
	}
	if times := words.RoundTimes(b.run.Duration, mostTotalPoints); changes > mostTotalPoints && len(times) > 1 {
		return max(times[1], b.tick)
	}
	return b.tick
}

func (b *packer) trackOf(rises map[time.Duration]int64) (t track) {
	for _, at := range slices.Sorted(maps.Keys(rises)) {
		b.rise(&t, at, rises[at], 0)
	}
	return t
}
