// Package objectwatcher caches the members' objects, and creates, updates and deletes them.
//
// Upstream: pkg/util/{objectwatcher/objectwatcher,helper/cache}.go
package objectwatcher

import (
	"errors"
	"maps"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/controllers/host"
	"github.com/karmasim/karmasim/internal/model/controllers/interpreter"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/model/trace"
)

var errUnmanaged = errors.New("an object of that name, which Karmada did not make, is there, and conflictResolution is Abort")

// Watcher serves all hosts. Each member has one watch for each kind.
type Watcher struct {
	*control.Context
	Cache *machinery.Cache[*object.Copy]

	copies  machinery.Remote[*object.Copy]
	members []control.Member
	resumed func(copyID object.ID)
	hosts   *host.Hosts
	// watches has those of each cluster, which has few kinds.
	watches [][]kindWatch
	// versionRecord holds the generation that Karmada last wrote or found to be right. A restart loses it.
	versionRecord []int32
	// restarted spares a run without restarts the search for lost watches.
	restarted bool
	// sent stands for the annotations in which Karmada lists its own labels and annotations on a customized copy.
	sent        map[object.ID]*api.Template
	interpreter *interpreter.Interpreter
}

type kindWatch struct {
	kind  string
	watch *machinery.Watch[*object.Copy]
}

// Start begins watching the members.
func Start(p *control.Process, hosts *host.Hosts) *Watcher {
	w := &Watcher{
		Context: p.Context, copies: control.RemoteOf[*object.Copy](p), members: p.Members, hosts: hosts,
		watches: make([][]kindWatch, len(p.Members)),
		sent:    map[object.ID]*api.Template{}, interpreter: interpreter.New(p),
	}
	w.Cache, w.resumed = machinery.NewCache(w.copies.Truth()), w.noteResumed
	w.copies.Truth().Route = w.watchOf
	for _, h := range hosts.All() {
		h.OnStart(func() {
			w.restarted = true
			for id := range w.versionRecord {
				if hosts.OfCopy(object.ID(id)) == h {
					w.versionRecord[id] = 0
				}
			}
		})
	}
	return w
}

func (w *Watcher) keyOf(id object.ID) (cluster object.ID, kind string) {
	pair := w.CopyNames.Pair(id)
	return pair.Cluster, w.TemplateNames.Ref(pair.Template).Kind
}

// started is watchOf, or nil if there has been no write yet.
func (w *Watcher) started(id object.ID) *machinery.Watch[*object.Copy] {
	cluster, kind := w.keyOf(id)
	for _, known := range w.watches[cluster] {
		if known.kind == kind {
			return known.watch
		}
	}
	return nil
}

// watchOf returns the watch on a copy's kind in its member. The first write of that kind there starts it.
func (w *Watcher) watchOf(id object.ID) *machinery.Watch[*object.Copy] {
	watch := w.started(id)
	if watch == nil {
		cluster, kind := w.keyOf(id)
		member, process := &w.members[cluster], w.hosts.Of(cluster).Process
		link := w.hosts.Client(cluster).Link
		watch = machinery.NewWatch(w.Cache, process, kind+" in "+member.Name, &member.Inside.Latency.Watch, link)
		watch.OnResume, watch.About = w.resumed, id
		watch.OnDemand = true
		w.watches[cluster] = append(w.watches[cluster], kindWatch{kind, watch})
	}
	return watch
}

// LostWatch returns the watch on a copy's kind in its member, if a restart has ended it and nobody has begun it again.
func (w *Watcher) LostWatch(id object.ID) *machinery.Watch[*object.Copy] {
	if !w.restarted {
		return nil
	}
	if watch := w.started(id); watch != nil && !watch.Begun() {
		return watch
	}
	return nil
}

func (w *Watcher) noteResumed(id object.ID) {
	cluster, kind := w.keyOf(id)
	event := object.ClusterEvent(trace.WatchResumed, cluster, kind)
	event.Component = "work-status-controller"
	w.Aside(event)
}

// Truth returns a member's object as it really is, for a warning.
func (w *Watcher) Truth(id object.ID) *object.Copy { return w.copies.Truth().Get(id) }

// Read returns a member's object from the cache, or live while the cache has never been filled.
// Upstream: GetObjectFromCache
func (w *Watcher) Read(pass *machinery.Pass, id object.ID) (*object.Copy, error) {
	if watch := w.started(id); watch != nil && watch.Synced() {
		return w.Cache.Get(id), nil
	}
	copies, err := w.call(pass, id)
	if err != nil {
		return nil, err
	}
	return copies.Get(id), nil
}

