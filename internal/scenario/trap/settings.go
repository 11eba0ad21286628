package trap

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/descheduler"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
)

// This file is the reports' Settings: what keeps a workload where it is.
// It leaves out a policy that the timeline changes, of which only a run's events can tell.

// OnLoss lists what keeps a workload in a cluster that is lost.
func (a *Analysis) OnLoss(workload, cluster string) []string {
	lost := a.memberByName[cluster].Cluster
	causes := append(a.evictionOff(), a.taintingOff(lost)...)
	if p := a.HolderOf(workload); p != nil {
		taints := a.TaintsOnLoss(lost)
		if _, forEver := taintmanager.Tolerates(&p.Spec.Placement, taints); forEver {
			causes = append(causes, toleratedForEver(taints))
		}
		if a.waitsForPurge(p, taints) {
			causes = append(causes, a.purgeStalls())
		}
	}
	return append(texts(causes), a.noSpare(workload, cluster)...)
}

// OnTaint lists what keeps a workload in a cluster that has a NoExecute taint.
func (a *Analysis) OnTaint(workload, cluster string) []string {
	return append(texts(a.evictionOff()), a.noSpare(workload, cluster)...)
}

// OnUnhealthy lists what keeps a workload in a cluster where its pods are not Ready.
func (a *Analysis) OnUnhealthy(workload, cluster string) (causes []string) {
	switch p := a.HolderOf(workload); {
	case p == nil:
	case !a.hasHealthRule(a.templateByName[workload].Template):
		causes = append(causes, "Karmada has no health rule for its kind, so application failover never acts")
	case p.Spec.Failover == nil || p.Spec.Failover.Application == nil:
		causes = append(causes, p.String()+" has no application failover")
	}
	causes = append(causes, texts(a.controllerOff("applicationFailover"))...)
	return append(causes, a.noSpare(workload, cluster)...)
}

// OnPending says why a workload was sent to a cluster that has no room for it, and why it stays there.
func (a *Analysis) OnPending(workload, _ string) []string {
	p := a.HolderOf(workload)
	if p == nil {
		return nil
	}
	t := a.templateByName[workload]
	switch placement := &p.Spec.Placement; {
	case placement.ReplicaScheduling == nil:
		return []string{p.String() + " has no replicaScheduling, which means Duplicated, and Duplicated ignores capacity"}
	case placement.ReplicaScheduling.ReplicaSchedulingType == "Duplicated":
		return []string{p.String() + " is Duplicated, and Duplicated ignores capacity"}
	case !core.FollowsCapacity(placement):
		return []string{p.String() + " has static weights, which ignore capacity"}
	case !t.Counted || t.Described:
		return nil
	case !descheduler.MovesKind(t.Template):
		return []string{"nothing moves the Pending pods of a " + t.Kind + ": the descheduler takes only Deployments"}
	case !a.karmada.DeschedulerInstalled:
		return []string{"only the descheduler moves Pending pods to another cluster, and it is not installed"}
	}
	return nil
}

// OnReturn lists what keeps a workload from going back to a cluster that it has left and that is well again.
func (a *Analysis) OnReturn(workload, cluster string) []string {
	p := a.HolderOf(workload)
	if p == nil {
		return nil
	}
	switch term := core.FeasibleTerm(a.karmada, &p.Spec.Placement, a.memberByName[cluster].Cluster); {
	case term < 0:
		return nil
	case term == 0 && len(p.Spec.Placement.ClusterAffinities) > 1:
		return a.noFailback(p)
	}
	return []string{"Karmada moves nothing back to " + cluster + " by itself"}
}

// OnBackup lists what keeps a workload in a cluster that is not its policy's first choice.
func (a *Analysis) OnBackup(workload, cluster string) []string {
	if p := a.HolderOf(workload); p != nil && a.termInUse(p, cluster) > 0 {
		return a.noFailback(p)
	}
	return nil
}

// Policy names the policy that claims a workload at time zero; empty if none does. The detector's events overrule it.
func (a *Analysis) Policy(workload string) string {
	if t := a.templateByName[workload]; t != nil && t.holder != nil && max(t.order, t.holder.order) < a.initial {
		return t.holder.String()
	}
	return ""
}

// HolderOf returns the policy that holds a workload throughout, or nil.
func (a *Analysis) HolderOf(workload string) *api.PropagationPolicy {
	if t := a.templateByName[workload]; t != nil && a.alwaysSelects(t.holder, t) {
		return t.holder.PropagationPolicy
	}
	return nil
}

// termInUse returns the affinity term under which a workload came to a cluster, whose taints evidently did not stop it.
func (a *Analysis) termInUse(p *api.PropagationPolicy, cluster string) int {
	return max(core.FeasibleTerm(a.karmada, &p.Spec.Placement, withoutTaints(a.memberByName[cluster].Cluster)), 0)
}

func (a *Analysis) noFailback(p *api.PropagationPolicy) []string {
	stays := "Karmada does not go back to the affinity term " + p.Spec.Placement.ClusterAffinities[0].AffinityName + " by itself"
	if a.karmada.Behaviours.RebalanceRestartsAffinities {
		return []string{stays}
	}
	return []string{stays + ", and before " + a.karmada.FixedIn["RebalanceRestartsAffinities"] + " even a WorkloadRebalancer resumes at the term in use"}
}

// noSpare says if the scheduler would have no cluster for a workload that left this one.
func (a *Analysis) noSpare(workload, cluster string) []string {
	p, member := a.HolderOf(workload), a.memberByName[cluster]
	if p == nil || a.fleetChanges {
		return nil
	}
	onwards := p.Spec.Placement
	onwards.ClusterAffinities = onwards.ClusterAffinities[a.termInUse(p, cluster):]
	switch {
	case first(a.feasible(&p.Spec.Placement), member) == nil:
		return []string{"its policy allows no cluster but " + cluster}
	case first(a.feasible(&onwards), member) == nil:
		return []string{"its policy has no cluster but " + cluster + " in the affinity term " + onwards.ClusterAffinities[0].AffinityName +
			" or a later one, and the scheduler does not go back to an earlier term"}
	}
	return nil
}
