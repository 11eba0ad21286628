package gitops

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// fluxDryRuns is how many objects Flux tries at a time.
const fluxDryRuns = 4

// The marks that take an object out of Flux's hands.
var (
	fluxExclusions      = []api.FluxMark{{Key: "reconcile", Value: "disabled"}, {Key: "ssa", Value: "Ignore"}}
	fluxPruneExclusions = append([]api.FluxMark{{Key: "prune", Value: "disabled"}}, fluxExclusions...)
	fluxIfNotPresent    = api.FluxMark{Key: "ssa", Value: "IfNotPresent"}
	fluxForce           = api.FluxMark{Key: "force", Value: "enabled"}
)

// fluxSync tries all of a stage before it writes any of it, and then writes what would change, one by one.
// Upstream: apply, ApplyAllStaged, ApplyAll
func (s *session) fluxSync(pass *machinery.Pass, objects, stale []api.Object) bool {
	// The build fails on an object without a name.
	if i := slices.IndexFunc(objects, isGenerated); i >= 0 {
		return s.check(pass, objects[i], "applied", errGeneratedName)
	}
	for _, stage := range fluxStages(objects) {
		changing := map[api.Ref]bool{}
		s.together(pass, stage, fluxDryRuns, false, func(pass *machinery.Pass, o api.Object) {
			if s.failed || !s.read(pass, o) {
				return
			}
			if mark, skipped := fluxSkips(s.live(o), o); skipped {
				s.skip(o, "applied", mark.String())
			} else {
				changing[o.Metadata().Ref] = s.dryRun(pass, o)
			}
		})
		for _, o := range stage {
			if s.failed {
				return false
			}
			if changes, tried := changing[o.Metadata().Ref]; changes {
				s.pause(pass)
				s.write(pass, o)
			} else if tried {
				s.applied[o.Metadata().Ref] = o
			}
		}
	}
	if !s.failed {
		s.fluxPrune(pass, stale)
	}
	return !s.failed
}

// fluxSkips finds the mark for which an object is not applied. Live is nil if it does not exist.
// Upstream: shouldSkipApply
func fluxSkips(live, wanted api.Object) (api.FluxMark, bool) {
	for _, mark := range fluxExclusions {
		if mark.IsOn(wanted, live) {
			return mark, true
		}
	}
	return fluxIfNotPresent, live != nil && fluxIfNotPresent.IsOn(wanted)
}

// dryRun reports whether an apply would change the object. The webhook sees it too.
// One that is forced is deleted at once, long before the stage's writes create it again.
// Upstream: dryRunApply, shouldForceApply
func (s *session) dryRun(pass *machinery.Pass, o api.Object) bool {
	p := s.plane
	if !s.check(pass, o, "applied", pass.Request(p.WriteLatency(o))) {
		return false
	}
	merged, err := s.merged(o)
	if live := s.live(o); err == nil && live != nil {
		err = p.Editor.Admit(live, merged)
	}
	if err != nil && s.mendsByForce(o) {
		return s.clear(pass, o, err.Error()) && s.dryRun(pass, o)
	}
	return s.check(pass, o, "applied", err) && p.Differs(merged)
}

// Upstream: prune, DeleteAll
func (s *session) fluxPrune(pass *machinery.Pass, stale []api.Object) {
	for _, o := range slices.Backward(fluxOrder(s.lives(stale))) {
		if s.keeps(o) {
			// It leaves the inventory all the same, so that it stays when the mark goes.
			s.released = append(s.released, o)
		} else {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
}
