package memgraph_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// A Hub can hold itself in every way that there is.
type Hub struct {
	next    refs.Strong[Hub]
	nested  struct{ pair [2]refs.Strong[Hub] }
	list    []refs.Strong[Hub]
	byName  map[string]refs.Strong[Hub]
	slot    refs.Atomic[Hub]
	owned   refs.Owned[smallValue]
	onTap   refs.Action
	array   cow.Array[refs.Strong[Hub]]
	dict    cow.Dictionary[string, refs.Strong[Hub]]
	box     cow.Box[smallValue]
	value   existential.Container[fmt.Stringer]
	boxed   existential.Container[fmt.Stringer]
	class   existential.Class[fmt.Stringer]
	weak    refs.Weak[Hub]
	unowned refs.Unowned[Hub]
	unsafe  refs.UnownedUnsafe[Hub]
	pixels  refs.Strong[buffer.Buffer]
	secret  string
}

func (*Hub) String() string { return "hub" }

type smallValue struct{ hub refs.Strong[Hub] }

func (smallValue) String() string { return "small" }

type largeValue struct {
	hub refs.Strong[Hub]
	_   [4]int
}

func (largeValue) String() string { return "large" }

// inEachMode runs a test untracked, where handles are IDs, and tracked, where they are tickets.
func inEachMode(t *testing.T, test func(t *testing.T, tracked bool)) {
	for _, mode := range []memgraph.Tracking{memgraph.TrackOff, memgraph.TrackFull} {
		t.Run(mode.String(), func(t *testing.T) {
			defer memgraph.SetTracking(memgraph.SetTracking(mode))
			test(t, mode == memgraph.TrackFull)
		})
	}
}

// captured takes a snapshot and passes it through the file format.
func captured(t *testing.T, options ...memgraph.Option) *memgraph.Snapshot {
	t.Helper()
	s, err := memgraph.Capture(options...)
	require.NoError(t, err)
	var file bytes.Buffer
	_, err = s.WriteTo(&file)
	require.NoError(t, err)
	s, err = memgraph.Read(&file)
	require.NoError(t, err)
	return s
}

// fromNow returns a function that explains the objects made after the call.
func fromNow(t *testing.T) func() *memgraph.LeakReport {
	older := map[lifecycle.ID]bool{}
	for info := range object.All() {
		older[info.ID] = true
	}
	return func() *memgraph.LeakReport {
		report, err := captured(t).Leftovers(func(id lifecycle.ID) bool { return !older[id] })
		require.NoError(t, err)
		return report
	}
}

// breakOpen releases a hub's fields, and so any cycle through it.
func breakOpen(w refs.Weak[Hub]) { w.With(refs.Destroy[Hub]) }

// A hubStore puts s in one of the fields of h.
//
//arcvet:consumes s
type hubStore func(h *Hub, s refs.Strong[Hub])

func TestCyclesAreFoundThroughEveryKindOfField(t *testing.T) {
	type self = refs.Strong[Hub]
	inEachMode(t, func(t *testing.T, tracked bool) {
		for want, store := range map[string]hubStore{
			"Hub.next -> Hub":           func(h *Hub, s self) { h.next = s },
			"Hub.nested.pair[1] -> Hub": func(h *Hub, s self) { h.nested.pair[1] = s },
			"Hub.list[2] -> Hub":        func(h *Hub, s self) { h.list = []self{2: s} },
			"Hub.byName[…] -> Hub":      func(h *Hub, s self) { h.byName = map[string]self{"key": s} },
			"Hub.slot -> Hub":           func(h *Hub, s self) { h.slot.Store(s) },
			"Hub.onTap -> captured Hub": func(h *Hub, s self) { h.onTap = refs.NewAction(smallValue{s}, func(*smallValue) {}) },
			"Hub.array[0] -> Hub":       func(h *Hub, s self) { h.array.Append(s) },
			"Hub.dict.values[0] -> Hub": func(h *Hub, s self) { h.dict.Store("key", s) },
			"Hub.box.hub -> Hub":        func(h *Hub, s self) { h.box = cow.NewBox(smallValue{s}) },
			"Hub.value.hub -> Hub":      func(h *Hub, s self) { h.value = existential.New[fmt.Stringer](&smallValue{s}) },
			"Hub.boxed.hub -> Hub":      func(h *Hub, s self) { h.boxed = existential.New[fmt.Stringer](&largeValue{hub: s}) },
			"Hub.class -> Hub":          func(h *Hub, s self) { h.class = existential.NewClass[fmt.Stringer](s) },

			// A cycle of two plain objects can be read from either.
			"Hub.owned -> smallValue.hub -> Hub|smallValue.hub -> Hub.owned -> smallValue": func(h *Hub, s self) { h.owned = refs.NewOwned(smallValue{s}) },
		} {
			left := fromNow(t)
			hub := refs.New(Hub{})
			store(hub.Get(), hub.Retain())
			weak := hub.Weak()
			hub.Release()

			report := left()
			assert.Empty(t, report.Uncounted, want)
			if assert.Len(t, report.Leaks, 1, want) && assert.Equal(t, memgraph.RootCycle, report.Leaks[0].Kind, want) {
				assert.Contains(t, strings.Split(want, "|"), report.Leaks[0].Path.Text)
				inFields := slices.ContainsFunc(report.Leaks[0].Retains, func(r memgraph.RetainSite) bool { return r.Field != "" })
				assert.Equal(t, tracked, inFields, want)
			}
			breakOpen(weak)
			weak.Release()
			assert.Empty(t, left().Leaks, want)
		}
	})
}

