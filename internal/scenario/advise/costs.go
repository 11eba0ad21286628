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
	"github.com/karmasim/karmasim/model/trace"
)

// cutSeconds are the lengths of the cut links under which false failovers are counted.
var cutSeconds = []float64{15, 30, 60, 120, 300}

// bill is what a plan costs, in the drill's losses and under its first seed.
type bill struct {
	requests, peakRequests int
	warned                 tally.Warnings
	// moved counts, for each of cutSeconds, the workloads that leave a cluster which serves on.
	moved []int
	// outside has the figures of the workloads that no objective is about.
	outside map[bystander]float64
}

type bystander struct{ workload, loss, figure string }

func (a *adviser) billOf(p plan) *bill {
	player := a.playerOf(p)
	if player == nil {
		return nil
	}
	losses, played, cut := slices.Clone(a.Losses), len(a.Losses), a.cutLink()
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
	b := &bill{outside: map[bystander]float64{}}
	for i, run := range runs[:played] {
		total := 0
		for _, count := range perSecond[i] {
			total, b.peakRequests = total+count, max(b.peakRequests, count)
		}
		b.requests = max(b.requests, total)
		b.warned.Add(run.Trace)
		a.noteBystanders(b, run, study.Heading(losses[i]))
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

func (a *adviser) noteBystanders(b *bill, run *outcome.Run, loss string) {
	inside := map[int]bool{}
	for _, objective := range a.Objectives {
		picked, _ := run.Pick(objective.Claims[0].Workload, objective.Claims[0].Selector) // the drill's plan has checked it
		for _, i := range picked {
			inside[i] = true
		}
	}
	for _, name := range []string{"downtimeSeconds", "degradedSeconds"} {
		f, _ := figure.Named(name)
		for i, w := range run.Workloads {
			if !inside[i] && !w.Plain {
				b.outside[bystander{w.Name, loss, f.Label}] = f.ForGood(run.Trace, &run.Figures, i)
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
		Cut:          a.cutLink().Name, Harmed: []study.Bystander{},
	}
	for _, t := range after.only(func(t turn) bool { return !slices.ContainsFunc(before, atPath(t.Path)) }) {
		c.Nodes, c.CPU = c.Nodes+t.Nodes, c.CPU+float64(t.MilliCPU)/1000
	}
	for i, seconds := range cutSeconds {
		c.FalseFailovers = append(c.FalseFailovers, study.FalseFailovers{CutSeconds: seconds, Shift: study.Shift{Before: was.moved[i], After: afterBill.moved[i]}})
	}
	// A poll's phase and a place in a queue shift any time by this much.
	muchLonger := func(seconds, than float64) bool { return seconds > 1.2*than+10 }
	growth := func(b bystander) float64 { return afterBill.outside[b] - min(was.outside[b], math.MaxFloat32) }
	harmed, helped, outside := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, b := range slices.SortedFunc(maps.Keys(was.outside), func(x, y bystander) int {
		return cmp.Or(cmp.Compare(growth(y), growth(x)), cmp.Compare(y.figure, x.figure), cmp.Compare(x.workload, y.workload), cmp.Compare(x.loss, y.loss))
	}) {
		outside[b.workload] = true
		switch old, now := was.outside[b], afterBill.outside[b]; {
		case harmed[b.workload]:
		case muchLonger(now, old):
			harmed[b.workload] = true
			c.Harmed = append(c.Harmed, study.Bystander{Workload: b.workload, Loss: b.loss, Before: spell(b.figure, old), After: spell(b.figure, now)})
		case muchLonger(old, now):
			helped[b.workload] = true
		}
	}
	c.Outside, c.Helped = len(outside), len(helped)
	return c
}

func spell(label string, seconds float64) string {
	if figure.Never(seconds) {
		return label + " for good"
	}
	return label + " " + words.Seconds(seconds)
}
