package trap

import (
	"fmt"
	"slices"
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
	noCures        bool

	warnings []trace.Warning
	// code is that of the present row, and count its reports so far.
	code  warn.Code
	count int
}

// Warnings lists the traps that the world has.
func (a *Analysis) Warnings() []trace.Warning {
	f := a.newFinder()
	for _, trap := range traps {
		f.search(trap.code, trap.find)
	}
	return f.warnings
}

// WithoutCures rewords the traps among some warnings for a report that offers only the cures that it has played.
func (a *Analysis) WithoutCures(warnings []trace.Warning) []trace.Warning {
	curing, plain := a.newFinder(), a.newFinder()
	plain.noCures, warnings = true, slices.Clone(warnings)
	for _, trap := range traps {
		if slices.ContainsFunc(warnings, func(w trace.Warning) bool { return w.Code == trap.code.String() }) {
			curing.search(trap.code, trap.find)
			plain.search(trap.code, trap.find)
		}
	}
	for i, warning := range warnings {
		if found := slices.Index(curing.warnings, warning); found >= 0 {
			warnings[i] = plain.warnings[found]
		}
	}
	return warnings
}

func (a *Analysis) newFinder() *finder {
	return &finder{
		Analysis: a, fleet: a.newFleet(), outlooks: map[uint64]outlook{},
		lossTaints: a.TaintsOnLoss(nil), followsAnother: sync.OnceValue(a.listFollowers),
	}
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
