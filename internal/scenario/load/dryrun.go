package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/gitops"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/warn"
)

// footprint is what an action touches, as far as that is known before a run.
type footprint struct {
	// writes are the control-plane objects that it creates, changes or deletes.
	writes []api.Ref
	// objects and merge are the manifests and the patch that it brings.
	objects []api.Object
	merge   []byte
}

func footprintOf(action api.Action) (f footprint) {
	switch action := action.(type) {
	case api.Apply:
		f = footprint{writes: refsOf(action.Objects), objects: action.Objects}
	case api.Patch:
		f = footprint{writes: []api.Ref{action.Object}, merge: action.Merge}
	case api.Delete:
		f.writes = action.Objects
	case api.Scale:
		f.writes = action.Workloads
	case api.Join:
		f.writes = mapped(action.Clusters, api.ClusterRef)
	case api.EditInMember:
		f.merge = action.Merge
		if action.Create != nil {
			f.objects = []api.Object{action.Create}
		}
	case api.Lose, api.Recover, api.Reconnect, api.Impair, api.AddTaint, api.RemoveTaint, api.SetCondition, api.Resize,
		api.Rebalance, api.Crash, api.Load, api.MetricsOutage, api.Restart:
	}
	return f
}

// dryRun plays the steps' own writes in order, with no controllers, to find the steps that cannot work.
type dryRun struct {
	*compiler
	// applied is what was last applied under each name.
	live, applied map[api.Ref]api.Object
	written       []api.Object
	// unsure holds the objects that a step of unknown time writes, whose state at any other step is unknown.
	unsure map[api.Ref]bool
	// failed and disconnected hold the clusters that some step, at whatever time, loses in that way.
	failed, disconnected map[string]bool
}

// dryRun returns the objects as the steps apply or patch them, in order of time.
func (c *compiler) dryRun(plan []plannedStep) []api.Object {
	r := dryRun{
		compiler: c, live: make(map[api.Ref]api.Object, len(c.world.Objects)),
		unsure: map[api.Ref]bool{}, failed: map[string]bool{}, disconnected: map[string]bool{},
	}
	for _, object := range c.world.Objects {
		r.live[object.Metadata().Ref] = object
	}
	slices.SortStableFunc(plan, func(a, b plannedStep) int { return cmp.Compare(a.earliest, b.earliest) })
	c.ownership(plan, r.live)
	for _, member := range c.world.Members {
		if !member.Unjoined {
			r.live[member.Cluster.Ref] = member.Cluster
		}
	}
	r.applied = maps.Clone(r.live)
	writes, waited := map[api.Ref]int{}, map[api.Ref]bool{}
	for _, planned := range plan {
		step := &c.world.Steps[planned.step]
		for _, ref := range footprintOf(step.Action).writes {
			writes[ref]++
			waited[ref] = waited[ref] || planned.waits || step.Times > 1
			r.unsure[ref] = waited[ref] && writes[ref] > 1
		}
		lose, _ := step.Action.(api.Lose)
		for _, name := range lose.Clusters {
			r.failed[name] = r.failed[name] || lose.Outage.Kills()
			r.disconnected[name] = r.disconnected[name] || !lose.Outage.Kills()
		}
	}
	for _, planned := range plan {
		r.play(&c.world.Steps[planned.step])
	}
	return r.written
}

