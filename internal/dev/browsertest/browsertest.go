// Package browsertest drives Chromium for the tests of pages. A package's tests share
// one browser and one tab, since each costs more than a page does.
package browsertest

import (
	"context"
	"io"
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
)

var stopBrowser = func() {}

// Main is a package's TestMain.
func Main(m *testing.M) {
	m.Run()
	stopBrowser()
}

// Chromedp's defaults disable background networking, and add --no-sandbox only for root.
var browser = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath("chromium"), chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(time.Minute), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		// The browser's own toolbar and pages, its profile on disk and its spare processes only cost time.
		chromedp.Flag("kiosk", true), chromedp.Flag("incognito", true),
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"+
			"SpareRendererForSitePerProcess,BackForwardCache,RenderDocument,ProactivelySwapBrowsingInstance"),
		chromedp.Flag("disable-site-isolation-trials", true))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	stopBrowser = func() { stop(); stopAllocator() }
	return ctx, chromedp.Do(ctx)
})

// A Tab is the browser's tab, on loan to one test.
type Tab struct {
	t   *testing.T
	ctx context.Context
}

// New returns the tab, or skips the test under -short or without Chromium. The test
// fails if a page throws, or tries anything that its security policy forbids.
func New(t *testing.T) Tab {
	if _, err := exec.LookPath("chromium"); err != nil || testing.Short() {
		t.Skip("needs chromium on PATH, and no -short")
	}
	ctx, err := browser()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	b := Tab{t, ctx}
	Run(b, chromedp.EmulateViewport(1440, 860))
	messages := chromedp.Console(ctx)
	t.Cleanup(func() {
		defer cancel()
		b.Do(`console.log("the end")`)
		for message, err := range messages {
			require.NoError(t, err)
			if message.Text == "the end" {
				break
			}
			t.Errorf("the page logged: %s", message.Text)
		}
	})
	return b
}

// Open loads an address afresh, even if only its fragment is new.
func (b Tab) Open(address string) {
	b.t.Helper()
	b.load(chromedp.Navigate("about:blank"))
	b.load(chromedp.Navigate(address))
}

// Reload loads the page again.
func (b Tab) Reload() {
	b.t.Helper()
	b.load(chromedp.Reload())
}

// load replaces the page, and waits until the new one has run its scripts. Chromedp's
// own wait can end at an event of the old page, so this one asks the page.
func (b Tab) load(navigation chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.Do(`window.replaced = true`)
	Run(b, navigation)
	for {
		// Asking fails while one page gives way to the other.
		loaded, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.replaced && document.readyState === "complete"`))
		if loaded {
			return
		}
		require.NoError(b.t, b.ctx.Err(), "waiting for the page to load: %v", err)
		time.Sleep(20 * time.Millisecond)
	}
}

// OpenFile opens a page from a file, as a user would, and returns its address.
func (b Tab) OpenFile(write func(io.Writer) error) string {
	b.t.Helper()
	f, err := os.Create(filepath.Join(b.t.TempDir(), "page.html"))
	require.NoError(b.t, err)
	require.NoError(b.t, write(f))
	require.NoError(b.t, f.Close())
	address := (&url.URL{Scheme: "file", Path: filepath.ToSlash(f.Name())}).String()
	b.load(chromedp.Navigate(address))
	return address
}

// Run runs an action that must not fail.
func Run[T any](b Tab, action chromedp.Action[T]) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, action)
	require.NoError(b.t, err)
	return v
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](b Tab, expression string) T {
	b.t.Helper()
	return Run(b, chromedp.Evaluate[T](expression))
}

// Do evaluates a JavaScript expression for its effect.
func (b Tab) Do(expression string) {
	b.t.Helper()
	Eval[bool](b, "("+expression+"), true")
}

// Await waits until a JavaScript expression is true.
func (b Tab) Await(expression string) {
	b.t.Helper()
	for !Eval[bool](b, "Boolean("+expression+")") {
		require.NoError(b.t, b.ctx.Err(), "waiting for %s", expression)
		time.Sleep(20 * time.Millisecond)
	}
}

// Resize changes the window's size, and waits for the page to have been drawn at it.
func (b Tab) Resize(width, height int64) {
	b.t.Helper()
	Run(b, chromedp.EmulateViewport(width, height))
	b.AwaitDrawing()
}

// AwaitDrawing waits until the page has been drawn again.
func (b Tab) AwaitDrawing() {
	b.t.Helper()
	b.Do(`window.drawn = false, requestAnimationFrame(() => requestAnimationFrame(() => window.drawn = true))`)
	b.Await("window.drawn")
}

// Texts returns the text of each element that matches a CSS selector.
func (b Tab) Texts(selector string) []string {
	b.t.Helper()
	return Eval[[]string](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent)`)
}

// Text returns the text of the first element that matches a CSS selector.
func (b Tab) Text(selector string) string {
	b.t.Helper()
	texts := b.Texts(selector)
	require.NotEmpty(b.t, texts, "nothing matches %s", selector)
	return texts[0]
}

// Click clicks the middle of the first element that matches a CSS selector. Chromedp's
// own Click would first copy the document.
func (b Tab) Click(selector string) {
	b.t.Helper()
	at := Eval[[]float64](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].slice(0, 1).flatMap(e => {
		e.scrollIntoViewIfNeeded();
		const box = e.getClientRects()[0];
		return box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
	})`)
	require.Len(b.t, at, 2, "nothing that is shown matches %s", selector)
	Run(b, chromedp.MouseClickXY(at[0], at[1]))
}

// Press types keys, such as those of chromedp's package kb, wherever the focus is.
func (b Tab) Press(keys string) {
	b.t.Helper()
	Run(b, chromedp.KeyEvent(keys))
}

// Screenshot writes what the window shows to a PNG file.
func (b Tab) Screenshot(name string) {
	b.t.Helper()
	require.NoError(b.t, os.WriteFile(name, Run(b, chromedp.CaptureScreenshot()), 0o644))
}

// Overflows returns the text of each box of the drawing that is wider than its box,
// and "page" if the page is wider than the window.
func (b Tab) Overflows() []string {
	b.t.Helper()
	return Eval[[]string](b, `[...document.querySelectorAll("#scene .node text")].filter(text => {
		const [inner, outer] = [text, text.closest(".node").querySelector("rect")].map(e => e.getBoundingClientRect());
		return text.textContent && (inner.left < outer.left || inner.right > outer.right);
	}).map(text => text.textContent).concat(document.documentElement.scrollWidth > innerWidth ? ["page"] : [])`)
}

// SmallestLabel returns the size in pixels of the smallest text in the drawing.
func (b Tab) SmallestLabel() float64 {
	b.t.Helper()
	return Eval[float64](b, `Math.min(...[...document.querySelectorAll("#scene text")].map(text =>
		parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))`)
}
