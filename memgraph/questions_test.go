package memgraph_test

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/dev/graphtest"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
)

// allReports returns the text of every answer that s can give.
func allReports(t *testing.T, s *memgraph.Snapshot) string {
	var text strings.Builder
	add := func(answer fmt.Stringer, err error) {
		if err == nil {
			text.WriteString(answer.String())
		} else {
			require.NotContains(t, err.Error(), "\n")
		}
	}
	add(s.Leaks())
	add(s.Leftovers(nil))
	add(s.Subgraph(10))
	add(s.Heap(), nil)
	add(s.Footprint(), nil)
	add(s.Regions(), nil)
	add(s.Diff(cycleOfTwo()), nil)
	for _, o := range slices.Collect(s.Objects())[:min(s.Len(), 30)] {
		add(s.Why(o.ID))
		add(s.History(o.ID))
		add(o, nil)
	}
	return text.String()
}

func firstOf(t *testing.T, s *memgraph.Snapshot, typeName string) lifecycle.ID {
	t.Helper()
	for o := range s.Objects() {
		if o.Type == "main."+typeName {
			return o.ID
		}
	}
	require.FailNow(t, "no such type", typeName)
	return 0
}

func sample() *memgraph.Snapshot { return graphtest.Open(graphtest.Sample()) }

func TestWhyGivesEachReason(t *testing.T) {
	s := sample()
	for typeName, want := range map[string]string{
		"Server":  "It is held from outside the heap.",
		"Timer":   "It is held by C.",
		"Config":  "It is immortal.",
		"Parent":  "It is in a root cycle, so it can never be released.\n  cycle: Parent.child -> Child.onTap -> captured Parent\n",
		"Image":   "  path: Parent.images[0] -> Image\n",
		"Socket":  "1 unowned reference in Server.pending[…]",
		"Session": "weak references keep its side table",
	} {
		why, err := s.Why(firstOf(t, s, typeName))
		require.NoError(t, err)
		assert.Contains(t, why.String(), want)
	}
	_, err := s.Why(7)
	assert.ErrorIs(t, err, memgraph.ErrNoObject)
}

func TestWhyTakesTheShortestPathAndNamesItsRootsRetain(t *testing.T) {
	h := new(graphtest.Heap)
	root := h.At("main.start", "start.go", 5).New("main.Root")
	h.At("main.grow", "grow.go", 9)
	leaf := root.Own("far", h.New("main.Mid")).Own("leaf", ring(h, "main.Leaf", 1))
	root.Store("near", strong, leaf)
	why, err := h.Snapshot().Why(leaf.ID)
	require.NoError(t, err)
	assert.Equal(t, "Root.near -> Leaf", why.Path.Text)
	assert.Equal(t, "start.go", why.RootRetains[0].Stack[0].File)
	assert.Contains(t, why.String(), "It is also in a cycle")
}

func TestHistoryListsEventsOrSaysThereAreNone(t *testing.T) {
	s := sample()
	history, err := s.History(firstOf(t, s, "Session"))
	require.NoError(t, err)
	var got []string
	for _, step := range history.Steps {
		got = append(got, fmt.Sprint(step.Text, " ", step.Weak))
	}
	assert.Equal(t, []string{"created 1", "side table made 1", "weak retain 2", "strong release 2", "became Deiniting 2", "became Deinited 2", "became Freed 1"}, got)
	assert.Contains(t, history.String(), "unreleased weak retain, in Server.byName[…], at app/server.go:102")

	history, err = s.History(firstOf(t, s, "Server"))
	require.NoError(t, err)
	assert.Contains(t, history.String(), "dropped 7 older events")

	s = cycleOfTwo()
	_, err = s.History(firstOf(t, s, "Node"))
	assert.ErrorIs(t, err, memgraph.ErrUntracked)
}

func TestQuestionsThatNeedEdgesSaySo(t *testing.T) {
	h := new(graphtest.Heap)
	ring(h, "main.Node", 2)
	d := h.Dump()
	d.HeadersOnly, d.Edges = true, nil
	s := graphtest.Open(d)
	report, why := leaksOf(t, s), whyOf(t, s, d.Objects[0].ID)
	assert.Empty(t, report.Leaks)
	assert.Equal(t, []int{0, 2}, []int{report.InUse, report.Unknown})
	assert.Contains(t, report.String(), "holds headers only")
	assert.True(t, why.Unknown)
	assert.Contains(t, why.String(), "2 strong references whose holder was not seen")
	assert.NotContains(t, why.String(), "from outside")
	assert.Equal(t, 2, s.Heap().Total.Objects)
	sub, err := s.Subgraph(5)
	require.NoError(t, err)
	assert.Zero(t, sub.Nodes[1].Outside, "without edges, every reference would seem to be from outside")
	assert.Contains(t, s.Footprint().String(), "unknown in a headers-only snapshot")
}

