package trap

import (
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
)

// failoverOff is silent where nothing is lost or drained and nothing shows that failover is wanted.
func (f *finder) failoverOff() {
	subject := f.asksForFailover()
	wanted := subject != nil || f.karmada.Gates.Failover || f.karmada.Manager.NoExecuteEviction || f.drains() || len(f.lost) > 0
	if !wanted || len(f.policies)+len(f.taintPolicies) == 0 || !f.atStake(nil) {
		return
	}
	causes := f.evictionOff()
	if f.bare || len(f.atRisk()) > 0 {
		causes = append(causes, f.taintingOff(nil)...)
	}
	if len(causes) > 0 {
		f.report(subject, "no workload can fail over from a lost cluster: %s", f.withCures(causes...))
	}
}

// atStake reports whether the loss of a cluster bears on a policy or, with nil, on any.
// A scenario without steps is a fleet to drill, in which any cluster may be lost.
func (f *finder) atStake(p *api.PropagationPolicy) bool {
	switch {
	case f.bare || f.LosesAny || len(f.world.Steps)+len(f.world.Faults) == 0:
		return true
	case len(f.lost)+len(f.drained) == 0:
		return f.setsConditions
	case f.fleetChanges || f.setsConditions:
		return true
	case p == nil:
		return slices.ContainsFunc(f.policies, func(p *policy) bool { return p.holdsAny && slices.ContainsFunc(p.versions, f.atStake) })
	}
	return slices.ContainsFunc(f.members, func(member *api.Member) bool {
		cluster := member.Cluster
		return (f.lost[cluster.Name] || f.drained[cluster.Name]) && core.FeasibleTerm(f.karmada, &p.Spec.Placement, withoutTaints(cluster)) >= 0
	})
}

// asksForFailover finds a policy with settings that only an eviction would use, or nil.
func (a *Analysis) asksForFailover() *api.Meta {
	for _, p := range a.taintPolicies {
		if slices.ContainsFunc(p.Spec.Taints, isNoExecute) {
			return &p.Meta
		}
	}
	setsLimit := func(t api.Toleration) bool {
		addedByWebhook := !a.karmada.Behaviours.NoDefaultTolerations && strings.HasPrefix(t.Key, "cluster.karmada.io/")
		return t.TolerationSeconds != nil && !addedByWebhook
	}
	for _, p := range a.policies {
		if p.Spec.Failover != nil && p.Spec.Failover.Cluster != nil || slices.ContainsFunc(p.Spec.Placement.ClusterTolerations, setsLimit) {
			return &p.Meta
		}
	}
	return nil
}

// drains reports whether a taint is set by hand, or by a policy for some other condition than Ready.
func (f *finder) drains() bool {
	return len(f.drained) > 0 || f.setsConditions && len(f.taintPolicies) > 0 && len(f.lossTaints) == 0
}

// atRisk lists the clusters that rely on a policy for their taint: those that are lost or, if the timeline does nothing of the kind, all.
func (f *finder) atRisk() (clusters []*api.Cluster) {
	all := len(f.lost) == 0 && !f.drains()
	for i := range f.world.Members {
		if cluster := f.world.Members[i].Cluster; all || f.lost[cluster.Name] && !f.drained[cluster.Name] {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

func (f *finder) failoverMissesCluster() {
	if !f.atStake(nil) {
		return
	}
	for _, cluster := range f.atRisk() {
		if len(f.lossTaints) > 0 && len(f.TaintsOnLoss(cluster)) == 0 {
			f.report(&cluster.Meta, "nothing fails over from it: %s", f.withCures(f.taintingOff(cluster)...))
		}
	}
}

// evictsOnLoss reports whether a lost cluster gets a taint, from a policy or by hand, on which the taint manager acts.
func (f *finder) evictsOnLoss() bool {
	tainted := len(f.lossTaints) > 0
	for name := range f.lost {
		tainted = tainted || f.drained[name]
	}
	return tainted && len(taintmanager.SwitchesOff(f.karmada)) == 0
}

// podPolicies lists the policies that place pods and that do, or do not, tolerate the loss of a cluster for ever.
func (f *finder) podPolicies(tolerant bool) []*api.PropagationPolicy {
	// Bare policies often come without their workloads.
	all := f.finalVersions(func(p *policy) bool { return p.holdsPods || f.bare && !p.selectsAny })
	return slices.DeleteFunc(all, func(p *api.PropagationPolicy) bool {
		_, forEver := taintmanager.Tolerates(&p.Spec.Placement, f.lossTaints)
		return forEver != tolerant || !f.atStake(p)
	})
}

func (f *finder) failoverTolerated() {
	for _, p := range f.podPolicies(true) {
		f.report(&p.Meta, "its workloads never fail over: %s", f.withCures(toleratedForEver(f.lossTaints)))
	}
}

func (f *finder) purgeDirectly() {
	if !f.bare && !f.evictsOnLoss() {
		return
	}
	for _, p := range f.podPolicies(false) {
		if f.waitsForPurge(p, f.lossTaints) {
			f.report(&p.Meta, "%s", f.withCures(f.purgeStalls()))
		}
	}
}

func (f *finder) noSpareCluster() {
	if f.fleetChanges || !f.evictsOnLoss() {
		return
	}
	for _, p := range f.podPolicies(false) {
		feasible := f.outlookOf(p).feasible
		only := first(feasible, nil)
		if only != nil && first(feasible, only) == nil && (len(f.lost) == 0 || f.lost[only.Cluster.Name]) {
			f.report(&p.Meta, "only %s suits it, so a failover evicts its workloads with nowhere to go, and deletes their only copy%s",
				only.Cluster.Name, f.cure("allow a second cluster, or tolerate the taint for ever"))
		}
	}
}
