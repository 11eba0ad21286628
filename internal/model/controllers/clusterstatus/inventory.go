package clusterstatus

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// inventory is the cache of a member's nodes and pods, from which the summary is made. It is the
// truth, except from the loss of the link until its watch resumes, which can be well after Ready does.
type inventory struct {
	frozen *api.ResourceSummary
	// watch carries nothing. It is there for the time at which it resumes.
	watch *machinery.Watch[*object.Cluster]
}

// Upstream: getResourceSummary, getAllocatableModelings
func (c *controller) summary(cluster *object.Cluster) *api.ResourceSummary {
	if frozen := c.inventories[cluster.ID].frozen; frozen != nil {
		return frozen
	}
	var models []api.Grade
	if c.Karmada.Gates.CustomizedClusterResourceModeling {
		models = cluster.Spec.ResourceModels
	}
	return c.members[cluster.ID].Inside.Summary(models)
}

// linkChanged concerns Push clusters only: an agent watches its member from inside.
func (c *controller) linkChanged(id object.ID) {
	c.rouse(id)
	h, member := c.hosts.Of(id), &c.members[id]
	cache, cluster := &c.inventories[id], h.Clusters.Truth().Get(id)
	if member.Link.State() == machinery.Up || cluster == nil || h.Agent != nil {
		return
	}
	cache.frozen = c.summary(cluster)
	if cache.watch == nil {
		empty := machinery.NewCache(machinery.NewStore[*object.Cluster](c.Env, "nodes and pods", &c.ClusterNames))
		cache.watch = machinery.NewWatch(empty, h.Process, member.Name, &member.Inside.Latency.Watch, &member.Link)
		cache.watch.OnResume = func(object.ID) {
			cache.frozen = nil
			c.rouse(id)
		}
	}
}
