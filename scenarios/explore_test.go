package scenarios_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/testsize"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

const strictRule = "karmada.proposals.freshStatusEviction=true"

type explored struct {
	Points, PointsAlone int
	Failure             *struct {
		Broken []reports.Verdict
		Delays []struct{ Seconds float64 }
		Story  []struct{ Reason, Text string }
	}
}

func explore(t *testing.T, scenario *scenarios.Scenario, options scenarios.ExploreOptions) (*reports.Exploration, explored) {
	t.Helper()
	exploration, err := scenario.Explore(t.Context(), options)
	require.NoError(t, err)
	var outcome explored
	require.NoError(t, json.Unmarshal([]byte(rendered(t, exploration, reports.JSON)), &outcome))
	return exploration, outcome
}

func replay(t *testing.T, scenario *scenarios.Scenario, content string) (*reports.Result, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "replay.json")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return scenario.Replay(path)
}

func TestExploreBreaksATwoSecondDebounce(t *testing.T) {
	for _, expect := range []string{"[{churn: {excess: 0}}]", "null"} {
		race := loadStudy(t, "race", "debounce=2s", "expect="+expect)
		exploration, outcome := explore(t, race, scenarios.ExploreOptions{})
		require.NotNil(t, outcome.Failure, expect)
		assert.Contains(t, outcome.Failure.Broken[0].Expect, "churn.excess")
		require.Len(t, outcome.Failure.Delays, 1)
		assert.InDelta(t, 2, outcome.Failure.Delays[0].Seconds, 0.3, "the delay shrinks from 5s to about the window")

		result, err := replay(t, race, string(exploration.Replay()))
		require.NoError(t, err)
		assert.Equal(t, outcome.Failure.Broken[0].Actual, result.Verdicts()[0].Actual)
		assert.False(t, result.OK())

		length := time.Duration(outcome.Failure.Delays[0].Seconds * 1e9).Round(time.Millisecond)
		result, err = replay(t, race, strings.Replace(string(exploration.Replay()), length.String(), (length-time.Millisecond).String(), 1))
		require.NoError(t, err)
		assert.True(t, result.OK(), "a shorter delay must be harmless")
	}
}

func TestExploreKeepsWithinItsBounds(t *testing.T) {
	race := loadStudy(t, "race", "debounce=2s", "explore={maxDelay: 100ms, delays: 2, tries: 100}")
	_, outcome := explore(t, race, scenarios.ExploreOptions{})
	assert.Nil(t, outcome.Failure)

	_, outcome = explore(t, race, scenarios.ExploreOptions{MaxDelay: 3 * time.Second, Sorts: []string{"worker"}, Tries: 400})
	require.NotNil(t, outcome.Failure)
	assert.Contains(t, fmt.Sprint(outcome.Failure.Story), "a pass of")
}

func TestExploreCombinesDelaysThatAreHarmlessAlone(t *testing.T) {
	race := loadStudy(t, "race", "debounce=2s")
	alone, _ := explore(t, race, scenarios.ExploreOptions{MaxDelay: 1200 * time.Millisecond, Delays: 1, Seeds: 1, Tries: 250})
	assert.True(t, alone.OK())

	options := scenarios.ExploreOptions{MaxDelay: 1200 * time.Millisecond, Seeds: 1}
	together, outcome := explore(t, race, options)
	require.NotNil(t, outcome.Failure)
	assert.Len(t, outcome.Failure.Delays, 2)

	options.Parallel = 7
	again, _ := explore(t, race, options)
	assert.Equal(t, rendered(t, together, reports.JSON), rendered(t, again, reports.JSON))
}

func TestExploreFindsTheEarlyEviction(t *testing.T) {
	// A debounce hides it from ordinary seeds, so that only a delay shows it.
	for debounce, delays := range map[string]int{"0s": 0, "2s": 1} {
		_, outcome := explore(t, loadStudy(t, "drain-to-healthy", "debounce="+debounce), scenarios.ExploreOptions{})
		require.NotNil(t, outcome.Failure, debounce)
		assert.Len(t, outcome.Failure.Delays, delays)
		assert.Contains(t, fmt.Sprint(outcome.Failure.Story), "stale Healthy for member2, from before the rescheduling; it serves 2 of 4")
	}
}

func TestExploreRaisesNoFalseAlarm(t *testing.T) {
	dies := "timeline=[{at: 10s, fail: member1}, {at: 10s, taint: {cluster: member1, key: down, effect: NoExecute}}]"
	// 0 stands for the default, which tries each point.
	many := testsize.Pick(150, 0)
	for name, c := range map[string]struct {
		scenario *scenarios.Scenario
		tries    int
	}{
		"the target is new":            {loadStudy(t, "drain-to-new"), many},
		"the strict rule":              {loadStudy(t, "drain-to-healthy", strictRule), many},
		"downtime that is only longer": {loadStudy(t, "drain-to-new", "expect=null", dies), 150},
		"work pushed past the end":     {loadStudy(t, "drain-to-new", "expect=null", "duration=16s"), 150},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			exploration, outcome := explore(t, c.scenario, scenarios.ExploreOptions{Tries: c.tries})
			text := rendered(t, exploration, reports.Table)
			assert.True(t, exploration.OK(), text)
			assert.Contains(t, text, "no proof")
			assert.Positive(t, outcome.PointsAlone)
			if c.tries == 0 {
				assert.Equal(t, outcome.Points, outcome.PointsAlone, "the default bounds try each point")
			}
		})
	}
}

func TestAReplayIsForOneScenario(t *testing.T) {
	exploration, _ := explore(t, loadStudy(t, "race", "debounce=2s"), scenarios.ExploreOptions{})
	saved := string(exploration.Replay())
	for name, same := range map[string]*scenarios.Scenario{
		"it brings its own settings":   loadStudy(t, "race"),
		"expectations change no event": loadStudy(t, "race", "debounce=2s", "name=other", "expect=[{churn: {excess: 0}}]"),
	} {
		result, err := replay(t, same, saved)
		require.NoError(t, err, name)
		assert.False(t, result.OK(), name)
	}
	for _, other := range []*scenarios.Scenario{
		loadStudy(t, "drain-to-new"), loadStudy(t, "race", "debounce=3s"), loadStudy(t, "race", "debounce=2s", "manifests.Deployment/web.spec.replicas=6"),
	} {
		_, err := replay(t, other, saved)
		require.ErrorContains(t, err, "replay of another scenario")
	}
	_, err := replay(t, loadStudy(t, "race"), strings.Replace(saved, `"index": `, `"index": 99`, 1))
	assert.ErrorContains(t, err, "never comes to one of its delays")
}
