package viewer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/browsertest"
	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// IDs in graphtest.Sample.
const (
	parent  lifecycle.ID = 1<<63 | 0x03
	child   lifecycle.ID = 1<<63 | 0x04
	socket  lifecycle.ID = 1<<63 | 0x15
	session lifecycle.ID = 1<<63 | 0x17
)

func sample() *memgraph.Snapshot { return graphtest.Open(graphtest.Sample()) }

// crowd is a leaked cache of n entries, and the ID of the last.
func crowd(n int) (*memgraph.Snapshot, lifecycle.ID) {
	h := new(graphtest.Heap)
	cache := h.New("main.Cache")
	cache.Store("self", lifecycle.Strong, cache)
	var last *graphtest.Object
	for i := range n {
		last = cache.Own(fmt.Sprintf("entries[%d]", i), h.New("main.Entry"))
	}
	cache.Release()
	return h.Snapshot(), last.ID
}

func TestPageOpensOnTheLargestLeak(t *testing.T) {
	tab := open(t, sample(), 100)
	assert.Equal(t, []string{"root cycle", "zombie", "side table"}, tab.Texts("#leaks .badge"))
	assert.Len(t, tab.Texts("#types .row"), 10)
	assert.Equal(t, []string{"Parent", parent.String()}, tab.Texts(".node.selected text"))
	assert.Equal(t, []string{"It is in a root cycle, so it can never be released."}, tab.Texts("#reason"))
	assert.Contains(t, tab.Texts("#inspector code"), "0x8000000000000000")
	assert.Equal(t, "As in Swift, unowned and weak each have an extra 1.", tab.Text("#extra"))

	assert.ElementsMatch(t, []string{"child", "onTap", "self"}, tab.Texts("#scene .edge.cycle"))
	assert.ElementsMatch(t, []string{"parent", "screen", "byName[…]"}, tab.Texts("#scene .edge.weak"))
	assert.ElementsMatch(t, []string{"pending[0]", "pending[1]"}, tab.Texts("#scene .edge.unowned"))
	assert.Equal(t, []string{"main.Socket", "main.Socket"}, tab.Texts("#scene .node.zombie title"))
	assert.Equal(t, 4, browsertest.Run(tab, chromedp.Evaluate[int](`new Set(["strong", "weak", "unowned", "unsafe"].map(kind =>
		getComputedStyle(document.querySelector("#scene .edge." + kind + " path")).strokeDasharray)).size`)), "kinds differ without colour")

	tab.Do(`select("` + socket.String() + `")`)
	assert.Equal(t, "As in Swift, strong reads 1 with no references left, and weak has an extra 1.", tab.Text("#extra"))
}

func TestGraphListsAndBackButtonMoveTheSelection(t *testing.T) {
	tab := open(t, sample(), 100)
	tab.Click(`.node[data-key="` + child.String() + `"]`)
	awaitSelection(tab, child)
	assert.Equal(t, []string{"main.Child"}, tab.Texts("#inspector h2"))

	tab.Click("#leaks .badge.zombie")
	awaitSelection(tab, socket)
	assert.Contains(t, tab.Texts("#inspector")[0], "2 unowned references in Server.pending[…]")

	browsertest.Run(tab, chromedp.Evaluate[bool](`history.back(), true`))
	awaitSelection(tab, child)

	browsertest.Run(tab, chromedp.SendKeys(chromedp.CSS("#search"), "sess"))
	assert.Len(t, tab.Texts("#types .row"), 1)
	tab.Click("#types .row")
	awaitSelection(tab, session)
}

func TestStepperShowsEachEventsHeader(t *testing.T) {
	tab := open(t, sample(), 100, session)
	var seen []string
	for range tab.Texts("#events button") {
		seen = append(seen, strings.Join(tab.Texts("#history [aria-current=true], #header b"), " "))
		tab.Click("#back")
	}
	assert.Equal(t, []string{
		"became Freed Freed 1 0 1 yes",
		"became Deinited Deinited 1 0 2 yes",
		"became Deiniting Deiniting 1 1 2 yes",
		"strong release Live 1 1 2 yes",
		"weak retain Live 1 1 2 yes",
		"side table made Live 1 1 1 yes",
		"created Live 1 1 1 no",
	}, seen)
	assert.Contains(t, tab.Texts("#site summary")[0], "session.go:14")
}

