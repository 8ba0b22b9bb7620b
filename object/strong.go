package object

import (
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Strong keeps an object of any type Live. The zero Strong refers to nothing.
type Strong struct {
	_      mark.Strong
	strong heap.Handle
}

// Payload returns the address of the object's value.
func (s Strong) Payload() unsafe.Pointer { return payload(s.strong, nil, payloadAny) }

func payloadAny(h heap.Handle) unsafe.Pointer {
	step.On("Strong.Get", h)
	return mustOpen("Get", h).header.Payload()
}

// mustOpen returns the object behind a strong handle, which is Live or Deiniting.
func mustOpen(op string, h heap.Handle) instance {
	o := open(h)
	if o.isClosed() {
		panic(strongFault(op, h, lifecycle.ErrStale))
	}
	return o
}

// Retain returns another strong reference to the object.
func (s Strong) Retain() Strong { return retain(s, nil, 0, retainSlow) }

// retainAny retains in any state. after is the word that the fast path's add left, or 0
// if it made none.
func retainAny(s Strong, after uint64) Strong {
	if s.strong == 0 {
		return s
	}
	step.On("Strong.Retain", s.strong)
	var err error
	o := open(s.strong)
	if after != 0 {
		err = o.settleRetain(Word(after))
	} else {
		err = o.retain()
	}
	if err != nil {
		panic(strongFault("Strong.Retain", s.strong, err))
	}
	return Strong{strong: o.issue(lifecycle.Strong)}
}

// Release gives up the reference and empties the variable. The last release runs
// Deinit, whose error goes to the handler of [SetErrorHandler].
func (s *Strong) Release() { release(s, s.strong, releaseSlow) }

// releaseAny releases in any state, and is what [Strong.Release] does when no shortcut
// in fast.go applies. after is as for retainAny.
func releaseAny(h heap.Handle, after Word) {
	o, last, err := releaseStrong(h, after)
	o.released(h, last, err)
}

// released acts on the outcome of releasing the reference h.
func (o instance) released(h heap.Handle, last bool, err error) {
	if err != nil {
		panic(releaseFault("Strong.Release", h, err))
	}
	if last {
		o.tearDown(false)
	}
}

// releaseStrong gives up the reference h. If it was the last, the caller must tear
// the object down.
func releaseStrong(h heap.Handle, after Word) (o instance, last bool, err error) {
	if after != 0 {
		o = find(h)
		last, err = o.settleRelease(after)
		return o, last, err
	}
	step.On("Strong.Release", h)
	if o = open(h); o.isClosed() {
		return o, false, lifecycle.ErrStale // with its ticket unspent, for releaseFault to see
	}
	o, at := spend(h)
	if last, err = o.release(1); err == nil {
		o.note(lifecycle.Released, lifecycle.Strong, at)
	}
	return o, last, err
}

// Close is [Strong.Release], except that it returns the joined errors of the Deinit
// methods that it causes to run, and returns faults where Release panics.
func (s *Strong) Close() error {
	h := s.Take().strong
	if h == 0 {
		return nil
	}
	o, last, err := releaseStrong(h, 0)
	if err != nil {
		return releaseFault("Strong.Close", h, err)
	}
	if last {
		return o.tearDown(true)
	}
	return nil
}

// Take moves the reference out of the variable, which it leaves zero.
func (s *Strong) Take() Strong {
	taken := *s
	s.strong = 0
	return taken
}

// Set consumes other and stores it, then releases what the variable held.
func (s *Strong) Set(other Strong) {
	old := *s
	*s = other
	old.Release()
}

// IsUnique reports whether this is the only strong reference to a Live object.
// Weak and unowned references do not count, and an immortal object is never unique.
func (s Strong) IsUnique() bool {
	if c := heap.Locate(s.strong); step.Load(&c.ID) == uint64(s.strong) {
		if w := Word(step.Load(&c.Word)); !w.HasSideTable() {
			return w < deinitingBit
		}
	}
	step.On("Strong.IsUnique", s.strong)
	return s.strong != 0 && mustOpen("Strong.IsUnique", s.strong).strongCount() == 1
}

// Weak returns a weak reference to the object. During Deinit it returns zero.
func (s Strong) Weak() Weak { return weakTo("Strong.Weak", s.strong) }

// Unowned returns an unowned reference to the object.
func (s Strong) Unowned() Unowned { return unownedTo("Strong.Unowned", s.strong) }

// UnownedUnsafe returns a reference that touches no count.
func (s Strong) UnownedUnsafe() UnownedUnsafe {
	if s.strong == 0 {
		return UnownedUnsafe{}
	}
	return UnownedUnsafe{id: mustOpen("Strong.UnownedUnsafe", s.strong).id}
}

// Type returns the type that the object was made with, or nil for the zero Strong.
func (s Strong) Type() *Type {
	if s.strong == 0 {
		return nil
	}
	return typeAt(mustOpen("Strong.Type", s.strong).id)
}

// ID returns the object's identity, or 0 for the zero Strong.
func (s Strong) ID() lifecycle.ID { return idOf(s.strong) }

// IsZero reports whether s refers to nothing.
func (s Strong) IsZero() bool { return s.strong == 0 }

// String describes the object. It never faults.
func (s Strong) String() string { return describe("Strong", s.strong) }
