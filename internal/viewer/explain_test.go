package viewer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// arrows is a path as the page writes it.
func arrows(p *memgraph.Path) string {
	return strings.NewReplacer(" -> ", " →\u00a0", "captured ", "captured\u00a0").Replace(p.Text)
}

func TestLeakedRetainComesFirstAndIsMarked(t *testing.T) {
	h := new(graphtest.Heap)
	owner := h.New("main.Owner")
	conn := h.At("main.dial", "dial.go", 1).New("main.Conn")
	for i := range 25 {
		h.At("main.store", "store.go", 100+i)
		owner.Store(fmt.Sprint("field", i), lifecycle.Strong, conn)
	}
	h.At("main.forget", "forget.go", 7)
	conn.Retain(lifecycle.Strong)
	h.At("main.hangUp", "dial.go", 9)
	conn.Release()
	d := h.Dump()
	d.Tracks[0].Dropped = 1200

	tab := open(t, graphtest.Open(d), 100, conn.ID)
	assert.Contains(t, tab.Text(`[aria-label="Its unreleased retains"] .item`), "forget.go:7")
	assert.Equal(t, "and 6 more retain sites", tab.Text(`[aria-label="Its unreleased retains"] .cut`))
	assert.Equal(t, []string{"strong retain · never released"}, tab.Texts("#events .unreleased"))
	assert.Equal(t, "1,200 events dropped", tab.Text("#events > :nth-child(2)"))
	tab.Click("#events .unreleased")
	assert.Contains(t, tab.Text("#site"), "forget.go:7")
}

func TestStepIsBlamedForCertainOnlyIfItsCallReleasedNothing(t *testing.T) {
	h := new(graphtest.Heap)
	conn := h.At("main.dial", "dial.go", 1).New("main.Conn")
	h.At("main.use", "use.go", 2)
	conn.Retain(lifecycle.Strong)
	conn.Retain(lifecycle.Strong)
	conn.Release()
	conn.Release()
	steps := pageOf(t, h.Snapshot(), 10).Histories[conn.ID].Steps
	require.Len(t, steps, 5)
	for i, s := range steps {
		assert.Equal(t, i == 1 || i == 2, s.Unreleased == 1, "step %d", i)
		assert.False(t, s.Certain, "step %d", i)
	}
}

func TestLeakSaysWhatItsListsLeaveOut(t *testing.T) {
	h := new(graphtest.Heap)
	owner := h.New("main.Owner")
	for i := range 23 {
		zombie := h.At("main.dial", "dial.go", i+1).New("main.Conn")
		owner.Store(fmt.Sprint("field", i), lifecycle.Unowned, zombie)
		zombie.Release()
	}
	tab := open(t, h.Snapshot(), 100)
	assert.Equal(t, []string{"and 3 more holders", "and 3 more retain sites", "and 3 more allocation sites"}, tab.Texts(`[aria-label^="zombie"] .cut`))
	assert.Equal(t, "and 18 more objects", tab.Text(".members .cut"))
}

func TestFarRootIsInThePageWithThePathThatWhyPrints(t *testing.T) {
	h := new(graphtest.Heap)
	root := h.At("main.start", "start.go", 3).New("main.App")
	last := root
	for range 500 {
		last = last.Own("next", h.New("main.Link"))
	}
	s := h.Snapshot()
	why, err := s.Why(last.ID)
	require.NoError(t, err)

	tab := open(t, s, 12, last.ID)
	assert.Equal(t, arrows(why.Path), tab.Text("#why .path"))
	assert.Contains(t, tab.Text("#why .item"), "start.go:3")
	assert.Regexp(t, `^… 49\d references …$`, tab.Text(".edge.gap"))
	tab.Click("#why a")
	awaitSelection(tab, root.ID)
}

func TestEveryObjectIsExplainedAsWhyDoes(t *testing.T) {
	s := sample()
	tab := open(t, s, 100)
	for o := range s.Objects() {
		why, err := s.Why(o.ID)
		require.NoError(t, err)
		paths := []string{}
		for _, p := range []*memgraph.Path{why.Cycle, why.Path} {
			if p != nil {
				paths = append(paths, arrows(p))
			}
		}
		if o.ID > child+4 && o.ID < socket {
			continue // two more of the same cycle
		}
		tab.Do(`location.hash = "` + o.ID.String() + `"`)
		awaitSelection(tab, o.ID)
		assert.Equal(t, why.Reason, tab.Text("#reason"))
		assert.Equal(t, paths, tab.Texts("#why .path"))
	}
	assert.Contains(t, tab.Text("#size"), "48 B")
	tab.Do(`location.hash = "` + parent.String() + `"`)
	awaitSelection(tab, parent)
	assert.Contains(t, tab.Text("#size"), " 80 B, including its side table's 32 B")
	assert.Contains(t, tab.Texts("#types .row"), "main.Parent 3 · 240 B")
}

func TestRowOfUncountedReferencesExplainsItself(t *testing.T) {
	h := new(graphtest.Heap)
	owner, conn := h.New("main.Owner"), h.New("main.Conn")
	owner.Own("a", conn)
	owner.Own("b", conn)
	tab := open(t, h.Snapshot(), 100)
	assert.Contains(t, tab.Text("#leaks .row"), "a handle was stored without Retain")
	tab.Click("#leaks .row")
	assert.Contains(t, tab.Text(`[aria-label="uncounted"]`), "1 strong reference in Owner.b")
}

func TestLiveCaptureBlamesNothingThatItDidNotSee(t *testing.T) {
	const server, timer lifecycle.ID = 1<<63 | 0x01, 1<<63 | 0x18
	d := graphtest.LiveSample()
	d.Tracks[0].Events[0].Kind = lifecycle.Created
	tab := open(t, graphtest.Open(d), 100, server)
	assert.Contains(t, tab.Text("#unseen"), "What holds 1 live object is unknown.")
	assert.Contains(t, tab.Text("#reason"), "unknown")
	assert.Contains(t, tab.Text(`[aria-label="Held by"]`), "or in a field that was not read: Server.peers[…]")
	assert.Contains(t, tab.Text(`[aria-label="Its unreleased retains"]`), "in no field that was read, held for up to 90 s")
	assert.Equal(t, "created · holder unknown", tab.Text("#events button"))
	assert.Empty(t, tab.Texts(`.unreleased, #never, #scene .outside, [aria-label="Allocated"]`))

	tab.Click(node(parent))
	assert.Contains(t, tab.Text("#why"), "Parent.child is not an Atomic")
	tab.Do(`select("` + timer.String() + `")`)
	assert.Contains(t, tab.Texts("#inspector .badge"), "changed during the capture")
}
