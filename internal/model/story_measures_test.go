package model_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/model/trace"
)

// measure reads something off a run.
type measure struct {
	// form lists its arguments: "?" marks one that may be left out. All but reason, workload and state follow their keyword.
	form string
	of   func(*storyRun, arguments) []string
}

const (
	ofEvents = "reason workload? in?"
	ofCounts = "workload in? at?"
)

// measures is what a story can ask of a run, beside the totals of the figures, such as churn.excess.
var measures = map[string]measure{
	// Events, as in first(Evicted web in a), times(TaintAdded in a) or count(Autoscaled).
	"count":      {ofEvents, func(r *storyRun, a arguments) []string { return spell(len(r.eventsFor(a))) }},
	"times":      {ofEvents, eventTimes},
	"first":      {ofEvents, eventTimes},
	"last":       {ofEvents, eventTimes},
	"only":       {ofEvents, eventTimes}, // the time of the one such event
	"began":      {ofEvents, eachEvent(func(e trace.Event) string { return spell(e.Began.Seconds())[0] })},
	"details":    {ofEvents, eachEvent(func(e trace.Event) string { return e.Detail })},
	"facts":      {ofEvents, eachEvent(func(e trace.Event) string { return e.Fact.String() })},
	"components": {ofEvents, eachEvent(func(e trace.Event) string { return e.Component })},

	// A workload's counts by cluster, or its count in one, as in serving(web in b at ended). The default is at the end.
	"scheduled": {ofCounts, countsOf(func(w *trace.Workload) []trace.Change { return w.Scheduled })},
	"deployed":  {ofCounts, countsOf(func(w *trace.Workload) []trace.Change { return w.Deployed })},
	"serving":   {ofCounts, countsOf(func(w *trace.Workload) []trace.Change { return w.Serving })},
	// The clusters that have a copy.
	"copies": {"workload at?", func(r *storyRun, a arguments) []string {
		return slices.Sorted(maps.Keys(r.countsAt(r.series(a.workload).Deployed, a.at)))
	}},
	// When spec.clusters last changed.
	"placed": {"workload", func(r *storyRun, a arguments) []string {
		changes := r.series(a.workload).Scheduled
		if len(changes) == 0 {
			return nil
		}
		return spell(changes[len(changes)-1].At.Seconds())
	}},

	// Each value that a series took in turn, and when. The last four are of the workload's first metric.
	"replicas":     {"workload", func(r *storyRun, a arguments) []string { return valuesOf(r.series(a.workload).Replicas) }},
	"replicaTimes": {"workload", func(r *storyRun, a arguments) []string { return timesOf(r.series(a.workload).Replicas) }},
	"demand":       {"workload", ofLoad(func(l trace.Load) []string { return valuesOf(l.Demand) })},
	"demandTimes":  {"workload", ofLoad(func(l trace.Load) []string { return timesOf(l.Demand) })},
	"podRequest":   {"workload", ofLoad(func(l trace.Load) []string { return pointsOf(l.Request) })},
	"podTarget":    {"workload", ofLoad(func(l trace.Load) []string { return pointsOf(l.Target) })},

	// The part of the run for which a cluster was not up, and how often it entered a state.
	"shareDown": {"in", func(r *storyRun, a arguments) []string { return spell(r.shareDown(a.cluster)) }},
	"outages": {"state in", func(r *storyRun, a arguments) []string {
		states := slices.Clone(r.cluster(a.cluster).State)
		return spell(len(slices.DeleteFunc(states, func(p trace.Point[string]) bool { return p.Value != a.state })))
	}},

	// The whole run. Warnings are codes, and messages their words.
	"duration":  {"", func(r *storyRun, _ arguments) []string { return spell(r.Duration.Seconds()) }},
	"proposals": {"", func(r *storyRun, _ arguments) []string { return r.Proposals }},
	"warnings":  {"", func(r *storyRun, _ arguments) []string { return r.warningCodes() }},
	"messages": {"", func(r *storyRun, _ arguments) []string {
		return mapped(r.Warnings, func(w trace.Warning) string { return w.Message })
	}},
	"stepTimes": {"", func(r *storyRun, _ arguments) []string {
		return spell(mapped(r.Steps, func(s trace.Step) float64 { return s.At.Seconds() })...)
	}},
	"requests": {"by", func(r *storyRun, a arguments) []string { return spell(len(r.requestsOf(a.component))) }},
	// Every change of every series, to hold against that of another case.
	"outcome": {"", func(r *storyRun, _ arguments) []string { return r.outcome() }},
}

type arguments struct {
	reason                              trace.Reason
	workload, cluster, component, state string
	at                                  float64
}

