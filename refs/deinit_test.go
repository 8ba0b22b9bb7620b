package refs_test

import (
	"errors"
	"runtime"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnObjectReleasesWhatItOwnsDepthFirst(t *testing.T) {
	type handle = refs.Strong[probe]
	type holder struct {
		direct handle
		nested struct{ inner handle }
		array  [2]handle
		slice  [][]handle
		byName map[string]struct{ value handle }
		slot   refs.Atomic[probe]

		pointer  *handle
		boxed    any
		optedOut handle `arc:"-"`
	}
	onEachPath(t, func(t *testing.T) {
		var j journal
		spared := j.probe("spared")
		s, err := refs.Init(func(h *holder) error {
			h.direct = j.probe("direct", j.probe("child", j.probe("grandchild")), j.probe("sibling"))
			h.nested.inner = j.probe("nested")
			h.array = [2]handle{j.probe("array 0"), j.probe("array 1")}
			h.slice = [][]handle{nil, {j.probe("slice")}, {spared}}[:2]
			h.byName = map[string]struct{ value handle }{"key": {j.probe("map")}}
			h.slot.Store(j.probe("slot"))
			h.pointer, h.boxed, h.optedOut = &spared, spared, spared
			return nil
		})
		require.NoError(t, err)
		s.Release()
		assert.Equal(t, []string{"direct", "child", "grandchild", "sibling", "nested", "array 0", "array 1", "slice", "map", "slot"}, j.names)
		assert.NoError(t, spared.Close())
	})
}

func TestCloseReturnsDeinitErrorsAndReleaseHandsThemOver(t *testing.T) {
	first, second := errors.New("disk full"), errors.New("broken pipe")
	build := func() refs.Strong[probe] {
		j := new(journal)
		return j.hooked("a", func(*probe) error { return first }, j.hooked("b", func(*probe) error { return second }))
	}
	handled := handledErrors(t)

	s := build()
	other := s.Retain()
	assert.NoError(t, other.Close())
	err := s.Close()
	assert.ErrorIs(t, err, first)
	assert.ErrorIs(t, err, second)
	assert.ErrorContains(t, err, "Deinit of refs_test.probe #")
	assert.Empty(t, *handled)

	s = build()
	s.Release()
	require.Len(t, *handled, 2)
	assert.ErrorIs(t, (*handled)[0], first)
	assert.ErrorIs(t, (*handled)[1], second)
}

func TestTeardownFinishesWhenDeinitPanicsOrExits(t *testing.T) {
	panics := func(p *probe) error { panic(p.name) }
	exits := func(*probe) error { runtime.Goexit(); return nil }
	for name, tc := range map[string]struct {
		outer, inner func(*probe) error
		recovered    any
		handled      int
	}{
		"panic":             {panics, nil, "outer", 0},
		"panic in a field":  {nil, panics, "inner", 0},
		"two panics":        {panics, panics, "outer", 1},
		"Goexit":            {exits, nil, nil, 0},
		"two Goexits":       {exits, exits, nil, 0},
		"Goexit then panic": {exits, panics, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			onEachPath(t, func(t *testing.T) {
				handled := handledErrors(t)
				var j journal
				s := j.hooked("outer", tc.outer, j.hooked("inner", tc.inner, j.probe("deep")), j.probe("last"))
				id := s.ID()
				var wg sync.WaitGroup
				wg.Go(func() {
					defer func() { assert.Equal(t, tc.recovered, recover()) }()
					s.Release()
					t.Error("Release returned")
				})
				wg.Wait()
				assert.Equal(t, []string{"outer", "inner", "deep", "last"}, j.names)
				assert.Equal(t, gone, standing(id))
				assert.Len(t, *handled, tc.handled)
			})
		})
	}
}

func TestAStaleFieldFaultsAfterTheOthersAreReleased(t *testing.T) {
	var j journal
	kid := j.probe("kid")
	s := j.probe("parent", kid, j.probe("other")) //arcvet:ignore the misuse under test
	kid.Release()
	requireFault(t, lifecycle.ErrStale, s.Release)
	assert.Equal(t, []string{"kid", "parent", "other"}, j.names)
}

