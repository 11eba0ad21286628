package namespace

import (
	"errors"
	"strconv"
	"time"

	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

// Kubernetes' namespace controller waits before it empties a namespace, and again before it looks whether it is empty.
const (
	Grace   = 5 * time.Second
	Recheck = 8 * time.Second
)

const component = "namespace-controller"

// deleter plays that controller, on the control plane and in the members.
type deleter struct {
	*control.Context
	process   *machinery.Process
	server    control.Server
	templates *machinery.Store[*object.Template]
	works     *machinery.Store[*object.Work]
	copies    *machinery.Store[*object.Copy]
}

func watchDeletions(p *control.Process) *deleter {
	d := &deleter{
		Context: p.Context, process: p.Process, server: p.Server,
		templates: control.RemoteOf[*object.Template](p).Truth(),
		works:     control.RemoteOf[*object.Work](p).Truth(),
		copies:    control.RemoteOf[*object.Copy](p).Truth(),
	}
	d.templates.Observe(func(old, updated *object.Template) {
		if updated == nil && isNamespace(old.Spec.Ref) {
			occasion := old.Spec.Name + " " + strconv.Itoa(int(old.Incarnation))
			d.process.Go(component, occasion, func(pass *machinery.Pass) { d.empty(pass, old) })
		}
	})
	d.copies.Observe(func(old, updated *object.Copy) {
		if updated == nil && isNamespace(old.Spec.Ref) {
			p.After(Grace, d.emptyInMember, int(old.ID))
		}
	})
	return d
}

// empty deletes what the namespace holds, and then the Works that the Namespace owns. A protected object holds those up.
func (d *deleter) empty(pass *machinery.Pass, namespace *object.Template) {
	pass.Sleep(Grace)
	cause, protected := d.Cause(), false
	for _, names := range [...]*object.Names{&d.TemplateNames, &d.PolicyNames, &d.OtherNames} {
		for id := range names.Len() {
			if ref := names.Ref(id); ref.Namespace == namespace.Spec.Name && !pass.Aborted() {
				err := d.server.Remove(ref)
				protected = protected || errors.Is(err, control.ErrProtected)
				d.SetCause(cause)
			}
		}
	}
	pass.Sleep(Recheck)
	if protected || pass.Aborted() || d.templates.Get(namespace.ID) != nil {
		return
	}
	for _, at := range d.CopyNames.Of(namespace.ID) {
		// A Work that is gone already needs nothing.
		_ = d.works.Delete(at.Copy, d.CopyNames.Event(trace.WorkDeleted, at.Copy, ""))
	}
}

// emptyInMember spares nothing, whether Karmada manages it or not.
func (d *deleter) emptyInMember(namespaceCopy int) {
	namespace := d.CopyNames.Pair(object.ID(namespaceCopy))
	name := d.TemplateNames.Ref(namespace.Template).Name
	for template := range d.TemplateNames.Len() {
		id, known := d.CopyNames.Find(template, namespace.Cluster)
		if known && d.TemplateNames.Ref(template).Namespace == name && d.copies.Get(id) != nil {
			event := d.CopyNames.Event(trace.CopyDeleted, id, "")
			event.Component, event.From = component, d.copies.Get(id).Replicas
			_ = d.copies.Delete(id, event) // it was read a moment ago
		}
	}
}
