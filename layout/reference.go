package layout

// Weak describes a field declared `weak var f: T?`. The target is a [Class] or
// a [ClassExistential]; the Optional around it may be left out.
func Weak(target Type) Type {
	if _, ok := target.(*optional); !ok {
		target = Optional(target)
	}
	return newReference(weak, target)
}

// Unowned describes a field declared `unowned`. The target is a [Class], a
// [ClassExistential], or an [Optional] of either.
func Unowned(target Type) Type { return newReference(unowned, target) }

// UnownedUnsafe is like [Unowned] for `unowned(unsafe)`, which counts nothing.
func UnownedUnsafe(target Type) Type { return newReference(unownedUnsafe, target) }

type ownership string

const (
	weak          ownership = "weak"
	unowned       ownership = "unowned"
	unownedUnsafe ownership = "unowned(unsafe)"
)

// A reference is a field that does not keep its target alive.
type reference struct {
	name      string
	ownership ownership
	target    Type
}

func newReference(o ownership, target Type) *reference {
	return &reference{clip(string(o) + " " + spell(target)), o, target}
}

func (t *reference) String() string { return t.name }

func (t *reference) measure(w *walker) (*shape, error) {
	object := t.target
	wrapper, isOptional := object.(*optional)
	if isOptional {
		object = wrapper.wrapped
	}
	switch object.(type) {
	case *Class, *classExistential:
	default:
		return nil, w.fail(ErrInvalid, "%s needs a class or a class-bound existential, not %s", t.ownership, spell(object))
	}
	strong, err := w.value(object)
	if err != nil {
		return nil, err
	}

	s := *strong
	s.pod = t.ownership == unownedUnsafe
	switch {
	case t.ownership == weak:
		// Only the runtime may read or move the reference, so none of it is on
		// offer. The spare bits of a witness table beside it are.
		s.extraInhabitants, s.spare = 0, nil
		if s.size > wordSize {
			s.extraInhabitants, s.niche.oddTable = maxExtraInhabitants, true
		}
		s.takable, s.loadable = false, false
	case isOptional:
		s.extraInhabitants--
		// Compiled code passes over nil, which is 0. Swift 6.0.3's value witnesses do not.
		s.niche.first++
	}
	return &s, nil
}
