// Package proposals lists the changes to Karmada that no release has, and that a scenario can switch on.
// Each lives in a package below this one, and acts only through control.Hooks.
package proposals

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/proposals/debounce"
	"github.com/karmasim/karmasim/internal/model/proposals/freshstatus"
	"github.com/karmasim/karmasim/internal/model/proposals/related"
	"github.com/karmasim/karmasim/internal/model/proposals/whenblind"
)

// table is in the order in which their hooks are asked.
var table = []struct {
	// key is that under karmada.proposals, and value spells its setting; empty for off.
	key   string
	value func(*api.Proposals) string
	// start fills the hooks, and returns all that they remember.
	start func(*control.Process) control.Controller
}{
	{"bindingUpdateDebounce", func(p *api.Proposals) string { return window(p.BindingUpdateDebounce) }, debounce.Start},
	{"freshStatusEviction", func(p *api.Proposals) string { return forms[p.FreshStatusEviction] }, freshstatus.Start},
	{"relatedApplications", func(p *api.Proposals) string { return forms[p.RelatedApplications] }, related.Start},
	{"autoscalerWhenBlind", func(p *api.Proposals) string { return p.AutoscalerWhenBlind }, whenblind.Start},
}

var forms = [...]string{api.AsSubmitted: "asSubmitted", api.AsPromised: "true"}

func window(length time.Duration) string {
	if length <= 0 {
		return ""
	}
	return length.String()
}

// Start starts those that are on, and names each as key=value.
func Start(manager *control.Process) (running []control.Controller, names []string) {
	for _, proposal := range table {
		if value := proposal.value(&manager.Karmada.Proposals); value != "" {
			running = append(running, proposal.start(manager))
			names = append(names, proposal.key+"="+value)
		}
	}
	return running, names
}
