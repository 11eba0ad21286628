// Package recorder keeps the series of a run.
package recorder

import (
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// Series is one of a workload's series of counts by cluster.
type Series uint8

// The series, as package trace describes them.
const (
	Scheduled Series = iota
	Deployed
	Serving
	Pending
	Evicting
	Finished
	seriesCount
)

// Recorder writes a trace. Before time zero it keeps only the present values.
type Recorder struct {
	Trace *trace.Trace
	// LastChange is when a series last changed.
	LastChange sim.Time
	// OnChange is called after each change since time zero, with the workload if one of its counts changed, and else with trace.None.
	OnChange func(workload object.ID)

	env    *machinery.Env
	begun  bool
	copies *object.CopyNames
	// counts holds each value plus one, so that the zero entry is trace.None.
	counts [][seriesCount]int32
	// lags has the few copies in which not every pod is of the newest revision.
	lags map[object.ID]lag
}

// New makes a recorder for a trace that lists its clusters and workloads already.
func New(env *machinery.Env, copies *object.CopyNames, t *trace.Trace) *Recorder {
	return &Recorder{Trace: t, env: env, copies: copies, lags: map[object.ID]lag{}}
}

// Count returns a copy's present entry in a series, or trace.None.
func (r *Recorder) Count(series Series, id object.ID) int32 {
	if int(id) >= len(r.counts) {
		return trace.None
	}
	return r.counts[id][series] - 1
}

// Set records a copy's entry in a series, or with trace.None its absence.
func (r *Recorder) Set(series Series, id object.ID, count int32) {
	if r.Count(series, id) == count {
		return
	}
	machinery.Slot(&r.counts, id)[series] = count + 1
	pair := r.copies.Pair(id)
	if r.begun {
		changes := changesOf(&r.Trace.Workloads[pair.Template], series)
		if n := len(*changes); n == cap(*changes) {
			// A change or two on top of a long start is the common case, so the list does not double.
			*changes = append(make([]trace.Change, 0, n+n/4+4), *changes...)
		}
		change := trace.Change{At: r.now(), Cluster: pair.Cluster, Count: count, Cause: trace.EventID(r.env.Cause())}
		*changes = append(*changes, change)
	}
	r.changed(pair.Template)
}

// SetPositive is Set for a series in which a count of 0 has no entry.
func (r *Recorder) SetPositive(series Series, id object.ID, count int32) {
	if count == 0 {
		count = trace.None
	}
	r.Set(series, id, count)
}

// Mark records the present value of a series of the trace.
func Mark[V bool | int32 | int64 | string](r *Recorder, series *[]trace.Point[V], value V) {
	if n := len(*series); n == 0 || (*series)[n-1].Value != value {
		put(r, trace.None, series, value)
	}
}

// MarkCount is Mark for one of a workload's counts.
func MarkCount(r *Recorder, workload object.ID, series *[]trace.Point[int32], value int32) {
	if n := len(*series); n == 0 || (*series)[n-1].Value != value {
		put(r, workload, series, value)
	}
}

// MarkList is Mark for a sorted list.
func MarkList(r *Recorder, series *[]trace.Point[[]string], value []string) {
	if n := len(*series); n == 0 || !slices.Equal((*series)[n-1].Value, value) {
		put(r, trace.None, series, value)
	}
}

func put[V bool | int32 | int64 | string | []string](r *Recorder, workload object.ID, series *[]trace.Point[V], value V) {
	if !r.begun {
		*series = nil
	}
	*series = append(*series, trace.Point[V]{At: r.now(), Value: value, Cause: trace.EventID(r.env.Cause())})
	r.changed(workload)
}

// Warn adds a warning, unless the trace has it already or enough of its kind.
func (r *Recorder) Warn(code warn.Code, message string) {
	const mostOfAKind = 20
	alike := 0
	for _, warning := range r.Trace.Warnings {
		if warning.Code == code.String() {
			alike++
			if alike == mostOfAKind || warning.Message == message {
				return
			}
		}
	}
	r.Trace.Warnings = append(r.Trace.Warnings, code.With(message))
}

// Begin writes down the values at time zero.
func (r *Recorder) Begin() {
	r.begun = true
	var scratch []trace.Change
	for i := range r.Trace.Workloads {
		var shared []trace.Change
		for series := range seriesCount {
			scratch = scratch[:0]
			for _, at := range r.copies.Of(object.ID(i)) {
				if count := r.Count(series, at.Copy); count != trace.None {
					scratch = append(scratch, trace.Change{Cluster: at.Cluster, Count: count})
				}
			}
			if len(scratch) > 0 {
				// Series that start alike share their list until one of them changes.
				if !slices.Equal(shared, scratch) {
					shared = slices.Clip(slices.Clone(scratch))
				}
				*changesOf(&r.Trace.Workloads[i], series) = shared
			}
		}
	}
	r.beginNewest()
}

// MarkEcho is MarkCount for a series that mostly trails the others by milliseconds, which is no reason for a longer run.
func MarkEcho(r *Recorder, workload object.ID, series *[]trace.Point[int32], value int32) {
	last := r.LastChange
	MarkCount(r, workload, series, value)
	if r.LastChange-last < time.Second {
		r.LastChange = last
	}
}

func (r *Recorder) changed(workload object.ID) {
	r.LastChange = r.env.Now()
	if r.OnChange != nil {
		r.OnChange(workload)
	}
}

func (r *Recorder) now() time.Duration {
	if !r.begun {
		return 0
	}
	return r.env.Now() - r.env.Origin
}

func changesOf(w *trace.Workload, series Series) *[]trace.Change {
	return [...]*[]trace.Change{&w.Scheduled, &w.Deployed, &w.Serving, &w.Pending, &w.Evicting, &w.Finished}[series]
}
