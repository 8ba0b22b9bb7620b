package viewer

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/lifecycle"
)

func TestReloadAndBackKeepFilterDepthAndStep(t *testing.T) {
	tab := open(t, sample(), 100, session)
	place := func() []string {
		return browsertest.Eval[[]string](tab, `[$("search").value, $("depth").value, $("position").textContent]`)
	}
	tab.Click("#search")
	tab.Press("se&s")
	tab.Do(`$("depth").focus()`)
	tab.Press("1")
	tab.Click("#back")
	want := []string{"se&s", "1", "6 of 7"}
	tab.Await(`location.hash.includes("step=6")`)
	tab.Reload()
	assert.Equal(t, want, place())

	tab.Click(".node[tabindex]:not(.selected)")
	assert.NotEqual(t, want, place())
	tab.Do(`history.back()`)
	awaitSelection(tab, session)
	assert.Equal(t, want, place())
}

func TestIDIsFoundHoweverItIsTyped(t *testing.T) {
	const id lifecycle.ID = 1<<63 | 0x0f
	tab := open(t, sample(), 100)
	tab.Do(`location.hash = "` + strings.ToUpper(id.String()) + `"`)
	awaitSelection(tab, id)
	for _, typed := range []string{"800000000000000F", "#800000000000000F", " 0x800000000000000f"} {
		tab.Do(`$("search").value = "` + typed + `", $("search").oninput()`)
		assert.Equal(t, id.String()+" Parent", tab.Text("#found a"), typed)
	}
	tab.Do(`$("search").value = "4000ABC", $("search").oninput()`)
	assert.Contains(t, tab.Text("#found"), "There is no object #4000abc.")
}

func TestFocusSurvivesEnterAndZoomSurvivesResize(t *testing.T) {
	tab := open(t, sample(), 100)
	for _, selector := range []string{node(child), "#types .row", ".members a:last-of-type", "#inspector a", "#forward"} {
		tab.Do(`document.querySelector('` + selector + `').focus(), window.panel = document.activeElement.closest("body > *")`)
		tab.Press(kb.Enter)
		assert.True(t, browsertest.Eval[bool](tab, `panel.contains(document.activeElement)`), selector)
	}

	scale := func() float64 { return browsertest.Eval[float64](tab, `$("scene").getCTM().a`) }
	tab.Click("#zoom-in")
	zoomed := scale()
	tab.Resize(1200, 700)
	assert.Equal(t, zoomed, scale())
}

func TestAwkwardNamesStayReadable(t *testing.T) {
	long := "main.Tree[" + strings.Repeat("main.Pair[string,", 40)
	h := new(graphtest.Heap)
	first := h.New("main.אבא")
	second := first.Own("בן", h.New("main.ילד"))
	second.Store("הורה", lifecycle.Strong, first)
	first.Own("ints", h.New(long+"int]"))
	first.Own("bools", h.New(long+"bool]"))
	first.Own("接続管理", h.New("main.非常に長い接続管理者の名前"))
	first.Release()
	tab := open(t, h.Snapshot(), 100)

	assert.Equal(t, []string{"אבא", "בן", "ילד", "הורה", "אבא"}, browsertest.Eval[[]string](tab, `[...document.querySelectorAll("#why .path bdi")]
		.sort((a, b) => a.getBoundingClientRect().left - b.getBoundingClientRect().left).map(e => e.textContent)`), "from left to right")
	assert.Empty(t, tab.Overflows())
	titles := strings.Join(tab.Texts("#scene .node text"), "\n")
	assert.Regexp(t, `Tree.*….*int\]`, titles)
	assert.Regexp(t, `Tree.*….*bool\]`, titles)
	for _, text := range tab.Texts("#types .row, #inspector .split") {
		assert.Less(t, len(text), 100)
	}
}

func TestPageFitsAPhone(t *testing.T) {
	tab := open(t, sample(), 100)
	tab.Resize(360, 740)
	assert.Empty(t, tab.Overflows())
	assert.Greater(t, tab.SmallestLabel(), 10.5)
	assert.Contains(t, browsertest.Eval[string](tab, `getComputedStyle($("legend"), "::before").content`), "to see the rest")
	assert.True(t, browsertest.Eval[bool](tab, `[...document.querySelectorAll(".count, aside, #history")].every(e =>
		e.scrollWidth <= e.clientWidth && e.getBoundingClientRect().right <= innerWidth)`), "no count is clipped")
}
