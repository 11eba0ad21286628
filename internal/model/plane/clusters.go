package plane

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errNoSuchMember = errors.New("no member of that name is among the scenario's clusters")

// Establish registers a member that joined before the run. An exported one has the status that the export shows.
func (p *Plane) Establish(m *control.Member) error {
	cluster := p.clusterFrom(m.ID, m.Cluster)
	cluster.Established = true
	if m.Exported {
		cluster.Status = m.Cluster.Status
	}
	return p.Clusters.Create(cluster, trace.Event{})
}

// putCluster registers a member, or replaces the labels and spec of its record.
func (p *Plane) putCluster(spec *api.Cluster, event trace.Event) error {
	id, ok := p.ClusterNames.Find(spec.Ref)
	if !ok {
		return errNoSuchMember
	}
	cluster, live := p.clusterFrom(id, spec), p.Clusters.Get(id)
	if live == nil {
		return p.Clusters.Create(cluster, event)
	}
	cluster.Header, cluster.Status = live.Header, live.Status
	cluster.Established = live.Established
	if !reflect.DeepEqual(cluster.Spec, live.Spec) {
		cluster.Generation++
	} else if maps.Equal(cluster.Labels, live.Labels) {
		return nil
	}
	return p.Clusters.Update(cluster, event)
}

// clusterFrom makes a record with its new taints stamped, and of the status only the APIs.
func (p *Plane) clusterFrom(id object.ID, spec *api.Cluster) *object.Cluster {
	cluster, live := object.NewCluster(id, spec), p.Clusters.Get(id)
	cluster.Status = api.ClusterStatus{APIs: spec.Status.APIs, APIsKnown: spec.Status.APIsKnown}
	cluster.Spec.Taints = slices.Clone(spec.Spec.Taints)
	for i := range cluster.Spec.Taints {
		taint := &cluster.Spec.Taints[i]
		if known := control.FindTaint(live, taint.Key, taint.Effect); known != nil && taint.TimeAdded.Equal(known.TimeAdded) {
			continue
		}
		// A user's own timestamp is on the scenario's calendar.
		added := p.Stamp()
		if !taint.TimeAdded.IsZero() {
			added = p.TimeOf(taint.TimeAdded)
		}
		taint.TimeAdded = object.Wall(added)
	}
	return cluster
}
