package refs

import (
	"fmt"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// An Unmanaged is a strong reference as a plain integer, for a callback's context
// or other code that cannot hold a handle. Convert it to and from uint64 freely,
// and to a C void * with [Unmanaged.ToOpaque].
//
// It is an [object.Token] with a type. A zero, stale, forged or wrong-type token is
// an error that changes nothing, and so is releasing more than was retained.
type Unmanaged[T any] uint64

// PassRetained returns a token that holds a new reference, which
// [Unmanaged.TakeRetained] or [Unmanaged.Release] must balance.
func PassRetained[T any](s Strong[T]) Unmanaged[T] { return Unmanaged[T](s.ref.PassRetained()) }

// PassUnretained returns a token that holds no reference, and so is good for as
// long as something else keeps the object Live.
func PassUnretained[T any](s Strong[T]) Unmanaged[T] { return Unmanaged[T](s.ref.PassUnretained()) }

// ToOpaque returns the token as a pointer, for a C function that takes a callback's
// context as a void *. It allocates nothing and changes no count. C may keep the
// pointer, which leads nowhere and must never be followed.
func (u Unmanaged[T]) ToOpaque() unsafe.Pointer {
	// SAFETY: no token lies among the addresses that Go could manage, so its collector
	// and cgo's checks take this for a pointer of C's.
	return *(*unsafe.Pointer)(unsafe.Pointer(&u))
}

// FromOpaque returns the token that [Unmanaged.ToOpaque] made a pointer of. Any other
// pointer gives a token whose methods return an error.
func FromOpaque[T any](context unsafe.Pointer) Unmanaged[T] { return Unmanaged[T](uintptr(context)) }

// TakeRetained moves one of the token's references into a handle.
func (u Unmanaged[T]) TakeRetained() (Strong[T], error) {
	return u.take("Unmanaged.TakeRetained", object.Token.TakeRetained)
}

// TakeUnretained returns a new reference, and leaves the token's alone. It works during
// the object's teardown too, as when Deinit closes a C handle that calls back. The
// callback must then release the result before it returns.
func (u Unmanaged[T]) TakeUnretained() (Strong[T], error) {
	return u.take("Unmanaged.TakeUnretained", object.Token.TakeUnretained)
}

func (u Unmanaged[T]) take(op string, take func(object.Token) (object.Strong, error)) (Strong[T], error) {
	if err := u.checkType(op); err != nil {
		return Strong[T]{}, err
	}
	ref, err := take(object.Token(u))
	return Strong[T]{ref: ref}, err
}

// Retain adds a reference to those that the token holds.
func (u Unmanaged[T]) Retain() error {
	if err := u.checkType("Unmanaged.Retain"); err != nil {
		return err
	}
	return object.Token(u).Retain(1)
}

// Release gives up one of the token's references. Like [Strong.Close], it returns
// the errors of the Deinit methods that it causes to run.
func (u Unmanaged[T]) Release() error {
	if err := u.checkType("Unmanaged.Release"); err != nil {
		return err
	}
	return object.Token(u).Release(1)
}

// checkType refuses a token of another type. Other bad tokens are for the operation to describe.
func (u Unmanaged[T]) checkType(op string) error {
	id, _ := object.Token(u).ID()
	info, want := object.Inspect(id), object.TypeOf[T]()
	if info.Type == nil || info.Type.IsKindOf(want) {
		return nil
	}
	return lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrWrongType, Op: op,
		Type: info.Type.String(), ID: id, State: info.State, Detail: fmt.Sprintf("want a token for %s", want)})
}
