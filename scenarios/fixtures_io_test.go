package scenarios_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func parsed(t testing.TB, text string) *scenarios.Scenario {
	t.Helper()
	scenario, err := scenarios.Parse("test.yaml", []byte(text))
	require.NoError(t, err)
	return scenario
}

func saved(t *testing.T, name string, documents ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(documents, "\n---\n")), 0o600))
	return path
}

func rendered(t *testing.T, report reports.Report, format reports.Format) string {
	t.Helper()
	var text strings.Builder
	require.NoError(t, report.Write(&text, format, reports.View{}))
	return text.String()
}

func decoded[T any](t *testing.T, report reports.Report) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(rendered(t, report, reports.JSON)), &value))
	return value
}
