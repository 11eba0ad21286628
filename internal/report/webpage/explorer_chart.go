package webpage

import (
	"cmp"
	"slices"
	"time"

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

// trouble is a time for which a workload was down or degraded, or made a detour.
type trouble struct {
	Sort  string        `json:"sort"`
	Text  text          `json:"text"`
	From  int64         `json:"from"`
	To    int64         `json:"to"`
	Cause trace.EventID `json:"cause,omitempty"`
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
	if last := len(t.Gaps) - 1; last >= 0 && now <= t.at {
		if t.Rises[last] += by; t.Rises[last] == 0 {
			t.at -= t.Gaps[last]
			t.Gaps, t.Rises, t.Causes = t.Gaps[:last], t.Rises[:last], t.Causes[:min(last, len(t.Causes))]
		}
		return
	}
	t.Gaps, t.Rises, t.at = append(t.Gaps, now-t.at), append(t.Rises, by), now
	if len(b.run.Events) > 0 {
		t.Causes = append(t.Causes, cause)
	}
}

// byCluster lists the series that can be stacked, the one to show first at the head.
var byCluster = []struct {
	name string
	of   func(*trace.Workload) []trace.Change
}{
	{"serving", func(w *trace.Workload) []trace.Change { return w.Serving }},
	{"scheduled", func(w *trace.Workload) []trace.Change { return w.Scheduled }},
	{"deployed", func(w *trace.Workload) []trace.Change { return w.Deployed }},
	{"pending", func(w *trace.Workload) []trace.Change { return w.Pending }},
}

// eachRise reads a series as rises of the count or, with copies, of the number of entries.
func eachRise(changes []trace.Change, copies bool, counts []int32, visit func(trace.Change, int64)) {
	clear(counts)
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

func (b *packer) chart(workload int) *chart {
	if workload == total {
		return b.totalChart()
	}
	w := &b.run.Workloads[workload]
	c, bandOf := b.emptyChart(b.run.Bundles(w, mostBands))
	counts := make([]int32, len(b.run.Clusters))
	for _, source := range byCluster {
		if w.Plain && source.name == "serving" {
			continue
		}
		tracks := make([]track, len(c.Bands))
		eachRise(source.of(w), w.Plain, counts, func(change trace.Change, by int64) {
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
	stretches := figure.Segments(b.run.Trace, w)
	var wanted, needed track
	for _, stretch := range stretches {
		b.rise(&wanted, stretch.From, int64(stretch.Wanted)-wanted.count, 0)
	}
	for _, point := range figure.Needed(w.Loads) {
		b.rise(&needed, point.At, max(point.Value, 0)-needed.count, 0)
	}
	if c.Lines = append(c.Lines, line{"wanted", wanted}); len(needed.Gaps) > 0 {
		c.Lines = append(c.Lines, line{"needed for the load", needed})
	}
	c.Troubles = b.troubles(w, stretches)
	for _, f := range b.engine.Findings(workload) {
		c.Findings = append(c.Findings, finding{text(f.What), text(f.Why)})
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
			added.ClusterGaps, previous, bandOf[cluster] = append(added.ClusterGaps, cluster-previous), cluster, i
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

func (b *packer) troubles(w *trace.Workload, stretches []figure.Segment) []trouble {
	spells := func(sort string, holds func(figure.Segment) bool) (found []trouble) {
		for _, spell := range figure.Shortages(stretches, holds) {
			// The causes of its end tell where the time went.
			telling := spell.To
			if spell.Open {
				telling = spell.From
			}
			found = append(found, trouble{sort, text(sort + " " + words.Duration(spell.Length())), b.ticks(spell.From), b.ticks(spell.To), causeAt(w.Serving, telling)})
		}
		slices.SortStableFunc(found, func(x, y trouble) int { return cmp.Compare(y.To-y.From, x.To-x.From) })
		return found
	}
	all := append([]trouble{}, spells("down", figure.Segment.Down)...)
	for _, detour := range figure.Detours(b.run.Trace, w.Deployed) {
		if b.run.Shows(detour.Cluster) {
			told := words.Path(detour.Counts, 5) + " in " + b.run.Clusters[detour.Cluster].Name + " within " + words.Duration(detour.To-detour.From)
			all = append(all, trouble{"detour", text(told), b.ticks(detour.From), b.ticks(detour.To), causeAt(w.Deployed, detour.From)})
		}
	}
	return append(all, spells("degraded", func(s figure.Segment) bool { return s.Degraded() && !s.Down() })...)
}

func causeAt(changes []trace.Change, at time.Duration) trace.EventID {
	first, _ := slices.BinarySearchFunc(changes, at, func(c trace.Change, at time.Duration) int { return cmp.Compare(c.At, at) })
	for change := range series.Net(changes[first:]) {
		if change.At == at {
			return change.Cause
		}
		break
	}
	return 0
}
