package existential_test

import (
	"testing"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSubclassOverridesThroughABaseHandle(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		b := refs.New(button{})
		defer b.Release()
		c := existential.NewClass[named](refs.Upcast[view](b))
		defer c.Release()
		assert.Equal(t, []any{"button", object.TypeOf[button](), 2}, []any{c.Get().Name(), c.Type(), strongCount(b.ID())})

		other := existential.NewClass[named](refs.New(view{}))
		c.Set(other.Take())
		assert.Equal(t, []any{"view", true, 1}, []any{c.Get().Name(), other.IsZero(), strongCount(b.ID())})
	})
}

func TestObjectThatDoesNotConform(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		faultOf(t, lifecycle.ErrWrongType, func() { existential.NewWeak[counter](l) })
		assert.Zero(t, *deinits, "NewWeak borrows")
		faultOf(t, lifecycle.ErrWrongType, func() { existential.NewClass[counter](l.Take()) })
		assert.Equal(t, 1, *deinits, "NewClass consumes")
	})
}

func TestWeakDelegate(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := refs.New(view{})
		id := s.ID()
		first := existential.NewWeak[counter](s)
		var w existential.Weak[counter]
		w.Set(first.Retain())
		moved := first.Take()
		moved.Release()

		assert.True(t, w.With(func(c counter) {
			s.Release()
			c.Add(1)
			assert.Equal(t, []any{1, lifecycle.Live}, []any{c.Count(), object.Inspect(id).State})
		}))
		assert.False(t, w.With(func(counter) { t.Error("called after the object has gone") }))
		c, ok := w.Load()
		assert.Equal(t, []any{true, false, id, false}, []any{c.IsZero(), ok, w.ID(), w.IsZero()})
		assert.Contains(t, w.String(), "Freed")
		faultOf(t, lifecycle.ErrBadArgument, func() { w.With(nil) })
		w.Release()
		assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
	})
}

func TestUnownedDelegate(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		c := existential.NewClass[counter](refs.New(view{}))
		id := c.ID()
		first := c.Unowned()
		var u existential.Unowned[counter]
		u.Set(first.Retain())
		moved := first.Take()
		moved.Release()

		u.With(func(c counter) { c.Add(2) })
		loaded, err := u.TryLoad()
		require.NoError(t, err)
		assert.Equal(t, 2, loaded.Get().Count())
		loaded.Release()
		c.Release()

		assert.Equal(t, []any{id, false}, []any{u.ID(), u.IsZero()})
		assert.Contains(t, u.String(), "Deinited")
		faultOf(t, lifecycle.ErrNotLive, func() { u.Load() })
		_, err = u.TryLoad()
		assert.ErrorIs(t, err, lifecycle.ErrNotLive)
		u.Release()
	})
}

func TestZeroClass(t *testing.T) {
	c := existential.NewClass[counter](refs.Strong[view]{})
	assert.Zero(t, c.Retain())
	assert.Zero(t, c.Weak())
	assert.Zero(t, c.Unowned())
	assert.Zero(t, existential.NewWeak[counter](refs.Strong[view]{}))
	faultOf(t, lifecycle.ErrZeroHandle, func() { c.Get() })
}
