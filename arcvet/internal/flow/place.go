package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A home says who else can reach a slot.
type home uint8

const (
	local    home = iota // nobody
	shared               // any callee: what it holds is forgotten at each call
	volatile             // code that the machine does not see: nothing is ever known
)

type slot struct {
	atom  atom
	home  home
	epoch int // of a shared slot: when atom was true

	use        model.Use // what has been done to a shared slot, for the summary
	changes    int       // how often something has been
	captured   bool      // it is a variable of the enclosing function
	anyElement bool      // it is an element at an index that is not a constant
	promised   bool      // a func literal will empty it
	refilled   bool      // a func literal may store to it at any time
	outdated   event     // its value was changed under another name
	closed     event     // a teardown emptied it

	// Of a shared slot. An element has the key, field and entry of its collection.
	key       *types.Var // the field or variable that it is
	field     *types.Var // the key, if that is a field
	path      string     // to the field, from the struct that a pointer led to
	entry     int        // the input that it is, from 1
	isElement bool
	state     state
	filled    event     // what showed it to be full
	emptied   token.Pos // where this path gave up what it held

	released   token.Pos // where Release or Set last emptied it
	releasedAs int       // its changes then
}

type place struct {
	typ       types.Type
	slots     []*slot // none if the type owns nothing, unless it is a whole variable
	lenders   []*ref  // what keeps the memory good
	owner     *object // the object that the memory is part of, if it is one
	counted   bool    // the runtime releases what is stored here
	hasDeinit bool    // see [hasOwnDeinit]

	variable *types.Var // the local variable that it is part of

	collection *ref // that it is an element of
	duty       *ref // to tear down the struct that it is part of
}

type variable struct {
	object *types.Var
	place
}

func (m *machine) newPlace(t types.Type, h home) place {
	p := place{typ: t}
	for _, part := range m.shapes.Parts(t) {
		p.slots = append(p.slots, &slot{home: h, key: part.Field, field: part.Field, path: part.Path})
	}
	return p
}

// sharedVariable returns the place of a global or a captured variable.
func (m *machine) sharedVariable(object *types.Var) place {
	p := m.newPlace(object.Type(), shared)
	for _, s := range p.slots {
		s.key = cmp.Or(s.key, object)
	}
	return p
}

// temporary returns a place that holds v.
func (m *machine) temporary(t types.Type, v value) place {
	p := place{typ: t}
	for _, a := range v {
		p.slots = append(p.slots, &slot{atom: a})
	}
	return p
}

// declare makes a variable in the innermost scope.
func (m *machine) declare(object *types.Var) *variable {
	v := &variable{object, m.temporary(object.Type(), m.unknown(object.Type()))}
	v.variable = object
	m.frame.variables = append(m.frame.variables, v)
	return v
}

func (m *machine) lookup(object *types.Var) *variable {
	for _, v := range slices.Backward(m.frame.variables) {
		if v.object == object {
			return v
		}
	}
	for _, v := range m.globals {
		if v.object == object {
			return v
		}
	}
	v := &variable{object, m.sharedVariable(object)}
	m.globals = append(m.globals, v)
	return v
}

// place evaluates e as far as its address, or to a temporary if it has none.
func (m *machine) place(e ast.Expr) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if object, ok := m.info.ObjectOf(e).(*types.Var); ok {
			return m.lookup(object).place
		}
	case *ast.SelectorExpr:
		selection := m.info.Selections[e]
		if selection == nil {
			return m.place(e.Sel)
		}
		if selection.Kind() == types.FieldVal {
			return m.descend(m.place(e.X), selection.Index(), e.X)
		}
	case *ast.StarExpr:
		return m.target(m.eval(e.X), m.info.TypeOf(e))
	case *ast.IndexExpr:
		if _, isFunc := m.info.TypeOf(e.X).Underlying().(*types.Signature); !isFunc {
			p := m.element(m.place(e.X), e.X, valueType(m.info.TypeOf(e)))
			m.because("it is the key of a map", "use its ID as the key", func() { m.escape(m.eval(e.Index)) })
			for _, s := range p.slots {
				s.anyElement = m.info.Types[e.Index].Value == nil
			}
			return p
		}
	}
	return m.temporary(m.info.TypeOf(e), m.eval(e))
}

// descend follows a path of fields from p, which is spelled e.
func (m *machine) descend(p place, fields []int, e ast.Expr) place {
	for _, i := range fields {
		p = m.indirect(p, e)
		st := p.typ.Underlying().(*types.Struct)
		if start, end := m.shapes.Field(st, i); model.IsHandle(p.typ) || end > len(p.slots) {
			m.abandon(p) // only the library's own tests can name a handle's fields
			p = m.newPlace(st.Field(i).Type(), volatile)
		} else {
			p.typ, p.slots = st.Field(i).Type(), p.slots[start:end]
		}
	}
	return p
}

// indirect returns what p points to if it is a pointer, and otherwise p.
func (m *machine) indirect(p place, e ast.Expr) place {
	if elem := pointee(p.typ); elem != nil {
		return m.target(m.load(p, e), elem)
	}
	return p
}

// target returns the t that a pointer points to.
func (m *machine) target(pointer value, t types.Type) place {
	if r, ok := pointer[0].(*ref); ok && r.Kind == model.Closer {
		return m.pointed(r, t)
	}
	l, ok := pointer[0].(*loan)
	if ok && l.typ != nil && types.Identical(l.typ, t) {
		return l.place
	}
	p := m.newPlace(t, shared)
	if ok {
		m.abandon(l.place)
		p.lenders = l.lenders
	}
	return p
}

// element returns some element, of type t, of the collection in p.
func (m *machine) element(p place, e ast.Expr, t types.Type) place {
	p = m.indirect(p, e)
	elem := m.newPlace(t, shared)
	elem.owner, elem.counted, elem.variable = p.owner, p.counted, p.variable
	_, isArray := p.typ.Underlying().(*types.Array)
	if isArray || len(elem.slots) > 0 {
		elem.lenders = p.lenders
	}
	switch a := m.load(p, e)[0].(type) {
	case *loan:
		elem.lenders = a.lenders
	case *ref:
		elem.collection = a
		for _, s := range elem.slots {
			if s.isElement, s.key, s.field, s.entry = true, a.key(), nil, a.entry; a.status == lent && a.from != nil {
				s.field, s.path, s.entry = a.from.field, a.from.path, a.from.entry
			}
		}
		if a.status == lent {
			elem.lenders = a.lenders
		} else if a.status == untracked && a.from == nil || a.isGivenUp() {
			elem.slots = m.newPlace(t, volatile).slots
		}
	default:
		elem.slots = m.newPlace(t, volatile).slots
	}
	return elem
}

// address returns a pointer to p.
func (m *machine) address(p place, e ast.Expr) value {
	return m.hold(value{&loan{place: p, origin: e}})
}
