package manifest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/scenario/schema"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

const defaultScheduler = "default-scheduler"

func (r *objectReader) propagationPolicy() api.Object {
	var spec api.PropagationSpec
	if !r.decodeSpec(&spec) {
		return nil
	}
	spec.Preemption = cmp.Or(spec.Preemption, "Never")
	spec.ConflictResolution = cmp.Or(spec.ConflictResolution, "Abort")
	spec.SchedulerName = cmp.Or(spec.SchedulerName, defaultScheduler)
	r.oneOf("spec.preemption", spec.Preemption, "Always", "Never")
	r.oneOf("spec.conflictResolution", spec.ConflictResolution, "Abort", "Overwrite")
	r.oneOf("spec.activationPreference", spec.ActivationPreference, "Lazy")

	if len(spec.ResourceSelectors) == 0 {
		r.refuse("spec.resourceSelectors", "is required", "select at least one kind by apiVersion and kind")
	}
	r.admitSelectors(spec.ResourceSelectors)
	for i, selector := range spec.ResourceSelectors {
		if selector.Name == "" && spec.Preemption == "Always" {
			r.refuse(item("spec.resourceSelectors", i)+".name", "is required with preemption Always", "name the object, or set preemption to Never")
		}
		if selector.Kind == "ServiceImport" && api.GroupOf(selector.APIVersion) == "multicluster.x-k8s.io" {
			spec.PropagateDeps = true
		}
	}
	if !r.release.NoDefaultTolerations && !r.exported {
		r.addDefaultTolerations(&spec.Placement)
	}
	r.admitPlacement("spec.placement", &spec.Placement)
	r.admitFailover(&spec)
	if s := spec.Suspension; s != nil && s.Dispatching && s.DispatchingOnClusters != nil && len(s.DispatchingOnClusters.ClusterNames) > 0 {
		r.refuse("spec.suspension", "dispatching and dispatchingOnClusters are both set", "keep one of the two")
	}
	if p := spec.SchedulePriority; p != nil {
		r.require("spec.schedulePriority.priorityClassName", p.PriorityClassName != "")
		r.requireOneOf("spec.schedulePriority.priorityClassSource", p.PriorityClassSource, "KubePriorityClass")
	}
	r.meta.Content = hash(&spec)
	policy := &api.PropagationPolicy{Meta: r.meta, Spec: spec}
	if r.release.DeletionReleasesUnbound {
		r.findUnlistableKinds(policy)
	}
	return policy
}

// findUnlistableKinds notes the selectors on which the deletion of a policy trips in some releases.
func (r *objectReader) findUnlistableKinds(policy *api.PropagationPolicy) {
	for _, s := range policy.Spec.ResourceSelectors {
		kind := api.API{APIVersion: s.APIVersion, Kind: s.Kind}
		if !r.release.DeletionSkipsUnservedKinds && isForeign(kind) {
			policy.Foreign = append(policy.Foreign, kind)
		}
		if !r.release.DeletionSkipsClusterKinds && s.Namespace != "" && namespaceOf(s.APIVersion, s.Kind, s.Namespace) == "" {
			policy.Misscoped = append(policy.Misscoped, kind)
		}
	}
}

// isForeign gives the benefit of the doubt to the groups of Kubernetes' own projects.
func isForeign(kind api.API) bool {
	group := api.GroupOf(kind.APIVersion)
	ours := strings.HasSuffix(group, "k8s.io") || strings.HasSuffix(group, ".karmada.io")
	return slices.Contains(removedAPIs, kind.APIVersion) || !ours && !schema.Of(kind.APIVersion, kind.Kind).BuiltIn()
}

func (r *objectReader) admitSelectors(selectors []api.ResourceSelector) {
	for i := range selectors {
		s, path := &selectors[i], item("spec.resourceSelectors", i)
		r.require(path+".apiVersion", s.APIVersion != "")
		r.require(path+".kind", s.Kind != "")
		r.checkLabelSelector(path+".labelSelector", s.LabelSelector)
		s.Namespace = cmp.Or(s.Namespace, r.meta.Namespace)
		if r.meta.Namespace != "" && s.Namespace != r.meta.Namespace && r.release.ForeignSelectorRejected {
			r.refuse(path+".namespace", source.Quote(s.Namespace)+" is not the policy's own namespace", "move the policy there, or make it a Cluster"+r.meta.Kind)
		}
	}
}

