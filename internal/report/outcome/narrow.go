package outcome

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/model/trace"
)

// Only picks the workloads that fit one of some names or globs, and a label selector. Empty, each stands for all.
type Only struct {
	Workloads []string
	Selector  string
}

// All reports whether nothing is left out.
func (o Only) All() bool { return len(o.Workloads) == 0 && o.Selector == "" }

// In marks the workloads of a run that are picked. To pick none is an error.
func (o Only) In(r *Run) ([]bool, error) {
	wanted, err := marked(o.Workloads, len(r.Workloads), r.MatchWorkloads)
	if err != nil || o.Selector == "" {
		return wanted, err
	}
	labelled, err := r.Pick("", o.Selector)
	both := make([]bool, len(wanted))
	for _, i := range labelled {
		both[i] = wanted[i]
	}
	if err == nil && !slices.Contains(both, true) {
		err = fmt.Errorf("no workload named %s has the labels %q; leave out one of the two", strings.Join(o.Workloads, " or "), o.Selector)
	}
	return both, err
}

// Test is In for workloads known by name. With nothing left out, it passes any name.
func (o Only) Test(workloads []trace.Workload) (picks func(name string) bool, err error) {
	wanted, err := o.In(Unplayed(workloads))
	names := map[string]bool{}
	for i, picked := range wanted {
		names[workloads[i].Name] = picked
	}
	return func(name string) bool { return o.All() || names[name] }, err
}

// Narrow returns the part of a run that is about some workloads and clusters, the latter given by names or globs.
// An empty list stands for all. Totals are over the workloads that are left, and each keeps all its series.
func (r *Run) Narrow(only Only, clusters []string) (*Run, error) {
	if only.All() && len(clusters) == 0 {
		return r, nil
	}
	wanted, err := only.In(r)
	if err != nil {
		return nil, err
	}
	shown, err := marked(clusters, len(r.Clusters), r.MatchClusters)
	if err != nil {
		return nil, err
	}
	var kept []int
	for i := range r.Workloads {
		if wanted[i] && (len(clusters) == 0 || slices.ContainsFunc(ClustersOf(&r.Workloads[i]), func(c int32) bool { return shown[c] })) {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 && !only.All() {
		return nil, fmt.Errorf("%s was never in %s; leave out one of the two", cmp.Or(strings.Join(only.Workloads, " or "), only.Selector), strings.Join(clusters, " or "))
	}
	part, groups := r.keep(kept, shown)
	return &Run{
		Trace: part, Figures: r.Figures.Part(part, kept, groups),
		Expectations: r.Expectations, File: r.File, Recorded: r.Recorded, Narrowed: true, shownClusters: shown,
	}, nil
}

// Shows reports whether a cluster is among those asked for. It is true of trace.None.
func (r *Run) Shows(cluster int32) bool {
	return r.shownClusters == nil || cluster == trace.None || r.shownClusters[cluster]
}

func marked(patterns []string, count int, match func(string) ([]int, error)) ([]bool, error) {
	marks := slices.Repeat([]bool{len(patterns) == 0}, count)
	for _, pattern := range patterns {
		found, err := match(pattern)
		if err != nil {
			return nil, err
		}
		for _, i := range found {
			marks[i] = true
		}
	}
	return marks, nil
}

// keep copies the trace with only some workloads, and the events about them and the shown clusters.
// It also lists the groups that are left.
func (r *Run) keep(workloads []int, shown []bool) (_ *trace.Trace, groups []int) {
	part := *r.Trace
	part.Workloads, part.Events, part.Groups, part.DelayPoints = nil, nil, nil, nil
	indexes := slices.Repeat([]int32{trace.None}, len(r.Workloads))
	for i, was := range workloads {
		indexes[was] = int32(i)
	}
	// An event that is left out stands for its own cause, so that chains stay whole.
	ids := make(renumbering, len(r.Events)+1)
	for i, event := range r.Events {
		event.Cause = ids.of(event.Cause)
		ids[i+1] = event.Cause
		if event.Workload != trace.None && indexes[event.Workload] == trace.None || event.Cluster != trace.None && !shown[event.Cluster] {
			continue
		}
		if event.Workload != trace.None {
			event.Workload = indexes[event.Workload]
		}
		part.Events = append(part.Events, event)
		ids[i+1] = trace.EventID(len(part.Events))
	}
	part.Holds = nil
	for _, hold := range r.Holds {
		if hold.Workload != trace.None {
			if hold.Workload = indexes[hold.Workload]; hold.Workload == trace.None {
				continue
			}
		}
		part.Holds = append(part.Holds, hold)
	}
	for _, was := range workloads {
		w := r.Workloads[was]
		w.Replicas = renumbered(w.Replicas, ids)
		w.ReportedReady = renumbered(w.ReportedReady, ids)
		for _, changes := range []*[]trace.Change{&w.Scheduled, &w.Deployed, &w.Serving, &w.Pending, &w.Evicting, &w.Finished, &w.ServingNewest} {
			*changes = slices.Clone(*changes)
			for i := range *changes {
				(*changes)[i].Cause = ids.of((*changes)[i].Cause)
			}
		}
		part.Workloads = append(part.Workloads, w)
	}
	part.Clusters = slices.Clone(r.Clusters)
	for i := range part.Clusters {
		c := &part.Clusters[i]
		c.State = renumbered(c.State, ids)
		c.Ready = renumbered(c.Ready, ids)
		c.Taints = renumbered(c.Taints, ids)
	}
	part.Steps = slices.Clone(r.Steps)
	for i := range part.Steps {
		part.Steps[i].Event = ids.of(part.Steps[i].Event)
	}
	for i, group := range r.Groups {
		var members []int32
		for _, member := range group.Workloads {
			if indexes[member] != trace.None {
				members = append(members, indexes[member])
			}
		}
		if len(members) > 0 {
			part.Groups = append(part.Groups, trace.Group{Name: group.Name, Workloads: members})
			groups = append(groups, i)
		}
	}
	return &part, groups
}

// renumbering gives the new ID of each event, by its old one.
type renumbering []trace.EventID

func (ids renumbering) of(id trace.EventID) trace.EventID {
	if id < 0 || int(id) >= len(ids) {
		return 0
	}
	return ids[id]
}

func renumbered[V bool | int32 | string | []string](points []trace.Point[V], ids renumbering) []trace.Point[V] {
	points = slices.Clone(points)
	for i := range points {
		points[i].Cause = ids.of(points[i].Cause)
	}
	return points
}
