// Package resultfile writes a run for other programs: as JSON, as CSV and as a Perfetto trace.
// It reads the JSON back, and recordings too.
package resultfile

import (
	"io"
	"strconv"
	"strings"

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
	w.figures(&run.Figures.Totals)
	w.raw("}")
	w.worst()
	w.lines("expectations", len(run.Expectations), func(i int) { marshal(&w.encoder, &run.Expectations[i]) })
	w.lines("warnings", len(run.Warnings), func(i int) { marshal(&w.encoder, run.Warnings[i]) })
	w.lines("steps", len(run.Steps), w.step)
	w.lines("workloads", len(run.Workloads), w.workload)
	w.lines("clusters", len(run.Clusters), w.cluster)
	w.lines("groups", len(run.Groups), w.group)
	if len(run.Events) > 0 {
		w.lines("events", len(run.Events), w.event)
	}
	w.raw("\n}\n")
	w.flush()
	return w.err
}

func (w *writer) header() {
	w.raw("{\n  \"formatVersion\": " + strconv.Itoa(FormatVersion) + ",\n  \"scenario\": ")
	w.text(w.run.Scenario)
	if w.run.Description != "" {
		w.raw(",\n  \"description\": ")
		w.text(w.run.Description)
	}
	w.raw(",\n  \"karmada\": ")
	w.text(w.run.Karmada)
	w.raw(",\n  \"proposals\": ")
	w.texts(w.run.Proposals)
	if !w.run.Recorded {
		w.raw(",\n  \"seed\": " + strconv.FormatUint(w.run.Seed, 10) + ",\n  \"settled\": ")
		w.boolean(w.run.Settled)
	}
	w.raw(",\n  \"durationSeconds\": ")
	w.seconds(w.run.Duration)
}

// figureKeys holds the text before each figure, which opens and closes the objects that dotted names ask for.
var figureKeys, figuresEnd = func() (keys []string, end string) {
	open, separator := "", ""
	for _, f := range figure.All {
		group, name, nested := strings.Cut(f.Name, ".")
		if !nested {
			group, name = "", f.Name
		}
		key := separator
		if group != open {
			key, end = end+key, ""
			if nested {
				key, end = key+`"`+group+`": {`, "}"
			}
		}
		keys = append(keys, key+`"`+name+`": `)
		open, separator = group, ", "
	}
	return keys, end
}()

func (w *writer) figures(set *figure.Set) {
	for i := range figure.All {
		w.raw(figureKeys[i])
		w.number(figure.All[i].Of(set))
	}
	w.raw(figuresEnd)
}

func (w *writer) worst() {
	w.raw(",\n  \"worst\": {")
	for i, f := range figure.All {
		if worst := w.run.Figures.Worst(w.run.Trace, f); worst != trace.None {
			w.comma(i)
			w.text(f.Name)
			w.raw(": ")
			w.text(w.run.Workloads[worst].Name)
		}
	}
	w.raw("}")
}

func (w *writer) step(i int) {
	step := &w.run.Steps[i]
	w.raw(`{"t": `)
	w.seconds(step.At)
	w.raw(`, "step": `)
	w.text(step.Text)
	w.eventID(`, "event": `, step.Event)
	w.raw("}")
}

func (w *writer) eventID(key string, id trace.EventID) {
	if w.run.Event(id) != nil {
		w.raw(key)
		w.integer(int64(id))
	}
}

func (w *writer) workload(i int) {
	workload := &w.run.Workloads[i]
	w.raw("{\n      \"workload\": ")
	w.text(workload.Name)
	if workload.Plain {
		w.raw(`, "plain": true`)
	}
	w.raw(nextField)
	w.figures(&w.run.Figures.Workloads[i])
	writePoints(w, "replicas", series.Values(workload.Replicas), func(n int32) { w.integer(int64(n)) })
	w.snapshots("scheduled", series.Listed(workload.Scheduled), w.counts)
	w.snapshots("deployed", series.Listed(workload.Deployed), w.counts)
	w.snapshots("serving", series.Pods(workload.Serving), w.counts)
	w.snapshots("pending", series.Pods(workload.Pending), w.counts)
	w.snapshots("evicting", series.Listed(workload.Evicting), func(c series.Counts) { w.texts(series.Names(c, w.run.Clusters)) })
	if len(workload.Finished) > 0 {
		w.snapshots("finished", series.Listed(workload.Finished), w.counts)
	}
	if len(workload.Loads) > 0 {
		w.loads(workload)
	}
	w.raw("\n    }")
}

func (w *writer) cluster(i int) {
	cluster := &w.run.Clusters[i]
	w.raw("{\n      \"cluster\": ")
	w.text(cluster.Name)
	if len(cluster.State) > 0 {
		writePoints(w, "state", series.States(cluster), w.text)
	}
	writePoints(w, "ready", series.Values(cluster.Ready), w.boolean)
	writePoints(w, "taints", series.Lists(cluster.Taints), w.texts)
	w.raw("\n    }")
}

func (w *writer) group(i int) {
	group := &w.run.Groups[i]
	w.raw(`{"group": `)
	w.text(group.Name)
	w.raw(`, "workloads": [`)
	for j, member := range group.Workloads {
		w.comma(j)
		w.text(w.run.Workloads[member].Name)
	}
	w.raw(`], "apartSeconds": `)
	w.number(w.run.Figures.ApartSeconds[i])
	w.raw("}")
}

func (w *writer) event(i int) {
	event := &w.run.Events[i]
	w.raw(`{"id": `)
	w.integer(int64(i + 1))
	w.raw(`, "t": `)
	w.seconds(event.At)
	if event.Began != event.At {
		w.raw(`, "began": `)
		w.seconds(event.Began)
	}
	w.eventID(`, "cause": `, event.Cause)
	w.optionalText(`, "component": `, event.Component)
	w.optionalText(`, "reason": `, string(event.Reason))
	if event.Workload != trace.None {
		w.optionalText(`, "workload": `, w.run.Workloads[event.Workload].Name)
	}
	if event.Cluster != trace.None {
		w.optionalText(`, "cluster": `, w.run.Clusters[event.Cluster].Name)
	}
	if event.From != 0 || event.To != 0 {
		w.raw(`, "from": `)
		w.integer(int64(event.From))
		w.raw(`, "to": `)
		w.integer(int64(event.To))
	}
	w.optionalText(`, "detail": `, event.Detail)
	w.optionalText(`, "fact": `, event.Fact.String())
	if event.About != nil {
		w.raw(`, "about": `)
		marshal(&w.encoder, event.About)
	}
	if event.Decision != nil {
		w.raw(`, "decision": `)
		marshal(&w.encoder, event.Decision)
	}
	w.raw("}")
}

func (w *writer) optionalText(key, value string) {
	if value != "" {
		w.raw(key)
		w.text(value)
	}
}
