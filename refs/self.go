package refs

import (
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Self gives the methods of T references to their own object. Embed it in T, after
// the base if there is one, and the runtime fills it in. It holds no count. Its
// methods fault in a T that is not an object, or that has been overwritten whole.
type Self[T any] struct {
	_    [0]func(*T)
	_    mark.Self
	self object.UnownedUnsafe
}

func (s *Self[T]) must(op string) object.UnownedUnsafe {
	if s.self.IsZero() {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrZeroHandle, Op: op, Type: object.TypeOf[T]().String(),
			Detail: "the value is not an object made by New or Init, or was overwritten whole"}))
	}
	return s.self
}

// StrongSelf returns a strong reference. Deinit may make one, but must release it.
func (s *Self[T]) StrongSelf() Strong[T] { return Strong[T]{ref: s.must("StrongSelf").Load()} }

// WeakSelf returns a weak reference, which is zero during Deinit.
func (s *Self[T]) WeakSelf() Weak[T] { return Weak[T]{ref: s.must("WeakSelf").Weak()} }

// UnownedSelf returns an unowned reference.
func (s *Self[T]) UnownedSelf() Unowned[T] { return Unowned[T]{ref: s.must("UnownedSelf").Unowned()} }

// SelfID returns the object's identity, or 0 in a value that is not an object.
func (s *Self[T]) SelfID() lifecycle.ID { return s.self.ID() }
