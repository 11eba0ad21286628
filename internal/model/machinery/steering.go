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

func (s *steering) listsAt(at time.Duration) bool {
	return s.lists && s.window.From <= at && at <= s.window.To
}

// mayDelay does not look at the object.
func (s *steering) mayDelay(site *trace.Site) bool {
	for i := range s.sites {
		if other := &s.sites[i]; other.Index == site.Index && other.Sort == site.Sort && other.Component == site.Component {
			return true
		}
	}
	return false
}

// steersPass reports whether a pass that begins now might be listed, delayed or have a stale read noted.
func (e *Env) steersPass(component string, index uint32) bool {
	s := e.steering
	return s != nil && (e.Tracing || s.listsAt(e.Now()-e.Origin) || s.mayDelay(&trace.Site{Sort: trace.WorkerDelay, Component: component, Index: index}))
}

// extraDelay passes one occasion for a delay, and returns the delay chosen for it.
// The site lacks its object, whose name is dear and seldom needed.
func (e *Env) extraDelay(site trace.Site, workload int32, object func() string) time.Duration {
	s, at := e.steering, e.Now()-e.Origin
	listed := s.listsAt(at)
	if !listed && !s.mayDelay(&site) {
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
