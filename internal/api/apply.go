package api

import (
	"maps"
	"slices"
)

// APIServer is what the model asks of an API server beyond an Editor's work. It too is safe for
// concurrent runs, and equal arguments give the same pointer.
type APIServer interface { //nolint:revive // Kubernetes calls it so, and a bare Server says less.
	// Apply returns what an apply of wanted makes of live. Last is the manifest that was applied before, or the
	// export that live began as, or nil.
	Apply(live, last, wanted Object, by Writer) (Applied, error)
	// AdmitCopy gives a member's verdict on Karmada's update of a copy.
	AdmitCopy(old, updated *Template) error
}

// Applied is the outcome of an apply.
type Applied struct {
	Object
	// Unowned is the path of a field that stays though the manifest lacks it, because an export does not say who wrote it.
	Unowned string
}

// Writer says how a tool writes one object.
type Writer struct {
	// Tool is as in Apply.
	Tool       string
	ServerSide bool
	// Replace sends the whole object, so that nothing of other writers stays.
	Replace bool
	// KeepsReplicas leaves the live count alone, whatever the manifest says.
	KeepsReplicas bool
	// UndoesKubectl takes over the fields that kubectl wrote, so that those the manifest lacks go.
	UndoesKubectl bool
}

// Writer returns how the step writes one of its objects. Live is nil if that does not exist.
func (a *Apply) Writer(live, wanted Object) Writer {
	w := Writer{Tool: a.Tool}
	switch a.Tool {
	case "flux":
		w.ServerSide, w.KeepsReplicas = true, a.IgnoreReplicas
		w.UndoesKubectl = !FluxMark{"ssa", "Merge"}.IsOn(wanted, live)
	case "argocd":
		w.ServerSide = (a.ServerSide || HasSyncOption("ServerSideApply=true", wanted)) && !HasSyncOption("ServerSideApply=false", wanted)
		w.Replace = slices.Contains(a.SyncOptions, "Replace=true") || HasSyncOption("Replace=true", wanted, live)
		w.KeepsReplicas = a.IgnoreReplicas && a.RespectIgnored
	case "helm":
		w.Replace = a.Force
	}
	return w
}

// ChangesOnly reports whether only the difference between two manifests is sent, as Helm 3 does for a custom kind.
func (w Writer) ChangesOnly(m *Meta) bool {
	return w.Tool == "helm" && !w.ServerSide && m.IsCustom()
}

// Overwrite is an apply where nobody else has changed anything but the count. It needs no documents.
// A result that states no count keeps the live one.
func (w Writer) Overwrite(live, last, wanted Object) Object {
	now, _ := wanted.(*Template)
	before, _ := last.(*Template)
	stored, _ := live.(*Template)
	if now == nil || before == nil || stored == nil || !now.Revised {
		return wanted
	}
	stated := now.ReplicasStated
	switch {
	case w.KeepsReplicas:
		stated = false
	case w.Replace:
		stated = true
	case w.ChangesOnly(&now.Meta) && before.ReplicasStated == stated && before.Replicas == now.Replicas:
		stated = false
	case before.ReplicasStated && !stated:
		// The count goes back to its default, unless under server-side apply a later writer has taken the field over.
		stated = !w.ServerSide || stored.Replicas == before.Replicas
	}
	if stated == now.ReplicasStated {
		return now
	}
	counted := *now
	counted.ReplicasStated = stated
	return &counted
}

// SameText reports whether two objects are equal in content, labels and annotations.
func SameText(a, b *Meta) bool {
	return a == b || a.Content == b.Content && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

// Same reports whether putting updated in the place of live changes nothing.
func Same(live, updated Object) bool {
	if !SameText(live.Metadata(), updated.Metadata()) {
		return false
	}
	wanted, isTemplate := updated.(*Template)
	stored, _ := live.(*Template)
	return !isTemplate || stored == nil || !wanted.ReplicasStated || wanted.Replicas == stored.Replicas
}
