package scenarios_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

// loadStudy takes settings as PATH=VALUE.
func loadStudy(t testing.TB, name string, settings ...string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.Load("../testdata/studies/" + name + ".yaml")
	require.NoError(t, err)
	for _, setting := range settings {
		path, value, _ := strings.Cut(setting, "=")
		scenario, err = scenario.Set(path, value)
		require.NoError(t, err)
	}
	return scenario
}

func TestOnlyAWindowLongerThanTheGapHidesTheRace(t *testing.T) {
	race := loadStudy(t, "race", "timeline.0.apply.gap=200ms")
	comparison, err := race.Compare(t.Context(), scenarios.CompareOptions{Vary: []string{"debounce=0s,50ms,2s"}, Seeds: 100})
	require.NoError(t, err)
	variants := comparison.Variants()
	require.Len(t, variants, 3)
	assert.Greater(t, variants[0].Figures["churn.excess"].NonZeroShare, 0.95)
	assert.Greater(t, variants[1].Figures["churn.excess"].NonZeroShare, 0.95)
	assert.Less(t, variants[2].Figures["churn.excess"].NonZeroShare, 0.05)
	assert.Equal(t, "better", variants[2].Figures["churn.excess"].Difference.Verdict)

	for _, variant := range variants {
		scenario, err := race.Set("debounce", variant.Set["karmada.proposals.bindingUpdateDebounce"])
		require.NoError(t, err)
		for name, of := range map[string]func(reports.Figures) float64{
			"churn.excess":    func(f reports.Figures) float64 { return float64(f.Churn.Excess) },
			"degradedSeconds": func(f reports.Figures) float64 { return f.DegradedSeconds },
			"minServing":      func(f reports.Figures) float64 { return float64(f.MinServing) },
		} {
			result, err := scenario.WithSeed(variant.Figures[name].WorstSeed).Run()
			require.NoError(t, err)
			assert.InDelta(t, float64(variant.Figures[name].Worst), of(result.Totals()), 0, "%s of %s", name, variant.Name)
		}
	}
}

func TestTheDebounceExampleShowsItsPriceBesideItsGain(t *testing.T) {
	scenario, err := scenarios.Load("examples/debounce.yaml")
	require.NoError(t, err)
	comparison, err := scenario.Compare(t.Context(), scenarios.CompareOptions{Vary: []string{"debounce=0s,2s"}, Seeds: 30})
	require.NoError(t, err)
	figures := comparison.Variants()[1].Figures
	assert.Equal(t, "better", figures["churn.excess"].Difference.Verdict)
	assert.Equal(t, "worse", figures["downtimeSeconds"].Difference.Verdict)
	assert.InDelta(t, 2, float64(figures["downtimeSeconds"].Difference.Mean), 0.1)
	assert.Regexp(t, `(?s)gain \(95% interval\) +price \(95% interval\)\n.*down \+2s.*excess churn -`, rendered(t, comparison, reports.Table))
}

func TestVariantsShareTheirLuck(t *testing.T) {
	comparison, err := loadStudy(t, "race").Compare(t.Context(), scenarios.CompareOptions{Vary: []string{"clusters.member1.region=east,west"}, Seeds: 30})
	require.NoError(t, err)
	second := comparison.Variants()[1]
	assert.Less(t, second.Figures["strandedSeconds"].Min, second.Figures["strandedSeconds"].Max)
	for name, figure := range second.Figures {
		assert.Equal(t, "same", figure.Difference.Verdict, name)
	}
}

func TestAComparisonIsTheSameAtAnyParallelism(t *testing.T) {
	race := loadStudy(t, "race", "expect=[{churn: {excess: 0}}]")
	compare := func(parallel int) *reports.Comparison {
		comparison, err := race.Compare(t.Context(), scenarios.CompareOptions{
			Vary: []string{"debounce=0s,50ms", "clusters.member2.podStartup=5s,2m"}, Seeds: 12, Batch: scenarios.Batch{Parallel: parallel},
		})
		require.NoError(t, err)
		return comparison
	}
	one, few, many := compare(1), compare(3), compare(32)
	require.Len(t, one.Variants(), 4)
	for _, format := range one.Formats() {
		assert.Equal(t, rendered(t, one, format), rendered(t, few, format), format)
		assert.Equal(t, rendered(t, one, format), rendered(t, many, format), format)
	}
}

func ExampleScenario_Compare() {
	scenario, err := scenarios.Load("examples/race.yaml", scenarios.Setting{Path: "timeline.0.apply.gap", Value: "200ms"})
	if err != nil {
		fmt.Println(err)
		return
	}
	comparison, err := scenario.Compare(context.Background(), scenarios.CompareOptions{Vary: []string{"debounce=0s,2s"}, Seeds: 20})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, variant := range comparison.Variants() {
		fmt.Printf("%s: excess churn in %.0f%% of runs\n", variant.Name, 100*variant.Figures["churn.excess"].NonZeroShare)
	}
	// Output:
	// debounce=0s: excess churn in 100% of runs
	// debounce=2s: excess churn in 0% of runs
}

// BenchmarkCompare plays a two-cluster race of one minute. Run it with -cpu 1,2.
func BenchmarkCompare(b *testing.B) {
	race, err := scenarios.Load("examples/race.yaml")
	require.NoError(b, err)
	b.ReportAllocs()
	b.ResetTimer()
	comparison, err := race.Compare(b.Context(), scenarios.CompareOptions{Seeds: b.N})
	b.StopTimer()
	require.NoError(b, err)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "runs/s")

	// Twice, as pooled objects outlive one collection.
	runtime.GC()
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "MiB-kept")
	runtime.KeepAlive(comparison)
}
