package needschromium

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/karmasim/karmasim/reports"
)

// tab is an open report. It acts as a reader would, with a real pointer and real keys.
type tab struct {
	t   testing.TB
	ctx context.Context
	// address is that of the file, with no fragment.
	address string
	// complaints is the number of console messages that the test brings about on purpose.
	complaints int
}

// save returns the address of a report's file.
func save(t testing.TB, report reports.Report) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	file, err := os.Create(path)
	require.NoError(t, err)
	require.NoError(t, report.Write(file, reports.HTML, reports.View{}))
	require.NoError(t, file.Close())
	return addressOf(path)
}

func addressOf(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// open shows a report. The test fails if the page writes to the console, or asks for anything but itself.
func open(t testing.TB, report reports.Report) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser(t))
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	t.Cleanup(cancel)
	tab := &tab{t: t, ctx: ctx, address: save(t, report)}
	last := filepath.Join(t.TempDir(), "last.html")
	require.NoError(t, os.WriteFile(last, nil, 0o600))
	console, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	t.Cleanup(func() {
		// Both streams are in order, so a last entry of our own shows that all before it have come.
		// All files share one storage, in which a chosen theme would outlive the test.
		tab.do(chromedp.Evaluate[chromedp.Void](`localStorage.clear(), console.info("the end")`), chromedp.Navigate(addressOf(last)))
		var said []string
		for message, err := range console {
			if require.NoError(t, err); message.Text == "the end" {
				break
			}
			said = append(said, message.Text)
		}
		for request, err := range requests {
			if require.NoError(t, err); request.Request.URL == addressOf(last) {
				break
			}
			assert.Equal(t, tab.address, request.Request.URL, "a request")
		}
		assert.Len(t, said, tab.complaints, "the console: %q", said)
	})
	tab.resize(1280, 900)
	tab.prefer("light")
	tab.load(tab.address)
	return tab
}

const loaded = `!window.old && document.readyState === "complete" && !document.querySelector("#theme[hidden], #loading:not([hidden])")`

func (tab *tab) load(address string) {
	tab.t.Helper()
	tab.do(chromedp.Navigate(address))
	tab.waitFor(loaded)
}

// visit opens the page afresh with a fragment, as somebody would who was sent it.
func (tab *tab) visit(fragment string) {
	tab.t.Helper()
	tab.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`history.replaceState(null, "", "#" + %q), history.scrollRestoration = "manual"`, fragment)))
	tab.reload()
}

func (tab *tab) reload() {
	tab.t.Helper()
	tab.do(chromedp.Evaluate[chromedp.Void]("window.old = true"), chromedp.Reload())
	tab.waitFor(loaded)
}

// back returns once the page has heard of it. A chart may still be unpacking.
func (tab *tab) back() {
	tab.t.Helper()
	tab.do(chromedp.Evaluate[chromedp.Void](`window.went = false, addEventListener("hashchange", () => { window.went = true }), history.back()`))
	tab.waitFor("went")
}

// view gives the address's fragment.
func (tab *tab) view() string {
	tab.t.Helper()
	return evaluate[string](tab, "location.hash.slice(1)")
}

func (tab *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	require.NoError(tab.t, chromedp.Do(tab.ctx, actions...))
}

func evaluate[V bool | float64 | string | []string | []float64](tab *tab, script string) V {
	tab.t.Helper()
	value, err := chromedp.Run(tab.ctx, chromedp.Evaluate[V](script))
	require.NoError(tab.t, err, script)
	return value
}

func (tab *tab) waitFor(condition string) {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](tab, condition); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.FailNow(tab.t, "it never held: "+condition, tab.text("main"))
		}
	}
}

// texts gives what the reader sees of each element that matches.
func (tab *tab) texts(selector string) []string {
	tab.t.Helper()
	return evaluate[[]string](tab, fmt.Sprintf(
		`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => (e.innerText ?? e.textContent).replace(/\s+/g, " ").trim())`, selector))
}

