// Package plane is the control plane's API server and the links to the members: the truth of a run.
// The world, the timeline and the users' tools hold it. Controllers see only package control.
//
// Simplified in the API server: a request takes as long however many there are.
package plane

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/recorder"
	"github.com/karmasim/karmasim/model/trace"
)

// Plane is one run's control plane, with the members around it.
type Plane struct {
	control.Installation
	// Manager is karmada-controller-manager.
	Manager *control.Process

	Templates *machinery.Store[*object.Template]
	Clusters  *machinery.Store[*object.Cluster]
	Bindings  *machinery.Store[*object.Binding]
	Works     *machinery.Store[*object.Work]
	// Copies holds the objects of all members. Whoever writes one has crossed that member's link.
	Copies *machinery.Store[*object.Copy]

	kinds []kind
	// revisions has, oldest first, those of each template whose pods have been changed.
	revisions map[object.ID][]revision
	// kept is scratch space, by cluster.
	kept []bool
}

// New makes an empty control plane. Every template that the world mentions has its ID.
func New(env *machinery.Env, world *api.World) *Plane {
	names := object.NewDirectory()
	p := &Plane{}
	p.World, p.Server = world, p
	p.Restoring = func(object.ID) bool { return false }
	p.Recorder = recorder.New(env, &names.CopyNames, &trace.Trace{})
	env.Series = p.Recorder.Trace
	p.Context = control.NewContext(env, names, world, p.Recorder)
	p.nameTemplates()
	p.addStores()
	p.recordSeries()
	p.addMembers()

	p.Manager = p.NewComponent("controller-manager", p.Karmada.Manager.KubeAPI, &p.Karmada.Manager.LeaderFlags)
	// In v1.18.2 with no kinds added, the detector lists 56 kinds and the other controllers 19.
	p.Manager.Listings = 56 + 19
	// A restart announces the caches in the order in which they were made.
	control.CacheOf[*object.Template](p.Manager)
	control.CacheOf[*object.Cluster](p.Manager)
	control.CacheOf[*object.Binding](p.Manager)
	control.CacheOf[*object.Work](p.Manager)
	return p
}
