// Package namespace copies each Namespace to every cluster, with no policy, and empties one that is deleted.
//
// Simplified in namespaces: a missing namespace refuses nothing. A Namespace's Works are written one by one, not all at once.
//
// Upstream: pkg/controllers/{namespace/namespace_sync_controller,ctrlutil/work}.go
// Upstream: kubernetes/kubernetes pkg/controller/namespace/namespace_controller.go
package namespace

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/overridemanager"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const skipLabel = "namespace.karmada.io/skip-auto-propagation"

type controller struct {
	*control.Context
	templates *machinery.Cache[*object.Template]
	clusters  *machinery.Cache[*object.Cluster]
	works     control.Client[*object.Work]
	overrides *overridemanager.Manager

	queue *machinery.Worker
	// known lists the Namespaces that the world mentions.
	known   []object.ID
	deleter *deleter
}

// Start runs the controller, if the world has a Namespace.
func Start(p *control.Process) control.Controller {
	var known []object.ID
	for id := range p.TemplateNames.Len() {
		if isNamespace(p.TemplateNames.Ref(id)) {
			known = append(known, id)
		}
	}
	if known == nil {
		return nil
	}
	c := &controller{
		Context:   p.Context,
		templates: control.CacheOf[*object.Template](p),
		clusters:  control.CacheOf[*object.Cluster](p),
		works:     control.ClientOf[*object.Work](p),
		overrides: overridemanager.New(p),
		known:     known,
	}
	c.queue = p.NewController(machinery.Config{
		Name: "namespace-sync-controller", Space: &p.TemplateNames, Workers: 1, Restores: true, Reconcile: c.Reconcile,
	})
	c.templates.On(func(_, updated *object.Template) {
		if updated != nil && isNamespace(updated.Spec.Ref) {
			c.queue.Add(updated.ID)
		}
	})
	c.clusters.On(func(old, _ *object.Cluster) {
		if old == nil {
			for _, id := range c.known {
				c.queue.Add(id)
			}
		}
	})
	control.CacheOf[*object.OverridePolicy](p).On(func(old, updated *object.OverridePolicy) {
		c.queueSelected(old)
		c.queueSelected(updated)
	})
	c.deleter = watchDeletions(p.NewProcess(component, api.RateLimit{}))
	return c
}

func isNamespace(ref api.Ref) bool { return ref.Kind == "Namespace" && ref.Namespace == "" }

// queueSelected heeds only selectors that name the kind. A policy without any applies too, but from the next pass on.
// Upstream: SetupWithManager
func (c *controller) queueSelected(policy *object.OverridePolicy) {
	if policy == nil || policy.Spec.Namespace != "" {
		return
	}
	for _, s := range policy.Spec.ResourceSelectors {
		for _, id := range c.known {
			if s.APIVersion == "v1" && s.Kind == "Namespace" && (s.Name == "" || s.Name == c.TemplateNames.Ref(id).Name) {
				c.queue.Add(id)
			}
		}
	}
}

// Upstream: Reconcile, buildWorks
func (c *controller) Reconcile(pass *machinery.Pass, id object.ID) machinery.Result {
	template := c.templates.Get(id)
	if template == nil || !c.namespaceShouldBeSynced(template.Spec) {
		return machinery.Result{}
	}
	policies := c.overrides.PoliciesFor(&template.Spec.Meta)
	var failure error
	for cluster := range c.ClusterNames.Len() {
		if record := c.clusters.Get(cluster); record != nil && !record.Terminating {
			manifest := object.Manifest{Spec: template.Spec}
			_, err := c.overrides.Apply(pass, &manifest, policies, cluster)
			if err == nil {
				err = c.createOrUpdateWork(pass, c.CopyNames.ID(id, cluster), manifest.Spec)
			}
			failure = cmp.Or(failure, err)
		}
	}
	return machinery.Outcome(failure)
}

func (c *controller) namespaceShouldBeSynced(namespace *api.Template) bool {
	flags := &c.Karmada.Manager
	if namespace.Name == "default" || flags.Skips != nil && flags.Skips(&api.Meta{Ref: api.Ref{Namespace: namespace.Name}}) {
		return false
	}
	if flags.Disabled["namespace"] || strings.EqualFold(namespace.Labels[skipLabel], "true") {
		c.Warn(warn.NamespaceNotPropagated, fmt.Sprintf(
			"%s: Karmada does not copy %s to the members by itself, and the model takes them to have it; "+
				"nothing can be created in a member that lacks it",
			namespace.Position, namespace.Ref))
		return false
	}
	return true
}

// createOrUpdateWork leaves alone a Work that a binding has taken over.
func (c *controller) createOrUpdateWork(pass *machinery.Pass, id object.ID, namespace *api.Template) error {
	return pass.QuickRetry(func() error {
		old := c.works.Get(id)
		if old != nil && (old.Binding != 0 || old.Spec == namespace && !old.Terminating) {
			return nil
		}
		work, reason := &object.Work{Header: machinery.Header{ID: id, Finalizer: true}}, trace.WorkCreated
		if old != nil {
			if old.Terminating {
				return machinery.ErrAlreadyExists
			}
			work, reason = machinery.Revise(old), trace.WorkUpdated
		}
		work.Spec = namespace
		err := c.works.Write(pass, &c.Latency.WorkWrite, work, c.CopyNames.Event(reason, id, ""))
		if errors.Is(err, object.ErrClusterGone) {
			return nil
		}
		return err
	})
}
