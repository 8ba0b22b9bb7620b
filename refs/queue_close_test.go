package refs_test

import (
	"context"
	"errors"
	"io"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// fill sends a probe for each function, named A, B and so on.
func fill(t *testing.T, q *queueOfProbes, j *journal, deinits ...func(*probe) error) {
	for i, deinit := range deinits {
		require.NoError(t, q.Send(t.Context(), j.hooked(string(rune('A'+i)), deinit)))
	}
}

func doNothing(*probe) error { return nil }

func TestAnOwnersDeinitMayCloseItsQueueAndJoinWorkersThatCloseItToo(t *testing.T) {
	const owner, worker = 0, 1
	for _, order := range [][]int{{owner, worker}, {worker, owner}} {
		synctest.Test(t, func(t *testing.T) {
			var j journal
			var workers sync.WaitGroup
			ctx, cancel := context.WithCancel(t.Context())
			q, turns := queueFor(ctx, 2), [2]chan struct{}{make(chan struct{}), make(chan struct{})}
			fill(t, q, &j, func(*probe) error {
				<-turns[owner]
				err := q.Close()
				workers.Wait()
				j.write("joined")
				return err
			}, doNothing)
			workers.Go(func() { <-turns[worker]; q.Close(); j.write("closed") })
			cancel()
			for _, who := range order {
				synctest.Wait()
				close(turns[who])
			}
			synctest.Wait()
			assert.Equal(t, []string{"A", "B", "closed", "joined"}, j.names)
		})
	}
}

func TestCloseFromTheItemOfAnotherQueueWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		ctx, cancel := context.WithCancel(t.Context())
		slow, outer, proceed := queueFor(ctx, 1), queueFor(t.Context(), 1), make(chan struct{})
		fill(t, slow, &j, func(*probe) error { <-proceed; j.write("released"); return nil })
		fill(t, outer, &j, func(*probe) error { slow.Close(); j.write("closed"); return nil })
		cancel()
		synctest.Wait()
		go outer.Close()
		synctest.Wait()
		close(proceed)
		synctest.Wait()
		assert.Equal(t, []string{"A", "A", "released", "closed"}, j.names)
	})
}

func TestEveryItemMayCloseItsQueue(t *testing.T) {
	const items = 200
	var j journal
	q, depth, deepest := queueFor(t.Context(), items), 0, 0
	for range items {
		fill(t, q, &j, func(*probe) error {
			depth++
			defer func() { depth-- }()
			deepest = max(deepest, depth)
			return q.Close()
		})
	}
	require.NoError(t, q.Close())
	assert.Len(t, j.names, items)
	assert.Less(t, deepest, items/2)
}

func TestWhatGoesWrongInACancelledQueueReachesTheHandlerWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		var reported []error
		previous := object.SetErrorHandler(func(err error) { reported = append(reported, err) })
		t.Cleanup(func() { object.SetErrorHandler(previous) })
		ctx, cancel := context.WithCancel(t.Context())
		q := queueFor(ctx, 5)
		fill(t, q, &j,
			func(*probe) error { panic(io.ErrShortWrite) },
			func(*probe) error { runtime.Goexit(); return nil },
			func(*probe) error { return os.ErrClosed })
		stale := j.probe("D")
		require.NoError(t, q.Send(ctx, stale))
		stale.Release() //arcvet:ignore the misuse under test
		cancel()
		synctest.Wait()

		assert.NoError(t, q.Close())
		assert.Equal(t, []string{"D", "A", "B", "C"}, j.names)
		for _, want := range []error{io.ErrShortWrite, os.ErrClosed, lifecycle.ErrStale} {
			assert.ErrorIs(t, errors.Join(reported...), want)
		}
	})
}

func TestAHandlerThatPanicsOnAQueuesGoroutineIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		var logged strings.Builder
		defer log.SetOutput(log.Writer())
		log.SetOutput(&logged)
		previous := object.SetErrorHandler(func(error) { panic("in the handler") })
		t.Cleanup(func() { object.SetErrorHandler(previous) })
		ctx, cancel := context.WithCancel(t.Context())
		fill(t, queueFor(ctx, 2), &j, func(*probe) error { return os.ErrClosed }, doNothing)
		cancel()
		synctest.Wait()
		assert.Equal(t, []string{"A", "B"}, j.names)
		assert.Regexp(t, "in the handler.*"+os.ErrClosed.Error(), logged.String())
	})
}
