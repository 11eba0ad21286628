package resultfile

import (
	"bufio"
	"encoding/json"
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
	threads []int
	freeAt  []int64
}

type trackName struct {
	process int
	name    string
}

type perfettoWriter struct {
	out       *bufio.Writer
	separator string
	err       error
	run       *outcome.Run
	tracks    map[trackName]*track
	threads   int
	wording   words.Wording
}

// WritePerfetto gives each component a track of its actions, joined by their causes, and each workload its counters.
func WritePerfetto(out io.Writer, run *outcome.Run) error {
	w := &perfettoWriter{out: bufio.NewWriter(out), run: run, tracks: map[trackName]*track{}, separator: "{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n"}
	w.wording = words.NewWording(run.Trace)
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
	if w.err != nil {
		return w.err
	}
	_, _ = w.out.WriteString("\n]}\n")
	return w.out.Flush()
}

func (w *perfettoWriter) write(r record) {
	if w.err != nil {
		return
	}
	var encoded []byte
	if encoded, w.err = json.Marshal(r); w.err == nil {
		_, _ = w.out.WriteString(w.separator)
		_, w.err = w.out.Write(encoded)
		w.separator = ",\n"
	}
}

func (w *perfettoWriter) process(id int, name string) {
	w.write(record{Phase: metadata, Name: "process_name", Process: id, Args: args{Name: name}})
}

func (w *perfettoWriter) slice(process int, row, name string, from, to time.Duration, details args) place {
	start := max(from, 0).Microseconds()
	// A slice of no length could not hold the end of an arrow.
	end := max(to.Microseconds(), start+1)
	t := w.tracks[trackName{process, row}]
	if t == nil {
		t = &track{}
		w.tracks[trackName{process, row}] = t
	}
	lane := slices.IndexFunc(t.freeAt, func(free int64) bool { return free <= start })
	if lane < 0 {
		w.threads++
		// Threads are numbered past the processes, because Perfetto takes one with a process's number for its main thread.
		thread := firstWorkloadProcess + len(w.run.Workloads) + w.threads
		lane, t.threads, t.freeAt = len(t.threads), append(t.threads, thread), append(t.freeAt, 0)
		w.write(record{Phase: metadata, Name: "thread_name", Process: process, Thread: thread, Args: args{Name: row}})
	}
	t.freeAt[lane] = end
	w.write(record{Phase: complete, Name: name, Process: process, Thread: t.threads[lane], At: start, Length: end - start, Args: details})
	return place{process, t.threads[lane], start}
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
	places := make([]place, len(w.run.Events)+1)
	for i := range w.run.Events {
		event := &w.run.Events[i]
		if event.At < 0 {
			continue
		}
		details := args{What: w.wording.Event(event)}
		if event.Workload != trace.None {
			details.Workload = w.run.Workloads[event.Workload].Name
		}
		if event.Cluster != trace.None {
			details.Cluster = w.run.Clusters[event.Cluster].Name
		}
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
	for _, spell := range figure.Shortages(figure.Segments(w.run.Trace, workload), figure.Segment.Down) {
		w.slice(process, "outages", "down", spell.From, spell.To, args{})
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
