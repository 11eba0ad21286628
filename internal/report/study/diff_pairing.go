package study

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
)

// Harm is what one loss did to one workload in one run. The zero Harm is none.
type Harm struct {
	// Impact is nil if the loss did not touch it.
	Impact *Impact
	// Missed names an objective that it missed, and Actual gives the figure that an objective tests.
	Missed, Actual string
}

// down and short are the seconds with no pod and with too few; +Inf for good.
func (h Harm) down() float64 { return h.seconds(func(i *Impact) *float64 { return i.DowntimeSeconds }) }
func (h Harm) short() float64 {
	if h.unplaced() {
		return math.Inf(1)
	}
	return h.seconds(func(i *Impact) *float64 { return i.RecoverySeconds })
}

// unplaced is as grave as a shortage for good, which it becomes when the link is back.
func (h Harm) unplaced() bool { return h.Impact != nil && h.Impact.Outcome == Unplaced }

func (h Harm) seconds(of func(*Impact) *float64) float64 {
	if h.Impact == nil {
		return 0
	}
	return *cmp.Or(of(h.Impact), new(math.Inf(1)))
}

// String words the harm.
func (h Harm) String() string {
	switch {
	case figure.Never(h.down()):
		return "down for good"
	case h.unplaced():
		return "evicted with no place to go"
	case figure.Never(h.short()):
		return fmt.Sprintf("left with %d of %d pods", h.Impact.Serving, h.Impact.Wanted)
	case h.Actual != "":
		return h.Actual
	case h.down() > 0 && muchLonger(h.short(), h.down()):
		return "down " + words.Seconds(h.down()) + " and short of pods for " + words.Seconds(h.short())
	case h.down() > 0:
		return "down " + words.Seconds(h.down())
	case h.short() > 0:
		return "short of pods for " + words.Seconds(h.short())
	}
	return "unharmed"
}

// muchLonger asks for twice as long and a minute more, which the phase of a poll cannot make up.
func muchLonger(is, was float64) bool { return is > 2*was && is > was+60 }

// Gauge says what counts as a risk.
type Gauge struct {
	// Objectives is true if only a missed objective does.
	Objectives bool
}

func (g Gauge) risky(h Harm) bool {
	if g.Objectives {
		return h.Missed != ""
	}
	return h.down() >= 1 || figure.Never(h.short())
}

// Graver reports whether one harm is a risk that the other is not, or is much the worse one.
func (g Gauge) Graver(is, was Harm) bool {
	switch {
	case g.Objectives && (!g.risky(is) || !g.risky(was)), g.risky(is) && !g.risky(was):
		return g.risky(is)
	case figure.Never(was.short()):
		return figure.Never(is.down()) && !figure.Never(was.down())
	}
	return muchLonger(is.down(), was.down()) || was.short() > 0 && muchLonger(is.short(), was.short())
}

const (
	// screeningSeeds are played for every loss. More follow only while a difference is in doubt.
	screeningSeeds = 4
	// falseAlarms is the chance that luck alone makes one of a family of comparisons look real.
	falseAlarms = 0.01
)

// Pairing compares two fleets under one loss, a seed at a time.
type Pairing struct {
	Gauge
	Loss *Loss
	// Losses counts all that are compared, as each is a further chance for luck.
	Losses int
	// Touched holds the workloads whose own manifests or policies differ.
	Touched map[string]bool

	seeds int
	pairs map[string]*pair
}

// pair counts the seeds under which a workload was worse and better after the change, and at risk after it.
type pair struct {
	worse, better                       int
	risky                               int
	firstWorse, firstBetter, firstRisky witness
}

// witness is one seed's two runs.
type witness struct {
	seed          uint64
	before, after Harm
}

