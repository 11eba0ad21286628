package trap

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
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
		gaps = append(gaps, gap{p.String() + " has no application failover", "add failover.application, with propagateDeps: true"})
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
	if len(p.Spec.Placement.ClusterAffinities) > 1 && s.termOf(p, cluster) == 0 {
		return s.noFailback(p)
	}
	return sentences([]gap{{"Karmada moves nothing back to " + cluster + " by itself", "create a WorkloadRebalancer"}})
}

// OnBackup lists what keeps a workload in a cluster that is not its policy's first choice.
func (s *Survey) OnBackup(workload, cluster string) []string {
	if p := s.holderOf(workload); p != nil && s.termOf(p, cluster) > 0 {
		return s.noFailback(p)
	}
	return nil
}

func (s *Survey) noFailback(p *policy) []string {
	stays := gap{"Karmada does not go back to the affinity term " + p.Spec.Placement.ClusterAffinities[0].AffinityName + " by itself", "create a WorkloadRebalancer"}
	if !s.karmada.Behaviours.RebalanceRestartsAffinities {
		stays.cause += ", and in " + s.karmada.Version + " even a WorkloadRebalancer resumes at the term in use"
		stays.cure = "upgrade and rebalance, or take the later terms out of the policy for a moment"
	}
	return sentences([]gap{stays})
}

// termOf returns the index of the first affinity term that has a cluster, or -1.
func (s *Survey) termOf(p *policy, cluster string) int {
	return slices.IndexFunc(p.Spec.Placement.ClusterAffinities, func(term api.AffinityTerm) bool {
		return s.fitOf(&api.Placement{ClusterAffinities: []api.AffinityTerm{term}}).names(s.members[cluster].Cluster)
	})
}

// Policy names the policy that claims a workload at time zero; empty if none does.
func (s *Survey) Policy(workload string) string {
	if t := s.byName[workload]; t != nil && t.holder != nil && max(t.order, t.holder.order) < s.initial {
		return t.holder.String()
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
	p := s.holderOf(workload)
	if p == nil || s.timeline.refits {
		return sentences(gaps)
	}
	onwards := p.Spec.Placement
	term := max(s.termOf(p, cluster), 0)
	onwards.ClusterAffinities = onwards.ClusterAffinities[term:]
	switch {
	case !s.fitOf(&p.Spec.Placement).atLeast(2):
		gaps = append(gaps, gap{"its policy allows no cluster but " + cluster, "allow a second one"})
	case !s.fitOf(&onwards).atLeast(2):
		gaps = append(gaps, gap{
			"its policy has no cluster but " + cluster + " in the affinity term " + onwards.ClusterAffinities[0].AffinityName +
				" or a later one, and the scheduler does not go back to an earlier term",
			"list the earlier clusters again in a last term",
		})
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