func (r *dryRun) play(step *api.Step) {
	switch action := step.Action.(type) {
	case api.Apply:
		for _, object := range action.Objects {
			r.apply(&action, object)
		}
		r.written = append(r.written, action.Objects...)
	case api.Patch:
		if r.checkLive(step, action.Object) && action.Status == nil {
			r.patch(step, r.live[action.Object], action.Merge, true)
		}
	case api.EditInMember:
		if old := r.live[action.Object]; old != nil && action.Merge != nil {
			r.patch(step, old, action.Merge, false)
		}
	case api.Scale:
		r.checkLive(step, action.Workloads...)
	case api.Delete:
		r.checkLive(step, action.Objects...)
		for _, ref := range action.Objects {
			delete(r.live, ref)
		}
	case api.Join:
		for _, ref := range mapped(action.Clusters, api.ClusterRef) {
			if r.live[ref] != nil && !r.unsure[ref] {
				r.warn(step.Position, warn.StepDoesNothing, ref.Name+" has already joined by then; give it joined: false")
			}
			r.live[ref] = r.member(ref.Name).Cluster
		}
	case api.Recover:
		r.checkLost(step, action.Clusters, r.failed, "no step makes %s fail; after disconnect, use reconnect")
	case api.Reconnect:
		r.checkLost(step, action.Clusters, r.disconnected, "no step disconnects %s; after fail, use recover")
	case api.Lose, api.Impair, api.AddTaint, api.RemoveTaint, api.SetCondition, api.Resize,
		api.Rebalance, api.Crash, api.Load, api.MetricsOutage, api.Restart:
	}
}

func (r *dryRun) apply(action *api.Apply, object api.Object) {
	meta, merged := object.Metadata(), object
	if old := r.live[meta.Ref]; old != nil && !r.unsure[meta.Ref] && !action.Prune && gitops.Updates(action, old, object) {
		applied, err := r.world.APIServer.Apply(old, r.applied[meta.Ref], object, action.Writer(old, object))
		if err == nil {
			merged, err = applied.Object, r.world.Editor.Admit(old, applied.Object)
		}
		r.refuseApply(action, meta, err)
	}
	r.live[meta.Ref], r.applied[meta.Ref] = merged, object
}

// refuseApply is an error for a user's own kubectl. What the other tools do after a refusal is worth playing.
func (r *dryRun) refuseApply(action *api.Apply, meta *api.Meta, err error) {
	if action.Tool == kubectl {
		r.problems.Include(meta.Position, err)
	} else if err != nil {
		r.warn(meta.Position, warn.ApplyFailed, gitops.Names[action.Tool]+" will be refused: "+err.Error())
	}
}

// checkLive reports whether the objects are there, and warns if none of them can be.
func (r *dryRun) checkLive(step *api.Step, refs ...api.Ref) bool {
	if slices.ContainsFunc(refs, func(ref api.Ref) bool { return r.live[ref] != nil }) {
		return true
	}
	// A binding that no manifest has is made by a controller.
	if len(refs) > 0 && !slices.ContainsFunc(refs, func(ref api.Ref) bool { return r.unsure[ref] || r.names.byRef[ref] == nil }) {
		r.warn(step.Position, warn.StepDoesNothing, fmt.Sprintf("%s%snot there at that time; check the order of the steps", objectWords(refs...), isOrAre(len(refs))))
	}
	return false
}

func (r *dryRun) patch(step *api.Step, old api.Object, merge []byte, lasting bool) {
	ref := old.Metadata().Ref
	tried := r.cache.reader.TryPatch(step.Position, old, merge)
	r.warnings = append(r.warnings, tried.Warnings...)
	if lasting && len(tried.Objects) > 0 {
		r.live[ref] = tried.Objects[0]
		r.written = append(r.written, tried.Objects[0])
	}
	for _, fault := range tried.Problems {
		if !r.unsure[ref] {
			r.problems.Add(step.Position, "this patch is refused: "+fault.Cause, fault.Cure)
		}
	}
}

// checkLost catches a step that mends the wrong kind of outage, as recover does after disconnect.
func (r *dryRun) checkLost(step *api.Step, clusters []string, lost map[string]bool, message string) {
	mayBeLost := func(name string) bool { return lost[name] || r.member(name).Exported }
	if len(r.world.Faults) == 0 && len(clusters) > 0 && !slices.ContainsFunc(clusters, mayBeLost) {
		r.warn(step.Position, warn.StepDoesNothing, fmt.Sprintf(message, words.Either(clusters, namesSpelledOut)))
	}
}
