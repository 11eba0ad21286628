// Package debounce is the proposal bindingUpdateDebounce: after a ResourceBinding's spec changes,
// the scheduler waits for a fixed window before it looks. Upstream: issue 7805 and pull request 7810.
package debounce

import (
	"time"

	"github.com/karmasim/karmasim/extension"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/extend"
)

// Start does nothing under the priority queue, which the patch does not cover.
func Start(p *control.Process) control.Controller {
	if p.Karmada.Gates.PriorityBasedScheduling {
		return nil
	}
	window := p.Karmada.Proposals.BindingUpdateDebounce
	return extend.StartProposal(p, extension.Extension{
		Name: "bindingUpdateDebounce",
		DelayScheduling: func(w extension.Workload, trigger extension.Trigger) (time.Duration, string) {
			if trigger != extension.BindingUpdated || w.Namespace == "" {
				return 0, ""
			}
			return window, "further updates may follow"
		},
	})
}
