package load

import (
	"os"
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
