package plane

import (
	"errors"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errNoSuchBinding = errors.New("a binding can be changed here, but only the detector makes one")

// bindingNamed finds a binding by its name, which is that of its template and the kind in lower case.
func (p *Plane) bindingNamed(ref api.Ref) *object.Binding {
	if ref.Kind != "ResourceBinding" && ref.Kind != "ClusterResourceBinding" {
		return nil
	}
	for id, b := range p.Bindings.All() {
		template := p.TemplateNames.Ref(object.ID(id))
		kind, named := strings.CutPrefix(ref.Name, template.Name+"-")
		if named && template.Namespace == ref.Namespace && strings.EqualFold(kind, template.Kind) {
			return b
		}
	}
	return nil
}

// describeBinding gives the part of a binding that a user may patch.
func (p *Plane) describeBinding(ref api.Ref, b *object.Binding) *api.ResourceBinding {
	spec := api.BindingSpec{
		Resource: p.TemplateNames.Ref(b.ID), ResourceAPIVersion: b.Source.APIVersion, Replicas: b.Replicas,
		SchedulingSuspended: b.SchedulingSuspended, RescheduleTriggeredAt: p.Calendar(b.RescheduleAt),
	}
	for _, target := range b.Clusters {
		spec.Clusters = append(spec.Clusters, api.TargetCluster{Name: p.Members[target.Cluster].Name, Replicas: target.Replicas})
	}
	for _, task := range b.Tasks {
		described := api.EvictionTask{
			FromCluster: p.Members[task.From].Name, PurgeMode: task.Mode, Replicas: task.Replicas,
			Reason: "TaintUntolerated", Producer: "TaintManager", CreationTimestamp: p.Calendar(task.Created),
			GracePeriodSeconds: task.GracePeriodSeconds, SuppressDeletion: task.SuppressDeletion,
		}
		if task.ByApplication {
			described.Reason, described.Producer = "ApplicationFailure", "resource-binding-application-failover-controller"
		}
		spec.EvictionTasks = append(spec.EvictionTasks, described)
	}
	return &api.ResourceBinding{Meta: api.Meta{Ref: ref, APIVersion: "work.karmada.io/v1alpha2"}, Spec: spec}
}

func (p *Plane) putBinding(spec *api.ResourceBinding, event trace.Event) error {
	live := p.bindingNamed(spec.Ref)
	if live == nil {
		return errNoSuchBinding
	}
	b := machinery.Revise(live)
	p.TakeSchedule(b, &spec.Spec)
	sameTask := func(a, b object.Task) bool {
		return a.From == b.From && a.Mode == b.Mode && object.SameValue(a.SuppressDeletion, b.SuppressDeletion) && object.SameValue(a.GracePeriodSeconds, b.GracePeriodSeconds)
	}
	if b.SchedulingSuspended == live.SchedulingSuspended && b.RescheduleAt == live.RescheduleAt &&
		slices.Equal(b.Clusters, live.Clusters) && slices.EqualFunc(b.Tasks, live.Tasks, sameTask) {
		return nil
	}
	event.Workload = b.ID
	return p.Bindings.Update(b, event)
}

// TakeSchedule copies into a binding the fields that others than the detector write. Unknown clusters are left out.
func (p *Plane) TakeSchedule(b *object.Binding, spec *api.BindingSpec) {
	b.SchedulingSuspended, b.RescheduleAt = spec.SchedulingSuspended, p.Reading(spec.RescheduleTriggeredAt)
	b.Clusters, b.Tasks = nil, nil
	for _, target := range spec.Clusters {
		if id, ok := p.ClusterID(target.Name); ok {
			b.Clusters = append(b.Clusters, object.Target{Cluster: id, Replicas: target.Replicas})
		}
	}
	for _, task := range spec.EvictionTasks {
		if id, ok := p.ClusterID(task.FromCluster); ok {
			b.Tasks = append(b.Tasks, object.Task{
				From: id, Replicas: task.Replicas, Mode: task.PurgeMode, Created: p.Reading(task.CreationTimestamp),
				GracePeriodSeconds: task.GracePeriodSeconds, SuppressDeletion: task.SuppressDeletion,
				ByApplication: task.Reason == "ApplicationFailure",
			})
		}
	}
}
