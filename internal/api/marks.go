package api

import (
	"slices"
	"strings"
)

// SyncOptionsAnnotation holds the options that Argo CD has for one object.
const SyncOptionsAnnotation = "argocd.argoproj.io/sync-options"

// Listed returns the items of an annotation that is a list with commas.
func (m *Meta) Listed(annotation string) []string { return SplitList(m.Annotations[annotation]) }

// SplitList returns the items of a list with commas, trimmed and without the empty ones.
func SplitList(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// HasSyncOption reports whether any of the objects, which may be nil, has one of Argo CD's options.
func HasSyncOption(option string, objects ...Object) bool {
	return slices.ContainsFunc(objects, func(o Object) bool {
		return o != nil && slices.Contains(o.Metadata().Listed(SyncOptionsAnnotation), option)
	})
}

// FluxMark is an instruction to Flux's kustomize-controller, as a label or an annotation. Key lacks the prefix.
type FluxMark struct{ Key, Value string }

const fluxPrefix = "kustomize.toolkit.fluxcd.io/"

func (f FluxMark) String() string { return fluxPrefix + f.Key + ": " + f.Value }

// IsOn reports whether any of the objects, which may be nil, has the mark, in whatever case of letters.
func (f FluxMark) IsOn(objects ...Object) bool {
	key := fluxPrefix + f.Key
	return slices.ContainsFunc(objects, func(o Object) bool {
		return o != nil &&
			(strings.EqualFold(o.Metadata().Labels[key], f.Value) || strings.EqualFold(o.Metadata().Annotations[key], f.Value))
	})
}
