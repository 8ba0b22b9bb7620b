package refs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// ErrQueueClosed is the error of a [Queue] that has been closed.
var ErrQueueClosed = errors.New("swiftarc: the queue is closed")

// A Queue is a channel that owns the items in it: each is either received or
// released, once. T is a handle, or a value that holds handles. Any number of
// goroutines may send, receive and close. Only [NewQueue] makes one.
type Queue[T any] struct {
	items chan T

	life context.Context // ends when the queue is closed or cancelled, with the error to give
	end  context.CancelCauseFunc

	// Senders share sending while they may touch items. CloseSend sends them away
	// through refusing, and then takes it to close that channel.
	sending   sync.RWMutex
	refusing  chan struct{}
	closeSend sync.Once

	unwatch func() bool // stops waiting for the cancellation

	emptying step.Mutex // guards the rest, and is never held during a release
	emptier  *task.Task // that of the call which is releasing what is left, if any
	nesting  int        // the calls of releaseAs in progress
}

// NewQueue returns a queue with room for capacity items. With 0, each send waits for
// its receiver. When ctx ends, the queue closes itself on a new goroutine, and its
// operations return [context.Cause]. What goes wrong on that goroutine, a Deinit's
// panic included, goes to the handler of object.SetErrorHandler.
//
// It faults if capacity is negative, or if T is a type that [Hold] refuses.
func NewQueue[T any](ctx context.Context, capacity int) *Queue[T] {
	const op = "NewQueue"
	if refusal := checkReleasable[T](op); refusal != nil {
		panic(refusal)
	}
	if capacity < 0 {
		panic(typeFault[T](op, lifecycle.ErrBadArgument, fmt.Sprintf("the capacity is %d", capacity)))
	}
	q := &Queue[T]{items: make(chan T, capacity), refusing: make(chan struct{})}
	q.life, q.end = context.WithCancelCause(ctx)
	rank := step.NextRank()
	q.unwatch = context.AfterFunc(ctx, func() {
		step.Rank(rank)
		q.end(context.Cause(ctx)) // life may not have heard yet
		q.emptyUnheard()
	})
	return q
}

// Send consumes item, and waits for room to queue it. If ctx ends or the queue closes
// first, it releases the item and returns [context.Cause] or [ErrQueueClosed].
func (q *Queue[T]) Send(ctx context.Context, item T) error {
	sent := false
	defer func() {
		if !sent {
			Destroy(&item)
		}
	}()
	q.mustBeMade("Queue.Send")
	step.Before("Queue.Send")
	q.sending.RLock()
	defer q.sending.RUnlock()
	if err := q.sendError(ctx); err != nil {
		return err
	}
	select {
	case q.items <- item:
		sent = true
		return nil
	case <-q.refusing:
	case <-ctx.Done():
	}
	return q.sendError(ctx)
}

func (q *Queue[T]) sendError(ctx context.Context) error {
	if err := q.interruption(ctx); err != nil {
		return err
	}
	select {
	case <-q.refusing:
		return ErrQueueClosed
	default:
		return nil
	}
}

// interruption returns why an operation must not go on, or nil.
func (q *Queue[T]) interruption(ctx context.Context) error {
	if q.life.Err() != nil {
		return context.Cause(q.life)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return nil
}

// Receive waits for the oldest item, which the caller then owns. It returns [io.EOF]
// once all that was sent before [Queue.CloseSend] has been received. If ctx ends or
// the queue closes first, it returns [context.Cause] or [ErrQueueClosed].
func (q *Queue[T]) Receive(ctx context.Context) (T, error) {
	var none T
	q.mustBeMade("Queue.Receive")
	step.Before("Queue.Receive")
	if err := q.interruption(ctx); err != nil {
		return none, err
	}
	select {
	case item, ok := <-q.items:
		if ok {
			return item, nil
		}
	case <-ctx.Done():
	}
	if err := q.interruption(ctx); err != nil {
		return none, err
	}
	return none, io.EOF
}

// CloseSend says that no more items will come. Sends fail from then on, those that are
// waiting included, and the items in the queue stay there to be received.
func (q *Queue[T]) CloseSend() {
	q.mustBeMade("Queue.CloseSend")
	step.Before("Queue.CloseSend")
	q.closeSend.Do(func() {
		close(q.refusing)
		q.sending.Lock()
		defer q.sending.Unlock()
		close(q.items)
	})
}

// Len returns the number of items in the queue.
func (q *Queue[T]) Len() int {
	step.Read("Queue.Len", step.ReachRead)
	return len(q.items)
}

func (q *Queue[T]) mustBeMade(op string) {
	if q == nil || q.items == nil {
		panic(typeFault[T](op, lifecycle.ErrBadArgument, "the queue was not made by NewQueue"))
	}
}
