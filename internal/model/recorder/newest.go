package recorder

import (
	"cmp"

	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// lag is what keeps a copy's serving pods from counting as those of the newest revision.
// A workload gets a series of them only from its first lag on, so one that never rolls out pays nothing.
type lag struct {
	// outdated serving pods are older than the copy, and a copy that is behind is older than its template.
	outdated int32
	behind   bool
}

func (l lag) newestOf(serving int32) int32 {
	if l.behind {
		return 0
	}
	return max(serving-l.outdated, 0)
}

// SetServing records a copy's serving pods, and how many of them are older than the copy itself.
func (r *Recorder) SetServing(id object.ID, serving, outdated int32) {
	r.setNewest(id, serving, lag{outdated, r.lags[id].behind})
	r.SetPositive(Serving, id, serving)
}

// SetBehind records whether a copy has another pod template than the control plane's object.
func (r *Recorder) SetBehind(id object.ID, behind bool) {
	r.setNewest(id, r.serving(id), lag{r.lags[id].outdated, behind})
}

func (r *Recorder) serving(id object.ID) int32 { return max(r.Count(Serving, id), 0) }

// setNewest comes before the change of Serving, from whose past the series starts.
func (r *Recorder) setNewest(id object.ID, serving int32, now lag) {
	was := r.lags[id]
	if now != (lag{}) {
		r.lags[id] = now
	} else if was != now {
		delete(r.lags, id)
	}
	if !r.begun {
		return
	}
	pair, newest := r.copies.Pair(id), now.newestOf(serving)
	w := &r.Trace.Workloads[pair.Template]
	if w.ServingNewest == nil {
		if newest == serving {
			return
		}
		w.ServingNewest = append([]trace.Change{}, w.Serving...)
	}
	if newest == was.newestOf(r.serving(id)) {
		return
	}
	change := trace.Change{At: r.now(), Cluster: pair.Cluster, Count: cmp.Or(newest, trace.None), Cause: trace.EventID(r.env.Cause())}
	w.ServingNewest = append(w.ServingNewest, change)
	r.changed(pair.Template)
}

// beginNewest starts the series of the workloads that lag at time zero.
func (r *Recorder) beginNewest() {
	for id := range r.lags {
		template := r.copies.Pair(id).Template
		w := &r.Trace.Workloads[template]
		if w.ServingNewest != nil {
			continue
		}
		w.ServingNewest = []trace.Change{}
		for _, at := range r.copies.Of(template) {
			if newest := r.lags[at.Copy].newestOf(r.serving(at.Copy)); newest > 0 {
				w.ServingNewest = append(w.ServingNewest, trace.Change{Cluster: at.Cluster, Count: newest})
			}
		}
	}
}

// Outdated returns what SetServing was last told of that.
func (r *Recorder) Outdated(id object.ID) int32 { return r.lags[id].outdated }
