package live

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/report/resultfile"
	"github.com/karmasim/karmasim/internal/series"
)

// The shape of recorded.json. A series that was not recorded is left out.
type (
	point[V any] struct {
		T     float64 `json:"t"`
		Value V       `json:"value"`
	}
	workloadSeries struct {
		Workload  string            `json:"workload"`
		Plain     bool              `json:"plain,omitempty"`
		Replicas  []point[int32]    `json:"replicas,omitempty"`
		Scheduled []point[counts]   `json:"scheduled"`
		Deployed  []point[counts]   `json:"deployed,omitempty"`
		Serving   []point[counts]   `json:"serving,omitempty"`
		Evicting  []point[[]string] `json:"evicting"`
	}
	clusterSeries struct {
		Cluster string            `json:"cluster"`
		Ready   []point[bool]     `json:"ready"`
		Taints  []point[[]string] `json:"taints"`
	}
	unseen struct {
		Cluster string  `json:"cluster,omitempty"`
		Series  string  `json:"series,omitempty"`
		From    float64 `json:"from"`
		Until   float64 `json:"until"`
	}
)

// Recording returns the text of recorded.json.
func (f *Fleet) Recording() []byte {
	var clusters []clusterSeries
	for _, ref := range f.control.clusters.refs() {
		seen := f.control.clusters[ref]
		clusters = append(clusters, clusterSeries{ref.Name, seriesOf(f.end, seen, func(c cluster) bool { return c.ready }), seriesOf(f.end, seen, taintNames)})
	}
	var gaps []unseen
	for _, g := range f.gaps {
		if until := min(g.until, f.end); g.from < until {
			gaps = append(gaps, unseen{g.cluster, g.series, series.Seconds(g.from), series.Seconds(until)})
		}
	}
	slices.SortFunc(gaps, func(a, b unseen) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Series, b.Series))
	})
	return fmt.Appendf(nil, `{"formatVersion": %d, "scenario": "recorded", "karmada": %s, "start": %q, "durationSeconds": %s,`+
		"\n\"unseen\": %s,\n\"clusters\": %s,\n\"workloads\": %s}\n",
		resultfile.FormatVersion, encode(f.installation.resolved.Version), f.startText(), encode(series.Seconds(f.end)),
		oneToALine(gaps), oneToALine(clusters), oneToALine(f.workloads()))
}

func oneToALine[T any](items []T) []byte {
	lines := make([][]byte, len(items))
	for i, item := range items {
		lines[i] = append([]byte("\n"), encode(item)...)
	}
	return slices.Concat([]byte("["), bytes.Join(lines, []byte(",")), []byte("]"))
}

func taintNames(c cluster) []string {
	names := []string{}
	for _, t := range c.taints {
		names = append(names, t.String())
	}
	slices.Sort(names)
	return names
}

// mark keeps one point for each moment at which the value changed.
func mark[V any](points []point[V], at time.Duration, value V) []point[V] {
	if last := len(points) - 1; last >= 0 && points[last].T == series.Seconds(at) {
		points = points[:last]
	}
	if last := len(points) - 1; last >= 0 && reflect.DeepEqual(points[last].Value, value) {
		return points
	}
	return append(points, point[V]{series.Seconds(at), value})
}

func seriesOf[T, V any](end time.Duration, seen []sighting[T], value func(T) V) []point[V] {
	points := mark(nil, 0, value(valueOf[T](nil)))
	for _, one := range seen {
		if one.at <= end {
			points = mark(points, one.at, value(valueOf(one.value)))
		}
	}
	return points
}

// entry sets a cluster's count from a time on, or with nil removes it.
type entry struct {
	at      time.Duration
	cluster string
	count   *int32
}

func countsOf(end time.Duration, entries []entry, keepsZeros bool) []point[counts] {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	points := mark(nil, 0, counts{})
	for _, e := range entries {
		if e.at > end {
			break
		}
		now := maps.Clone(points[len(points)-1].Value)
		now[e.cluster] = valueOf(e.count)
		if e.count == nil || *e.count == 0 && !keepsZeros {
			delete(now, e.cluster)
		}
		points = mark(points, e.at, now)
	}
	return points
}

