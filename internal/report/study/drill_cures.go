package study

import (
	"cmp"
	"slices"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/words"
)

// mostRemedies bounds the losses for which cures are played.
const mostRemedies = 3

// Bottleneck is where the time went for the workloads that miss an objective under one loss, and the first seed.
type Bottleneck struct {
	Loss   string          `json:"loss"`
	Text   string          `json:"text"`
	Limits []explain.Limit `json:"limits"`
}

// AddBottleneck takes what Judge does. It needs a run with events, and passes over the misses that are not about lacking pods.
func (s *Drill) AddBottleneck(objective, loss int, run *outcome.Run, standings []outcome.Standing) {
	var missing []int
	onlyDowntime := true
	for _, one := range standings {
		if one.OK || one.Claim.When != "" {
			continue
		}
		switch name := one.Claim.Tests[0].Name; name {
		case "downtimeSeconds", "availability", "degradedSeconds", "recoverySeconds", "failedRequests":
			missing = append(missing, one.Workload)
			onlyDowntime = onlyDowntime && (name == "downtimeSeconds" || name == "availability")
		}
	}
	if len(missing) == 0 || len(run.Events) == 0 {
		return
	}
	engine := explain.New(run)
	limitsOf := engine.Limits
	if onlyDowntime {
		limitsOf = engine.LimitsOfDowntime
	}
	limits := limitsOf(missing)
	if len(limits) == 0 {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.Objectives[objective].merge(&Judged{Bottlenecks: map[int]*Bottleneck{loss: {s.Trials[loss].Name, explain.Bottleneck(limits), limits}}})
}

// bottleneckOf picks that of the worst miss that has one.
func (j *Judged) bottleneckOf(misses []Case) *Bottleneck {
	for _, miss := range misses {
		if found := j.Bottlenecks[miss.Trial]; found != nil {
			return found
		}
	}
	return nil
}

// Remedy is the cures that were played for some workloads under one loss and seed.
type Remedy struct {
	// Objective is the one that they miss, if the drill has objectives.
	Objective string   `json:"objective,omitempty"`
	Loss      string   `json:"loss"`
	Trial     int      `json:"trial"`
	Seed      uint64   `json:"seed"`
	Workloads []string `json:"workloads"`
	*explain.Cures
}

// Ailments lists the remedies to be played: one for the worst loss of each missed objective or, without objectives, for the
// worst few losses. Those are the ones that workloads never recover from or, if there is none, the one with the longest outage.
func (m *Matrix) Ailments() (all []Remedy) {
	for i := range m.Objectives {
		if o := &m.Objectives[i]; !o.OK {
			worst := &o.Misses[0]
			remedy := Remedy{Objective: o.Name, Loss: worst.Loss, Trial: worst.Trial, Seed: worst.Seed}
			for _, miss := range o.Misses {
				if miss.Trial == worst.Trial {
					remedy.Workloads = append(remedy.Workloads, miss.Workload)
				}
			}
			all = append(all, remedy)
		}
	}
	if len(m.Objectives) > 0 {
		return all
	}
	worstOf := map[int]gravity{}
	for i := range m.Losses {
		trial := &m.Losses[i]
		remedy := Remedy{Loss: trial.Name, Trial: i}
		for _, impact := range trial.Impacts {
			if impact.Outcome == Never || m.OK && impact.Outcome == Recovers {
				remedy.Workloads = append(remedy.Workloads, impact.Workload)
				if impact.gravity().compare(worstOf[i]) > 0 {
					worstOf[i], remedy.Seed = impact.gravity(), max(impact.seed(), m.Seed)
				}
			}
		}
		if len(remedy.Workloads) > 0 {
			all = append(all, remedy)
		}
	}
	slices.SortStableFunc(all, func(a, b Remedy) int {
		return cmp.Or(worstOf[b.Trial].compare(worstOf[a.Trial]), len(b.Workloads)-len(a.Workloads))
	})
	if m.OK {
		return all[:min(len(all), 1)]
	}
	return all[:min(len(all), mostRemedies)]
}

func (m *Matrix) bottleneckBlocks() (blocks []document.Block) {
	for i := range m.Objectives {
		if o := &m.Objectives[i]; o.Bottleneck != nil {
			title := "The bottleneck of " + o.Name + ", on losing " + o.Bottleneck.Loss + ":"
			blocks = append(blocks, document.Text(document.Strong, title), bullets([]string{o.Bottleneck.Text}))
		}
	}
	return blocks
}

func (m *Matrix) cureBlocks() (blocks []document.Block) {
	if len(m.Remedies) == 0 && !m.OK {
		return []document.Block{document.Note("Add --cures to play the changes that may help.")}
	}
	names := m.names()
	for i, remedy := range m.Remedies {
		if i == 0 {
			blocks = append(blocks, document.Heading{Level: 2, Text: "Cures, each played under the same seed"})
		}
		workloads := make([]string, len(remedy.Workloads))
		for j, workload := range remedy.Workloads {
			workloads[j] = names[workload]
		}
		title := words.List(workloads, mostNamed) + ", on losing " + Heading(m.Losses[remedy.Trial].Loss)
		if len(workloads) > 1 {
			title += " (times are the worst among them)"
		}
		blocks = append(append(blocks, document.Text(document.Strong, title+":")), remedy.Blocks()...)
		if remedy.Played == 0 {
			blocks = append(blocks, document.Note("No change is known for this cause."))
		}
	}
	return blocks
}
