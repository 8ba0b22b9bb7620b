package object

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track"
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

	at *track.Stack // once a tracked field has needed it; the user's calls are the same for all
}

// tearDown destroys an object whose last strong reference has been released. If
// collect is set it returns what goes wrong; if not, it reports errors and panics
// with faults.
func (o instance) tearDown(collect bool) error {
	typ := typeOf(o.id)
	if !typ.isLeaf {
		t := teardown{collect: collect}
		return t.run(o)
	}
	// A type that holds no references needs no stack.
	if o.isNoted() {
		o.startDeinit(lifecycle.LastStrongReleased, nil)
	}
	var err error
	if !typ.isInert {
		err = o.deinitLeaf(typ, collect)
	}
	switch escaped := o.finishDeinit(typ); {
	case escaped != nil && !collect:
		panic(escaped)
	case escaped != nil:
		return errors.Join(err, escaped)
	case err != nil:
		return errors.Join(err)
	}
	return nil
}

// deinitLeaf runs the Deinit of an object that holds no references. If a panic or
// runtime.Goexit leaves it, the object is finished on the way.
func (o instance) deinitLeaf(typ *Type, collect bool) error {
	unfinished := o.header
	defer func() {
		if unfinished != nil {
			finishLeaving(unfinished)
		}
	}()
	err := typ.deinit(o.header.Payload())
	if err != nil {
		if err = ownerOf(unfinished.Payload()).deinitFailed(err); !collect {
			report(err)
			err = nil
		}
	}
	unfinished = nil
	return err
}

func finishLeaving(header *heap.Header) {
	o := ownerOf(header.Payload())
	if escaped := o.finishDeinit(typeOf(o.id)); escaped != nil {
		report(escaped)
	}
}

func (o instance) deinitFailed(err error) error {
	return fmt.Errorf("swiftarc: Deinit of %s %s: %w", typeOf(o.id).name, lifecycle.ID(o.id), err)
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
	typ := typeOf(o.id)
	t.push(frame{at: o.header.Payload(), plan: typ.plan, left: ownsObject})
	o.startDeinit(lifecycle.LastStrongReleased, nil)
	if typ.deinit != nil {
		t.deinit(o, typ)
	}
}

func (t *teardown) deinit(o instance, typ *Type) {
	if err := typ.deinit(o.header.Payload()); err == nil {
		return
	} else if typ.isolation != nil {
		t.deinitIsolated(o, typ.isolation) // the real Deinit has not run: see errIsolated
	} else {
		t.deinitReturned(o, err)
	}
}

// deinitReturned keeps or reports the error of a Deinit, if there is one.
func (t *teardown) deinitReturned(o instance, err error) {
	if err != nil && t.collect {
		t.errs = append(t.errs, o.deinitFailed(err))
	} else if err != nil {
		report(o.deinitFailed(err))
	}
}

// drain works until the stack is empty. Each turn releases the top value's next field, or
// else moves to the next element, or else finishes the object that the value is the payload of.
func (t *teardown) drain() {
	for t.depth > 0 || t.group != nil && t.group.advance(t) {
		switch f := t.top(); {
		case f.next < len(f.plan.Steps):
			// SAFETY: here and in destroy, f.at is a value of the plan's type, so there
			// is a value of the step's type at its offset.
			s := &f.plan.Steps[f.next]
			f.next++
			if at := unsafe.Add(f.at, s.Offset); s.Kind != witness.Strong {
				t.destroy(s, at)
			} else if field := (*heap.Handle)(at); *field != 0 && !t.dismantle(field, t.depth) && *field != 0 {
				t.release((*Strong)(at).Take().strong)
			}
		case f.left > 0:
			f.at, f.next, f.left = unsafe.Add(f.at, f.plan.Size), 0, f.left-1 // SAFETY: left counts the values that follow
		case f.left == ownsObject:
			o := ownerOf(f.at)
			t.pop()
			t.failed(o.finishDeinit(typeOf(o.id)))
		default:
			t.pop()
		}
	}
	t.freed.Flush()
}

// ownerOf returns the object that has a payload.
func ownerOf(payload unsafe.Pointer) instance {
	header := (*heap.Header)(unsafe.Add(payload, -int(heap.HeaderSize))) // SAFETY: a header precedes each payload
	id := step.Load(&header.ID)
	return instance{header, heap.Handle(id &^ heap.Tags), id & heap.Tags}
}

// dismantle is a shortcut for trees and lists. It frees an object that only one field
// holds, and what that holds in the same way, as long as no Deinit has to run.
//
// It recurses only as deep as the stack has room above depth. If it cannot finish, it
// returns false and leaves a frame for each object that it has claimed, for drain to go on.
func (t *teardown) dismantle(field *heap.Handle, depth int) (finished bool) {
	o := expect(*field, 0)
	if t.depth = depth; depth == len(t.near) || step.Load(&o.header.ID) != uint64(o.id) {
		return false
	}
	typ := typeOf(o.id)
	if !typ.isBranch || Word(step.Load(&o.header.Word)) != freshWord {
		return false
	}
	if !o.claim(freshWord, 0) {
		return false
	}
	*field = 0
	for i, offset := range typ.branches {
		// SAFETY: branches has the offsets of the Strong fields of the object's type.
		if child := (*heap.Handle)(unsafe.Add(o.header.Payload(), offset)); *child != 0 && !t.dismantle(child, depth+1) {
			t.near[depth] = frame{at: o.header.Payload(), plan: typ.plan, next: i, left: ownsObject}
			return false
		}
	}
	if t.depth = depth; !o.isAlone() {
		t.near[depth], t.depth = frame{at: o.header.Payload(), plan: typ.plan, left: ownsObject}, depth+1
		return false
	}
	// The rest is dieUnseen, with the cells given back in batches.
	heap.Publish(&o.header.ID, uint64(o.id)|heap.Gone)
	if !typ.erasePlain(o.header.Payload()) || typ.class.Detours()&heap.Annexed != 0 {
		o.vacate(typ)
	}
	if !t.freed.Add(&typ.class, o.id) {
		t.freed.Restart(&typ.class, o.id)
	}
	return true
}

const fieldRelease = "Release of a field"

func (t *teardown) release(h heap.Handle) {
	if o := expect(h, 0); o.isAsExpected() && o.word() == freshWord && o.claim(freshWord, 0) {
		t.enter(o) // the usual case: the field was the only owner
	} else if o, ok := t.claimTracked(h); ok {
		t.enter(o)
	} else if o, last, err := releaseStrong(h, 0); err != nil {
		t.failed(releaseFault(fieldRelease, h, err))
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
		if slot := (*Atomic)(at); slot.peek() != 0 {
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
