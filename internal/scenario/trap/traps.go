package trap

import (
	"fmt"
	"sync"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/controllers/scheduler/core"
	"github.com/karmasim/karmasim/internal/warn"
	"github.com/karmasim/karmasim/model/trace"
)

// traps has a row for each code, in the order of the warnings. Its function reports every object that is in that trap.
var traps = []struct {
	code warn.Code
	find func(*finder)
}{
	{warn.FailoverOff, (*finder).failoverOff},
	{warn.FailoverMissesCluster, (*finder).failoverMissesCluster},
	{warn.PolicySelectsNothing, (*finder).policySelectsNothing},
	{warn.PolicyShadowed, (*finder).policyShadowed},
	{warn.NoPolicy, (*finder).noPolicy},
	{warn.NowhereToGo, (*finder).nowhereToGo},
	{warn.SpreadIgnored, (*finder).spreadIgnored},
	{warn.SpreadWithoutMaxGroups, (*finder).spreadWithoutMaxGroups},
	{warn.LeftBehind, (*finder).leftBehind},
	{warn.AlwaysHealthy, (*finder).alwaysHealthy},
	{warn.TolerationTooShort, (*finder).tolerationTooShort},
	{warn.FailoverTolerated, (*finder).failoverTolerated},
	{warn.PurgeDirectly, (*finder).purgeDirectly},
	{warn.NoSpareCluster, (*finder).noSpareCluster},
	{warn.UnknownCluster, (*finder).unknownCluster},
	{warn.AutoscalerWithoutTarget, (*finder).autoscalerWithoutTarget},
}

// mostAlike is how many warnings of one code are spelled out.
const mostAlike = 5

// finder is the state of one search for traps.
type finder struct {
	*Analysis
	fleet    *core.Fleet
	outlooks map[uint64]outlook
	// lossTaints are those that the loss of some cluster brings on.
	lossTaints []api.Taint

	followsAnother func() map[api.Ref]bool

	warnings []trace.Warning
	// code is that of the present row, and count its reports so far.
	code  warn.Code
	count int
}

// Warnings lists the traps that the world has.
func (a *Analysis) Warnings() []trace.Warning {
	f := &finder{Analysis: a, fleet: a.newFleet(), outlooks: map[uint64]outlook{}, lossTaints: a.TaintsOnLoss(nil)}
	f.followsAnother = sync.OnceValue(a.listFollowers)
	for _, trap := range traps {
		f.search(trap.code, trap.find)
	}
	return f.warnings
}

func (f *finder) search(code warn.Code, find func(*finder)) {
	f.code, f.count = code, 0
	find(f)
	if f.count > mostAlike {
		f.warnings[len(f.warnings)-1].Message += fmt.Sprintf(" (and %d more like it)", f.count-mostAlike)
	}
}

// report takes a nil subject for the whole installation.
func (f *finder) report(subject *api.Meta, format string, args ...any) {
	f.count++
	if f.count > mostAlike {
		return
	}
	message := fmt.Sprintf(format, args...)
	if subject != nil {
		message = fmt.Sprintf("%s: %s: %s", subject.Position, subject.Ref, message)
	}
	f.warnings = append(f.warnings, f.code.With(message))
}
