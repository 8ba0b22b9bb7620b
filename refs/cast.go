package refs

import (
	"fmt"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Upcast returns a new reference to the object as its base: the struct that T
// embeds first, or a base of that. The object keeps its own type and Deinit. Upcast
// faults if Base is no base of T.
func Upcast[Base, T any](s Strong[T]) Strong[Base] {
	if from, to := object.TypeOf[T](), object.TypeOf[Base](); !from.IsKindOf(to) {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrWrongType, Op: "Upcast", Type: from.String(),
			Detail: fmt.Sprintf("it does not embed %s first", to)}))
	}
	return Strong[Base]{ref: s.ref.Retain()}
}

// Downcast returns a new reference to the object as a Sub, or false if it was not
// made as a Sub or a subclass of one. It is Swift's as?.
func Downcast[Sub, T any](s Strong[T]) (Strong[Sub], bool) { return Typed[Sub](s.ref) }

// Untyped returns a new reference to the object that does not say its type, as
// Swift's AnyObject does not.
func (s Strong[T]) Untyped() object.Strong { return s.ref.Retain() }

// Typed is [Downcast] from an untyped reference.
func Typed[T any](s object.Strong) (Strong[T], bool) {
	if s.IsZero() || !s.Type().IsKindOf(object.TypeOf[T]()) {
		return Strong[T]{}, false
	}
	return Strong[T]{ref: s.Retain()}, true
}
