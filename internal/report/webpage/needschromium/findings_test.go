package needschromium

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/internal/report/tracetest"
	"github.com/karmasim/karmasim/model/trace"
	"github.com/karmasim/karmasim/reports"
)

// beforeLongestWait is the link of the chain after which most time went by.
const beforeLongestWait = "#chain li:has(+ .longest)"

func testChainOfAnOutage(t *testing.T, tab *tab) {
	assert.Regexp(t, `^20.000s primary fails.*Down from 20.000s.*not Ready.*evicted from primary.*primary recovers.*Down until 2m45.000s$`, tab.text("#chain li"))
	assert.Contains(t, tab.text(beforeLongestWait), "purgeMode Directly waits until the old copy is gone")
	assert.Regexp(t, `^1m\d+s later$`, tab.text(".longest"))

	tab.click("#troubles button:last-of-type", "down")
	assert.Regexp(t, `copy deleted from primary.*Down from.*copy created in backup.*Down until`, tab.text("#chain li"))
	tab.click("#zoom-all", "")
	tab.do(chromedp.MouseClickXY(tab.spot(plotArea, "", whileLedgerIsDown)))
	assert.Regexp(t, ledgerAtFirst, tab.seen(), "a click on the shade")
}

// followFindings gives what the chart shows after a click on the link of each finding.
func (tab *tab) followFindings() (seen []string) {
	tab.t.Helper()
	for i := range tab.texts("#answer li") {
		x, y := tab.spot(fmt.Sprintf(`a[href=%q]`, evaluate[string](tab, fmt.Sprintf(
			`window.legendBefore = legend.firstChild, document.querySelectorAll("#answer li")[%d].querySelector("a").hash`, i))), "", 0.5)
		tab.do(chromedp.MouseClickXY(x, y))
		tab.waitFor("legend.firstChild !== legendBefore")
		assert.True(tab.t, tab.inSight("#plot"))
		assert.Empty(tab.t, tab.text("#stale"))
		seen = append(seen, tab.text("#name, #stacks [aria-pressed=true], #chain-title"))
	}
	return seen
}

func testFindingLinks(t *testing.T, tab *tab) {
	tab.click("summary", "more findings")
	seen := tab.followFindings()
	tab.click("summary", "more findings")
	require.Len(t, seen, 6)
	assert.Regexp(t, `^api \| Serving \| Why: down 5.*s at 6m$`, seen[3])
	assert.Equal(t, "web | Serving | Why: not moved at 6m", seen[5])
	assert.Regexp(t, `^2s from 5m59`, tab.text("#window"))
	assert.Contains(t, tab.text("#chain"), "does not go back to an earlier one")
}

func TestAutoscalerGivesReasonsThatAddUp(t *testing.T) {
	tab := played(t, "blind-autoscaler")
	assert.Contains(t, tab.text("#chain-title"), "Why: degraded", "the page opens on its first finding")
	assert.Len(t, tab.texts("#answer .detail"), len(tab.texts("#answer li")), "each finding has a reason")
	assert.Regexp(t, `scaled up to 100 replicas.*9 of 10 replicas out of sight.*took it to 100`, tab.text("#answer li:last-child"))

	sums := regexp.MustCompile(`(\d+) pods? × (\d+)%/(\d+)%(?: × (\d+) wanted/(\d+) seen)? asks for (\d+)`).FindAllStringSubmatch(tab.text("#events li"), -1)
	require.Greater(t, len(sums), 4)
	for _, sum := range sums {
		n := func(i int) float64 {
			if value, err := strconv.ParseFloat(sum[i], 64); err == nil {
				return value
			}
			return 1
		}
		assert.Equal(t, math.Ceil(n(1)*n(2)*n(4)/(n(3)*n(5))), n(6), sum[0])
	}
	assert.Regexp(t, `from 40 to 80: cpu is at 125% [^|]* or at 62% [^|]* asks for 50, but an earlier proposal of 100 [^|]* at most double`, tab.text("#events li"))

	seen := tab.followFindings()
	assert.Regexp(t, `^web \| Scheduled \| Why: scaled up to 100 at 3\d`, seen[len(seen)-1])
	assert.Regexp(t, `member1 fails.*from 10 to 20.*from 80 to 100`, tab.text("#chain"))
}

func TestMassSyncPage(t *testing.T) {
	tab := played(t, "mass-sync")
	tab.part(t, "the search finds what was asked for", testSearch)
	tab.part(t, "a workload has its own events and trouble", testOwnEvents)
	tab.part(t, "it says what it leaves out", testSaysWhatIsLeftOut)
}