// Add takes the harms of both sides under the next seed, by workload.
func (p *Pairing) Add(seed uint64, before, after map[string]Harm) {
	if p.seeds++; p.pairs == nil {
		p.pairs = map[string]*pair{}
	}
	either := maps.Clone(before)
	maps.Copy(either, after)
	for workload := range either {
		seen := witness{seed, before[workload], after[workload]}
		worse := p.Graver(seen.after, seen.before)
		// An outage that gives way to a longer shortage is not mended.
		better := !worse && p.Graver(seen.before, seen.after) && seen.after.short() <= seen.before.short()+60
		if !worse && !better && !p.risky(seen.after) {
			continue
		}
		if p.pairs[workload] == nil {
			p.pairs[workload] = &pair{}
		}
		one := p.pairs[workload]
		seen.count(worse, &one.worse, &one.firstWorse)
		seen.count(better, &one.better, &one.firstBetter)
		seen.count(p.risky(seen.after), &one.risky, &one.firstRisky)
	}
}

func (w witness) count(holds bool, count *int, first *witness) {
	if holds && *count == 0 {
		*first = w
	}
	if holds {
		*count++
	}
}

// threshold gives the chance below which a workload's difference is taken for real. The touched ones are a family
// of their own, as there is reason to look at them.
func (p *Pairing) threshold() func(workload string) float64 {
	var touched, all float64
	for workload, one := range p.pairs {
		if one.worse+one.better > 0 {
			all++
			touched += series.OneIf(p.Touched[workload])
		}
	}
	return func(workload string) float64 {
		if p.Touched[workload] {
			return falseAlarms / max(touched, 1)
		}
		return falseAlarms / max(all, 1) / float64(p.Losses)
	}
}

// suspect reports whether a difference is one-sided and frequent enough for more seeds to bear it out.
func (p *Pairing) suspect(workload string, one *pair) bool {
	lead, trail := max(one.worse, one.better), min(one.worse, one.better)
	if p.Touched[workload] {
		return lead > 3*trail && 5*lead >= p.seeds
	}
	return lead > 4*trail && 3*lead >= 2*p.seeds
}

// InDoubt reports whether another seed is worth playing.
func (p *Pairing) InDoubt() bool {
	threshold := p.threshold()
	for workload, one := range p.pairs {
		// Where luck ruins a workload on both sides, it takes some seeds to see a difference at all.
		hidden := p.Touched[workload] && one.risky == p.seeds && one.worse+one.better == 0 && p.seeds < 2*screeningSeeds
		if hidden || p.suspect(workload, one) && tally.SignTest(one.worse, one.better) >= threshold(workload) {
			return true
		}
	}
	return p.seeds < screeningSeeds
}

// Risks gives each workload that is at risk after the change, or was before it.
func (p *Pairing) Risks() (risks []Risk) {
	threshold := p.threshold()
	for _, workload := range slices.Sorted(maps.Keys(p.pairs)) {
		one := p.pairs[workload]
		// bornOut takes the seeds that have been played for a sample of so many.
		bornOut := func(seeds int) bool {
			worse, better := one.worse*seeds/p.seeds, one.better*seeds/p.seeds
			// With too few seeds for the test, one that was itself edited and differs under every seed is enough.
			const fewestUnanimous = 3
			return tally.SignTest(worse, better) < threshold(workload) || p.Touched[workload] && max(worse, better) == seeds && seeds >= fewestUnanimous
		}
		supported, needed := bornOut(p.seeds), 0
		verdict, runs, seen := Known, one.risky, one.firstRisky
		switch {
		case supported && one.worse > one.better:
			verdict, runs, seen = New, one.worse, one.firstWorse
		case supported:
			verdict, runs, seen = Fixed, one.better, one.firstBetter
		case one.worse > one.better && p.suspect(workload, one):
			verdict, runs, seen = Unsure, one.worse, one.firstWorse
			for needed = p.seeds; !bornOut(needed); {
				needed++
			}
		case one.risky == 0:
			continue
		}
		risks = append(risks, Risk{
			Verdict: verdict, Workload: workload, Loss: p.Loss.Name, Heading: Heading(*p.Loss), Kind: p.Loss.Kind, Runs: runs, Seeds: p.seeds, Seed: seen.seed,
			Objective: cmp.Or(seen.after.Missed, seen.before.Missed), Before: seen.before.String(), After: seen.after.String(),
			Harms: [2]Harm{seen.before, seen.after}, SeedsNeeded: needed,
		})
	}
	return risks
}
