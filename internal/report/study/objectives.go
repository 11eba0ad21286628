package study

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
)

// Judged is what is known of an objective after some of the runs. It is what a shard holds.
type Judged struct {
	Name   string   `json:"name"`
	Expect []string `json:"expect"`
	// Share is the share of the seeds under which each workload has to meet it.
	Share float64 `json:"share"`
	// Losses are indexes of the drill's, and Workloads counts those that it picks.
	Losses    []int `json:"losses"`
	Workloads int   `json:"workloads"`
	// Broken is keyed by a loss's index and a workload. Worst is the worst run that met the objective.
	Broken map[string]*Case `json:"broken"`
	Worst  *Case            `json:"worst"`
	// Bottlenecks is keyed by a loss's index.
	Bottlenecks map[int]*Bottleneck `json:"bottlenecks,omitempty"`
}

// Case is one workload under one loss.
type Case struct {
	Workload string `json:"workload"`
	Loss     string `json:"loss"`
	// Trial is the index of the loss, as two may differ only in their mode or length.
	Trial int `json:"trial"`
	// Runs counts the seeds under which it misses. The rest is of the worst of them.
	Runs   int    `json:"runs"`
	Seed   uint64 `json:"seed"`
	Expect string `json:"expect"`
	Actual string `json:"actual"`
	// Harm grows as the figure gets worse; nil for never.
	Harm *float64 `json:"harm"`
}

func (c *Case) harm() float64 { return *cmp.Or(c.Harm, new(math.Inf(1))) }

// worse orders the worst first, and equals in a way that does not depend on the order of the runs.
func worse(a, b *Case) int {
	return cmp.Or(cmp.Compare(b.harm(), a.harm()), cmp.Compare(a.Seed, b.Seed), a.Trial-b.Trial, cmp.Compare(a.Workload, b.Workload))
}

// Aim adds an objective that is judged under some of the losses.
func (s *Drill) Aim(objective *outcome.Objective, losses []int) {
	judged := &Judged{Name: objective.Name, Share: cmp.Or(objective.Claims[0].Share, 1), Losses: losses, Broken: map[string]*Case{}}
	for i := range objective.Claims {
		judged.Expect = append(judged.Expect, objective.Claims[i].Text)
	}
	s.Objectives = append(s.Objectives, judged)
}

// Judge takes how the workloads did by an objective, by its index, in a run of a loss. It is safe for concurrent use.
func (s *Drill) Judge(objective, loss int, run *outcome.Run, standings []outcome.Standing) {
	more := Judged{Workloads: len(standings), Broken: map[string]*Case{}}
	for _, standing := range standings {
		one := &Case{
			Workload: run.Workloads[standing.Workload].Name, Loss: s.Trials[loss].Name, Trial: loss,
			Seed: run.Seed, Expect: standing.Claim.Text, Actual: standing.Actual,
		}
		if !figure.Never(standing.Harm) {
			one.Harm = &standing.Harm
		}
		if standing.OK {
			more.keepWorst(one)
		} else {
			one.Runs = 1
			more.Broken[strconv.Itoa(loss)+" "+one.Workload] = one
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.Objectives[objective].merge(&more)
}

func (j *Judged) keepWorst(met *Case) {
	if met != nil && (j.Worst == nil || worse(met, j.Worst) < 0) {
		j.Worst = met
	}
}

func (j *Judged) merge(more *Judged) {
	j.Workloads = max(j.Workloads, more.Workloads)
	j.keepWorst(more.Worst)
	if j.Bottlenecks == nil {
		j.Bottlenecks = map[int]*Bottleneck{}
	}
	maps.Copy(j.Bottlenecks, more.Bottlenecks)
	for key, one := range more.Broken {
		if kept := j.Broken[key]; kept != nil {
			runs := kept.Runs + one.Runs
			one = slices.MinFunc([]*Case{kept, one}, worse)
			one.Runs = runs
		}
		j.Broken[key] = one
	}
}

// Objective is the verdict on one, as a drill's JSON has it.
type Objective struct {
	Name   string   `json:"name"`
	OK     bool     `json:"ok"`
	Expect []string `json:"expect"`
	Share  float64  `json:"share"`
	// Workloads and Losses count those that it is about.
	Workloads int `json:"workloads"`
	Losses    int `json:"losses"`
	// Misses lists the worst first. Excused miss it under few enough seeds for its share.
	Misses  []Case `json:"misses"`
	Excused []Case `json:"excused,omitempty"`
	// Worst is the worst run that met it.
	Worst      *Case       `json:"worst,omitempty"`
	Bottleneck *Bottleneck `json:"bottleneck,omitempty"`
}

func (j *Judged) summarise(drill *Drill) Objective {
	o := Objective{Name: j.Name, Expect: j.Expect, Share: j.Share, Workloads: j.Workloads, Losses: len(j.Losses), Misses: []Case{}, Worst: j.Worst}
	seeds := max(drill.Seeds, 1)
	for _, one := range slices.SortedFunc(maps.Values(j.Broken), func(a, b *Case) int { return cmp.Or(b.Runs-a.Runs, worse(a, b)) }) {
		if float64(seeds-one.Runs)/float64(seeds) >= j.Share {
			o.Excused = append(o.Excused, *one)
		} else {
			o.Misses = append(o.Misses, *one)
		}
	}
	o.OK, o.Bottleneck = len(o.Misses) == 0, j.bottleneckOf(o.Misses)
	return o
}
