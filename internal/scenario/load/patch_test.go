package load

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/scenario/source"
)

const settingsMap = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\ndata: {mode: slow} # for now\n"

func loadBeside(t *testing.T, scenario, manifest string, settings ...Setting) *Scenario {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("s.yaml", []byte("clusters: [{name: a}]\n"+scenario+"\n"), 0o600))
	require.NoError(t, os.WriteFile("m.yaml", []byte(manifest), 0o600))
	s, err := File(t.Context(), source.Host, "s.yaml", settings)
	require.NoError(t, err)
	return s
}

func TestAPatchEditsWhatItCanAndNamesTheRest(t *testing.T) {
	const inFlow = "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {mode: slow}}"
	for _, c := range []struct{ name, scenario, manifest, object, added, byHand string }{
		{"a file", "manifests: m.yaml", settingsMap, "c", "+data: {mode: fast} # for now\n", ""},
		{"a file from Windows", "manifests: m.yaml", "\ufeff" + strings.ReplaceAll(settingsMap, "\n", "\r\n"), "c", "+data: {mode: fast} # for now\r\n", ""},
		{"a List", "manifests: m.yaml", "apiVersion: v1\nkind: List\nitems:\n- " + inFlow + "\n", "c", "data: {mode: fast}}\n", ""},
		{"inline", "manifests: [" + inFlow + "]", "", "c", "data: {mode: fast}}]\n", ""},
		{"a copy", "manifests: [{count: 2, manifests: m.yaml}]", settingsMap, "c-2", "", "in ConfigMap/default/c-2 (m.yaml:1), set data.mode to fast, as it is a copy"},
		{"an anchor", "manifests: m.yaml", "apiVersion: v1\nkind: ConfigMap\ndata: &d {mode: slow}\nmetadata: {name: c, labels: *d}\n", "c", "", "through an anchor"},
		{"mixed line ends", "manifests: m.yaml", "# top\r\n" + settingsMap, "c", "", "one sort of line end"},
		{"overruled by set", "manifests: m.yaml\nset: {manifests.ConfigMap/c.data.mode: idle}", settingsMap, "c", "", "set or --set changes it already"},
	} {
		t.Run(c.name, func(t *testing.T) {
			setting := Setting{Path: "manifests.ConfigMap/" + c.object + ".data.mode", Value: "fast"}
			patch, err := loadBeside(t, c.scenario, c.manifest).Patch(t.Context(), []Setting{setting})
			require.NoError(t, err)
			if c.byHand == "" {
				assert.Contains(t, string(patch.Diff), c.added)
				assert.Empty(t, patch.ByHand)
				return
			}
			assert.Empty(t, patch.Diff)
			require.Len(t, patch.ByHand, 1)
			assert.Contains(t, patch.ByHand[0], c.byHand)
		})
	}
}

func TestAPatchPointsAtWhatSetsARenderedValue(t *testing.T) {
	const patches = `patches: [{target: {kind: ConfigMap}, patch: "- {op: replace, path: /data/mode, value: idle}"}]`
	const application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: c}\nspec:\n  source:\n    repoURL: https://example.com/r\n"
	files := map[string]string{
		"base/m.yaml":             settingsMap,
		"base/kustomization.yaml": "resources: [m.yaml]",
		"prod/kustomization.yaml": "resources: [../base]\n" + patches,
		"chart/Chart.yaml":        "{apiVersion: v2, name: c, version: 1.0.0}",
		"chart/values.yaml":       "pace: slow",
		"chart/templates/m.yaml":  strings.Replace(settingsMap, "{mode: slow} # for now", "\n  mode: {{ .Values.pace }}", 1),
		"prod.yaml":               "# Ours.\npace: idle",
		"argo.yaml":               "{kind: Note, value: idle}\n---\n" + application + "    path: base\n    kustomize: {" + patches + "}",
		"argo-chart.yaml":         application + "    path: chart\n    helm: {valuesObject: {pace: slow}}",
		"flux.yaml": "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: c}\nspec:\n  path: base\n" +
			"  sourceRef: {kind: GitRepository, name: flux-system}\n  " + patches,
	}
	for _, c := range []struct{ source, written, setter string }{
		{"{kustomize: base}", "base/m.yaml:4", ""},
		{"{kustomize: prod}", "base/m.yaml:4", "prod/kustomization.yaml:2"},
		{"{argocd: argo.yaml}", "base/m.yaml:4", "argo.yaml:10"},
		{"{flux: flux.yaml}", "base/m.yaml:4", "flux.yaml:7"},
		{"{helm: chart}", "chart/templates/m.yaml:5", "chart/values.yaml:1"},
		{"{helm: chart, values: prod.yaml}", "chart/templates/m.yaml:5", "prod.yaml:2"},
		{"{argocd: argo-chart.yaml}", "chart/templates/m.yaml:5", "argo-chart.yaml:8"},
	} {
		t.Run(c.source, func(t *testing.T) {
			if _, err := exec.LookPath("helm"); err != nil && strings.Contains(c.source, "chart") && os.Getenv("KARMASIM_REQUIRE_HELM") == "" {
				t.Skip("helm is not on the PATH")
			}
			t.Chdir(t.TempDir())
			for name, text := range files {
				require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
				require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
			}
			s, err := Bytes(t.Context(), "s.yaml", []byte("clusters: [{name: a}]\nmanifests: "+c.source), nil)
			require.NoError(t, err)
			patch, err := s.Patch(t.Context(), []Setting{{Path: "manifests.ConfigMap/c.data.mode", Value: "fast"}})
			require.NoError(t, err)
			want := "in ConfigMap/default/c (" + c.written + "), set data.mode to fast, as it is rendered from a source"
			if c.setter != "" {
				want += "; its present value seems to come from " + c.setter
			}
			assert.Equal(t, []string{want}, patch.ByHand)
			assert.Empty(t, patch.Diff)
		})
	}
}

func TestAPatchAddsAnObjectBesideALoneSource(t *testing.T) {
	const added = "{apiVersion: v1, kind: ConfigMap, metadata: {name: d}}"
	for _, manifests := range []string{" m.yaml", " {count: 1, manifests: m.yaml}", "\n  count: 1\n  manifests: m.yaml"} {
		patch, err := loadBeside(t, "manifests:"+manifests, settingsMap).Patch(t.Context(), []Setting{{Path: "manifests.-", Value: added}})
		require.NoError(t, err)
		assert.Empty(t, patch.ByHand)
		assert.Contains(t, string(patch.Diff), "{name: d}")
	}
}

func TestASavedScenarioPlaysTheSameAndHoldsNoSecret(t *testing.T) {
	manifest := settingsMap + "---\n{apiVersion: v1, kind: Secret, metadata: {name: db}}\n"
	settings := []Setting{{Path: "manifests.ConfigMap/c.data.mode", Value: "fast"}, {Path: "clusters.a.nodes.count", Value: "9"}}
	s := loadBeside(t, "manifests: m.yaml", manifest, settings...)
	require.NoError(t, os.Mkdir("out", 0o700))
	text, err := s.Saved(t.Context(), "out/s.yaml")
	require.NoError(t, err)
	again, err := Bytes(t.Context(), "out/s.yaml", text, nil)
	require.NoError(t, err)
	assert.Equal(t, s.WorldDigest(), again.WorldDigest())

	s = loadBeside(t, "manifests: m.yaml", manifest, Setting{Path: "manifests.Secret/db.stringData.password", Value: "hunter2"})
	text, err = s.Saved(t.Context(), "saved.yaml")
	require.NoError(t, err)
	assert.NotContains(t, string(text), "hunter2")
}
