package federatedresourcequota

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// syncController keeps a Work with a ResourceQuota for each static assignment.
type syncController struct {
	*control.Context
	quotas   *machinery.Cache[*object.FederatedResourceQuota]
	clusters *machinery.Cache[*object.Cluster]
	works    control.Client[*object.Work]
}

func startSync(p *control.Process) *syncController {
	c := &syncController{
		Context:  p.Context,
		quotas:   control.CacheOf[*object.FederatedResourceQuota](p),
		clusters: control.CacheOf[*object.Cluster](p),
		works:    control.ClientOf[*object.Work](p),
	}
	queue := p.NewController(machinery.Config{
		Name: "federated-resource-quota-sync-controller", Space: &p.OtherNames, Workers: 1, Reconcile: c.Reconcile,
	})
	c.quotas.On(func(old, updated *object.FederatedResourceQuota) {
		if old == nil || updated == nil || !slices.EqualFunc(old.Spec.StaticAssignments, updated.Spec.StaticAssignments, sameAssignment) {
			queue.Add(machinery.IDOf(old, updated))
		}
	})
	c.clusters.On(func(old, joined *object.Cluster) {
		if old != nil {
			return
		}
		for _, quota := range c.quotas.All() {
			if shareOf(quota, joined.Name) != nil {
				queue.Add(quota.ID)
			}
		}
	})
	return c
}

func sameAssignment(a, b api.StaticAssignment) bool {
	return a.Cluster == b.Cluster && a.Quota.Content == b.Quota.Content
}

// Upstream: extractClusterHardResourceList
func shareOf(quota *object.FederatedResourceQuota, cluster string) *api.Template {
	if quota != nil {
		for _, assignment := range quota.Spec.StaticAssignments {
			if assignment.Cluster == cluster {
				return assignment.Quota
			}
		}
	}
	return nil
}

// Upstream: Reconcile, cleanUpWorks, cleanUpOrphanWorks, buildWorks
func (c *syncController) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	quota := c.quotas.Get(id)
	template, named := c.TemplateNames.Find(api.ShareRef(c.OtherNames.Ref(id)))
	if !named {
		return machinery.Result{}
	}
	var failure error
	for _, at := range slices.Clone(c.CopyNames.Of(template)) {
		// A Work with a binding carries a ResourceQuota of the same name that a policy propagates.
		if work := c.works.Get(at.Copy); work != nil && work.Binding == 0 && shareOf(quota, c.ClusterName(at.Cluster)) == nil {
			event := c.CopyNames.Event(trace.WorkDeleted, at.Copy, "")
			failure = cmp.Or(failure, c.works.Delete(pass, &c.Latency.WorkStatusWrite, at.Copy, event))
		}
	}
	if quota == nil || failure != nil {
		return machinery.Outcome(failure)
	}
	for cluster := range c.ClusterNames.Len() {
		if share := shareOf(quota, c.ClusterName(cluster)); share != nil && c.clusters.Get(cluster) != nil {
			failure = cmp.Or(failure, c.createOrUpdateWork(pass, c.CopyNames.ID(template, cluster), share))
		}
	}
	pass.Post("SyncFederatedResourceQuotaSucceed", "quota")
	return machinery.Outcome(failure)
}

func (c *syncController) createOrUpdateWork(pass *machinery.Pass, id object.ID, share *api.Template) error {
	return pass.QuickRetry(func() error {
		work, reason := &object.Work{Header: machinery.Header{ID: id, Finalizer: true}}, trace.WorkCreated
		switch old := c.works.Get(id); {
		case old == nil:
		case old.Terminating:
			return machinery.ErrAlreadyExists
		case old.Spec.Content == share.Content:
			return nil
		default:
			work, reason = machinery.Revise(old), trace.WorkUpdated
		}
		work.Spec = share
		return c.works.Write(pass, &c.Latency.WorkWrite, work, c.CopyNames.Event(reason, id, ""))
	})
}
