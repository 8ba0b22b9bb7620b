package viewer

import (
	"context"
	"flag"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

var (
	screenshot = flag.String("screenshot", "", "PNG file for TestScreenshot to write")
	snapshot   = flag.String("snapshot", "../../memgraph/testdata/v1.memgraph", "snapshot for TestScreenshot to show")
)

// TestScreenshot makes docs/viewer.png; docs/memgraph.md gives the command.
func TestScreenshot(t *testing.T) {
	if *screenshot == "" {
		t.Skip("runs only with -screenshot")
	}
	s, err := memgraph.ReadFile(*snapshot)
	require.NoError(t, err)
	tab := open(t, s, 3000)
	require.NotEmpty(t, tab.texts(".node.selected"))
	require.NoError(t, os.WriteFile(*screenshot, run(tab, chromedp.CaptureScreenshot()), 0o644))
}

var stopBrowser = func() {}

func TestMain(m *testing.M) {
	m.Run()
	stopBrowser()
}

// browser starts one Chromium for all the tests. Chromedp's defaults disable
// background networking, and add --no-sandbox only for root.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowser = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx)
})

// A tab is an open page.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// open shows s from a file, as a user would. The test fails if the page throws,
// or tries to load or run anything that its security policy forbids.
func open(t *testing.T, s *memgraph.Snapshot, limit int, focus ...lifecycle.ID) tab {
	if _, err := exec.LookPath("chromium"); err != nil {
		t.Skip("chromium is not on PATH")
	}
	leaks, err := s.Leaks()
	if s.HeadersOnly() {
		leaks, err = new(memgraph.LeakReport), nil
	}
	require.NoError(t, err)
	page, err := New(s, leaks, limit, focus...)
	require.NoError(t, err)
	name := filepath.Join(t.TempDir(), "page.html")
	f, err := os.Create(name)
	require.NoError(t, err)
	require.NoError(t, page.Write(f))
	require.NoError(t, f.Close())

	ctx, err := browser()
	require.NoError(t, err)
	ctx, closeTab := chromedp.NewContext(ctx)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	b := tab{t, ctx}
	run(b, chromedp.EmulateViewport(1440, 860))
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		defer closeTab()
		defer cancel()
		run(b, chromedp.Evaluate[bool](`console.log("the end"), true`))
		for message, err := range messages {
			require.NoError(t, err)
			if message.Text == "the end" {
				break
			}
			t.Errorf("the page logged: %s", message.Text)
		}
	})
	run(b, chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(name)}).String()))
	return b
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, action)
	require.NoError(b.t, err)
	return v
}

// texts returns the text of each element that matches a CSS selector.
func (b tab) texts(selector string) []string {
	b.t.Helper()
	return run(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent)`))
}

func (b tab) click(selector string) {
	b.t.Helper()
	run(b, chromedp.Click(chromedp.CSS(selector)))
}

// awaitSelection waits for the page to follow a change of its URL's fragment.
func (b tab) awaitSelection(id lifecycle.ID) {
	b.t.Helper()
	run(b, chromedp.Poll[bool](`document.querySelector(".node.selected").dataset.key === `+strconv.Quote(id.String())))
}
