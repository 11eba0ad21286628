package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports/internal/document"
	"github.com/karmasim/karmasim/reports/internal/figure"
	"github.com/karmasim/karmasim/reports/internal/outcome"
	"github.com/karmasim/karmasim/reports/internal/series"
	"github.com/karmasim/karmasim/reports/internal/words"
)

// Finding is one thing that went wrong for a workload.
type Finding struct {
	// What follows the workload's name: "was down for 46.3s from 20s". Why is a few clauses, or empty.
	What, Why string
	Tone      document.Tone
	// pattern is what findings of one sort and cause have in common, and size is how grave this one is.
	pattern string
	size    float64
}

// Like reports whether telling one of two findings tells the other well enough.
func (f Finding) Like(other Finding) bool {
	const closeEnough = 0.8
	return f.pattern == other.pattern && min(f.size, other.size) >= closeEnough*max(f.size, other.size)
}

// spellsTold bounds the outages that are told one by one.
const spellsTold = 2

// Findings says what went wrong for a workload, the gravest first.
func (t *Teller) Findings(workload int) []Finding {
	w, figures := &t.run.Workloads[workload], &t.run.Figures.Workloads[workload]
	stretches := figure.Stretches(t.run.Trace, w)
	findings := t.ofSpells(workload, "down", document.Bad, figure.Spells(stretches, figure.Stretch.Down))
	if degraded := figure.Spells(stretches, figure.Stretch.Degraded); len(findings) == 0 {
		if figures.Churn.Excess > 0 {
			// The instants of a race are told with its churn.
			degraded = slices.DeleteFunc(degraded, func(s figure.Spell) bool { return s.Length() < together && !s.Open })
		}
		findings = t.ofSpells(workload, "degraded", document.Caution, degraded)
	} else if last := degraded[len(degraded)-1]; last.Open && !stretches[len(stretches)-1].Down() {
		end := stretches[len(stretches)-1]
		findings = append(findings, exactly(fmt.Sprintf("is still degraded at the end, with %d of %d pods", end.Serving, end.Wanted), t.obstacle(workload, last)))
	}
	if excess := figures.Churn.Excess; excess > 0 {
		finding := exactly("had excess churn of "+words.Count(excess, "replica"), "")
		if detours := figure.Detours(t.run.Trace, w.Deployed); len(detours) > 0 {
			finding.Why = t.detourWords(detours[0]) + " at " + words.Duration(detours[0].From)
			finding.pattern += fmt.Sprint(detours[0].Cluster, detours[0].Counts)
		} else if t.run.Recorded {
			return findings
		}
		findings = append(findings, finding)
	}
	return append(findings, t.ofRebalances(workload)...)
}

// exactly makes a finding that is like only those with the same words.
func exactly(what, why string) Finding {
	return Finding{What: what, Why: why, Tone: document.Caution, pattern: what + why}
}

// ofRebalances tells of a rebalancer that moved nothing, which no figure shows.
func (t *Teller) ofRebalances(workload int) []Finding {
	for _, event := range t.between(int32(workload), 0, t.run.Duration) {
		if event.Reason == trace.ScheduleKept && t.wasAskedToMove(event) {
			return []Finding{exactly("was not moved by the rebalancer at "+words.Duration(event.At), event.Detail)}
		}
	}
	return nil
}

func (t *Teller) ofSpells(workload int, state string, tone document.Tone, spells []figure.Spell) (findings []Finding) {
	lead := ""
	if len(spells) > spellsTold {
		var total time.Duration
		for _, spell := range spells {
			total += spell.Length()
		}
		lead = fmt.Sprintf("%d times, %s in all, the longest ", len(spells), words.Duration(total))
		spells = []figure.Spell{slices.MaxFunc(spells, func(a, b figure.Spell) int { return cmp.Compare(a.Length(), b.Length()) })}
	}
	for _, spell := range spells {
		what := fmt.Sprintf("was %s %sfor %s from %s", state, lead, words.Duration(spell.Length()), words.Duration(spell.From))
		if spell.Open {
			what = fmt.Sprintf("was %s %sfrom %s to the end (%s)", state, lead, words.Duration(spell.From), words.Duration(spell.Length()))
		}
		if spell.Fewest > 0 {
			what += fmt.Sprintf(", with as few as %d of %d pods", spell.Fewest, spell.Wanted)
		}
		clauses := []string{t.onset(workload, spell), t.obstacle(workload, spell), t.ending(workload, spell)}
		pattern := fmt.Sprint(state, spell.Open, spell.Fewest, spell.Wanted, lead != "", clauses[0], clauses[1], withoutTimes(clauses[2]))
		why := strings.Join(slices.DeleteFunc(clauses, func(c string) bool { return c == "" }), "; ")
		findings = append(findings, Finding{What: what, Why: why, Tone: tone, pattern: pattern, size: spell.Length().Seconds()})
	}
	return findings
}

