package trap

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/overridemanager"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
)

func (f *finder) nowhereToGo() {
	if f.bare || f.fleetChanges {
		return
	}
	for _, t := range f.templates {
		if t.exported != nil || !f.steady(t.holder) || core.Ignores(f.karmada, t.holder.Spec.SchedulerName, false) != "" {
			continue
		}
		switch o := f.outlookOf(t.holder.PropagationPolicy); {
		case first(o.feasible, nil) == nil:
			f.report(&t.Meta, "no cluster suits %s, so it runs nowhere; "+
				"check that policy's cluster names, labels and fields, and the clusters' taints", t.holder.Ref)
		case o.unspread != "":
			f.report(&t.Meta, "the spreadConstraints of %s cannot be met, so it runs nowhere: %s%s", t.holder.Ref, o.unspread, f.cure("mend them, or add clusters"))
		case t.Pod != nil && len(t.versions) == 1 && !f.changed[t.Ref]:
			if room := o.roomFor(t); room < int64(t.Replicas) && !f.overridden(t) {
				f.report(&t.Meta, "the clusters that suit %s have room for at most %d of its %d replicas%s",
					t.holder.Ref, room, t.Replicas, f.cure("give them more or larger nodes, or lower its requests"))
			}
		}
	}
}

// roomFor counts the template's pods that the members could run if they ran nothing else. It stops when there is enough.
func (o outlook) roomFor(t *template) (pods int64) {
	wanted := int64(t.Replicas)
	for member := range o.feasible {
		for i := range member.Pools {
			pool := &member.Pools[i]
			pods += int64(max(pool.Count, pool.MaxCount)) * min(core.PodsPerNode(pool, &t.Pod.Needs.Request), wanted)
		}
		if pods >= wanted {
			break
		}
	}
	return pods
}

// overridden reports whether some override may change the template's replicas or requests.
func (a *Analysis) overridden(t *template) bool {
	return slices.ContainsFunc(a.overrides, func(p *api.OverridePolicy) bool { return overridemanager.Applies(p, &t.Meta) })
}

// inUse lists the policies that claim something. Bare ones often come without their workloads.
func (f *finder) inUse() []*api.PropagationPolicy {
	return f.finalVersions(func(p *policy) bool { return p.holdsAny || f.bare && !p.selectsAny })
}

func (f *finder) spreadIgnored() {
	for _, p := range f.inUse() {
		if placement := &p.Spec.Placement; len(placement.SpreadConstraints) > 0 && core.IgnoresSpread(placement) {
			f.report(&p.Meta, "%s%s", core.SpreadIgnored, f.cure("use dynamicWeight or Aggregated, or remove the constraints"))
		}
	}
}

func (f *finder) spreadWithoutMaxGroups() {
	for _, p := range f.inUse() {
		if why := core.WithoutMaxGroups(&p.Spec.Placement); why != "" {
			f.report(&p.Meta, "%s%s", why, f.cure("set maxGroups"))
		}
	}
}

// finalVersions lists some policies as the last step to rewrite each leaves it, but for those that are only deleted.
func (a *Analysis) finalVersions(wanted func(*policy) bool) (all []*api.PropagationPolicy) {
	for _, p := range a.policies {
		if wanted(p) && (len(p.versions) > 1 || a.steady(p)) {
			all = append(all, p.versions[len(p.versions)-1])
		}
	}
	return all
}

// Affinities lists the groups of clusters that a placement names. A nil one stands for every cluster.
func Affinities(placement *api.Placement) (all []*api.ClusterAffinity) {
	if len(placement.ClusterAffinities) == 0 {
		return []*api.ClusterAffinity{placement.ClusterAffinity}
	}
	for i := range placement.ClusterAffinities {
		term := &placement.ClusterAffinities[i]
		all = append(all, &term.ClusterAffinity)
		for j := range term.OverflowAffinities {
			all = append(all, &term.OverflowAffinities[j].ClusterAffinity)
		}
	}
	return all
}