func TestASnapshotHasEachStateAndEachKindOfReference(t *testing.T) {
	inEachMode(t, func(t *testing.T, tracked bool) {
		zombie, freed, live := refs.New(Hub{}), refs.New(Hub{}), refs.New(Hub{})
		defer live.Release()
		holder := refs.New(Hub{unowned: zombie.Unowned(), weak: freed.Weak(), unsafe: live.UnownedUnsafe(), next: live.Retain()})
		defer holder.Release()
		zombie.Release()
		freed.Release()
		token := refs.PassRetained(live)
		defer func() { assert.NoError(t, token.Release()) }()

		before := slices.Collect(object.All())
		s := captured(t)
		assert.ElementsMatch(t, before, slices.Collect(object.All()), "capturing changes nothing")
		assert.Equal(t, len(before), s.Len())
		for o := range s.Objects() {
			i := object.Inspect(o.ID)
			assert.Equal(t, []any{i.State, i.Strong, i.Unowned, i.Weak, i.HasSideTable, uint64(i.Word), i.Tracked},
				[]any{o.State, o.Strong, o.Unowned, o.Weak, o.HasSideTable, o.Word, o.Tracked})
		}
		for id, want := range map[lifecycle.ID][]string{
			holder.Get().unowned.ID(): {"Deinited", "1 unowned reference in Hub.unowned"},
			holder.Get().weak.ID():    {"Freed", "1 weak reference in Hub.weak"},
			live.ID():                 {"1 strong reference in Hub.next", "1 strong reference held by C", "1 strong reference held from outside"},
		} {
			why, err := s.Why(id)
			require.NoError(t, err)
			for _, text := range want {
				assert.Contains(t, why.String(), text)
			}
			assert.Equal(t, tracked, len(why.Retains) > 0)
		}
		graph, err := s.Subgraph(10, holder.ID())
		require.NoError(t, err)
		var kinds []lifecycle.RefKind
		for _, link := range graph.Links {
			kinds = append(kinds, link.Kind)
		}
		assert.ElementsMatch(t, []lifecycle.RefKind{lifecycle.Strong, lifecycle.Weak, lifecycle.Unowned, lifecycle.UnownedUnsafe}, kinds)
		assert.Equal(t, os.Getpid(), s.Process().PID)
		assert.Equal(t, runtime.GOOS == "linux", len(s.Regions()) > 0)
	})
}

func TestMappedBytesAreCounted(t *testing.T) {
	left, before := fromNow(t), memgraph.Stats().Total.OffHeap
	pixels, err := buffer.New(1 << 20)
	require.NoError(t, err)
	hub := refs.New(Hub{pixels: pixels})
	assert.EqualValues(t, 1<<20, left().Total.OffHeap)
	assert.EqualValues(t, 1<<20, memgraph.Stats().Total.OffHeap-before)
	hub.Release()
	assert.Equal(t, before, memgraph.Stats().Total.OffHeap)
}

func TestAFileHoldsNoPayload(t *testing.T) {
	const secret = "correct horse battery staple"
	inEachMode(t, func(t *testing.T, _ bool) {
		hub := refs.New(Hub{secret: secret, byName: map[string]refs.Strong[Hub]{secret: refs.New(Hub{})}})
		defer hub.Release()
		hub.Get().dict.Store(secret, refs.New(Hub{}))
		name := filepath.Join(t.TempDir(), "heap")
		require.NoError(t, captured(t).WriteFile(name))
		file, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.True(t, bytes.Contains(file, []byte("byName")), "names can be seen in a file")
		assert.False(t, bytes.Contains(file, []byte("horse")))
	})
}

