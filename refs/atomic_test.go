package refs_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAtomicSlotOwnsOneReference(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var j journal
		var slot refs.Atomic[probe]
		_, ok := slot.Load()
		assert.False(t, ok)
		assert.True(t, slot.IsZero())
		assert.Equal(t, "Atomic(nil)", slot.String())

		slot.Store(j.probe("A"))
		a, ok := slot.Load()
		require.True(t, ok)
		assert.Equal(t, a.ID(), slot.ID())
		assert.Contains(t, slot.String(), "Live (2/1/1)")
		slot.Store(a.Take()) // the same object again
		assert.Equal(t, "Live 1/1/1", standing(slot.ID()))

		old := slot.Swap(j.probe("B"))
		assert.Empty(t, j.names)
		assert.False(t, slot.CompareAndSwap(old, j.probe("refused")))
		assert.False(t, slot.CompareAndSwap(refs.Strong[probe]{}, refs.Strong[probe]{}))
		b, _ := slot.Load()
		old.Set(b.Take())
		assert.True(t, slot.CompareAndSwap(old, j.probe("C")))
		assert.Equal(t, "Live 1/1/1", standing(old.ID()), "it is only borrowed")
		old.Release()

		slot.Release()
		assert.True(t, slot.CompareAndSwap(refs.Strong[probe]{}, j.probe("D")))
		slot.Release()
		slot.Release()
		assert.Equal(t, []string{"refused", "A", "B", "C", "D"}, j.names)
	})
}

func TestTheOldValuesDeinitSeesTheNewOneInTheAtomicSlot(t *testing.T) {
	var j journal
	var slot refs.Atomic[probe]
	slot.Store(j.hooked("A", func(*probe) error {
		next := slot.Swap(j.probe("C"))
		return next.Close()
	}))
	slot.Store(j.probe("B"))
	slot.Release()
	assert.Equal(t, []string{"A", "B", "C"}, j.names)
}

func TestAnObjectReleasesItsAtomicSlots(t *testing.T) {
	var j journal
	owner, err := refs.Init(func(slots *[2]refs.Atomic[probe]) error {
		slots[1].Store(j.probe("B"))
		slots[0].Store(j.probe("A"))
		return nil
	})
	require.NoError(t, err)
	owner.Release()
	assert.Equal(t, []string{"A", "B"}, j.names)
}

func TestAStaleHandleInAnAtomicSlotFaultsAndDoesNotJamIt(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		var slot refs.Atomic[int]
		s := refs.New(1)
		slot.Store(s) // without Retain
		s.Release()   //arcvet:ignore the misuse under test
		for range 2 {
			requireFault(t, lifecycle.ErrStale, func() { slot.Load() })
		}
		requireFault(t, lifecycle.ErrStale, slot.Release)
		assert.True(t, slot.IsZero())
	})
}

// An atomicVersion's plain field lets the race detector check that each read comes before Deinit.
type atomicVersion struct {
	number           int
	readers, deinits *atomic.Int32
}

func (v *atomicVersion) Deinit() {
	v.number = -1
	v.deinits.Add(1 + 100*v.readers.Load())
}

func TestEveryLoadIsLiveWhileAWriterReplacesTheValue(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		const versions = 1000
		var readers, deinits [versions]atomic.Int32
		var slot refs.Atomic[atomicVersion]
		publish := func(n int) { slot.Store(refs.New(atomicVersion{n, &readers[n], &deinits[n]})) }
		publish(0)

		var wg sync.WaitGroup
		for range 3 {
			wg.Go(func() {
				for latest, loads := 0, 0; ; loads++ {
					s, ok := slot.Load()
					if !ok {
						return
					}
					v := s.Get()
					v.readers.Add(1)
					if loads%8 == 0 {
						runtime.Gosched()
					}
					if v.number < latest {
						t.Errorf("loaded version %d after %d", v.number, latest)
					}
					latest = v.number
					v.readers.Add(-1)
					s.Release()
				}
			})
		}
		for n := 1; n < versions; n++ {
			if publish(n); n%4 == 0 {
				runtime.Gosched()
			}
		}
		slot.Release()
		wg.Wait()
		for n := range versions {
			require.EqualValues(t, 1, deinits[n].Load(), "version %d deinits once, with no reader", n)
		}
	})
}
