package advise

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/model/trace"
)

func (a *adviser) report(today verdict, answer plan, proof *study.Confirmation) *study.Advice {
	advice := &study.Advice{
		FormatVersion: 1, OK: proof != nil, Confirmed: proof, Seed: a.Seed, Seeds: a.Seeds, Changes: []study.AdvisedChange{}, Levers: []study.AdvisedLever{},
		Search: study.Effort{Tried: a.tried(), Runs: a.runs, Budget: a.Budget, Spent: a.spent}, Reasons: []string{},
	}
	after := a.play(answer, slices.Concat(a.drill(), a.trials), false)
	before := verdict{misses: slices.Concat(today.misses, a.play(nil, a.trials, false).misses)}
	for i, o := range a.Objectives {
		advised := study.AdvisedObjective{Name: o.Name, Before: a.shortfall(before.of(i)), After: a.shortfall(after.of(i))}
		for _, claim := range o.Claims {
			advised.Expect = append(advised.Expect, claim.Text)
		}
		if misses := before.of(i); len(misses) > 0 {
			advised.Cause, _ = a.cause(nil, misses[0])
		}
		advice.Objectives = append(advice.Objectives, advised)
	}
	for _, t := range answer {
		advice.Changes = append(advice.Changes, a.advised(answer, t))
	}
	slices.SortFunc(advice.Changes, func(x, y study.AdvisedChange) int { return strings.Compare(x.Path, y.Path) })
	bill := a.billOf(answer)
	if player := a.playerOf(answer); bill != nil && player != nil {
		advice.Warnings = append([]trace.Warning{}, player.Analysis.WithoutCures(bill.warned.List(len(a.Losses)))...)
	}
	if len(answer) > 0 {
		a.addCosts(advice, answer, bill)
	}
	if !advice.OK {
		advice.Reasons = a.reasons(answer)
	}
	return advice
}

func (a *adviser) addCosts(advice *study.Advice, answer plan, bill *bill) {
	advice.Costs = a.costs(nil, answer, bill)
	for _, name := range answer.levers() {
		without := answer.capped(ofLever(name), 0)
		pulled := study.AdvisedLever{Name: name, Without: a.firstShortfall(answer, without), Costs: advice.Costs}
		if len(without) > 0 {
			pulled.Costs = a.costs(without, answer, bill)
		}
		advice.Levers = append(advice.Levers, pulled)
	}
}

func (a *adviser) advised(answer plan, t turn) study.AdvisedChange {
	change := study.AdvisedChange{
		Path: t.Path, Old: json.RawMessage(t.Old), New: json.RawMessage(t.New), Family: string(t.lever.Family), Lever: t.lever.Name,
		Subject: t.Subject, From: t.From, To: t.To, Field: t.Field, Without: a.firstShortfall(answer, answer.capped(atPath(t.Path), 0)),
	}
	if t.Object != nil {
		change.Object, change.File, change.Line = t.Object.String(), t.Object.Position.File, t.Object.Position.Line
	}
	if t.rung > 1 && !t.lever.Choices && t.dial(t.rung-1) != nil {
		change.Less, change.WithLess = t.dial(t.rung-1).To, a.firstShortfall(answer, answer.capped(atPath(t.Path), t.rung-1))
	}
	return change
}

// firstShortfall shows in what a plan is worse than the answer. It is nil if it is in nothing, or if the search never came to it.
func (a *adviser) firstShortfall(answer, p plan) *study.Shortfall {
	if a.spent && a.results[p.key()] == nil {
		return nil
	}
	reached := a.play(answer, a.trials, false)
	v := a.play(p, a.trials, reached.met())
	if v.refusal != nil {
		cause, _, _ := strings.Cut(v.refusal.Error(), "\n")
		return &study.Shortfall{Refusal: cause}
	}
	if m := v.harmed(reached, 0); m != nil {
		return a.shortfall(v.in(m.trial).of(m.objective))
	}
	return nil
}

// shortfall sums up the misses of one objective, of which the worst is first.
func (a *adviser) shortfall(misses []miss) *study.Shortfall {
	if len(misses) == 0 {
		return nil
	}
	workloads := map[string]bool{}
	for _, m := range misses {
		workloads[m.workload] = true
	}
	worst := misses[0]
	return &study.Shortfall{
		Objective: a.Objectives[worst.objective].Name, Workloads: len(workloads),
		Workload: worst.workload, Loss: study.Heading(a.Losses[worst.trial.loss]), Seed: worst.seed, Actual: worst.actual,
	}
}
