package refs_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type queueOfProbes = refs.Queue[refs.Strong[probe]]

func queueFor(ctx context.Context, capacity int) *queueOfProbes {
	return refs.NewQueue[refs.Strong[probe]](ctx, capacity)
}

func TestAQueueDeliversInOrderAndThenEnds(t *testing.T) {
	arctest.Check(t)
	ctx := t.Context()
	q := refs.NewQueue[refs.Owned[int]](ctx, 3)
	defer q.Close()
	for i := range 3 {
		require.NoError(t, q.Send(ctx, refs.NewOwned(i)))
	}
	q.CloseSend()
	q.CloseSend()
	assert.ErrorIs(t, q.Send(ctx, refs.NewOwned(3)), refs.ErrQueueClosed)
	for i := range 3 {
		assert.Equal(t, 3-i, q.Len())
		item, err := q.Receive(ctx)
		require.NoError(t, err)
		assert.Equal(t, i, *item.Get())
		item.Release()
	}
	_, err := q.Receive(ctx)
	assert.Equal(t, io.EOF, err)
}

func TestWhenTheConsumerQuitsTheProducerReturnsAndNothingIsLeft(t *testing.T) {
	for _, tc := range []struct {
		name            string
		cancels, closes bool
		want            error
	}{
		{"it closes", false, true, refs.ErrQueueClosed},
		{"it cancels", true, false, context.Canceled},
		{"it cancels and closes", true, true, context.Canceled},
	} {
		t.Run(tc.name, func(t *testing.T) {
			arctest.Check(t)
			synctest.Test(t, func(t *testing.T) {
				var j journal
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				q := queueFor(ctx, 1)
				var errs []error
				go func() {
					for _, name := range []string{"buffered", "blocked"} {
						errs = append(errs, q.Send(t.Context(), j.probe(name)))
					}
				}()
				synctest.Wait()
				require.Len(t, errs, 1)

				if tc.cancels {
					cancel()
				}
				if tc.closes {
					assert.NoError(t, q.Close())
				}
				synctest.Wait()
				assert.Equal(t, []error{nil, tc.want}, errs)
				assert.ElementsMatch(t, []string{"buffered", "blocked"}, j.names)
				_, err := q.Receive(t.Context())
				assert.Equal(t, tc.want, err)
			})
		})
	}
}

// A queueReport stands in for a test, to collect what arctest says of it.
type queueReport struct {
	*testing.T
	text    string
	cleanup func()
}

func (r *queueReport) Errorf(format string, args ...any) { r.text += fmt.Sprintf(format, args...) }
func (r *queueReport) Cleanup(f func())                  { r.cleanup = f }

func TestAnItemLeftInARawChannelIsReportedAtItsRetain(t *testing.T) {
	report := &queueReport{T: t}
	arctest.Check(report)
	item, raw := refs.New(1), make(chan refs.Strong[int], 1)
	_, _, line, _ := runtime.Caller(0)
	raw <- item.Retain()
	item.Release()
	close(raw)

	report.cleanup()
	assert.Contains(t, report.text, fmt.Sprintf("queue_test.go:%d", line+1))
	item.Set(<-raw)
	item.Release()
}

func TestOneCallsContextDoesNotEndTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		q := queueFor(t.Context(), 0)
		defer q.Close()
		impatient := func() context.Context {
			ctx, cancel := context.WithTimeoutCause(t.Context(), 1, os.ErrDeadlineExceeded)
			t.Cleanup(cancel)
			return ctx
		}
		assert.Equal(t, os.ErrDeadlineExceeded, q.Send(impatient(), j.probe("late")))
		_, err := q.Receive(impatient())
		assert.Equal(t, os.ErrDeadlineExceeded, err)

		go q.Send(t.Context(), j.probe("delivered"))
		item, err := q.Receive(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"late"}, j.names)
		assert.Equal(t, "delivered", item.Get().name)
		item.Release()

		go func() { _, err = q.Receive(t.Context()) }()
		synctest.Wait()
		q.Close()
		synctest.Wait()
		assert.Equal(t, refs.ErrQueueClosed, err, "closing wakes a receiver")
	})
}

