package object

import (
	"errors"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/sim"
)

// Unset is the value of a timestamp that is not there. Exported ones may lie before the clock's zero.
const Unset sim.Time = math.MinInt64

// Binding is a ResourceBinding or ClusterResourceBinding. Its lists are immutable too.
type Binding struct {
	machinery.Header
	Claim Claim
	// Owner is the incarnation of the template that it was made for.
	Owner uint32
	// Applied is the annotation in which the scheduler keeps the placement that it last used.
	Applied *api.Placement
	// Depends counts the two metadata updates that the dependencies controller makes.
	Depends uint8

	// The spec that the detector writes.
	Source          *api.Template
	TemplateVersion uint32
	TemplateUID     string
	Replicas        int32
	Requirements    *api.Requirements
	Components      []api.Component
	// Policy is nil for a binding that exists only as a dependency.
	Policy                           *api.PropagationSpec
	Suspension                       *api.Suspension
	Overwrite, Preserve              bool
	Priority                         int32
	AffinityGroup, AntiAffinityGroup string

	// The spec that others write.
	Clusters              []TargetCluster
	GracefulEvictionTasks []GracefulEvictionTask
	RequiredBy            []BindingSnapshot
	RescheduleTriggeredAt sim.Time
	SchedulingSuspended   bool

	// The scheduler's status.
	ObservedGeneration int32
	ObservedAffinity   string
	LastScheduledTime  sim.Time
	ScheduledReason    string

	// The status controller's. Entries are in order of cluster ID.
	AggregatedStatus []AggregatedStatusItem
	FullyApplied     bool
	// StatusMark is for a hook to write with them. It is empty in every release.
	StatusMark string
}

// NewBinding starts the binding of a template.
func NewBinding(t *Template) *Binding {
	return &Binding{
		Header: machinery.Header{ID: t.ID, Finalizer: true}, Owner: t.Incarnation,
		RescheduleTriggeredAt: Unset, LastScheduledTime: Unset,
	}
}

// SetResource makes the binding refer to this version of its template.
func (b *Binding) SetResource(t *Template) {
	b.Source = t.Spec
	b.TemplateVersion, b.TemplateUID = t.Version, t.UID
}

// QuotaError is the webhook's refusal of a write of a binding.
type QuotaError struct {
	// Why names the quota and what it lacks. Repeated says that the binding's last refusal read the same.
	Why      string
	Repeated bool
}

func (e *QuotaError) Error() string { return e.Why }

// IsFreshRefusal reports whether an error is a QuotaError that is worth an event.
func IsFreshRefusal(err error) bool {
	if err == nil {
		return false
	}
	var refusal *QuotaError
	return errors.As(err, &refusal) && !refusal.Repeated
}

// TargetCluster is one cluster's share.
type TargetCluster struct {
	Cluster  ID
	Replicas int32
}

// GracefulEvictionTask is a graceful eviction task.
type GracefulEvictionTask struct {
	FromCluster ID
	Replicas    int32
	PurgeMode   api.PurgeMode
	// Created is Unset until the eviction controller stamps it.
	Created            sim.Time
	GracePeriodSeconds *int32
	SuppressDeletion   *bool
	// ByApplication is set by application failover, which also notes the clusters before it.
	ByApplication          bool
	ClustersBeforeFailover []TargetCluster
	// PreservedLabelState holds the preserved labels, as key=value with commas between.
	PreservedLabelState string
}

// BindingSnapshot is a binding that needs this one's object beside its own.
type BindingSnapshot struct {
	Binding  ID
	Clusters []TargetCluster
}

// AggregatedStatusItem is one item of aggregatedStatus.
type AggregatedStatusItem struct {
	Cluster ID
	Applied bool
	// ManifestStatus is never nil, and never changed: items that say the same share one.
	*ManifestStatus
}

// Equal reports whether two items say the same.
func (item AggregatedStatusItem) Equal(other AggregatedStatusItem) bool {
	return item == other || item.Cluster == other.Cluster && item.Applied == other.Applied && *item.ManifestStatus == *other.ManifestStatus
}

// TargetCluster returns the cluster's entry in Clusters.
func (b *Binding) TargetCluster(cluster ID) (TargetCluster, bool) {
	for _, target := range b.Clusters {
		if target.Cluster == cluster {
			return target, true
		}
	}
	return TargetCluster{}, false
}

// TargetContains reports whether the cluster is in Clusters.
func (b *Binding) TargetContains(cluster ID) bool {
	_, ok := b.TargetCluster(cluster)
	return ok
}

// ClusterInGracefulEvictionTasks reports whether the cluster has an eviction task.
func (b *Binding) ClusterInGracefulEvictionTasks(cluster ID) bool {
	return slices.ContainsFunc(b.GracefulEvictionTasks, func(t GracefulEvictionTask) bool { return t.FromCluster == cluster })
}

// StatusItem returns the cluster's entry in aggregatedStatus, or nil.
func (b *Binding) StatusItem(cluster ID) *AggregatedStatusItem {
	items := b.AggregatedStatus
	if len(items) == 0 {
		return nil
	}
	// IDs rise by 1 at least, so in a binding for most clusters few places are left to search.
	last := len(items) - 1
	low, high := max(last-int(items[last].Cluster-cluster), 0), min(int(cluster), last)
	for low < high {
		if middle := (low + high) / 2; items[middle].Cluster < cluster {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low > last || items[low].Cluster != cluster {
		return nil
	}
	return &items[low]
}

// GracefulEvictCluster takes a cluster out of a revised binding and adds its task, unless it has one.
func (b *Binding) GracefulEvictCluster(task GracefulEvictionTask) {
	target, _ := b.TargetCluster(task.FromCluster)
	task.Replicas, task.Created = target.Replicas, Unset
	b.Clusters = slices.DeleteFunc(slices.Clone(b.Clusters), func(t TargetCluster) bool { return t.Cluster == task.FromCluster })
	if !b.ClusterInGracefulEvictionTasks(task.FromCluster) {
		b.GracefulEvictionTasks = append(slices.Clip(b.GracefulEvictionTasks), task)
	}
}

// Divided reports whether its replicas are shared out among clusters.
func (b *Binding) Divided() bool {
	if b.Policy == nil || b.Policy.Placement.ReplicaScheduling == nil {
		return false
	}
	return b.Policy.Placement.ReplicaScheduling.ReplicaSchedulingType == "Divided"
}

// Clone implements machinery.Object.
func (b *Binding) Clone() *Binding { clone := *b; return &clone }

// EachWantedCluster visits the clusters whose Works should exist, some of them more than once.
func (b *Binding) EachWantedCluster(visit func(ID)) {
	for _, target := range b.Clusters {
		visit(target.Cluster)
	}
	for _, requirer := range b.RequiredBy {
		for _, target := range requirer.Clusters {
			visit(target.Cluster)
		}
	}
	for _, task := range b.GracefulEvictionTasks {
		if task.PurgeMode != api.Directly {
			visit(task.FromCluster)
		}
	}
}
