package gitops

import (
	"path"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/warn"
)

// defaultPruneAllowlist has none of Karmada's kinds.
// Upstream: defaultNamespacedPruneResources, defaultNonNamespacedPruneResources
var defaultPruneAllowlist = strings.Fields(`ConfigMap Endpoints PersistentVolumeClaim Pod ReplicationController Secret Service
	Job CronJob Ingress DaemonSet Deployment ReplicaSet StatefulSet Namespace PersistentVolume`)

// kubectlApply goes on past an object that fails, but then prunes nothing.
// Upstream: Run, applyOneObject
func (s *session) kubectlApply(pass *machinery.Pass) {
	for _, o := range s.Objects {
		s.pause(pass)
		if o.Metadata().Generated {
			s.check(pass, o, "applied", errGeneratedName)
		} else {
			s.write(pass, o)
		}
	}
	if s.Prune && !s.failed {
		s.pruneOwned(pass)
	}
}

// pruneOwned is --prune, which remembers no earlier apply. It lists kind after kind, in the namespaces that it has just written to.
// Upstream: pruneAll
func (s *session) pruneOwned(pass *machinery.Pass) {
	visited := map[string]bool{"": true}
	for _, o := range s.Objects {
		m := o.Metadata()
		visited[m.Namespace] = true
	}
	everything := slices.Contains(s.PruneAllowlist, "*")
	stale := s.lives(without(s.Owns, s.Objects))
	for _, o := range sorted(stale, func(a, b *api.Meta) int { return s.pruneRank(a) - s.pruneRank(b) }) {
		switch m := o.Metadata(); {
		case !everything && s.pruneRank(m) < 0:
			s.leaveUnpruned(o, "an allowlist that lacks "+m.Kind, "name its kind under pruneAllowlist")
		case !everything && !visited[m.Namespace]:
			s.leaveUnpruned(o, "an apply with nothing in the namespace "+m.Namespace, "delete it with a step of its own")
		default:
			s.pause(pass)
			s.remove(pass, o)
		}
	}
}

// pruneRank is the kind's place in the allowlist, or -1. An entry is a kind, or group/version/kind as on kubectl's command line.
func (s *session) pruneRank(m *api.Meta) int {
	if len(s.PruneAllowlist) > 0 {
		return slices.IndexFunc(s.PruneAllowlist, func(entry string) bool { return path.Base(entry) == m.Kind })
	}
	if m.IsCustom() {
		return -1
	}
	return slices.Index(defaultPruneAllowlist, m.Kind)
}

func (s *session) leaveUnpruned(o api.Object, because, cure string) {
	s.skip(o, "pruned", because)
	s.plane.Warn(warn.NotPruned, "kubectl does not prune "+o.Metadata().String()+", because of "+because+"; "+cure)
}
