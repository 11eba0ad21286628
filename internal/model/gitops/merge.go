package gitops

import (
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/warn"
)

// merged returns what an apply of the manifest would leave on the server. A field in the manifest
// is put back, one dropped from it since the last apply is removed, and one never in it is left alone.
// Upstream: patchSimple, createPatch
func (s *session) merged(wanted api.Object) (api.Object, error) {
	ref := wanted.Metadata().Ref
	live, last := s.plane.Live(ref), s.applied[ref]
	if live == nil || last == nil || ref.Kind == "Cluster" || strings.HasSuffix(ref.Kind, "ResourceBinding") {
		return wanted, nil
	}
	// For a custom kind Helm sends only what changed between the two charts.
	changesOnly := s.tool == helm && isCustom(wanted.Metadata())
	result := wanted
	if !object.SameText(live.Metadata(), last.Metadata()) {
		var err error
		if result, err = s.mergeEdits(last, live, wanted, changesOnly); err != nil {
			return nil, err
		}
	}

	now, _ := wanted.(*api.Template)
	before, _ := last.(*api.Template)
	stored, _ := live.(*api.Template)
	template, _ := result.(*api.Template)
	if now == nil || before == nil || stored == nil || template == nil || !now.Revised {
		return result, nil
	}
	stated := now.ReplicasStated
	switch {
	case s.IgnoreReplicas && (s.RespectIgnored || s.tool == flux):
		stated = false
	case changesOnly && before.ReplicasStated == stated && before.Replicas == now.Replicas:
		stated = false
	case before.ReplicasStated && !stated:
		// The count goes back to its default, unless under server-side apply a later writer has taken the field over.
		stated = !s.ServerSide && s.tool != flux || stored.Replicas == before.Replicas
	}
	if template.ReplicasStated == stated && template.Replicas == now.Replicas {
		return template, nil
	}
	counted := *template
	counted.Replicas, counted.ReplicasStated = now.Replicas, stated
	return &counted, nil
}

// mergeEdits is the three-way merge, for an object that someone else has edited. It is rare, and needs the documents.
func (s *session) mergeEdits(last, live, wanted api.Object, changesOnly bool) (api.Object, error) {
	before, now := last.Metadata().Document, wanted.Metadata().Document
	if before == nil || now == nil {
		return wanted, nil
	}
	var patch []byte
	switch {
	case last == wanted && changesOnly:
		return live, nil
	case last == wanted:
		patch = now.JSON()
	default:
		var err error
		patch, err = jsonpatch.CreateMergePatch(before.JSON(), now.JSON())
		if err == nil && !changesOnly {
			patch, err = jsonpatch.MergeMergePatches(patch, now.JSON())
		}
		if err != nil {
			return nil, fmt.Errorf("comparing it with what was last applied: %w", err)
		}
	}
	return s.plane.Editor.Merge(live, patch)
}

func (s *session) warnOfDroppedCount(wanted, merged api.Object) {
	manifest, _ := wanted.(*api.Template)
	result, _ := merged.(*api.Template)
	if manifest != nil && result != nil && !manifest.ReplicasStated && result.ReplicasStated {
		s.plane.Warn(warn.ReplicasDropped, fmt.Sprintf(
			"%s stated its replicas when it was last applied and no longer does, "+
				"so this apply resets them to %d; leave them out from the start",
			manifest.Ref, result.Replicas))
	}
}

func groupOf(m *api.Meta) string {
	group, _, grouped := strings.Cut(m.APIVersion, "/")
	if !grouped {
		return ""
	}
	return group
}

func isCustom(m *api.Meta) bool {
	group := groupOf(m)
	return strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io")
}
