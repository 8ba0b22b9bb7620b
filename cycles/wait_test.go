package cycles_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/refs"
)

func TestCollectWaitsForWhatAnotherPassTookAndFreesWhatThatLetsGo(t *testing.T) {
	leavesNothing(t)
	for name, startOther := range map[string]func(){
		"Collect":   func() { go cycles.Collect() },
		"automatic": func() { stop := cycles.CollectAutomatically(); startAPass(); go stop() },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var closed atomic.Int32
				closeSlowly := func(*link) error { time.Sleep(time.Hour); closed.Add(1); return nil }
				hidden := ring(1, closeSlowly)
				dropRing(1, func(l *link) error { defer hidden.Release(); return closeSlowly(l) })
				startOther()
				synctest.Wait()
				collect(t)
				assert.EqualValues(t, 2, closed.Load())
			})
		})
	}
}

func TestABlockedDeinitDoesNotKeepAnotherCollectFromItsOwnWork(t *testing.T) {
	leavesNothing(t)
	synctest.Test(t, func(t *testing.T) {
		proceed := make(chan struct{})
		dropRing(1, func(*link) error { <-proceed; return nil })
		go cycles.Collect()
		synctest.Wait()
		dropRing(1, func(*link) error { close(proceed); return nil })
		assert.Equal(t, 1, collect(t).Freed)
	})
}

func TestCollectAndAQueueMayWaitForEachOther(t *testing.T) {
	leavesNothing(t)
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		q := refs.NewQueue[refs.Strong[link]](ctx, 1)
		require.NoError(t, q.Send(ctx, refs.New(link{onDeinit: func(*link) error {
			_, err := cycles.Collect()
			return err
		}})))
		dropRing(1, func(*link) error { cancel(); synctest.Wait(); return q.Close() })
		assert.Equal(t, 1, collect(t).Freed)
	})
}

func TestABubbleMayWaitForAPassOutsideItAndTheReverse(t *testing.T) {
	leavesNothing(t)
	for _, passIsInside := range []bool{true, false} {
		var closed atomic.Bool
		started, proceed := make(chan struct{}), make(chan struct{})
		dropRing(1, func(*link) error { close(started); <-proceed; closed.Store(true); return nil })
		inside := func() { collect(t) }
		outside := func() {
			<-started
			dropRing(1, func(*link) error { close(proceed); return nil })
			collect(t)
			assert.True(t, closed.Load())
		}
		if !passIsInside {
			inside, outside = outside, inside
		}
		var wg sync.WaitGroup
		wg.Go(outside)
		synctest.Test(t, func(*testing.T) { inside() })
		wg.Wait()
	}
}
