package memgraph_test

import (
	"fmt"
	"math/rand/v2"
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

const (
	strong  = lifecycle.Strong
	weak    = lifecycle.Weak
	unowned = lifecycle.Unowned
)

// ring adds a cycle of n objects, still held from outside by the one returned.
func ring(h *graphtest.Heap, typeName string, n int) *graphtest.Object {
	head := h.New(typeName)
	tail := head
	for range n - 1 {
		tail = tail.Own("next", h.New(typeName))
	}
	tail.Store("next", strong, head)
	return head
}

func cycleOfTwo() *memgraph.Snapshot {
	h := new(graphtest.Heap)
	ring(h, "main.Node", 2).Release()
	return h.Snapshot()
}

func leaks(t *testing.T, h *graphtest.Heap) *memgraph.LeakReport {
	t.Helper()
	report, err := h.Snapshot().Leaks()
	require.NoError(t, err)
	return report
}

func leftovers(t *testing.T, h *graphtest.Heap, objects ...*graphtest.Object) []memgraph.Leak {
	t.Helper()
	report, err := h.Snapshot().Leftovers(func(id lifecycle.ID) bool {
		return slices.ContainsFunc(objects, func(o *graphtest.Object) bool { return o.ID == id })
	})
	require.NoError(t, err)
	assert.Zero(t, report.InUse)
	return report.Leaks
}

func TestSampleHasOneGroupOfEachKind(t *testing.T) {
	report, err := sample().Leaks()
	require.NoError(t, err)
	require.Len(t, report.Leaks, 3)
	cycle, zombie, table := report.Leaks[0], report.Leaks[1], report.Leaks[2]

	assert.Equal(t, "Parent.child -> Child.onTap -> captured Parent", cycle.Path.Text)
	assert.Equal(t, 3, cycle.Count)
	assert.Equal(t, memgraph.Total{Objects: 18, Bytes: 18*48 + 3*32, OffHeap: 6 << 20}, cycle.Total)
	assert.Equal(t, "main.Image", cycle.Holds[0].Type)
	assert.Equal(t, "a capture of Child.onTap", cycle.Retains[0].Field)
	assert.Equal(t, 18, cycle.Retains[0].Stack[0].Line)

	assert.Equal(t, memgraph.Zombie, zombie.Kind)
	assert.Equal(t, []memgraph.Holder{{Kind: unowned, Count: 2, Field: "Server.pending[…]", Example: 1<<63 | 1}}, zombie.Holders)
	assert.Equal(t, memgraph.SideTable, table.Kind)
	assert.Equal(t, memgraph.Total{Objects: 1, Bytes: 32}, table.Total)
	assert.Equal(t, 2, report.InUse, "the server and the timer")
	assert.Empty(t, report.Uncounted)
}

func TestCyclesThatAreNotLeaks(t *testing.T) {
	h := new(graphtest.Heap)
	ring(h, "main.HeldFromOutside", 2)
	h.New("main.Owner").Own("ring", ring(h, "main.HeldByOwner", 2))
	immortal := ring(h, "main.Immortal", 2)
	immortal.Release()
	immortal.Immortal = true
	dying := h.New("main.Dying")
	dying.Own("ring", ring(h, "main.HeldByDying", 2))
	dying.State = lifecycle.Deiniting
	parent := h.New("main.Parent")
	child := parent.Own("child", h.New("main.Child"))
	child.Store("a", weak, parent)
	child.Store("b", unowned, parent)
	child.Store("c", lifecycle.UnownedUnsafe, parent)

	assert.Equal(t, "No leaks.\n", leaks(t, h).String())
}

func TestWeakAndUnownedReferencesDoNotRescueACycle(t *testing.T) {
	h := new(graphtest.Heap)
	node, watcher := ring(h, "main.Node", 1), h.New("main.Watcher")
	watcher.Store("a", weak, node)
	watcher.Store("b", unowned, node)
	node.Retain(weak)
	node.Release()
	report := leaks(t, h)
	require.Len(t, report.Leaks, 1)
	assert.Equal(t, "Node.next -> Node", report.Leaks[0].Path.Text)
}

func TestCycleHeldByARootCycleIsShownUnderIt(t *testing.T) {
	h := new(graphtest.Heap)
	y, x := ring(h, "main.Y", 2), ring(h, "main.X", 2)
	x.Own("plain", h.New("main.Plain")).Own("y", y)
	x.Release()
	report := leaks(t, h)
	require.Len(t, report.Leaks, 1)
	assert.Equal(t, 5, report.Total.Objects)
	assert.Contains(t, report.String(), "ROOT CYCLE: X.next (×2) -> X\n")
	assert.Contains(t, report.String(), "  holds a cycle: Y.next (×2) -> Y\n")
}

func TestLikeCyclesAreGroupedWhateverTheirLengthOrIndexes(t *testing.T) {
	h := new(graphtest.Heap)
	for i := range 7 {
		ring(h, "main.Node", i+1).Release()
		a := h.New("main.List")
		a.Store(fmt.Sprintf("items[%d]", i), strong, a)
		a.Release()
	}
	other := h.New("main.Node")
	other.Store("prev", strong, other)
	other.Release()
	var got []string
	for _, l := range leaks(t, h).Leaks {
		got = append(got, fmt.Sprint(l.Count, " ", len(l.Examples), " ", l.Path.Text))
	}
	assert.Equal(t, []string{"7 5 Node.next -> Node", "7 5 List.items[0] -> List", "1 1 Node.prev -> Node"}, got)
}

func TestPathsReadThroughStorageAndClosures(t *testing.T) {
	roles := map[string]heapdump.Role{"closure": heapdump.Closure, "box": heapdump.Storage}
	for chain, want := range map[string]string{ // each word is a type and its field to the next
		"a.Book:pages box:[2] a.Page:book":         "Book.pages[2] -> Page.book -> Book",
		"a.View:shape box:owner":                   "View.shape.owner -> View",
		"a.View:shapes box:[0] box:owner":          "View.shapes[0].owner -> View",
		"a.Child:onTap closure:0 a.Parent:child":   "Parent.child -> Child.onTap -> captured Parent",
		"a.Bus:handlers box:[1] closure:0":         "Bus.handlers[1] -> captured Bus",
		"a.A:f closure:0 a.B:g closure:0":          "A.f -> captured B.g -> captured A",
		"a.A:f closure:0 closure:0":                "A.f -> captured closure -> captured A",
		"a.A:f closure:0 box:[3]":                  "A.f -> captured box[3] -> A",
		"box:[0]":                                  "box[0] -> box",
		"x.List[example.com/my-app/v2.Item]:inner": "List[Item].inner -> List[Item]",
	} {
		h := new(graphtest.Heap)
		var objects []*graphtest.Object
		var fields []string
		for word := range strings.FieldsSeq(chain) {
			name, field, _ := strings.Cut(word, ":")
			objects, fields = append(objects, h.NewAs(name, roles[name])), append(fields, field)
		}
		for i, o := range objects {
			o.Own(fields[i], objects[(i+1)%len(objects)])
		}
		assert.Equal(t, want, leaks(t, h).Leaks[0].Path.Text)
	}
}

func TestLongPathsStayShort(t *testing.T) {
	h := new(graphtest.Heap)
	head := h.New("main.A")
	tail := head
	for range 5000 {
		tail = tail.Own("b", h.New("main.B")).Own("a", h.New("main.A"))
	}
	tail.Own("head", head)
	path := leaks(t, h).Leaks[0].Path
	assert.Equal(t, 10001, path.Length)
	assert.Len(t, path.Steps, 100)
	assert.Equal(t, strings.Repeat("A.b -> B.a -> ", 4)+"… 9,985 more … -> B.a -> "+strings.Repeat("A.b -> B.a -> ", 3)+"A.head -> A", path.Text)
}

func TestLeftoversNameOnlyTheRetainNeverReleased(t *testing.T) {
	h := new(graphtest.Heap)
	packet := h.At("main.read", "read.go", 1).New("main.Packet")
	body := packet.Own("body", h.New("main.Body"))
	h.At("main.forward", "forward.go", 3)
	packet.Retain(strong)
	packet.Release()
	ring(h, "main.AnotherTests", 2).Release()

	found := leftovers(t, h, packet, body)
	require.Len(t, found, 1)
	assert.Equal(t, memgraph.HeldFromOutside, found[0].Kind)
	assert.Equal(t, 2, found[0].Total.Objects)
	require.Len(t, found[0].Retains, 1)
	assert.Equal(t, "forward.go", found[0].Retains[0].Stack[0].File)
	assert.Equal(t, "read.go", found[0].Allocated[0].Stack[0].File)
}

func TestLeftoversBlameAnOlderHolderWithoutCountingIt(t *testing.T) {
	h := new(graphtest.Heap)
	entry := h.New("main.App").Own("cache", h.New("main.Cache")).Own("entries[4]", h.New("main.Entry"))
	hanger := ring(h, "main.Old", 2)
	late := hanger.Own("late", h.New("main.Late"))
	hanger.Release()
	immortal, dying := h.New("main.Immortal"), h.New("main.Dying")
	immortal.Immortal, dying.State = true, lifecycle.Deiniting

	found := leftovers(t, h, entry, late, immortal, dying)
	require.Len(t, found, 3)
	assert.Equal(t, "Old.next (×2) -> Old", found[0].Path.Text)
	assert.Equal(t, memgraph.HeldByObject, found[1].Kind)
	assert.Equal(t, "App.cache -> Cache.entries[4] -> Entry", found[1].Path.Text)
	assert.Equal(t, "Cache.entries[…]", found[1].Holders[0].Field)
	assert.Equal(t, memgraph.InDeinit, found[2].Kind)
	for _, l := range found {
		assert.Equal(t, 1, l.Total.Objects)
	}
}

func TestForgottenHandlesMakeOneGroupEvenWhenSampled(t *testing.T) {
	h := new(graphtest.Heap)
	for i := range 1000 {
		if i == 990 {
			h.At("main.read", "read.go", 7)
		}
		h.New("main.Packet")
	}
	report, err := h.Snapshot().Leftovers(nil)
	require.NoError(t, err)
	require.Len(t, report.Leaks, 1)
	assert.Contains(t, report.String(), "HELD FROM OUTSIDE (×1,000): main.Packet\n")
	assert.Contains(t, report.String(), "10 unreleased strong retains at read.go:7 (main.read)\n")
}

func TestZombieHoldersTellGoFromC(t *testing.T) {
	h := new(graphtest.Heap)
	o := h.New("main.Socket")
	o.Retain(unowned)
	o.Export(unowned)
	o.Export(unowned)
	o.Release()
	assert.Equal(t, []memgraph.Holder{{Kind: unowned, Count: 2, Token: true}, {Kind: unowned, Count: 1}}, leaks(t, h).Leaks[0].Holders)
}

func TestHandleStoredWithoutARetainIsReported(t *testing.T) {
	h := new(graphtest.Heap)
	conn := h.New("main.Pool").Own("conn", h.New("main.Conn"))
	h.New("main.Request").Own("conn", conn)
	report := leaks(t, h)
	assert.Empty(t, report.Leaks)
	require.Len(t, report.Uncounted, 1)
	assert.Equal(t, []lifecycle.ID{conn.ID}, report.Uncounted[0].Examples)
	assert.Contains(t, report.String(), "1 strong reference in Request.conn")
}

// The oracle is the definitions, worked out from a transitive closure.
func TestLeaksAgreeWithTheDefinitionsOnRandomHeaps(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 1))
		n := 1 + r.IntN(14)
		h := new(graphtest.Heap)
		objects, reaches := make([]*graphtest.Object, n), make([]uint, n)
		for i := range objects {
			objects[i] = h.New(fmt.Sprint("main.T", r.IntN(3)))
		}
		for range r.IntN(3 * n) {
			from, to, kind := r.IntN(n), r.IntN(n), []lifecycle.RefKind{strong, strong, strong, weak, unowned}[r.IntN(5)]
			objects[from].Store(fmt.Sprint("f", r.IntN(2)), kind, objects[to])
			if kind == strong {
				reaches[from] |= 1 << to
			}
		}
		reach := func(from, to int) bool { return reaches[from]>>to&1 == 1 }
		for via := range n {
			for from := range n {
				if reach(from, via) {
					reaches[from] |= reaches[via]
				}
			}
		}
		var alive uint
		for i, o := range objects {
			if o.Strong > 1 && r.IntN(8) > 0 {
				o.Release()
			} else {
				alive |= 1<<i | reaches[i]
			}
		}
		s := h.Snapshot()
		var leaked, rootCycles, heldCycles int
		for i, o := range objects {
			why, err := s.Why(o.ID)
			require.NoError(t, err)
			require.Equal(t, alive>>i&1 == 0, why.Leaked, "seed %d", seed)
			require.Equal(t, why.Leaked || reach(i, i), why.Cycle != nil, "seed %d", seed)
			if !why.Leaked {
				continue
			}
			leaked++
			requireLoop(t, why.Cycle)
			leads, held := reach(i, i), false
			for j := range n {
				leads = leads && !(j < i && reach(i, j) && reach(j, i))
				held = held || reach(j, i) && !reach(i, j)
			}
			if leads && held {
				heldCycles++
			} else if leads {
				rootCycles++
			}
		}
		report, err := s.Leaks()
		require.NoError(t, err)
		for _, l := range report.Leaks {
			requireLoop(t, l.Path)
			rootCycles -= l.Count
			for _, c := range l.HeldCycles {
				heldCycles -= c.Count
			}
		}
		require.Equal(t, [3]int{leaked, 0, 0}, [3]int{report.Total.Objects, rootCycles, heldCycles}, "seed %d", seed)
		all, err := s.Leftovers(nil)
		require.NoError(t, err)
		require.Equal(t, s.Heap().Total, all.Total, "seed %d: each object is in one group", seed)
	}
}

func requireLoop(t *testing.T, p *memgraph.Path) {
	t.Helper()
	for i, step := range p.Steps {
		require.Equal(t, strong, step.Kind)
		require.Equal(t, step.To, p.Steps[(i+1)%len(p.Steps)].From)
	}
}