func (r *storyRun) measure(ofCase, name, argumentText string) ([]string, error) {
	if ofCase != "" {
		r.measured++
		other := r.earlier[runKey{ofCase, r.key.choice, r.key.seed}]
		if other == nil {
			return nil, fmt.Errorf("no earlier case %q was played with this seed and these values of each", ofCase)
		}
		return other.measure("", name, argumentText)
	}
	if let := r.lets[name]; let != nil && argumentText == "" {
		return let(r)
	}
	r.measured++
	if total, known := figure.Named(name); known && argumentText == "" {
		totals := figure.Measure(r.Trace).Totals
		return spell(total.Of(&totals)), nil
	}
	m, known := measures[name]
	if !known {
		return nil, fmt.Errorf("%s is no measure and no let", name)
	}
	a, err := r.parseArguments(m.form, strings.Fields(argumentText))
	if err != nil {
		return nil, fmt.Errorf("%s(%s): %w", name, m.form, err)
	}
	switch items := m.of(r, a); {
	case name == "only" && len(items) != 1:
		return nil, fmt.Errorf("%s happens at %v, and not just once", argumentText, items)
	case (name == "first" || name == "last") && len(items) == 0:
		return nil, fmt.Errorf("%s never happens", argumentText)
	case name == "first":
		return items[:1], nil
	case name == "last":
		return items[len(items)-1:], nil
	default:
		return items, nil
	}
}

func (r *storyRun) parseArguments(form string, words []string) (arguments, error) {
	keywords := []string{"in", "at", "by"}
	given := map[string]string{}
	for part := range strings.FieldsSeq(form) {
		name, optional := strings.CutSuffix(part, "?")
		switch isKeyword := slices.Contains(keywords, name); {
		case isKeyword && len(words) > 1 && words[0] == name:
			given[name], words = words[1], words[2:]
		case !isKeyword && len(words) > 0 && !slices.Contains(keywords, words[0]):
			given[name], words = words[0], words[1:]
		case !optional:
			return arguments{}, fmt.Errorf("%q is missing", name)
		}
	}
	a := arguments{
		reason: trace.Reason(given["reason"]), workload: given["workload"], cluster: given["in"],
		component: given["by"], state: given["state"], at: theEnd,
	}
	reasons, err := knownReasons()
	switch {
	case err != nil:
		return a, err
	case len(words) > 0:
		return a, fmt.Errorf("%q is left over", words)
	case a.reason != "" && !reasons[a.reason]:
		return a, fmt.Errorf("no event has the reason %s", a.reason)
	case a.state != "" && !slices.Contains([]string{trace.Up, trace.Failed, trace.Disconnected}, a.state):
		return a, fmt.Errorf("no cluster has the state %s", a.state)
	case a.workload != "" && r.workload(a.workload) == trace.None:
		return a, fmt.Errorf("no workload is named %s, or several are", a.workload)
	case a.cluster != "" && r.cluster(a.cluster) == nil:
		return a, fmt.Errorf("there is no cluster %s", a.cluster)
	case given["at"] == "":
		return a, nil
	}
	at, err := parseTerm(given["at"])
	if err == nil {
		a.at, err = r.number(at)
	}
	return a, err
}

// knownReasons keeps a misspelt reason from passing for one that never occurs. Only the source lists a type's constants.
var knownReasons = sync.OnceValues(func() (map[trace.Reason]bool, error) {
	paths, err := filepath.Glob("../../model/trace/*.go")
	if err != nil {
		return nil, err
	}
	reasons := map[trace.Reason]bool{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if constant, ok := node.(*ast.ValueSpec); ok && fmt.Sprint(constant.Type) == "Reason" {
				reasons[trace.Reason(constant.Names[0].Name)] = true
			}
		}
	}
	return reasons, nil
})

func (r *storyRun) eventsFor(a arguments) []trace.Event {
	return r.eventsOf(a.workload, a.cluster, a.reason)
}

func eachEvent(read func(trace.Event) string) func(*storyRun, arguments) []string {
	return func(r *storyRun, a arguments) []string { return mapped(r.eventsFor(a), read) }
}

var eventTimes = eachEvent(func(e trace.Event) string { return spell(e.At.Seconds())[0] })

func countsOf(series func(*trace.Workload) []trace.Change) func(*storyRun, arguments) []string {
	return func(r *storyRun, a arguments) []string {
		counts := r.countsAt(series(r.series(a.workload)), a.at)
		if a.cluster != "" {
			return spell(counts[a.cluster])
		}
		return spellCounts(counts)
	}
}

func ofLoad(read func(trace.Load) []string) func(*storyRun, arguments) []string {
	return func(r *storyRun, a arguments) []string {
		if loads := r.series(a.workload).Loads; len(loads) > 0 {
			return read(loads[0])
		}
		return nil
	}
}

func valuesOf[V int32 | int64](points []trace.Point[V]) []string {
	return spell(mapped(points, func(p trace.Point[V]) V { return p.Value })...)
}

func timesOf[V int32 | int64](points []trace.Point[V]) []string {
	return spell(mapped(points, func(p trace.Point[V]) float64 { return p.At.Seconds() })...)
}

func pointsOf(points []trace.Point[int64]) []string {
	return mapped(points, func(p trace.Point[int64]) string { return fmt.Sprintf("%d from %v", p.Value, p.At) })
}
