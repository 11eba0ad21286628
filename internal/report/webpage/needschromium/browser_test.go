// Package needschromium tests the HTML reports in a real browser. It has no other code.
package needschromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"
)

const (
	// patience is long, because a wait ends as soon as it can and CI machines are slow.
	patience = 2 * time.Minute
	skipNote = "the browser tests of the HTML reports were skipped: there is no Chromium or Chrome on PATH"
)

var (
	errNoBrowser = errors.New("there is no Chromium or Chrome on PATH")
	skipped      atomic.Bool
	stopBrowser  = func() {}
)

// launch runs inside a test, since only there does go test's cache notice what PATH holds.
var launch = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.StartTimeout(patience), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			// Chromium will not start as root with its sandbox, and nobody else should go without.
			chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		browser, stop := chromedp.NewContext(allocator)
		stopBrowser = func() { stop(); stopAllocator() }
		return browser, chromedp.Do(browser)
	}
	return nil, errNoBrowser
})

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
	if !skipped.Load() {
		return
	}
	// go test hides the output of a package that passes, but for this line, which it turns into "[no tests to run]".
	fmt.Printf("%s\ntesting: warning: no tests to run\n", skipNote)
	if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
		_, _ = fmt.Fprintln(terminal, "note: "+skipNote)
		_ = terminal.Close()
	}
}

// browser returns the one that all tests share.
func browser(t testing.TB) context.Context {
	t.Helper()
	shared, err := launch()
	if errors.Is(err, errNoBrowser) && os.Getenv("KARMASIM_REQUIRE_BROWSER") == "" {
		skipped.Store(true)
		t.Skip(err)
	}
	require.NoError(t, err)
	return shared
}
