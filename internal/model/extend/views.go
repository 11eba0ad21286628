package extend

import (
	"slices"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/model/object"
)

func (a *adapter) workload(b *object.Binding) extension.Workload {
	view := extension.Workload{
		Kind: b.Source.Kind, Namespace: b.Source.Namespace, Name: b.Source.Name,
		Labels: b.Source.Labels, Annotations: b.Source.Annotations,
		Replicas: b.Replicas, Priority: b.Priority, Clusters: make(map[string]int32, len(b.Clusters)),
	}
	if b.Requirements != nil {
		view.Requests = resourcesView(b.Requirements.Request)
	}
	for _, target := range b.Clusters {
		view.Clusters[a.ClusterName(target.Cluster)] = target.Replicas
	}
	return view
}

func (a *adapter) reports(b *object.Binding) map[string]extension.Report {
	reports := make(map[string]extension.Report, len(b.AggregatedStatus))
	for _, item := range b.AggregatedStatus {
		reports[a.ClusterName(item.Cluster)] = extension.Report{
			Healthy: item.Health == object.Healthy, ReadyReplicas: item.Ready, AvailableReplicas: item.Available,
		}
	}
	return reports
}

// cachedCluster is as the controller manager has it. Of one that was removed, only the name is left.
func (a *adapter) cachedCluster(id object.ID) extension.Cluster {
	cluster := a.clusters.Get(id)
	if cluster == nil {
		return extension.Cluster{Name: a.ClusterName(id)}
	}
	return clusterView(&cluster.Cluster, core.Unallocated(cluster.Status.Summary))
}

func clusterView(c *api.Cluster, room api.Resources) extension.Cluster {
	view := extension.Cluster{
		Name: c.Name, Labels: c.Labels, Provider: c.Spec.Provider, Region: c.Spec.Region, Zones: slices.Clone(c.Spec.Zones),
		Ready: slices.ContainsFunc(c.Status.Conditions, isReady), Room: resourcesView(room),
	}
	if summary := c.Status.Summary; summary != nil {
		view.Allocatable = resourcesView(summary.Allocatable)
	}
	return view
}

func isReady(c api.Condition) bool { return c.Type == "Ready" && c.Status == "True" }

// resourcesView shows an overdraft as nothing.
func resourcesView(r api.Resources) extension.Resources {
	view := extension.Resources{MilliCPU: max(r.MilliCPU, 0), MemoryBytes: max(r.Memory, 0), Pods: max(r.Pods, 0)}
	if len(r.Extended) > 0 {
		view.Extended = make(map[string]int64, len(r.Extended))
	}
	for _, q := range r.Extended {
		view.Extended[q.Name] = max(q.Value, 0)
	}
	return view
}
