package recorder

import "slices"

// Branch gives a fork of the world a trace of its own. No point of a series is ever changed,
// so each shares its start with the other forks until it grows.
func (r *Recorder) Branch() {
	t := *r.Trace
	r.Trace = &t
	t.Workloads, t.Clusters = slices.Clone(t.Workloads), slices.Clone(t.Clusters)
	clip(&t.Warnings)
	for i := range t.Workloads {
		w := &t.Workloads[i]
		clip(&w.Replicas, &w.ReportedReady)
		clip(&w.ServingNewest)
		w.Loads = slices.Clone(w.Loads)
		for k := range w.Loads {
			clip(&w.Loads[k].Demand, &w.Loads[k].Request, &w.Loads[k].Target)
		}
	}
	for i := range t.Clusters {
		clip(&t.Clusters[i].State)
		clip(&t.Clusters[i].Ready)
		clip(&t.Clusters[i].Taints)
	}
}

func clip[T any](lists ...*[]T) {
	for _, list := range lists {
		*list = slices.Clip(*list)
	}
}
