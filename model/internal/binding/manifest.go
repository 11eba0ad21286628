package binding

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/model/api"
	"github.com/karmasim/karmasim/model/internal/machinery"
	"github.com/karmasim/karmasim/model/internal/object"
)

const conflictAnnotation = "work.karmada.io/conflict-resolution"

// recipe is what the manifests of one pass have in common.
type recipe struct {
	binding               *object.Binding
	targets               []object.Target
	base                  object.Manifest
	takesShare, overwrite bool
	completions           []int32
	overrides             []*api.OverridePolicy
}

func (c *controller) newRecipe(b *object.Binding, template *object.Template, targets []object.Target) recipe {
	spec := template.Spec
	r := recipe{binding: b, targets: targets, overrides: c.overridesFor(spec), takesShare: spec.Revised && c.usesShare(b)}
	r.base = object.Manifest{
		Spec: spec, Replicas: template.Replicas, Completions: spec.Job.Completions,
		TemplateGeneration: template.Generation, Claim: template.Claim,
	}
	r.overwrite = b.Overwrite
	if own, ok := spec.Annotations[conflictAnnotation]; ok && (own == "overwrite" || own == "abort") {
		r.overwrite = own == "overwrite"
	}
	if spec.Job.Completions > 0 && b.Replicas > 0 && b.Divided() {
		r.completions = c.divideCompletions(spec.Job.Completions, targets, template.UID)
		if r.completions != nil && !c.Release.CompletionsByName {
			r.completions = c.byPosition(r.completions, targets)
		}
	}
	return r
}

// usesShare says whether the cluster's share replaces the template's own count.
func (c *controller) usesShare(b *object.Binding) bool {
	switch {
	case len(b.Components) > 1:
		return false
	case c.Release.ShareForAnyWorkload:
		return c.IsWorkload(b)
	}
	return b.Replicas > 0 && (c.Release.DuplicatedUsesShare || b.Divided())
}

// manifest makes the object for the i-th target: its share first, then the overrides, which can overrule that.
func (c *controller) manifest(pass *machinery.Pass, r *recipe, i int) (object.Manifest, error) {
	target, manifest := r.targets[i], r.base
	if r.takesShare {
		manifest.Replicas = target.Replicas
	}
	if r.completions != nil {
		manifest.Completions = r.completions[i]
	}
	if c.KeepsShares() {
		manifest.Share = target.Replicas
	}
	if tasks := r.binding.Tasks; len(tasks) > 0 && len(r.targets) == 1 && c.Karmada.Gates.StatefulFailoverInjection {
		last := &tasks[len(tasks)-1]
		wasTarget := slices.ContainsFunc(last.Before, func(t object.Target) bool { return t.Cluster == target.Cluster })
		if last.Mode == api.Directly && last.State != "" && !wasTarget {
			manifest.State = &last.State
		}
	}
	return manifest, c.override(pass, &manifest, r.overrides, target.Cluster)
}

// divideCompletions shares a Job's completions in proportion to its replicas, as the scheduler shares those.
func (c *controller) divideCompletions(completions int32, targets []object.Target, uid string) []int32 {
	shares, order := make([]int32, len(targets)), make([]int, len(targets))
	var total int64
	for i, target := range targets {
		order[i], total = i, total+int64(target.Replicas)
	}
	if total == 0 {
		return nil
	}
	direction := 1 - 2*parity(uid)
	slices.SortFunc(order, func(a, b int) int {
		return direction * cmp.Compare(c.Members[targets[a].Cluster].Name, c.Members[targets[b].Cluster].Name)
	})
	left := completions
	for i, target := range targets {
		// Webster's method may give less than the rounded-down quota, but never less than this.
		shares[i] = int32(max(0, int64(completions-int32(len(targets)))*int64(target.Replicas)/total))
		if !c.Release.WebsterDivision {
			shares[i] = int32(int64(completions) * int64(target.Replicas) / total)
		}
		left -= shares[i]
	}
	if !c.Release.WebsterDivision {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(targets[b].Replicas, targets[a].Replicas) })
		for _, i := range order[:left] {
			shares[i]++
		}
		return shares
	}
	for ; left > 0; left-- {
		shares[slices.MaxFunc(order, func(a, b int) int {
			return cmp.Or(
				cmp.Compare(int64(targets[a].Replicas)*(2*int64(shares[b])+1), int64(targets[b].Replicas)*(2*int64(shares[a])+1)),
				cmp.Compare(shares[b], shares[a]))
		})]++
	}
	return shares
}

// byPosition hands out the shares in the order in which the division lists them, which need not be that of the targets.
func (c *controller) byPosition(shares []int32, targets []object.Target) []int32 {
	order := make([]int, len(targets))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		if c.Release.WebsterDivision {
			return cmp.Compare(c.Members[targets[a].Cluster].Name, c.Members[targets[b].Cluster].Name)
		}
		return cmp.Or(cmp.Compare(targets[b].Replicas, targets[a].Replicas), cmp.Compare(shares[b], shares[a]))
	})
	listed := make([]int32, len(shares))
	for position, i := range order {
		listed[position] = shares[i]
	}
	return listed
}

// parity is the lowest bit of the FNV-1a hash, which every multiplication by its odd prime leaves alone.
func parity(uid string) int {
	bit := 1
	for i := range len(uid) {
		bit ^= int(uid[i] & 1)
	}
	return bit
}
