package needschromium

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// inSight reports whether an element is on the screen from top to bottom, with nothing over it.
func (tab *tab) inSight(selector string) bool {
	tab.t.Helper()
	return evaluate[bool](tab, fmt.Sprintf(`{
		const element = document.querySelector(%q), box = element.getBoundingClientRect();
		[box.top + 2, box.bottom - 2].every(y => element.contains(document.elementFromPoint(box.left + box.width / 2, y)));
	}`, selector))
}

func (tab *tab) plotTop() float64 {
	tab.t.Helper()
	return evaluate[float64](tab, "plot.getBoundingClientRect().top")
}

// resizeChart returns once the chart has its new width.
func (tab *tab) resizeChart(width, height int64) {
	tab.t.Helper()
	tab.resize(width, height)
	tab.waitFor(fmt.Sprintf(`innerWidth === %d && document.querySelector("canvas").clientWidth === plot.clientWidth`, width))
}

// In the page of failback, these are the shares of the run at which web's pods serve again, and at which nothing changes near.
const webRecovers, whileLedgerIsDown = 58.3 / 480, 95.0 / 480

func testSmallScreens(t *testing.T, tab *tab) {
	for _, size := range [][2]int64{{390, 720}, {1366, 650}} {
		tab.resizeChart(size[0], size[1])
		tab.follow("workload=web")
		assertBoth := func(after string) {
			assert.True(t, tab.inSight("#plot"), "the chart after %s at %v", after, size)
			assert.True(t, tab.inSight("#chain li"), "the root cause after %s at %v", after, size)
			assert.Contains(t, tab.texts("#chain li")[0], "primary fails")
		}
		x, y := tab.spot(plotArea, "", webRecovers)
		top := tab.plotTop()
		tab.do(chromedp.MouseClickXY(x, y))
		assert.Contains(t, tab.text("#chain-title"), "serving pods in backup rise")
		assertBoth("a pick")
		assert.Equal(t, top, tab.plotTop())

		tab.click("#zoom-chain", "")
		assertBoth("a zoom to the chain")
		tab.click("#troubles button", "down")
		assertBoth("a zoom to the outage")
		tab.click("#events button", "serving pods in backup rise")
		assert.True(t, tab.inSight("#chain li"), "the root cause after a pick from the list at %v", size)
	}
}

func testDoubleClick(t *testing.T, tab *tab) {
	tab.resizeChart(390, 720)
	tab.follow("workload=web&zoom=50,70")
	x, y := tab.spot(plotArea, "", (58.3-50)/20)
	top := tab.plotTop()
	for count := range 2 {
		tab.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(count+1)))
		assert.Equal(t, top, tab.plotTop())
	}
	assert.Equal(t, "Whole run, 8m", tab.text("#window"))
	assert.Contains(t, tab.text("#chain-title"), "serving pods in backup rise", "it was near a change")
}

func testFlagKeepsFocus(t *testing.T, tab *tab) {
	const focused = "document.activeElement.id || document.activeElement.textContent"
	tab.click("#legend button", "backup")
	tab.tabTo(".step:nth-child(2)")
	tab.press(kb.Enter)
	assert.Equal(t, "Why: primary recovers", tab.text("#chain-title"))
	assert.Equal(t, "primary recovers", evaluate[string](tab, focused))
	tab.follow("zoom=0,30")
	assert.Equal(t, "plot", evaluate[string](tab, focused), "the chart takes the focus of a flag that has left the view")
}
