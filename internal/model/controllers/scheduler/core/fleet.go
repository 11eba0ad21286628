package core

import (
	"maps"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// Fleet is the scheduler's picture of the clusters. It is not safe for concurrent use.
type Fleet struct {
	// Estimators is nil unless the accurate estimators are asked.
	Estimators Estimators
	// Quotas is nil unless they read their members' quotas too.
	Quotas QuotaEstimators

	karmada  *api.Karmada
	release  *api.Behaviours
	filters  filterSet
	locality bool

	clusters []cluster
	byName   []int32
	// revision counts the changes that a placement can see; a change of status is not one.
	revision uint32
	plans    map[uint64]*plan
	verdicts int
	kinds    []api.API

	pass pass
}

type cluster struct {
	// object is nil while the cluster is not registered.
	object *api.Cluster
	// order is its position among the names.
	order     int32
	changedAt uint32

	// held, current and evicting describe the binding of the running pass.
	held              int32
	current, evicting bool

	terminating bool
	// askedKinds and servedKinds remember the API list's answers, by position in Fleet.kinds.
	askedKinds, servedKinds uint64

	capacity
}

// NewFleet makes a fleet of clusters that are not yet registered. A cluster's index is that of its name.
func NewFleet(karmada *api.Karmada, names []string) *Fleet {
	f := &Fleet{
		karmada: karmada, release: &karmada.Behaviours, revision: 1,
		filters: enabledFilters(karmada), locality: !karmada.Scheduler.DisabledPlugins["ClusterLocality"],
		clusters: make([]cluster, len(names)), byName: make([]int32, len(names)),
	}
	for i := range f.byName {
		f.byName[i] = int32(i)
	}
	slices.SortFunc(f.byName, func(a, b int32) int { return strings.Compare(names[a], names[b]) })
	for order, index := range f.byName {
		f.clusters[index].order = int32(order)
	}
	f.pass.candidates = make([]candidate, 0, len(names))
	f.pass.parties = make([]party, 0, len(names))
	return f
}

// Set replaces a cluster's object, which must not change afterwards. Nil removes it.
func (f *Fleet) Set(index int32, object *api.Cluster, terminating bool) {
	c := &f.clusters[index]
	if c.object == nil || object == nil || !sameToPlacements(c.object, object) {
		f.revision++
		c.changedAt = f.revision
	}
	c.object, c.terminating = object, terminating
	c.askedKinds, c.servedKinds = 0, 0
	c.stale = true
}

func sameToPlacements(a, b *api.Cluster) bool {
	return a.Spec.Provider == b.Spec.Provider && a.Spec.Region == b.Spec.Region && slices.Equal(a.Spec.Zones, b.Spec.Zones) &&
		slices.Equal(a.Spec.Taints, b.Spec.Taints) && maps.Equal(a.Labels, b.Labels)
}

// kindBit returns the bit under which clusters remember whether they serve the kind; 0 if none is left.
func (f *Fleet) kindBit(kind api.API) uint64 {
	i := slices.Index(f.kinds, kind)
	if i < 0 {
		i, f.kinds = len(f.kinds), append(f.kinds, kind)
	}
	return 1 << i
}

func (c *cluster) serves(kind *api.API, bit uint64) bool {
	if c.askedKinds&bit != 0 {
		return c.servedKinds&bit != 0
	}
	return c.lookUp(kind, bit)
}

func (c *cluster) lookUp(kind *api.API, bit uint64) bool {
	c.askedKinds |= bit
	status := &c.object.Status
	served := (!status.APIsKnown || slices.Contains(status.APIs, *kind)) && !status.Undiscovered.Covers(kind.APIVersion)
	if served {
		c.servedKinds |= bit
	}
	return served
}
