// Package objectwatcher is Karmada's hand and eye in the members: it caches their objects and writes them.
package objectwatcher

import (
	"errors"
	"maps"

	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/model/plane"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

const retainLabel = "resourcetemplate.karmada.io/retain-replicas"

var errUnmanaged = errors.New("an object of that name, which Karmada did not make, is there, and conflictResolution is Abort")

// Watcher serves all hosts. Each member has one watch for each kind.
type Watcher struct {
	Cache *machinery.Cache[*object.Copy]

	plane   *plane.Plane
	hosts   *host.Hosts
	watches [][]kindWatch
	// written holds the generation that Karmada last wrote or found to be right. A restart loses it.
	written []int32
}

type kindWatch struct {
	kind  string
	watch *machinery.Watch[*object.Copy]
}

// New starts watching the members.
func New(p *plane.Plane, hosts *host.Hosts) *Watcher {
	w := &Watcher{Cache: machinery.NewCache(p.Copies), plane: p, hosts: hosts, watches: make([][]kindWatch, len(p.Members))}
	p.Copies.Route = w.watchOf
	for _, h := range hosts.All() {
		h.OnStart(func() {
			for id := range w.written {
				if hosts.OfCopy(object.ID(id)) == h {
					w.written[id] = 0
				}
			}
		})
	}
	return w
}

// startedWatch returns the watch on a copy's kind in its member; nil before the first write of that kind there.
func (w *Watcher) startedWatch(id object.ID) *machinery.Watch[*object.Copy] {
	pair := w.plane.CopyNames.Pair(id)
	kind := w.plane.TemplateNames.Ref(pair.Template).Kind
	for _, known := range w.watches[pair.Cluster] {
		if known.kind == kind {
			return known.watch
		}
	}
	return nil
}

func (w *Watcher) watchOf(id object.ID) *machinery.Watch[*object.Copy] {
	if watch := w.startedWatch(id); watch != nil {
		return watch
	}
	p := w.plane
	pair := p.CopyNames.Pair(id)
	kind := p.TemplateNames.Ref(pair.Template).Kind
	member, link := &p.Members[pair.Cluster], w.hosts.Client(pair.Cluster).Link
	watch := machinery.NewWatch(w.Cache, w.hosts.Of(pair.Cluster).Process, kind+" in "+member.Name, &member.Latency.Watch, link)
	watch.OnResume = func() {
		event := object.ClusterEvent(trace.WatchResumed, pair.Cluster, kind)
		event.Component = "work-status-controller"
		p.Aside(event)
	}
	w.watches[pair.Cluster] = append(w.watches[pair.Cluster], kindWatch{kind, watch})
	return watch
}

// Read returns a member's object from the cache, or live while the cache has never been filled.
func (w *Watcher) Read(pass *machinery.Pass, id object.ID) (*object.Copy, error) {
	if watch := w.startedWatch(id); watch != nil && watch.Synced() {
		return w.Cache.Get(id), nil
	}
	if err := w.call(pass, id); err != nil {
		return nil, err
	}
	return w.plane.Copies.Get(id), nil
}

// Create makes the object of a Work.
func (w *Watcher) Create(pass *machinery.Pass, work *object.Work) error {
	if err := w.call(pass, work.ID); err != nil {
		return err
	}
	event := w.plane.CopyNames.Event(trace.CopyCreated, work.ID, "")
	event.To = work.Replicas
	if work.State != nil {
		event.Detail = *work.State
	}
	created := &object.Copy{Header: machinery.Header{ID: work.ID}, Manifest: work.Manifest, Managed: true}
	if err := w.plane.Copies.Create(created, event); err != nil {
		return err
	}
	*machinery.Slot(&w.written, work.ID) = created.Generation
	return nil
}

// Update replaces an object, as it was read, by the Work's manifest, unless the two are equal.
func (w *Watcher) Update(pass *machinery.Pass, work *object.Work, read *object.Copy) error {
	if !read.Managed && !work.Overwrite {
		return errUnmanaged
	}
	manifest := retaining(work.Manifest, read)
	if read.Managed && manifest == read.Manifest {
		*machinery.Slot(&w.written, work.ID) = read.Generation
		return nil
	}
	updated := read.With(manifest, true)
	event := w.plane.CopyNames.Event(trace.CopyUpdated, work.ID, "")
	event.From, event.To = read.Replicas, manifest.Replicas
	if err := w.write(pass, read, updated, event); err != nil {
		return err
	}
	*machinery.Slot(&w.written, work.ID) = updated.Generation
	return nil
}

func retaining(manifest object.Manifest, read *object.Copy) object.Manifest {
	if manifest.Spec.Kind == "Deployment" && manifest.Spec.Labels[retainLabel] == "true" {
		manifest.Replicas = read.Replicas
	}
	return manifest
}

// Abandon updates an object one last time, without Karmada's labels, and leaves it running.
func (w *Watcher) Abandon(pass *machinery.Pass, work *object.Work, read *object.Copy) error {
	if !read.Managed && !work.Overwrite {
		return errUnmanaged
	}
	event := w.plane.CopyNames.Event(trace.CopyAbandoned, read.ID, "preserveResourcesOnDeletion is set")
	return w.write(pass, read, read.With(retaining(work.Manifest, read), false), event)
}

// Delete removes an object. One that the cache lacks, or that is not Karmada's, needs no call.
func (w *Watcher) Delete(pass *machinery.Pass, id object.ID) error {
	read, err := w.Read(pass, id)
	if err != nil {
		return err
	}
	if read == nil || !read.Managed {
		if live := w.plane.Copies.Get(id); live != nil && live.Managed {
			w.plane.Aside(w.plane.CopyNames.Event(trace.CopyAbandoned, id, "Karmada's cache of the member did not show it, so it saw nothing to delete"))
		}
		return nil
	}
	if err := w.call(pass, id); err != nil {
		return err
	}
	live := w.plane.Copies.Get(id)
	if live == nil {
		return nil
	}
	event := w.plane.CopyNames.Event(trace.CopyDeleted, id, "")
	event.From = live.Replicas
	return w.plane.Copies.Delete(id, event)
}

// Drifted reports whether an object is not as Karmada last wrote it, or has other labels than its Work's manifest.
func (w *Watcher) Drifted(work *object.Work, seen *object.Copy) bool {
	return machinery.At(w.written, work.ID) != seen.Generation || work.Claim != seen.Claim ||
		!plane.SameValue(work.State, seen.State) || work.Spec != seen.Spec && !maps.Equal(work.Spec.Labels, seen.Spec.Labels)
}

func (w *Watcher) write(pass *machinery.Pass, read, updated *object.Copy, event trace.Event) error {
	if err := w.call(pass, updated.ID); err != nil {
		return err
	}
	if err := refusal(&read.Manifest, &updated.Manifest); err != nil {
		w.plane.Recorder.Warn(warn.MemberRefusesUpdate, "an update of "+w.plane.CopyNames.Name(read.ID)+" fails: "+err.Error()+
			". The copy stays as it was for as long as its Work asks for that; delete the object and create it again")
		return err
	}
	return w.plane.Copies.Update(updated, event)
}

func (w *Watcher) call(pass *machinery.Pass, id object.ID) error {
	cluster := w.plane.CopyNames.Pair(id).Cluster
	return pass.Call(w.hosts.Client(cluster), &w.plane.Members[cluster].Latency.Request)
}
