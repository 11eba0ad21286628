package explain

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// stretch is a part of a wait that one limit accounts for. Its hold is nil if no component reported one.
type stretch struct {
	Limit
	from, to time.Duration
	hold     *trace.Hold
}

// stretches divides the waits of a shortage among the limits behind them.
func (h *history) stretches(shortage figure.Shortage, waits []wait) (all []stretch) {
	for i := range waits {
		w := &waits[i]
		holds := h.holdsIn(w)
		first, _ := slices.BinarySearch(h.times, w.from)
		end, _ := slices.BinarySearch(h.times, w.to)
		times := slices.Clone(h.times[first:end])
		for _, hold := range holds {
			times = append(times, hold.From, hold.To)
		}
		// Those two phases have one limit throughout.
		if w.phase == Startup || w.phase == Toleration {
			times, holds = nil, nil
		}
		inForceAt := sweep(holds)
		for _, at := range series.Within(times, w.from, w.to) {
			h.moveTo(at)
			s, last := h.stretchAt(shortage, w, inForceAt(at)), len(all)-1
			if last >= 0 && all[last].hold == s.hold && all[last].Limit == s.Limit {
				all[last].to = w.to
				continue
			}
			if last >= 0 {
				all[last].to = at
			}
			s.from, s.to = at, w.to
			all = append(all, s)
		}
	}
	return all
}

// sweep gives those of some holds that are in force at each of some rising times, in their order.
func sweep(holds []*trace.Hold) func(at time.Duration) []*trace.Hold {
	rank := make(map[*trace.Hold]int, len(holds))
	for i, hold := range holds {
		rank[hold] = i
	}
	coming := slices.SortedFunc(slices.Values(holds), func(a, b *trace.Hold) int { return cmp.Compare(a.From, b.From) })
	var inForce []*trace.Hold
	return func(at time.Duration) []*trace.Hold {
		for ; len(coming) > 0 && coming[0].From <= at; coming = coming[1:] {
			i, _ := slices.BinarySearchFunc(inForce, coming[0], func(a, b *trace.Hold) int { return rank[a] - rank[b] })
			inForce = slices.Insert(inForce, i, coming[0])
		}
		inForce = slices.DeleteFunc(inForce, func(hold *trace.Hold) bool { return hold.To <= at })
		return inForce
	}
}

// nameLimits gives each wait the flag that held up most of it, unless that is only the length of the wait itself.
func (h *history) nameLimits(shortage figure.Shortage, waits []wait) {
	for i := range waits {
		if w := &waits[i]; len(h.run.Holds) > 0 && w.to-w.from > promptly {
			var sums limitSums
			for _, s := range h.stretches(shortage, waits[i:i+1]) {
				if s.hold != nil && s.Kind == ByFlag && (s.hold.Sort != trace.Timed || w.phase != Detection) {
					sums.add(h.index, &s, nil)
				}
			}
			if limits := sums.list(); len(limits) > 0 && 2*limits[0].Seconds > (w.to-w.from).Seconds() {
				w.limit = limits[0].Label()
			}
		}
	}
}

// stretchAt finds the limit of the present time. A hold that is awaited comes before a refusal only if it is the last thing to hold.
func (h *history) stretchAt(shortage figure.Shortage, w *wait, holds []*trace.Hold) stretch {
	unnoticed := func() stretch {
		return stretch{Limit: Limit{Kind: ByBlock, Name: NotNoticed, Awaited: h.run.Clusters[w.decisive().noticed].Name + " was lost, and Karmada had not noticed"}}
	}
	if w.overtaken() {
		return unnoticed()
	}
	block := h.blockAt(shortage, w)
	for _, stage := range stages {
		for _, hold := range holds {
			if hold.Component == stage.component &&
				stage.awaited(w, h.placeIn(hold.Cluster, nil), hold) && (block == nil || h.endsBlock(hold, block, w)) {
				return stretch{Limit: limitOfHold(hold), hold: hold}
			}
		}
	}
	switch {
	case block != nil:
		return stretch{Limit: limitOfBlock(block)}
	case w.phase == Startup:
		return stretch{Limit: Limit{Kind: ByStartup, Name: "podStartup", Awaited: "pods to get Ready"}}
	case w.phase == Toleration:
		return stretch{Limit: limitOfToleration(w.event)}
	case w.phase == Detection && w.lost && w.probed():
		return stretch{Limit: Limit{Kind: ByFlag, Name: "cluster-status-update-frequency", Process: "controller-manager", Awaited: "the next probe"}}
	case w.phase == Detection && w.lost:
		return unnoticed()
	case w.phase == Detection && w.to-w.from > promptly:
		return stretch{Limit: Limit{Kind: ByBlock, Name: NotReady, Awaited: "its pods in " + w.name + " cannot get Ready, and Karmada does not see it"}}
	}
	return stretch{Limit: Limit{Kind: ByOther, Name: "other", Awaited: "requests, watches and all that has no name here"}}
}

