package playground

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/interp"
	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
)

const life = `class Person { deinit { print("bye") } }
var ada: Person? = Person()
weak var watcher = ada
var other = ada
other = nil
ada = nil
watcher = nil
`

const cycle = `class Node {
    var next: Node?
}
class Card {
    unowned let owner: Node
    init(_ owner: Node) { self.owner = owner }
}
var owner: Node? = Node()
let card = Card(owner!)
owner = nil
do {
    let a = Node(), b = Node()
    a.next = b
    b.next = a
}
`

// link returns the fragment that holds a program, made as docs/arcplay.md says.
func link(t *testing.T, source string) string {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestSpeed)
	io.WriteString(w, source)
	require.NoError(t, w.Close())
	return "#code=" + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

func (v visit) step() int { return browsertest.Eval[int](v.Tab, `stepper.at`) }

func TestKeysStepByStatementAndByEvent(t *testing.T) {
	v := open(t, link(t, life))
	steps := traceOf(t.Context(), life).Steps
	assert.Contains(t, v.Texts(".tok-keyword"), "class")
	for at, step := range steps[1:] {
		if step.Kind != "event" {
			v.Press(kb.ArrowRight)
			require.Equal(t, at+1, v.step())
			assert.Contains(t, v.Text("#sentence"), step.Text)
		}
	}
	assert.Equal(t, "bye\n", v.Text("#output"))
	v.Press(kb.ArrowLeft)
	at := v.step()
	assert.Equal(t, "watcher = nil", v.Text(".line-statement"))
	browsertest.Run(v.Tab, chromedp.KeyEvent(kb.ArrowLeft, chromedp.KeyModifiers(chromedp.ModifierShift)))
	assert.Equal(t, at-1, v.step())
	assert.Contains(t, v.Text("#sentence .where"), "event")
	v.Press(kb.Home)
	assert.Empty(t, v.Text("#output"))

	v.Click(".cm-content")
	v.Press(kb.ArrowRight)
	assert.Zero(t, v.step(), "the editor keeps its keys")
	v.Press(kb.Escape + kb.PageDown)
	assert.NotZero(t, v.step())
}

func TestObjectIsShownFromLiveToDead(t *testing.T) {
	v := open(t, link(t, life))
	v.stepTo(`step.line === 2 && step.kind === "statement" && objects.size`)
	assert.Equal(t, []string{"1", "1", "0", "1"}, v.Texts(".counts :is(.strong, .unowned) :is(.held, .raw)"))
	assert.Empty(t, v.Texts(`#scene .table, [aria-label="Side table"]`))
	word, err := strconv.ParseUint(strings.Join(v.Texts(".bits span"), ""), 2, 64)
	require.NoError(t, err)
	written, err := strconv.ParseUint(v.Text(".word"), 0, 64)
	require.NoError(t, err)
	assert.Equal(t, written, word)
	assert.Contains(t, v.Texts(".range"), "62–33")
	assert.Equal(t, "implied, with no side table", v.Text(".counts .weak .faint"))
	place := `document.querySelector('.node[data-key="1"]').getAttribute("transform")`
	before := browsertest.Eval[string](v.Tab, place)

	v.stepTo(`step.line === 4 && step.kind === "statement"`)
	assert.Equal(t, before, browsertest.Eval[string](v.Tab, place), "a box stays in its place")
	assert.Len(t, v.Texts("#scene .edge.strong"), 2)
	assert.Len(t, v.Texts("#scene .edge.weak"), 1)
	assert.Len(t, v.Texts(`#scene .table, [aria-label="Side table"]`), 2)
	assert.Equal(t, "strong 2 · weak 1", v.Text("#scene .counts"))

	for _, state := range []string{"Deiniting", "Deinited", "Freed", "Dead"} {
		v.stepTo(`objects.get(1)?.state === "` + state + `"`)
		assert.Equal(t, state, v.Text(".states [aria-current=true]"))
		assert.Empty(t, v.Texts("#scene .zombie"), "no unowned reference keeps it")
		assert.Equal(t, state, v.Text("#scene .counts .state"))
	}
}

