package load

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

// rehearsal plays the steps' own writes in order, with no controllers, to find the steps that cannot work.
type rehearsal struct {
	*compiler
	live map[api.Ref]api.Object
	// unsure holds the objects that a step of unknown time writes, whose state at any other step is unknown.
	unsure map[api.Ref]bool
}

func (c *compiler) rehearse(cues []cue) {
	r := rehearsal{compiler: c, live: make(map[api.Ref]api.Object, len(c.world.Objects)), unsure: map[api.Ref]bool{}}
	for _, object := range c.world.Objects {
		r.live[object.Metadata().Ref] = object
	}
	slices.SortStableFunc(cues, func(a, b cue) int { return cmp.Compare(a.earliest, b.earliest) })
	c.ownership(cues, r.live)
	for _, member := range c.world.Members {
		if !member.Unjoined {
			r.live[member.Cluster.Ref] = member.Cluster
		}
	}
	writes, waited := map[api.Ref]int{}, map[api.Ref]bool{}
	for _, now := range cues {
		step := &c.world.Steps[now.step]
		for _, ref := range written(step.Action) {
			writes[ref]++
			waited[ref] = waited[ref] || now.waits || step.Times > 1
		}
	}
	for ref := range maps.Keys(writes) {
		r.unsure[ref] = waited[ref] && writes[ref] > 1
	}
	for _, now := range cues {
		r.play(&c.world.Steps[now.step])
	}
	c.checkUndoing()
}

func written(action api.Action) []api.Ref {
	switch action := action.(type) {
	case api.Apply:
		return refsOf(action.Objects)
	case api.Patch:
		return []api.Ref{action.Object}
	case api.Delete:
		return action.Objects
	case api.Scale:
		return action.Workloads
	case api.Join:
		refs := make([]api.Ref, len(action.Clusters))
		for i, name := range action.Clusters {
			refs[i] = clusterRef(name)
		}
		return refs
	}
	return nil
}

func (r *rehearsal) play(step *api.Step) {
	switch action := step.Action.(type) {
	case api.Apply:
		for _, object := range action.Objects {
			meta := object.Metadata()
			if old := r.live[meta.Ref]; old != nil && !r.unsure[meta.Ref] && !action.Prune {
				r.problems.Include(meta.Position, r.world.Editor.Admit(old, object))
			}
			r.live[meta.Ref] = object
		}
	case api.Patch:
		if r.expect(step, action.Object) {
			r.patch(step, r.live[action.Object], action.Merge, true)
		}
	case api.EditInMember:
		if old := r.live[action.Object]; old != nil && action.Merge != nil {
			r.patch(step, old, action.Merge, false)
		}
	case api.Scale:
		r.expect(step, action.Workloads...)
	case api.Delete:
		r.expect(step, action.Objects...)
		for _, ref := range action.Objects {
			delete(r.live, ref)
		}
	case api.Join:
		for _, ref := range written(action) {
			if r.live[ref] != nil && !r.unsure[ref] {
				r.warn(step.Position, warn.StepDoesNothing, ref.Name+" has already joined by then; give it joined: false")
			}
			r.live[ref] = r.member(ref.Name).Cluster
		}
	}
}

// expect reports whether the objects are there, and warns if none of them can be.
func (r *rehearsal) expect(step *api.Step, refs ...api.Ref) bool {
	if slices.ContainsFunc(refs, func(ref api.Ref) bool { return r.live[ref] != nil }) {
		return true
	}
	// A binding that no manifest has is made by a controller.
	if len(refs) > 0 && !slices.ContainsFunc(refs, func(ref api.Ref) bool { return r.unsure[ref] || r.names.byRef[ref] == nil }) {
		r.warn(step.Position, warn.StepDoesNothing, fmt.Sprintf("%s%snot there at that time; check the order of the steps", objectWords(refs...), isOrAre(len(refs))))
	}
	return false
}

func (r *rehearsal) patch(step *api.Step, old api.Object, merge []byte, lasting bool) {
	ref := old.Metadata().Ref
	tried := r.library.reader.TryPatch(step.Position, old, merge)
	r.warnings = append(r.warnings, tried.Warnings...)
	if lasting && len(tried.Objects) > 0 {
		r.live[ref] = tried.Objects[0]
	}
	for _, fault := range tried.Problems {
		if !r.unsure[ref] {
			r.problems.Add(step.Position, "this patch is refused: "+fault.Cause, fault.Cure)
		}
	}
}

// checkUndoing catches a step that mends the wrong kind of outage, as recover does after disconnect.
func (c *compiler) checkUndoing() {
	died, cut := map[string]bool{}, map[string]bool{}
	for _, step := range c.world.Steps {
		if lose, ok := step.Action.(api.Lose); ok && lose.Outage == api.Dead {
			maps.Copy(died, setOf(lose.Clusters))
		} else if ok {
			maps.Copy(cut, setOf(lose.Clusters))
		}
	}
	check := func(step api.Step, clusters []string, lost map[string]bool, message string) {
		mayBeLost := func(name string) bool { return lost[name] || c.member(name).Exported }
		if len(c.world.Faults) == 0 && len(clusters) > 0 && !slices.ContainsFunc(clusters, mayBeLost) {
			c.warn(step.Position, warn.StepDoesNothing, fmt.Sprintf(message, listed(clusters, "or")))
		}
	}
	for _, step := range c.world.Steps {
		switch action := step.Action.(type) {
		case api.Recover:
			check(step, action.Clusters, died, "no step makes %s fail; after disconnect, use reconnect")
		case api.Reconnect:
			check(step, action.Clusters, cut, "no step disconnects %s; after fail, use recover")
		}
	}
}
