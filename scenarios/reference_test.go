package scenarios_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/karmasim/karmasim/scenarios"
)

// The loader's own tests show what each example compiles to. This one shows that the model plays all their steps.
func TestTheReferencesTimelinesArePlayed(t *testing.T) {
	page, err := os.ReadFile("../docs/scenarios.md")
	require.NoError(t, err)
	var app struct{ Manifests yaml.Node }
	require.NoError(t, yaml.Unmarshal([]byte(shortOutage), &app))
	manifests, err := yaml.Marshal(&app.Manifests)
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(page, -1)
	files := fstest.MapFS{
		"s.yaml":        {Data: blocks[0][1]},
		"apps/web.yaml": {Data: []byte(strings.ReplaceAll(string(manifests), "[member1]", "[member1, member2]"))},
		"next/web.yaml": {Data: manifests},
		"day.csv":       {Data: []byte("time,cpu\n0,1\n")},
	}
	timelines := 0
	for _, block := range blocks {
		timeline, ok := strings.CutPrefix(string(block[1]), "timeline:")
		if !ok {
			continue
		}
		scenario, err := scenarios.LoadFS(files, "s.yaml", scenarios.Setting{Path: "timeline", Value: timeline})
		require.NoError(t, err)
		result, err := scenario.Run()
		require.NoError(t, err)
		for _, warning := range result.Trace().Warnings {
			assert.NotEqual(t, "step-not-played", warning.Code, warning.Message)
		}
		assert.GreaterOrEqual(t, len(result.Trace().Steps), strings.Count(timeline, "\n  - "), timeline)
		timelines++
	}
	assert.Equal(t, 6, timelines)
}
