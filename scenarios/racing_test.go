package scenarios_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/model"
	"github.com/karmasim/karmasim/internal/scenario/load"
	"github.com/karmasim/karmasim/internal/scenario/source"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// variantRuns plays a variant of an example under some seeds. The empty name is the example as it stands.
func variantRuns(t *testing.T, example, variant string, seeds uint64) (runs []played) {
	t.Helper()
	loaded, err := load.File(t.Context(), source.Host, "examples/"+example+".yaml", nil)
	require.NoError(t, err)
	if variant != "" {
		i := slices.IndexFunc(loaded.Variants, func(v load.Variant) bool { return v.Name == variant })
		require.GreaterOrEqual(t, i, 0, variant)
		loaded, err = loaded.With(t.Context(), loaded.Variants[i])
		require.NoError(t, err)
	}
	for seed := range seeds {
		run, err := model.Run(t.Context(), loaded.World, model.Options{Seed: seed + 1, Events: true})
		require.NoError(t, err)
		runs = append(runs, played{run})
	}
	return runs
}

func shareOfRuns(runs []played, holds func(played) bool) float64 {
	count := 0
	for _, run := range runs {
		if holds(run) {
			count++
		}
	}
	return float64(count) / float64(len(runs))
}

func churned(run played) bool { return reports.New(run.Trace).Totals().Churn.Excess > 0 }

func TestTheRaceEmergesAndAWindowHidesItAtAPrice(t *testing.T) {
	assert.Greater(t, shareOfRuns(variantRuns(t, "race", "", 50), churned), 0.7)

	today, debounced := variantRuns(t, "debounce", "today", 50), variantRuns(t, "debounce", "2s", 50)
	assert.Greater(t, shareOfRuns(today, churned), 0.7)
	assert.Zero(t, shareOfRuns(debounced, churned))
	down := func(run played) float64 { return reports.New(run.Trace).Totals().DowntimeSeconds }
	assert.InDelta(t, 2, down(debounced[0])-down(today[0]), 0.2)
}

func TestOnlyArgoLeavesARolloutsOrderToChance(t *testing.T) {
	rolloutFirst := func(run played) bool { return run.details(trace.ObjectApplied)[0] == "Rollout/web" }
	assert.InDelta(t, 0.5, shareOfRuns(variantRuns(t, "race-rollout", "argocd", 100), rolloutFirst), 0.15)
	assert.InDelta(t, 1, shareOfRuns(variantRuns(t, "race-rollout", "flux", 20), rolloutFirst), 0)
	assert.Zero(t, shareOfRuns(variantRuns(t, "race-rollout", "helm", 20), rolloutFirst))
}

func TestTheDebounceDoesNotSaveASuspendedCluster(t *testing.T) {
	emptied := func(run played) bool { return run.deployedAt(time.Hour)[0] == 0 }
	assert.Greater(t, shareOfRuns(variantRuns(t, "suspend-to-zero", "today", 50), emptied), 0.4)
	assert.Greater(t, shareOfRuns(variantRuns(t, "suspend-to-zero", "debounced", 50), emptied), 0.4)
	assert.Zero(t, shareOfRuns(variantRuns(t, "suspend-to-zero", "policy-in-an-earlier-wave", 50), emptied))
}

func TestTheManagersRateLimitSetsTheGapOfALargeSync(t *testing.T) {
	run := variantRuns(t, "mass-sync", "debounced", 1)[0]

	applied, updated := run.eventsOf(trace.ObjectApplied, ""), run.eventsOf(trace.BindingUpdated, "")
	assert.Less(t, applied[len(applied)-1].At-applied[0].At, time.Second, "Argo CD has no rate limit")
	assert.Greater(t, updated[len(updated)-1].At-updated[0].At, 30*time.Second)
	assert.True(t, churned(run))
}

func TestWhichProcedureGoesStraight(t *testing.T) {
	arrived := func(run played) bool { return run.deployedAt(time.Hour) == [2]int32{0, 2} }
	for variant, want := range map[string]struct{ churned, arrived bool }{
		"one-sync":            {true, true},
		"policies-first":      {true, true},
		"suspended":           {true, true},
		"lazy-one-sync":       {false, false},
		"lazy-policies-first": {false, true},
	} {
		runs := variantRuns(t, "race-remedies", variant, 50)
		assert.Equal(t, want.churned, shareOfRuns(runs, churned) > 0, variant)
		assert.Equal(t, want.arrived, shareOfRuns(runs, arrived) == 1, variant)
	}
}
