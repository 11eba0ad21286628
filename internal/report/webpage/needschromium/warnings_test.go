package needschromium

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func TestWarningsNameFilesFromTheScenario(t *testing.T) {
	browser(t)
	folder := filepath.Join(t.TempDir(), "my fleet")
	write := func(name, text string) string {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: web}]}}}}`
	// No policy claims web, of which a warning tells.
	manifest := write("apps/web.yaml", web)
	const fleet = "{duration: 1m, clusters: [{name: a}, {name: b}], expect: [{maxDeployed: 0}], objectives: [{name: up, workload: web, lose: [cluster], downtimeSeconds: 0}], manifests: apps}"
	scenario, err := scenarios.Load(write("fleet.yaml", fleet))
	require.NoError(t, err)
	want := filepath.Join("apps", "web.yaml") + ":1: "

	result, err := scenario.Run()
	require.NoError(t, err)
	assert.Contains(t, open(t, result).text("#warnings"), " "+want)

	// The other pages write their warnings by the same code, and only have to know the scenario's file.
	ctx := t.Context()
	for name, study := range map[string]func() (reports.Report, error){
		"compare": func() (reports.Report, error) { return scenario.Compare(ctx, scenarios.CompareOptions{Seeds: 1}) },
		"drill":   func() (reports.Report, error) { return scenario.Drill(ctx, scenarios.DrillOptions{}) },
		"advise":  func() (reports.Report, error) { return scenario.Advise(ctx, scenarios.AdviseOptions{}) },
		"explore": func() (reports.Report, error) { return scenario.Explore(ctx, scenarios.ExploreOptions{Tries: 1}) },
		"preview": func() (reports.Report, error) {
			return scenario.Preview(ctx, scenarios.PreviewOptions{Apply: []string{manifest}, Seeds: 1})
		},
		"check": func() (reports.Report, error) {
			return scenarios.Check(ctx, []string{filepath.Join(folder, "fleet.yaml")}, scenarios.CheckOptions{})
		},
		"diff": func() (reports.Report, error) {
			before, err := scenario.Set("manifests", "["+strings.ReplaceAll(web, "name: web}", "name: old}")+"]")
			require.NoError(t, err)
			return before.Diff(ctx, scenario, scenarios.DiffOptions{})
		},
	} {
		report, err := study()
		require.NoError(t, err, name)
		var page bytes.Buffer
		require.NoError(t, report.Write(&page, reports.HTML, reports.View{}))
		assert.True(t, regexp.MustCompile(`[> ]`+regexp.QuoteMeta(want)).Match(page.Bytes()), name)
	}
}
