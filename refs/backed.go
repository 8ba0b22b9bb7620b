package refs

import (
	"errors"
	"fmt"
	"path"
	"runtime"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/task"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// ErrLost is wrapped by the report of a [Backed] that was dropped without being closed.
var ErrLost = errors.New("a handle was dropped without being closed")

// A Backed is a strong reference that Go's collector backs up. A *Backed is an ordinary
// Go pointer, so it can go where a handle would get lost: in an interface, a context, a
// func literal or another library's container. All copies of the pointer share the one
// reference, and goroutines may use them at once.
//
// Close it when you are done. If instead it becomes unreachable, the handler of
// [object.SetErrorHandler] gets an error that wraps [ErrLost] and names the line that made
// it, and the reference is released on a new goroutine. That may happen late or never, and
// cannot happen while the object itself leads to the pointer.
//
// There is no Get, because the collector cannot see a pointer to the value being used.
// An object does not own a *Backed field, so its Deinit must close that. A nil *Backed
// acts as a closed one.
type Backed[T any] struct {
	_       mark.MoveOnly
	backing *backing
	cleanup runtime.Cleanup
}

// A backing is the part of a Backed that its cleanup needs.
type backing struct {
	slot   object.Atomic
	madeAt *track.Stack
	maker  proc.Label
	bubble uint64
}

// NewBacked consumes s, and returns a pointer that owns its reference. It faults if s is zero.
func NewBacked[T any](s Strong[T]) *Backed[T] {
	mustRefer("NewBacked", s)
	b := &Backed[T]{backing: &backing{madeAt: track.Here(), maker: proc.CurrentLabel(), bubble: proc.Bubble()}}
	b.backing.slot.Store(s.ref)
	b.cleanup = runtime.AddCleanup(b, (*backing).lost, b.backing)
	return b
}

// mustRefer faults for a handle that is zero or stale.
func mustRefer[T any](op string, s Strong[T]) {
	if s.IsZero() {
		panic(typeFault[T](op, lifecycle.ErrZeroHandle, "the handle was never set, or was released or taken"))
	}
	s.Get()
}

// lost runs on a goroutine that all of the program's cleanups share, so it calls no
// user's code there.
func (b *backing) lost() {
	const during = "the release of a lost handle"
	ref := b.slot.Swap(object.Strong{})
	if ref.IsZero() {
		return
	}
	go func() {
		defer task.StartIn(b.bubble, func() { task.Guard(during, ref.Close) })
		task.Guard(during, func() error {
			id, line := ref.ID(), b.madeAt.Line()
			what := fmt.Sprintf("the Backed of %v %v that was made at %s:%d (%s)",
				object.Inspect(id).Type, id, path.Base(line.File), line.Line, path.Base(line.Function))
			loss := fmt.Errorf("swiftarc: %w: %s", ErrLost, printable.String(what))
			if seam.OnLost != nil && !seam.Object.HasHandler() {
				seam.OnLost(b.maker, loss)
			}
			return loss
		})
	}()
}

// Load returns a new strong reference, or false if b is closed.
func (b *Backed[T]) Load() (Strong[T], bool) {
	if b == nil || b.backing == nil {
		return Strong[T]{}, false
	}
	ref, ok := b.backing.slot.Load()
	runtime.KeepAlive(b)
	return Strong[T]{ref: ref}, ok
}

// With calls f with the object's value unless b is closed, and reports whether it did.
// The object stays Live until f returns, even if b is closed or dropped meanwhile.
func (b *Backed[T]) With(f func(*T)) bool {
	s, ok := b.Load()
	if ok {
		defer s.Release()
		f(s.Get())
	}
	runtime.KeepAlive(b)
	return ok
}

// Close gives up the reference, as [Strong.Close] does. Later calls return nil.
func (b *Backed[T]) Close() error {
	if b == nil || b.backing == nil {
		return nil
	}
	ref := b.backing.slot.Swap(object.Strong{})
	if !ref.IsZero() {
		b.cleanup.Stop()
	}
	runtime.KeepAlive(b)
	return ref.Close()
}

// ID returns the object's identity, or 0 if b is closed.
func (b *Backed[T]) ID() lifecycle.ID {
	if b == nil || b.backing == nil {
		return 0
	}
	defer runtime.KeepAlive(b)
	return b.backing.slot.ID()
}

// String gives the object's type, ID, state and counts. It never faults.
func (b *Backed[T]) String() string {
	if id := b.ID(); id != 0 {
		return "Backed(" + object.Inspect(id).String() + ")"
	}
	return "Backed(nil)"
}
