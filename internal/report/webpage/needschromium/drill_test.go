package needschromium

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/study"
	"github.com/karmasim/karmasim/scenarios"
)

func openDrill(t *testing.T, scenario *scenarios.Scenario, options scenarios.DrillOptions) *tab {
	t.Helper()
	drill, err := scenario.Drill(t.Context(), options)
	require.NoError(t, err)
	return open(t, drill)
}

func TestDrill(t *testing.T) {
	tab := openDrill(t, example(t, "failback"), scenarios.DrillOptions{})
	assert.Contains(t, tab.text("h1 .caution"), "Every workload recovers from 2 losses, with an outage for 3 of 3. The longest is that of ledger, 10m")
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
	assert.Contains(t, tab.texts("#cell li"), "Pods serving: 0 at the worst, and 4 of 4 at the end.")
	tab.assertFitsPhoneAndGoesDark()
}

func TestDrillFromStandardInputSaysWhyNever(t *testing.T) {
	browser(t)
	file, err := os.Open("../../../../scenarios/examples/failback.yaml")
	require.NoError(t, err)
	stdin := os.Stdin
	os.Stdin = file
	t.Cleanup(func() { os.Stdin, _ = stdin, file.Close() })
	scenario, err := scenarios.Load("-", scenarios.Setting{Path: "karmada.flags.enable-no-execute-taint-eviction", Value: "false"})
	require.NoError(t, err)
	tab := openDrill(t, scenario, scenarios.DrillOptions{})
	assert.Len(t, tab.texts("td.never"), 3)
	tab.click("td.never", "0/4")
	assert.Equal(t, "api, on losing primary: never (0/4)", tab.text("#cell h3"))
	assert.Contains(t, tab.text("#cell li"), "enable-no-execute-taint-eviction")
	assert.Contains(t, tab.text("main > h2 ~ ul"), "enable-no-execute-taint-eviction", "the reasons follow the map")

	arguments, input := runInShell(t, tab.text("#cell code"))
	require.Equal(t, []string{"explain", "-"}, arguments[:2])
	var settings []scenarios.Setting
	for i, argument := range arguments[1:] {
		if path, value, _ := strings.Cut(argument, "="); arguments[i] == "--set" {
			settings = append(settings, scenarios.Setting{Path: path, Value: value})
		}
	}
	fed, err := scenarios.Parse("fed.yaml", []byte(input), settings...)
	require.NoError(t, err, "the command brings the scenario along")
	result, err := fed.Run()
	require.NoError(t, err)
	api, err := result.Workload("api")
	require.NoError(t, err)
	assert.Positive(t, api.DowntimeSeconds)
}

func TestDrillOfLinksShowsWhatHasNoPlace(t *testing.T) {
	tab := openDrill(t, wide(t), scenarios.DrillOptions{Disconnect: true, Lose: []string{"cluster=*1"}})
	assert.Equal(t, "No place for 1 of 53 workloads, in 1 of 2 losses: pods are lost when the link is back.", tab.text("h1 .bad"))
	assert.Equal(t, worker+"z-stuck, on losing z1 cut off: no place", tab.text("#cell h3"))
	assert.Contains(t, evaluate[string](tab, `getComputedStyle(document.querySelector("td.picked")).backgroundImage`), "gradient", "it is hatched as a failure")
}

