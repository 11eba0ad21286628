package plane

import (
	"cmp"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// addStores is the table of kinds.
func (p *Plane) addStores() {
	p.Templates = newStore[*object.Template](p, "templates", &p.TemplateNames)
	p.Clusters = newStore[*object.Cluster](p, "clusters", &p.ClusterNames)
	p.Bindings = newStore[*object.Binding](p, "bindings", &p.TemplateNames)
	p.Works = newStore[*object.Work](p, "works", &p.CopyNames)
	p.Copies = newStore[*object.Copy](p, "member objects", &p.CopyNames)
	p.Works.Admit = p.admitWork
	p.kinds = []kind{
		asWritten[*api.PropagationPolicy](p, "policies", &p.PolicyNames),
		asWritten[*api.OverridePolicy](p, "override policies", &p.OtherNames),
		asWritten[*api.ClusterTaintPolicy](p, "taint policies", &p.OtherNames),
		asWritten[*api.WorkloadRebalancer](p, "rebalancers", &p.OtherNames),
		asWritten[*api.FederatedHPA](p, "autoscalers", &p.OtherNames),
		asWritten[*api.CronFederatedHPA](p, "cron autoscalers", &p.OtherNames),
		asWritten[*api.FederatedResourceQuota](p, "quotas", &p.OtherNames),
		asWritten[*api.Application](p, "applications", &p.OtherNames),
		p.customizations(),
	}
}

// Upstream: validateResourceInterpreterCustomizations
func (p *Plane) customizations() kind {
	store := newStore[*object.Customization](p, "customizations", &p.OtherNames)
	store.Admit = func(_, updated *object.Customization) (conflict error) {
		for _, other := range store.All() {
			if other != nil {
				conflict = cmp.Or(conflict, updated.Spec.ConflictWith(other.Spec))
			}
		}
		return conflict
	}
	return &writtenKind[*api.ResourceInterpreterCustomization]{p, store, &p.OtherNames}
}

func newStore[P machinery.Object[P]](p *Plane, name string, space machinery.Space) *machinery.Store[P] {
	store := machinery.NewStore[P](p.Env, name, space)
	p.Stores = append(p.Stores, store)
	return store
}

func (p *Plane) admitWork(old, work *object.Work) error {
	if old == nil {
		if cluster := p.Clusters.Get(p.CopyNames.Pair(work.ID).Cluster); cluster == nil || cluster.Terminating {
			return object.ErrClusterGone
		}
	}
	return nil
}

// kind is one whose objects are stored as the user wrote them.
type kind interface {
	// put reports whether the object is of this kind.
	put(o api.Object, event trace.Event) (bool, error)
	live(api.Ref) api.Object
	remove(api.Ref, trace.Event) error
	observe(func(api.Ref))
}

type storable interface {
	comparable
	api.Object
}

type writtenKind[S storable] struct {
	plane *Plane
	store *machinery.Store[*object.Stored[S]]
	names *object.Names
}

func asWritten[S storable](p *Plane, name string, names *object.Names) kind {
	return &writtenKind[S]{p, newStore[*object.Stored[S]](p, name, names), names}
}

func (k *writtenKind[S]) put(o api.Object, event trace.Event) (bool, error) {
	spec, ok := o.(S)
	if !ok {
		return false, nil
	}
	id := k.names.ID(spec.Metadata().Ref)
	live := k.store.Get(id)
	if live == nil {
		header := machinery.Header{ID: id, Finalizer: k.names == &k.plane.PolicyNames}
		created := k.plane.Stamp()
		// An exported rebalancer asks for a scheduling as of its own time, which may have happened.
		if exported, ok := o.(*api.WorkloadRebalancer); ok && !exported.Created.IsZero() {
			created = k.plane.TimeOf(exported.Created)
		}
		return true, k.store.Create(&object.Stored[S]{Header: header, Spec: spec, Created: created}, event)
	}
	if api.SameText(live.Spec.Metadata(), spec.Metadata()) {
		return true, nil
	}
	updated := live.Clone()
	updated.Spec = spec
	if live.Spec.Metadata().Content != spec.Metadata().Content {
		updated.Generation++
	}
	return true, k.store.Update(updated, event)
}

func (k *writtenKind[S]) live(ref api.Ref) api.Object {
	if id, ok := k.names.Find(ref); ok && k.store.Get(id) != nil {
		return k.store.Get(id).Spec
	}
	return nil
}

func (k *writtenKind[S]) remove(ref api.Ref, event trace.Event) error {
	return k.store.Delete(k.names.ID(ref), event)
}

func (k *writtenKind[S]) observe(changed func(api.Ref)) {
	k.store.Observe(func(old, updated *object.Stored[S]) { changed(k.names.Ref(machinery.IDOf(old, updated))) })
}

// ObserveSettings calls a function at each write of a Cluster, a policy or any other object that is no template.
func (p *Plane) ObserveSettings(changed func(api.Ref)) {
	p.Clusters.Observe(func(old, updated *object.Cluster) { changed(p.ClusterNames.Ref(machinery.IDOf(old, updated))) })
	for _, kind := range p.kinds {
		kind.observe(changed)
	}
}
