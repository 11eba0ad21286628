package resultfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
)

// The shape of partial evidence: a recording in which anything may be missing, and times may be the wall clock's.
type (
	evidence struct {
		Scenario        string     `json:"scenario"`
		Start           *wallClock `json:"start"`
		DurationSeconds *seconds   `json:"durationSeconds"`
		Unseen          []struct {
			Cluster, Series string
			From, Until     *moment
		} `json:"unseen"`
		Workloads []struct {
			Workload                     string
			Replicas                     []sighting[count]
			Scheduled, Deployed, Serving []sighting[countsOrTotal]
			Evicting                     []sighting[[]string]
		} `json:"workloads"`
		Clusters []struct {
			Cluster string
			Ready   []sighting[bool]
			Taints  []sighting[[]string]
		} `json:"clusters"`
	}

	// sighting has no value from where a series is unknown.
	sighting[V bool | count | []string | countsOrTotal] struct {
		T     *moment `json:"t"`
		Value *V      `json:"value"`
	}

	count         int32
	countsOrTotal counts
	wallClock     struct{ time.Time }

	// moment is a time of the wall clock, or else an offset from time zero.
	moment struct {
		wall   wallClock
		offset seconds
	}
)

// UnmarshalJSON takes 2.0 too, as a count comes out of a table that has holes.
func (c *count) UnmarshalJSON(data []byte) error {
	value, err := strconv.ParseFloat(string(data), 64)
	if *c = count(value); err != nil || float64(*c) != value {
		return badValue{data, "is no count; write a whole number"}
	}
	return nil
}

func (c *countsOrTotal) UnmarshalJSON(data []byte) error {
	var total count
	if data[0] != '{' {
		err := total.UnmarshalJSON(data)
		*c = countsOrTotal{outcome.AllClusters: int32(total)}
		return err
	}
	var byCluster map[string]count
	err := json.Unmarshal(data, &byCluster)
	*c = countsOrTotal{}
	for cluster, value := range byCluster {
		(*c)[cluster] = int32(value)
	}
	return err
}

func (w *wallClock) UnmarshalJSON(data []byte) (err error) {
	text := strings.Replace(strings.Trim(string(data), `"`), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if w.Time, err = time.Parse(layout, text); err == nil && w.Year() >= 1970 {
			return nil
		}
	}
	return badValue{data, `is no time with its zone; write it like "2026-03-02T08:00:00Z"`}
}

func (m *moment) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return m.wall.UnmarshalJSON(data)
	}
	// No run lasts thirty years, so this is Unix time.
	const earliestUnixTime = 1e9 * seconds(time.Second)
	err := m.offset.UnmarshalJSON(data)
	if m.offset >= earliestUnixTime {
		m.wall.Time = time.Unix(0, int64(m.offset))
	}
	return err
}

// completer makes a whole recording of partial evidence, and notes what it had to fill in. The first problem sticks.
type completer struct {
	outcome.Evidence
	start time.Time
	last  time.Duration
	// named holds the clusters that the workloads' series name.
	named map[string]bool
	err   error
}

// ReadEvidence parses a recording that may be partial. If that states no start, its wall-clock times count from the given one.
func ReadEvidence(name string, data []byte, start time.Time) (*outcome.Run, error) {
	var given evidence
	if err := parse(name, data, &given); err != nil {
		return nil, err
	}
	if len(given.Workloads)+len(given.Clusters) == 0 {
		return nil, fmt.Errorf("%s: not a recording, as it has no workloads or clusters; %s", name, cure)
	}
	c := &completer{start: start, named: map[string]bool{}}
	c.Gaps, c.Totals = map[string][]outcome.Gap{}, map[outcome.SeriesOf]bool{}
	if given.Start != nil {
		c.start = given.Start.Time
	}
	whole := c.complete(&given)
	if c.err != nil {
		return nil, fmt.Errorf("%s: %w", name, c.err)
	}
	run, err := rebuild(whole)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; %s", name, err, cure)
	}
	return &outcome.Run{Trace: run, Recorded: true, Evidence: c.Evidence}, nil
}