func (r *objectReader) addDefaultTolerations(placement *api.Placement) {
	flags := r.karmada.Webhook
	for _, t := range []api.Toleration{
		{Key: "cluster.karmada.io/not-ready", TolerationSeconds: new(flags.NotReadyTolerationSeconds)},
		{Key: "cluster.karmada.io/unreachable", TolerationSeconds: new(flags.UnreachableTolerationSeconds)},
	} {
		t.Operator, t.Effect = "Exists", api.NoExecute
		if !slices.ContainsFunc(placement.ClusterTolerations, func(own api.Toleration) bool {
			own.TolerationSeconds = t.TolerationSeconds
			return own == t
		}) {
			placement.ClusterTolerations = append(placement.ClusterTolerations, t)
		}
	}
}

func (r *objectReader) admitFailover(spec *api.PropagationSpec) {
	if spec.Failover == nil {
		return
	}
	if application := spec.Failover.Application; application != nil {
		if !spec.PropagateDeps {
			r.refuse("spec.propagateDeps", "must be true when application failover is set", "add propagateDeps: true")
		}
		r.admitApplicationFailover(application)
	}
	switch cluster := spec.Failover.Cluster; {
	case cluster == nil:
	case !r.release.ClusterFailoverField:
		r.dropped("spec.failover.cluster", "failover.cluster")
		spec.Failover.Cluster = nil
	default:
		cluster.PurgeMode = cmp.Or(cluster.PurgeMode, api.Gracefully)
		r.oneOf("spec.failover.cluster.purgeMode", string(cluster.PurgeMode), string(api.Directly), string(api.Gracefully))
		r.checkStatePreservation("spec.failover.cluster.statePreservation", cluster.StatePreservation)
	}
}

func (r *objectReader) admitApplicationFailover(f *api.ApplicationFailover) {
	const path = "spec.failover.application"
	seconds := int32(f.Toleration() / time.Second)
	if f.DecisionConditions == nil {
		r.refuse(path+".decisionConditions", "is required", fmt.Sprintf("add decisionConditions: {tolerationSeconds: %d}", seconds))
		f.DecisionConditions = &api.DecisionConditions{}
	}
	f.DecisionConditions.TolerationSeconds = &seconds
	r.within(path+".decisionConditions.tolerationSeconds", seconds, 0, math.MaxInt32)

	given := f.PurgeMode
	f.PurgeMode = currentSpelling(cmp.Or(given, api.Gracefully))
	switch spelled := r.spelling(f.PurgeMode); {
	case given == "":
	case !slices.Contains([]api.PurgeMode{api.Gracefully, api.Directly, api.Never}, f.PurgeMode):
		r.oneOf(path+".purgeMode", string(given), string(r.spelling(api.Gracefully)), string(r.spelling(api.Directly)), string(api.Never))
	case given != spelled && (!r.release.NewPurgeModeNames || r.release.OldPurgeModeNamesRejected):
		r.refuse(path+".purgeMode", "Karmada "+r.karmada.Version+" does not take "+string(given), "write "+string(spelled))
	}
	if f.PurgeMode == api.Gracefully {
		f.GracePeriodSeconds = new(valueOr(f.GracePeriodSeconds, 600))
		r.within(path+".gracePeriodSeconds", *f.GracePeriodSeconds, 1, math.MaxInt32)
	} else if f.GracePeriodSeconds != nil {
		r.refuse(path+".gracePeriodSeconds", "goes only with a graceful purgeMode", "remove it, or in a patch set it to null")
	}
	r.checkStatePreservation(path+".statePreservation", f.StatePreservation)
}

var oldSpellings = map[api.PurgeMode]api.PurgeMode{api.Directly: "Immediately", api.Gracefully: "Graciously"}

func currentSpelling(mode api.PurgeMode) api.PurgeMode {
	for current, old := range oldSpellings {
		if mode == old {
			return current
		}
	}
	return mode
}

// spelling returns a purge mode as the release writes it.
func (r *Reader) spelling(mode api.PurgeMode) api.PurgeMode {
	if r.karmada.Behaviours.NewPurgeModeNames {
		return mode
	}
	return cmp.Or(oldSpellings[mode], mode)
}

func (r *objectReader) checkStatePreservation(path string, state *api.StatePreservation) {
	if state == nil {
		return
	}
	r.require(path+".rules", len(state.Rules) > 0)
	for i, rule := range state.Rules {
		path := item(path+".rules", i)
		r.require(path+".jsonPath", rule.JSONPath != "")
		if r.require(path+".aliasLabelName", rule.AliasLabelName != "") && r.release.AliasLabelValidated {
			r.checkLabelKey(path+".aliasLabelName", rule.AliasLabelName)
		}
	}
}