func (tab *tab) text(selector string) string {
	tab.t.Helper()
	return strings.Join(tab.texts(selector), " | ")
}

// spot gives the place on the screen that is so far across the first element with a selector and a text.
func (tab *tab) spot(selector, text string, across float64) (x, y float64) {
	tab.t.Helper()
	at := evaluate[[]float64](tab, fmt.Sprintf(`{
		const element = [...document.querySelectorAll(%q)].find(e => e.textContent.includes(%q));
		element.scrollIntoView({block: "center"});
		const box = element.getBoundingClientRect();
		[box.left + box.width * %v, box.top + box.height / 2];
	}`, selector, text, across))
	return at[0], at[1]
}

func (tab *tab) click(selector, text string) {
	tab.t.Helper()
	tab.do(chromedp.MouseClickXY(tab.spot(selector, text, 0.5)))
}

// plotArea is the part of the chart in which data is drawn.
const plotArea = ".u-over"

func (tab *tab) hover(across float64) {
	tab.t.Helper()
	x, y := tab.spot(plotArea, "", across)
	tab.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

func (tab *tab) drag(from, to float64) {
	tab.t.Helper()
	left, y := tab.spot(plotArea, "", from)
	right, _ := tab.spot(plotArea, "", to)
	tab.do(
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, left, y),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, left, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, right, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, right, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
}

func (tab *tab) press(keys string) {
	tab.t.Helper()
	tab.do(chromedp.KeyEvent(keys))
}

// search goes to the box by its key, and types over what it holds. Unlike a keyboard, chromedp types the slash too.
func (tab *tab) search(keys string) {
	tab.t.Helper()
	tab.press("/")
	tab.do(chromedp.Evaluate[chromedp.Void]("document.activeElement.select()"))
	tab.press(keys)
}

// tabTo presses Tab until the focus is on an element with a selector.
func (tab *tab) tabTo(selector string) {
	tab.t.Helper()
	for range 40 {
		if tab.press("\t"); evaluate[bool](tab, fmt.Sprintf("document.activeElement.matches(%q)", selector)) {
			return
		}
	}
	require.FailNow(tab.t, "Tab does not reach "+selector)
}

// paint gives the colour of the chart's canvas at a share of its time, and of its height from the bottom.
func (tab *tab) paint(across, up float64) string {
	tab.t.Helper()
	return evaluate[string](tab, fmt.Sprintf(`{
		const canvas = document.querySelector("canvas"), all = canvas.getBoundingClientRect(), area = document.querySelector(%q).getBoundingClientRect();
		const copy = new OffscreenCanvas(1, 1).getContext("2d");
		copy.drawImage(canvas, -Math.round(area.left - all.left + area.width * %v), -Math.round(area.bottom - all.top - area.height * %v));
		const [red, green, blue, alpha] = copy.getImageData(0, 0, 1, 1).data;
		alpha === 0 ? "none" : "#" + (1 << 24 | red << 16 | green << 8 | blue).toString(16).slice(1);
	}`, plotArea, across, up))
}

func (tab *tab) resize(width, height int64) {
	tab.t.Helper()
	tab.do(chromedp.EmulateViewport(width, height))
}

func (tab *tab) prefer(scheme string) {
	tab.t.Helper()
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	require.NoError(tab.t, err)
}

// assertFitsPhoneAndGoesDark checks what every kind of report promises.
func (tab *tab) assertFitsPhoneAndGoesDark() {
	tab.t.Helper()
	const background = "getComputedStyle(document.body).backgroundColor"
	assert.Equal(tab.t, "rgb(246, 247, 249)", evaluate[string](tab, background))
	tab.prefer("dark")
	tab.waitFor(background + ` === "rgb(17, 20, 24)"`)
	tab.resize(360, 740)
	tab.waitFor("innerWidth === 360 && document.documentElement.scrollWidth <= innerWidth")
}
