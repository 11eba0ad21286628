// Package whenblind is the proposal autoscalerWhenBlind: what a FederatedHPA does while some replicas are out of its sight.
package whenblind

import (
	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/extend"
)

const forbidden = "autoscalerWhenBlind forbids the move while pods are out of sight"

// Start puts the chosen rule in place.
func Start(p *control.Process) control.Controller {
	e := extension.Extension{Name: "autoscalerWhenBlind"}
	switch p.Karmada.Proposals.AutoscalerWhenBlind {
	case "hold":
		e.Autoscale = hold
	case "noScaleDown":
		e.Autoscale = noScaleDown
	case "countAsMissing":
		p.Hooks.PresumePods = func(unseen int32) int32 { return unseen }
	}
	return extend.StartProposal(p, e)
}

// hold keeps the count while more than half of the replicas are unseen.
func hold(a extension.Autoscaling) (int32, string) {
	if a.Unseen > a.Assigned/2 {
		return a.Current, forbidden
	}
	return a.Proposed, ""
}

func noScaleDown(a extension.Autoscaling) (int32, string) {
	if a.Unseen > 0 {
		return max(a.Proposed, a.Current), forbidden
	}
	return a.Proposed, ""
}
