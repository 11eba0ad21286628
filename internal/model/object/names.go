// Package object has the objects that the model's API servers store, and their names.
//
// A template and its binding share an ID, which is also the workload's index in the trace.
// A copy is the object that a template becomes in one member. It shares a copy ID with the Work that carries it there.
//
// Upstream: pkg/apis/work/{v1alpha1/work_types,v1alpha2/binding_types,v1alpha2/binding_types_helper}.go
package object

import (
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// ID is a dense index.
type ID = machinery.ID

// Names gives IDs to the objects of one sort, in order of first mention.
type Names struct {
	// AreWorkloads is set for the templates, and AreClusters for the clusters.
	AreWorkloads, AreClusters bool

	refs     []api.Ref
	keys     []uint64
	ids      machinery.Shared[map[api.Ref]ID]
	exported []bool
}

// fewNames is the most that are quicker to search than to index.
const fewNames = 8

// Find returns the ID of an object that has been mentioned.
func (n *Names) Find(ref api.Ref) (ID, bool) {
	if len(n.refs) <= fewNames {
		i := slices.Index(n.refs, ref)
		return ID(i), i >= 0
	}
	id, ok := n.ids.Read()[ref]
	return id, ok
}

// ID returns the object's ID, giving it one if it has none.
func (n *Names) ID(ref api.Ref) ID {
	if id, ok := n.Find(ref); ok {
		return id
	}
	id := ID(len(n.refs))
	n.refs = append(n.refs, ref)
	n.keys = append(n.keys, uint64(sim.Stream(sim.Key(ref.Kind)).Named(ref.Namespace).Named(ref.Name)))
	if id > fewNames {
		(*n.ids.Write(maps.Clone))[ref] = id
	} else if id == fewNames {
		ids := make(map[api.Ref]ID)
		for i, known := range n.refs {
			ids[known] = ID(i)
		}
		*n.ids.Write(maps.Clone) = ids
	}
	return id
}

// Len returns the number of IDs.
func (n *Names) Len() ID { return ID(len(n.refs)) }

// Ref returns what an ID stands for.
func (n *Names) Ref(id ID) api.Ref { return n.refs[id] }

// Key implements machinery.Space.
func (n *Names) Key(id ID) uint64 { return n.keys[id] }

// Name implements machinery.Space.
func (n *Names) Name(id ID) string { return n.refs[id].String() }

// Workload implements machinery.Space.
func (n *Names) Workload(id ID) int32 {
	if n.AreWorkloads {
		return id
	}
	return trace.None
}

// Cluster implements machinery.Space.
func (n *Names) Cluster(id ID) int32 {
	if n.AreClusters {
		return id
	}
	return trace.None
}

// Exported implements machinery.Space.
func (n *Names) Exported(id ID) bool { return machinery.At(n.exported, id) }

// MarkExported has the object stand as it is until time zero.
func (n *Names) MarkExported(id ID) { *machinery.Slot(&n.exported, id) = true }

// CopyNames gives an ID to each pair of a template and a cluster.
type CopyNames struct {
	Templates, Clusters *Names

	pairs      []Pair
	byTemplate [][]Located
}

// Pair is what a copy ID stands for.
type Pair struct {
	Template, Cluster ID
}

// Located is one of a template's copy IDs.
type Located struct {
	Cluster, Copy ID
}

// Of returns the copy IDs that a template has ever had, in order of cluster.
// The list is good until the template gets another, so a pass must not wait while it reads it.
func (n *CopyNames) Of(template ID) []Located { return machinery.At(n.byTemplate, template) }

// Find returns the pair's ID if it has one.
func (n *CopyNames) Find(template, cluster ID) (ID, bool) {
	known := n.Of(template)
	if i := position(known, cluster); i < len(known) && known[i].Cluster == cluster {
		return known[i].Copy, true
	}
	return 0, false
}

// ID returns the pair's ID, giving it one if it has none.
func (n *CopyNames) ID(template, cluster ID) ID {
	if id, ok := n.Find(template, cluster); ok {
		return id
	}
	n.extendTo(template)
	id, known := ID(len(n.pairs)), n.byTemplate[template]
	n.pairs = append(n.pairs, Pair{template, cluster})
	n.byTemplate[template] = slices.Insert(known, position(known, cluster), Located{cluster, id})
	return id
}

// Reserve gives IDs to a template's copies in all the clusters of a first placement, in one sweep.
func (n *CopyNames) Reserve(template ID, targets []TargetCluster) {
	if len(n.Of(template)) > 0 {
		return
	}
	known := make([]Located, len(targets))
	for i, target := range targets {
		known[i] = Located{target.Cluster, ID(len(n.pairs))}
		n.pairs = append(grown(n.pairs), Pair{template, target.Cluster})
	}
	slices.SortFunc(known, func(a, b Located) int { return int(a.Cluster - b.Cluster) })
	n.extendTo(template)
	n.byTemplate[template] = known
}

func (n *CopyNames) extendTo(template ID) {
	for int(template) >= len(n.byTemplate) {
		n.byTemplate = append(n.byTemplate, nil)
	}
}

// grown doubles a full list, where append would grow a long one in many small steps.
func grown(pairs []Pair) []Pair {
	if len(pairs) < cap(pairs) {
		return pairs
	}
	return slices.Grow(pairs, len(pairs)+8)
}

func position(known []Located, cluster ID) int {
	// A template that is in every cluster has each at its own index.
	if int(cluster) < len(known) && known[cluster].Cluster == cluster {
		return int(cluster)
	}
	low, high := 0, len(known)
	for low < high {
		if middle := (low + high) / 2; known[middle].Cluster < cluster {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// Len returns the number of IDs.
func (n *CopyNames) Len() ID { return ID(len(n.pairs)) }

// Pair returns what an ID stands for.
func (n *CopyNames) Pair(id ID) Pair { return n.pairs[id] }

// Key implements machinery.Space.
func (n *CopyNames) Key(id ID) uint64 {
	pair := n.pairs[id]
	return n.Templates.Key(pair.Template) + 3*n.Clusters.Key(pair.Cluster)
}

// Name implements machinery.Space.
func (n *CopyNames) Name(id ID) string {
	pair := n.pairs[id]
	return n.Templates.Name(pair.Template) + " in " + n.Clusters.Ref(pair.Cluster).Name
}

// Workload implements machinery.Space.
func (n *CopyNames) Workload(id ID) int32 { return n.pairs[id].Template }

// Cluster implements machinery.Space.
func (n *CopyNames) Cluster(id ID) int32 { return n.pairs[id].Cluster }

// Exported implements machinery.Space.
func (n *CopyNames) Exported(id ID) bool { return n.Templates.Exported(n.pairs[id].Template) }

// Event starts an event about a copy.
func (n *CopyNames) Event(reason trace.Reason, id ID, detail string) trace.Event {
	pair := n.pairs[id]
	return trace.Event{Reason: reason, Workload: pair.Template, Cluster: pair.Cluster, Detail: detail}
}

// Change is Event for a count that changes.
func (n *CopyNames) Change(reason trace.Reason, id ID, from, to int32) trace.Event {
	event := n.Event(reason, id, "")
	event.From, event.To = from, to
	return event
}

// WorkloadEvent starts an event about a workload as a whole.
func WorkloadEvent(reason trace.Reason, template ID, detail string) trace.Event {
	return trace.Event{Reason: reason, Workload: template, Cluster: trace.None, Detail: detail}
}

// ClusterEvent starts an event about a cluster.
func ClusterEvent(reason trace.Reason, cluster ID, detail string) trace.Event {
	return trace.Event{Reason: reason, Workload: trace.None, Cluster: cluster, Detail: detail}
}