func withoutTimes(text string) []string {
	return slices.DeleteFunc(strings.Fields(text), func(word string) bool { return word[0] >= '0' && word[0] <= '9' })
}

// onset says what began a spell.
func (t *Teller) onset(workload int, spell figure.Spell) string {
	w := &t.run.Workloads[workload]
	if spell.From == 0 {
		return ""
	}
	var failed, emptied, shrunk, other []string
	var cause trace.EventID
	for point := range series.Pods(w.Serving) {
		if point.At != spell.From {
			continue
		}
		cause = point.Cause
		had, has := series.At(series.Listed(w.Deployed), max(spell.From-together, 0)), series.At(series.Listed(w.Deployed), spell.From)
		for _, change := range point.Changes() {
			cluster := &t.run.Clusters[change.Cluster]
			before, _ := had.Of(change.Cluster)
			switch after, exists := has.Of(change.Cluster); {
			case change.After > change.Before:
			case series.ValueAt(cluster.State, spell.From) == trace.Failed:
				failed = append(failed, cluster.Name)
			case !exists:
				emptied = append(emptied, cluster.Name)
			case after < before:
				shrunk = append(shrunk, cluster.Name)
			default:
				other = append(other, cluster.Name)
			}
		}
	}
	switch step := t.rootStep(cause); {
	case len(failed) > 0:
		return words.List(failed, 3) + " failed"
	case len(emptied) > 0:
		return "its copy in " + words.List(emptied, 3) + " was deleted before other pods were ready"
	case len(shrunk) > 0:
		return "its copy in " + words.List(shrunk, 3) + " was scaled down before other pods were ready"
	case len(other) > 0 && step != nil:
		return fmt.Sprintf("its pods in %s stopped after “%s”", words.List(other, 3), step.Detail)
	case len(other) > 0:
		return "its pods in " + words.List(other, 3) + " stopped"
	case series.ValueAt(w.Replicas, spell.From-1) == 0:
		return "it was just starting"
	}
	return "more replicas were asked for"
}

// obstacle gives the most telling reason for which a spell did not end sooner.
func (t *Teller) obstacle(workload int, spell figure.Spell) string {
	from := spell.From
	if from == 0 {
		from = -1 << 62
	}
	var best *trace.Event
	clusters := outcome.ClustersOf(&t.run.Workloads[workload])
	for _, event := range slices.Concat(t.between(int32(workload), from, spell.To), t.between(trace.None, from, spell.To)) {
		concerned := event.Workload != trace.None || slices.Contains(clusters, event.Cluster)
		// These hold up an old copy or a count, and seldom the pods that are missing.
		aside := !spell.Open && slices.Index(obstacles, event.Reason) >= slices.Index(obstacles, trace.DispatchHeld)
		if t.obstructs(event) && concerned && !aside && (best == nil || slices.Index(obstacles, event.Reason) < slices.Index(obstacles, best.Reason)) {
			best = event
		}
	}
	if best == nil {
		return ""
	}
	return words.Event(t.run.Trace, best)
}

// ending says how a spell ended, and how its time divides between Karmada and the pods' start.
func (t *Teller) ending(workload int, spell figure.Spell) string {
	w := &t.run.Workloads[workload]
	if spell.Open {
		return t.inaction(w, spell)
	}
	gained := int32(trace.None)
	for at, change := range series.Differences(series.Pods(w.Serving)) {
		if at == spell.To && change.After > change.Before {
			gained = change.Cluster
			break
		}
	}
	if gained == trace.None {
		return "it ended when fewer replicas were wanted"
	}
	cluster := &t.run.Clusters[gained]
	sent := time.Duration(trace.None)
	for _, point := range series.Sum(series.Listed(w.Deployed), func(c int32) bool { return c == gained }) {
		if point.At > 0 && point.At >= spell.From-together && point.At <= spell.To {
			sent = point.At
		}
	}
	switch {
	case sent != trace.None && sent-spell.From > together:
		return fmt.Sprintf("Karmada took %s to send replicas to %s, and they took %s to start",
			words.Duration(sent-spell.From), cluster.Name, words.Duration(spell.To-sent))
	case sent != trace.None:
		return fmt.Sprintf("those in %s took %s to start", cluster.Name, words.Duration(spell.To-sent))
	case series.ValueAt(cluster.State, spell.From) == trace.Failed:
		return "it lasted until " + cluster.Name + " was back"
	}
	return "it lasted until the pods in " + cluster.Name + " were ready"
}

// inaction says of a spell that never ended whether Karmada did anything.
func (t *Teller) inaction(w *trace.Workload, spell figure.Spell) string {
	if spell.From == 0 || series.LastChange(series.Listed(w.Scheduled)) >= max(spell.From-together, 1) {
		return ""
	}
	return "Karmada did not move it"
}
