package object

import (
	"cmp"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// maxNesting is how deep slices and maps may nest inside one value for it to be
// copied or traced. Only a value that contains itself is likely to get there.
const maxNesting = 10_000

func tooDeep(op string, s *witness.Step) *lifecycle.Fault {
	return lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: op, Type: s.GoType.String(),
		Detail: fmt.Sprintf("it nests more than %d deep, or contains itself", maxNesting)})
}

// Copy overwrites the n values of type t at dst with copies of those at src. It
// retains the references in them, and clones the slices and maps that hold
// references. Whatever dst held is not released. dst may be src, to make a value
// that was copied by assignment independent.
//
// It faults for a type that [Type.CheckCopy] refuses. After any other fault, such
// as a stale reference in src, dst holds no references and no count has changed.
func (t *Type) Copy(dst, src unsafe.Pointer, n int) {
	if t.uncopyable != "" {
		panic(t.CheckCopy())
	}
	if dst != src {
		t.move(dst, src, n)
	}
	var c copier
	c.values(dst, t.plan, n, 0)
	if c.fault != nil {
		t.Destroy(dst, n)
		panic(c.fault)
	}
}

// A copier turns a bitwise copy into an independent value. After a fault it empties
// the references that it has not retained, so the result can always be destroyed.
type copier struct{ fault *lifecycle.Fault }

// SAFETY: throughout, first is the address of n values of the plan's type, so there
// is a value of each step's type at its offset.
func (c *copier) values(first unsafe.Pointer, p *witness.Plan, n, depth int) {
	if len(p.Steps) == 0 {
		return
	}
	for i := range n {
		value := unsafe.Add(first, uintptr(i)*p.Size)
		for j := range p.Steps {
			c.step(&p.Steps[j], unsafe.Add(value, p.Steps[j].Offset), depth)
		}
	}
}

func (c *copier) step(s *witness.Step, at unsafe.Pointer, depth int) {
	switch s.Kind {
	case witness.Strong, witness.Weak, witness.Unowned:
		if h := (*heap.Handle)(at); *h != 0 {
			*h = c.retain(s.Kind, *h)
		}
	case witness.Self:
		*(*heap.Handle)(at) = 0 // the copy is not that object
	case witness.Array:
		c.values(at, s.Elem, s.Length, depth)
	case witness.Variant:
		if indirect, ok := s.Mark.(mark.Indirect); ok {
			c.fault = cmp.Or(c.fault, indirect.Detach(mark.Memory{At: at}))
		}
		if held, at := heldBy(s, at); held != nil {
			c.values(at, held.plan, 1, depth)
		}
	case witness.Slice, witness.Map:
		v := reflect.NewAt(s.GoType, at).Elem()
		if depth == maxNesting && c.fault == nil {
			c.fault = tooDeep("Copy", s)
		}
		if v.IsNil() || c.fault != nil {
			v.SetZero()
		} else if s.Kind == witness.Slice {
			v.Set(c.cloneSlice(v, s.Elem, depth+1))
		} else {
			v.Set(c.cloneMap(v, s.Elem, depth+1))
		}
	}
}

func (c *copier) retain(kind witness.Kind, h heap.Handle) heap.Handle {
	if c.fault != nil {
		return 0
	}
	var err error
	var ref lifecycle.RefKind
	o := open(h)
	switch kind {
	case witness.Strong:
		ref, err = lifecycle.Strong, o.retain()
	case witness.Unowned:
		ref, err = lifecycle.Unowned, o.retainUnowned(1)
	case witness.Weak:
		if ref, err = lifecycle.Weak, lifecycle.ErrStale; !o.findTable().isFree() {
			err = o.retainWeak(1)
		}
	}
	if err == nil {
		return o.issue(ref)
	}
	if kind == witness.Strong {
		c.fault = strongFault("Copy", h, err)
	} else if err != lifecycle.ErrNotLive { // which only makes a weak copy zero
		c.fault = fault("Copy", h, err)
	}
	return 0
}

func (c *copier) cloneSlice(v reflect.Value, elem *witness.Plan, depth int) reflect.Value {
	clone := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
	reflect.Copy(clone, v)
	c.values(clone.UnsafePointer(), elem, clone.Len(), depth)
	return clone
}

func (c *copier) cloneMap(v reflect.Value, elem *witness.Plan, depth int) reflect.Value {
	clone := reflect.MakeMapWithSize(v.Type(), v.Len())
	value := reflect.New(v.Type().Elem())
	for entries := v.MapRange(); entries.Next(); {
		value.Elem().SetIterValue(entries)
		c.values(value.UnsafePointer(), elem, 1, depth)
		clone.SetMapIndex(entries.Key(), value.Elem())
	}
	return clone
}
