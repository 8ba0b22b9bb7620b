package refs_test

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAScopeReleasesLastFirstAndCanBeUsedAgain(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var scope refs.Scope
		for _, size := range []int{0, 1, 4, 5, 100} {
			var j journal
			var names []string
			var held []*refs.Strong[probe]
			for i := range size {
				names = append(names, strconv.Itoa(i))
				held = append(held, refs.Hold(&scope, j.probe(names[i])))
			}
			runtime.GC()
			for i, s := range held {
				assert.Equal(t, names[i], s.Get().name, "the pointer lasts while the scope grows")
			}
			scope.Release()
			slices.Reverse(names)
			assert.Equal(t, names, j.names)
			for _, s := range held { //arcvet:ignore shows what is left behind
				assert.True(t, s.IsZero())
			}
		}
	})
}

func TestAScopeHoldsAnyValueWithHandles(t *testing.T) {
	arctest.Check(t)
	var j journal
	var scope, inner refs.Scope
	a := refs.Hold(&scope, j.probe("strong"))
	refs.Hold(&scope, a.Weak())
	refs.Hold(&scope, a.Unowned())
	refs.Hold(&scope, refs.NewOwned(probe{name: "owned", journal: &j}))
	refs.Hold(&scope, map[int]refs.Strong[probe]{1: j.probe("in a map")})
	list := refs.Hold(&scope, []refs.Strong[probe]{})
	*list = append(*list, j.probe("appended"))
	refs.Hold(&inner, j.probe("inner 1"))
	refs.Hold(&inner, j.probe("inner 2"))
	refs.Hold(&scope, inner.Take())
	inner.Release()
	assert.Empty(t, j.names)

	scope.Release()
	assert.Equal(t, []string{"inner 2", "inner 1", "appended", "in a map", "owned", "strong"}, j.names)
}

type scopeOwner struct {
	first refs.Strong[probe]
	rest  refs.Scope
}

func TestAConstructorsScopeGivesBackOrHandsOver(t *testing.T) {
	arctest.Check(t)
	var j journal
	construct := func(lastStep func() error) (refs.Strong[scopeOwner], error) {
		var scope refs.Scope
		defer scope.Release()
		a := refs.Hold(&scope, j.probe("A"))
		refs.Hold(&scope, j.probe("B"))
		if err := lastStep(); err != nil {
			return refs.Strong[scopeOwner]{}, err
		}
		refs.Hold(&scope, j.probe("C"))
		return refs.New(scopeOwner{a.Take(), scope.Take()}), nil
	}

	_, err := construct(func() error { return os.ErrNotExist })
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.Panics(t, func() { construct(func() error { panic("boom") }) })
	assert.Equal(t, []string{"B", "A", "B", "A"}, j.names)

	j.names = nil
	owner, err := construct(func() error { return nil })
	require.NoError(t, err)
	assert.Empty(t, j.names)
	assert.Len(t, slices.Collect(object.Edges(owner.ID())), 3, "snapshots see into a scope")
	owner.Release()
	assert.Equal(t, []string{"A", "C", "B"}, j.names)
}

func TestAScopeFinishesWhateverItsDeinitsDo(t *testing.T) {
	arctest.Check(t)
	var j journal
	var scope refs.Scope
	refs.Hold(&scope, j.hooked("A", func(*probe) error { return os.ErrClosed }))
	refs.Hold(&scope, j.hooked("B", func(*probe) error { return os.ErrExist }))
	err := scope.Close()
	assert.True(t, errors.Is(err, os.ErrClosed) && errors.Is(err, os.ErrExist), err)
	assert.NoError(t, scope.Close())

	refs.Hold(&scope, j.probe("C"))
	refs.Hold(&scope, j.hooked("D", func(*probe) error { panic("boom") }))
	refs.Hold(&scope, j.hooked("E", func(*probe) error {
		refs.Hold(&scope, j.probe("F"))
		return scope.Close()
	}))
	assert.PanicsWithValue(t, "boom", scope.Release)
	assert.Equal(t, []string{"B", "A", "E", "F", "D", "C"}, j.names)
}

func TestAScopeRefusesWhatItWouldNotRelease(t *testing.T) {
	arctest.Check(t)
	var scope refs.Scope
	requireFault(t, lifecycle.ErrBadType, func() { refs.Hold(&scope, os.Stdin) })
	requireFault(t, lifecycle.ErrBadType, func() { refs.Hold(&scope, new(refs.Strong[int])) })
	requireFault(t, lifecycle.ErrBadArgument, func() { refs.Hold(nil, refs.New(1)) })
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&scope) })
}

// Deinit belongs to objects, so it would never run for a plain value in a container.
func TestScopesAndQueuesRefuseAValueWhoseDeinitWouldNotRun(t *testing.T) {
	arctest.Check(t)
	var j journal
	var scope refs.Scope
	defer scope.Release()
	fault := requireFault(t, lifecycle.ErrBadType, func() {
		refs.Hold(&scope, probe{journal: &j, kids: []refs.Strong[probe]{j.probe("kid")}})
	})
	assert.Contains(t, fault.Detail, "the Deinit of value (a refs_test.probe) would not run")
	assert.Equal(t, []string{"kid"}, j.names, "Hold consumes what it refuses")

	type batch struct{ Items []probe }
	fault = requireFault(t, lifecycle.ErrBadType, func() { refs.NewQueue[batch](t.Context(), 1) })
	assert.Contains(t, fault.Detail, "value.Items[…]")
}
