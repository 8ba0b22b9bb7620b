package object

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/osmem"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/internal/typemap"
	"github.com/swiftarc/swiftarc/internal/witness"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Type is the runtime's metadata for one Go type, with its value witnesses:
// [Type.Size], [Type.Copy], [Type.Destroy] and [Type.Trace]. There is one Type for
// each Go type, so they compare as pointers.
//
// A value owns the references in its fields, nested structs, arrays, slices (up to
// their length) and maps. Pointers, interfaces, channels and funcs are not
// followed, and neither is a field with the tag arc:"-".
type Type struct {
	class      heap.Class // first: see typeAt
	plan       *witness.Plan
	deinit     func(unsafe.Pointer) error
	zero       func(unsafe.Pointer) // zeroes any payload
	plainBytes uintptr              // the size of a small payload that has no Go pointers, or else 0
	selves     []uintptr            // offsets of the refs.Self values to fill in
	unfit      string               // why it cannot be an object's type, if so
	// isInert is set if the type has no Deinit and holds no references.
	isInert bool
	// isLeaf is set if it holds no references, and has no executor.
	isLeaf bool
	// isBranch is set if it has no Deinit, and its only references are the Strong fields
	// at the offsets in branches.
	isBranch bool
	branches []uintptr

	isolation  *isolation // set if it has a DeinitExecutor method
	name       string
	goType     reflect.Type
	bases      []reflect.Type // itself, the struct that it embeds first, and so on
	uncopyable string         // why it cannot be copied, if so
	shape      seam.Shape
	move       func(dst, src unsafe.Pointer, n int)
}

var types typemap.Map[Type]

// TypeOf returns the metadata for T. Any T has some, even one that [New] refuses.
func TypeOf[T any]() *Type {
	if t := types.Load(typemap.KeyOf[T]()); t != nil {
		return t
	}
	return register[T]()
}

// largePayload is the size from which freeing an object returns pages to the system.
const largePayload = 64 << 10

// SAFETY: for the casts in register, the functions are only given addresses of T values.
func register[T any]() *Type {
	goType := reflect.TypeFor[T]()
	knownAs := goType
	if mark.Has[mark.Disguised](goType) {
		knownAs = goType.Field(0).Type
	}
	t := &Type{
		plan:       witness.PlanFor(goType),
		deinit:     witness.DeinitOf[T](),
		name:       importPath.ReplaceAllString(knownAs.String(), ""),
		goType:     goType,
		bases:      slices.Collect(mark.Bases(goType)),
		unfit:      witness.CheckDeinit(goType),
		uncopyable: witness.CheckCopy(goType),
		zero:       func(p unsafe.Pointer) { var zero T; *(*T)(p) = zero },
		move: func(dst, src unsafe.Pointer, n int) {
			copy(unsafe.Slice((*T)(dst), n), unsafe.Slice((*T)(src), n))
		},
	}
	heap.InitClass[T](&t.class)
	t.class.Owner = t
	track.Enlist(&t.class, t.name, knownAs)
	if t.Size() >= largePayload {
		t.zero = t.eraseLarge
	} else if t.Size() <= 64 && !t.plan.GoPointers {
		t.plainBytes = t.class.Stride() - heap.HeaderSize
	}
	t.findSelves(goType, 0)
	findIsolation[T](t)
	t.class.SetDetour(heap.Unfit, t.unfit != "")
	t.class.SetDetour(heap.HasSelf, len(t.selves) > 0)
	t.isLeaf = t.IsTrivial() && t.isolation == nil
	t.isInert = t.isLeaf && t.deinit == nil
	t.isBranch = t.deinit == nil
	for _, s := range t.plan.Steps {
		t.isBranch, t.branches = t.isBranch && s.Kind == witness.Strong, append(t.branches, s.Offset)
	}
	t.shape.HasDeinit, t.shape.HasExecutor = t.deinit != nil, t.isolation != nil
	addToShape(t.plan, &t.shape, 0)
	return types.LoadOrStore(typemap.KeyOf[T](), t)
}

// importPath matches what reflect puts before a package's name in type arguments.
var importPath = regexp.MustCompile(`[\w.~%-]+(/[\w.~%-]+)*/|·\d+`)

