package member

import (
	"slices"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/machinery"
	"github.com/karmasim/karmasim/internal/model/object"
)

// provision stands for whatever gives a claim its volume, a load balancer its address or a source its artifact.
// That takes as long as a pod's start-up.
func (v *copyState) provision() {
	settings := v.spec.Provisioning
	if settings == nil || settings.NeverReady || v.more().provisioned || v.extra.provisioning {
		return
	}
	startup := v.Latency.PodStartup
	if settings.Startup != nil {
		startup = machinery.NewLatency(*settings.Startup)
	}
	v.extra.provisioning, v.extra.provisionAt = true, v.Now()+v.draw(&startup, startupDraws)
}

func (v *copyState) advanceProvisioning() {
	if x := v.extra; x != nil && x.provisioning && x.provisionAt <= v.Now() {
		x.provisioning, x.provisioned = false, true
		v.prompt()
	}
}

// isUp reports whether what the copy's health rule waits for, beside the counters, has come.
func (v *copyState) isUp(status *object.CopyStatus) bool {
	switch rule := v.spec.Health; {
	case rule != api.HealthyWhenPlaced && rule != api.HealthyWhenProvisioned:
		return false
	case status.Finished:
		return true
	case rule == api.HealthyWhenPlaced:
		return status.Replicas > 0 && !status.Crashed && !slices.ContainsFunc(v.pods, func(c cohort) bool { return c.phase == pending })
	case v.spec.Class == api.Plain:
		return v.more().provisioned
	}
	x := v.more()
	x.provisioned = x.provisioned || status.Available >= status.Desired
	return x.provisioned && slices.ContainsFunc(v.pods, func(c cohort) bool { return c.part == 0 && c.serving() })
}
