package resultfile

import (
	"io"
	"iter"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// The processes of the trace. Each workload is one more.
const (
	scenarioProcess = iota + 1
	componentsProcess
	firstWorkloadProcess
)

// The phases of the format that are used.
const (
	metadata  = "M"
	complete  = "X"
	counter   = "C"
	flowStart = "s"
	flowEnd   = "f"
)

// record is one entry of the format. Times are in microseconds.
type record struct {
	Phase    string `json:"ph"`
	Name     string `json:"name"`
	Category string `json:"cat,omitempty"`
	Process  int    `json:"pid"`
	Thread   int    `json:"tid"`
	At       int64  `json:"ts"`
	Length   int64  `json:"dur,omitempty"`
	Flow     int    `json:"id,omitempty"`
	Binding  string `json:"bp,omitempty"`
	Args     args   `json:"args,omitzero"`
}

type args struct {
	Name     string `json:"name,omitempty"`
	Workload string `json:"workload,omitempty"`
	Cluster  string `json:"cluster,omitempty"`
	What     string `json:"what,omitempty"`
	Count    *int32 `json:"count,omitempty"`
}

// place is where a slice was put.
type place struct {
	process, thread int
	at              int64
}

// track is a named row. Slices that overlap go on further threads of that name, as one thread can only nest them.
type track struct {
	process int
	name    string
}

type thread struct {
	id     int
	freeAt int64
}

type perfettoWriter struct {
	encoder
	separator string
	run       *outcome.Run
	tracks    map[track][]thread
	lastID    int
}

// WritePerfetto gives each component a track of its actions, joined by their causes, and each workload its counters.
func WritePerfetto(out io.Writer, run *outcome.Run) error {
	w := &perfettoWriter{encoder: encoder{out: out}, run: run, tracks: map[track][]thread{}}
	// Threads are numbered past the processes, because Perfetto takes one with a process's number for its main thread.
	w.lastID = firstWorkloadProcess + len(run.Workloads)
	w.raw(`{"displayTimeUnit": "ms", "traceEvents": [`)
	w.process(scenarioProcess, "Scenario "+run.Scenario)
	for _, step := range run.Steps {
		w.slice(scenarioProcess, "steps", step.Text, step.At, step.At, args{})
	}
	for i := range run.Clusters {
		if run.Shows(int32(i)) {
			w.cluster(&run.Clusters[i])
		}
	}
	w.events()
	for i := range run.Workloads {
		w.workload(firstWorkloadProcess+i, &run.Workloads[i])
	}
	w.raw("\n]}\n").flush()
	return w.err
}

func (w *perfettoWriter) write(r record) {
	marshal(w.raw(w.separator+"\n"), r)
	w.flushIfFull()
	w.separator = ","
}

func (w *perfettoWriter) process(id int, name string) {
	w.write(record{Phase: metadata, Name: "process_name", Process: id, Args: args{Name: name}})
}

func (w *perfettoWriter) slice(process int, row, name string, from, to time.Duration, details args) place {
	start := max(from, 0).Microseconds()
	// A slice of no length could not hold the end of an arrow.
	end := max(to.Microseconds(), start+1)
	threads := w.tracks[track{process, row}]
	free := slices.IndexFunc(threads, func(t thread) bool { return t.freeAt <= start })
	if free < 0 {
		free = len(threads)
		w.lastID++
		threads = append(threads, thread{id: w.lastID})
		w.tracks[track{process, row}] = threads
		w.write(record{Phase: metadata, Name: "thread_name", Process: process, Thread: w.lastID, Args: args{Name: row}})
	}
	threads[free].freeAt = end
	w.write(record{Phase: complete, Name: name, Process: process, Thread: threads[free].id, At: start, Length: end - start, Args: details})
	return place{process, threads[free].id, start}
}

func (w *perfettoWriter) cluster(cluster *trace.Cluster) {
	for _, state := range []string{trace.Failed, trace.Disconnected} {
		for period := range series.Periods(cluster.State, state, w.run.Duration) {
			w.slice(scenarioProcess, cluster.Name+" "+state, state, period.From, period.To, args{})
		}
	}
	for period := range series.Periods(cluster.Ready, false, w.run.Duration) {
		w.slice(scenarioProcess, cluster.Name+" to Karmada", "not Ready", period.From, period.To, args{})
	}
}

func (w *perfettoWriter) events() {
	if len(w.run.Events) > 0 {
		w.process(componentsProcess, "Components")
	}
	wording := words.NewWording(w.run.Trace)
	places := make([]place, len(w.run.Events)+1)
	for i := range w.run.Events {
		event := &w.run.Events[i]
		if event.At < 0 {
			continue
		}
		details := args{What: wording.Event(event)}
		details.Workload, details.Cluster = namesOf(w.run, event)
		here := w.slice(componentsProcess, event.Component, string(event.Reason), min(event.Began, event.At), event.At, details)
		places[i+1] = here
		if w.run.Event(event.Cause) == nil || places[event.Cause].process == 0 {
			continue
		}
		cause := places[event.Cause]
		w.write(record{Phase: flowStart, Name: "cause", Category: "cause", Flow: i + 1, Process: cause.process, Thread: cause.thread, At: cause.at})
		w.write(record{Phase: flowEnd, Name: "cause", Category: "cause", Flow: i + 1, Binding: "e", Process: here.process, Thread: here.thread, At: here.at})
	}
}

func (w *perfettoWriter) workload(process int, workload *trace.Workload) {
	if workload.Plain {
		return
	}
	w.process(process, workload.Name)
	for _, outage := range figure.Shortages(figure.Segments(w.run.Trace, workload), figure.Segment.Down) {
		w.slice(process, "outages", "down", outage.From, outage.To, args{})
	}
	for point := range series.Values(workload.Replicas) {
		w.count(process, "replicas", point.At, point.Value)
	}
	w.counters(process, "scheduled", series.Listed(workload.Scheduled))
	w.counters(process, "deployed", series.Listed(workload.Deployed))
	w.counters(process, "serving", series.Pods(workload.Serving))
}

func (w *perfettoWriter) counters(process int, name string, points iter.Seq[series.Snapshot]) {
	for point := range points {
		for _, change := range point.Changes() {
			if w.run.Shows(change.Cluster) {
				w.count(process, name+" in "+w.run.Clusters[change.Cluster].Name, point.At, max(change.After, 0))
			}
		}
	}
}

func (w *perfettoWriter) count(process int, name string, at time.Duration, count int32) {
	w.write(record{Phase: counter, Name: name, Process: process, At: at.Microseconds(), Args: args{Count: &count}})
}