func TestLargeHeapIsShownInGroups(t *testing.T) {
	s, last := crowd(5000)
	tab := open(t, s, 100)
	assert.Contains(t, tab.Texts("#types .row")[0], "5,000")
	assert.Equal(t, []string{"This page holds 100 of 5,001 objects."}, tab.Texts("#notice"))
	before := len(tab.Texts("#scene .node"))
	assert.Less(t, before, 10)
	assert.Equal(t, "Entry ×4,999", tab.Text(".node.group text"), "one more is drawn")
	assert.Contains(t, tab.Text(`[aria-label="Holds"]`), "entries[…] ×5,000 → Entry")
	tab.Click(".node.group")
	assert.Greater(t, len(tab.Texts("#scene .node")), before)
	assert.Equal(t, "Entry ×4,987", tab.Text(".node.group text"))

	browsertest.Run(tab, chromedp.SendKeys(chromedp.CSS("#search"), last.String()))
	assert.Contains(t, tab.Texts("#found")[0], "memgraph view FILE "+last.String()[1:])
	tab.OpenFile(pageOf(t, s, 100, last).Write)
	assert.Equal(t, []string{"Entry", last.String()}, tab.Texts(".node.selected text"))
}

func TestDenseGraphIsDrawnInPart(t *testing.T) {
	h := new(graphtest.Heap)
	var peers []*graphtest.Object
	for i := range 30 {
		peers = append(peers, h.New(fmt.Sprint("main.Peer", i)))
	}
	for _, from := range peers {
		for i, to := range peers {
			from.Store(fmt.Sprint("peer", i), lifecycle.Weak, to)
		}
	}
	tab := open(t, h.Snapshot(), 100)
	assert.Len(t, tab.Texts("#scene .edge.weak"), 90)
	assert.Contains(t, tab.Texts("#scene .node.omitted title"), "30 references not drawn")
}

func TestPageDoesNotGrowWithTheHeap(t *testing.T) {
	pageSize := func(objects int) int {
		s, _ := crowd(objects)
		var html strings.Builder
		require.NoError(t, pageOf(t, s, 100).Write(&html))
		return html.Len()
	}
	assert.InDelta(t, pageSize(200), pageSize(20_000), 100)
}

func TestNamesStayText(t *testing.T) {
	const name = `</script><!--<b id="markup">&amp;"'`
	h := new(graphtest.Heap)
	o := h.At(name, name, 1).New(name)
	o.Store(name, lifecycle.Strong, o)
	o.Release()
	d := h.Dump()
	d.Process.Program = name
	tab := open(t, graphtest.Open(d), 100)
	assert.Equal(t, []string{name}, tab.Texts("#inspector h2"))
	assert.Equal(t, name+" · memgraph", browsertest.Run(tab, chromedp.Title()))
	assert.Empty(t, tab.Texts("#markup"))
}

func TestPageSaysWhatASnapshotLacks(t *testing.T) {
	tab := open(t, new(graphtest.Heap).Snapshot(), 100)
	assert.Equal(t, "The heap is empty.", tab.Text("#notice"))

	h := new(graphtest.Heap)
	h.New("main.Server")
	d := h.Dump()
	d.HeadersOnly = true
	tab.OpenFile(pageOf(t, graphtest.Open(d), 100).Write)
	assert.Contains(t, tab.Text("#leaks"), "No leaks in what the snapshot could see.")
	assert.Contains(t, tab.Text("#unseen"), "headers only")
	assert.Contains(t, tab.Texts("#history")[0], "not tracked")
	assert.Equal(t, []string{"unknown"}, tab.Texts("#scene .node:not(.selected) text:not(.detail)"))
}
