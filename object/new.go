package object

import (
	"errors"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// New makes an object of value, and takes over the references inside it.
func New[T any](value T) Strong {
	t := fitTypes.Peek(typemap.KeyOf[T]())
	if t == nil {
		t = mustFit("New", &value)
	}
	// Up to the copy, this is t.class.Alloc written out, which saves a call.
	index := proc.Pin()
	header, id := t.class.Cut(index)
	if header == nil {
		header, id = t.class.Reuse(index)
	}
	proc.Unpin(index)
	if header == nil {
		header, id = t.class.Refill()
	}
	*(*T)(header.Payload()) = value // SAFETY: the class was made for T
	publish(header, id)
	// A type whose only detour is sampling takes it just for the objects in the sample.
	if detours := t.class.Detours() & heap.AtBirth; detours != 0 && (detours != heap.Sampled || track.Samples(id)) {
		return t.detour(header, id)
	}
	return Strong{strong: id}
}

// NewImmortal is [New] for an object that lasts as long as the process, such as a
// global. Retains and releases do nothing to it, and its Deinit never runs.
func NewImmortal[T any](value T) Strong {
	t := mustFit("NewImmortal", &value)
	header, id := t.class.Alloc()
	*(*T)(header.Payload()) = value // SAFETY: the class was made for T
	t.setSelves(header, id)
	heap.Publish(&header.Word, uint64(immortalWord))
	heap.Publish(&header.ID, uint64(id)|heap.Slow)
	instance{header, id, heap.Slow}.note(lifecycle.Created, 0, nil)
	return Strong{strong: id}
}

// fitTypes has the types that objects have been made of.
var fitTypes typemap.Map[Type]

// mustFit returns T's metadata. If T cannot be an object's type it faults, after
// releasing the references that were handed over in value.
func mustFit[T any](op string, value *T) *Type {
	if t := fitTypes.Load(typemap.KeyOf[T]()); t != nil {
		return t
	}
	t := TypeOf[T]()
	if t.unfit != "" {
		refused := *value                      // a copy, or the caller's would always be on the heap
		t.Destroy(unsafe.Pointer(&refused), 1) // SAFETY: t describes T
		panic(t.fault(op, lifecycle.ErrBadType, t.unfit))
	}
	return fitTypes.LoadOrStore(typemap.KeyOf[T](), t)
}

// Init makes an object that build fills in place, starting from the zero T. If
// build fails or panics, the references that it stored are released, and Deinit
// does not run.
func Init[T any](build func(*T) error) (s Strong, err error) {
	t := TypeOf[T]()
	if t.unfit != "" {
		return s, t.fault("Init", lifecycle.ErrBadType, t.unfit)
	}
	if build == nil {
		return s, t.fault("Init", lifecycle.ErrBadArgument, "the function is nil")
	}
	header, id := t.class.Alloc()
	publish(header, id)
	s = t.detour(header, id)
	returned := false
	defer func() {
		if returned && err == nil {
			return
		}
		if also := abandon(s.Take().strong); also != nil && returned {
			err = errors.Join(err, also)
		} else if also != nil {
			report(also)
		}
	}()
	err = build((*T)(header.Payload())) // SAFETY: the class was made for T
	returned = true
	return s, err
}

// abandon tears down a half-built object, whatever references to itself it has made.
func abandon(h heap.Handle) error {
	o, at := spend(h)
	for {
		strong := o.strongCount()
		if strong == 0 {
			return fault("Init", h, lifecycle.ErrOverRelease)
		}
		if o.condemn(strong, 1) { // h itself is over
			break
		}
	}
	// Some of the references that are left may be in its own fields. Any other escapes.
	id := lifecycle.ID(o.id)
	annex.SetEscape(id, annex.Escape{Cause: lifecycle.InitFailed})
	defer annex.EndEscape(id, 0)
	t := teardown{collect: true}
	o.startDeinit(lifecycle.InitFailed, at)
	t.push(frame{at: o.header.Payload(), plan: typeAt(o.id).plan, left: ownsObject})
	return t.run(instance{})
}

// publish makes a filled cell into a Live object with one reference.
func publish(header *heap.Header, id heap.Handle) {
	if step.Fine {
		step.Born(uint64(id))
	}
	heap.Publish(&header.Word, uint64(freshWord))
	heap.Publish(&header.ID, uint64(id))
}

// detour completes a new object that is not plain. The caller publishes it before it
// reads the detours, so a new observer either is seen here or finds the object in the
// heap: see heap.Settle.
func (t *Type) detour(header *heap.Header, id heap.Handle) Strong {
	t.setSelves(header, id)
	return instance{header, id, 0}.introduce(t)
}

func (t *Type) setSelves(header *heap.Header, id heap.Handle) {
	for _, offset := range t.selves {
		// SAFETY: selves lists the offsets of refs.Self values, whose one word is a handle.
		*(*heap.Handle)(unsafe.Add(header.Payload(), offset)) = id
	}
}
