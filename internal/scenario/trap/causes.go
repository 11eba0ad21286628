package trap

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/taintmanager"
	"github.com/karmasim/karmasim/internal/model/controllers/taintpolicy"
	"github.com/karmasim/karmasim/internal/model/object"
)

// This file has the causes for which a failover does not come, which warnings and reports share.

// cause has the cure that a warning suggests. A report leaves that out, as it offers only cures that it has played.
type cause struct{ text, cure string }

func (f *finder) withCures(causes ...cause) string {
	all := texts(causes)
	for i := 0; i < len(all) && !f.noCures; i++ {
		all[i] += " (" + causes[i].cure + ")"
	}
	return strings.Join(all, "; ")
}

// cure ends a warning with a change that would mend an outage.
func (f *finder) cure(change string) string {
	if f.noCures {
		return ""
	}
	return "; " + change
}

func texts(causes []cause) (all []string) {
	for _, c := range causes {
		all = append(all, c.text)
	}
	return all
}

func switchOff(kind, name string) cause {
	cure := "put it back in the flag controllers"
	switch kind {
	case taintmanager.FeatureGate:
		cure = "set karmada.featureGates." + name + "=true"
	case taintmanager.Flag:
		cure = "set karmada.flags." + name + "=true"
	}
	return cause{fmt.Sprintf("the %s %s is off", kind, name), cure}
}

func (a *Analysis) controllerOff(name string) []cause {
	if !a.karmada.Manager.Disabled[name] {
		return nil
	}
	return []cause{switchOff(taintmanager.Controller, name)}
}

// evictionOff lists what keeps the taint manager from evicting anything.
func (a *Analysis) evictionOff() (causes []cause) {
	for _, off := range taintmanager.SwitchesOff(a.karmada) {
		causes = append(causes, switchOff(off.Kind, off.Name))
	}
	return causes
}

// taintingOff lists what keeps a lost cluster from getting a NoExecute taint. A nil cluster stands for any.
func (a *Analysis) taintingOff(cluster *api.Cluster) []cause {
	causes := a.controllerOff("clustertaintpolicy")
	switch {
	case len(a.TaintsOnLoss(cluster)) > 0:
	case len(a.TaintsOnLoss(nil)) == 0:
		causes = append(causes, cause{"no ClusterTaintPolicy gives a cluster that is not Ready a NoExecute taint", "add one"})
		if !a.karmada.Webhook.AllowNoExecuteTaintPolicy {
			causes = append(causes, switchOff(taintmanager.Flag, "allow-no-execute-taint-policy"))
		}
	case cluster.Spec.Pull:
		causes = append(causes, cause{"no ClusterTaintPolicy taints " + cluster.Name + ", which as a Pull cluster becomes Unknown and not False",
			"list Unknown under addOnConditions, and check targetClusters"})
	default:
		causes = append(causes, cause{"no ClusterTaintPolicy taints " + cluster.Name + " when its Ready condition is False",
			"check targetClusters and addOnConditions"})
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

func toleratedForEver(taints []api.Taint) cause {
	return cause{"the policy tolerates the taint " + taints[0].Key + " for ever", "give that entry of clusterTolerations a tolerationSeconds, or remove it"}
}

// waitsForPurge reports whether a copy that some taints evict is replaced only once it is gone.
func (a *Analysis) waitsForPurge(p *api.PropagationPolicy, taints []api.Taint) bool {
	tolerated, _ := taintmanager.Tolerates(&p.Spec.Placement, taints)
	return a.karmada.Behaviours.DirectlyWaits && taintmanager.GetPurgeMode(a.karmada, &p.Spec, p.Namespace, tolerated) == api.Directly
}

func (a *Analysis) purgeStalls() cause {
	return cause{"with the purge mode Directly no new copy is made until the old one is gone, and a dead cluster cannot delete it, " +
		"so failover stalls for the graceful-eviction-timeout of " + a.karmada.Manager.GracefulEvictionTimeout.String(),
		"use Gracefully, unless two live copies are worse than the wait"}
}
