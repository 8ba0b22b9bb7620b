package object

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A teardown destroys values and the objects that only they kept, depth first. It
// keeps its own stack, so the goroutine's stays flat whatever the shape, and so the
// work can go on after a Deinit has panicked.
type teardown struct {
	frames
	freed   heap.Basket
	group   *group  // more work for when the frames are done, if any
	collect bool    // return errors and faults, as Close does
	errs    []error // if collect is set
	fault   error   // otherwise: the first fault, to panic with at the end
}

// tearDown destroys an object whose last strong reference has been released. If
// collect is set it returns what goes wrong; if not, it reports errors and panics
// with faults.
func (o instance) tearDown(collect bool) error {
	typ := typeAt(o.id)
	if !typ.isInert {
		t := teardown{collect: collect}
		return t.run(o)
	}
	o.startDeinit()
	if escaped := o.finish(typ); escaped != nil && collect {
		return escaped
	} else if escaped != nil {
		panic(escaped)
	}
	return nil
}

func (o instance) startDeinit() {
	if o.isNoted() {
		o.advance(lifecycle.Live, lifecycle.LastStrongReleased, false, nil)
		if o.isTracked() {
			o.finalAudit()
		}
	}
}

func (o instance) finalAudit() {
	if audit := annex.AuditOf(lifecycle.ID(o.id)); audit != nil {
		if err := audit.Final(lifecycle.ID(o.id)); err != nil {
			report(err)
		}
	}
}

// run tears down first, unless it is zero, and whatever has been pushed.
func (t *teardown) run(first instance) error {
	finished := false
	defer func() {
		if !finished {
			t.rescue()
		}
	}()
	if first.header != nil {
		t.enter(first)
	}
	t.drain()
	finished = true
	if t.fault != nil {
		panic(t.fault)
	}
	if t.errs == nil {
		return nil
	}
	return errors.Join(t.errs...)
}

// rescue finishes the work while a panic or runtime.Goexit is leaving a Deinit.
// That carries on to the caller afterwards, so all else goes to the error handler.
func (t *teardown) rescue() {
	for !t.drainGuarded() {
	}
	errs := t.errs
	if t.fault != nil {
		errs = append(errs, t.fault)
	}
	t.errs, t.fault = nil, nil
	for _, err := range errs {
		report(err)
	}
}

func (t *teardown) drainGuarded() (finished bool) {
	defer func() {
		// This recovers only a new panic: the first did not call this function.
		if value := recover(); value != nil {
			reportPanic("Deinit", value)
		} else if !finished {
			t.rescue() // another Goexit, which does not return to the loop
		}
	}()
	t.drain()
	return true
}

// enter runs an object's Deinit, and leaves its fields as the next work.
func (t *teardown) enter(o instance) {
	typ := typeAt(o.id)
	t.push(frame{at: o.header.Payload(), plan: typ.plan, left: ownsObject})
	o.startDeinit()
	if typ.deinit != nil {
		t.deinit(o, typ)
	}
}

func (t *teardown) deinit(o instance, typ *Type) {
	err := typ.deinit(o.header.Payload())
	if err == nil {
		return
	}
	err = fmt.Errorf("swiftarc: Deinit of %s %s: %w", typ.name, lifecycle.ID(o.id), err)
	if t.collect {
		t.errs = append(t.errs, err)
	} else {
		report(err)
	}
}

