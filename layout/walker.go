package layout

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The kinds of [Error], for [errors.Is].
var (
	ErrRecursive = errors.New("type contains itself")
	ErrOverflow  = errors.New("size overflows Int")
	ErrInvalid   = errors.New("invalid type")
	ErrLimit     = errors.New("limit exceeded")
)

// An Error says what is wrong with a description, and where.
type Error struct {
	Path   string // from the type asked about to the fault, as in "Tree.root.some.left"
	Kind   error  // ErrRecursive, ErrOverflow, ErrInvalid or ErrLimit
	Detail string
}

func (e *Error) Error() string { return fmt.Sprintf("layout: %s: %v: %s", e.Path, e.Kind, e.Detail) }

// Unwrap returns e.Kind.
func (e *Error) Unwrap() error { return e.Kind }

// maxDepth bounds the recursion into types stored in place.
const maxDepth = 1000

// A walker measures each type of a description once, and knows where it is.
type walker struct {
	at      *step
	depth   int
	shapes  map[Type]*shape // nil while the type is being measured
	objects map[*Class]*shape
	pending []deferred
}

// A step is the last part of a path. Paths share their beginnings.
type step struct {
	parent *step
	text   string
}

func (s *step) String() string {
	var parts []string
	for ; s != nil; s = s.parent {
		parts = append(parts, s.text)
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

// A deferred check is of a type behind a reference. Its size does not matter to
// the referrer, and it may contain the referrer, but it must be possible.
type deferred struct {
	at    *step
	check measurer
}

type measurer func() (*shape, error)

func newWalker(root string) *walker {
	return &walker{at: &step{text: root}, shapes: map[Type]*shape{}, objects: map[*Class]*shape{}}
}

// finish runs m, and then every check that it put off.
func (w *walker) finish(m measurer) (*shape, error) {
	s, err := m()
	for i := 0; err == nil && i < len(w.pending); i++ {
		w.at = w.pending[i].at
		_, err = w.pending[i].check()
	}
	return s, err
}

// within runs m one step further along the path.
func (w *walker) within(text string, m measurer) (*shape, error) {
	if w.depth == maxDepth {
		return nil, w.fail(ErrLimit, "types are nested more than %d deep", maxDepth)
	}
	w.at, w.depth = &step{w.at, text}, w.depth+1
	defer func() { w.at, w.depth = w.at.parent, w.depth-1 }()
	return m()
}

// later is within for a type behind a reference.
func (w *walker) later(text string, m measurer) {
	w.pending = append(w.pending, deferred{&step{w.at, text}, m})
}

// stored measures the type of a stored property.
func (w *walker) stored(t Type) (*shape, error) {
	if isNil(t) {
		return nil, w.fail(ErrInvalid, "the type is nil")
	}
	if s, seen := w.shapes[t]; s != nil {
		return s, nil
	} else if seen {
		return nil, w.fail(ErrRecursive, "%s would have no end; put it behind a class, an array or an indirect case", t)
	}
	w.shapes[t] = nil
	s, err := t.measure(w)
	w.shapes[t] = s
	return s, err
}

// value measures a type anywhere else, where Swift allows no weak or unowned.
func (w *walker) value(t Type) (*shape, error) {
	if _, ok := t.(*reference); ok {
		return nil, w.fail(ErrInvalid, "%s can only be a field of a struct or class", t)
	}
	return w.stored(t)
}

func (w *walker) fail(kind error, format string, args ...any) error {
	return &Error{Path: w.at.String(), Kind: kind, Detail: fmt.Sprintf(format, args...)}
}

// extend returns the end of size bytes placed at offset.
func (w *walker) extend(offset, size int) (int, error) {
	if size > maxSize-offset {
		return 0, w.fail(ErrOverflow, "%d bytes do not fit after offset %d", size, offset)
	}
	return offset + size, nil
}
