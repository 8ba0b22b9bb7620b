package object

import (
	"errors"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// New makes an object of value, and takes over the references inside it.
func New[T any](value T) Strong {
	t := types.Peek(typemap.KeyOf[T]())
	if t == nil || t.unfit != "" {
		if t = TypeOf[T](); t.unfit != "" {
			refuse(t, "New", value)
		}
	}
	header, id := t.class.Alloc()
	*(*T)(header.Payload()) = value // SAFETY: the class was made for T
	return t.publish(header, id)
}

// NewImmortal is [New] for an object that lasts as long as the process, such as a
// global. Retains and releases do nothing to it, and its Deinit never runs.
func NewImmortal[T any](value T) Strong {
	t := TypeOf[T]()
	if t.unfit != "" {
		refuse(t, "NewImmortal", value)
	}
	header, id := t.class.Alloc()
	*(*T)(header.Payload()) = value // SAFETY: the class was made for T
	t.setSelves(header, id)
	heap.Publish(&header.Word, uint64(immortalWord))
	heap.Publish(&header.ID, uint64(id)|heap.Slow)
	instance{header, id, heap.Slow}.note(lifecycle.Created, 0, nil)
	return Strong{strong: id}
}

// refuse faults for a type that cannot be an object, after releasing the
// references that were handed over in value.
//
//go:noinline
func refuse[T any](t *Type, op string, value T) {
	t.Destroy(unsafe.Pointer(&value), 1) // SAFETY: t describes T
	panic(t.fault(op, lifecycle.ErrBadType, t.unfit))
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
	s = t.publish(header, id)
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
	t := teardown{collect: true}
	o.advance(lifecycle.Live, lifecycle.InitFailed, false, at)
	t.push(frame{at: o.header.Payload(), plan: typeAt(o.id).plan, left: ownsObject})
	return t.run(instance{})
}

// publish makes a filled cell into a Live object with one reference.
func (t *Type) publish(header *heap.Header, id heap.Handle) Strong {
	t.setSelves(header, id)
	heap.Publish(&header.Word, uint64(freshWord))
	heap.Publish(&header.ID, uint64(id))
	if t.class.Detours()&heap.AtBirth == 0 && observers.Load() == nil {
		return Strong{strong: id}
	}
	return instance{header, id, 0}.introduce(t)
}

func (t *Type) setSelves(header *heap.Header, id heap.Handle) {
	for _, offset := range t.selves {
		// SAFETY: selves lists the offsets of refs.Self values, whose one word is a handle.
		*(*heap.Handle)(unsafe.Add(header.Payload(), offset)) = id
	}
}
