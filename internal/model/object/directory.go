package object

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/model/trace"
)

// Directory has the names of all objects of a run. It says nothing of whether they exist.
type Directory struct {
	TemplateNames, ClusterNames, PolicyNames Names
	// OtherNames serves all the remaining kinds.
	OtherNames Names
	CopyNames  CopyNames
}

// NewDirectory makes an empty one.
func NewDirectory() *Directory {
	d := &Directory{TemplateNames: Names{AreWorkloads: true}, ClusterNames: Names{AreClusters: true}}
	d.CopyNames = CopyNames{Templates: &d.TemplateNames, Clusters: &d.ClusterNames}
	return d
}

// ClusterID returns the ID of a member by its name.
func (d *Directory) ClusterID(name string) (ID, bool) {
	return d.ClusterNames.Find(api.ClusterRef(name))
}

// ClusterName undoes ClusterID.
func (d *Directory) ClusterName(id ID) string { return d.ClusterNames.Ref(id).Name }

// RefEvent starts an event about an object of any kind. It names the workload if the object is a template.
func (d *Directory) RefEvent(reason trace.Reason, ref api.Ref, detail string) trace.Event {
	if id, ok := d.TemplateNames.Find(ref); ok {
		return WorkloadEvent(reason, id, detail)
	}
	return WorkloadEvent(reason, trace.None, detail)
}