func TestAFailedConstructorGivesBackWhatItTook(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var id lifecycle.ID
		build := func(thirdStep func() error) (refs.Strong[probe], error) {
			j.names = nil
			return refs.Init(func(p *probe) error {
				id, p.name, p.journal, p.peer = p.SelfID(), "p", &j, p.WeakSelf()
				p.kids = append(p.kids, j.probe("a"), j.probe("b"))
				if err := thirdStep(); err != nil {
					return err
				}
				p.kids = append(p.kids, j.probe("c"))
				return nil
			})
		}
		failure := errors.New("no c")

		s, err := build(func() error { return failure })
		assert.Same(t, failure, err)
		assert.True(t, s.IsZero())
		assert.Equal(t, []string{"a", "b"}, j.names)
		assert.Equal(t, gone, standing(id))

		assert.PanicsWithValue(t, failure, func() { build(func() error { panic(failure) }) })
		assert.Equal(t, []string{"a", "b"}, j.names)
		assert.Equal(t, gone, standing(id))

		s, err = build(func() error { return nil })
		require.NoError(t, err)
		assert.Empty(t, j.names)
		s.Release()
		assert.Equal(t, []string{"p", "a", "b", "c"}, j.names)
	})
}

func TestAFailedConstructorThatLeakedItselfSaysSo(t *testing.T) {
	var leaked refs.Strong[probe]
	_, err := refs.Init(func(p *probe) error { leaked = p.StrongSelf(); return errors.ErrUnsupported }) //arcvet:ignore the misuse under test
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorIs(t, err, lifecycle.ErrEscaped)
	assert.ErrorContains(t, err, "its Init failed while something else held")
	requireFault(t, lifecycle.ErrEscaped, func() { leaked.Get() })

	_, err = refs.Init[int](nil)
	assert.ErrorIs(t, err, lifecycle.ErrBadArgument)
}

type (
	closes           struct{ runs *int }
	alsoCloses       struct{ runs *int }
	byValue          struct{ runs *int }
	generic[T any]   struct{ runs *int }
	wrongSignature   struct{}
	callsBoth[T any] struct {
		closes
		alsoCloses
	}
	Deeper             struct{ alsoCloses }
	hidesDeeper[T any] struct {
		closes
		Deeper
	}
)

func (c *closes) Deinit()           { *c.runs++ }
func (c *alsoCloses) Deinit()       { *c.runs++ }
func (c byValue) Deinit()           { *c.runs++ }
func (c *generic[T]) Deinit()       { *c.runs++ }
func (*wrongSignature) Deinit() int { return 0 }
func (c *callsBoth[T]) Deinit()     { c.closes.Deinit(); c.alsoCloses.Deinit() }

func deinitRuns[T any](build func(runs *int) T) (runs int) {
	s := refs.New(build(&runs))
	s.Release()
	return runs
}

func TestDeinitRunsHoweverItIsDeclared(t *testing.T) {
	type inherits struct{ closes }
	type optsOut struct {
		part closes `arc:"-"`
	}
	assert.Equal(t, 1, deinitRuns(func(n *int) byValue { return byValue{n} }))
	assert.Equal(t, 1, deinitRuns(func(n *int) generic[int] { return generic[int]{n} }))
	assert.Equal(t, 1, deinitRuns(func(n *int) inherits { return inherits{closes{n}} }))
	assert.Equal(t, 2, deinitRuns(func(n *int) callsBoth[int] { return callsBoth[int]{closes{n}, alsoCloses{n}} }))
	assert.Equal(t, 0, deinitRuns(func(n *int) optsOut { return optsOut{closes{n}} }))
}

func refusal[T any](t *testing.T) string {
	t.Helper()
	var zero T
	_, err := refs.Init(func(*T) error { return nil })
	assert.ErrorIs(t, err, lifecycle.ErrBadType)
	return requireFault(t, lifecycle.ErrBadType, func() { refs.New(zero) }).Detail
}

func TestATypeWhoseDeinitWouldNotRunOnceIsRefused(t *testing.T) {
	assert.Contains(t, refusal[wrongSignature](t), "signature")
	assert.Contains(t, refusal[*closes](t), "points to")
	assert.Contains(t, refusal[struct{ *closes }](t), "embed a struct")
	assert.Contains(t, refusal[struct{ file closes }](t), "Deinit of file")
	assert.Contains(t, refusal[struct{ files map[int][]closes }](t), "Deinit of files[…][…]")
	assert.Contains(t, refusal[hidesDeeper[int]](t), "would not all run")
	assert.Contains(t, refusal[struct {
		closes
		alsoCloses
	}](t), "would not all run")
}

func TestARefusedValueLosesNoReference(t *testing.T) {
	type bad struct {
		_    closes
		held refs.Strong[probe]
	}
	var j journal
	requireFault(t, lifecycle.ErrBadType, func() { refs.New(bad{held: j.probe("held")}) })
	assert.Equal(t, []string{"held"}, j.names)
}
