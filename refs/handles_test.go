package refs_test

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHandlesAreOneWordAndNeitherCompareNorConvert(t *testing.T) {
	types := []reflect.Type{
		reflect.TypeFor[refs.Strong[int]](), reflect.TypeFor[refs.Strong[uint]](), reflect.TypeFor[refs.Weak[int]](),
		reflect.TypeFor[refs.Unowned[int]](), reflect.TypeFor[refs.UnownedUnsafe[int]](), reflect.TypeFor[refs.Owned[int]](),
		reflect.TypeFor[refs.Atomic[int]](), reflect.TypeFor[refs.Closure[int, int]](), reflect.TypeFor[refs.Action](),
	}
	for _, a := range types {
		assert.EqualValues(t, 8, a.Size(), "%s", a)
		assert.False(t, a.Comparable(), "%s", a)
		for _, b := range types {
			assert.Equal(t, a == b, a.ConvertibleTo(b), "%s to %s", a, b)
		}
	}
}

func TestZeroHandles(t *testing.T) {
	var s refs.Strong[int]
	w, u := s.Weak(), s.Unowned()
	assert.True(t, s.Retain().IsZero() && w.IsZero() && u.IsZero() && w.Retain().IsZero() && u.Retain().IsZero())
	assert.True(t, s.UnownedUnsafe().IsZero())
	assert.False(t, s.IsUnique())
	assert.False(t, w.With(func(*int) { t.Error("called") }))
	assert.Equal(t, "Strong(nil) Weak(nil) Unowned(nil)", fmt.Sprint(s, w, u))
	assert.Zero(t, s.ID())
	assert.NoError(t, s.Close())
	s.Release()
	w.Release()
	u.Release()
	requireFault(t, lifecycle.ErrZeroHandle, func() { s.Get() })
	requireFault(t, lifecycle.ErrZeroHandle, func() { u.Load() })
	requireFault(t, lifecycle.ErrZeroHandle, func() { s.UnownedUnsafe().Get() })
}

func TestEachKindOfReferenceHoldsItsStage(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var during string
		s := j.hooked("a", func(p *probe) error { during = standing(p.SelfID()); return nil })
		id, second, w, u, raw := s.ID(), s.Retain(), s.Weak(), s.Unowned(), s.UnownedUnsafe()
		assert.Equal(t, []lifecycle.ID{id, id, id, id}, []lifecycle.ID{second.ID(), w.ID(), u.ID(), raw.ID()})
		assert.Equal(t, "Live 2/2/2", standing(id))
		assert.False(t, s.IsUnique())

		s.Release()
		s.Release() // the variable is empty, so this does nothing
		assert.True(t, second.IsUnique(), "weak and unowned references do not count")
		assert.Empty(t, j.names)

		second.Release()
		assert.Equal(t, "Deiniting 1/2/2", during)
		assert.Equal(t, "Deinited 1/1/2", standing(id))
		assert.True(t, w.Retain().IsZero())
		assert.Equal(t, fmt.Sprintf("Weak(refs_test.probe %s Deinited (1/1/2))", id), w.String())

		u.Release()
		assert.Equal(t, "Freed 1/0/1", standing(id))
		w.Release()
		assert.Equal(t, gone, standing(id))
		assert.Equal(t, []string{"a"}, j.names)
	})
}

func TestSetStoresBeforeItReleases(t *testing.T) {
	var j journal
	var head refs.Strong[probe]
	var seen string
	head = j.hooked("first", func(*probe) error { seen = head.Get().name; return nil }, j.probe("second"))
	head.Set(head.Get().kids[0].Retain())
	assert.Equal(t, "second", seen)
	head.Set(head.Retain())
	assert.Equal(t, "Live 1/1/1", standing(head.ID()))

	moved := head.Take()
	assert.True(t, head.IsZero())
	moved.Release()
	assert.Equal(t, []string{"first", "second"}, j.names)
}

func TestPendingWorkFindsItsObjectGone(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		socket := j.probe("socket")
		tracked := object.Inspect(socket.ID()).Tracked
		unowned := refs.NewAction(socket.Unowned(), func(u *refs.Unowned[probe]) { u.With(func(*probe) { t.Error("ran") }) })
		defer unowned.Release()
		weak := refs.NewClosure(socket.Weak(), func(w *refs.Weak[probe], f func(*probe)) bool { return w.With(f) })
		defer weak.Release()
		_, _, line, _ := runtime.Caller(0)
		socket.Release()

		fault := requireFault(t, lifecycle.ErrNotLive, unowned.Call)
		assert.Regexp(t, `Unowned.Load: object is not live: refs_test.probe #\w+ is Deinited`, fault.Error())
		if tracked {
			assert.Contains(t, fault.Error(), fmt.Sprintf("released at handles_test.go:%d", line+1))
		}
		assert.False(t, weak.Call(func(*probe) { t.Error("ran") }))
	})
}

