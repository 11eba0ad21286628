package binding

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

const conflictAnnotation = "work.karmada.io/conflict-resolution"

// workTemplate is what the manifests of one pass have in common.
type workTemplate struct {
	binding     *object.Binding
	template    *object.Template
	targets     []object.TargetCluster
	base        object.Manifest
	takesShare  bool
	completions []int32
	overrides   []*api.OverridePolicy
}

// overwrites reads the annotation after the overrides, which may have set it.
// Upstream: mergeConflictResolution
func overwrites(b *object.Binding, manifest *object.Manifest) bool {
	if own := manifest.Spec.Annotations[conflictAnnotation]; own == "overwrite" || own == "abort" {
		return own == "overwrite"
	}
	return b.Overwrite
}

// Upstream: needReviseJobCompletions
func (c *controller) newWorkTemplate(b *object.Binding, template *object.Template, targets []object.TargetCluster) workTemplate {
	spec := template.Spec
	r := workTemplate{binding: b, targets: targets, overrides: c.overrides.PoliciesFor(&spec.Meta), takesShare: c.usesShare(b), template: template}
	r.base = object.Manifest{
		Spec: spec, Replicas: template.Replicas, Completions: spec.Job.Completions,
		TemplateGeneration: template.Generation, Claim: template.Claim,
	}
	if spec.Job.Completions > 0 && b.Replicas > 0 && b.Divided() {
		r.completions = c.divideReplicasByJobCompletions(template, targets)
	}
	return r
}

// usesShare says whether the cluster's share replaces the template's own count.
func (c *controller) usesShare(b *object.Binding) bool {
	if c.Release.ShareForAnyWorkload {
		return c.IsWorkload(b)
	}
	return b.Replicas > 0 && (c.Release.DuplicatedUsesShare || b.Divided())
}

// manifest makes the object for the i-th target: its share first, then the overrides, which can overrule that.
// Upstream: injectReservedLabelState
func (c *controller) manifest(pass *machinery.Pass, r *workTemplate, i int) (object.Manifest, error) {
	target, manifest := r.targets[i], r.base
	if r.takesShare {
		if err := c.interpreter.ReviseReplica(pass, &manifest, r.template, target); err != nil {
			return manifest, err
		}
	}
	if r.completions != nil {
		manifest.Completions = r.completions[i]
	}
	if c.Hooks.MarkManifest != nil {
		manifest.Mark = c.Hooks.MarkManifest(target)
	}
	tasks := r.binding.GracefulEvictionTasks
	if len(tasks) > 0 && len(r.targets) == 1 && c.Karmada.Gates.StatefulFailoverInjection {
		last := &tasks[len(tasks)-1]
		wasTarget := core.Lists(last.ClustersBeforeFailover, target.Cluster)
		if last.PurgeMode == api.Directly && last.PreservedLabelState != "" && !wasTarget {
			manifest.State = &last.PreservedLabelState
		}
	}
	revised := manifest
	rules, err := c.overrides.Apply(pass, &manifest, r.overrides, target.Cluster)
	if err == nil && c.Tracing {
		c.tellShare(r, target, &revised, manifest.Replicas, rules)
		if c.Explained(r.binding.ID) {
			c.Overrule(name, r.binding.ID, target.Cluster, c.overrides.Overruled(&revised, rules))
		}
	}
	return manifest, err
}

// divideReplicasByJobCompletions shares a Job's completions in proportion to its replicas, as the scheduler shares those.
// Older releases hand them out in the order in which the division lists them, which need not be that of the targets.
func (c *controller) divideReplicasByJobCompletions(job *object.Template, targets []object.TargetCluster) []int32 {
	if !slices.ContainsFunc(targets, func(t object.TargetCluster) bool { return t.Replicas > 0 }) {
		return nil
	}
	byName := slices.SortedFunc(slices.Values(targets), func(a, b object.TargetCluster) int {
		return cmp.Compare(c.ClusterName(a.Cluster), c.ClusterName(b.Cluster))
	})
	shares, byPosition := make([]int32, len(targets)), make([]int32, len(targets))
	for i, share := range core.InProportion(byName, job.Spec.Job.Completions, job.UID, c.Release) {
		own := slices.IndexFunc(targets, func(t object.TargetCluster) bool { return t.Cluster == share.Cluster })
		shares[own], byPosition[i] = share.Replicas, share.Replicas
	}
	if !c.Release.CompletionsByName && !slices.Equal(shares, byPosition) {
		c.BugOf(&c.Release.CompletionsByName, job.ID, "its clusters get each other's shares of its completions")
		return byPosition
	}
	return shares
}
