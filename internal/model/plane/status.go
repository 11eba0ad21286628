package plane

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// PatchStatus writes the status subresource of a live object. That raises no generation, so few controllers wake.
func (p *Plane) PatchStatus(live api.Object, patch *api.StatusPatch) error {
	ref := live.Metadata().Ref
	event := p.userEvent(trace.ObjectApplied, ref)
	switch live.(type) {
	case *api.ResourceBinding:
		b := p.BindingNamed(ref).Clone()
		p.patchBindingStatus(b, patch)
		event.Workload = b.ID
		return p.Bindings.Update(b, event)
	case *api.Cluster:
		c := p.Clusters.Get(p.ClusterNames.ID(ref)).Clone()
		c.Status.Conditions = *cmp.Or(patch.Conditions, &c.Status.Conditions)
		return p.Clusters.Update(c, event)
	case *api.Template:
		t := p.Templates.Get(p.TemplateNames.ID(ref)).Clone()
		status := &t.Status
		status.ObservedGeneration = *cmp.Or(patch.ObservedGeneration, &status.ObservedGeneration)
		status.Replicas = *cmp.Or(patch.Replicas, &status.Replicas)
		status.Updated = *cmp.Or(patch.UpdatedReplicas, &status.Updated)
		status.Ready = *cmp.Or(patch.ReadyReplicas, &status.Ready)
		status.Available = *cmp.Or(patch.AvailableReplicas, &status.Available)
		return p.Templates.Update(t, event)
	}
	return nil
}

var healthByName = map[string]object.Health{"Healthy": object.Healthy, "Unhealthy": object.Unhealthy}

func (p *Plane) patchBindingStatus(b *object.Binding, patch *api.StatusPatch) {
	b.ObservedAffinity = *cmp.Or(patch.ObservedAffinityName, &b.ObservedAffinity)
	b.ObservedGeneration = *cmp.Or(patch.SchedulerObservedGeneration, &b.ObservedGeneration)
	if patch.LastScheduledTime != nil {
		b.LastScheduledTime = p.TimeOf(*patch.LastScheduledTime)
	}
	if patch.AggregatedStatus == nil {
		return
	}
	b.AggregatedStatus = nil
	for _, report := range *patch.AggregatedStatus {
		if id, ok := p.ClusterID(report.Cluster); ok {
			status := &object.ManifestStatus{Health: healthByName[report.Health]}
			b.AggregatedStatus = append(b.AggregatedStatus, object.AggregatedStatusItem{Cluster: id, Applied: report.Applied, ManifestStatus: status})
		}
	}
	slices.SortStableFunc(b.AggregatedStatus, func(x, y object.AggregatedStatusItem) int { return cmp.Compare(x.Cluster, y.Cluster) })
}
