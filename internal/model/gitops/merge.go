package gitops

import (
	"fmt"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/warn"
)

// merged returns what an apply of the manifest would leave on the server.
// Upstream: patchSimple, createPatch
func (s *session) merged(wanted api.Object) (api.Object, error) {
	p, ref := s.plane, wanted.Metadata().Ref
	live, last := p.Live(ref), s.applied[ref]
	switch {
	case live == nil:
		return wanted, nil
	case p.APIServer == nil:
		return s.Writer(wanted).Overwrite(live, last, wanted), nil
	}
	applied, err := p.APIServer.Apply(live, last, wanted, s.Writer(wanted))
	if applied.Unowned != "" {
		p.Warn(warn.ExportedOwnerUnknown, fmt.Sprintf(
			"%s keeps %s, which its manifest lacks, as the export does not show that %s wrote it; "+
				"if it is to go, export with --show-managed-fields and name the tool that applies the object",
			ref, applied.Unowned, s.tool))
	}
	return applied.Object, err
}

func (s *session) warnOfDroppedCount(wanted, merged api.Object) {
	manifest, _ := wanted.(*api.Template)
	result, _ := merged.(*api.Template)
	live, _ := s.plane.Live(wanted.Metadata().Ref).(*api.Template)
	if manifest == nil || result == nil || live == nil || manifest.ReplicasStated || !result.ReplicasStated || result.Replicas == live.Replicas {
		return
	}
	cause, cure := "stated its replicas when it was last applied and no longer does", "leave them out from the start"
	if s.Writer(wanted).Replace {
		cause, cure = "states no replicas and is replaced whole", "apply it without Replace=true"
	}
	s.plane.Warn(warn.ReplicasDropped, fmt.Sprintf("%s %s, so this apply resets them to %d; %s", manifest.Ref, cause, result.Replicas, cure))
}

func groupOf(m *api.Meta) string {
	group, _, grouped := strings.Cut(m.APIVersion, "/")
	if !grouped {
		return ""
	}
	return group
}
