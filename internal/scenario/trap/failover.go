package trap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

// gap is one condition of failover that is not met.
type gap struct{ cause, cure string }

// switchesOff lists what keeps the taint manager from evicting anything.
func (s *Survey) switchesOff() (gaps []gap) {
	manager := &s.karmada.Manager
	if !s.karmada.Gates.Failover {
		gaps = append(gaps, gap{"the feature gate Failover is off", "set karmada.featureGates.Failover=true"})
	}
	if !manager.NoExecuteEviction {
		gaps = append(gaps, flagOff("enable-no-execute-taint-eviction"))
	}
	if !manager.TaintManager {
		gaps = append(gaps, flagOff("enable-taint-manager"))
	}
	if manager.Disabled["cluster"] {
		gaps = append(gaps, controllerOff("cluster"))
	}
	return gaps
}

func flagOff(name string) gap {
	return gap{"the flag " + name + " is off", "set karmada.flags." + name + "=true"}
}

func controllerOff(name string) gap {
	return gap{"the controller " + name + " is off", "put it back in the flag controllers"}
}

// taintingOff lists what keeps a lost cluster from getting a NoExecute taint. A nil cluster stands for any.
func (s *Survey) taintingOff(cluster *api.Cluster) (gaps []gap) {
	if s.karmada.Manager.Disabled["clustertaintpolicy"] {
		gaps = append(gaps, controllerOff("clustertaintpolicy"))
	}
	switch {
	case len(s.taintsOnLoss(cluster)) > 0:
	case len(s.taintsOnLoss(nil)) == 0:
		gaps = append(gaps, gap{"no ClusterTaintPolicy gives a cluster that is not Ready a NoExecute taint", "add one"})
		if !s.karmada.Webhook.AllowNoExecuteTaintPolicy {
			gaps = append(gaps, flagOff("allow-no-execute-taint-policy"))
		}
	case cluster.Spec.Pull:
		gaps = append(gaps, gap{"no ClusterTaintPolicy taints " + cluster.Name + ", which as a Pull cluster becomes Unknown and not False",
			"list Unknown under addOnConditions, and check targetClusters"})
	default:
		gaps = append(gaps, gap{"no ClusterTaintPolicy taints " + cluster.Name + " when its Ready condition is False", "check targetClusters and addOnConditions"})
	}
	return gaps
}

// taintsOnLoss returns the NoExecute taints that a cluster gets once it is seen to be lost. A nil cluster stands for any.
func (s *Survey) taintsOnLoss(cluster *api.Cluster) (taints []api.Taint) {
	for _, p := range s.taintPolicies {
		fires := func(ready string) bool {
			return holds(p.Spec.AddOnConditions, ready) && !holds(p.Spec.RemoveOnConditions, ready)
		}
		var applies bool
		switch {
		case s.timeline.changed[p.Ref]:
			applies = true
		case cluster == nil:
			applies = fires("False") || fires("Unknown")
		case !p.Spec.TargetClusters.Matches(cluster, &s.karmada.Behaviours):
		case cluster.Spec.Pull:
			applies = fires("Unknown")
		default:
			applies = fires("False")
		}
		for _, taint := range p.Spec.Taints {
			if applies && evicts(taint) {
				taints = append(taints, taint)
			}
		}
	}
	return taints
}

// holds is false of a list that needs another condition too, since a loss changes only Ready.
func holds(tests []api.ConditionTest, ready string) bool {
	return len(tests) > 0 && !slices.ContainsFunc(tests, func(test api.ConditionTest) bool {
		requirement := api.Requirement{Operator: test.Operator, Values: test.StatusValues}
		return test.ConditionType != "Ready" || !requirement.Matches(ready, true)
	})
}

// toleratesForEver reports whether none of some taints ever evicts.
func toleratesForEver(placement *api.Placement, taints []api.Taint) bool {
	return len(taints) > 0 && !slices.ContainsFunc(taints, func(taint api.Taint) bool {
		toleration := api.FirstToleration(placement.ClusterTolerations, &taint)
		return toleration == nil || toleration.TolerationSeconds != nil
	})
}

