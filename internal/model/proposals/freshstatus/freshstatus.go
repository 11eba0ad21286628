// Package freshstatus is the proposal freshStatusEviction: graceful eviction should not go by reports
// from before the rescheduling. Upstream: issue 3736 and pull request 7129.
//
// As submitted, it only gathers a binding's status again when its clusters change.
// As promised, it is strict, which needs two marks that Karmada lacks: each manifest carries the
// share that it was made for into its reports, and the status names the schedule that it was gathered under.
package freshstatus

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/object"
)

// Start puts the chosen form in place.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Proposals.FreshStatusEviction == api.AsPromised {
		BeStrict(&p.Hooks, func(object.ID) bool { return true })
	} else {
		p.Hooks.RegatherStatus = append(p.Hooks.RegatherStatus, rescheduled)
	}
	return nil
}

// BeStrict has some bindings count only the reports on objects that were written for their present schedule.
func BeStrict(hooks *control.Hooks, applies func(binding object.ID) bool) {
	hooks.RegatherStatus = append(hooks.RegatherStatus, rescheduled)
	hooks.MarkManifest = func(target object.TargetCluster) int32 { return target.Replicas }
	hooks.MarkStatus = func(b *object.Binding) string { return markOf(b.Clusters...) }
	hooks.TargetAwaits = append(hooks.TargetAwaits, func(b *object.Binding, target object.TargetCluster) string {
		if applies(b.ID) && !isFresh(b, target) {
			return "every target to report on its new share"
		}
		return ""
	})
}

func rescheduled(old, updated *object.Binding) bool {
	return !slices.Equal(old.Clusters, updated.Clusters)
}

func isFresh(b *object.Binding, target object.TargetCluster) bool {
	return b.StatusItem(target.Cluster).Mark == target.Replicas && strings.Contains(b.StatusMark, markOf(target))
}

func markOf(targets ...object.TargetCluster) string {
	var text []byte
	for _, target := range targets {
		text = fmt.Appendf(text, "[%d=%d]", target.Cluster, target.Replicas)
	}
	return string(text)
}