func TestWideDrill(t *testing.T) {
	tab := openDrill(t, wide(t), scenarios.DrillOptions{})
	const names, losses = "#heat tbody th", "#heat thead th:not(:first-child)"
	pressOn := func(id, keys string) {
		tab.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("document.querySelector(%q).focus()", id)))
		tab.press(keys)
	}

	assert.Equal(t, []string{worker + "z-stuck", worker + "y-moves"}, tab.texts(names)[:2])
	assert.Regexp(t, `^4\d(\.\d)?s down 8m\d+s recovery$`, tab.text("td:has(.outage)"))

	for _, size := range [][2]int64{{1366, 650}, {390, 720}} {
		tab.resizeNow(size[0], size[1])
		assert.True(t, tab.uncovered("td.never"), "the failure is on the first screen at %v", size)
		assert.True(t, tab.uncovered("#cell h3"), "and so is what it says at %v", size)
		assert.True(t, evaluate[bool](tab, `[...document.querySelectorAll("`+names+`")].every(th => th.scrollWidth <= th.clientWidth)`), "names are whole at %v", size)
	}
	for _, keys := range []string{strings.Repeat(kb.ArrowRight, 3) + strings.Repeat(kb.ArrowDown, 4), kb.ArrowLeft + kb.ArrowLeft + strings.Repeat(kb.ArrowUp, 4)} {
		pressOn("td.picked", keys)
		assert.True(t, tab.uncovered("td:focus"), "the focus hides at "+tab.text("#cell h3"))
	}

	tab.resizeNow(1366, 650)
	pressOn("#show", kb.ArrowDown+kb.ArrowDown)
	assert.Equal(t, []string{"z1", "y1"}, tab.texts(losses))
	pressOn("#sort", kb.ArrowDown)
	tab.click("td", "recovery")
	assert.Equal(t, "show=outages&sort=name&workload=Deployment/default/"+worker+"y-moves&loss=y1", tab.view())
	tab.reload()
	assert.Equal(t, []string{worker + "y-moves", worker + "z-stuck"}, tab.texts(names))
	assert.Contains(t, tab.text("#cell h3"), "y-moves, on losing y1")
	tab.back()
	assert.Equal(t, []string{worker + "z-stuck", worker + "y-moves"}, tab.texts(names), "Back undoes the sort")

	tab.visit("search=worker-4&sort=name&workload=Deployment/default/" + worker + "49&loss=slow")
	assert.Equal(t, "11 of 53 workloads, 11 of 11 losses", tab.text("#heat-count"))
	assert.Equal(t, worker+"49, on losing slow: -", tab.text("#cell h3"))
	assert.True(t, tab.uncovered("td.picked"), "a cell that was sent is in view")

	// What is of another page is passed over.
	tab.do(chromedp.Evaluate[chromedp.Void](`location.hash = "show=%22%5D&sort=loss:none&workload=gone&loss=z1"`))
	tab.waitText("#heat-count", "53 of 53 workloads, 11 of 11 losses")
	tab.click(losses, "y1")
	assert.Equal(t, worker+"y-moves", tab.texts(names)[0])
	assert.Equal(t, "sort=loss%3Ay1", tab.view())
}

func TestDrillOfObjectives(t *testing.T) {
	objectives := func(list string) *scenarios.Scenario {
		return wide(t, scenarios.Setting{Path: "objectives", Value: list})
	}
	const met = `{name: up, workload: "*-eight", lose: [{cluster: z1}], downtimeSeconds: 0}`
	missed, err := objectives(`[`+met+`, {name: quick, lose: [{cluster: a}], recoverySeconds: "<= 5"}]`).Drill(t.Context(), scenarios.DrillOptions{Seeds: 3})
	require.NoError(t, err)
	tab := open(t, missed)
	assert.Equal(t, "Missed: quick (1 of 2 objectives).", tab.text("h1 .bad"))
	assert.Equal(t, []string{"quick", "up"}, tab.texts(".fitted:first-of-type td:first-child"))
	assert.Len(t, tab.texts("h2 + .fitted tbody tr"), 51, "a page lists all that miss")
	assert.Len(t, tab.texts("td .missed"), 51)
	misses := missed.Objectives()[1].Misses
	lucky := misses[slices.IndexFunc(misses, func(miss study.Case) bool { return miss.Seed > 1 })]
	tab.visit("workload=" + lucky.Workload + "&loss=a")
	assert.True(t, tab.uncovered("td.picked"), "the objectives do not hide a cell that was sent")
	assert.Contains(t, tab.text("#cell li"), "It misses the objective quick in 3 of 3 runs: "+lucky.Actual)
	assert.Contains(t, tab.text("#cell code"), fmt.Sprintf(" --seed %d ", lucky.Seed), "the command repeats the worst run")

	tab = openDrill(t, objectives(`[`+met+`, {name: left-out, lose: [{cluster: a}], downtimeSeconds: 0}]`), scenarios.DrillOptions{Seeds: 1, Lose: []string{"cluster=z1"}})
	assert.Equal(t, "The objective up is met. Not every objective was judged. No recovery for 1 of 53 workloads, in 1 of 1 loss.", tab.text("h1"))
	assert.Empty(t, tab.texts("h1 .good"))
}