func TestExistentialsAndBuffersExplainThemselves(t *testing.T) {
	v := open(t, link(t, `protocol P {}
struct Small: P { var x = 1 }
struct Big: P { var a = 1, b = 2, c = 3, d = 4 }
let small: any P = Small()
let big: any P = Big()
var first = [1, 2]
var second = first
second[0] = 9
`))
	v.stepTo(`step.line === 7 && step.kind === "statement"`)
	assert.Equal(t, "inline", v.Text(`[aria-label="Existential small"] .badge`))
	assert.Equal(t, "boxed", v.Text(`[aria-label="Existential big"] .badge`))
	assert.Contains(t, v.Text(`[aria-label="Existential big"] .meaning`), "32")
	assert.Len(t, v.Texts(`[aria-label="Existential big"] .words tr`), 5)
	assert.Contains(t, v.Text(`[aria-label="Copy on write"]`), "It is shared")
	v.stepTo(`step.event === "copied"`)
	assert.Contains(t, v.Text(`[aria-label="Copy on write"]`), "It is a copy of")
}

func TestEndNamesLeaksAndZombies(t *testing.T) {
	v := open(t, link(t, cycle))
	assert.Empty(t, v.Texts("#verdict .finding"))
	v.Press(kb.End)
	assert.Contains(t, v.Text(".finding.leak .advice"), "next")
	assert.Contains(t, v.Text(".finding.zombie"), "Node #1")
	assert.Equal(t, "    var next: Node?", v.Text(".line-weaken"))
	assert.Len(t, v.Texts("#scene .edge.cycle"), 2)
	assert.Len(t, v.Texts("#scene .edge.unowned"), 1)
	assert.Equal(t, "zombie", v.Text("#scene .zombie .state"))

	v.enter(cycle + "print(card.owner.next == nil)\nprint(1)")
	v.Press(kb.End)
	assert.Contains(t, v.Text(".finding.problem"), "trapped at line 16")
	assert.Contains(t, v.Text(".line-problem"), "card.owner")
}

func TestTypingRunsTheProgramAndMarksAnError(t *testing.T) {
	v := open(t, link(t, "\ufefflet face = 1\r\nprint(\"😀😀\", face"))
	v.Do(`editor.goTo({line: 2, column: 99})`)
	v.Press("s)")
	v.settle()
	assert.Contains(t, v.Text(".finding.problem"), "line 2, column 13")
	assert.Equal(t, "faces", v.Text(".culprit"))
	v.Press(kb.ArrowLeft + kb.Backspace)
	v.settle()
	assert.Empty(t, v.Texts(".culprit"))
	v.Click("#last")
	assert.Equal(t, "😀😀 1\n", v.Text("#output"))
}

func TestLinkHoldsProgramAndStep(t *testing.T) {
	v := open(t, "#example=retain-cycle&step=3")
	assert.Equal(t, 2, v.step())
	v.enter(life + "// 名前")
	v.Press(kb.ArrowRight + kb.ArrowRight)
	at := v.step()
	v.Await(`location.hash.startsWith("#code=") && location.hash.endsWith("&step=` + strconv.Itoa(at+1) + `")`)
	v.Open(browsertest.Eval[string](v.Tab, `location.href`))
	v.settle()
	isRestored := func() {
		assert.Equal(t, life+"// 名前", browsertest.Eval[string](v.Tab, `editor.source`))
		assert.Equal(t, at, v.step())
	}
	isRestored()

	v.Do(`$("gallery").value = "retain-cycle", $("gallery").onchange()`)
	v.settle()
	v.Await(`location.hash === "#example=retain-cycle"`)
	v.Do(`document.body.ariaBusy = true, history.back()`)
	v.settle()
	isRestored()

	v.Do(`history.pushState(null, "", "#example=zombie"), followLink(), stepper.go(0), flushFragment()`)
	v.settle()
	assert.Equal(t, "zombie", browsertest.Eval[string](v.Tab, `$("gallery").value`), "a step while a link is read does not lose the link")

	for fragment, want := range map[string]string{
		"#example=nope":    "no example called “nope”",
		link(t, life)[:40]: "cut short or damaged",
		link(t, strings.Repeat(" ", interp.MaxSource+1)): "over 256 KiB",
	} {
		v.Do(`document.body.ariaBusy = true, location.hash = "` + fragment + `"`)
		v.settle()
		assert.Contains(t, v.Text(".finding.problem"), want)
	}
}