func TestFootprintSplitsTheHeap(t *testing.T) {
	f := sample().Footprint()
	assert.Equal(t, [4]int{21, 18, 2, 1}, [4]int{f.Live.Objects, f.Leaked.Objects, f.Zombies.Objects, f.SideTables.Objects})
	assert.EqualValues(t, 8192, f.Zombies.Bytes)
	assert.Equal(t, memgraph.RegionTotal{Kind: "anonymous", Regions: 1, Size: 16 << 20, Resident: 10 << 20, Dirty: 9 << 20, Swapped: 4096}, f.Regions[0])
}

func TestDiffFollowsObjectsWithinOneRunOnly(t *testing.T) {
	heap := func(later bool) *heapdump.Dump {
		h := new(graphtest.Heap)
		h.New("main.Same")
		socket, old := h.New("main.Socket"), h.New("main.Request")
		if later {
			socket.Retain(unowned)
			socket.Release()
			old.Release()
			for range 3 {
				h.At("main.handle", "handle.go", 8).New("main.Request")
			}
		}
		return h.Dump()
	}
	before, after := heap(false), graphtest.Open(heap(true))
	diff := after.Diff(graphtest.Open(before))
	var got []string
	for _, d := range diff.Types {
		got = append(got, fmt.Sprintf("%s %v %+d +%d -%d", d.Type, d.State, d.Change.Objects, d.Added, d.Removed))
	}
	assert.Equal(t, []string{"main.Request Live +2 +3 -1", "main.Socket Deinited +1 +1 -0", "main.Socket Live -1 +0 -1"}, got)
	assert.Contains(t, diff.String(), "3 allocated at handle.go:8")
	assert.Equal(t, "No objects changed.\n", after.Diff(after).String())

	before.Process.PID++
	diff = after.Diff(graphtest.Open(before))
	assert.Zero(t, diff.Types[0].Added)
	assert.Equal(t, 2, diff.Change.Objects)
	assert.Contains(t, diff.String(), "different runs")
}

func TestSubgraphCountsWhatItLeavesOut(t *testing.T) {
	h := new(graphtest.Heap)
	hub, shared := h.New("main.Hub"), h.New("main.Shared")
	for i := range 3 {
		hub.Store(fmt.Sprintf("same[%d]", i), weak, shared)
	}
	for i := range 100 {
		hub.Own(fmt.Sprintf("spokes[%d]", i), h.New("main.Spoke"))
	}
	sub, err := h.Snapshot().Subgraph(50, hub.ID)
	require.NoError(t, err)
	assert.Len(t, sub.Nodes, 50)
	assert.Equal(t, [2]int{52, 52}, [2]int{sub.Omitted, sub.Nodes[0].OmittedOut})
	assert.Contains(t, sub.String(), `[label="same[…] (×3)", style=dashed`)
}

func TestNamesStayTextInReportsAndDOT(t *testing.T) {
	const name = "T\x1b[2J\n\t\u202e\xff\"];&lt;\\"
	h := new(graphtest.Heap)
	o := h.At(name, name, 1).New(name)
	o.Store(name, strong, o)
	o.Release()
	d := h.Dump()
	d.Process.Program, d.Regions = name, []heapdump.Region{{Name: name, Permissions: name}}
	text := allReports(t, graphtest.Open(d))
	for _, raw := range []string{"\x1b", "J\n", "\u202e", "\xff"} {
		assert.NotContains(t, text, raw)
	}
	assert.Contains(t, text, `[label="T\\x1b[2J\\n\\t\\u202e`+"\ufffd"+`\"];&amp;lt;\\", style=solid, color=red];`)
}

func TestNoQuestionRecurses(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	const n = 50_000
	s := graphtest.Open(chainOf(t, n, true))
	report, err := s.Leaks()
	require.NoError(t, err)
	assert.Equal(t, "Node.next (×50,000) -> Node", report.Leaks[0].Path.Text)
	why, err := graphtest.Open(chainOf(t, n, false)).Why(idOf(n - 1))
	require.NoError(t, err)
	assert.Equal(t, n-1, why.Path.Length)
}

// idOf scatters IDs, so that a chain is in no order.
func idOf(i int) lifecycle.ID { return lifecycle.ID(i+1) * 0x9e3779b97f4a7c15 }

func chainOf(t *testing.T, n int, closed bool) *heapdump.Dump {
	var b heapdump.Builder
	node := b.Type(heapdump.Type{Name: "main.Node"})
	for i := range n {
		b.AddObject(heapdump.Object{ID: idOf(i), Type: node, Size: 32, Word: 2, State: lifecycle.Live, Strong: 1, Unowned: 1, Weak: 1})
		if i > 0 || closed {
			b.AddEdge(idOf((i+n-1)%n), "next", lifecycle.Strong, idOf(i))
		}
	}
	d, err := b.Build()
	require.NoError(t, err)
	return d
}