// asksForFailover reports whether a policy has settings that only an eviction would use.
func (s *Survey) asksForFailover(p *policy) bool {
	return p.Spec.Failover != nil && p.Spec.Failover.Cluster != nil ||
		slices.ContainsFunc(p.Spec.Placement.ClusterTolerations, func(t api.Toleration) bool {
			addedByWebhook := !s.karmada.Behaviours.NoDefaultTolerations && strings.HasPrefix(t.Key, "cluster.karmada.io/")
			return t.TolerationSeconds != nil && !addedByWebhook
		})
}

// warnOfFailover is silent where nothing is lost or drained and nothing shows that failover is wanted.
func (s *Survey) warnOfFailover(list *warnings) {
	if len(s.policies) == 0 && len(s.taintPolicies) == 0 {
		return
	}
	var subject *api.Meta
	if i := slices.IndexFunc(s.policies, s.asksForFailover); i >= 0 {
		subject = &s.policies[i].Meta
	}
	if i := slices.IndexFunc(s.taintPolicies, func(p *api.ClusterTaintPolicy) bool { return slices.ContainsFunc(p.Spec.Taints, evicts) }); i >= 0 {
		subject = &s.taintPolicies[i].Meta
	}
	wanted := subject != nil || s.karmada.Gates.Failover || s.karmada.Manager.NoExecuteEviction
	drains := s.drains()
	if !wanted && !drains && len(s.timeline.lost) == 0 {
		return
	}
	gaps, atRisk := s.switchesOff(), s.atRisk(drains)
	if s.bare() || len(atRisk) > 0 {
		gaps = append(gaps, s.taintingOff(nil)...)
	}
	if len(gaps) > 0 {
		list.add(warn.FailoverOff, subject, func() string { return "no workload can fail over from a lost cluster: " + inWords(gaps) })
	}
	if len(s.taintsOnLoss(nil)) == 0 {
		return
	}
	for _, cluster := range atRisk {
		if len(s.taintsOnLoss(cluster)) == 0 {
			list.add(warn.FailoverMissesCluster, &cluster.Meta, func() string { return "nothing fails over from it: " + inWords(s.taintingOff(cluster)) })
		}
	}
}

// drains reports whether a taint is set by hand, or by a policy for some other condition than Ready.
func (s *Survey) drains() bool {
	for _, drained := range s.timeline.drained {
		if drained {
			return true
		}
	}
	return len(s.taintsOnLoss(nil)) == 0 && len(s.taintPolicies) > 0 && slices.ContainsFunc(s.world.Steps, func(step api.Step) bool {
		_, sets := step.Action.(api.SetCondition)
		return sets
	})
}

// atRisk lists the clusters that rely on a policy for their taint: those that are lost or, if the timeline does nothing of the kind, all.
func (s *Survey) atRisk(drains bool) (clusters []*api.Cluster) {
	for i := range s.world.Members {
		cluster := s.world.Members[i].Cluster
		if s.timeline.lost[cluster.Name] && !s.timeline.drained[cluster.Name] || len(s.timeline.lost) == 0 && !drains {
			clusters = append(clusters, cluster)
		}
	}
	return clusters
}

func inWords(gaps []gap) string {
	parts := make([]string, len(gaps))
	for i, g := range gaps {
		parts[i] = fmt.Sprintf("%s (%s)", g.cause, g.cure)
	}
	return strings.Join(parts, "; ")
}

// purgesDirectly reports whether the replacement of an evicted copy waits until that copy is gone.
func (s *Survey) purgesDirectly(p *policy) bool {
	mode := s.karmada.Manager.PurgeMode
	if failover := p.Spec.Failover; failover != nil && failover.Cluster != nil {
		mode = failover.Cluster.PurgeMode
	}
	return mode == api.Directly && s.karmada.Behaviours.DirectlyWaits
}

func (s *Survey) directlyStalls() gap {
	return gap{
		fmt.Sprintf("with the purge mode Directly no new copy is made until the old one is gone, and a dead cluster cannot delete it, "+
			"so failover stalls for the graceful-eviction-timeout of %s", s.karmada.Manager.GracefulEvictionTimeout),
		"use Gracefully, unless two live copies are worse than the wait",
	}
}