// blockAt returns the obstacle for which no repair is under way at the present time, or nil.
func (h *history) blockAt(shortage figure.Shortage, w *wait) (block *obstacle) {
	if w.phase == Blocked {
		return &w.obstacle
	}
	if w.phase != Scheduling && w.phase != Queueing {
		return nil
	}
	for _, o := range h.refusals(onCount) {
		bears := o.explains(shortage) && !h.satisfied(o.cluster)
		switch reason := o.event.Reason; {
		case w.phase == Queueing:
			bears = reason == trace.EvictionFailed
		case reason == trace.ScheduleFailed, reason == trace.WorkHeld, reason == trace.DispatchHeld && o.unsent(),
			reason == trace.NoPolicy && len(h.scheduled) == 0:
			// These keep replicas back, however long ago they were last said.
			bears = !h.endsBy(o.event, o.event.At+together)
		}
		if bears && o.phase == noPhase && (block == nil || o.rank < block.rank) {
			block = &o
		}
	}
	return block
}

// endsBlock reports whether a block is over once a hold is, so that from the present time on the hold is all that is left of it.
func (h *history) endsBlock(hold *trace.Hold, block *obstacle, w *wait) bool {
	stepIn := func(from, to time.Duration) bool {
		steps := h.run.Steps
		first := sort.Search(len(steps), func(i int) bool { return steps[i].At > from })
		return first < len(steps) && steps[first].At <= to
	}
	switch {
	case w.phase == Blocked && stepIn(w.to-1, w.to):
		// A step ended it.
		return false
	case hold.Sort == trace.Timed && hold.Flag != leaseFlag:
		return true
	case hold.Sort == trace.BackedOff && (!stepIn(hold.From, h.at) || stepIn(h.at, hold.To)):
		// A back-off hides when its cause went away. It is not blamed before the last step in it, which may have been that moment.
		return false
	}
	if w.phase != Blocked {
		return h.endsBy(block.event, hold.To+promptly)
	}
	return w.to < h.run.Duration && (w.to <= hold.To+promptly || int(hold.Workload) != h.index && hold.Workload != trace.None)
}

func limitOfBlock(block *obstacle) Limit {
	limit := Limit{Kind: ByBlock, Name: NotReady, Awaited: block.text()}
	switch {
	case block.event != nil:
		limit.Name, limit.Fact = string(block.event.Reason), block.event.Fact
	case block.lost:
		limit.Name, limit.Awaited = NotEvicted, "nothing evicted it from "+block.name
	case block.pending > 0 || block.cluster == trace.None:
		limit.Name = NoRoom
	}
	return limit
}

func limitOfToleration(event *trace.Event) Limit {
	if event.Reason == trace.UnhealthyNoted {
		return Limit{Kind: ByToleration, Name: ApplicationToleration, Awaited: "tolerationSeconds of application failover to run out"}
	}
	return Limit{Kind: ByToleration, Name: TaintToleration, Awaited: "tolerationSeconds for " + event.Detail + " to run out"}
}

func limitOfHold(hold *trace.Hold) Limit {
	limit := Limit{Kind: ByFlag, Name: hold.Flag, Process: hold.Process, Ahead: int(hold.Ahead), AheadWithoutPods: int(hold.AheadWithoutPods), Next: hold.Next}
	if hold.Flag == "" {
		limit.Kind, limit.Name = ByFixed, hold.Component
	}
	switch hold.Sort {
	case trace.InLine:
		limit.Queue, limit.Awaited = hold.Component, "its turn in "+queueWords(hold.Component)
	case trace.InHungLine:
		limit.Queue, limit.Awaited = hold.Component, "its turn in "+queueWords(hold.Component)+", whose workers hung on clusters that drop packets"
	case trace.Throttled:
		limit.Awaited = "the rate limit on its own pass of " + hold.Component
	case trace.Hung:
		limit.Name, limit.Awaited = "timeout", "a call of "+hold.Component+" to time out"
	case trace.BackedOff:
		limit.Awaited = "the back-off of " + hold.Component + " to end"
	case trace.Timed:
		limit.Awaited = cmp.Or(timerWords[hold.Flag], hold.Component+" to act")
	case down:
		limit.Kind, limit.Name, limit.Awaited = ByBlock, string(trace.ProcessDown), "the "+hold.Process+" was down"
	}
	return limit
}

const leaseFlag = "leader-elect-lease-duration"

var timerWords = map[string]string{
	"cluster-failure-threshold":    "Karmada to believe that its probes fail",
	"cluster-success-threshold":    "Karmada to believe that the cluster is back",
	"cluster-monitor-grace-period": "Karmada to give up on the agent's lease",
	"graceful-eviction-timeout":    "the eviction from the old cluster to time out",
	"unschedulable-threshold":      "the descheduler to count the Pending pods",
	"descheduling-interval":        "the descheduler's next round",
	"cluster-monitor-period":       "the next look at the agent's lease",
	leaseFlag:                      "a new process to get the leader lock",
}

func queueWords(component string) string {
	if component == evictionWorker {
		return "the eviction queue"
	}
	return "the queue of " + component
}
