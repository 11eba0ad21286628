package machinery

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// Window is a part of a run, counted from time zero, with both its ends. The zero Window is the whole run.
type Window struct{ From, To time.Duration }

// steering lists and lengthens the delays of a run, for the search for rare orderings.
type steering struct {
	delays map[trace.Site]time.Duration
	// sites are the keys of delays, of which there are few.
	sites  []trace.Site
	lists  bool
	window Window
}

// Steer adds to the delays at some sites and, if asked, lists the sites that the run passes within a window.
// With a table of delays, even an empty one, a run with events notes its stale reads.
func (e *Env) Steer(delays map[trace.Site]time.Duration, list bool, within Window) {
	if delays != nil || list {
		e.steering = &steering{delays, slices.Collect(maps.Keys(delays)), list, cmp.Or(within, Window{0, math.MaxInt64})}
	}
}

// extraDelay passes one occasion for a delay, and returns the delay chosen for it.
// The site lacks its object, whose name is dear and seldom needed.
func (e *Env) extraDelay(site trace.Site, workload int32, object func() string) time.Duration {
	s, at := e.steering, e.Now()-e.Origin
	listed := s.lists && s.window.From <= at && at <= s.window.To
	alike := func(other trace.Site) bool {
		return other.Index == site.Index && other.Sort == site.Sort && other.Component == site.Component
	}
	if !listed && !slices.ContainsFunc(s.sites, alike) {
		return 0
	}
	site.Object = object()
	if listed {
		e.DelayPoints = append(doubled(e.DelayPoints), trace.DelayPoint{Site: site, At: at})
	}
	delay := s.delays[site]
	if delay > 0 {
		e.Aside(trace.Event{
			Reason: trace.Delayed, Component: site.Component, Workload: workload, Cluster: trace.None,
			To: int32(delay.Milliseconds()), Detail: site.Sort + " for " + site.Object,
			About: &trace.Subject{Kind: site.Sort, Name: site.Object},
		})
	}
	return delay
}
