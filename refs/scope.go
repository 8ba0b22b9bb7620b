package refs

import (
	"reflect"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Scope owns what [Hold] gives it, and releases that last first. It does the work
// of defer where a function's end is the wrong moment: in each turn of a loop, or in
// a constructor that keeps what it has taken only if every step succeeds.
//
// A Scope is a value that holds handles, so an object releases one that is its field.
// It is moved and never copied, and is not safe for concurrent use. The zero Scope is
// empty and ready to use, and so is one that has been released.
type Scope struct {
	_    mark.MoveOnly
	held []holding `arc:"."` // the end of room, newest first: the order of the value witnesses
	room []holding `arc:"-"`
}

// A holding is a variant (see mark.Memory) that starts with a slice of one value, of
// any type. The value has an address of its own, which lasts while the scope grows.
type holding struct {
	_        holdingMark
	value    unsafe.Pointer
	len, cap int
	slice    *object.Type
}

type holdingMark struct{}

func (holdingMark) Holds(m mark.Memory) *object.Type {
	return (*holding)(m.At).slice // SAFETY: only a holding has this mark
}

// Hold consumes value, which is a handle or holds handles, and returns the scope's own
// variable for it. Use the value through that pointer until the scope is released,
// which empties the handles; or move it out again with Take or [Move].
//
// It faults if T holds no handles, or has a Deinit in it, which runs only in an object.
// [New] and [Adopt] make a handle of such a value.
func Hold[T any](s *Scope, value T) *T {
	refusal := checkReleasable[T]("Hold")
	if s == nil {
		refusal = typeFault[T]("Hold", lifecycle.ErrBadArgument, "the scope is nil")
	}
	if refusal != nil {
		Destroy(&value)
		panic(refusal)
	}
	n := len(s.held)
	if n == len(s.room) {
		s.room = make([]holding, max(4, 2*n))
		copy(s.room[len(s.room)-n:], s.held)
	}
	s.held = s.room[len(s.room)-n-1:]
	// SAFETY: these three words are laid out as a []T of that one value.
	s.held[0] = holding{value: unsafe.Pointer(&value), len: 1, cap: 1, slice: object.TypeOf[[]T]()}
	return &value
}

// Release releases what the scope holds, last first, and leaves it empty. It
// finishes even if a Deinit panics.
func (s *Scope) Release() { Destroy(s) }

// Close is to [Scope.Release] as [Strong.Close] is to [Strong.Release].
func (s *Scope) Close() error { return closeValue(s) }

// Take moves all that the scope holds into a new one. The pointers from [Hold] stay good.
func (s *Scope) Take() Scope { return Move(s) }

// closeValue is [Destroy], except that it returns errors and faults as [Strong.Close] does.
func closeValue[T any](variable *T) (err error) {
	if value := Move(variable); !object.TypeOf[T]().IsTrivial() {
		inScratch(value, func(p unsafe.Pointer) { err = seam.Object.Close(planOf[T](), p) })
	}
	return err
}

// checkReleasable refuses a type that a container would silently fail to release.
func checkReleasable[T any](op string) *lifecycle.Fault {
	if object.TypeOf[T]().IsTrivial() {
		return noHandles[T](op)
	}
	if problem := planOf[T]().LostDeinit; problem != "" {
		return typeFault[T](op, lifecycle.ErrBadType, problem)
	}
	return nil
}

func noHandles[T any](op string) *lifecycle.Fault {
	return typeFault[T](op, lifecycle.ErrBadType, "it holds no handles; pointers, interfaces, channels and funcs are not followed")
}

func planOf[T any]() *witness.Plan { return witness.PlanFor(reflect.TypeFor[T]()) }
