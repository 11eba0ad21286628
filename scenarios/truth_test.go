package scenarios_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func TestEveryTruthCaseHolds(t *testing.T) {
	files, err := filepath.Glob("../testdata/truth/*/scenario.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			checks, err := scenarios.Check(t.Context(), []string{file}, scenarios.CheckOptions{NoTrace: true, Seeds: 5})
			require.NoError(t, err)
			require.NoError(t, checks.Err())
			var report strings.Builder
			require.NoError(t, checks.Write(&report, reports.Table, reports.View{}))
			require.True(t, checks.OK(), report.String())
		})
	}
}
