package trap

import (
	"github.com/karmasim/karmasim/model/api"
)

// The methods of this file list the settings that keep a workload where it is, each with its cure.
// They leave out a policy that the timeline changes, of which only a run's events can tell.

// OnLoss lists what keeps a workload in a cluster that is lost.
func (s *Survey) OnLoss(workload, cluster string) []string {
	member := s.members[cluster].Cluster
	gaps := append(s.switchesOff(), s.taintingOff(member)...)
	if p := s.holderOf(workload); p != nil {
		if taints := s.taintsOnLoss(member); toleratesForEver(&p.Spec.Placement, taints) {
			gaps = append(gaps, tolerated(taints))
		}
		if s.purgesDirectly(p) {
			gaps = append(gaps, s.directlyStalls())
		}
	}
	return s.withSpare(gaps, workload, cluster)
}

// OnTaint lists what keeps a workload in a cluster that has a NoExecute taint.
func (s *Survey) OnTaint(workload, cluster string) []string {
	return s.withSpare(s.switchesOff(), workload, cluster)
}

// OnUnhealthy lists what keeps a workload in a cluster where its pods are not Ready.
func (s *Survey) OnUnhealthy(workload, cluster string) []string {
	var gaps []gap
	switch p := s.holderOf(workload); {
	case p == nil:
	case s.byName[workload].Health == api.NoHealthRule:
		gaps = append(gaps, gap{"Karmada has no health rule for its kind, so application failover never acts", "move it by hand"})
	case p.Spec.Failover == nil || p.Spec.Failover.Application == nil:
		gaps = append(gaps, gap{p.Ref.String() + " has no application failover", "add failover.application, with propagateDeps: true"})
	}
	if s.karmada.Manager.Disabled["applicationFailover"] {
		gaps = append(gaps, controllerOff("applicationFailover"))
	}
	return s.withSpare(gaps, workload, cluster)
}

// OnReturn lists what keeps a workload from going back to a cluster that it has left and that is well again.
func (s *Survey) OnReturn(workload, cluster string) []string {
	p := s.holderOf(workload)
	if p == nil || !s.fitOf(&p.Spec.Placement).suits(s.members[cluster].Cluster) {
		return nil
	}
	if len(p.Spec.Placement.ClusterAffinities) > 1 && !s.karmada.Behaviours.RebalanceRestartsAffinities {
		return sentences([]gap{{
			"Karmada moves nothing back to " + cluster + " by itself, and in " + s.karmada.Version + " even a WorkloadRebalancer resumes at the affinity term in use",
			"upgrade and rebalance, or take the terms after the first out of the policy for a moment",
		}})
	}
	return sentences([]gap{{"Karmada moves nothing back to " + cluster + " by itself", "create a WorkloadRebalancer"}})
}

// Policy names the policy that claims a workload at time zero; empty if none does.
func (s *Survey) Policy(workload string) string {
	if t := s.byName[workload]; t != nil && t.holder != nil && max(t.order, t.holder.order) < s.initial {
		return t.holder.Ref.String()
	}
	return ""
}

func (s *Survey) holderOf(workload string) *policy {
	if t := s.byName[workload]; t != nil && s.steady(t.holder) && !s.timeline.reselects {
		return t.holder
	}
	return nil
}

func (s *Survey) withSpare(gaps []gap, workload, cluster string) []string {
	if p := s.holderOf(workload); p != nil && !s.timeline.refits {
		if fit := s.fitOf(&p.Spec.Placement); !fit.atLeast(2) {
			gaps = append(gaps, gap{"its policy allows no cluster but " + cluster, "allow a second one"})
		}
	}
	return sentences(gaps)
}

func sentences(gaps []gap) []string {
	all := make([]string, len(gaps))
	for i := range gaps {
		all[i] = inWords(gaps[i : i+1])
	}
	return all
}
