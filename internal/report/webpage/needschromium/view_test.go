package needschromium

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// played opens the page of an example's run.
func played(t *testing.T, name string) *tab {
	t.Helper()
	result, err := example(t, name).WithEvents(true).Run()
	require.NoError(t, err)
	return open(t, result)
}

// part runs a subtest in a tab that is open already, since opening one costs more than most tests.
func (tab *tab) part(t *testing.T, name string, test func(*testing.T, *tab)) {
	t.Run(name, func(t *testing.T) {
		own := *tab
		own.t = t
		own.resizeChart(1280, 900)
		own.follow("")
		test(t, &own)
	})
}

// follow goes to a fragment as an edit of the address does, and waits until the chart has been drawn anew.
func (tab *tab) follow(fragment string) {
	tab.t.Helper()
	tab.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`history.pushState(null, "", "#elsewhere"), window.legendBefore = legend.firstChild, location.hash = %q`, fragment)))
	tab.waitFor("legend.firstChild !== legendBefore")
}

func (tab *tab) waitText(selector, text string) {
	tab.t.Helper()
	tab.waitFor(fmt.Sprintf(`document.querySelector(%q).textContent === %q`, selector, text))
}

// seen sums up what the chart shows.
func (tab *tab) seen() string {
	tab.t.Helper()
	return tab.text(`#name, #stacks [aria-pressed=true], #legend [aria-pressed=false], #window, #chain-title`)
}

func TestFailbackPage(t *testing.T) {
	tab := played(t, "failback")
	tab.part(t, "a view can be sent", testViewCanBeSent)
	tab.part(t, "a bad fragment does no harm", testBadFragments)
	tab.part(t, "a chain says why an outage began and lasted", testChainOfAnOutage)
	tab.part(t, "each finding leads to its episode", testFindingLinks)
	tab.part(t, "the chart and the root cause stay in sight", testSmallScreens)
	tab.part(t, "a double click shows the whole run", testDoubleClick)
	tab.part(t, "a flag keeps the focus", testFlagKeepsFocus)
	tab.part(t, "the theme is kept, but not on paper", testThemeAndPrint)
}

const ledgerAtFirst = `^ledger \| Serving \| Whole run, 8m \| Why: down 2m25s at 20s$`

func testViewCanBeSent(t *testing.T, tab *tab) {
	assert.Regexp(t, ledgerAtFirst, tab.seen())
	tab.click("#workloads button", "web")
	tab.waitText("#name", "web")
	picked := tab.seen()
	tab.drag(0.05, 0.3)
	tab.click("#stacks button", "deployed")
	tab.click("#legend button", "primary")
	tab.click("#events button", "scheduled to backup")
	tab.search("we")
	seen, view := tab.seen(), tab.view()
	assert.Regexp(t, `^web \| Deployed \| primary \| [12]m.* from 2\d\.\d+s \| Why: scheduled to backup`, seen)
	assert.Regexp(t, `^workload=Deployment/default/web&zoom=[\d.]+,[\d.]+&stack=deployed&why=\d+@[\d.]+&hide=primary&search=we$`, view)

	tab.click("#answer a", "warning")
	assert.True(t, tab.inSight("#warnings h2"))
	assert.Equal(t, view, tab.view(), "a link within the page leaves the view alone")

	tab.reload()
	assert.Equal(t, seen, tab.seen())
	assert.Equal(t, []string{"web"}, tab.texts("#workloads span"))

	// The search is no step of its own.
	for range 4 {
		tab.back()
	}
	tab.waitText("#window", "Whole run, 8m")
	assert.Equal(t, picked, tab.seen())
	tab.back()
	tab.waitText("#name", "ledger")

	tab.visit(view)
	assert.Equal(t, seen, tab.seen())
	assert.True(t, tab.inSight("#plot"))
	tab.click("#chart .copy-link", "")
	tab.waitText("#chart .copy-link", "Copied")
	tab.search(kb.Backspace)
	_, err := chromedp.Call(tab.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Commands: []string{"paste"}})
	require.NoError(t, err)
	assert.Equal(t, tab.address+"#"+view, evaluate[string](tab, "search.value"))
}

func testBadFragments(t *testing.T, tab *tab) {
	for fragment, lacks := range map[string]string{
		"zoom=1,2&workload=" + url.QueryEscape(markup): markup,
		"zoom=9000,9001":            "the times",
		"zoom=5,1&why=1@19":         "the times or the event",
		"zoom=0,1e999&why=down@400": "the times or the event",
		"frame=,&why=down":          "the times or the event",
		"%E0%A4%A&__proto__=x&stack=toString&hide=,&clusters=none&zoom=": "",
	} {
		tab.follow(fragment)
		assert.Regexp(t, ledgerAtFirst, tab.seen(), fragment)
		assert.Contains(t, tab.text("#stale"), lacks, fragment)
		assert.Equal(t, lacks != "", tab.text("#stale") != "", fragment)
	}
	assert.False(t, evaluate[bool](tab, `!!document.getElementById("mine")`))
}

func testThemeAndPrint(t *testing.T, tab *tab) {
	const (
		background = "getComputedStyle(document.body).backgroundColor"
		darkBlue   = "#2b8bcb"
	)
	tab.click("#theme", "Dark")
	tab.reload()
	assert.Equal(t, "rgb(17, 20, 24)", evaluate[string](tab, background))
	assert.Equal(t, darkBlue, tab.paint(0.02, 0.3))

	// This listener comes after the page's own, so it sees what goes to the printer.
	tab.do(chromedp.Evaluate[chromedp.Void](`addEventListener("beforeprint", () => {
		const canvas = document.querySelector("canvas");
		window.printed = [getComputedStyle(document.body).color, document.querySelector("details").open, canvas.clientWidth, ...canvas.getContext("2d").getImageData(70, 150, 1, 1).data].join();
	})`))
	_, err := chromedp.Call(tab.ctx, page.PrintToPDF, page.PrintToPDFParams{PageRanges: "1"})
	require.NoError(t, err)
	assert.Equal(t, "rgb(26, 31, 39),true,660,0,114,178,255", evaluate[string](tab, "printed"), "dark ink, open findings, and a light chart that fits")
	tab.waitFor(`!document.querySelector("details").open && document.querySelector("canvas").clientWidth === plot.clientWidth`)
	assert.Equal(t, darkBlue, tab.paint(0.02, 0.3))

	_, err = chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	require.NoError(t, err)
	assert.Equal(t, "rgb(26, 31, 39)", evaluate[string](tab, "getComputedStyle(document.body).color"), "the style sheet alone is light too")
	assert.Empty(t, tab.text("#picker, #theme, .copy-link"))
}
