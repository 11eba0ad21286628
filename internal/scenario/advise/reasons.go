package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/karmasim/karmasim/internal/report/explain"
	"github.com/karmasim/karmasim/internal/report/words"
	"github.com/karmasim/karmasim/internal/scenario/lever"
	"github.com/karmasim/karmasim/internal/scenario/source"
)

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
		reasons = append(reasons, a.conflict(misses[0]), a.tooLittleTime(misses[0], limits))
	}
	return source.Distinct(slices.DeleteFunc(append(reasons, a.beyondOnly()), func(reason string) bool { return reason == "" }))
}

// tooLittleTime does the sum where another objective has the same workload stay through a blip, which looks like the start of any loss.
func (a *adviser) tooLittleTime(m miss, limits []explain.Limit) string {
	test, startup := m.claim.Tests[0], slices.IndexFunc(limits, func(l explain.Limit) bool { return l.Kind == explain.ByStartup })
	if startup < 0 || !strings.HasSuffix(test.Name, "Seconds") {
		return ""
	}
	for i, other := range a.Objectives {
		blip, alike := a.Losses[other.Losses[0]].ForSeconds, a.Losses[other.Losses[0]].Mode == a.Losses[m.trial.loss].Mode
		if i != m.objective && alike && blip > 0 && blip+limits[startup].Seconds >= test.Number && slices.Contains(a.findings.hasty[i], m.workload) {
			return fmt.Sprintf("To sit out a %s blip and then start in %s takes more than %s, so a failover cannot meet both %s and %s.",
				words.Seconds(blip), words.Seconds(limits[startup].Seconds), words.Seconds(test.Number), other.Name, a.Objectives[m.objective].Name)
		}
	}
	return ""
}

// conflict names the objective that a lever would break if it went further to mend a miss.
func (a *adviser) conflict(m miss) string {
	for _, l := range a.search.levers {
		tooFar := a.search.limits[l.Name]
		if tooFar == nil {
			continue
		}
		furthest, without := a.play(tooFar.with(l, l.Rungs), a.trials, false), a.play(tooFar.with(l, 0), a.trials, false)
		broken := furthest.harmed(without, 3*noise)
		if broken == nil || broken.objective == m.objective || (verdict{misses: furthest.of(m.objective)}).badness() >= (verdict{misses: without.of(m.objective)}).badness() {
			continue
		}
		reason := fmt.Sprintf("%s and %s pull against each other: to %s helps the first and harms the second",
			a.Objectives[m.objective].Name, a.Objectives[broken.objective].Name, titleOf(l))
		if m.policy == broken.policy && m.workload != broken.workload && l.Family != lever.Flags {
			reason += ", as " + m.workload + " and " + broken.workload + " share " + m.policy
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
	answer = answer.titled()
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
