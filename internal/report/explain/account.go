package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// Account is an explanation, as its JSON has it.
type Account struct {
	FormatVersion int    `json:"formatVersion"`
	Scenario      string `json:"scenario"`
	Karmada       string `json:"karmada"`
	Seed          uint64 `json:"seed"`
	Workload      string `json:"workload"`
	// Workloads is set in place of Workload in an account of several, whose counts and times are sums. Worst is the one that was down longest.
	Workloads []string `json:"workloads,omitempty"`
	Worst     string   `json:"worst,omitempty"`
	Seconds   float64  `json:"t"`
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
	Obstacles []string `json:"obstacles"`
	// Missing tells of the longest times in which an object without pods was not where it was needed.
	Missing []string `json:"missing,omitempty"`
	// Overruled lists the rules that lose to others, and the bugs of the release that have struck.
	Overruled []string `json:"overruled"`
	Downtime  Parts    `json:"downtime"`
	Degraded  Parts    `json:"degraded"`
	// Limits divides the same time by what limited it, and Bottleneck words the first.
	Limits     []Limit `json:"limits"`
	Bottleneck string  `json:"bottleneck"`
	// Cures is nil unless they were played, which is over the whole run.
	*Cures
	Warnings []trace.Warning `json:"warnings"`

	name, placement string
	at              time.Duration
	plain           bool
	harmed          int
	worst           Harm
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

func partsOf(split [phaseCount]time.Duration) Parts {
	var total time.Duration
	for _, part := range split {
		total += part
	}
	of := func(phase Phase) float64 { return series.Seconds(split[phase]) }
	return Parts{series.Seconds(total), of(Detection), of(Toleration), of(Queueing), of(Scheduling), of(Startup), of(Blocked)}
}

// AccountFor accounts for a workload, by a name that a user gave, from time zero up to a time.
func AccountFor(run *outcome.Run, name string, at time.Duration, settings Settings) (*Account, error) {
	workload, err := run.FindWorkload(name)
	if err != nil {
		return nil, err
	}
	a, err := newAccount(run, at)
	if err != nil {
		return nil, err
	}
	h, names := New(run).historyOf(workload), run.ShortNames()
	a.Workload, a.Policy, a.name, a.plain = h.workload.Name, settings.Policy(h.workload.Name), names[workload], h.workload.Plain
	a.setLimits(h.engine, []int{workload})
	segments := figure.Segments(run.Trace, h.workload)
	a.Downtime = partsOf(h.timeByPhase(figure.Shortages(segments, figure.Segment.Down), at))
	a.Degraded = partsOf(h.timeByPhase(figure.Shortages(segments, figure.Segment.Degraded), at))
	now := segmentAt(segments, at)
	a.Serving, a.Wanted = now.Serving, now.Wanted
	a.Obstacles = append([]string{}, h.sentences(at, onMove, settings)...)
	a.Overruled = h.overruled()
	if h.workload.Plain {
		for _, gap := range h.engine.ofObject(h.index) {
			if gap.To <= at {
				a.Missing = append(a.Missing, strings.TrimSuffix("it "+gap.What+": "+gap.Why, ": "))
			}
		}
	}
	a.Clusters, a.placement = h.clustersNow(), words.Placement(h.scheduled, run.Clusters)
	a.addCauses(h, names)
	return a, nil
}

func newAccount(run *outcome.Run, at time.Duration) (*Account, error) {
	if at < 0 || at > run.Duration {
		return nil, fmt.Errorf("%s is outside the run, which ends at %s; give an earlier time, or a longer duration",
			words.Exact(at), words.Exact(run.Duration))
	}
	return &Account{
		FormatVersion: 1, Scenario: run.Scenario, Karmada: run.Karmada, Seed: run.Seed, Seconds: series.Seconds(at),
		Clusters: []Cluster{}, Causes: []Cause{}, Obstacles: []string{}, Overruled: []string{}, Warnings: append([]trace.Warning{}, run.Warnings...), at: at,
	}, nil
}

func (a *Account) setLimits(e *Engine, workloads []int) {
	a.Limits = e.limitsOf(workloads, figure.Segment.Degraded, a.at)
	a.Bottleneck = Bottleneck(a.Limits)
}

// StaysAway reports whether the workload could be in a cluster that Karmada does not take it back to.
func (a *Account) StaysAway(settings Settings) bool {
	return slices.ContainsFunc(a.Clusters, func(c Cluster) bool {
		if c.Scheduled != nil {
			return len(settings.OnBackup(a.Workload, c.Cluster)) > 0 && !slices.ContainsFunc(a.Clusters, func(c Cluster) bool { return !c.Ready })
		}
		return c.State == trace.Up && c.Ready && len(c.Taints) == 0 && len(settings.OnReturn(a.Workload, c.Cluster)) > 0
	})
}

// addCauses follows the workload's policy, and the chain behind its last placement.
func (a *Account) addCauses(h *history, names []string) {
	var placing *trace.Event
	for _, event := range h.engine.Events(h.index, math.MinInt64, a.at) {
		switch event.Reason {
		case trace.PolicyClaimed, trace.PolicyPreempted:
			a.Policy = event.Detail
		case trace.PolicyReleased, trace.NoPolicy:
			a.Policy = ""
		case trace.Scheduled, trace.Evicted, trace.Descheduled, trace.DependencyBound:
			placing = event
		case trace.ScheduleFailed:
			// A retry that fails in the same words is no news.
			if placing == nil || placing.Reason != trace.ScheduleFailed || placing.Detail != event.Detail {
				placing = event
			}
		default:
		}
	}
	if placing != nil {
		a.Decision = placing.Decision
	}
	for event := range h.engine.chain(placing) {
		// The manifests are applied one after another, which makes none the cause of the next.
		if event.At >= 0 || event.Reason != trace.ObjectApplied || event.Workload == trace.None || int(event.Workload) == h.index {
			a.Causes = append(a.Causes, causeOf(h.run, event, int32(h.index), names))
		}
	}
	slices.Reverse(a.Causes)
}

func causeOf(run *outcome.Run, event *trace.Event, workload int32, names []string) Cause {
	cause := Cause{Component: event.Component, Reason: event.Reason, Text: words.Event(run.Trace, event), at: event.At}
	if event.Workload != workload && event.Reason != trace.ObjectApplied {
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

func (h *history) clustersNow() []Cluster {
	evicting := series.At(h.workload.Evicting, h.at)
	involved := make([]bool, len(h.run.Clusters))
	for _, c := range slices.Concat(h.changes.scheduled.upTo(h.at), h.changes.deployed.upTo(h.at), h.changes.evicting.upTo(h.at)) {
		involved[c.Cluster] = true
	}
	clusters := []Cluster{}
	for i := range h.run.Clusters {
		entry := func(counts series.Counts) *int32 {
			if count, listed := counts.Of(int32(i)); listed {
				return &count
			}
			return nil
		}
		if c := &h.run.Clusters[i]; involved[i] {
			clusters = append(clusters, Cluster{
				Cluster: c.Name, State: cmp.Or(series.ValueAt(c.State, h.at), trace.Up),
				Ready: series.ValueAt(c.Ready, h.at), Taints: append([]string{}, series.ValueAt(c.Taints, h.at)...),
				Scheduled: entry(h.scheduled), Deployed: entry(h.deployed), Serving: entry(h.serving), Pending: entry(h.pending),
				Evicting: evicting.Has(int32(i)),
			})
		}
	}
	return clusters
}
