package refs

import (
	"sync"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/object"
)

// Copy returns an independent copy of a plain value that holds handles. It retains
// them, and clones the slices and maps that hold them; everything else is copied as
// by assignment. It faults for a type that has a Deinit, an [Owned] or an [Atomic] in it.
func Copy[T any](value *T) T {
	t := object.TypeOf[T]()
	if t.IsTrivial() && t.CheckCopy() == nil {
		return *value
	}
	return inScratch(*value, func(p unsafe.Pointer) { t.Copy(p, p, 1) })
}

// Move returns the value with the handles in it, and leaves the variable zero.
func Move[T any](value *T) T {
	var zero T
	moved := *value
	*value = zero
	return moved
}

// Assign consumes value and stores it, then destroys what the variable held.
func Assign[T any](variable *T, value T) {
	old := *variable
	*variable = value
	if t := object.TypeOf[T](); !t.IsTrivial() {
		inScratch(old, func(p unsafe.Pointer) { t.Destroy(p, 1) })
	}
}

// Destroy releases the handles in a plain value, in declaration order, and leaves
// the variable zero. Deinit belongs to objects, so the value's own is not called.
func Destroy[T any](value *T) {
	var zero T
	Assign(value, zero)
}

var scratch typemap.Map[sync.Pool]

// inScratch applies a value witness to a copy of value in pooled memory. Giving it
// the caller's variable would move that to the heap on every call.
func inScratch[T any](value T, witness func(unsafe.Pointer)) T {
	pool := scratch.Load(typemap.KeyOf[T]())
	if pool == nil {
		pool = scratch.LoadOrStore(typemap.KeyOf[T](), &sync.Pool{New: func() any { return new(T) }})
	}
	p := pool.Get().(*T)
	*p = value
	witness(unsafe.Pointer(p)) // SAFETY: callers pass a witness of T
	value = Move(p)
	pool.Put(p)
	return value
}