func (c *completer) complete(given *evidence) *file {
	// With no stated end, the last values are taken to have held for long enough to be compared.
	const tail = 10 * time.Second
	whole := &file{Scenario: given.Scenario}
	for _, w := range given.Workloads {
		evicting := completed(c, w.Workload, "evicting", w.Evicting)
		for _, p := range evicting {
			c.name(slices.Values(p.Value))
		}
		var replicas []point[int32]
		for _, p := range completed(c, w.Workload, "replicas", w.Replicas) {
			replicas = append(replicas, point[int32]{T: p.T, Value: int32(p.Value)})
		}
		whole.Workloads = append(whole.Workloads, workload{
			Workload: w.Workload, Replicas: replicas, Evicting: evicting,
			Scheduled: c.counts(w.Workload, "scheduled", w.Scheduled),
			Deployed:  c.counts(w.Workload, "deployed", w.Deployed),
			Serving:   c.counts(w.Workload, "serving", w.Serving),
		})
	}
	for _, one := range given.Clusters {
		delete(c.named, one.Cluster)
		taints := completed(c, one.Cluster, "taints", one.Taints)
		for _, p := range taints {
			slices.Sort(p.Value)
		}
		whole.Clusters = append(whole.Clusters, cluster{Cluster: one.Cluster, Ready: completed(c, one.Cluster, "ready", one.Ready), Taints: taints})
	}
	for _, name := range slices.Sorted(maps.Keys(c.named)) {
		whole.Clusters = append(whole.Clusters, cluster{Cluster: name})
		c.Gaps[name] = []outcome.Gap{{Period: series.Period{To: math.MaxInt64}}}
	}
	whole.DurationSeconds = cmp.Or(given.DurationSeconds, new(seconds(c.last+tail)))
	for _, u := range given.Unseen {
		known := slices.Concat(outcome.WorkloadSeries, outcome.ClusterSeries)
		if u.Cluster != "" {
			known = outcome.MemberSeries
		}
		gap := outcome.Gap{Series: u.Series, Cluster: u.Cluster}
		gap.From, gap.To = max(c.at(cmp.Or(u.From, &moment{})), 0), c.at(cmp.Or(u.Until, &moment{offset: math.MaxInt64}))
		switch {
		case u.Series != "" && !slices.Contains(known, u.Series):
			c.fail("unseen names the series %q; use one of %s", u.Series, strings.Join(known, ", "))
		case gap.To < gap.From:
			c.fail("an entry of unseen ends before it starts; swap from and until")
		}
		c.Gaps[""] = append(c.Gaps[""], gap)
	}
	return whole
}

func (c *completer) fail(format string, values ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, values...)
	}
}

func (c *completer) name(clusters iter.Seq[string]) {
	for name := range clusters {
		c.named[name] = true
	}
}

func (c *completer) at(m *moment) time.Duration {
	switch {
	case m.wall.IsZero():
		return time.Duration(m.offset)
	case c.start.IsZero():
		c.fail("it has wall-clock times, but nothing says when time zero is; give it or the scenario a `start`")
	}
	return m.wall.Sub(c.start)
}

// completed starts a series at time zero. What came before that counts only for the value then.
func completed[V bool | count | []string | countsOrTotal](c *completer, subject, name string, given []sighting[V]) []point[V] {
	points := make([]point[V], 1)
	gap := &outcome.Gap{Series: name}
	closeGap := func(at time.Duration) {
		if gap != nil && gap.From < at {
			gap.To = at
			c.Gaps[subject] = append(c.Gaps[subject], *gap)
		}
		gap = nil
	}
	before := time.Duration(math.MinInt64)
	for _, one := range given {
		if one.T == nil || c.at(one.T) < before {
			c.fail("%s has a point in %s that lacks its time t, or is out of order; sort them by time", subject, name)
			break
		}
		before = c.at(one.T)
		at := max(before, 0)
		c.last = max(c.last, at)
		if one.Value == nil {
			gap = cmp.Or(gap, &outcome.Gap{Series: name, Period: series.Period{From: at}})
			continue
		}
		closeGap(at)
		if at == 0 {
			points = nil
		}
		points = append(points, point[V]{T: seconds(at), Value: *one.Value})
	}
	closeGap(math.MaxInt64)
	return points
}

func (c *completer) counts(subject, name string, given []sighting[countsOrTotal]) (points []point[counts]) {
	for _, p := range completed(c, subject, name, given) {
		c.name(maps.Keys(p.Value))
		points = append(points, point[counts]{T: p.T, Value: counts(p.Value)})
		if _, total := p.Value[outcome.AllClusters]; total {
			c.Totals[outcome.SeriesOf{Subject: subject, Series: name}] = true
		}
	}
	return points
}
