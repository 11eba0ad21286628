// Package federatedresourcequota gives each member its static share of a quota, and holds the bindings to the overall limit.
//
// The two have nothing to do with each other. The scheduler knows of neither: it learns of the overall
// limit when the webhook refuses its result, and of a static share only through an estimator.
//
// Simplified in the control plane's quotas: only the scheduler's writes are ever booked twice, though the detector's and an
// eviction's can be too. The API server enforces no ResourceQuota on the templates.
//
// Upstream: pkg/controllers/federatedresourcequota/federated_resource_quota_{sync,enforcement}_controller.go
// Upstream: pkg/{webhook/resourcebinding/validating,util/helper/binding}.go
package federatedresourcequota

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
)

type controllers struct {
	*control.Context
	sync        *syncController
	webhook     *webhook
	enforcement *enforcementController
}

// Start runs the controllers and the webhook, if the world has such a quota.
func Start(p *control.Process) control.Controller {
	if !p.Mentions(control.Is[*api.FederatedResourceQuota]) {
		return nil
	}
	c, disabled := &controllers{Context: p.Context}, p.Karmada.Manager.Disabled
	if !disabled["federatedResourceQuotaSync"] {
		c.sync = startSync(p)
	}
	if p.Karmada.Gates.FederatedQuotaEnforcement {
		c.webhook = startWebhook(p)
		if !disabled["federatedResourceQuotaEnforcement"] {
			c.enforcement = startEnforcement(p, c.webhook)
		}
	}
	return c
}