// Create makes the object of a Work.
func (w *Watcher) Create(pass *machinery.Pass, work *object.Work) error {
	copies, err := w.send(pass, work.ID)
	if err != nil {
		return err
	}
	event := w.CopyNames.Change(trace.CopyCreated, work.ID, 0, work.Replicas)
	if work.State != nil {
		event.Detail = *work.State
	}
	created := &object.Copy{Header: machinery.Header{ID: work.ID}, Manifest: work.Manifest, Managed: true}
	if work.Spec.Class == api.Job && !w.Release.JobStartTimeKept {
		created.StartTime = w.Stamp() + time.Second
	}
	if err := w.admit(nil, created); err != nil {
		return err
	}
	if err := copies.Create(created, event); err != nil {
		return err
	}
	w.recordVersion(work, created)
	return nil
}

// Update replaces an object, as it was read, by the Work's manifest, unless the two are equal.
// Upstream: Update, allowUpdate, resourceDeepEqual
func (w *Watcher) Update(pass *machinery.Pass, work *object.Work, read *object.Copy) error {
	if !read.Managed && !work.Overwrite {
		return errUnmanaged
	}
	manifest, err := w.interpreter.Retain(pass, work, read, w.sent[work.ID])
	if err != nil {
		return err
	}
	if read.Managed && manifest == read.Manifest {
		if w.Tracing && w.Truth(work.ID) == nil {
			w.Aside(w.CopyNames.Event(trace.DispatchHeld, work.ID, "it is gone, but Karmada's cache of the member still has it"))
		}
		w.recordVersion(work, read)
		return nil
	}
	updated := read.With(manifest, true)
	event := w.CopyNames.Change(trace.CopyUpdated, work.ID, read.Replicas, manifest.Replicas)
	if err := w.write(pass, read, updated, event); err != nil {
		return err
	}
	w.recordVersion(work, updated)
	return nil
}

func (w *Watcher) recordVersion(work *object.Work, written *object.Copy) {
	*machinery.Slot(&w.versionRecord, work.ID) = written.Generation
	if w.Customized[work.Spec.API()] {
		w.sent[work.ID] = work.Spec
	}
}

// Abandon updates an object one last time, without Karmada's labels, and leaves it running.
func (w *Watcher) Abandon(pass *machinery.Pass, work *object.Work, read *object.Copy) error {
	if !read.Managed && !work.Overwrite {
		return errUnmanaged
	}
	manifest, err := w.interpreter.Retain(pass, work, read, w.sent[work.ID])
	if err != nil {
		return err
	}
	event := w.CopyNames.Event(trace.CopyAbandoned, read.ID, "preserveResourcesOnDeletion is set")
	return w.write(pass, read, read.With(manifest, false), event)
}

// Delete removes an object. One that the cache lacks, or that is not Karmada's, needs no call.
func (w *Watcher) Delete(pass *machinery.Pass, id object.ID) error {
	read, err := w.Read(pass, id)
	if err != nil {
		return err
	}
	if read == nil || !read.Managed {
		if live := w.Truth(id); live != nil && live.Managed {
			const why = "Karmada's cache of the member did not show it, so it saw nothing to delete"
			w.Aside(w.CopyNames.Event(trace.CopyAbandoned, id, why))
		}
		return nil
	}
	copies, err := w.send(pass, id)
	if err != nil {
		return err
	}
	live := copies.Get(id)
	if live == nil {
		return nil
	}
	return copies.Delete(id, w.CopyNames.Change(trace.CopyDeleted, id, live.Replicas, 0))
}

// NeedsUpdate reports whether an object is not as Karmada last wrote it, or has other labels than its Work's manifest.
func (w *Watcher) NeedsUpdate(work *object.Work, seen *object.Copy) bool {
	return machinery.At(w.versionRecord, work.ID) != seen.Generation || work.Claim != seen.Claim ||
		!object.SameValue(work.State, seen.State) || work.Spec != seen.Spec && !maps.Equal(work.Spec.Labels, seen.Spec.Labels)
}

func (w *Watcher) write(pass *machinery.Pass, read, updated *object.Copy, event trace.Event) error {
	copies, err := w.send(pass, updated.ID)
	if err != nil {
		return err
	}
	if err := w.admit(read, updated); err != nil {
		return err
	}
	return copies.Update(updated, event)
}

// send is call for a write.
func (w *Watcher) send(pass *machinery.Pass, id object.ID) (*machinery.Store[*object.Copy], error) {
	pass.Unrepeatable = true
	copies, err := w.call(pass, id)
	pass.Unrepeatable = false
	return copies, err
}

func (w *Watcher) call(pass *machinery.Pass, id object.ID) (*machinery.Store[*object.Copy], error) {
	cluster := w.CopyNames.Pair(id).Cluster
	return w.copies.Call(pass, w.hosts.Client(cluster), &w.members[cluster].Inside.Latency.Request)
}
