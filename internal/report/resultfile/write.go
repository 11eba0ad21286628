// Package resultfile writes a run for other programs: as JSON, as CSV and as a Perfetto trace.
// It reads the JSON back, and recordings too.
package resultfile

import (
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// FormatVersion is the version that WriteJSON writes, and the newest that Read accepts.
const FormatVersion = 1

// nextField starts a field of a workload or a cluster on a line of its own.
const nextField = ",\n      "

type writer struct {
	encoder
	run *outcome.Run
	// keys holds each cluster's name, ready to be the key of an object.
	keys []string
}

// WriteJSON streams a run as JSON, with one series to a line.
func WriteJSON(out io.Writer, run *outcome.Run) error {
	w := &writer{encoder: encoder{out: out}, run: run}
	for i := range run.Clusters {
		var key encoder
		key.text(run.Clusters[i].Name)
		w.keys = append(w.keys, string(key.buffer)+": ")
	}
	w.header()
	w.raw(",\n  \"totals\": {")
	w.figures(&run.Figures.Totals, run.Workloads)
	w.raw("}")
	w.worst()
	w.lines("expectations", len(run.Expectations), func(i int) { marshal(&w.encoder, &run.Expectations[i]) })
	w.lines("warnings", len(run.Warnings), func(i int) { marshal(&w.encoder, run.Warnings[i]) })
	w.lines("steps", len(run.Steps), w.step)
	if turns := figure.Turns(run.Trace); len(turns) > 0 {
		w.lines("turns", len(turns), func(i int) { marshal(&w.encoder, &turns[i]) })
	}
	w.lines("workloads", len(run.Workloads), w.workload)
	w.lines("clusters", len(run.Clusters), w.cluster)
	w.lines("groups", len(run.Groups), w.group)
	if len(run.Events) > 0 {
		w.lines("events", len(run.Events), w.event)
	}
	if len(run.Holds) > 0 {
		w.lines("holds", len(run.Holds), w.hold)
	}
	w.raw("\n}\n")
	w.flush()
	return w.err
}

func (w *writer) header() {
	w.raw("{\n  \"formatVersion\": " + strconv.Itoa(FormatVersion) + ",\n  \"scenario\": ").text(w.run.Scenario)
	if w.run.Description != "" {
		w.raw(",\n  \"description\": ").text(w.run.Description)
	}
	w.raw(",\n  \"karmada\": ").text(w.run.Karmada)
	w.raw(",\n  \"proposals\": ").texts(w.run.Proposals)
	if len(w.run.Extensions) > 0 {
		w.raw(",\n  \"extensions\": ").texts(w.run.Extensions)
	}
	if !w.run.Recorded {
		w.raw(",\n  \"seed\": " + strconv.FormatUint(w.run.Seed, 10) + ",\n  \"settled\": ").boolean(w.run.Settled)
	}
	w.raw(",\n  \"durationSeconds\": ").seconds(w.run.Duration)
}

// figures puts those with dotted names into objects of their own.
func (w *writer) figures(set *figure.Set, of []trace.Workload) {
	open := ""
	for i := range figure.All {
		if !figure.All[i].AppliesTo(of) {
			continue
		}
		group, name, nested := strings.Cut(figure.All[i].Name, ".")
		if !nested {
			group, name = "", group
		}
		if open != "" && group != open {
			w.raw("}")
		}
		w.comma(i)
		if nested && group != open {
			w.raw(`"`).raw(group).raw(`": {`)
		}
		w.raw(`"`).raw(name).raw(`": `).number(figure.All[i].Of(set))
		open = group
	}
	if open != "" {
		w.raw("}")
	}
}

func (w *writer) worst() {
	w.raw(",\n  \"worst\": {")
	for i, f := range figure.All {
		if worst := w.run.Figures.Worst(w.run.Trace, f); worst != trace.None {
			w.comma(i).text(f.Name)
			w.raw(": ").text(w.run.Workloads[worst].Name)
		}
	}
	w.raw("}")
}

func (w *writer) step(i int) {
	step := &w.run.Steps[i]
	w.raw(`{"t": `).seconds(step.At)
	w.raw(`, "step": `).text(step.Text)
	if step.Turn != "" {
		w.raw(`, "turn": `).text(step.Turn)
	}
	w.eventID(`, "event": `, step.Event)
	w.raw("}")
}

func (w *writer) eventID(key string, id trace.EventID) {
	if w.run.Event(id) != nil {
		w.raw(key).integer(int64(id))
	}
}

func (w *writer) workload(i int) {
	workload := &w.run.Workloads[i]
	w.raw("{\n      \"workload\": ").text(workload.Name)
	if workload.Plain {
		w.raw(`, "plain": true`)
	}
	if len(workload.Labels) > 0 {
		marshal(w.raw(`, "labels": `), &workload.Labels)
	}
	if len(workload.Services) > 0 {
		marshal(w.raw(`, "services": `), &workload.Services)
	}
	w.raw(nextField)
	w.figures(&w.run.Figures.Workloads[i], w.run.Workloads[i:i+1])
	writePoints(w, "replicas", series.Values(workload.Replicas), func(n int32) { w.integer(int64(n)) })
	w.snapshots("scheduled", series.Listed(workload.Scheduled), w.counts)
	w.snapshots("deployed", series.Listed(workload.Deployed), w.counts)
	w.snapshots("serving", series.Pods(workload.Serving), w.counts)
	if workload.ServingNewest != nil {
		w.snapshots("servingNewest", series.Pods(workload.ServingNewest), w.counts)
	}
	if len(workload.ReportedReady) > 0 {
		writePoints(w, "reportedReady", series.Values(workload.ReportedReady), func(n int32) { w.integer(int64(n)) })
	}
	w.snapshots("pending", series.Pods(workload.Pending), w.counts)
	w.snapshots("evicting", series.Listed(workload.Evicting), func(c series.Counts) { w.texts(series.Names(c, w.run.Clusters)) })
	if len(workload.Finished) > 0 {
		w.snapshots("finished", series.Listed(workload.Finished), w.counts)
	}
	if len(workload.Loads) > 0 {
		w.loads(workload)
	}
	w.traffic(workload.Traffic)
	w.raw("\n    }")
}

func (w *writer) cluster(i int) {
	cluster := &w.run.Clusters[i]
	w.raw("{\n      \"cluster\": ").text(cluster.Name)
	if len(cluster.State) > 0 {
		writePoints(w, "state", series.States(cluster), w.text)
	}
	writePoints(w, "ready", series.Values(cluster.Ready), w.boolean)
	writePoints(w, "taints", series.Lists(cluster.Taints), w.texts)
	w.raw("\n    }")
}

func (w *writer) group(i int) {
	group := &w.run.Groups[i]
	w.raw(`{"group": `).text(group.Name)
	w.raw(`, "workloads": [`)
	for j, member := range group.Workloads {
		w.comma(j).text(w.run.Workloads[member].Name)
	}
	w.raw(`], "apartSeconds": `).number(w.run.Figures.ApartSeconds[i])
	w.raw("}")
}

func (w *writer) event(i int) {
	event := &w.run.Events[i]
	w.raw(`{"id": `).integer(int64(i + 1))
	w.raw(`, "t": `).seconds(event.At)
	if event.Began != event.At {
		w.raw(`, "began": `).seconds(event.Began)
	}
	w.eventID(`, "cause": `, event.Cause)
	w.optionalText(`, "component": `, event.Component)
	w.optionalText(`, "reason": `, string(event.Reason))
	workload, cluster := namesOf(w.run, event)
	w.optionalText(`, "workload": `, workload)
	w.optionalText(`, "cluster": `, cluster)
	if event.From != 0 || event.To != 0 {
		w.raw(`, "from": `).integer(int64(event.From))
		w.raw(`, "to": `).integer(int64(event.To))
	}
	w.optionalText(`, "detail": `, event.Detail)
	w.optionalText(`, "fact": `, event.Fact.String())
	if event.About != nil {
		marshal(w.raw(`, "about": `), event.About)
	}
	if event.Decision != nil {
		marshal(w.raw(`, "decision": `), event.Decision)
	}
	w.raw("}")
}

// namesOf leaves a name empty if the event is not about a workload, or a cluster.
func namesOf(run *outcome.Run, event *trace.Event) (workload, cluster string) {
	if event.Workload != trace.None {
		workload = run.Workloads[event.Workload].Name
	}
	if event.Cluster != trace.None {
		cluster = run.Clusters[event.Cluster].Name
	}
	return workload, cluster
}

func (w *writer) optionalText(key, value string) {
	if value != "" {
		w.raw(key).text(value)
	}
}

func (w *writer) openSeries(name string) { w.raw(nextField + `"`).raw(name).raw(`": [`) }

func (w *writer) openPoint(at time.Duration) {
	if at > 0 {
		w.raw(", ")
	}
	w.raw(`{"t": `).seconds(at)
	w.raw(`, "value": `)
}

func (w *writer) closePoint(cause trace.EventID) {
	w.eventID(`, "cause": `, cause)
	w.raw("}").flushIfFull()
}

func writePoints[V bool | int32 | string | []string](w *writer, name string, points iter.Seq[trace.Point[V]], value func(V)) {
	w.openSeries(name)
	for point := range points {
		w.openPoint(point.At)
		value(point.Value)
		w.closePoint(point.Cause)
	}
	w.raw("]")
}

func (w *writer) snapshots(name string, points iter.Seq[series.Snapshot], value func(series.Counts)) {
	w.openSeries(name)
	for point := range points {
		w.openPoint(point.At)
		value(point.Counts)
		w.closePoint(point.Cause)
	}
	w.raw("]")
}

func (w *writer) counts(counts series.Counts) {
	w.raw("{")
	for i, entry := range counts {
		w.comma(i).raw(w.keys[entry.Cluster]).integer(int64(entry.Count))
	}
	w.raw("}")
}

func (w *writer) loads(workload *trace.Workload) {
	loads := series.Loads(workload)
	var demand, request, target [][]trace.Point[int64]
	for _, load := range loads {
		demand = append(demand, slices.Collect(series.Values(load.Demand)))
		request = append(request, slices.Collect(series.Values(load.Request)))
		target = append(target, slices.Collect(series.Values(load.Target)))
	}
	w.byMetric("demand", loads, demand, trace.None)
	w.byMetric("utilisation", loads, series.Utilisation(workload), trace.None)
	w.byMetric("podRequest", loads, request, 0)
	w.byMetric("podTarget", loads, target, 0)
}

// byMetric joins one series for each load into one whose values are keyed by metric.
func (w *writer) byMetric(name string, loads []trace.Load, all [][]trace.Point[int64], absent int64) {
	w.openSeries(name)
	for _, at := range series.Moments(all...) {
		w.openPoint(at)
		w.raw("{")
		written := 0
		for i, points := range all {
			if value := series.ValueAt(points, at); value != absent {
				w.comma(written).text(loads[i].Metric)
				w.raw(": ").fixed(value, 1e3)
				written++
			}
		}
		w.raw("}")
		w.closePoint(0)
	}
	w.raw("]")
}
