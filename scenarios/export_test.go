package scenarios_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

// editedExport copies testdata/export with pieces of its text replaced, each at its first place.
func editedExport(t *testing.T, edits []string) string {
	t.Helper()
	folder, made := t.TempDir(), 0
	for _, name := range []string{"clusters.yaml", "objects.yaml"} {
		data, err := os.ReadFile(filepath.Join("..", "testdata", "export", name))
		require.NoError(t, err)
		text := string(data)
		for edit := range slices.Chunk(edits, 2) {
			if strings.Contains(text, edit[0]) {
				text, made = strings.Replace(text, edit[0], edit[1], 1), made+2
			}
		}
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	require.Len(t, edits, made, "an edit does not fit")
	return folder
}

func fromExport(t *testing.T, settings ...scenarios.Setting) *scenarios.Scenario {
	t.Helper()
	text, _, err := scenarios.Init([]string{"../testdata/export"}, "")
	require.NoError(t, err)
	scenario, err := scenarios.Parse("production.yaml", text, settings...)
	require.NoError(t, err)
	return scenario
}

func TestAnExportIsScheduledByItsOwnCapacity(t *testing.T) {
	schedule, err := scenarios.Schedule([]string{editedExport(t, []string{
		"        cpu: \"1\"\n    replicas: 15\n", "        cpu: \"1\"\n    replicas: 27\n",
	})}, scenarios.ScheduleOptions{})
	require.NoError(t, err)
	want := map[string]int32{}
	for _, share := range schedule.Bindings[0].After {
		want[share.Cluster] = share.Replicas
	}
	require.Equal(t, "Success", schedule.Bindings[0].Reason)
	scale := scenarios.Setting{Path: "timeline", Value: "[{at: 30s, scale: {workload: catalog, replicas: 27}}]"}
	result, err := fromExport(t, scale, scenarios.Setting{Path: "duration", Value: "20m"}).Run()
	require.NoError(t, err)
	assert.Equal(t, want, played{result.Trace()}.shares("catalog"))
}

func TestAPreviewOfAnExportsOwnManifestsShowsNothing(t *testing.T) {
	const folder = "../testdata/export-unfinished/"
	scenario, err := scenarios.Parse("production.yaml", []byte("manifests: ["+folder+"export.yaml]"))
	require.NoError(t, err)
	for _, tool := range []string{"kubectl", "argocd"} {
		preview, err := scenario.Preview(t.Context(), scenarios.PreviewOptions{Apply: []string{folder + "manifests.yaml"}, Tool: tool, Seeds: 2})
		require.NoError(t, err)
		shown := decoded[struct {
			Added, Changed []string
			Unchanged      int
			Effects        []effect
		}](t, preview)
		assert.Empty(t, shown.Added, tool)
		assert.Empty(t, shown.Changed, tool)
		assert.Equal(t, 18, shown.Unchanged, tool)
		assert.Empty(t, shown.Effects, tool)
	}
}
