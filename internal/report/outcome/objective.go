package outcome

import (
	"fmt"
	"time"

	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/series"
)

// Objective is what some workloads must come through.
type Objective struct {
	Name, Place string
	Losses      []LossPick
	// Claims must hold of each workload that they pick, under each loss, in a share of the seeds.
	Claims []Claim
}

// LossPick stands for the loss of each cluster, zone, region, provider or pair in turn.
type LossPick struct {
	Kind string
	// Name is a name or glob; empty for all.
	Name string
	Outage
}

// LossKinds lists the values of Kind.
var LossKinds = []string{"cluster", "zone", "region", "provider", "pair"}

// Outage is the way in which clusters are lost.
type Outage struct {
	// Disconnected cuts only their links, and Drop has packets dropped where connections would be refused.
	Disconnected, Drop bool
	// For is 0 if they never come back.
	For time.Duration
}

// Standing is how one workload did by an objective in one run.
type Standing struct {
	Workload int
	OK       bool
	// Claim is the first that it broke, or else the first of all. Harm grows as its figure gets worse, and is 0 for series.
	Claim  *Claim
	Actual string
	Harm   float64
}

// Standings judges each workload that an objective picks. The run stands for all time to come, so that
// a workload which is down when all has settled is down for ever.
func (r *Run) Standings(objective *Objective) ([]Standing, error) {
	var all []Standing
	places, reader := map[int]int{}, &series.Reader{Run: r.Trace}
	for i := range objective.Claims {
		claim := &objective.Claims[i]
		subjects, err := subjectsOf(r, claim)
		if err == nil && claim.When == "" {
			err = checkMeasured(r, claim, subjects)
		}
		for j := 0; j < len(subjects) && err == nil; j++ {
			var one Standing
			one, err = r.standing(reader, claim, subjects[j])
			if place, known := places[one.Workload]; !known {
				places[one.Workload] = len(all)
				all = append(all, one)
			} else if all[place].OK && !one.OK {
				all[place] = one
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", objective.Place, err)
		}
	}
	return all, nil
}

func (r *Run) standing(reader *series.Reader, claim *Claim, of subject) (Standing, error) {
	if claim.When != "" {
		found, err := judgeSeries(r, reader, claim, of)
		return Standing{Workload: of.workload, OK: found.ok, Claim: claim, Actual: found.actual}, err
	}
	f, _ := figure.Named(claim.Tests[0].Name)
	value := f.ForGood(r.Trace, &r.Figures, of.workload)
	one := Standing{Workload: of.workload, OK: series.Accepts(&claim.Tests[0], value), Claim: claim, Harm: value}
	switch {
	case !figure.Never(value):
		one.Actual = f.Label + " " + words.Figure(f.Unit, value)
	case f.Endless == nil:
		one.Actual = "no " + f.Label
	default:
		one.Actual = f.Label + " for good"
	}
	if f.LowerIsWorse {
		one.Harm = -value
	}
	return one, nil
}

// Subjects lists the workloads that an objective picks, and refuses one that picks none. The run may be Unplayed.
func (r *Run) Subjects(objective *Objective) ([]int, error) {
	picked, err := workloadsOf(r, &objective.Claims[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", objective.Place, err)
	}
	return picked, nil
}
