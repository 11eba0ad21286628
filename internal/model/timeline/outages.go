package timeline

import (
	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/control"
	"github.com/karmasim/karmasim/internal/model/machinery"
)

// part is what an outage takes from a cluster. The outages of different parts come and go apart.
type part uint8

const (
	life part = iota
	link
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
}

// outageCauses is what keeps an outage going: a number of fault lines, and perhaps a step.
type outageCauses struct {
	lines  int
	byStep bool
	// outage is the step's.
	outage api.Outage
}

// stepOutage begins or ends an outage by a step. No random repair ends one that a step began.
func (t *Timeline) stepOutage(clusters []string, outage api.Outage, on bool) {
	t.eachMember(clusters, func(m *control.Member) {
		if t.outages != nil {
			held := &t.outages[m.ID][outages[outage].part]
			held.byStep, held.outage = on, outage
		}
		t.setOutage(m, outage, on)
	})
}

func (t *Timeline) setOutage(m *control.Member, outage api.Outage, on bool) {
	state := machinery.Up
	if on {
		state = outages[outage].state
	}
	switch outages[outage].part {
	case life:
		t.plane.SetDeath(m, state)
	default:
		t.plane.Cut(m, state)
	}
}