// find pastes a query, as typing redraws the list for each letter.
func (tab *tab) find(query string) []string {
	tab.t.Helper()
	tab.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`search.value = %q, search.dispatchEvent(new Event("input"))`, query)))
	return tab.texts("#workloads span")
}

func testSearch(t *testing.T, tab *tab) {
	assert.Empty(t, tab.find("down"))
	degraded := tab.find("degraded")
	assert.Contains(t, tab.text("h1"), fmt.Sprint(len(degraded), " of 300 workloads were degraded"))
	assert.Len(t, tab.find("no downtime"), 100)
	assert.Equal(t, []string{"web-7"}, tab.find("Deployment/default/web-7"))
	for _, query := range []string{"web-7", "default/web-7", "deployment/web-7"} {
		assert.Equal(t, "web-7", tab.find(query)[0], query)
	}
}

func testOwnEvents(t *testing.T, tab *tab) {
	tab.click("#troubles button", "2 → 1 → 2")
	assert.Contains(t, tab.seen(), "Deployed")
	tab.search("web-249" + kb.Enter)
	tab.waitText("#name", "web-249")
	assert.Regexp(t, `^web-249 \| Serving \| Whole run`, tab.seen())
	events := tab.text("#events li")
	assert.Contains(t, events, "Argo CD applies 600 objects")
	assert.Contains(t, events, "PropagationPolicy/default/web-249 is applied")
	for _, name := range regexp.MustCompile(`web-\d+`).FindAllString(events+tab.text("#chain"), -1) {
		require.Equal(t, "web-249", name)
	}
}

func testSaysWhatIsLeftOut(t *testing.T, tab *tab) {
	assert.Contains(t, tab.text("#answer .note"), "only the 5 workloads that fared worst, of 300")
	notes := tab.texts("main > h2 + .note")
	require.Len(t, notes, 2)
	for _, note := range notes {
		assert.Contains(t, note, "only the 5 workloads that fared worst, of 300")
	}
	assert.Subset(t, tab.texts("main > .scroll tr:last-child td"), []string{"total of 300", "1 (lowest)", "4 (highest)"})
	tab.follow("workload=total")
	assert.Subset(t, tab.texts("#figures div"), []string{"min serving 1 (lowest)", "max deployed 4 (highest)"})
	assert.Contains(t, tab.text("#chart-note"), "that of a single workload")
	assert.Regexp(t, `^3\d\d of`, tab.text("#event-count"), "the total has the applies of all")
}

// narrowed is a report as --workload leaves it.
type narrowed struct {
	reports.Report
	workloads []string
}

func (n narrowed) Write(out io.Writer, format reports.Format, _ reports.View) error {
	return n.Report.Write(out, format, reports.View{Workloads: n.workloads})
}

func TestBadNewsIsNotHidden(t *testing.T) {
	// stuck goes down with web, and never comes back. A step scales markdown alone.
	run := tracetest.Failover()
	stuck := tracetest.Steady("stuck", 0, 2)
	stuck.Serving = append(stuck.Serving, trace.Change{At: tracetest.At(20), Count: trace.None, Cause: 1})
	run.Workloads = append(run.Workloads, stuck, tracetest.Steady("markdown", 1, 1), tracetest.Steady("other", 1, 1))
	run.Events = append(run.Events,
		trace.Event{At: tracetest.At(90), Reason: trace.StepPlayed, Workload: trace.None, Cluster: trace.None, Detail: "touch markdown"},
		trace.Event{At: tracetest.At(90), Reason: trace.ObjectApplied, Workload: 2, Cluster: trace.None, Cause: 7, Detail: "markdown"})
	tab := open(t, narrowed{reports.New(run), []string{"web", "stuck", "markdown"}})
	assert.Contains(t, tab.text("#answer p.caution"), "Others may have fared worse")
	assert.Equal(t, "down 1m40s, not recovered", tab.text("#workloads [aria-current=true] small"))
	assert.Regexp(t, `fail member1.*later \| Still down at the end of the run$`, tab.text("#chain li"))
	assert.NotContains(t, tab.text("#events"), "touch markdown")
	assert.Equal(t, []string{"stuck", "web"}, tab.find("down"))
	assert.Equal(t, []string{"stuck"}, tab.find("not recovered"))
	tab.follow("workload=markdown")
	assert.Contains(t, tab.text("#events"), "touch markdown")
}