// drain works until the stack is empty. The loop itself handles the usual case, an
// object that only a field holds, because a call for each step would double its cost.
func (t *teardown) drain() {
	for t.depth > 0 || t.group != nil && t.group.advance(t) {
		f := t.top()
		steps, next := f.plan.Steps, f.next
		// SAFETY: here and in destroy, f.at is a value of the plan's type, so there
		// is a value of the step's type at its offset.
		for next < len(steps) && steps[next].Kind == witness.Strong && *(*heap.Handle)(unsafe.Add(f.at, steps[next].Offset)) == 0 {
			next++
		}
		if next < len(steps) {
			f.next = next + 1
			at := unsafe.Add(f.at, steps[next].Offset)
			if steps[next].Kind != witness.Strong {
				t.destroy(&steps[next], at)
				continue
			}
			h := *(*heap.Handle)(at)
			*(*heap.Handle)(at) = 0
			if o, typ := guess(h, 0), typeAt(h); o.isUnheard() && typ.deinit == nil && o.word() == freshWord && o.swap(freshWord, freshWord|deinitingBit) {
				t.push(frame{at: o.header.Payload(), plan: typ.plan, left: ownsObject})
			} else {
				t.release(h)
			}
		} else if f.left > 0 {
			f.at, f.next, f.left = unsafe.Add(f.at, f.plan.Size), 0, f.left-1 // SAFETY: left counts the values that follow
		} else if at, isObject := f.at, f.left == ownsObject; !isObject {
			t.pop()
		} else {
			t.pop()
			header := (*heap.Header)(unsafe.Add(at, -int(heap.HeaderSize))) // SAFETY: at is a payload
			id := atomic.LoadUint64(&header.ID)
			o := instance{header, heap.Handle(id &^ heap.Tags), id & heap.Tags}
			if typ := typeAt(o.id); o.isAlone() {
				o.bury(typ)
				t.freed.Add(&typ.class, o.id)
			} else {
				t.failed(o.finish(typ))
			}
		}
	}
	t.freed.Flush()
}

const fieldRelease = "Release of a field"

func (t *teardown) release(h heap.Handle) {
	if o := find(h); o.tags == 0 {
		if w := o.word(); w < deinitingBit && o.swap(w, w|deinitingBit) {
			t.enter(o) // the usual case: the field was the only owner
			return
		}
	}
	if o, last, err := releaseStrong(h, 0); err != nil {
		t.failed(fault(fieldRelease, h, err))
	} else if last {
		t.enter(o)
	} else if t.group != nil {
		t.group.noteSurvivor(o.id)
	}
}

// destroy empties the value at one step. SAFETY: see drain.
func (t *teardown) destroy(s *witness.Step, at unsafe.Pointer) {
	switch s.Kind {
	case witness.Atomic:
		if slot := (*Atomic)(at); !slot.IsZero() {
			t.release(slot.Swap(Strong{}).strong)
		}
	case witness.Weak:
		t.failed(releaseWeak(fieldRelease, (*Weak)(at).Take().weak))
	case witness.Unowned:
		t.failed(releaseUnowned(fieldRelease, (*Unowned)(at).Take().unowned))
	case witness.Array:
		t.pushValues(at, s.Elem, s.Length)
	case witness.Slice:
		elems := *(*witness.SliceHeader)(at)
		*(*witness.SliceHeader)(at) = witness.SliceHeader{}
		t.pushValues(elems.Data, s.Elem, elems.Len)
	case witness.Map:
		m := reflect.NewAt(s.GoType, at).Elem()
		values := witness.MapValues(m)
		m.Clear()
		m.SetZero()
		t.pushValues(values.UnsafePointer(), s.Elem, values.Len())
	case witness.Variant:
		if held, at := heldBy(s, at); held != nil {
			t.pushValues(at, held.plan, 1)
		}
	}
}

func (t *teardown) pushValues(first unsafe.Pointer, p *witness.Plan, n int) {
	if n > 0 && len(p.Steps) > 0 {
		t.push(frame{at: first, plan: p, left: n - 1})
	}
}

// failed keeps a fault, if there is one, for the end of the teardown.
func (t *teardown) failed(f *lifecycle.Fault) {
	switch {
	case f == nil:
	case t.collect:
		t.errs = append(t.errs, f)
	case t.fault == nil:
		t.fault = f
	default:
		report(f)
	}
}

// Destroy releases the references in the n values of type t that start at p, first
// to last, and leaves those references zero. Deinit belongs to objects, so the
// values' own is not called.
func (t *Type) Destroy(p unsafe.Pointer, n int) {
	if len(t.plan.Steps) > 0 {
		var work teardown
		work.pushValues(p, t.plan, n)
		work.run(instance{})
	}
}
