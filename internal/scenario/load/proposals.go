package load

import (
	"fmt"

	"github.com/karmasim/karmasim/internal/api"
	g "github.com/karmasim/karmasim/internal/scenario/grammar"
	"github.com/karmasim/karmasim/internal/warn"
)

var proposalsShape = g.Object(
	g.Optional("bindingUpdateDebounce", g.Duration(), "How long the scheduler waits after a binding changes; see docs/studies/racing-applies.md."),
	g.Optional("freshStatusEviction", g.Switch("asSubmitted"), "Graceful eviction waits for fresh status; see docs/studies/early-eviction.md."),
	g.Optional("relatedApplications", g.Switch("asSubmitted"), "An Application's workloads fail over together; see docs/studies/related-applications.md."),
	g.Optional("autoscalerWhenBlind", g.Enum("off", "hold", "noScaleDown", "countAsMissing"), "What a FederatedHPA does while a member gives no metrics; see docs/studies/autoscaling.md."),
)

func (c *compiler) proposals(k *api.Karmada, v g.Value) {
	debounce := v.Get("bindingUpdateDebounce")
	k.Proposals = api.Proposals{
		BindingUpdateDebounce: debounce.DurationOr(0),
		FreshStatusEviction:   adoption(v.Get("freshStatusEviction")),
		RelatedApplications:   adoption(v.Get("relatedApplications")),
	}
	if rule := v.Get("autoscalerWhenBlind").Text(); rule != "off" {
		k.Proposals.AutoscalerWhenBlind = rule
	}
	if k.Proposals.BindingUpdateDebounce > 0 && k.Gates.PriorityBasedScheduling {
		c.warn(debounce.Position(), warn.DebounceNoEffect, fmt.Sprintf(
			"bindingUpdateDebounce does nothing here: the patch covers only the classic queue, and this %s uses the priority queue; "+
				"set the gate PriorityBasedScheduling to false", k.Version))
	}
}

func adoption(v g.Value) api.Adoption {
	switch {
	case v.Text() == "asSubmitted":
		return api.AsSubmitted
	case v.Bool():
		return api.AsPromised
	}
	return api.Off
}
