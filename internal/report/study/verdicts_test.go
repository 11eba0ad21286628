package study

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/karmasim/karmasim/internal/report/document"
	"github.com/karmasim/karmasim/internal/report/figure"
	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/tally"
	"github.com/karmasim/karmasim/model/trace"
)

func recovering(down, recovery float64) Impact {
	return Impact{Workload: "web", Outcome: Recovers, DowntimeSeconds: &down, RecoverySeconds: &recovery}
}

func TestTheWorstSeedIsOneWithAnOutage(t *testing.T) {
	var trial Trial
	for _, impact := range []Impact{recovering(0, 90), recovering(5, 40), recovering(0, 95)} {
		trial.absorb([]Impact{impact})
	}
	assert.Equal(t, "5s down, 40s recovery", trial.Impacts[0].Label())
}

func TestAVerdictIsGoodOnlyIfNothingQualifiesIt(t *testing.T) {
	drill := func(impact Impact, objectives ...Objective) document.Paragraph {
		m := Matrix{Workloads: []Workload{{Workload: "web", Name: "web"}}, Losses: []Trial{{Impacts: []Impact{impact}}}, Objectives: objectives}
		return m.Verdict()
	}
	moved := Impact{Workload: "web", Outcome: Moved, DowntimeSeconds: new(0.0), RecoverySeconds: new(0.0)}
	stranded, unplaced := moved, moved
	stranded.Stranded, unplaced.Outcome = true, Unplaced
	preview := func(plain bool, ending Ending) *PreviewSummary {
		return &PreviewSummary{Effects: []*Effect{{Name: "web", Plain: plain, Endings: []Ending{ending}}}}
	}
	isGood := func(span document.Span) bool { return span.Tone == document.Good }
	for _, verdict := range []document.Paragraph{
		drill(moved), drill(recovering(0, 30)), drill(recovering(5, 30), Objective{OK: true}),
		new(PreviewSummary).Verdict(), preview(false, Ending{Actions: []string{Restart}}).Verdict(), (&DiffSummary{OK: true}).Headline(),
	} {
		assert.True(t, slices.ContainsFunc(verdict, isGood), verdict.String())
	}
	for says, verdict := range map[string]document.Paragraph{
		"old pods run on":        drill(stranded),
		"with an outage":         drill(recovering(5, 30)),
		"No place":               drill(unplaced, Objective{OK: true}),
		"Some runs miss up":      drill(moved, Objective{Name: "up", OK: true, Excused: []Case{{}}}),
		"lose every pod":         preview(false, Ending{Actions: []string{Delete}}).Verdict(),
		"will delete web":        preview(true, Ending{Actions: []string{Delete}}).Verdict(),
		"held back":              preview(false, Ending{Actions: []string{Hold}, Why: []string{"it is suspended"}}).Verdict(),
		"prunes ClusterTaint":    (&PreviewSummary{Change: Change{Pruned: []string{"ClusterTaintPolicy/down"}}}).Verdict(),
		"breaks 1 expectation":   (&PreviewSummary{Expectations: []tally.Expectation{{}}}).Verdict(),
		"may be worse off":       (&DiffSummary{OK: true, Unsure: []Risk{{}}}).Verdict(),
		"1 new warning":          (&DiffSummary{OK: true, Warnings: []trace.Warning{{}}}).Verdict(),
		"what the change itself": (&DiffSummary{OK: true, Preview: preview(false, Ending{Short: true})}).Verdict(),
	} {
		assert.Contains(t, verdict.String(), says)
		assert.False(t, slices.ContainsFunc(verdict, isGood), verdict.String())
	}
}

func TestAShortPlacementKeepsWhatChanges(t *testing.T) {
	before := map[string]int32{"a": 1, "b": 1, "c": 1, "d": 1, "e": 1, "f": 1, "g": 1, "h": 1}
	after := maps.Clone(before)
	delete(after, "h")
	after["g"] = 2
	var effect Effect
	assert.Equal(t, "g=1 h=1 (6 clusters unchanged)", effect.placement(before, after, brief.clusters))
	assert.Equal(t, "g=2 (6 clusters unchanged)", effect.placement(after, before, brief.clusters))
	assert.Equal(t, "a=1 b=1 c=1 d=1 e=1 f=1 +2", effect.placement(before, nil, brief.clusters))
}

func TestARareOutageIsAPrice(t *testing.T) {
	comparison := NewComparison("rare", 0, []Variant{{Name: "a"}, {Name: "b"}})
	for seed := range uint64(50) {
		baseline, other := &outcome.Run{Trace: &trace.Trace{Seed: seed}}, &outcome.Run{Trace: &trace.Trace{Seed: seed}}
		if seed == 7 {
			other.Figures.Totals = figure.Set{DowntimeSeconds: 60}
		}
		comparison.Add(0, baseline, &baseline.Figures.Totals)
		comparison.Add(1, other, &baseline.Figures.Totals)
	}
	summary := comparison.Summarise()
	varying, _ := summary.Groups()
	assert.Equal(t, "~ down in 1 of 50 runs", summary.GainsAndPrices(varying).Rows[0][2].Text)
}