func TestClosingAQueueReturnsDeinitErrorsAndSurvivesAPanic(t *testing.T) {
	var j journal
	q := queueFor(t.Context(), 2)
	require.NoError(t, q.Send(t.Context(), j.hooked("A", func(*probe) error { return os.ErrClosed })))
	require.NoError(t, q.Send(t.Context(), j.hooked("B", func(*probe) error { return os.ErrExist })))
	err := q.Close()
	assert.True(t, errors.Is(err, os.ErrClosed) && errors.Is(err, os.ErrExist), err)

	q = queueFor(t.Context(), 2)
	require.NoError(t, q.Send(t.Context(), j.hooked("C", func(*probe) error { panic("boom") })))
	require.NoError(t, q.Send(t.Context(), j.probe("D")))
	assert.PanicsWithValue(t, "boom", func() { q.Close() })
	assert.NoError(t, q.Close())
	assert.Equal(t, []string{"A", "B", "C", "D"}, j.names)
}

func TestCloseWaitsForACancellationUnlessThatIsItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		ctx, cancel := context.WithCancel(t.Context())
		q := queueFor(ctx, 1)
		var closeFrom func(depth int) error
		closeFrom = func(depth int) error {
			if depth == 0 {
				return q.Close()
			}
			return closeFrom(depth - 1)
		}
		proceed := make(chan struct{})
		require.NoError(t, q.Send(ctx, j.hooked("A", func(*probe) error {
			<-proceed
			assert.Error(t, q.Send(t.Context(), j.probe("B")))
			return errors.Join(closeFrom(0), closeFrom(300))
		})))
		cancel()
		synctest.Wait()

		go func() { q.Close(); j.write("closed") }()
		synctest.Wait()
		close(proceed)
		synctest.Wait()
		assert.Equal(t, []string{"A", "B", "closed"}, j.names)
	})
}

func TestTheItemsOfTwoCancelledQueuesMayCloseEachOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j journal
		ctx, cancel := context.WithCancel(t.Context())
		queues, proceed := [2]*queueOfProbes{queueFor(ctx, 1), queueFor(ctx, 1)}, make(chan struct{})
		for i, q := range queues {
			defer q.Close()
			require.NoError(t, q.Send(ctx, j.hooked("item", func(*probe) error {
				<-proceed
				return queues[1-i].Close()
			})))
		}
		cancel()
		synctest.Wait()
		assert.Len(t, j.names, 2)
		close(proceed) // a deadlock from here on fails the bubble
	})
}

func TestEachItemIsReceivedOrReleasedOnceWhileAllRace(t *testing.T) {
	for round := range 300 {
		ctx, cancel := context.WithCancel(t.Context())
		q := refs.NewQueue[refs.Strong[refs.Resource[int]]](ctx, round%3)
		var made, released atomic.Int32
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() {
				for err := error(nil); err == nil; {
					made.Add(1)
					err = q.Send(t.Context(), refs.Adopt(0, func(int) error { released.Add(1); return nil }))
				}
			})
			wg.Go(func() {
				for i := 0; ; i++ {
					item, err := q.Receive(t.Context())
					if err != nil {
						return
					}
					if item.Release(); i == round%7 {
						[]func(){cancel, q.CloseSend, func() { q.Close() }, cancel}[round%4]()
					}
				}
			})
		}
		wg.Wait()
		require.NoError(t, q.Close())
		require.Equal(t, made.Load(), released.Load(), "round %d", round)
		cancel()
	}
}

func TestAQueueRefusesMisuseAndLosesNothing(t *testing.T) {
	arctest.Check(t)
	requireFault(t, lifecycle.ErrBadArgument, func() { queueFor(t.Context(), -1) })
	requireFault(t, lifecycle.ErrBadType, func() { refs.NewQueue[*refs.Strong[int]](t.Context(), 1) })
	requireFault(t, lifecycle.ErrBadArgument, func() { new(queueOfProbes).Send(t.Context(), new(journal).probe("A")) })

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	q := queueFor(ended, 1)
	assert.ErrorIs(t, q.Send(t.Context(), new(journal).probe("B")), context.Canceled)
	assert.NoError(t, q.Close())
}
