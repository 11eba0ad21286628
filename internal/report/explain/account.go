package explain

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Account is an explanation, as its JSON has it.
type Account struct {
	FormatVersion int     `json:"formatVersion"`
	Scenario      string  `json:"scenario"`
	Karmada       string  `json:"karmada"`
	Seed          uint64  `json:"seed"`
	Workload      string  `json:"workload"`
	Seconds       float64 `json:"t"`
	// Policy is empty if none claims the workload.
	Policy  string `json:"policy"`
	Serving int    `json:"serving"`
	Wanted  int    `json:"wanted"`
	// Clusters lists those that have had anything to do with the workload.
	Clusters []Cluster `json:"clusters"`
	// Causes leads up to the scheduler's last change, of which Decision is its own account.
	Causes   []Cause         `json:"causes"`
	Decision *trace.Decision `json:"decision"`
	// Obstacles lists every condition that keeps the workload from moving or serving.
	Obstacles []string        `json:"obstacles"`
	Downtime  Parts           `json:"downtime"`
	Degraded  Parts           `json:"degraded"`
	Warnings  []trace.Warning `json:"warnings"`

	name, placement string
	at              time.Duration
	plain           bool
}

// Cluster is the workload's state in one cluster. A count is nil where its series has no entry.
type Cluster struct {
	Cluster   string   `json:"cluster"`
	State     string   `json:"state"`
	Ready     bool     `json:"ready"`
	Taints    []string `json:"taints"`
	Scheduled *int32   `json:"scheduled"`
	Deployed  *int32   `json:"deployed"`
	Serving   *int32   `json:"serving"`
	Pending   *int32   `json:"pending"`
	Evicting  bool     `json:"evicting"`
}

// Cause is one link of a chain. Its time is nil before time zero.
type Cause struct {
	Seconds   *float64     `json:"t"`
	Component string       `json:"component"`
	Reason    trace.Reason `json:"reason"`
	Text      string       `json:"text"`

	at time.Duration
}

// Parts splits a time. The others add up to Seconds.
type Parts struct {
	Seconds    float64 `json:"seconds"`
	Detection  float64 `json:"detectionSeconds"`
	Toleration float64 `json:"tolerationSeconds"`
	Queueing   float64 `json:"queueingSeconds"`
	Scheduling float64 `json:"schedulingSeconds"`
	Startup    float64 `json:"startupSeconds"`
	Blocked    float64 `json:"blockedSeconds"`
}

func partsOf(split Split) Parts {
	of := func(phase Phase) float64 { return series.Seconds(split[phase]) }
	return Parts{
		series.Seconds(split.Total()), of(Detection), of(Toleration), of(Queueing),
		of(Scheduling), of(Startup), of(Blocked),
	}
}

// AccountFor is NewAccount for a name and a time that a user gave.
func AccountFor(run *outcome.Run, workload string, at time.Duration, settings Settings) (*Account, error) {
	index, err := run.FindWorkload(workload)
	if err != nil {
		return nil, err
	}
	if at < 0 || at > run.Duration {
		return nil, fmt.Errorf("%s is outside the run, which ends at %s; give an earlier time, or a longer duration", words.Exact(at), words.Exact(run.Duration))
	}
	return NewAccount(run, index, at, settings), nil
}

// NewAccount accounts for a workload from time zero up to a time.
func NewAccount(run *outcome.Run, workload int, at time.Duration, settings Settings) *Account {
	w, examiner, names := &run.Workloads[workload], NewExaminer(run, settings), run.ShortNames()
	state := StateAt(w, at)
	a := &Account{
		FormatVersion: 1, Scenario: run.Scenario, Karmada: run.Karmada, Seed: run.Seed, Workload: w.Name, Seconds: series.Seconds(at),
		Policy: settings.Policy(w.Name), Clusters: clustersOf(run, w, &state, at), Causes: []Cause{},
		Obstacles: append([]string{}, examiner.Obstacles(workload, at)...), Warnings: append([]trace.Warning{}, run.Warnings...),
		Downtime: partsOf(examiner.Split(workload, figure.Segment.Down, at)), Degraded: partsOf(examiner.Split(workload, figure.Segment.Degraded, at)),
		name: names[workload], placement: words.Placement(state.Scheduled, run.Clusters), at: at, plain: w.Plain,
	}
	for _, segment := range figure.Segments(run.Trace, w) {
		if segment.From <= at {
			a.Serving, a.Wanted = segment.Serving, segment.Wanted
		}
	}
	var placing *trace.Event
	for _, event := range examiner.EventsUpTo(workload, at) {
		switch event.Reason {
		case trace.PolicyClaimed, trace.PolicyPreempted:
			a.Policy = event.Detail
		case trace.PolicyReleased, trace.NoPolicy:
			a.Policy = ""
		case trace.Scheduled, trace.Evicted, trace.Descheduled, trace.DependencyBound:
			placing = event
		case trace.ScheduleFailed:
			// A retry that fails for the same reason is no news.
			if placing == nil || placing.Reason != trace.ScheduleFailed || placing.Detail != event.Detail {
				placing = event
			}
		}
	}
	if placing != nil {
		a.Decision = placing.Decision
		for _, event := range examiner.Chain(placing) {
			a.Causes = append(a.Causes, causeOf(run, event, int32(workload), names))
		}
	}
	return a
}

func causeOf(run *outcome.Run, event *trace.Event, workload int32, names []string) Cause {
	cause := Cause{Component: event.Component, Reason: event.Reason, Text: words.Event(run.Trace, event), at: event.At}
	if event.Workload != workload {
		cause.Text = words.NewWording(run.Trace).Sentence(event, names)
	}
	if event.At < 0 && event.Component == "export" {
		cause.Text += ", as the export shows"
	}
	if event.At >= 0 {
		cause.Seconds = new(series.Seconds(event.At))
	}
	return cause
}

func clustersOf(run *outcome.Run, w *trace.Workload, state *State, at time.Duration) []Cluster {
	involved := make([]bool, len(run.Clusters))
	for _, change := range slices.Concat(w.Scheduled, w.Deployed, w.Evicting) {
		involved[change.Cluster] = involved[change.Cluster] || change.At <= at
	}
	clusters := []Cluster{}
	for i := range run.Clusters {
		entry := func(counts series.Counts) *int32 {
			if count, listed := counts.Of(int32(i)); listed {
				return &count
			}
			return nil
		}
		if c := &run.Clusters[i]; involved[i] {
			clusters = append(clusters, Cluster{
				c.Name, cmp.Or(series.ValueAt(c.State, at), trace.Up), series.ValueAt(c.Ready, at), append([]string{}, series.ValueAt(c.Taints, at)...),
				entry(state.Scheduled), entry(state.Deployed), entry(state.Serving), entry(state.Pending), entry(state.Evicting) != nil,
			})
		}
	}
	return clusters
}
