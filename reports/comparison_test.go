package reports

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/model/trace"
)

// compareRecoveries makes two variants, whose recovery under each seed from 1 to 100 is given by a function.
func compareRecoveries(baseline, other func(seed int) float64) *Comparison {
	comparison := NewComparison(Part{}, "test", 1, []Variant{{Name: "baseline"}, {Name: "other"}})
	for seed := 100; seed > 0; seed-- {
		var results []*Result
		for _, of := range []func(int) float64{baseline, other} {
			run := &outcome.Run{Trace: &trace.Trace{Seed: uint64(seed)}}
			run.Figures.Totals.RecoverySeconds = of(seed)
			results = append(results, sealed.New[Result](run))
		}
		comparison.Add(results)
	}
	return comparison
}

func bySeed(seed int) float64 { return float64(seed) }

func writtenAs(t *testing.T, report Report, format Format) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, report.Write(&text, format, View{}))
	return text.String()
}

func TestStatisticsOfAKnownSample(t *testing.T) {
	variants := compareRecoveries(bySeed, func(seed int) float64 { return float64(min(seed, 90)) + 0.5 }).Variants()
	first, second := variants[0].Figures["recoverySeconds"], variants[1].Figures["recoverySeconds"]
	assert.Equal(t, []float64{50.5, 1, 5, 50, 95, 100}, []float64{float64(first.Mean), float64(first.Min), float64(first.P5), float64(first.P50), float64(first.P95), float64(first.Max)})
	// Student's interval is 44.7 to 56.3.
	assert.InDeltaSlice(t, []float64{44.7, 56.3}, first.CI95[:], 0.1)
	assert.EqualValues(t, 100, first.WorstSeed)
	assert.EqualValues(t, 90, second.WorstSeed, "the lowest among equals")
	assert.Equal(t, "unsupported", second.Difference.Verdict)
	assert.Len(t, first.Histogram, 20)
	assert.Equal(t, 5, first.Histogram[0].Count)
}

func TestPairingShowsAShiftThatIsSmallBesideTheSpread(t *testing.T) {
	comparison := compareRecoveries(bySeed, func(seed int) float64 { return float64(seed) + 0.25 })
	assert.Contains(t, writtenAs(t, comparison, Table), "worse +250ms")
}

func TestAnUnsupportedDifferenceIsMarked(t *testing.T) {
	comparison := compareRecoveries(func(seed int) float64 { return float64(60 * (seed / 98)) }, func(int) float64 { return 0 })
	assert.Regexp(t, `\nother +0% \(<3.6%\) +0s +0s to 2.2s +0s +0s +1 +~ \(-4.1s to 562ms\)\n`, writtenAs(t, comparison, Table))
	assert.Contains(t, writtenAs(t, comparison, Table), "~ marks a difference that 100 seeds cannot tell from chance")
}

func TestARunThatNeverRecoversIsNotAveragedAway(t *testing.T) {
	comparison := compareRecoveries(bySeed, func(seed int) float64 {
		if seed%10 == 7 {
			return math.Inf(1)
		}
		return float64(seed)
	})
	never := comparison.Variants()[1].Figures["recoverySeconds"]
	assert.InDelta(t, 0.1, never.NeverShare, 0)
	assert.EqualValues(t, 7, never.WorstSeed)
	assert.Equal(t, "worse", never.Difference.Verdict)
	assert.Contains(t, writtenAs(t, comparison, Table), "worse (never: +10 runs)")
	assert.Regexp(t, `"mean": null,\s+"ci95": null`, writtenAs(t, comparison, JSON))
	assert.Contains(t, writtenAs(t, comparison, CSV), "other,recoverySeconds,mean,\n")
	assert.Contains(t, writtenAs(t, comparison, SVG), ">never<")
}

func TestOneRunThatNeverRecoversHidesNoPriceAndSpoilsAGain(t *testing.T) {
	once := func(seed int) float64 {
		if seed == 7 {
			return math.Inf(1)
		}
		return 5
	}
	later := func(int) float64 { return 7 }
	assert.Contains(t, writtenAs(t, compareRecoveries(once, later), Table), "worse +2s")
	assert.Equal(t, "unsupported", compareRecoveries(later, once).Variants()[1].Figures["recoverySeconds"].Difference.Verdict)
}
