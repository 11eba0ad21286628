package gitops

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// fluxDryRuns is how many objects Flux tries at a time.
const fluxDryRuns = 4

// fluxSync tries all of a stage before it writes any of it, and then writes what would change, one by one.
// Upstream: apply, ApplyAllStaged, ApplyAll, prune, DeleteAll
func (s *session) fluxSync(pass *machinery.Pass, objects, stale []api.Object) bool {
	for _, stage := range fluxStages(objects) {
		changing := map[api.Ref]bool{}
		s.together(pass, stage, fluxDryRuns, false, func(pass *machinery.Pass, o api.Object) {
			if !s.failed && s.read(pass, o) {
				changing[o.Metadata().Ref] = s.dryRun(pass, o)
			}
		})
		for _, o := range stage {
			if s.failed {
				return false
			}
			if changing[o.Metadata().Ref] {
				s.pause(pass)
				s.write(pass, o)
			} else {
				s.applied[o.Metadata().Ref] = o
			}
		}
	}
	if s.failed {
		return false
	}
	for _, o := range slices.Backward(fluxOrder(stale)) {
		const pruning = "kustomize.toolkit.fluxcd.io/prune"
		if m := o.Metadata(); m.Annotations[pruning] != "disabled" && m.Labels[pruning] != "disabled" {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
	return !s.failed
}

// dryRun reports whether an apply would change the object. The webhook sees it too.
// Upstream: dryRunApply
func (s *session) dryRun(pass *machinery.Pass, o api.Object) bool {
	p := s.plane
	if !s.check(pass, o, "applied", pass.Request(p.WriteLatency(o))) {
		return false
	}
	merged, err := s.merged(o)
	if live := p.Live(o.Metadata().Ref); err == nil && live != nil {
		err = p.Editor.Admit(live, merged)
	}
	return s.check(pass, o, "applied", err) && p.Differs(merged)
}
