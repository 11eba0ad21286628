package plane

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errNoSuchBinding = errors.New("a binding can be changed here, but only the detector makes one")

// BindingNamed finds a binding by its name, which is that of its template and the kind in lower case.
func (p *Plane) BindingNamed(ref api.Ref) *object.Binding {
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
		SchedulingSuspended: b.SchedulingSuspended, RescheduleTriggeredAt: p.Calendar(b.RescheduleTriggeredAt),
	}
	for _, target := range b.Clusters {
		spec.Clusters = append(spec.Clusters, api.TargetCluster{Name: p.Members[target.Cluster].Name, Replicas: target.Replicas})
	}
	for _, task := range b.GracefulEvictionTasks {
		written := api.EvictionTask{
			FromCluster: p.Members[task.FromCluster].Name, PurgeMode: task.PurgeMode, Replicas: task.Replicas,
			Reason: "TaintUntolerated", Producer: "TaintManager", CreationTimestamp: p.Calendar(task.Created),
			GracePeriodSeconds: task.GracePeriodSeconds, SuppressDeletion: task.SuppressDeletion,
		}
		if task.ByApplication {
			written.Reason, written.Producer = "ApplicationFailure", "resource-binding-application-failover-controller"
		}
		spec.EvictionTasks = append(spec.EvictionTasks, written)
	}
	return &api.ResourceBinding{Meta: api.Meta{Ref: ref, APIVersion: "work.karmada.io/v1alpha2"}, Spec: spec}
}

func (p *Plane) putBinding(spec *api.ResourceBinding, event trace.Event) error {
	live := p.BindingNamed(spec.Ref)
	if live == nil {
		return errNoSuchBinding
	}
	b := machinery.Revise(live)
	p.TakeSchedule(b, &spec.Spec)
	sameTask := func(a, b object.GracefulEvictionTask) bool {
		return a.FromCluster == b.FromCluster && a.PurgeMode == b.PurgeMode &&
			object.SameValue(a.SuppressDeletion, b.SuppressDeletion) &&
			object.SameValue(a.GracePeriodSeconds, b.GracePeriodSeconds)
	}
	sameTasks := slices.EqualFunc(b.GracefulEvictionTasks, live.GracefulEvictionTasks, sameTask)
	if sameTasks && slices.Equal(b.Clusters, live.Clusters) &&
		b.SchedulingSuspended == live.SchedulingSuspended && b.RescheduleTriggeredAt == live.RescheduleTriggeredAt {
		return nil
	}
	event.Workload = b.ID
	return p.Bindings.Update(b, event)
}

// TakeSchedule copies into a binding the fields that others than the detector write. Unknown clusters are left out.
func (p *Plane) TakeSchedule(b *object.Binding, spec *api.BindingSpec) {
	b.SchedulingSuspended, b.RescheduleTriggeredAt = spec.SchedulingSuspended, p.TimeOf(spec.RescheduleTriggeredAt)
	b.Clusters, b.GracefulEvictionTasks = nil, nil
	for _, target := range spec.Clusters {
		if id, ok := p.ClusterID(target.Name); ok {
			b.Clusters = append(b.Clusters, object.TargetCluster{Cluster: id, Replicas: target.Replicas})
		}
	}
	for _, task := range spec.EvictionTasks {
		if id, ok := p.ClusterID(task.FromCluster); ok {
			b.GracefulEvictionTasks = append(b.GracefulEvictionTasks, object.GracefulEvictionTask{
				FromCluster: id, Replicas: task.Replicas, PurgeMode: task.PurgeMode, Created: p.TimeOf(task.CreationTimestamp),
				GracePeriodSeconds: task.GracePeriodSeconds, SuppressDeletion: task.SuppressDeletion,
				ByApplication: task.Reason == "ApplicationFailure",
			})
		}
	}
}

// ExportBindings gives the bindings that the scheduler has placed, as kubectl would.
func (p *Plane) ExportBindings() (exported []*api.ResourceBinding) {
	for _, b := range p.Bindings.All() {
		if b == nil || b.Policy == nil || !b.Claim.Held() {
			continue
		}
		template := p.TemplateNames.Ref(b.ID)
		one := p.describeBinding(api.Ref{Kind: "ResourceBinding", Namespace: template.Namespace, Name: template.Name + "-" + strings.ToLower(template.Kind)}, b)
		one.Position, one.Generation = b.Source.Position, int64(b.Generation)
		one.Policy, one.AppliedPlacement = p.PolicyNames.Ref(b.Claim.Policy), b.Applied
		one.Spec.ResourceUID, one.Spec.Placement, one.Spec.SchedulerName = b.TemplateUID, &b.Policy.Placement, b.Policy.SchedulerName
		one.Status = api.BindingStatus{
			SchedulerObservedGeneration: int64(b.ObservedGeneration), ObservedAffinityName: b.ObservedAffinity, ScheduledReason: b.ScheduledReason,
		}
		if b.LastScheduledTime != object.Unset {
			one.Status.LastScheduledTime = p.World.Start.Add(-time.Minute)
		}
		exported = append(exported, one)
	}
	return exported
}
