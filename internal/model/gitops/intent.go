package gitops

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
)

// This file says what a step means to do with one object, for the run and for those that foretell it. Live is nil if it does not exist.

// Writes reports whether a sync that succeeds writes the object at all.
func Writes(apply *api.Apply, live, wanted api.Object) bool {
	switch apply.Tool {
	case argoCD:
		return slices.ContainsFunc(syncPhases(wanted), func(ph phase) bool { return ph != syncFail })
	case flux:
		_, skipped := fluxSkips(live, wanted)
		return !skipped
	case helm:
		action := "install"
		if isInstalled(apply.Owns) {
			action = "upgrade"
		}
		return !isHelmHook(wanted) || runsOn(wanted, "pre-"+action) || runsOn(wanted, "post-"+action) || apply.Test && runsOn(wanted, "test")
	}
	return true
}

// Updates reports whether the step would have to update the live object in place, so that an immutable field would fail it.
func Updates(apply *api.Apply, live, wanted api.Object) bool {
	_, isTemplate := wanted.(*api.Template)
	anew := isGenerated(wanted) || isTemplate && forces(apply, live, wanted) || isHookTo(apply, wanted)
	return !anew && Writes(apply, live, wanted)
}

// Prunes reports whether an object that the app holds and no longer has is deleted, once any confirmation is given.
// It leaves kubectl's allowlist aside.
func Prunes(apply *api.Apply, live api.Object) bool {
	return apply.Prune && !isHookTo(apply, live) && keptBy(apply, live) == ""
}

func isHookTo(apply *api.Apply, o api.Object) bool {
	return apply.Tool == argoCD && isHook(o) || apply.Tool == helm && isHelmHook(o)
}

// keptBy names the mark that saves an object from pruning; empty if it has none.
func keptBy(apply *api.Apply, live api.Object) string {
	switch m := live.Metadata(); apply.Tool {
	case argoCD:
		if pruneOption(m, apply.SyncOptions) == "false" {
			return "the sync option Prune=false"
		}
	case flux:
		for _, mark := range fluxPruneExclusions {
			if mark.IsOn(live) {
				return mark.String()
			}
		}
	case helm:
		if m.Annotations["helm.sh/resource-policy"] == "keep" {
			return "helm.sh/resource-policy: keep"
		}
	}
	return ""
}

// forces reports whether the tool may delete an object to apply it. Helm's force only replaces.
func forces(apply *api.Apply, live, wanted api.Object) bool {
	switch apply.Tool {
	case argoCD:
		return apply.Force || api.HasSyncOption("Force=true", wanted, live)
	case flux:
		return apply.Force || fluxForce.IsOn(wanted, live)
	}
	return apply.Force && apply.Tool != helm
}
