package needschromium

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/scenarios"
)

func TestPreview(t *testing.T) {
	change := filepath.Join(t.TempDir(), "change.yaml")
	require.NoError(t, os.WriteFile(change, []byte(`
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement: {clusterAffinity: {clusterNames: [backup]}}
`), 0o600))
	preview, err := example(t, "failback").Preview(t.Context(), scenarios.PreviewOptions{Apply: []string{change}, Seeds: 3})
	require.NoError(t, err)
	tab := open(t, preview)
	assert.Equal(t, "This change will move web. Look out: web can go down.", tab.text("h1"))
	assert.Equal(t, []string{"web", "move", "primary=3", "backup=3"}, tab.texts(".card td"))
	assert.Contains(t, tab.text("main"), "has no serving pod for up to")
	tab.assertFitsPhoneAndGoesDark()
}

func TestWidePreview(t *testing.T) {
	preview, err := wide(t).Preview(t.Context(), scenarios.PreviewOptions{
		Apply: []string{"testdata/wide-next.yaml"}, Seeds: 2, Prune: true, Owns: []string{"Deployment/*-1?", "Deployment/*-stuck", "PropagationPolicy/stuck"},
	})
	require.NoError(t, err)
	tab := open(t, preview)
	assert.Equal(t, "This change will delete 11 objects and move 41 objects.", tab.texts("h1 .bad")[0])
	assert.Empty(t, tab.texts("h1 .good"))
	wills := tab.texts(".card td:nth-child(2)")
	require.Len(t, wills, 52, "a page holds them all")
	assert.Equal(t, []string{"delete", "move"}, wills[10:12], "deletions come first")
	assert.Contains(t, tab.texts(".labelled li div"), "is deleted from every cluster (every run)")
	assert.NotRegexp(t, `held back|matches no|\d more`, tab.text("main"))
	const same = " (unchanged: a=2 b=2 c=2 d=2 e=2 f=2)"
	assert.Contains(t, tab.text(".card td"), worker+"x-eight | move | g=2 h=2"+same+" | y1=2 z1=2"+same)
	tab.assertFitsPhoneAndGoesDark()
	assert.True(t, evaluate[bool](tab, `{ const frame = document.querySelector(".scroll"); frame.scrollWidth <= frame.clientWidth }`), "After is in view on a phone")
}

func TestDiff(t *testing.T) {
	const placement = "manifests.PropagationPolicy/moves.spec.placement"
	later := scenarios.Setting{Path: placement, Value: "{clusterAffinities: [{affinityName: home, clusterNames: [y1]}]}"}
	diff := func(settings ...scenarios.Setting) *tab {
		report, err := wide(t).Diff(t.Context(), wide(t, settings...), scenarios.DiffOptions{Disconnect: true, Lose: []string{"cluster=*1"}, Seeds: 3})
		require.NoError(t, err)
		return open(t, report)
	}
	tab := diff(later)
	assert.Equal(t, "New risk for "+worker+"y-moves.", tab.text("h1 .bad"))
	assert.Contains(t, tab.text("main > ul"), "on losing y1 cut off: evicted with no place to go")
	tab.assertFitsPhoneAndGoesDark()

	tab = diff(later, scenarios.Setting{Path: "waivers", Value: `[{workload: "*-moves", reason: agreed}]`})
	assert.Regexp(t, `^No new risk, but look out for the waived risk for 1 workload.*\. Known risk remains for 1 workload\.$`, tab.text("h1"))
	assert.Empty(t, tab.texts("h1 .good"))
}

func TestCheckOpensWithWhatFailed(t *testing.T) {
	browser(t)
	const examples = "../../../../scenarios/examples/"
	off := []scenarios.Setting{{Path: "karmada.flags.enable-no-execute-taint-eviction", Value: "false"}}
	checks, err := scenarios.Check(t.Context(), []string{examples + "suspend-to-zero.yaml", examples + "failback.yaml"}, scenarios.CheckOptions{NoTrace: true, Seeds: 1, Settings: off})
	require.NoError(t, err)
	tab := open(t, checks)
	assert.Regexp(t, `^Not passed: \S+failback.yaml\.$`, tab.text("h1 .bad"))
	assert.Contains(t, tab.text("h1"), "1 of 2 scenarios passed.")
	assert.Empty(t, tab.texts("h1 .good"))
	assert.Contains(t, tab.text("main > p:has(~ .card) .bad"), "expected", "the failures come before the table")
	tab.assertFitsPhoneAndGoesDark()
}
