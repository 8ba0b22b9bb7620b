package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// An atom is a *ref, a *loan, a *truth, a *closure, or nil for what is not known.
type atom any

// A value has one atom for each owning part of its type, or one if it has none.
type value []atom

type status uint8

const (
	untracked status = iota
	zero             // refers to nothing
	owned            // must be released or moved
	passed           // a parameter: the summary says whether the caller still owns it
	lent             // belongs to a field, an element or a global
	holder           // a local Go collection, which owns only what its members own
	released
	moved
	promised // a func literal or a loop over a collection gives it up, at a time unknown
)

// An event is one end of a report.
type event struct {
	pos  token.Pos
	verb string // "released", "stored", "consumed by New"
}

type ref struct {
	model.Part
	status status
	object *object

	origin ast.Expr // what made or lent it; nil for a parameter
	result int      // which of the origin's values it is
	end    event    // what gave it up, or emptied its variable
	read   ast.Expr // where it was last read from a variable
	moved  ast.Expr // where it was read to be given up

	// The variable that held it last, and how that was spelled.
	variable  *types.Var
	name      string
	displaced token.Pos // where that variable was given something else

	parked  *types.Var // the field that it was left in, which no teardown releases
	keepers []*ref     // what keeps the objects that it was moved into
	exposed bool       // see [machine.expose]
	wrapped bool       // it was put in a struct literal

	listed   bool       // it was put in a Go collection
	list     *types.Var // which this variable held
	members  []*ref     // of a collection
	wasEmpty bool       // of a local collection, when it was given up
	tapped   event      // of a collection: an element was given up through a copy

	// Of a ref that is lent.
	lenders []*ref
	from    *slot
	asOf    int  // the changes of from when it was read
	byHand  bool // the function goes on to overwrite or remove the original
	cut     bool // it is only some of the elements of the original

	// Of a parameter.
	entry    int // its place among the machine's inputs, from 1
	input    int // its index, from 1
	into     int // the index, from 1, of the input that it was stored in
	returned bool

	guard     *truth // until decided, it says whether the ref is zero
	nonzero   bool
	used      bool  // it was read through
	needed    bool  // and zero would not have done
	changed   event // a parameter with value semantics was written to
	unsure    bool  // a leak is tentative
	inMessage bool  // it is a field of a received struct, and unsure only until it is needed
	excused   bool  // a callee may have consumed it
	watched   bool  // the machine lists it as owned
}

// An object is the identity that references share.
type object struct {
	refs     []*ref
	payload  *loan
	captures []*object // of a closure: those that it holds strongly
	bound    token.Pos // where the closure was made
	input    int       // the index, from 1, of the input that refers or points to it
	pinned   bool      // a retired deferred call holds it until the function returns
}

type loan struct {
	place
	origin ast.Expr
	isNew  bool // it points to a whole value that this function made
}

// borrowed returns the lenders of l, and of the pointers in a new value that it points to.
func (l *loan) borrowed() []*ref {
	lenders := l.lenders
	for _, s := range l.slots {
		if inner, ok := s.atom.(*loan); ok && l.isNew && s.home == local {
			lenders = slices.Concat(lenders, inner.lenders)
		}
	}
	return lenders
}

type truth struct {
	known, value bool
	observed     bool       // it was handed to a function, which may have tested it
	zeroes       [2][]*ref  // the refs that are zero if it is false, and if it is true
	fills        []*ref     // the copies whose originals are full if it is false
	lookup       *types.Var // the map that lacks a key if it is false
}

type closure struct {
	lit      *ast.FuncLit
	captured []*variable
	method   *call // instead of lit
	running  bool
	escaped  bool
	optional bool // it may never be called
}

func known(b bool) *truth { return &truth{known: true, value: b} }

// assume decides t, and with it the refs that it guards.
func (t *truth) assume(b bool) {
	if t.known {
		return
	}
	t.known, t.value = true, b
	for _, r := range t.zeroes[index(b)] {
		if r.isCurrent() {
			r.from.state = empty
		}
		if r.status == owned || r.status == passed || r.status == lent {
			r.status = zero
		}
	}
	for _, r := range t.fills {
		if !b && r.isCurrent() {
			r.from.state, r.from.filled = full, event{r.origin.Pos(), "found to be full"}
		}
	}
}

// guards records that r is zero if t turns out to be b.
func (t *truth) guards(r *ref, b bool) {
	t.zeroes[index(b)] = append(t.zeroes[index(b)], r)
	r.guard = t
}

func index(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (v value) refs() (refs []*ref) {
	for _, a := range v {
		if r, ok := a.(*ref); ok {
			refs = append(refs, r)
		}
	}
	return refs
}

// identity returns the object that r refers to.
func (r *ref) identity() *object {
	if r.object == nil {
		r.refer(&object{})
	}
	return r.object
}

func (r *ref) refer(o *object) {
	r.object = o
	o.refs = append(o.refs, r)
}

// isCurrent reports whether r is a copy of what a shared slot still holds.
func (r *ref) isCurrent() bool { return r.status == lent && r.from != nil && r.from.changes == r.asOf }

// isGivenUp reports whether r was released or moved under some name.
func (r *ref) isGivenUp() bool { return r.status == released || r.status == moved }

// isHeld reports whether a strong reference may still keep o alive.
func (o *object) isHeld() bool {
	return o != nil && (o.pinned || slices.ContainsFunc(o.refs, func(r *ref) bool {
		return r.status != released && r.status != zero && model.IsStrong(r.Type)
	}))
}

// expired returns a lender whose release has ended a borrow, or nil.
func expired(lenders []*ref) *ref {
	for _, r := range lenders {
		if r.status == released && r.Kind != model.Closer && !r.object.isHeld() {
			return r
		}
		if r.status == lent {
			if gone := r.expiredLender(); gone != nil {
				return gone
			}
		}
	}
	return nil
}

// expiredLender is expired for a lent ref, whose object may have other owners.
func (r *ref) expiredLender() *ref {
	if r.object != nil && (r.object.pinned || slices.ContainsFunc(r.object.refs, func(other *ref) bool {
		return other.status == owned || other.status == passed || other.status == moved
	})) {
		return nil
	}
	return expired(r.lenders)
}

// label names r in a report.
func (r *ref) label() string {
	switch {
	case r.name != "":
		return r.name
	case r.origin == nil:
		return "a reference"
	}
	if lit, ok := r.origin.(*ast.CompositeLit); ok && lit.Type != nil {
		return "the new " + brief(lit.Type)
	} else if ok {
		return "the new element"
	}
	if _, ok := r.origin.(*ast.CallExpr); ok {
		return "the result of " + brief(r.origin)
	}
	return brief(r.origin)
}
