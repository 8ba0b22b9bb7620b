package refs_test

import (
	"runtime"
	"testing"
	"weak"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//arcvet:ignore the misuse under test
func staleHandlesFault[T any](t *testing.T) {
	var zero T
	s := refs.New(zero)
	w, u := s.Weak(), s.Unowned()
	plain := refs.New(zero)
	staleStrongs, staleWeak, staleUnowned := []refs.Strong[T]{s, plain}, w, u
	s.Release()
	plain.Release()
	requireFault(t, lifecycle.ErrStale, func() { staleStrongs[0].Get() }) // a zombie's
	u.Release()
	w.Release()

	// Enough newer objects to take over the directory entries and side tables.
	var newer []refs.Strong[T]
	for i := range 2000 {
		s := refs.New(zero)
		w := s.Weak()
		if w.Release(); i%100 == 99 {
			newer = append(newer, s.Retain())
		}
		s.Release()
	}
	for _, stale := range staleStrongs {
		requireFault(t, lifecycle.ErrStale, func() { stale.Get() })
		requireFault(t, lifecycle.ErrStale, func() { stale.Retain() })
		requireFault(t, lifecycle.ErrStale, func() { stale.Weak() })
		requireFault(t, lifecycle.ErrStale, func() { stale.Unowned() })
		requireFault(t, lifecycle.ErrStale, func() { stale.IsUnique() })
		assert.Contains(t, stale.String(), "Dead")
		again := stale
		assert.ErrorIs(t, again.Close(), lifecycle.ErrStale)
		requireFault(t, lifecycle.ErrStale, stale.Release)
	}
	requireFault(t, lifecycle.ErrStale, func() { staleWeak.Load() })
	requireFault(t, lifecycle.ErrStale, func() { staleWeak.Retain() })
	requireFault(t, lifecycle.ErrStale, staleWeak.Release)
	requireFault(t, lifecycle.ErrStale, func() { staleUnowned.Load() })
	requireFault(t, lifecycle.ErrStale, func() { staleUnowned.Retain() })
	requireFault(t, lifecycle.ErrStale, staleUnowned.Release)
	for _, s := range newer {
		assert.Equal(t, "Live 1/1/1", standing(s.ID()))
		s.Release()
	}
}

func TestAStaleHandleFaultsAndReachesNoOtherObject(t *testing.T) {
	type recycled int
	refs.Recycle[recycled]()
	t.Run("small", func(t *testing.T) { onEachPath(t, staleHandlesFault[int]) })
	t.Run("alone in its chunk", func(t *testing.T) { onEachPath(t, staleHandlesFault[[40]string]) })
	t.Run("recycled", func(t *testing.T) { onEachPath(t, staleHandlesFault[recycled]) })
}

//arcvet:ignore the misuse under test
func TestAKeptPointerReachesNoOtherObject(t *testing.T) {
	s := refs.New([4]int{1, 2, 3, 4})
	kept := s.Get()
	s.Release()
	assert.Zero(t, *kept)
	for i := range 20_000 {
		s := refs.New([4]int{i})
		require.NotSame(t, kept, s.Get())
		if s.Release(); i%5000 == 0 {
			runtime.GC()
		}
	}
}

func TestRecyclingReusesStorageUnlessTheObjectIsTracked(t *testing.T) {
	type hot struct{ next refs.Strong[int] }
	refs.Recycle[hot]()
	addresses := func() int {
		seen := map[*hot]bool{}
		for range 1000 {
			s, err := refs.Init(func(h *hot) error {
				require.True(t, h.next.IsZero(), "reused storage starts at zero")
				h.next = refs.New(1)
				return nil
			})
			require.NoError(t, err)
			seen[s.Get()] = true
			s.Release()
		}
		return len(seen)
	}
	setTracking(t, 0)
	assert.Less(t, addresses(), 200)
	setTracking(t, 1_000_000)
	assert.Less(t, addresses(), 200)
	setTracking(t, 1)
	assert.Equal(t, 1000, addresses())
}

func TestAZombieKeepsNoGoMemoryButItsOwn(t *testing.T) {
	type small struct{ p *[64]int }
	type large struct {
		_ [1 << 17]byte
		p *[64]int
	}
	p := new([64]int)
	watch := weak.Make(p)
	a, b := refs.New(small{p}), refs.New(large{p: p})
	ua, ub := a.Unowned(), b.Unowned()
	defer ua.Release()
	defer ub.Release()
	a.Release()
	b.Release()
	runtime.GC()
	assert.Nil(t, watch.Value())
}

func TestAReferenceThatEscapesDeinitFaults(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		for _, withSideTable := range []bool{false, true} {
			var j journal
			var escaped refs.Strong[probe]
			s := j.hooked("a", func(p *probe) error { escaped = p.StrongSelf(); return nil })
			if withSideTable {
				s.Get().peer = s.Weak()
			}
			requireFault(t, lifecycle.ErrEscaped, s.Release)
			requireFault(t, lifecycle.ErrEscaped, func() { escaped.Get() })
			requireFault(t, lifecycle.ErrEscaped, func() { escaped.Retain() })
			requireFault(t, lifecycle.ErrEscaped, func() { escaped.Weak() })
			requireFault(t, lifecycle.ErrEscaped, func() { refs.Copy(&escaped) })
			alias := escaped
			requireFault(t, lifecycle.ErrEscaped, escaped.Release)
			requireFault(t, lifecycle.ErrStale, func() { alias.Get() }) // nothing is kept of it now
			assert.Equal(t, []string{"a"}, j.names)
		}
	})
}

func TestOneReleaseTooManyInDeinitDoesNotRunItAgain(t *testing.T) {
	setTracking(t, 0)
	for _, withSideTable := range []bool{false, true} {
		var j journal
		var copied refs.Strong[probe]
		s := j.hooked("a", func(*probe) error { copied.Release(); return nil })
		if copied = s; withSideTable {
			s.Get().peer = s.Weak()
		}
		id := s.ID()
		requireFault(t, lifecycle.ErrOverRelease, s.Release)
		assert.Equal(t, []string{"a"}, j.names)
		assert.Equal(t, gone, standing(id))
	}
}

func TestOverReleasingAnUnownedOrWeakReferenceCannotFreeALiveObject(t *testing.T) {
	setTracking(t, 0)
	s := refs.New(1)
	defer s.Release()
	u := s.Unowned()
	copiedUnowned := u
	u.Release()
	requireFault(t, lifecycle.ErrOverRelease, copiedUnowned.Release)
	w := s.Weak()
	copiedWeak := w
	w.Release()
	requireFault(t, lifecycle.ErrOverRelease, copiedWeak.Release)
	assert.Equal(t, "Live 1/1/1", standing(s.ID()))
}
