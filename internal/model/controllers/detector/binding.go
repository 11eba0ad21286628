package detector

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/third_party/forked/golang/reflect"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter/native"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// ApplyPolicy pairs one template with one policy. Its retries read only the binding again.
func (d *detector) ApplyPolicy(pass *machinery.Pass, template *object.Template, policy *object.Policy, priority int32, demand native.Demand) error {
	return pass.QuickRetry(func() error {
		old := d.bindings.Get(template.ID)
		b := object.NewBinding(template)
		if old != nil {
			if old.Owner != template.Incarnation {
				return errOldBinding
			}
			*b = *old
		}
		d.BuildResourceBinding(b, template, policy)
		demand.Fill(b)
		if old != nil && !d.Release.ComponentsFollowTemplate && !slices.EqualFunc(old.Components, b.Components, sameComponent) {
			b.Components = old.Components
			d.BugOf(&d.Release.ComponentsFollowTemplate, b.ID, "its binding keeps the old components, which are what a quota counts")
		}
		b.Priority = priority
		event := d.policyEvent(trace.BindingUpdated, template.ID, policy.ID)
		event.To = b.Replicas
		if old != nil {
			event.From = old.Replicas
			if !sameSpec(old, b) {
				b.Generation++
			} else if old.Claim == b.Claim {
				return nil
			}
		}
		bindings, err := d.bindings.Request(pass, &d.Latency.BindingWrite)
		if err != nil {
			return err
		}
		pass.Post("ApplyPolicySucceed", "template")
		// Most passes end before this, and so keep their binding off the heap.
		return bindings.Save(b.Clone(), event)
	})
}

func (d *detector) BuildResourceBinding(b *object.Binding, template *object.Template, policy *object.Policy) {
	spec := &policy.Spec.Spec
	b.SetResource(template)
	b.Claim, b.Policy = claimOf(policy), spec
	b.Overwrite, b.Preserve = spec.ConflictResolution == "Overwrite", spec.PreserveResourcesOnDeletion
	if spec.Suspension != nil || d.Release.SuspensionClears {
		b.Suspension = spec.Suspension
	} else if s := b.Suspension; s != nil && (s.Dispatching || s.DispatchingOnClusters != nil) {
		d.BugOf(&d.Release.SuspensionClears, b.ID, "its binding stays suspended, though its policy no longer is")
	}
	b.AffinityGroup, b.AntiAffinityGroup = "", ""
	groups := spec.Placement.WorkloadAffinity
	if groups != nil && d.Karmada.Gates.WorkloadAffinity && template.Spec.Namespace != "" {
		b.AffinityGroup = groupOf(groups.Affinity, template.Spec)
		b.AntiAffinityGroup = groupOf(groups.AntiAffinity, template.Spec)
	}
}

// priorityOf reads a policy's PriorityClass. One that the world never mentions was probably just left out of the scenario.
func (d *detector) priorityOf(spec *api.PropagationSpec) (int32, error) {
	if spec.SchedulePriority == nil || !d.Karmada.Gates.PriorityBasedScheduling {
		return 0, nil
	}
	class := spec.SchedulePriority.PriorityClassName
	if id, ok := d.TemplateNames.Find(api.Ref{Kind: "PriorityClass", Name: class}); ok {
		if stored := d.templates.Get(id); stored != nil {
			return stored.Spec.Priority, nil
		}
		return 0, errors.New("the PriorityClass " + class + ", under schedulePriority, does not exist")
	}
	switch class {
	case "system-cluster-critical":
		return 2_000_000_000, nil
	case "system-node-critical":
		return 2_000_001_000, nil
	}
	d.Warn(warn.PriorityClassMissing, "the PriorityClass "+class+" is not among the manifests, so priority 0 is used; "+
		"Karmada itself makes no binding until the class exists. Add it to the manifests")
	return 0, nil
}

func groupOf(grouping *api.WorkloadGrouping, template *api.Template) string {
	if grouping == nil {
		return ""
	}
	if value, ok := template.Labels[grouping.GroupByLabelKey]; ok {
		return grouping.GroupByLabelKey + "=" + value
	}
	return ""
}

// sameSpec compares what the detector writes. The template's version stands for all that comes from the template.
func sameSpec(a, b *object.Binding) bool {
	return a.TemplateVersion == b.TemplateVersion && a.Replicas == b.Replicas && a.Priority == b.Priority &&
		a.Overwrite == b.Overwrite && a.Preserve == b.Preserve &&
		a.AffinityGroup == b.AffinityGroup && a.AntiAffinityGroup == b.AntiAffinityGroup &&
		deepEqual(a.Requirements, b.Requirements) && slices.EqualFunc(a.Components, b.Components, sameComponent) &&
		deepEqual(a.Suspension, b.Suspension) && samePolicy(a.Policy, b.Policy)
}

func sameComponent(a, b api.Component) bool {
	return a.Name == b.Name && a.Replicas == b.Replicas && deepEqual(a.Requirements, b.Requirements)
}

func samePolicy(a, b *api.PropagationSpec) bool {
	return a == b || a != nil && b != nil && a.Placement.Hash == b.Placement.Hash &&
		a.PropagateDeps == b.PropagateDeps && a.SchedulerName == b.SchedulerName && deepEqual(a.Failover, b.Failover)
}

// deepEqual takes empty lists for absent ones, as the API server stores them.
func deepEqual[P comparable](a, b P) bool { return a == b || reflect.Equalities{}.DeepEqual(a, b) }
