package advise

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/source"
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
	if bill != nil {
		advice.Warnings = append([]trace.Warning{}, bill.warned.List(len(a.Losses))...)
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
	if m := v.harmed(reached); m != nil {
		return a.shortfall(v.of(m.objective))
	}
	if len(v.misses) > 0 {
		return a.shortfall(v.of(v.misses[0].objective))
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

// reasons says why the nearest answer comes no nearer.
func (a *adviser) reasons(nearest plan) (reasons []string) {
	if a.spent {
		return []string{fmt.Sprintf("The budget of %s ran out; raise it with --budget.", words.Count(a.Budget, "plan"))}
	}
	reached := a.play(nearest, a.trials, false)
	for i := range a.Objectives {
		misses := reached.of(i)
		if len(misses) == 0 {
			continue
		}
		cause, limits := a.cause(nearest, misses[0])
		if len(nearest) > 0 {
			reasons = append(reasons, cause)
		}
		reasons = append(reasons, a.conflict(misses[0], limits))
	}
	return source.Distinct(slices.DeleteFunc(append(reasons, a.beyondOnly()), func(reason string) bool { return reason == "" }))
}

// cause says why a workload misses: what keeps its pods away for good, or else where its time goes. It may be empty.
func (a *adviser) cause(p plan, m miss) (string, []explain.Limit) {
	run, workloads := a.replay(p, []miss{m})
	if run == nil {
		return "", nil
	}
	engine := explain.New(run)
	limits := engine.Limits(workloads)
	why := explain.Bottleneck(limits)
	if obstacles := engine.Obstacles(workloads[0], run.Duration, a.playerOf(p).Analysis); figure.Never(run.Figures.Workloads[workloads[0]].RecoverySeconds) && len(obstacles) > 0 {
		why = strings.Join(obstacles, "; ")
	}
	if why == "" {
		return "", limits
	}
	return fmt.Sprintf("%s, on losing %s: %s.", m.workload, study.Heading(a.Losses[m.trial.loss]), why), limits
}

// conflict names the objective that a lever would break if it went further to mend a miss.
func (a *adviser) conflict(m miss, limits []explain.Limit) string {
	for _, l := range a.search.levers {
		tooFar := a.search.limits[l.Name]
		if tooFar == nil {
			continue
		}
		furthest, without := a.play(tooFar.with(l, l.Rungs), a.trials, false), a.play(tooFar.with(l, 0), a.trials, false)
		broken := furthest.harmed(without)
		if broken == nil || broken.objective == m.objective || (verdict{misses: furthest.of(m.objective)}).badness() >= (verdict{misses: without.of(m.objective)}).badness() {
			continue
		}
		reason := fmt.Sprintf("%s and %s pull against each other: to %s helps the first and breaks the second",
			a.Objectives[m.objective].Name, a.Objectives[broken.objective].Name, strings.TrimSuffix(l.Name, " for "+a.Objectives[m.objective].Name))
		blip, startup := a.Losses[broken.trial.loss].ForSeconds, slices.IndexFunc(limits, func(l explain.Limit) bool { return l.Kind == explain.ByStartup })
		if test := m.claim.Tests[0]; blip > 0 && startup >= 0 && strings.HasSuffix(test.Name, "Seconds") && blip+limits[startup].Seconds >= test.Number {
			reason += fmt.Sprintf(". To sit out a %s blip and then start in %s takes more than %s",
				words.Seconds(blip), words.Seconds(limits[startup].Seconds), words.Seconds(test.Number))
		}
		return reason + "."
	}
	return ""
}

// beyondOnly plays the levers that were ruled out, with what is left of the budget.
func (a *adviser) beyondOnly() string {
	q := *a.Question
	q.Families, q.Budget, q.Batch.Progress = lever.Families, a.Budget-a.tried(), nil
	if !slices.ContainsFunc(lever.Families, func(f lever.Family) bool { return !slices.Contains(a.Families, f) }) {
		return ""
	}
	other := newAdviser(a.ctx, q)
	answer, proof := other.answer(other.play(nil, other.drill(), false))
	if a.err = other.err; proof == nil {
		return ""
	}
	var parts []string
	for _, name := range answer.levers() {
		own := answer.only(ofLever(name))
		if len(own) == 1 {
			parts = append(parts, own[0].Subject+": "+own[0].To)
		} else {
			parts = append(parts, fmt.Sprintf("%s, in %d settings such as %s: %s", name, len(own), own[0].Subject, own[0].To))
		}
	}
	return "Without --only there is an answer, which was played: " + strings.Join(parts, "; ") + "."
}