// workloads has all that was ever bound, and Kubernetes' workloads even if they were not.
func (f *Fleet) workloads() (all []workloadSeries) {
	c := f.control
	deployed, serving := map[api.Ref][]entry{}, map[api.Ref][]entry{}
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		f.members[name].addDeployed(deployed)
		f.members[name].addServing(serving)
	}
	for _, ref := range c.intents.refs() {
		k, bindings := c.kindOf(ref), c.bindings[ref]
		if bindings == nil && !k.hasPods() {
			continue
		}
		w := workloadSeries{
			Workload:  ref.String(),
			Scheduled: seriesOf(f.end, bindings, func(b binding) counts { return orEmpty(b.scheduled) }),
			Evicting:  seriesOf(f.end, bindings, func(b binding) []string { return append([]string{}, b.evicting...) }),
		}
		if slices.Contains(c.counted, k) {
			w.Replicas = seriesOf(f.end, c.intents[ref], func(i intent) int32 { return valueOf(replicasOf(i.kind, []byte(i.json))) })
			w.Deployed = countsOf(f.end, deployed[ref], true)
			if pods := countsOf(f.end, serving[ref], false); k.hasPods() || len(pods) > 1 || len(pods[0].Value) > 0 {
				w.Serving = pods
			}
		}
		// Without its pods, a workload would seem to be down all the time.
		w.Plain = w.Serving == nil
		all = append(all, w)
	}
	return all
}

func orEmpty(c counts) counts {
	if c == nil {
		return counts{}
	}
	return c
}

// seenFrom is the time from which a series has been seen in the member itself, or never.
func (m *member) seenFrom(name string) time.Duration {
	if slices.ContainsFunc(m.fleet.gaps, func(g *gap) bool { return g.cluster == m.name && g.series == name }) {
		return never
	}
	return m.readAt
}

// addReported stands in Karmada's view for the time before a member was seen.
func (m *member) addReported(entries map[api.Ref][]entry, until time.Duration, of func(binding) counts) {
	if until == 0 {
		return
	}
	for ref, seen := range m.fleet.control.bindings {
		listed := false
		for _, one := range seen {
			if count, is := of(valueOf(one.value))[m.name]; one.at < until && is {
				entries[ref], listed = append(entries[ref], entry{one.at, m.name, &count}), true
			} else if one.at < until && listed {
				entries[ref] = append(entries[ref], entry{one.at, m.name, nil})
			}
		}
		if listed {
			entries[ref] = append(entries[ref], entry{until, m.name, nil})
		}
	}
}

func (m *member) addDeployed(entries map[api.Ref][]entry) {
	from := m.seenFrom("deployed")
	m.addReported(entries, from, func(b binding) counts { return b.deployed })
	for _, change := range m.copies.changes() {
		entries[change.ref] = append(entries[change.ref], entry{max(change.at, from), m.name, change.after})
	}
}

// addServing counts no pod while the member is taken to be dead.
func (m *member) addServing(entries map[api.Ref][]entry) {
	own, from := map[api.Ref][]entry{}, m.seenFrom("serving")
	m.addReported(own, from, func(b binding) counts { return b.serving })
	serving := map[api.Ref]int32{}
	for _, change := range m.pods.changes() {
		workload, ours := m.fleet.control.workloadOf(cmp.Or(change.after, change.before))
		if !ours || change.before.serves() == change.after.serves() {
			continue
		}
		if change.after.serves() {
			serving[workload]++
		} else {
			serving[workload]--
		}
		own[workload] = append(own[workload], entry{max(change.at, from), m.name, new(serving[workload])})
	}
	deaths := slices.DeleteFunc(m.outages(), func(o outage) bool { return !o.dead })
	for ref, seen := range own {
		for _, death := range deaths {
			seen = whileDead(seen, m.name, death.from, m.listedAfter(death))
		}
		entries[ref] = append(entries[ref], seen...)
	}
}

// listedAfter is when a member's pods were known again after an outage.
func (m *member) listedAfter(o outage) time.Duration {
	if i := slices.IndexFunc(m.losses, func(l loss) bool { return l.back == o.until }); i >= 0 {
		return m.losses[i].until
	}
	return o.until
}

// whileDead empties one cluster's entries for a time, and puts off what was seen meanwhile until its end.
func whileDead(entries []entry, cluster string, from, until time.Duration) []entry {
	split := slices.IndexFunc(entries, func(e entry) bool { return e.at > from })
	if split < 0 {
		split = len(entries)
	}
	kept := append(slices.Clone(entries[:split]), entry{from, cluster, nil})
	for _, e := range entries[max(split-1, 0):] {
		e.at = max(e.at, until)
		kept = append(kept, e)
	}
	return kept
}