type witness struct{ during func() }

func (w *witness) Deinit() { w.during() }

func TestCaptureInTheMiddleOfATeardown(t *testing.T) {
	type family struct {
		gone     refs.Strong[Hub]
		goneToo  map[int]refs.Strong[Hub]
		children []refs.Strong[witness]
		waiting  refs.Strong[Hub]
	}
	inEachMode(t, func(t *testing.T, _ bool) {
		left := fromNow(t)
		var report *memgraph.LeakReport
		f := refs.New(family{
			gone:     refs.New(Hub{}),
			goneToo:  map[int]refs.Strong[Hub]{1: refs.New(Hub{})},
			children: []refs.Strong[witness]{refs.New(witness{func() {}}), refs.New(witness{func() { report = left() }})},
			waiting:  refs.New(Hub{}),
		})
		f.Release()
		assert.Empty(t, report.Uncounted)
		assert.Equal(t, 3, report.Total.Objects, "%v", report)
		for _, leak := range report.Leaks {
			assert.Equal(t, memgraph.InDeinit, leak.Kind)
		}
	})
}

func TestAStaleHandleInAFieldIsReportedHoweverOld(t *testing.T) {
	inEachMode(t, func(t *testing.T, _ bool) {
		left := fromNow(t)
		target := refs.New(Hub{})
		holder := refs.New(Hub{next: target})
		target.Release()                                                            //arcvet:ignore the bug under test
		defer func() { holder.Get().next = refs.Strong[Hub]{}; holder.Release() }() //arcvet:ignore the field is stale
		for _, churn := range []int{0, 20_000} {                                    // enough for tracking to forget it
			for range churn {
				other := refs.New(0)
				other.Release()
			}
			uncounted := left().Uncounted
			require.Len(t, uncounted, 1)
			assert.Equal(t, lifecycle.Dead, uncounted[0].State)
			assert.Equal(t, "Hub.next", uncounted[0].Holders[0].Field)
		}
	})
}

func TestOnlyTakesItsObjectsAndTheHeadersThatTheyReach(t *testing.T) {
	top := refs.New(Hub{next: refs.New(Hub{next: refs.New(Hub{})})})
	defer top.Release()
	assert.Equal(t, 2, captured(t, memgraph.Only(top.ID(), top.ID())).Len())
	assert.Equal(t, 1, captured(t, memgraph.Only(top.ID()), memgraph.HeadersOnly()).Len())
	assert.Equal(t, 0, captured(t, memgraph.Only()).Len())
	_, err := memgraph.Capture(memgraph.Only(12345))
	assert.ErrorIs(t, err, memgraph.ErrNoObject)
}

func TestTokensBlameNoCallThatMayBeInnocent(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	hub := refs.New(Hub{})
	defer hub.Release()
	sitesForC := func() (n int) {
		why, err := captured(t).Why(hub.ID())
		require.NoError(t, err)
		return len(slices.DeleteFunc(why.Retains, func(r memgraph.RetainSite) bool { return !r.Token }))
	}
	first := refs.PassRetained(hub)
	second := refs.PassRetained(hub)
	assert.Equal(t, 2, sitesForC())
	require.NoError(t, first.Release())
	assert.Equal(t, 0, sitesForC())
	require.NoError(t, second.Release())
}

func TestClosuresHaveReadableNames(t *testing.T) {
	type captures = struct {
		self  refs.Weak[Hub]
		limit int
	}
	listed := refs.NewClosure(captures{}, func(c *captures, n int) bool { return c.self.IsZero() || n > c.limit })
	defer listed.Release()
	single := refs.NewAction(refs.Weak[Hub]{}, func(*refs.Weak[Hub]) {})
	defer single.Release()
	stats := memgraph.Stats().String()
	assert.Contains(t, stats, " closure func(int) bool capturing {self, limit}\n")
	assert.Contains(t, stats, " closure func() capturing refs.Weak[memgraph_test.Hub]\n")
}

func TestAValueThatNestsTooDeepIsAnErrorAndNotAMissingEdge(t *testing.T) {
	type nest struct {
		Inner []nest
		Held  refs.Strong[int]
	}
	s := refs.New(nest{Inner: make([]nest, 1)})
	defer s.Release()
	s.Get().Inner[0].Inner = s.Get().Inner //arcvet:ignore a value that contains itself
	_, err := memgraph.Capture(memgraph.Only(s.ID()))
	s.Get().Inner[0].Inner = nil
	assert.ErrorContains(t, err, "contains itself")
}
