package timeline

import (
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// part is what an outage takes from a cluster. The outages of different parts come and go apart.
type part uint8

const (
	life part = iota
	link
	credentials
	discovery
	metrics
	partCount
)

// outages says what each one takes, what that does to connections, and how a random one is announced.
var outages = [...]struct {
	part         part
	state        machinery.LinkState
	begins, ends string
}{
	api.Dead:         {life, machinery.Refusing, "fails", "recovers"},
	api.DeadDropping: {life, machinery.Dropping, "fails and loses its packets", "recovers"},
	api.Refusing:     {link, machinery.Refusing, "is disconnected", "is reconnected"},
	api.Dropping:     {link, machinery.Dropping, "loses its packets", "is reconnected"},

	api.NoCredentials: {credentials, machinery.Up, "loses its credentials", "has credentials again"},
	api.NoDiscovery:   {discovery, machinery.Up, "fails to list its APIs", "lists its APIs again"},
	api.NoMetrics:     {metrics, machinery.Up, "stops serving metrics", "serves metrics again"},
}

// outage is one as it is played. Only some kinds have apis or a delay.
type outage struct {
	kind  api.Outage
	apis  []string
	delay time.Duration
}

// outageCauses is what keeps an outage going: a number of fault lines, and perhaps a step.
type outageCauses struct {
	lines  int
	byStep bool
	// outage is the step's.
	outage outage
}

// stepOutage begins or ends an outage by a step. No random repair ends one that a step began.
func (t *Timeline) stepOutage(clusters []string, o outage, on bool) {
	t.eachMember(clusters, func(m *control.Member) {
		if t.outages != nil {
			held := &t.outages[m.ID][outages[o.kind].part]
			held.byStep, held.outage = on, o
		}
		t.setOutage(m, o, on)
	})
}

func (t *Timeline) setOutage(m *control.Member, o outage, on bool) {
	state := machinery.Up
	if on {
		state = outages[o.kind].state
	}
	switch outages[o.kind].part {
	case life:
		t.plane.SetDeath(m, state)
	case credentials:
		t.plane.SetCredentials(m, !on)
	case discovery:
		var undiscovered *api.Undiscovered
		if on {
			undiscovered = &api.Undiscovered{All: len(o.apis) == 0, APIs: o.apis}
		}
		t.plane.SetUndiscovered(m, undiscovered)
	case metrics:
		t.controllers.Autoscalers.SetMetrics(m.ID, on && o.delay == 0, o.delay)
	default:
		t.plane.Cut(m, state)
	}
}
