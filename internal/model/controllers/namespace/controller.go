// Package namespace copies each Namespace to every cluster, with no policy, and empties one that is deleted.
package namespace

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const skipLabel = "namespace.karmada.io/skip-auto-propagation"

type controller struct {
	*plane.Plane
	queue *machinery.Worker
	// known lists the Namespaces that the world mentions.
	known []object.ID
}

// Start runs the controller, if the world has a Namespace.
func Start(p *plane.Plane) {
	var known []object.ID
	for id := range p.TemplateNames.Len() {
		if isNamespace(p.TemplateNames.Ref(id)) {
			known = append(known, id)
		}
	}
	if known == nil {
		return
	}
	c := &controller{Plane: p, known: known}
	c.queue = p.Controller("namespace-sync-controller", &p.TemplateNames, 1, c.sync)
	p.Manager.Templates.On(func(_, updated *object.Template) {
		if updated != nil && isNamespace(updated.Spec.Ref) {
			c.queue.Add(updated.ID)
		}
	})
	p.Manager.Clusters.On(func(old, _ *object.Cluster) {
		if old == nil {
			for _, id := range c.known {
				c.queue.Add(id)
			}
		}
	})
	watchDeletions(p)
}

func isNamespace(ref api.Ref) bool { return ref.Kind == "Namespace" && ref.Namespace == "" }

func (c *controller) sync(pass *machinery.Pass, id object.ID) machinery.Result {
	template := c.Manager.Templates.Get(id)
	if template == nil || !c.propagates(template.Spec) {
		return machinery.Result{}
	}
	var failure error
	for cluster := range c.ClusterNames.Len() {
		if record := c.Manager.Clusters.Get(cluster); record != nil && !record.Terminating {
			if err := c.writeWork(pass, c.CopyNames.ID(id, cluster), template.Spec); err != nil {
				failure = err
			}
		}
	}
	return machinery.Outcome(failure)
}

func (c *controller) propagates(namespace *api.Template) bool {
	flags := &c.Karmada.Manager
	if namespace.Name == "default" || flags.Skips != nil && flags.Skips(&api.Meta{Ref: api.Ref{Namespace: namespace.Name}}) {
		return false
	}
	if flags.Disabled["namespace"] || strings.EqualFold(namespace.Labels[skipLabel], "true") {
		c.Recorder.Warn(warn.NamespaceNotPropagated, fmt.Sprintf(
			"%s: Karmada does not copy %s to the members by itself, and the model takes them to have it; nothing can be created in a member that lacks it",
			namespace.Position, namespace.Ref))
		return false
	}
	return true
}

// writeWork leaves alone a Work that a binding has taken over.
func (c *controller) writeWork(pass *machinery.Pass, id object.ID, namespace *api.Template) error {
	return pass.QuickRetry(func() error {
		old := c.Manager.Works.Get(id)
		if old != nil && (old.Binding != 0 || old.Spec == namespace && !old.Terminating) {
			return nil
		}
		if old != nil && old.Terminating {
			return machinery.ErrAlreadyExists
		}
		if err := pass.Request(&c.Latency.WorkWrite); err != nil {
			return err
		}
		if old != nil {
			work := machinery.Revise(old)
			work.Spec = namespace
			return c.Works.Update(work, c.CopyNames.Event(trace.WorkUpdated, id, ""))
		}
		if record := c.Clusters.Get(c.CopyNames.Pair(id).Cluster); record == nil || record.Terminating {
			return nil
		}
		work := &object.Work{Header: machinery.Header{ID: id, Finalizer: true}, Manifest: object.Manifest{Spec: namespace}}
		return c.Works.Create(work, c.CopyNames.Event(trace.WorkCreated, id, ""))
	})
}
