package advise

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/series"
	"github.com/karmasim/karmasim/model/trace"
)

// cutSeconds are the lengths of the cut links under which false failovers are counted.
var cutSeconds = []float64{15, 30, 60, 120, 300}

// bill is what a plan costs, in the drill's losses and under its first seed.
type bill struct {
	requests, peakRequests int
	pods                   int
	warned                 tally.Warnings
	// moved counts, for each of cutSeconds, the workloads that leave a cluster which serves on.
	moved []int
	// shortages has the time for which each workload lacks pods, and inside the workloads that an objective is about.
	shortages map[shortage]float64
	inside    map[string]bool
}

type shortage struct{ workload, loss, figure string }

func (a *adviser) billOf(p plan) *bill {
	player := a.playerOf(p)
	if player == nil {
		return nil
	}
	losses, cut := slices.Clone(a.Losses), a.cutLink()
	// To sit out a blip delays the failover from a real loss, which no objective need name.
	lasting := study.Loss{Name: cut.Name, Kind: cut.Kind, Clusters: cut.Clusters, Mode: cut.Mode}
	if !slices.ContainsFunc(losses, func(l study.Loss) bool { return study.Heading(l) == study.Heading(lasting) }) {
		losses = append(losses, lasting)
	}
	played := len(losses)
	for _, cut.ForSeconds = range cutSeconds {
		losses = append(losses, cut)
	}
	runs, perSecond := make([]*outcome.Run, len(losses)), make([]map[time.Duration]int, len(losses))
	a.each(len(losses), func(i int) (err error) {
		perSecond[i] = map[time.Duration]int{}
		runs[i], err = player.Run(Play{Loss: &losses[i], Seed: a.Seed, Requested: func(at time.Duration) { perSecond[i][at/time.Second]++ }})
		return err
	})
	if a.err != nil {
		return nil
	}
	b := &bill{shortages: map[shortage]float64{}, inside: map[string]bool{}}
	for _, w := range runs[0].Workloads {
		b.pods += series.At(w.Deployed, 0).Total()
	}
	for i, run := range runs[:played] {
		a.noteShortages(b, run, study.Heading(losses[i]))
	}
	for i, run := range runs[:len(a.Losses)] {
		total := 0
		for _, count := range perSecond[i] {
			total, b.peakRequests = total+count, max(b.peakRequests, count)
		}
		b.requests = max(b.requests, total)
		b.warned.Add(run.Trace)
	}
	for _, run := range runs[played:] {
		b.moved = append(b.moved, len(slices.DeleteFunc(slices.Clone(run.Workloads), func(w trace.Workload) bool { return w.Plain || !moved(&w) })))
	}
	return b
}

// cutLink cuts off the clusters of the first loss that was missed.
func (a *adviser) cutLink() study.Loss {
	cut := a.Losses[0]
	if len(a.trials) > 0 {
		cut = a.Losses[a.trials[len(a.trials)-1].loss]
	}
	cut.Disconnected = true
	return cut
}

func moved(w *trace.Workload) bool {
	return len(w.Scheduled) > 0 && w.Scheduled[len(w.Scheduled)-1].At > 0
}

func (a *adviser) noteShortages(b *bill, run *outcome.Run, loss string) {
	for _, objective := range a.Objectives {
		picked, _ := run.Pick(objective.Claims[0].Workload, objective.Claims[0].Selector) // the drill's plan has checked it
		for _, i := range picked {
			b.inside[run.Workloads[i].Name] = true
		}
	}
	for _, name := range []string{"downtimeSeconds", "degradedSeconds"} {
		f, _ := figure.Named(name)
		for i, w := range run.Workloads {
			if !w.Plain {
				b.shortages[shortage{w.Name, loss, f.Label}] = f.ForGood(run.Trace, &run.Figures, i)
			}
		}
	}
}

// costs sets a plan against one that has only some of its changes. It is nil if that makes no valid scenario.
func (a *adviser) costs(before, after plan, afterBill *bill) *study.Costs {
	was := a.billOf(before)
	if was == nil || afterBill == nil {
		return nil
	}
	c := &study.Costs{
		Requests:     study.Shift{Before: was.requests, After: afterBill.requests},
		PeakRequests: study.Shift{Before: was.peakRequests, After: afterBill.peakRequests},
		Pods:         study.Shift{Before: was.pods, After: afterBill.pods},
		Cut:          a.cutLink().Name, Harmed: []study.Bystander{}, Traded: []study.Bystander{},
	}
	// A pool's count and its limit stand for the same nodes.
	pools := map[string]*lever.Change{}
	for _, t := range after.only(func(t turn) bool { return !slices.ContainsFunc(before, atPath(t.Path)) }) {
		if other := pools[t.Pool]; other == nil || t.Nodes > other.Nodes {
			pools[t.Pool] = t.Change
		}
	}
	var milliCPU int64
	for _, change := range pools {
		c.Nodes, milliCPU = c.Nodes+change.Nodes, milliCPU+change.MilliCPU
	}
	c.CPU = float64(milliCPU) / 1000
	for i, seconds := range cutSeconds {
		c.FalseFailovers = append(c.FalseFailovers, study.FalseFailovers{CutSeconds: seconds, Shift: study.Shift{Before: was.moved[i], After: afterBill.moved[i]}})
	}
	addHarms(c, was, afterBill)
	return c
}

// addHarms lists each workload that is worse off once, for the shortage that has grown most.
func addHarms(c *study.Costs, before, after *bill) {
	// A poll's phase and a place in a queue shift any time by this much. A cost fails no check, so it is shown sooner than a diff's risk.
	longer := func(seconds, than float64) bool { return seconds > 1.2*than+10 }
	growth := func(s shortage) float64 { return after.shortages[s] - min(before.shortages[s], math.MaxFloat32) }
	grown, outside := map[shortage]bool{}, map[string]bool{}
	helped, harmed := map[string]bool{}, map[string]bool{}
	for s, old := range before.shortages {
		if longer(after.shortages[s], old) {
			grown[s] = true
		}
		if !before.inside[s.workload] {
			outside[s.workload] = true
			if longer(old, after.shortages[s]) {
				helped[s.workload] = true
			}
		}
	}
	for _, s := range slices.SortedFunc(maps.Keys(grown), func(x, y shortage) int {
		return cmp.Or(cmp.Compare(growth(y), growth(x)), cmp.Compare(y.figure, x.figure), cmp.Compare(x.workload, y.workload), cmp.Compare(x.loss, y.loss))
	}) {
		worse := study.Bystander{Workload: s.workload, Loss: s.loss, Before: spell(s.figure, before.shortages[s]), After: spell(s.figure, after.shortages[s])}
		switch {
		case harmed[s.workload]:
		case outside[s.workload]:
			c.Harmed = append(c.Harmed, worse)
		default:
			c.Traded = append(c.Traded, worse)
		}
		harmed[s.workload] = true
		delete(helped, s.workload)
	}
	c.Outside, c.Helped = len(outside), len(helped)
}

func spell(label string, seconds float64) string {
	if figure.Never(seconds) {
		return label + " for good"
	}
	return label + " " + words.Seconds(seconds)
}