// findSelves lists the refs.Self values in a struct at some offset, and in those it embeds.
func (t *Type) findSelves(in reflect.Type, offset uintptr) {
	if in.Kind() != reflect.Struct {
		return
	}
	for field := range in.Fields() {
		if !mark.Has[mark.Self](field.Type) {
			if field.Anonymous {
				t.findSelves(field.Type, offset+field.Offset)
			}
		} else if want := mark.Pointee(field.Type); slices.Contains(t.bases, want) {
			t.selves = append(t.selves, offset+field.Offset)
		} else if t.unfit == "" {
			t.unfit = fmt.Sprintf("it embeds a Self for %s, which is neither its own type nor a base that it embeds first", want)
		}
	}
}

// erasePlain zeroes a payload with no call, if it is small and has no Go pointers. If not,
// the caller must call t.zero.
func (t *Type) erasePlain(p unsafe.Pointer) (done bool) {
	size := t.plainBytes
	if size == 0 {
		return false
	}
	// SAFETY: a cell is a whole number of words, and has no pointers.
	*(*uint64)(p), *(*uint64)(unsafe.Add(p, size-8)) = 0, 0
	for size > 16 {
		size -= 8
		*(*uint64)(unsafe.Add(p, size-8)) = 0
	}
	return true
}

// erasePointers clears a payload's Go pointers, so that a zombie keeps nothing else in memory.
func (t *Type) erasePointers(p unsafe.Pointer) {
	if t.Size() < largePayload {
		t.zero(p)
	} else {
		erasePointers(t.goType, p)
	}
}

func erasePointers(t reflect.Type, p unsafe.Pointer) {
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			if witness.HoldsGoPointers(field.Type) {
				erasePointers(field.Type, unsafe.Add(p, field.Offset)) // SAFETY: p is the address of a t
			}
		}
	} else {
		reflect.NewAt(t, p).Elem().SetZero()
	}
}

func (t *Type) eraseLarge(p unsafe.Pointer) {
	if t.plan.GoPointers {
		erasePointers(t.goType, p)
	}
	// SAFETY: p is a payload of that size, and its pointers have been cleared in the
	// way that Go's collector requires.
	osmem.Zero(unsafe.Slice((*byte)(p), t.Size()))
}

// String returns the type's name, such as "main.Conn".
func (t *Type) String() string { return t.name }

// GoType returns the Go type.
func (t *Type) GoType() reflect.Type { return t.goType }

// Size returns the size of a value in bytes.
func (t *Type) Size() int { return int(t.plan.Size) }

// InstanceSize returns the size of an object in bytes, header included.
func (t *Type) InstanceSize() int { return int(t.class.Stride()) }

// IsKindOf reports whether t is base, or is a struct that embeds it first, directly
// or through other structs that do.
func (t *Type) IsKindOf(base *Type) bool { return t == base || slices.Contains(t.bases, base.goType) }

// IsTrivial reports whether values hold no references, so that assignment copies
// them and destroying them does nothing.
func (t *Type) IsTrivial() bool { return len(t.plan.Steps) == 0 }

// HoldsGoPointers reports whether Go's collector must see a value of the type.
func (t *Type) HoldsGoPointers() bool { return t.plan.GoPointers }

// HoldsWeak reports whether a value has a weak reference in its own bytes.
func (t *Type) HoldsWeak() bool { return holdsWeak(t.plan) }

func holdsWeak(p *witness.Plan) bool {
	return slices.ContainsFunc(p.Steps, func(s witness.Step) bool {
		return s.Kind == witness.Weak || s.Kind == witness.Array && holdsWeak(s.Elem)
	})
}

// CheckCopy returns the fault that [Type.Copy] would raise for any value, or nil.
func (t *Type) CheckCopy() error {
	if t.uncopyable == "" {
		return nil
	}
	return t.fault("Copy", lifecycle.ErrNotCopyable, t.uncopyable)
}

// Recycle lets new objects of the type reuse the storage of dead ones. It weakens
// the safety promises, as refs.Recycle explains, and cannot be undone.
func (t *Type) Recycle() { t.class.AllowRecycling() }

// heldBy returns the type of the value that a variant has now, and its address. See mark.Memory.
func heldBy(variant *witness.Step, at unsafe.Pointer) (*Type, unsafe.Pointer) {
	m := mark.Memory{At: at}
	if indirect, ok := variant.Mark.(mark.Indirect); ok {
		at = indirect.Locate(m)
	}
	return variant.Mark.(interface{ Holds(mark.Memory) *Type }).Holds(m), at
}