func TestSavedPageStepsWithoutAServer(t *testing.T) {
	const markup = `</script><b id='markup'>`
	v := open(t, link(t, life+`let text = "`+markup+`"; print(text)`)+"&step=end")
	v.Do(`HTMLAnchorElement.prototype.click = () => {}, URL.createObjectURL = blob => (blob.text().then(text => window.saved = text), "")`)
	v.Click("#save")
	v.Await(`window.saved`)
	saved := browsertest.Eval[string](v.Tab, `window.saved`)
	assert.False(t, strings.Contains(saved, "connect-src"), "its policy lets it call nothing")

	v.OpenFile(func(w io.Writer) error {
		_, err := io.WriteString(w, saved)
		return err
	})
	v.settle()
	assert.Equal(t, "bye\n"+markup+"\n", v.Text("#output"))
	assert.Empty(t, v.Texts("#markup"))
	v.Press(kb.Home + kb.ArrowRight)
	assert.NotZero(t, v.step())
	assert.Empty(t, v.Text("#output"))
}

func TestCrowdedStepSaysWhatItLeavesOut(t *testing.T) {
	v := open(t, link(t, "class A {}\nvar all: [A] = []\nfor _ in 0..<40 { all.append(A()) }\nfor i in 0..<30 { print(String(repeating: \"x\", count: 999)) }")+"&step=end")
	assert.Equal(t, "10 earlier lines left out", v.Text("#output .faint"), "20 lines of 1,000 characters are shown")
	assert.Equal(t, "24 of 41 objects are drawn. ", v.Text("#notice"))
	assert.Contains(t, v.Texts("#scene .note"), "and 28 more")
}

func TestPageFitsAPhoneAndAProjector(t *testing.T) {
	v := open(t, link(t, strings.ReplaceAll(cycle, "Card", "非常に長い名前のカード"))+"&step=end")
	paper := `getComputedStyle(document.body).backgroundColor`
	light := browsertest.Eval[string](v.Tab, paper)
	v.Click("#dark")
	assert.NotEqual(t, light, browsertest.Eval[string](v.Tab, paper))
	v.Click("#large")
	for _, size := range [][2]int64{{1280, 720}, {1024, 768}, {360, 740}} {
		if size[0] == 360 {
			v.Click("#large")
		}
		v.Resize(size[0], size[1])
		assert.Empty(t, v.Overflows(), size)
		assert.Greater(t, v.SmallestLabel(), 10.5, size)
		assert.Less(t, browsertest.Eval[float64](v.Tab, `Math.max(...[...document.querySelectorAll("table.counts tr")].map(row =>
			row.offsetHeight / parseFloat(getComputedStyle(row).fontSize)))`), 4.0, "a count's row is at most two lines at %v", size)
	}
	v.Click("#dark")
}

func TestStatementMarksWhatItChangedThroughItsCalls(t *testing.T) {
	v := open(t, link(t, life))
	v.stepTo(`step.line === 6 && step.kind === "statement"`)
	assert.Equal(t, []string{"ada", "watcher"}, v.Texts("#scene .variables .slot:has(.changed) .name"))
	assert.Equal(t, []string{"strong", "weak", "borrowed", "freed"}, v.Texts("#legend > span"))
	assert.Contains(t, v.Text("button.event"), "is released", "the release came before the call of deinit")
	assert.Contains(t, v.Text(`[aria-label="Pointed to by"]`), "weak, reads as nil")
}

func TestLargeTextKeepsTheLineInSight(t *testing.T) {
	v := open(t, link(t, strings.Repeat("\n", 28)+"print(1)"+strings.Repeat("\n", 40))+"&step=2")
	inSight := `(line => line.top > 0 && line.bottom <= $("editor").getBoundingClientRect().bottom)(document.querySelector(".line-statement").getBoundingClientRect())`
	v.AwaitDrawing()
	require.True(t, browsertest.Eval[bool](v.Tab, inSight))
	v.Click("#large")
	v.AwaitDrawing()
	assert.True(t, browsertest.Eval[bool](v.Tab, inSight))
	v.Click("#large")
}

func TestDrawingSaysWhenItIsClippedAndCanTakeThePanelsRoom(t *testing.T) {
	v := open(t, link(t, "class A { var next: A? }\nvar head = A()\nfor _ in 0..<12 { let a = A(); a.next = head; head = a }")+"&step=end")
	assert.Len(t, v.Texts("#graph.clipped"), 1)
	v.Click("#fit")
	assert.Empty(t, v.Texts("#graph.clipped"))

	width := func() int { return browsertest.Eval[int](v.Tab, `$("graph").clientWidth`) }
	narrow := width()
	v.Click("#panel")
	assert.Greater(t, width(), narrow+200)
	v.Click("#panel")
}
