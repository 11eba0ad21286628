package trap

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/model/controllers/taintpolicy"
	"github.com/karmasim/karmasim/internal/model/object"
)

// This file has the causes for which a failover does not come, each with its cure in brackets. Warnings and reports share them.

func switchOff(kind, name string) string {
	cure := "put it back in the flag controllers"
	switch kind {
	case taintmanager.FeatureGate:
		cure = "set karmada.featureGates." + name + "=true"
	case taintmanager.Flag:
		cure = "set karmada.flags." + name + "=true"
	}
	return fmt.Sprintf("the %s %s is off (%s)", kind, name, cure)
}

func (a *Analysis) controllerOff(name string) []string {
	if !a.karmada.Manager.Disabled[name] {
		return nil
	}
	return []string{switchOff(taintmanager.Controller, name)}
}

// evictionOff lists what keeps the taint manager from evicting anything.
func (a *Analysis) evictionOff() (causes []string) {
	for _, off := range taintmanager.SwitchesOff(a.karmada) {
		causes = append(causes, switchOff(off.Kind, off.Name))
	}
	return causes
}

// taintingOff lists what keeps a lost cluster from getting a NoExecute taint. A nil cluster stands for any.
func (a *Analysis) taintingOff(cluster *api.Cluster) []string {
	causes := a.controllerOff("clustertaintpolicy")
	switch {
	case len(a.TaintsOnLoss(cluster)) > 0:
	case len(a.TaintsOnLoss(nil)) == 0:
		causes = append(causes, "no ClusterTaintPolicy gives a cluster that is not Ready a NoExecute taint (add one)")
		if !a.karmada.Webhook.AllowNoExecuteTaintPolicy {
			causes = append(causes, switchOff(taintmanager.Flag, "allow-no-execute-taint-policy"))
		}
	case cluster.Spec.Pull:
		causes = append(causes, "no ClusterTaintPolicy taints "+cluster.Name+", which as a Pull cluster becomes Unknown and not False "+
			"(list Unknown under addOnConditions, and check targetClusters)")
	default:
		causes = append(causes, "no ClusterTaintPolicy taints "+cluster.Name+" when its Ready condition is False "+
			"(check targetClusters and addOnConditions)")
	}
	return causes
}

// TaintsOnLoss returns the NoExecute taints that some version of some policy gives a lost cluster. A nil cluster stands for any.
func (a *Analysis) TaintsOnLoss(cluster *api.Cluster) (taints []api.Taint) {
	for _, status := range [...]string{"False", "Unknown"} {
		// Nobody probes a Pull cluster: its lease runs out.
		if cluster != nil && cluster.Spec.Pull != (status == "Unknown") {
			continue
		}
		var lost object.Cluster
		lost.SetCondition(api.Condition{Type: "Ready", Status: status})
		for _, p := range a.taintPolicies {
			if cluster == nil || p.Spec.TargetClusters.Matches(cluster, &a.karmada.Behaviours) {
				taints = append(taints, taintpolicy.Apply(&p.Spec, &lost, nil, 0)...)
			}
		}
	}
	return slices.DeleteFunc(taints, func(taint api.Taint) bool { return !isNoExecute(taint) })
}

func toleratedForEver(taints []api.Taint) string {
	return "the policy tolerates the taint " + taints[0].Key + " for ever (give that entry of clusterTolerations a tolerationSeconds, or remove it)"
}

// waitsForPurge reports whether a copy that some taints evict is replaced only once it is gone.
func (a *Analysis) waitsForPurge(p *api.PropagationPolicy, taints []api.Taint) bool {
	tolerated, _ := taintmanager.Tolerates(&p.Spec.Placement, taints)
	return a.karmada.Behaviours.DirectlyWaits && taintmanager.GetPurgeMode(a.karmada, &p.Spec, p.Namespace, tolerated) == api.Directly
}

func (a *Analysis) purgeStalls() string {
	return "with the purge mode Directly no new copy is made until the old one is gone, and a dead cluster cannot delete it, " +
		"so failover stalls for the graceful-eviction-timeout of " + a.karmada.Manager.GracefulEvictionTimeout.String() +
		" (use Gracefully, unless two live copies are worse than the wait)"
}
