package cow

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// inline and inlineValue let a method inline although its body is over the
// compiler's budget: a function literal costs the method little, and has a far larger
// budget of its own where it is called once. A test holds the fast paths to it.
func inline(body func()) { body() }

func inlineValue[R any](body func() R) R { return body() }

// tryRead and tryWrite are the fast paths' way to a buffer. Generic code is compiled
// in its user's package, where a function of a package that the user does not import
// inlines only if a plain function here has inlined it.
func tryRead(buf object.Strong) (unsafe.Pointer, bool) { return direct.Payload(direct.Handle(buf)) }

func tryWrite(buf object.Strong) (unsafe.Pointer, bool) {
	return direct.UniquePayload(direct.Handle(buf))
}

// witnesses returns the value witnesses of an element type, which must be copyable.
// Refusing it when a buffer is made keeps the fault from waiting for a shared write.
func witnesses[E any](op string) *object.Type {
	t := object.TypeOf[E]()
	if refusal, ok := t.CheckCopy().(*lifecycle.Fault); ok {
		refusal.Op = op
		panic(refusal)
	}
	return t
}

// clone returns copies of elems, with room for capacity.
func clone[E any](op string, elems []E, capacity int) []E {
	t := witnesses[E](op)
	copies := moved(op, elems, capacity)
	if !t.IsTrivial() {
		first := unsafe.Pointer(unsafe.SliceData(copies)) // SAFETY: t describes E
		t.Copy(first, first, len(copies))
	}
	return copies
}

// maxBytes is the largest buffer that is asked of Go's allocator.
const maxBytes = 1 << 46

// moved returns the bits of elems in new memory, with room for capacity.
func moved[E any](op string, elems []E, capacity int) []E {
	var zero E
	if size := int(unsafe.Sizeof(zero)); size > 0 && capacity > maxBytes/size {
		panic(fault(op, lifecycle.ErrOverflow, "%d elements of %d bytes cannot be allocated", capacity, size))
	}
	// In this form the compiler does not zero the part that is copied over.
	room := make([]E, capacity)
	copy(room, elems)
	return room[:len(elems)]
}

// destroy releases the references in elems, which no collection may still list.
func destroy[E any](elems []E) {
	object.TypeOf[E]().Destroy(unsafe.Pointer(unsafe.SliceData(elems)), len(elems)) // SAFETY: the type describes E
}

// grown returns the capacity that an append leaves, by Swift's rule.
func grown(capacity, needed int) int {
	if needed <= capacity {
		return capacity
	}
	return max(needed, 2*capacity)
}

// prepare runs the part of a consuming operation that can fault, and releases the
// element if it does, since the caller has given it up.
func prepare[E any](e E, step func()) {
	done := false
	defer func() {
		if !done {
			refs.Destroy(&e)
		}
	}()
	step()
	done = true
}

// hold runs a callback with an extra reference to the buffer in variable. Whatever
// the callback does to the variable, the buffer then stays alive and in one piece,
// because it is shared. hold faults if the variable was changed.
func hold(op string, variable *object.Strong, callback func()) {
	held := variable.Retain()
	defer held.Release()
	callback()
	if variable.ID() != held.ID() {
		panic(fault(op, lifecycle.ErrSharedWrite, "the function changed or released the value that it was called from"))
	}
}

// lend is hold for a callback that writes to the buffer, which must be unique.
func lend(op string, variable *object.Strong, callback func()) {
	hold(op, variable, callback)
	if !variable.IsZero() && !variable.IsUnique() {
		panic(fault(op, lifecycle.ErrSharedWrite, "the function kept a copy of the value that it was changing; copy it before or after"))
	}
}
