package needschromium

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/outcome"
	"github.com/karmasim/karmasim/internal/report/sealed"
	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
	"github.com/karmasim/karmasim/scenarios"
)

func example(t *testing.T, name string, settings ...scenarios.Setting) *scenarios.Scenario {
	t.Helper()
	// Without a browser there is no use in playing it.
	browser(t)
	scenario, err := scenarios.Load("../../../../scenarios/examples/"+name+".yaml", settings...)
	require.NoError(t, err)
	return scenario
}

func TestCausesOfAPlayedRun(t *testing.T) {
	result, err := example(t, "failback").Run()
	require.NoError(t, err)
	tab := open(t, result)
	tab.click("#workloads button", "web")
	tab.waitFor(`document.querySelector("#name").textContent === "web"`)
	assert.Regexp(t, `primary fails.*not Ready.*evicted from primary.*scheduled to backup.*serving pods in backup rise from 0 to 3`, tab.text("#chain"))
	tab.assertFitsPhoneAndGoesDark()
}

func TestComparison(t *testing.T) {
	// The second variant is evicted 10 s sooner, and pays with a detour. The first is slow under seed 7.
	comparison := study.NewComparison(markup, 1, []reports.Variant{{Name: "today", Command: "sim run a.yaml"}, {Name: "<b>hasty", Command: "sim run b.yaml"}})
	for seed := uint64(1); seed <= 20; seed++ {
		today, hasty := tracetest.Failover(), tracetest.Failover()
		if today.Seed, hasty.Seed = seed, seed; seed == 7 {
			today.Workloads[0] = tracetest.Moved("web", 0, 1, 81.2)
		}
		hasty.Workloads[0] = tracetest.Moved("web", 0, 1, 51.2)
		hasty.Workloads[0].Deployed = append(hasty.Workloads[0].Deployed, tracetest.Set(100, 1, 4), tracetest.Set(101, 1, 2))
		baseline := outcome.Measure(today)
		comparison.Add(0, baseline, &baseline.Figures.Totals)
		comparison.Add(1, outcome.Measure(hasty), &baseline.Figures.Totals)
	}
	tab := open(t, sealed.New[reports.Comparison](comparison))
	assert.Contains(t, tab.text("h1"), markup)
	const down = ".figure:nth-of-type(2) "
	assert.Contains(t, tab.text(down+"h2"), "downtimeSeconds")
	assert.Equal(t, []string{"19 runs: 46.3s", "1 run: 1m6s", "20 runs: 36.3s"}, tab.texts(down+"g:has(rect)"))
	assert.Equal(t, "sim run a.yaml --seed 7", tab.text(down+"code"))
	usual, _ := tab.spot(down+"g:has(rect)", "46.3s", 0.5)
	slow, _ := tab.spot(down+"g:has(rect)", "1m6s", 0.5)
	fast, _ := tab.spot(down+"g:has(rect)", "36.3s", 0.5)
	assert.InDelta(t, 2, (slow-usual)/(usual-fast), 0.01, "the variants share an axis")

	const plot = ".trade-off:first-of-type "
	assert.Equal(t, "↑ gain in downtimeSeconds | price in churn.excess →", tab.text(plot+".title"))
	assert.Equal(t, "today | <b>hasty", tab.text(plot+".name"))
	assert.True(t, evaluate[bool](tab, `{
		const [today, hasty] = [...document.querySelectorAll("`+plot+`circle")].map(dot => dot.getBoundingClientRect());
		hasty.left > today.right && hasty.bottom < today.top;
	}`), "a gain is up, and a price to the right")

	tab.tabTo(down + "button")
	tab.press(kb.Enter)
	assert.Equal(t, "sim run a.yaml --seed 7", strings.TrimSpace(evaluate[string](tab, "getSelection().toString()")))
	tab.assertFitsPhoneAndGoesDark()
}

func TestDrill(t *testing.T) {
	drill, err := example(t, "failback").Drill(t.Context(), scenarios.DrillOptions{})
	require.NoError(t, err)
	tab := open(t, drill)
	assert.Contains(t, tab.text("h1"), "Every workload recovers from 2 losses. The slowest is ledger")
	assert.Regexp(t, `^10m\d+s down$`, tab.text("td.heat-4"))
	assert.Len(t, tab.texts("td.heat-1"), 2)
	assert.Contains(t, tab.text("#cell h3"), "ledger, on losing primary", "the worst cell is picked")
	assert.Regexp(t, `^sim explain .* --workload ledger$`, tab.text("#cell code"))

	tab.tabTo("#heat td")
	tab.press(kb.ArrowRight)
	assert.Equal(t, "ledger, on losing backup: -", tab.text("#cell h3"))
	tab.click("#search", "")
	tab.press("api")
	assert.Equal(t, "api", tab.text("#heat tbody th"))
	tab.click("#heat tr:not([hidden]) td", "down")
	assert.Equal(t, "Pods serving: 0 at the worst, and 4 of 4 at the end.", tab.text("#cell li"))
	tab.assertFitsPhoneAndGoesDark()
}

func TestDrillSaysWhyNever(t *testing.T) {
	scenario := example(t, "failback", scenarios.Setting{Path: "karmada.flags.enable-no-execute-taint-eviction", Value: "false"})
	drill, err := scenario.Drill(t.Context(), scenarios.DrillOptions{})
	require.NoError(t, err)
	tab := open(t, drill)
	assert.Len(t, tab.texts("td.never"), 3)
	tab.click("td.never", "0/4")
	assert.Equal(t, "api, on losing primary: never (0/4)", tab.text("#cell h3"))
	assert.Contains(t, tab.text("#cell li"), "enable-no-execute-taint-eviction")
	assert.Contains(t, tab.text("main > h2 ~ ul"), "enable-no-execute-taint-eviction", "the reasons follow the map")
}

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

func TestExploration(t *testing.T) {
	scenario := example(t, "race", scenarios.Setting{Path: "debounce", Value: "2s"})
	found, err := scenario.Explore(t.Context(), scenarios.ExploreOptions{})
	require.NoError(t, err)
	tab := open(t, found)
	assert.Contains(t, tab.text("h1"), "race: broken by")
	assert.Contains(t, tab.text("main > .bullets"), "is held up for")
	assert.Contains(t, tab.text(".command code"), "--replay race.replay.json")
	assert.Regexp(t, ` from \d\.\d+s$`, tab.text("#window"), "the chart opens on the failure")
	tab.hover(0.01)
	assert.Contains(t, tab.texts("#readout div"), "member1 2")
	tab.click("#events button", "copy in member2 scaled")
	assert.Contains(t, tab.texts("#chain button")[0], "kubectl applies")
	tab.assertFitsPhoneAndGoesDark()
}

func TestExplorationThatFoundNothing(t *testing.T) {
	search := study.Search{Scenario: "calm", Tries: 9, Seeds: 1, Warnings: []trace.Warning{{Code: "a-trap", Message: "mind it"}}}
	tab := open(t, sealed.New[reports.Exploration](study.NewExploration(search)))
	assert.Equal(t, "calm: nothing broke in 9 tries", tab.text("h1"))
	assert.Equal(t, "a-trap mind it", tab.text("#warnings li"))
}
