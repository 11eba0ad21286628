package explain

import (
	"fmt"
	"slices"

	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// scope is what an obstacle holds back.
type scope uint8

const (
	// onPods keeps pods from serving.
	onPods scope = iota
	// onCount holds up a count or a write, and so is blamed only for a shortage that never ends.
	onCount
	// onMove keeps a workload where it is, or an old copy in being, and costs no pod.
	onMove
)

// rule is one sort of obstacle.
type rule struct {
	// raisedBy is the event in which a controller declines to act, and endedBy makes that a thing of the past.
	// Rules for one event share the endedBy of the first. A rule without an event is tried on every place.
	raisedBy trace.Reason
	endedBy  []trace.Reason
	// holds may be nil for an event that always matters. Of the rules for one event, only the first that holds counts.
	holds func(*place) bool
	scope scope
	// symptom is true if it only follows from another obstacle, so that it is listed and never blamed.
	symptom bool
	// byDetail says that events with different details are different obstacles, whose times are told apart.
	byDetail bool
	// phase is what the time behind it counts as, if it has one of its own.
	phase Phase
	// is says that it stands. Nil stands for the words of the event, or for none.
	is func(*place) string
	// took says how long it was waited for, and may give "". Without it, an event's words stand in.
	took func(*wait) string
	// settings names what lies behind it in the scenario, with the cures.
	settings func(s Settings, workload, cluster string) []string
}

// obstacle is a rule that holds in a place. Its rank is the rule's index.
type obstacle struct {
	rank int
	*rule
	*place
}

func (o obstacle) sameAs(other obstacle) bool {
	return o.rule == other.rule && (!o.byDetail || o.event.Detail == other.event.Detail)
}

func (o obstacle) text() string {
	switch {
	case o.is != nil:
		return o.is(o.place)
	case o.event != nil:
		return words.Event(o.history.run.Trace, o.event)
	}
	return ""
}

type reasons = []trace.Reason

// rules lists the state rules, and then the event rules with the most telling first. It is filled in by init, as some look up others.
var rules []rule

func init() { rules = slices.Concat(stateRules, eventRules) }

var stateRules = []rule{{
	holds: func(p *place) bool { return p.scheduled && p.tainted && !p.lost }, settings: Settings.OnTaint,
}, {
	holds: func(p *place) bool { return p.scheduled && !p.lost && p.lacksOnlyRoom() }, phase: Blocked,
	is: func(p *place) string {
		return fmt.Sprintf("%s has no room for %s, and the scheduler does not look at Pending pods", p.name, words.Count(p.pending, "pod"))
	},
	settings: onPending,
	took: func(w *wait) string {
		return w.say("for $time $clusters had no room for ") + words.Count(w.pending, "pod")
	},
}, {
	holds: func(p *place) bool { return p.scheduled && p.lost && p.tainted }, phase: Blocked,
	took: tookInaction, settings: Settings.OnTaint,
}, {
	holds: func(p *place) bool { return p.scheduled && p.lost && !p.tainted && p.ready }, phase: Detection,
	is: func(p *place) string {
		return "Karmada has not yet noticed the loss of " + p.name + ", and still holds it Ready"
	},
	took: tookDetection, settings: Settings.OnLoss,
}, {
	holds: func(p *place) bool { return p.scheduled && p.lost && !p.tainted && !p.ready }, phase: Blocked,
	took: tookInaction, settings: Settings.OnLoss,
}, {
	holds: func(p *place) bool { _, stayed := p.outageSatOut(); return stayed }, scope: onMove,
	is: satOut, settings: Settings.OnLoss,
}, {
	holds: (*place).starting, phase: Startup,
	is:   func(p *place) string { return p.name + " is still starting " + words.Count(p.unready, "pod") },
	took: tookStartup,
}, {
	holds: func(p *place) bool { return p.broken() && p.unreported() }, phase: Detection, took: tookDetection,
}, {
	holds: (*place).broken, phase: Blocked,
	is: func(p *place) string {
		return p.name + " has " + words.Count(p.unready, "pod") + " that cannot get Ready"
	},
	took:     func(w *wait) string { return w.untilEvicted("its pods in $clusters were not Ready for $time") },
	settings: Settings.OnUnhealthy,
}, {
	holds: (*place).withoutNodes, phase: Blocked,
	is: func(p *place) string {
		return "no node in " + words.Placement(p.history.deployed, p.history.run.Clusters) + " suits its pods"
	},
	took: func(w *wait) string { return w.say("for $time no node suited its pods") },
}, {
	// This one also leads where nothing else does.
	holds: (*place).awaitsReplicas, phase: Scheduling, took: tookScheduling,
}, {
	holds: func(p *place) bool { return p.scheduled }, scope: onMove, settings: Settings.OnBackup,
}, {
	holds: func(p *place) bool { return p.lost && p.left() && p.lacksPods() }, scope: onCount, settings: Settings.OnLoss,
}, {
	holds: func(p *place) bool {
		return p.ready && !p.lost && p.left() && !p.evicting() && len(series.ValueAt(p.member().Taints, p.at)) == 0
	},
	scope: onMove, settings: Settings.OnReturn,
}}

var eventRules = []rule{{
	raisedBy: trace.NoPolicy, endedBy: reasons{trace.PolicyClaimed, trace.BindingUpdated, trace.BindingHeld},
	holds: (*place).unbound, phase: Blocked,
	took: func(w *wait) string { return w.say("it matched no propagation policy for $time") },
}, {
	raisedBy: trace.NoPolicy, holds: func(p *place) bool { return p.event.At >= 0 && p.unplaced() },
}, {
	raisedBy: trace.NoPolicy, holds: func(p *place) bool { return p.event.At >= 0 }, scope: onCount,
}, {
	// Before time zero most runs keep the refusal and not its end, so it is never blamed.
	raisedBy: trace.NoPolicy, scope: onMove,
}, {
	raisedBy: trace.ScheduleFailed, endedBy: reasons{trace.Scheduled, trace.ScheduleKept},
}, {
	raisedBy: trace.PodsRefused, endedBy: reasons{trace.CopyDeleted}, phase: Blocked,
	holds: func(p *place) bool { return p.refuses() && p.event.From < p.history.deployed.In(p.cluster) },
	took:  tookRefusal,
}, {
	// What is refused is a rollout's surge.
	raisedBy: trace.PodsRefused, holds: (*place).refuses, scope: onMove,
}, {
	raisedBy: trace.PodsPending, phase: Blocked, byDetail: true,
	holds: func(p *place) bool { return p.refuses() && p.event.Detail != "" },
	took: func(w *wait) string {
		return w.say("for $time $clusters had ") + words.Count(w.event.To, "pod") + " Pending, " + w.event.Detail
	},
}, {
	raisedBy: trace.PodsWaiting, endedBy: reasons{trace.CopyDeleted}, holds: (*place).refuses, phase: Blocked, byDetail: true,
	took: func(w *wait) string {
		return w.say("for $time $clusters could not start ") + words.Count(w.event.To, "pod") + ": " + w.event.Detail + " was not there"
	},
}, {
	raisedBy: trace.PiledUp, holds: (*place).pendingFromTheStart,
}, {
	raisedBy: trace.ShareOverruled, phase: Blocked, byDetail: true,
	holds: func(p *place) bool { return p.overruled() && p.event.To < p.event.From && !p.lost }, took: tookOverruling,
}, {
	raisedBy: trace.CopyRetained, endedBy: reasons{trace.CopyDeleted}, phase: Blocked, byDetail: true,
	holds: func(p *place) bool { return p.retained() && p.event.To < p.history.scheduled.In(p.cluster) && !p.lost }, took: tookOverruling,
}, {
	raisedBy: trace.CopyRetained, holds: (*place).retained, scope: onMove,
}, {
	raisedBy: trace.PodsPreempted, endedBy: reasons{trace.PodsReady, trace.CopyDeleted},
	holds: func(p *place) bool { return p.scheduled && !p.history.satisfied(p.cluster) },
}, {
	raisedBy: trace.WorkHeld, endedBy: reasons{trace.WorkCreated, trace.WorkUpdated, trace.WorkDeleted},
	holds: func(p *place) bool { return p.scheduled || p.cluster == trace.None },
}, {
	raisedBy: trace.EvictionOff, holds: func(p *place) bool { return p.scheduled && (p.tainted || !p.ready) },
}, {
	raisedBy: trace.EvictionFailed, endedBy: reasons{trace.Evicted}, holds: (*place).stillTainted,
}, {
	raisedBy: trace.TaintTolerated, endedBy: reasons{trace.EvictionQueued, trace.Evicted},
	// A binding that is held keeps the tolerations that it had, whatever its policy now says.
	holds: func(p *place) bool { return p.toleratesForEver() && p.lost && p.heldBinding() != nil },
	is: func(p *place) string {
		run := p.history.run.Trace
		return words.Event(run, p.heldBinding()) + "; as its binding stands, it " + words.Event(run, p.event)
	},
}, {
	raisedBy: trace.TaintTolerated, holds: func(p *place) bool { return p.toleratesForEver() && p.lost },
}, {
	// A taint costs no pod in a cluster that is well, though it may have been meant to move some that cannot run there.
	raisedBy: trace.TaintTolerated, holds: func(p *place) bool { return p.toleratesForEver() && p.unready+p.pending > 0 },
}, {
	raisedBy: trace.TaintTolerated, holds: (*place).toleratesForEver, scope: onMove,
}, {
	raisedBy: trace.TaintTolerated, holds: func(p *place) bool { return p.stillTainted() && p.overdue() }, phase: Queueing,
	is: func(p *place) string {
		return "its toleration has run out, and it waits its turn to be evicted from " + p.name
	},
	took: tookQueueing,
}, {
	raisedBy: trace.TaintTolerated, holds: (*place).stillTainted, phase: Toleration,
	took: func(w *wait) string { return "it tolerated " + w.event.Detail + w.say(" in $clusters for $time") },
}, {
	raisedBy: trace.EvictionQueued, endedBy: reasons{trace.Evicted, trace.EvictionFailed},
	holds: (*place).stillTainted, phase: Queueing, took: tookQueueing,
}, {
	raisedBy: trace.UnhealthyNoted, endedBy: reasons{trace.Evicted, trace.HealthGathered},
	holds: func(p *place) bool { return p.scheduled && !p.starting() && !p.overdue() }, phase: Toleration,
	took: func(w *wait) string { return w.say("application failover tolerated it in $clusters for $time") },
}, {
	// Pods are unhealthy while they start, which matters only if they are given too little time.
	raisedBy: trace.UnhealthyNoted, holds: func(p *place) bool { return p.scheduled && (!p.starting() || p.evictedInTheEnd()) },
}, {
	raisedBy: trace.BindingHeld, endedBy: reasons{trace.BindingUpdated, trace.PolicyReleased, trace.PolicyClaimed}, byDetail: true,
}, {
	raisedBy: trace.DispatchHeld, endedBy: reasons{trace.CopyCreated, trace.CopyUpdated, trace.CopyDeleted, trace.CopyAbandoned},
	holds: func(p *place) bool { return p.scheduled && !p.failed },
}, {
	raisedBy: trace.DispatchHeld, holds: func(p *place) bool { return p.scheduled }, symptom: true,
}, {
	raisedBy: trace.DispatchHeld, scope: onMove,
}, {
	raisedBy: trace.ExtensionActed, endedBy: reasons{trace.Scheduled, trace.ScheduleKept, trace.ScheduleFailed, trace.Evicted},
	holds: func(p *place) bool { return p.delayed() && p.unplaced() },
}, {
	raisedBy: trace.ExtensionActed, holds: (*place).delayed, scope: onMove,
}, {
	// The time behind a rank counts as time in the eviction queue.
	raisedBy: trace.ExtensionActed, holds: (*place).stillTainted, scope: onMove,
}, {
	raisedBy: trace.PolicyReleased, endedBy: reasons{trace.PolicyClaimed, trace.NoPolicy}, scope: onCount,
}, {
	raisedBy: trace.AutoscalerError, endedBy: reasons{trace.Autoscaled, trace.AutoscalerHeld}, scope: onCount,
}, {
	raisedBy: trace.AutoscalerHeld, endedBy: reasons{trace.Autoscaled}, scope: onCount,
}, {
	raisedBy: trace.ObjectRefused, endedBy: reasons{trace.ObjectApplied}, scope: onCount,
}, {
	raisedBy: trace.ScheduleKept, endedBy: reasons{trace.Scheduled, trace.ScheduleFailed}, holds: (*place).unprompted, scope: onMove,
}, {
	raisedBy: trace.InterpreterFailed, endedBy: reasons{trace.InterpreterRecovered, trace.CopyDeleted}, scope: onMove,
}, {
	raisedBy: trace.EvictionWaiting, endedBy: reasons{trace.EvictionEnded}, scope: onMove,
}, {
	raisedBy: trace.CopyAbandoned, endedBy: reasons{trace.CopyUpdated, trace.CopyDeleted, trace.WorkCreated}, scope: onMove,
}}

func firstRule(event *trace.Event) int {
	return slices.IndexFunc(rules, func(r rule) bool { return r.raisedBy == event.Reason && r.raisedBy != "" })
}

func raises(event *trace.Event) bool { return firstRule(event) >= 0 }

func inSamePlace(event, refusal *trace.Event) bool {
	return refusal.Cluster == event.Cluster || refusal.Cluster == trace.None
}

// ends needs a refusal that raises an obstacle.
func ends(event, refusal *trace.Event) bool {
	// An edit inside a member is no sign that Karmada can write there again.
	if refusal.Reason == trace.DispatchHeld && event.Component == "timeline" {
		return false
	}
	return inSamePlace(event, refusal) && slices.Contains(rules[firstRule(refusal)].endedBy, event.Reason)
}

func satOut(p *place) string {
	outage, _ := p.outageSatOut()
	why := "it ended before any eviction"
	if firstAfter(p.member().Ready, outage.From-1, false) > p.at {
		why = "Karmada never marked it not Ready"
	}
	return fmt.Sprintf("it stayed in %s through the outage of %s from %s: %s",
		p.name, words.Duration(outage.To-outage.From), words.Duration(outage.From), why)
}

func tookDetection(w *wait) string {
	h := w.history
	marked := func(c int32) bool { return firstAfter(h.run.Clusters[c].Ready, w.to-together, false) <= w.to }
	noticed := slices.ContainsFunc(h.clusters, marked) || !w.lost && h.engine.happened(h.index, w.to, w.to, trace.HealthGathered)
	if noticed && !w.repeated {
		return w.say("Karmada noticed after $time")
	}
	return w.say("it waited $time for Karmada to notice")
}

func tookInaction(w *wait) string {
	if w.to == w.history.run.Duration {
		return ""
	}
	return w.untilEvicted("it stayed in $clusters for $time")
}

// untilEvicted says that a wait ended in an eviction, or else a phrase.
func (w *wait) untilEvicted(otherwise string) string {
	evicted := w.history.changes.scheduled.next(w.to-1, w.cluster, func(c change) bool { return c.After == trace.None })
	if evicted.at-w.to < together && !w.repeated {
		return w.say("it was evicted $time later")
	}
	return w.say(otherwise)
}

func tookRefusal(w *wait) string {
	return w.say("for $time $clusters refused to create ") + words.Count(w.event.To, "pod") + ": " + w.event.Detail
}

func tookOverruling(w *wait) string {
	return w.say("for $time its copy in $clusters was held below its share, at ") + words.Count(w.event.To, "replica") + ": " + w.event.Detail
}

func tookQueueing(w *wait) string { return w.say("it waited $time in the eviction queue") }

func tookScheduling(w *wait) string {
	switch {
	case w.fulfilled:
		return w.say("it waited $time for replicas to reach $clusters")
	case w.to == w.history.run.Duration:
		return ""
	}
	return w.say("it waited $time for new replicas")
}

func tookStartup(w *wait) string {
	switch {
	case !w.fulfilled:
		return w.say("its pods in $clusters were not yet Ready after $time")
	case w.repeated:
	case series.ValueAt(w.member().State, w.from-1) == trace.Failed:
		return w.say("$clusters came back, and its pods took $time to start")
	case w.history.changes.deployed.last(w.to, w.cluster).at > w.from-together:
		return w.say("new pods in $clusters took $time to start")
	}
	return w.say("it waited $time for pods in $clusters to start")
}
