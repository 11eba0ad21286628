package needschromium

import (
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// The colours of the first two clusters in the light theme.
const blue, orange = "#0072b2", "#e69f00"

func TestRunShowsWhatBroke(t *testing.T) {
	tab := open(t, reports.New(tracetest.Failover()))
	assert.Equal(t, "Outage: web was down for 46.3s.", tab.text("h1"))
	assert.Contains(t, tab.text("#answer"), "member1 failed; Karmada noticed after 41.1s")
	assert.Equal(t, "fail member1", tab.text(".step"))
	assert.Equal(t, "down 46.3s", tab.text(".shade"))
	assert.Equal(t, []string{"real up failed", "believed Ready not Ready", "taints none not-ready:NoSchedule", "real up", "believed Ready"}, tab.texts(".cluster:has(h3) .lane"))
	assert.Equal(t, []string{blue, "none", orange}, []string{tab.paint(0.1, 0.2), tab.paint(0.3, 0.2), tab.paint(0.9, 0.2)})

	tab.hover(0.3)
	assert.Equal(t, []string{"member1 failed, believed Ready 0", "member2 0", "serving 0", "wanted 2"}, tab.texts("#readout div"))
	assert.Regexp(t, `^3[56]\.\d{3}s$`, tab.text("#readout time"))

	tab.click("#stacks button", "deployed")
	assert.Equal(t, []string{blue, orange}, []string{tab.paint(0.9, 0.1), tab.paint(0.9, 0.7)}, "the copies are stacked")
	tab.hover(0.9)
	assert.Equal(t, []string{"member1 failed, believed not Ready 2", "member2 2", "deployed 4", "wanted 2"}, tab.texts("#readout div"))

	tab.click("#legend button", "member1")
	assert.Equal(t, []string{orange, orange}, []string{tab.paint(0.9, 0.1), tab.paint(0.9, 0.7)}, "what is left fills the chart")
	tab.click("#legend button", "member1")

	tab.assertFitsPhoneAndGoesDark()
}

func TestClickShowsCauses(t *testing.T) {
	tab := open(t, reports.New(tracetest.Failover()))
	tab.click("#events button", "evicted from member1")
	assert.Equal(t, []string{"20.000s", "1m01.100s", "1m01.150s", "1m01.200s"}, tab.texts("#chain time"))
	assert.Equal(t, []string{"timeline", "cluster-status-controller", "cluster-controller", "taint-manager"}, tab.texts("#chain .component"))
	assert.Equal(t, "41.1s later", tab.text(".wait.longest"))

	tab.click("#effects button", "scheduled to member2")
	assert.Len(t, tab.texts("#chain button"), 5)
	tab.click("#chain button", "not Ready")
	assert.Equal(t, []string{"20.000s", "1m01.100s"}, tab.texts("#chain time"))
	tab.click("#zoom-chain", "")
	assert.Equal(t, "1m2s from 9.725s", tab.text("#window"))

	tab.click("#zoom-all", "")
	tab.do(chromedp.MouseClickXY(tab.spot(plotArea, "", 20.0/120)))
	assert.Equal(t, "20.000s fail member1 timeline", tab.text("#chain button"), "a click on a change of the chart")
	tab.click(".tick:last-child", "")
	assert.Contains(t, tab.text("#chain [aria-current=true]"), "the eviction from member1 ends")
}

// hourWithRace has 4 replicas in place of 2 for 10 ms, at the half hour.
func hourWithRace() *trace.Trace {
	web := tracetest.Steady("web", 0, 2)
	web.Deployed = append(web.Deployed, tracetest.Set(1800, 0, 4), tracetest.Set(1800.01, 0, 2))
	return &trace.Trace{Scenario: "race", Karmada: "v1.18", Duration: time.Hour, Clusters: tracetest.Clusters(1), Workloads: []trace.Workload{web}}
}

func TestZoomFromAnHourToARace(t *testing.T) {
	tab := open(t, reports.New(hourWithRace()))
	assert.Equal(t, "Whole run, 1h", tab.text("#window"))
	tab.drag(0.25, 0.75)
	assert.Regexp(t, `^(29m5\ds|30m(\d+s)?) from 1[45]m`, tab.text("#window"))

	tab.click("#troubles button", "2 → 4 → 2 in member1 within 10ms")
	assert.Equal(t, "15ms from 29m59.997s", tab.text("#window"))
	assert.Equal(t, []string{"none", blue, "none"}, []string{tab.paint(0.1, 0.7), tab.paint(0.5, 0.7), tab.paint(0.9, 0.7)})
	tab.hover(0.5)
	assert.Contains(t, tab.texts("#readout div"), "deployed 4")
	tab.hover(0.9)
	assert.Contains(t, tab.texts("#readout div"), "deployed 2")

	for range 3 {
		tab.click("#zoom-in", "")
	}
	assert.Regexp(t, `^1ms from 30m00\.00[45]s$`, tab.text("#window"), "zooming stops at a millisecond")
	tab.click("#zoom-all", "")
	assert.Equal(t, "Whole run, 1h", tab.text("#window"))
}

func TestKeyboardAlone(t *testing.T) {
	tab := open(t, reports.New(tracetest.Failover()))
	tab.tabTo("#stacks :nth-child(2)")
	tab.press(kb.Enter)
	tab.tabTo("#plot")
	tab.press(kb.ArrowRight + kb.ArrowRight)
	assert.Equal(t, "1m01.230s", tab.text("#readout time"))
	assert.Contains(t, tab.texts("#readout div"), "scheduled 2")
	tab.press(kb.Enter)
	assert.Contains(t, tab.text("#chain [aria-current=true]"), "scheduled to member2 (2)")

	tab.press(strings.Repeat("+", 11))
	assert.Equal(t, "59ms from 1m01.200s", tab.text("#window"))
	assert.Equal(t, []string{"1m01.230s"}, tab.texts("#events time"), "the list follows the zoom")
	tab.press("0")
	assert.Equal(t, "Whole run, 2m", tab.text("#window"))

	tab.tabTo("#events button")
	tab.press(kb.ArrowUp + kb.Enter + kb.ArrowUp + kb.Enter)
	assert.Contains(t, tab.text("#chain [aria-current=true]"), "member1 gets the taint", "the focus outlives a redraw")
}

func TestSearchAmongTenThousand(t *testing.T) {
	browser(t)
	tab := open(t, reports.New(tracetest.Fleet(10_000, 100)))
	assert.Equal(t, "app-9999", tab.text("#name"), "the worst comes first")
	assert.Equal(t, "The worst of 10000", tab.text("#matches"))

	tab.search("app-12")
	assert.Equal(t, "The worst of 111 found", tab.text("#matches"))
	tab.press(kb.Enter)
	tab.waitFor(`document.querySelector("#name").textContent === "app-12"`)
	assert.Contains(t, tab.text("#findings"), "It was degraded for 46.6s from 20s")
	tab.hover(0.5)
	assert.Subset(t, tab.texts("#readout div"), []string{"member16 failed, believed Ready 0", "member13 25", "4 others 100", "serving 200"})
	tab.click("#all-clusters", "All 100 clusters")
	assert.Len(t, tab.texts(".cluster h3"), 100)

	tab.search("no such thing")
	assert.Equal(t, "No workload matches.", tab.text("#matches"))
	tab.search(kb.Backspace)
	tab.click("#workloads button", "All 10000 workloads")
	tab.waitFor(`document.querySelector("#name").textContent === "All 10000 workloads"`)
	tab.hover(0.01)
	assert.Subset(t, tab.texts("#readout div"), []string{"serving 1600000", "wanted 2000000"})
	tab.assertFitsPhoneAndGoesDark()
}

func TestPageThatIsFullSaysSo(t *testing.T) {
	browser(t)
	// Noise that is longer than gzip's memory costs its whole size in each chart and event that names the cluster.
	noise := make([]byte, 40_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	run := tracetest.Failover()
	run.Clusters[1].Name = hex.EncodeToString(noise)
	for i := range int32(200) {
		run.Workloads = append(run.Workloads, tracetest.Steady(fmt.Sprint("app-", i), 1, 1))
		run.Events = append(run.Events, trace.Event{At: tracetest.At(70), Workload: i + 1, Cluster: 1, Reason: trace.CopyUpdated})
	}
	tab := open(t, reports.New(run))
	size := evaluate[float64](tab, "document.documentElement.outerHTML.length")
	assert.True(t, 9e6 < size && size < 10e6, size)
	assert.Regexp(t, `the charts of the \d+ workloads that fared best are left out.*the events of the \d+`, tab.text(".left-out"))

	for _, pick := range [][2]string{{"app-199", "Its chart is left out"}, {"app-80", "Its events are left out"}} {
		tab.search(pick[0] + kb.Enter)
		tab.waitFor(fmt.Sprintf(`document.querySelector("#name").textContent === %q`, pick[0]))
		assert.Contains(t, tab.text("#chart-note"), pick[1])
		assert.Contains(t, tab.text("#figures"), "down 0s")
	}
}

func TestRecording(t *testing.T) {
	recording, err := reports.Read("recorded.json", strings.NewReader(`{"scenario": "real", "karmada": "v1.18", "durationSeconds": 100,
		"clusters": [{"cluster": "a", "ready": [{"t": 0, "value": true}, {"t": 50, "value": false}], "taints": [{"t": 0, "value": []}]}],
		"workloads": [{"workload": "Deployment/default/web", "replicas": [{"t": 0, "value": 1}], "evicting": [{"t": 0, "value": []}],
			"scheduled": [{"t": 0, "value": {"a": 1}}], "deployed": [{"t": 0, "value": {"a": 1}}], "serving": [{"t": 0, "value": {"a": 1}}, {"t": 20, "value": {}}]}]}`))
	require.NoError(t, err)
	tab := open(t, recording)
	assert.Equal(t, "down 1m20s", tab.text(".shade"))
	assert.Equal(t, "believed Ready not Ready", tab.text(".lane"))
	assert.Contains(t, tab.text(".left-out"), "A recording has no steps, events or real cluster states.")
	assert.Empty(t, tab.text("#log"))
}

func TestOddRunsOpen(t *testing.T) {
	instant, unplaced := tracetest.Failover(), tracetest.Failover()
	instant.Duration = 0
	unplaced.Workloads[0] = trace.Workload{Name: "Deployment/default/web", Replicas: []trace.Point[int32]{{Value: 2}}}
	plain := &trace.Trace{Duration: time.Minute, Clusters: tracetest.Clusters(1), Workloads: []trace.Workload{
		{Name: "ConfigMap/default/c", Plain: true, Deployed: []trace.Change{tracetest.Set(0, 0, 0)}},
	}}
	for _, run := range []*trace.Trace{instant, unplaced, plain, tracetest.Random(1), tracetest.Random(2)} {
		t.Run("", func(t *testing.T) {
			tab := open(t, reports.New(run))
			tab.hover(0.5)
			assert.NotEmpty(t, tab.texts("#readout div"))
		})
	}
	assert.Equal(t, "No workload has pods, so nothing could be down.", open(t, reports.New(&trace.Trace{})).text("h1"))
}

const markup = `</script></title><!--<b id=mine onclick="x()">&amp;`

func TestTextStaysText(t *testing.T) {
	run := tracetest.Failover()
	run.Workloads = append(run.Workloads, tracetest.Steady("api", 0, 1))
	run.Scenario, run.Description, run.Workloads[0].Name, run.Clusters[0].Name = markup, markup, "a/"+markup, markup
	run.Steps[0].Text, run.Events[0].Detail, run.Events[0].Component = markup, markup, markup
	run.Warnings = []trace.Warning{{Code: markup, Message: markup}}
	tab := open(t, reports.New(run))
	tab.hover(0.1)
	for _, place := range []string{".subject", ".description", "#workloads", "#legend", "#readout", ".step", ".cluster h3", "#events", "#warnings"} {
		assert.Contains(t, tab.text(place), markup, place)
	}
	assert.Contains(t, evaluate[string](tab, "document.title"), markup)
	assert.False(t, evaluate[bool](tab, `!!document.getElementById("mine")`))
}

func TestPolicyStopsOtherScripts(t *testing.T) {
	tab := open(t, reports.New(tracetest.Failover()))
	tab.complaints = 1
	assert.False(t, evaluate[bool](tab, `document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), "ran" in window`))
}

func BenchmarkOpenFleet(b *testing.B) {
	ctx, closeTab := chromedp.NewContext(browser(b))
	defer closeTab()
	tab, address := &tab{t: b, ctx: ctx}, save(b, reports.New(tracetest.WideFleet(10_000, 100)))
	for b.Loop() {
		tab.load(address)
	}
}
