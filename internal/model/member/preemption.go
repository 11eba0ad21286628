package member

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/api"
	"github.com/karmasim/karmasim/internal/model/member/nodes"
	"github.com/karmasim/karmasim/internal/model/object"
	"github.com/karmasim/karmasim/internal/sim"
	"github.com/karmasim/karmasim/model/trace"
)

// preemption makes room for the Pending pods of one copy, pod by pod, by deleting pods of a lower priority.
//
// Upstream: kubernetes/kubernetes pkg/scheduler/framework/{preemption/preemption,plugins/defaultpreemption/default_preemption}.go
type preemption struct {
	*copyState
	// losers are the copies that it has opened, with the number of pods that each has lost.
	losers []loser
	// disruptionsAllowed has the budgets that have been asked since the last eviction.
	disruptionsAllowed map[object.ID]int32
}

type loser struct {
	*copyState
	lost int32
}

// candidate is a node that would take the pod without its victims.
type candidate struct {
	pool int
	node int32
	// victims has the most important first. So many of them would break a budget.
	victims    []resident
	violations int
}

// Upstream: PodEligibleToPreemptOthers
func (c *Cluster) mayPreempt(pod *api.PodTemplate) bool {
	return pod.Priority > c.lowest && !pod.NeverPreempts && c.export == nil
}

func (v *copyState) preempt() {
	if !v.prioritised {
		return
	}
	p := preemption{copyState: v}
	// Pods that belong on one node each are split up on the way, so the list may grow.
	for i := 0; i < len(v.pods); i++ {
		for p.preemptFor(i) {
		}
	}
	cause := v.Cause()
	for _, l := range p.losers {
		if l.lost > 0 {
			l.note(trace.PodsPreempted, 0, l.lost, v.names.Templates.Name(v.templateID()))
		}
		if l.id != v.id {
			l.close()
		}
		v.SetCause(cause)
	}
}

// preemptFor finds a node for one pod of a cohort, and reports whether there was one.
func (p *preemption) preemptFor(i int) bool {
	waiting := p.pods[i]
	if !waiting.seeksNode() || !p.mayPreempt(waiting.template) || p.awaits(waiting.template.References.Claims) {
		return false
	}
	best := p.findCandidate(&waiting)
	if best == nil {
		return false
	}
	free := p.Now()
	for _, victim := range best.victims {
		free = max(free, p.evict(victim, best.pool, best.node))
	}
	clear(p.disruptionsAllowed)
	if waiting.Width > 0 {
		p.makeLast(i, best.node)
		p.pods[i].Cut(1)
		waiting.Span = nodes.Row(best.node, 1)
		p.nominate(waiting, free)
		return true
	}
	pod := p.splitFirst(&waiting, 1)
	pod.pool, pod.Span = uint16(best.pool), nodes.Row(best.node, 1)
	p.nominate(pod, free)
	// A large victim may have made room for more than one.
	p.bind(&waiting, false)
	p.pods[i] = waiting
	return true
}

// nominate gives a pod its node, which it holds against others until the victims have gone.
func (v *copyState) nominate(pod cohort, free sim.Time) {
	v.nodes.Occupy(int(pod.pool), pod.Span, pod.request())
	v.pods = append(v.pods, pod)
	if last := len(v.pods) - 1; free > v.Now() {
		v.seat(&v.pods[last])
		v.enter(&v.pods[last], nominated, free)
	} else {
		v.run(last)
	}
}

// findCandidate tries the nodes from a random one on, until it has enough to choose from.
// Upstream: findCandidates, DryRunPreemption
func (p *preemption) findCandidate(waiting *cohort) (best *candidate) {
	pod := waiting.template
	emptied := p.withoutPodsBelow(pod.Priority)
	if !emptied.HasRoom(&pod.Needs) {
		return nil
	}
	rows, total := p.rowsFor(waiting), int32(0)
	for _, row := range rows {
		total += row.Count
	}
	// Past 1,000 nodes upstream compares a tenth of them, which would make the cost of a failover quadratic.
	wanted := 100
	if waiting.Width > 0 {
		wanted = 1
	}
	filter := p.filterFor(pod)
	offset := int32(p.Random().Keyed(preemptionDraws).Keyed(p.names.Key(p.id)).Below(uint32(waiting.Count), int(total)))
	for i := int32(0); i < total && wanted > 0; i++ {
		rest := rowFrom(rows, (offset+i)%total)
		if alike, fits := emptied.Probe(rest.pool, rest.Span, &pod.Needs.Request, nil); !fits {
			i += alike.Count - 1
			continue
		}
		if found := p.selectVictims(pod, filter, rest.pool, rest.First); found != nil {
			wanted--
			if best == nil || found.compare(best) < 0 {
				best = found
			}
		}
	}
	return best
}

// rowFrom returns the rest of the row that holds a node, which is counted across the rows.
func rowFrom(rows []poolRow, index int32) poolRow {
	for index >= rows[0].Count {
		index, rows = index-rows[0].Count, rows[1:]
	}
	return poolRow{rows[0].pool, nodes.Row(rows[0].First+index, rows[0].Count-index)}
}

