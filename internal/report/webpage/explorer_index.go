package webpage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// total stands in for a workload's index, for the sum of them all.
const total = -2

// text is shown as it is, so it is made printable on its way out.
type text string

func (t text) MarshalText() ([]byte, error) { return []byte(document.Printable(string(t))), nil }

// index is what the page needs before any workload is picked.
type index struct {
	TicksPerSecond int64     `json:"ticksPerSecond"`
	Duration       int64     `json:"duration"`
	Steps          []mark    `json:"steps"`
	Clusters       []cluster `json:"clusters"`
	FigureLabels   []string  `json:"figureLabels"`
	// Workloads has the total, if there are several, and then the worst first.
	Workloads []entry `json:"workloads"`
	// SharedLog has the events that belong to no workload.
	SharedLog *place `json:"sharedLog,omitempty"`
	// First is the entry to show first, Window the times, in seconds, and Event the one to choose.
	First  int           `json:"first"`
	Window [2]float64    `json:"window"`
	Event  trace.EventID `json:"event,omitempty"`
}

// mark is a step, or a lane's value from a time on.
type mark struct {
	At    int64         `json:"at"`
	Text  text          `json:"text"`
	Style string        `json:"style,omitempty"`
	Cause trace.EventID `json:"cause,omitempty"`
}

type cluster struct {
	Name     text   `json:"name"`
	Troubled bool   `json:"troubled"`
	Lanes    []lane `json:"lanes"`
}

type lane struct {
	Name  string `json:"name"`
	Marks []mark `json:"marks"`
}

type entry struct {
	Name     text `json:"name"`
	FullName text `json:"fullName"`
	// Badges begin with the words by which the search finds them.
	Badges   []string `json:"badges"`
	Tone     string   `json:"tone"`
	Figures  []string `json:"figures,omitempty"`
	Chart    *place   `json:"chart,omitempty"`
	Log      *place   `json:"log,omitempty"`
	workload int
}

func (b *packer) index(order []int, focus explorerFocus) *index {
	run := b.run
	x := &index{
		TicksPerSecond: b.ticks(time.Second), Duration: b.ticks(run.Duration), Window: [2]float64{focus.FromSeconds, focus.ToSeconds},
		Steps: []mark{}, Clusters: []cluster{}, Workloads: []entry{}, Event: focus.Event,
	}
	for _, step := range run.Steps {
		x.Steps = append(x.Steps, mark{At: b.ticks(step.At), Text: text(step.Text), Cause: step.Event})
	}
	troubled, _ := run.Troubled(len(run.Clusters))
	for i := range run.Clusters {
		c := &run.Clusters[i]
		added := cluster{Name: text(c.Name), Troubled: slices.Contains(troubled, c), Lanes: []lane{}}
		if run.Shows(int32(i)) {
			added.Lanes = b.lanes(c)
		}
		x.Clusters = append(x.Clusters, added)
	}
	figures := run.Figures.Shown(run.Trace)
	for _, f := range figures {
		x.FigureLabels = append(x.FigureLabels, f.Label)
	}
	withPods := 0
	for _, i := range order {
		w := &run.Workloads[i]
		e := entry{Name: text(b.names[i]), FullName: text(w.Name), workload: i}
		if w.Plain {
			e.Badges, e.Tone = []string{"no pods"}, "faint"
		} else {
			withPods++
			e.describe(figures, &run.Figures.Workloads[i], run.Workloads[i:i+1])
		}
		x.Workloads = append(x.Workloads, e)
	}
	if withPods > 1 {
		e := entry{Name: text(fmt.Sprintf("All %d workloads", withPods)), workload: total}
		e.describe(figures, &run.Figures.Totals, run.Workloads)
		e.Badges, e.Tone = []string{"total"}, "faint"
		for i, f := range figures {
			e.Figures[i] += ofOne(f)
		}
		x.Workloads = slices.Insert(x.Workloads, 0, e)
		x.First = 1
	}
	if i := slices.IndexFunc(x.Workloads, func(e entry) bool { return string(e.FullName) == focus.Workload }); i >= 0 && focus.Workload != "" {
		x.First = i
	}
	return x
}

func (e *entry) describe(figures []figure.Figure, set *figure.Set, of []trace.Workload) {
	for _, f := range figures {
		text := "-"
		if f.AppliesTo(of) {
			text = words.Figure(f.Unit, f.Of(set))
		}
		e.Figures = append(e.Figures, text)
	}
	// The gravest comes first, and gives the tone.
	add := func(tone document.Tone, badge string) {
		e.Badges, e.Tone = append(e.Badges, badge), cmp.Or(e.Tone, tone.Class())
	}
	if set.DowntimeSeconds > 0 {
		add(document.Bad, "down "+words.Seconds(set.DowntimeSeconds))
	}
	if figure.Never(set.RecoverySeconds) {
		add(document.Bad, "not recovered")
	}
	if set.FailedRequests > 0 {
		add(document.Bad, "failed requests "+words.Number(set.FailedRequests))
	}
	if set.DegradedSeconds > set.DowntimeSeconds {
		add(document.Caution, "degraded "+words.Seconds(set.DegradedSeconds))
	}
	if set.Churn.Excess > 0 {
		add(document.Caution, fmt.Sprint("excess churn ", set.Churn.Excess))
	}
	if figure.Uncounted(set) && set.MinServing == 0 {
		add(document.Caution, "at times no pod served")
	}
	if e.Badges == nil {
		add(document.Faint, "no downtime")
	}
}

const ofOneNote = "A figure marked lowest or highest is that of a single workload, and no sum."

// ofOne follows a total that is no sum.
func ofOne(f figure.Figure) string {
	switch {
	case !f.OfOne:
		return ""
	case f.LowerIsWorse:
		return " (lowest)"
	}
	return " (highest)"
}

func (b *packer) lanes(c *trace.Cluster) (lanes []lane) {
	var truth, belief, taints []mark
	for point := range series.States(c) {
		style := map[string]string{trace.Failed: "failed", trace.Disconnected: "cut"}[point.Value]
		truth = append(truth, mark{b.ticks(point.At), text(point.Value), style, point.Cause})
	}
	for point := range series.Values(c.Ready) {
		added := mark{b.ticks(point.At), "Ready", "", point.Cause}
		if !point.Value {
			added.Text, added.Style = "not Ready", "unready"
		}
		belief = append(belief, added)
	}
	for point := range series.Lists(c.Taints) {
		var short []string
		for _, taint := range point.Value {
			short = append(short, words.Taint(taint))
		}
		added := mark{b.ticks(point.At), text(strings.Join(short, ", ")), "tainted", point.Cause}
		if short == nil {
			added.Text, added.Style = "none", "empty"
		}
		taints = append(taints, added)
	}
	if len(truth) > 1 || truth[0].Text != "" {
		lanes = append(lanes, lane{"real", truth})
	}
	lanes = append(lanes, lane{"believed", belief})
	if len(taints) > 1 || taints[0].Style == "tainted" {
		lanes = append(lanes, lane{"taints", taints})
	}
	return lanes
}
