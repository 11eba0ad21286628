package manifest

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/internal/warn"
)

func (r *objectReader) taintPolicy() api.Object {
	var spec api.ClusterTaintSpec
	if !r.decodeSpec(&spec) {
		return nil
	}
	if spec.TargetClusters != nil {
		r.checkLabelSelector("spec.targetClusters.labelSelector", spec.TargetClusters.LabelSelector)
	}
	r.checkConditionTests("spec.addOnConditions", spec.AddOnConditions)
	r.checkConditionTests("spec.removeOnConditions", spec.RemoveOnConditions)
	r.require("spec.taints", spec.Taints != nil)
	r.checkDistinct(spec.Taints)
	for i, taint := range spec.Taints {
		path := item("spec.taints", i)
		r.knownKeys(path, source.Items(r.root, "spec", "taints")[i], []string{"key", "value", "effect"})
		r.require(path+".key", taint.Key != "")
		switch {
		case !r.require(path+".effect", taint.Effect != ""), taint.Effect == api.NoSchedule:
		case taint.Effect != api.NoExecute:
			r.warn(warn.IgnoredField, path+".effect", "a Cluster takes no taint with the effect "+source.Quote(taint.Effect)+", so the policy can never add its taints; use NoSchedule or NoExecute")
			spec.AddOnConditions = nil
		case !r.karmada.Webhook.AllowNoExecuteTaintPolicy:
			r.refuse(path+".effect", "the webhook does not allow NoExecute in a ClusterTaintPolicy", "set the flag allow-no-execute-taint-policy: true under karmada.flags")
		}
	}
	r.meta.Content = hash(&spec)
	return &api.ClusterTaintPolicy{Meta: r.meta, Spec: spec}
}

func (r *objectReader) checkConditionTests(path string, tests []api.ConditionTest) {
	for i, test := range tests {
		path := item(path, i)
		r.require(path+".conditionType", test.ConditionType != "")
		r.require(path+".statusValues", test.StatusValues != nil)
		if r.require(path+".operator", test.Operator != "") && test.Operator != "In" && test.Operator != "NotIn" {
			r.warn(warn.MatchesNothing, path+".operator", "a condition with the operator "+source.Quote(test.Operator)+" is never met; use In or NotIn")
		}
	}
}

func (r *objectReader) checkDistinct(taints []api.Taint) {
	seen := map[[2]string]bool{}
	for i, taint := range taints {
		identity := [2]string{taint.Key, taint.Effect}
		if seen[identity] {
			r.refuse(item("spec.taints", i), "an earlier taint has the same key and effect", "keep one of the two")
		}
		seen[identity] = true
	}
}

func (r *objectReader) checkClusterTaints(taints []api.Taint) {
	r.checkDistinct(taints)
	for i, taint := range taints {
		path := item("spec.taints", i)
		r.checkLabelKey(path+".key", taint.Key)
		r.checkLabelValue(path+".value", taint.Value)
		r.requireOneOf(path+".effect", taint.Effect, api.NoSchedule, api.NoExecute)
	}
}