func TestAWeakReferenceIsEmptyEvenIfItsObjectWasPrinted(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		b := j.probe("b")
		defer b.Release()
		a := j.probe("a", b.Retain())
		b.Get().peer = a.Weak()

		printed := fmt.Sprintf("%v %+v %#v %v", a, b.Get(), b, object.Inspect(a.ID()))
		assert.Contains(t, printed, "Live (1/1/2)")
		assert.Equal(t, "Live 1/1/2", standing(a.ID()))
		assert.Equal(t, "Live 2/1/1", standing(b.ID()))

		a.Release()
		_, ok := b.Get().peer.Load()
		assert.False(t, ok)
	})
}

func TestASideTableOutlivesItsObject(t *testing.T) {
	t.Run("small", sideTablesOutlive[int])
	t.Run("large", sideTablesOutlive[[100]int])
}

func sideTablesOutlive[T any](t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var weaks []refs.Weak[T]
		for range 500 {
			s := refs.New(*new(T))
			weaks = append(weaks, s.Weak())
			s.Release()
		}
		runtime.GC()
		for _, w := range weaks {
			id := w.ID()
			require.Equal(t, "Freed 1/0/1", standing(id))
			_, ok := w.Load()
			require.False(t, ok)
			w.Release()
			require.Equal(t, gone, standing(id))
		}
	})
}

func TestAnImmortalNeverDeinits(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		s := refs.NewImmortal(probe{journal: &j, name: "global"})
		assert.EqualValues(t, uint64(0x80000004_ffffffff), object.Inspect(s.ID()).Word)
		//arcvet:ignore the misuse under test
		overRelease := func() {
			for range 5 {
				copied := s
				copied.Release()
			}
		}
		overRelease()
		w, u := s.Weak(), s.Unowned()
		overRelease()
		u.With(func(p *probe) { assert.Equal(t, "global", p.name) })
		u.Release()
		assert.True(t, w.With(func(*probe) {}))
		w.Release()

		info := object.Inspect(s.ID())
		assert.True(t, info.Immortal && info.HasSideTable, "the mark survives the move to a side table")
		assert.Equal(t, "Live 3/2147483647/1", standing(s.ID()))
		assert.False(t, s.IsUnique())
		assert.Empty(t, j.names)
	})
}

func TestUnownedUnsafeTouchesNoCountAndFaultsWhereSwiftsDangles(t *testing.T) {
	s := refs.New(7)
	raw := s.UnownedUnsafe()
	assert.Equal(t, "Live 1/1/1", standing(s.ID()))
	assert.Equal(t, 7, *raw.Get())
	loaded := raw.Load()
	s.Release()
	assert.True(t, loaded.IsUnique())
	loaded.Release()
	assert.Equal(t, gone, standing(raw.ID()))
	requireFault(t, lifecycle.ErrNotLive, func() { raw.Get() })
	requireFault(t, lifecycle.ErrNotLive, func() { raw.Load() })
}

func TestSelfFaultsOutsideAnObject(t *testing.T) {
	var p probe
	assert.Zero(t, p.SelfID())
	requireFault(t, lifecycle.ErrZeroHandle, func() { p.WeakSelf() })

	type impostor struct {
		_ int
		refs.Self[probe]
	}
	requireFault(t, lifecycle.ErrBadType, func() { refs.New(impostor{}) })
}

func TestAnyGoTypeCanBeAnObject(t *testing.T) {
	empty, text, function := refs.New(struct{}{}), refs.New(fmt.Sprint(12345)), refs.New(func() int { return 3 })
	defer empty.Release()
	defer text.Release()
	defer function.Release()
	nested := refs.New(text.Retain())
	runtime.GC()
	assert.Equal(t, struct{}{}, *empty.Get())
	assert.Equal(t, "12345", *nested.Get().Get())
	assert.Equal(t, 3, (*function.Get())())
	nested.Release()
	assert.True(t, text.IsUnique())
}
