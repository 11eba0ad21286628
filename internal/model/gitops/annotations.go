package gitops

import (
	"slices"
	"strconv"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
)

// This file reads what a single object says to Argo CD and Helm.

const (
	hookAnnotation     = "argocd.argoproj.io/hook"
	helmHookAnnotation = "helm.sh/hook"
)

// deletePolicy says when a hook is deleted, in the words of Argo CD and of Helm.
type deletePolicy struct{ argo, helm string }

var (
	beforeHookCreation = deletePolicy{"BeforeHookCreation", "before-hook-creation"}
	hookSucceeded      = deletePolicy{"HookSucceeded", "hook-succeeded"}
	hookFailed         = deletePolicy{"HookFailed", "hook-failed"}
)

// argoDeletes reads both tools' annotations. BeforeHookCreation holds of itself only if they name no policy.
// Upstream: DeletePolicies
func argoDeletes(m *api.Meta, policy deletePolicy) bool {
	stated := func(p deletePolicy) bool {
		return slices.Contains(m.Listed(hookAnnotation+"-delete-policy"), p.argo) ||
			slices.Contains(m.Listed(helmHookAnnotation+"-delete-policy"), p.helm)
	}
	return stated(policy) || policy == beforeHookCreation && !stated(hookSucceeded) && !stated(hookFailed)
}

// Upstream: hookHasDeletePolicy
func helmDeletes(m *api.Meta, policy deletePolicy) bool {
	stated := m.Listed(helmHookAnnotation + "-delete-policy")
	return containsFold(stated, policy.helm) || policy == beforeHookCreation && len(stated) == 0
}

func containsFold(words []string, wanted string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, wanted) })
}

// isHook is true to Argo CD of whatever is no ordinary object of the app, those with the hook Skip included.
// Upstream: IsHook
func isHook(o api.Object) bool {
	annotations := o.Metadata().Annotations
	_, isArgos := annotations[hookAnnotation]
	helms, isHelms := annotations[helmHookAnnotation]
	return isArgos || isHelms && helms != "crd-install"
}

func isHelmHook(o api.Object) bool {
	_, is := o.Metadata().Annotations[helmHookAnnotation]
	return is
}

// Upstream: Wave
func waveOf(m *api.Meta) int {
	if number, err := strconv.Atoi(m.Annotations["argocd.argoproj.io/sync-wave"]); err == nil {
		return number
	}
	return hookWeight(m)
}

// Upstream: calculateHookWeight
func hookWeight(m *api.Meta) int {
	weight, err := strconv.Atoi(m.Annotations[helmHookAnnotation+"-weight"])
	if err != nil {
		return 0
	}
	return weight
}

// pruneOption is the value of the sync option Prune: the object's, or else the app's.
// Upstream: isPruningDisabled
func pruneOption(m *api.Meta, appOptions []string) string {
	for _, option := range append(m.Listed(api.SyncOptionsAnnotation), appOptions...) {
		if value, is := strings.CutPrefix(option, "Prune="); is {
			return value
		}
	}
	return ""
}
