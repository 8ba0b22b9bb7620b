package cycles_test

import (
	"errors"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// startAPass makes more objects than the smallest allowance, and no garbage.
func startAPass() {
	for range 5000 {
		b := refs.New(bare{})
		b.Release()
	}
}

// inBubble runs a test in the automatic mode. There, synctest.Wait waits for the collector.
func inBubble(t *testing.T, test func(*testing.T)) {
	leavesNothing(t)
	synctest.Test(t, func(t *testing.T) {
		defer collect(t)
		defer cycles.CollectAutomatically()()
		test(t)
	})
}

func TestABlockedDeinitHoldsUpNoOtherCycleAndNoNew(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		var closed atomic.Int32
		proceed := make(chan struct{})
		defer close(proceed)
		for pass := range int32(3) {
			for i := range 20 {
				if i%10 == 0 {
					dropRing(2, func(*link) error { <-proceed; return nil })
				}
				dropRing(2, func(*link) error { closed.Add(1); return nil })
			}
			for closed.Load() == 40*pass {
				startAPass()
				synctest.Wait()
			}
			assert.Equal(t, 40*(pass+1), closed.Load())
		}
	})
}

func TestTheModeWorksAroundBubblesAndAfterThem(t *testing.T) {
	leavesNothing(t)
	stop := cycles.CollectAutomatically()
	for range 2 {
		synctest.Test(t, func(t *testing.T) {
			bubbled := make(chan struct{}, 1)
			dropRing(1, func(*link) error { time.Sleep(time.Hour); bubbled <- struct{}{}; return nil })
			for len(bubbled) == 0 {
				startAPass()
				time.Sleep(time.Hour)
			}
		})
	}
	startAPass()
	stop()
	inBubble(t, func(*testing.T) { startAPass() })
	cycles.CollectAutomatically()()
}

func TestGarbageStaysBoundedWithAThousandGoroutines(t *testing.T) {
	leavesNothing(t)
	each := 300
	if testing.Short() {
		each = 60
	}
	var wg sync.WaitGroup
	stop := cycles.CollectAutomatically()
	for range 1000 {
		wg.Go(func() {
			for range each {
				b := refs.New(bare{})
				b.Get().to[0].Store(b.Retain())
				b.Release()
			}
		})
	}
	wg.Wait()
	stop()
	assert.Less(t, collect(t).Freed, 1000*each/3)
}

func TestAFewCyclesThatHoldManyBytesAreCollected(t *testing.T) {
	const cycleCount, size = 64, 1 << 20
	for name, attach := range map[string]func(*link){
		"in Go's heap": func(l *link) {
			bytes, deinit := make([]byte, size), l.onDeinit
			l.onDeinit = func(l *link) error { runtime.KeepAlive(bytes); return deinit(l) }
		},
		"outside it": func(l *link) {
			l.cargo.Set(refs.New(crate{}))
			annex.SetBytes(l.cargo.ID(), size)
		},
	} {
		t.Run(name, func(t *testing.T) {
			runtime.GC() // the allowance grows with what Go last found live
			inBubble(t, func(t *testing.T) {
				var open atomic.Int32
				for range cycleCount {
					open.Add(1)
					r := ring(1, func(*link) error { open.Add(-1); return nil })
					attach(r.Get())
					r.Release()
					synctest.Wait()
					assert.Less(t, open.Load(), int32(cycleCount/2))
				}
			})
		})
	}
}

func TestATypeThatCannotBeOnACycleStartsNoPassAndIsNotVisited(t *testing.T) {
	type settings struct{ Current refs.Atomic[int] }
	inBubble(t, func(t *testing.T) {
		var closed atomic.Bool
		dropRing(1, func(*link) error { closed.Store(true); return nil })
		many := make([]refs.Strong[settings], 10_000)
		defer refs.Destroy(&many)
		for i := range many {
			many[i] = refs.New(settings{})
		}
		synctest.Wait()
		assert.False(t, closed.Load())
		assert.Less(t, collect(t).Visited, 10)
	})
}

func TestWhatGoesWrongInTheBackgroundReachesTheHandlerWhole(t *testing.T) {
	var mu sync.Mutex
	var reported error
	previous := object.SetErrorHandler(func(err error) {
		mu.Lock()
		reported = errors.Join(reported, err)
		mu.Unlock()
		cycles.CollectAutomatically()() // a stop that must not wait for its own caller
	})
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	inBubble(t, func(t *testing.T) {
		dropRing(1, func(*link) error { runtime.Goexit(); return nil })
		dropRing(1, func(*link) error { panic(io.ErrShortWrite) })
		dropRing(1, func(*link) error { return os.ErrClosed })
		startAPass()
		synctest.Wait()
		assert.ErrorIs(t, reported, io.ErrShortWrite)
		assert.ErrorIs(t, reported, os.ErrClosed)
	})
}
