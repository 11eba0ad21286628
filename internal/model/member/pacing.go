package member

import "github.com/karmasim/karmasim/internal/api"

// controllerRate is that of each controller's client in kube-controller-manager.
var controllerRate = api.RateLimit{QPS: 20, Burst: 30}

// allowance returns how many of the pods may be created now. If that is not all, a later pass has credit for the next batch.
func (v *copyState) allowance(pods int32) (allowed int32) {
	if v.clients == nil || pods == 0 {
		return pods
	}
	if x := v.extra; x != nil && x.credit > 0 {
		if x.creditAt > v.Now() {
			v.passBy(x.creditAt)
			return 0
		}
		allowed = min(pods, x.credit)
		x.credit -= allowed
	}
	client := &v.clients[v.spec.Class]
	allowed += client.Take(v.Now(), pods-allowed)
	if allowed < pods {
		// A batch is half a second's worth, or more for a workload so large that it would need very many.
		const smallestBatch, mostBatches = 10, 100
		x := v.more()
		x.credit = min(pods-allowed, max(smallestBatch, v.desired()/mostBatches))
		x.creditAt = v.Now() + client.Reserve(v.Now(), x.credit)
		v.passBy(x.creditAt)
	}
	return allowed
}

func (v *copyState) dropUnusedCredit() {
	if v.extra != nil && v.extra.creditAt <= v.Now() {
		v.extra.credit = 0
	}
}
