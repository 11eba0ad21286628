package gitops

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/warn"
)

// widest stands for "all at once". It bounds the cost of a huge set.
const widest = 256

// helmRelease installs a release or upgrades it, as Helm 3 does.
// Upstream: Create, batchPerform, update, updateResource
func (s *session) helmRelease(pass *machinery.Pass, objects, stale []api.Object, installed bool) bool {
	for _, o := range objects {
		if m := o.Metadata(); m.Annotations[helmHookAnnotation] != "" {
			s.plane.Warn(warn.NotModelled, "Helm's hooks are not modelled; "+m.String()+" is applied with the rest of the chart")
		}
	}
	objects = helmOrder(objects)
	if !installed {
		for _, run := range runsOfAKind(objects) {
			s.pause(pass)
			s.together(pass, run, widest, false, func(pass *machinery.Pass, o api.Object) { s.write(pass, o) })
		}
		return !s.failed
	}

	for _, o := range objects {
		s.pause(pass)
		if !s.read(pass, o) {
			return false
		}
		// A failed creation ends the upgrade, while a failed patch is only reported at its end.
		if s.isGone(o) {
			if !s.write(pass, o) {
				return false
			}
		} else if s.read(pass, o) {
			s.patch(pass, o)
		}
	}
	if s.failed {
		return false
	}
	for _, o := range helmOrder(stale) {
		if o.Metadata().Annotations["helm.sh/resource-policy"] != "keep" {
			s.pause(pass)
			s.remove(pass, o)
		}
	}
	return !s.failed
}
