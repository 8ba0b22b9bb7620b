package existential_test

import (
	"fmt"
	"testing"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func edgesOf(id lifecycle.ID) (edges []string) {
	for e := range object.Edges(id) {
		edges = append(edges, fmt.Sprint(e.Path, " ", e.Kind, " ", e.Target))
	}
	return edges
}

func TestFieldsAreTracedAndReleased(t *testing.T) {
	type holder struct {
		empty    anyCounter
		inline   anyCounter
		boxed    existential.Container2[counter, named]
		list     []existential.Any
		class    existential.Class[counter]
		delegate existential.Weak[counter]
		owner    existential.Unowned[counter]
	}
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		c := existential.NewClass[counter](refs.New(view{}))
		lid, cid := l.ID(), c.ID()
		again := c.Retain()
		h := refs.New(holder{
			empty:    anyCounter{},
			inline:   existential.New[counter](&pair{first: l.Retain(), second: l.Unowned()}),
			boxed:    existential.New2[counter, named](&wide{leaf: l.Take()}),
			list:     []existential.Any{existential.NewAny(new(uint64(lid))), existential.NewAny(&again)},
			delegate: c.Weak(),
			owner:    c.Unowned(),
			class:    c.Retain(),
		})
		c.Release()
		box := h.Get().boxed.ID()
		assert.Equal(t, []string{
			fmt.Sprint("inline.first strong ", lid),
			fmt.Sprint("inline.second unowned ", lid),
			fmt.Sprint("boxed strong ", box),
			fmt.Sprint("list[1] strong ", cid),
			fmt.Sprint("class strong ", cid),
			fmt.Sprint("delegate weak ", cid),
			fmt.Sprint("owner unowned ", cid),
		}, edgesOf(h.ID()))
		assert.Equal(t, []string{fmt.Sprint("leaf strong ", lid)}, edgesOf(box))
		h.Release()
		assert.Equal(t, 1, *deinits)
	})
}

type node struct{ next existential.Any }

func TestMemoryGraphSeesACycleThroughContainers(t *testing.T) {
	type link struct {
		label string // which puts it in a box
		to    refs.Strong[node]
	}
	bothWays(t, func(t *testing.T) {
		a, b := refs.New(node{}), refs.New(node{})
		a.Get().next.Set(existential.NewAny(&struct{ to refs.Strong[node] }{b.Retain()}))
		b.Get().next.Set(existential.NewAny(&link{"back", a.Retain()}))
		breaker := a.UnownedUnsafe()
		a.Release()
		b.Release()

		snapshot, err := memgraph.Capture()
		require.NoError(t, err)
		report, err := snapshot.Leaks()
		require.NoError(t, err)
		require.Len(t, report.Leaks, 1)
		assert.Equal(t, memgraph.RootCycle, report.Leaks[0].Kind)
		assert.Contains(t, report.Leaks[0].Path.Text, "node.next.to (×2)", "the inline link and the boxed one read alike")
		breaker.Get().next.Release()
	})
}

func TestElementsOfCollections(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		var a cow.Array[anyCounter]
		var d cow.Dictionary[string, anyCounter]
		for i, s := range samples {
			a.Append(s.make(i, l))
			d.Store(s.name, a.Load(i))
		}
		l.Release()
		b := a.Copy()
		for i, s := range samples {
			b.Mutable(i).Mutable().Add(10)
			stored, _ := d.Get(s.name)
			assert.Equal(t, [3]int{i, i + 10, i},
				[3]int{a.View()[i].Get().Count(), b.View()[i].Get().Count(), stored.Get().Count()}, s.name)
		}
		a.Release()
		b.Release()
		assert.Zero(t, *deinits)
		d.Release()
		assert.Equal(t, 1, *deinits)
	})
}

func TestCollectionsLieInline(t *testing.T) {
	type document struct {
		title cow.String
		pages cow.Array[int]
	}
	bothWays(t, func(t *testing.T) {
		for _, title := range []string{"short", "a title that needs a buffer"} {
			a := existential.NewAny(&document{cow.NewString(title), cow.NewArray(1)})
			b := a.Copy()
			b.Mutable().(*document).pages.Append(2)
			assert.True(t, a.IsInline())
			assert.Equal(t, []int{1}, a.Get().(*document).pages.View())
			a.Release()
			assert.Equal(t, title, b.Get().(*document).title.String())
			b.Release()
		}
	})
}

// A wrapper is a counter with another inside. It embeds the container, and so must
// not be mistaken for one.
type wrapper struct{ anyCounter }

func (w *wrapper) Count() int { return w.Get().Count() }
func (w *wrapper) Add(n int)  { w.Mutable().Add(n) }

func TestContainersInsideEachOther(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		defer l.Release()
		for _, s := range samples {
			a := s.make(1, l)
			for range 3 {
				a.Set(existential.New[counter](&wrapper{a.Take()}))
			}
			b := a.Copy()
			b.Mutable().Add(1)
			assert.Equal(t, []any{1, 2, object.TypeOf[wrapper]()}, []any{a.Get().Count(), b.Get().Count(), a.Type()}, s.name)
			a.Release()
			b.Release()
		}
	})
}

func TestDeepNestingIsReleased(t *testing.T) {
	trackOneIn(t, 0)
	l, deinits := newLeaf()
	c := existential.New[counter](&pair{first: l})
	for range 100_000 {
		c.Set(existential.New[counter](&wrapper{c.Take()}))
	}
	c.Release()
	assert.Equal(t, 1, *deinits)
}

func TestValueWithAClassBoundContainerIsBoxed(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		a := existential.NewAny(&struct{ c existential.Class[counter] }{existential.NewClass[counter](refs.New(view{}))})
		defer a.Release()
		assert.Equal(t, "it holds a Go pointer", existential.Inspect(a).Reason)
	})
}
