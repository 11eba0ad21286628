package series

import (
	"slices"
	"sort"
	"time"

	"github.com/karmasim/karmasim/model/trace"
)

// stride is the number of changes between two bookmarks.
const stride = 128

// Reader binds tests to one trace. Its predicates share their bookmarks in a long series, so that many
// cost one walk in all, in any order of their times. They are not for concurrent use.
type Reader struct {
	Run  *trace.Trace
	long map[source]*bookmarks
}

// source names a workload's series.
type source struct {
	series   string
	workload int
}

// bookmarks has the value of a series after every stride of changes, from none on.
type bookmarks []Counts

func (p *Predicate) countsAt(at time.Duration) Counts {
	changes, r := p.kind.changes(&p.reader.Run.Workloads[p.workload]), p.reader
	if len(changes) <= stride {
		return p.cursor.At(changes, at)
	}
	of := source{p.kind.Name, p.workload}
	if r.long == nil {
		r.long = map[source]*bookmarks{}
	}
	if r.long[of] == nil {
		r.long[of] = &bookmarks{nil}
	}
	end := sort.Search(len(changes), func(i int) bool { return changes[i].At > at })
	if mark := end / stride; p.cursor.next > end || p.cursor.next < mark*stride {
		p.cursor = Cursor{mark * stride, append(p.cursor.counts[:0], r.long[of].value(changes, mark)...)}
	}
	return p.cursor.At(changes, at)
}

func (b *bookmarks) value(changes []trace.Change, mark int) Counts {
	for n := len(*b); n <= mark; n++ {
		counts := slices.Clone((*b)[n-1])
		for _, change := range changes[(n-1)*stride : n*stride] {
			counts = counts.with(change.Cluster, change.Count)
		}
		*b = append(*b, counts)
	}
	return (*b)[mark]
}

// Turns lists the start of a window and, in order, the times in it at which one of some predicates can turn.
func Turns(predicates []*Predicate, from, until time.Duration) []time.Duration {
	var times []time.Duration
	add := func(count int, at func(int) time.Duration) {
		for i := sort.Search(count, func(i int) bool { return at(i) > from }); i < count && at(i) <= until; i++ {
			times = append(times, at(i))
		}
	}
	for _, p := range predicates {
		switch run := p.reader.Run; {
		case p.kind.OfCluster():
			c := &run.Clusters[p.cluster]
			add(len(c.Ready), func(i int) time.Duration { return c.Ready[i].At })
			add(len(c.Taints), func(i int) time.Duration { return c.Taints[i].At })
			add(len(c.State), func(i int) time.Duration { return c.State[i].At })
		case p.kind.points != nil:
			points := p.kind.points(&run.Workloads[p.workload])
			add(len(points), func(i int) time.Duration { return points[i].At })
		default:
			changes := p.kind.changes(&run.Workloads[p.workload])
			add(len(changes), func(i int) time.Duration { return changes[i].At })
		}
	}
	return Within(times, from, until)
}
