package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// LimitKind says what sort of thing a limit is, and so what its name means.
type LimitKind string

// The kinds of limit.
const (
	// ByFlag has the flag's name, as under karmada.flags.
	ByFlag LimitKind = "flag"
	// ByToleration is named TaintToleration or ApplicationToleration.
	ByToleration LimitKind = "toleration"
	// ByStartup is named podStartup.
	ByStartup LimitKind = "startup"
	// ByFixed is one that no flag sets, such as the scheduler's single worker or a call's timeout. It has the component's name.
	ByFixed LimitKind = "fixed"
	// ByBlock is a time in which no repair was under way. It is named by the reason of the refusal, or by one of the names below.
	ByBlock LimitKind = "blocked"
	// ByOther is the rest, which is mostly requests and watches.
	ByOther LimitKind = "other"
)

// The names of limits that are neither flags nor reasons.
const (
	TaintToleration       = "clusterTolerations"
	ApplicationToleration = "failover.application"
	NoRoom                = "NoRoom"
	NotNoticed            = "NotNoticed"
	NotEvicted            = "NotEvicted"
	NotReady              = "PodsNotReady"
)

// Limit is one thing to which the time of some shortages went.
type Limit struct {
	Kind LimitKind `json:"kind"`
	Name string    `json:"name"`
	// Fact narrows the reason of a block, as an event's does.
	Fact trace.Fact `json:"fact,omitempty"`
	// Process is the one whose flag it is.
	Process string `json:"process,omitempty"`
	// Seconds is the degraded time and DownSeconds the downtime, each added up over the workloads.
	// LongestSeconds is the greatest share of Seconds that one of them has.
	Seconds        float64 `json:"seconds"`
	DownSeconds    float64 `json:"downSeconds"`
	LongestSeconds float64 `json:"longestSeconds"`
	Workloads      int     `json:"workloads"`
	// ToTheEnd marks a block that still stood when the run ended. It counts as longer than any other limit.
	ToTheEnd bool `json:"toTheEnd,omitempty"`
	// The rest is of the longest single wait. Awaited words what it was for, and Queue names the component whose queue it was in.
	Awaited string `json:"waitingFor"`
	Queue   string `json:"queue,omitempty"`
	// Ahead counts the items that this queue took first, re-checks included.
	Ahead            int `json:"ahead"`
	AheadWithoutPods int `json:"aheadWithoutPods"`
	// Next is the flag of the next longest wait in a queue. With NextEstimated the run had none, and it is the one that
	// this queue's own requests would meet first if this one were lifted.
	Next          string `json:"next,omitempty"`
	NextEstimated bool   `json:"nextEstimated,omitempty"`
	// Latent marks a flag that took no time in this run, and is listed as another's Next.
	Latent bool `json:"latent,omitempty"`
}

// Same reports whether two are the same limit, whatever time went to each.
func (l *Limit) Same(other *Limit) bool {
	return l.Kind == other.Kind && l.Name == other.Name && l.Process == other.Process
}

// Limits lists those of all the shortages of some workloads, the longest first, and then the latent ones.
// Without events it can tell only start-ups and blocks from the rest.
func (e *Engine) Limits(workloads []int) []Limit {
	return e.limitsOf(workloads, figure.Segment.Degraded, e.run.Duration)
}

// LimitsOfDowntime is Limits for only the times in which no pod served.
func (e *Engine) LimitsOfDowntime(workloads []int) []Limit {
	return e.limitsOf(workloads, figure.Segment.Down, e.run.Duration)
}

func (e *Engine) limitsOf(workloads []int, short func(figure.Segment) bool, until time.Duration) []Limit {
	var sums limitSums
	for _, workload := range workloads {
		segments := figure.Segments(e.run.Trace, &e.run.Workloads[workload])
		shortages := figure.Shortages(segments, short)
		if len(shortages) == 0 {
			continue
		}
		h, down := e.historyOf(workload), figure.Shortages(segments, figure.Segment.Down)
		for _, shortage := range shortages {
			waits, _ := h.split(shortage)
			for _, s := range h.stretches(shortage, waits) {
				s.to = min(s.to, until)
				s.ToTheEnd = s.Kind == ByBlock && s.to == e.run.Duration && shortage.Open
				sums.add(workload, &s, down)
			}
		}
	}
	return sums.list()
}

// limitSum is a Limit in the making.
type limitSum struct {
	Limit
	total, down, longest, longestWait time.Duration
	// own is the total of the workload that was added last.
	workload int
	own      time.Duration
}

type limitSums []limitSum

// add needs the stretches of one workload to come together.
func (all *limitSums) add(workload int, s *stretch, down []figure.Shortage) {
	length := s.to - s.from
	if length <= 0 {
		return
	}
	i := slices.IndexFunc(*all, func(sum limitSum) bool { return sum.Same(&s.Limit) })
	if i < 0 {
		i, *all = len(*all), append(*all, limitSum{workload: trace.None})
	}
	sum := &(*all)[i]
	if s.ToTheEnd && !sum.ToTheEnd || s.ToTheEnd == sum.ToTheEnd && length > sum.longestWait {
		s.Workloads = sum.Workloads
		sum.Limit, sum.longestWait = s.Limit, length
	}
	if sum.workload != workload {
		sum.workload, sum.own = workload, 0
		sum.Workloads++
	}
	sum.total += length
	sum.own += length
	sum.longest = max(sum.longest, sum.own)
	first, _ := slices.BinarySearchFunc(down, s.from, func(d figure.Shortage, at time.Duration) int { return cmp.Compare(d.To, at) })
	for i := first; i < len(down) && down[i].From < s.to; i++ {
		sum.down += min(down[i].To, s.to) - max(down[i].From, s.from)
	}
}

func (all limitSums) list() []Limit {
	slices.SortStableFunc(all, func(a, b limitSum) int {
		return cmp.Or(cmp.Compare(series.OneIf(b.ToTheEnd), series.OneIf(a.ToTheEnd)), cmp.Compare(b.total, a.total))
	})
	limits := []Limit{}
	for _, sum := range all {
		sum.Seconds, sum.DownSeconds, sum.LongestSeconds = series.Seconds(sum.total), series.Seconds(sum.down), series.Seconds(sum.longest)
		limits = append(limits, sum.Limit)
	}
	// A queue that is long already binds before one that only may become so.
	for i := range limits {
		l := &limits[i]
		l.NextEstimated = l.Next != ""
		if j := slices.IndexFunc(limits[i+1:], func(other Limit) bool {
			return other.Kind == ByFlag && other.Queue != "" && other.Name != l.Name && other.LongestSeconds > promptly.Seconds()
		}); j >= 0 && l.Queue != "" {
			l.Next, l.NextEstimated = limits[i+1+j].Name, false
		}
	}
	for _, sum := range all {
		next := Limit{Kind: ByFlag, Name: sum.Next, Process: sum.Process, Awaited: sum.Awaited, Queue: sum.Queue, Latent: true}
		if next.Name != "" && !slices.ContainsFunc(limits, func(l Limit) bool { return l.Same(&next) }) {
			limits = append(limits, next)
		}
	}
	return limits
}