// selectVictims takes all pods of a lower priority off a node, and puts back those that the pod can do with.
// It returns nil if the pod cannot have the node even without them.
// Upstream: SelectVictimsOnNode
func (p *preemption) selectVictims(pod *api.PodTemplate, filter *podFilter, pool int, node int32) *candidate {
	sketch := p.nodes.Sketch(pool, node)
	move := func(r resident, sign int32) {
		sketch.Add(&r.template.Needs.Request, sign)
		if filter != nil {
			pods := cohort{template: r.template, pool: uint16(pool), Span: nodes.Row(node, 1), phase: available}
			if r.terminating {
				pods.phase = terminating
			}
			filter.count(p.names.Pair(r.copyID).Template, &pods, sign)
		}
	}
	fits := func() bool { return sketch.Fits(&pod.Needs.Request) && (filter == nil || filter.Allows(pool, node)) }

	residents := p.occupancy.residents[pool][node]
	lower := make([]resident, 0, len(residents))
	for _, r := range residents {
		if r.template.Priority < pod.Priority {
			lower = append(lower, r)
			move(r, -1)
		}
	}
	if !fits() {
		for _, r := range lower {
			move(r, 1)
		}
		return nil
	}
	slices.SortFunc(lower, p.byImportance)
	protected, others := p.sortByBudgets(lower)
	found := &candidate{pool: pool, node: node}
	for i, r := range append(protected, others...) {
		if move(r, 1); fits() {
			continue
		}
		move(r, -1)
		found.victims = append(found.victims, r)
		if i < len(protected) {
			found.violations++
		}
	}
	for _, r := range found.victims {
		move(r, 1)
	}
	slices.SortFunc(found.victims, p.byImportance)
	return found
}

// byImportance puts the higher priority first, and then the earlier start. Among equals upstream's order is luck.
// Upstream: MoreImportantPod
func (p *preemption) byImportance(a, b resident) int {
	switch {
	case a.template.Priority != b.template.Priority:
		return cmp.Compare(b.template.Priority, a.template.Priority)
	case a.started != b.started && a.startTime() != b.startTime():
		return cmp.Compare(a.started, b.started)
	}
	return cmp.Compare(p.Random().Keyed(preemptionDraws).Keyed(p.names.Key(a.copyID)), p.Random().Keyed(preemptionDraws).Keyed(p.names.Key(b.copyID)))
}

func (r resident) startTime() sim.Time { return r.started.Truncate(time.Second) }

// compare puts first the node where preemption does less harm.
// Upstream: pickOneNodeForPreemption
func (c *candidate) compare(other *candidate) int {
	if len(c.victims) == 0 || len(other.victims) == 0 {
		return cmp.Compare(len(c.victims), len(other.victims))
	}
	first, othersFirst := c.victims[0], other.victims[0]
	return cmp.Or(
		cmp.Compare(c.violations, other.violations),
		cmp.Compare(first.template.Priority, othersFirst.template.Priority),
		cmp.Compare(c.sumOfPriorities(), other.sumOfPriorities()),
		cmp.Compare(len(c.victims), len(other.victims)),
		cmp.Compare(othersFirst.startTime(), first.startTime()),
	)
}

// sumOfPriorities counts from the lowest that there can be, so that one more victim never lowers it.
func (c *candidate) sumOfPriorities() (sum int64) {
	for _, victim := range c.victims {
		sum += int64(victim.template.Priority) - math.MinInt32
	}
	return sum
}

// evict deletes a pod, unless it is shutting down already, and returns when it will be gone.
func (p *preemption) evict(victim resident, pool int, node int32) sim.Time {
	l := p.loserOf(victim.copyID)
	onNode := func(c cohort) bool { return c.phase != pending && int(c.pool) == pool && c.On(node) > 0 }
	i := slices.IndexFunc(l.pods, func(c cohort) bool { return onNode(c) && l.residentOf(&c) == victim })
	if i < 0 {
		i = slices.IndexFunc(l.pods, func(c cohort) bool { return onNode(c) && victim.resembles(l.residentOf(&c)) })
	}
	if victim.terminating {
		return l.pods[i].due
	}
	l.lost++
	if l.runsJobs() {
		l.noteFailures(&l.pods[i], 1)
	}
	l.makeLast(i, node)
	before := len(l.pods)
	l.deleteLast(i, 1)
	if len(l.pods) == before {
		return p.Now()
	}
	return l.pods[before].due
}

// loserOf is good until the next call.
func (p *preemption) loserOf(id object.ID) *loser {
	if i := slices.IndexFunc(p.losers, func(l loser) bool { return l.id == id }); i >= 0 {
		return &p.losers[i]
	}
	state := p.copyState
	if id != p.id {
		state = new(p.open(id))
	}
	p.losers = append(p.losers, loser{copyState: state})
	return &p.losers[len(p.losers)-1]
}

// makeLast splits off the pods of a cohort that come after its last one on a node.
func (v *copyState) makeLast(i int, node int32) {
	for _, part := range v.cut(i, v.pods[i].After(node)) {
		if part.Count > 0 {
			v.pods = append(v.pods, part)
		}
	}
}
