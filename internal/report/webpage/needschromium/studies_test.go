package needschromium

import (
	"fmt"
	"os/exec"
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

// wide has 53 workloads in 11 clusters.
func wide(t *testing.T, settings ...scenarios.Setting) *scenarios.Scenario {
	t.Helper()
	browser(t)
	scenario, err := scenarios.Load("testdata/wide.yaml", settings...)
	require.NoError(t, err)
	return scenario
}

// worker starts the name of each workload of wide.
const worker = "payments-platform-settlement-worker-"

// runInShell runs a page's command, and gives what a shell hands to sim.
func runInShell(t *testing.T, command string) (arguments []string, input string) {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	out, err := exec.CommandContext(t.Context(), "sh", "-c", `sim() { printf '%s\n' "$@"; cat; }; `+command).Output()
	require.NoError(t, err)
	lines := strings.Split(string(out), "\n")
	return lines[:len(lines)-1], lines[len(lines)-1]
}

// resizeNow returns once the page has its new size.
func (tab *tab) resizeNow(width, height int64) {
	tab.t.Helper()
	tab.resize(width, height)
	tab.waitFor(fmt.Sprintf("innerWidth === %d && innerHeight === %d", width, height))
}

// uncovered reports whether an element is on the screen from corner to corner, with nothing over it.
func (tab *tab) uncovered(selector string) bool {
	tab.t.Helper()
	return evaluate[bool](tab, fmt.Sprintf(`{
		const element = document.querySelector(%q), box = element.getBoundingClientRect();
		[[box.left + 4, box.top + 4], [box.right - 4, box.bottom - 4]].every(([x, y]) => element.contains(document.elementFromPoint(x, y)));
	}`, selector))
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

func TestExploration(t *testing.T) {
	scenario := example(t, "race", scenarios.Setting{Path: "debounce", Value: "2s"})
	found, err := scenario.Explore(t.Context(), scenarios.ExploreOptions{})
	require.NoError(t, err)
	found.ReplayPath = filepath.Join(t.TempDir(), "race.replay.json")
	tab := open(t, found)
	assert.Contains(t, tab.text("h1 .bad"), "race: broken by")
	assert.Contains(t, tab.text("main > .bullets"), "is held up for")
	assert.Regexp(t, ` from \d\.\d+s$`, tab.text("#window"), "the chart opens on the failure")
	assert.Equal(t, "Deployed", tab.text("#stacks [aria-pressed=true]"), "the count that shows a detour")
	assert.Contains(t, tab.text(`#chain [aria-current="true"]`), "copy in member2 scaled", "the chain opens on the break")
	tab.hover(0.01)
	assert.Contains(t, tab.texts("#readout div"), "member1 2")
	tab.click("#events button", "copy in member2 scaled")
	assert.Contains(t, tab.texts("#chain button")[0], "kubectl applies")

	commands := tab.texts("#replay code")
	arguments, replay := runInShell(t, commands[0])
	assert.Equal(t, []string{"--replay", "-"}, arguments[len(arguments)-2:])
	assert.JSONEq(t, string(found.Replay()), replay, "the command brings the file along")
	assert.True(t, strings.HasSuffix(commands[1], " --replay race.replay.json"), commands[1])
	saved := evaluate[string](tab, `atob(document.querySelector('a[download="race.replay.json"]').href.split(",")[1])`)
	assert.JSONEq(t, string(found.Replay()), saved)
	tab.assertFitsPhoneAndGoesDark()
}

func TestExplorationOfAnOutageOpensOnTheDelay(t *testing.T) {
	found, err := example(t, "debounce").Explore(t.Context(), scenarios.ExploreOptions{Sorts: []string{"worker"}})
	require.NoError(t, err)
	tab := open(t, found)
	assert.Contains(t, tab.text("main > p .bad"), "downtimeSeconds")
	assert.Regexp(t, `^\S+ member1 .*is held up for.* later `, tab.text("#chain"))
	assert.NotContains(t, tab.text("#chain"), "rise", "the recovery is not what broke")
	assert.Contains(t, tab.text("main > .labelled"), "rise", "the story goes on to it")
}

func TestExplorationThatFoundNothing(t *testing.T) {
	search := study.Search{Scenario: "calm", Tries: 9, Seeds: 1, Warnings: []trace.Warning{{Code: "a-trap", Message: "mind it"}}}
	tab := open(t, sealed.New[reports.Exploration](study.NewExploration(search)))
	assert.Equal(t, "calm: nothing broke in 9 tries", tab.text("h1"))
	assert.Equal(t, "a-trap mind it", tab.text("#warnings li"))
}
