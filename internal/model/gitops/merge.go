package gitops

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

// writer says how the object is written. A comparison leaves out the ignored differences, and never replaces.
func (s *session) writer(o api.Object) api.Writer {
	w := s.Writer(s.live(o), o)
	if s.comparing {
		w.Replace, w.KeepsReplicas = false, s.IgnoreReplicas
	}
	return w
}

// merged returns what an apply of the manifest would leave on the server.
// Upstream: patchSimple, createPatch
func (s *session) merged(wanted api.Object) (api.Object, error) {
	p, ref := s.plane, wanted.Metadata().Ref
	live, last := p.Live(ref), s.applied[ref]
	switch {
	case live == nil:
		return wanted, nil
	case p.APIServer == nil:
		return s.writer(wanted).Overwrite(live, last, wanted), nil
	}
	applied, err := p.APIServer.Apply(live, last, wanted, s.writer(wanted))
	if applied.Unowned != "" {
		p.Warn(warn.ExportedOwnerUnknown, fmt.Sprintf(
			"%s keeps %s, which its manifest lacks, as the export does not show that %s wrote it; "+
				"if it is to go, export with --show-managed-fields and name the tool that applies the object",
			ref, applied.Unowned, s.tool))
	}
	if err != nil {
		return nil, err
	}
	return s.withoutPatchedCount(live, wanted, applied.Object), nil
}

// NotePatch tells that kubectl has patched an object, which makes it the owner of a count that it changed.
func (t *Tools) NotePatch(old, patched api.Object) {
	before, _ := old.(*api.Template)
	if after, _ := patched.(*api.Template); before != nil && after != nil && after.Replicas != before.Replicas {
		t.patchedCounts[after.Ref] = after.Replicas
	}
}

// withoutPatchedCount puts a count back to its default if Flux takes it over from kubectl, and the manifest has none.
// One that has been scaled since belongs to the scale subresource, which Flux leaves alone.
// Upstream: matchFieldManager
func (s *session) withoutPatchedCount(live, wanted, merged api.Object) api.Object {
	count, patched := s.patchedCounts[wanted.Metadata().Ref]
	if !patched {
		return merged
	}
	manifest, by := wanted.(*api.Template), s.writer(wanted)
	if !by.UndoesKubectl || by.KeepsReplicas || manifest.ReplicasStated || live.(*api.Template).Replicas != count {
		return merged
	}
	reset := *merged.(*api.Template)
	reset.Replicas, reset.ReplicasStated = manifest.Replicas, true
	return &reset
}

func (s *session) warnOfDroppedCount(wanted, merged api.Object) {
	manifest, _ := wanted.(*api.Template)
	result, _ := merged.(*api.Template)
	live, _ := s.plane.Live(wanted.Metadata().Ref).(*api.Template)
	if manifest == nil || result == nil || live == nil || manifest.ReplicasStated || !result.ReplicasStated || result.Replicas == live.Replicas {
		return
	}
	cause, cure := "stated its replicas when it was last applied and no longer does", "leave them out from the start"
	if by := s.writer(wanted); by.Replace {
		cause, cure = "states no replicas and is replaced whole", "apply it without Replace=true or Helm's force"
	} else if count, patched := s.patchedCounts[manifest.Ref]; by.UndoesKubectl && patched && count == live.Replicas {
		cause, cure = "states no replicas, and Flux removes those that a patch set", "use scale, which Flux leaves alone"
	}
	s.plane.Warn(warn.ReplicasDropped, fmt.Sprintf("%s %s, so this apply resets them to %d; %s", manifest.Ref, cause, result.Replicas, cure))
}
