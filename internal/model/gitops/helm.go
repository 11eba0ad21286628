package gitops

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// widest stands for "all at once". It bounds the cost of a huge set.
const widest = 256

// HelmReleaseAnnotation names the release that an object belongs to.
const HelmReleaseAnnotation = "meta.helm.sh/release-name"

// isInstalled takes a release to exist at time zero if any of its objects does.
func isInstalled(held []api.Object) bool {
	return slices.ContainsFunc(held, func(o api.Object) bool { return !isHelmHook(o) })
}

// helmRelease installs a release or upgrades it, as Helm 3 does.
// Upstream: performInstall, releasingUpgrade
func (s *session) helmRelease(pass *machinery.Pass, stale []api.Object, installed bool) bool {
	chart := helmOrder(s.Objects)
	objects := slices.DeleteFunc(slices.Clone(chart), isHelmHook)
	action, write := "install", func() bool { return s.helmCreate(pass, objects) }
	if installed {
		action, write = "upgrade", func() bool { return s.helmUpdate(pass, objects, stale) }
	}
	return s.execHooks(pass, chart, "pre-"+action) && write() && s.execHooks(pass, chart, "post-"+action) &&
		(!s.Test || s.execHooks(pass, chart, "test"))
}

// helmAdmits makes the checks that come before anything is written. A release takes over no object that is not marked as its own.
// Upstream: existingResourceConflict, checkOwnership
func (s *session) helmAdmits(pass *machinery.Pass, held []api.Object) bool {
	isHeld := namesOf(held)
	for _, o := range s.Objects {
		if isHelmHook(o) {
			continue
		}
		if isGenerated(o) {
			return s.check(pass, o, "applied", errGeneratedName)
		}
		live := s.live(o)
		if live == nil || s.App == "" {
			continue
		}
		switch release := live.Metadata().Annotations[HelmReleaseAnnotation]; {
		case release != "" && release != s.App:
			return s.check(pass, o, "applied", fmt.Errorf("it belongs to the release %s, not to %s", release, s.App))
		case release == "" && !isHeld[o.Metadata().Ref]:
			return s.check(pass, o, "applied", fmt.Errorf("it exists outside the release; annotate it with %s: %s", HelmReleaseAnnotation, s.App))
		}
	}
	return true
}

// Upstream: Create, batchPerform
func (s *session) helmCreate(pass *machinery.Pass, objects []api.Object) bool {
	for _, run := range runsOfAKind(objects) {
		s.pause(pass)
		s.together(pass, run, widest, false, func(pass *machinery.Pass, o api.Object) { s.write(pass, o) })
	}
	return !s.failed
}

// Upstream: update, updateResource
func (s *session) helmUpdate(pass *machinery.Pass, objects, stale []api.Object) bool {
	for _, o := range objects {
		s.pause(pass)
		if !s.read(pass, o) {
			return false
		}
		// A failed creation ends the upgrade, while a failed patch is only reported at its end.
		switch {
		case s.isGone(o):
			if !s.write(pass, o) {
				return false
			}
		case !s.read(pass, o):
		case s.Force:
			s.write(pass, o)
		default:
			s.patch(pass, o)
		}
	}
	if s.failed {
		return false
	}
	for _, o := range helmOrder(s.lives(stale)) {
		if !isHelmHook(o) && !s.keeps(o) {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
	// A deletion that fails is only logged.
	s.failed = false
	return true
}
