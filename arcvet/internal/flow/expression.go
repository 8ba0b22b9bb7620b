package flow

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/swiftarc/swiftarc/internal/model"
)

// An operand is an expression that has been evaluated.
type operand struct {
	expr  ast.Expr
	typ   types.Type
	value value
}

func (m *machine) operand(e ast.Expr) operand {
	return operand{e, valueType(m.info.TypeOf(e)), m.eval(e)}
}

// operands evaluates a list, or the one expression that stands for several values.
func (m *machine) operands(list []ast.Expr) (operands []operand) {
	if len(list) == 1 {
		if tuple, ok := m.info.TypeOf(list[0]).(*types.Tuple); ok {
			values := m.evalAll(list[0])
			for i := range tuple.Len() {
				next := operand{list[0], tuple.At(i).Type(), value{nil}}
				if i < len(values) {
					next.value = values[i]
				}
				operands = append(operands, next)
			}
			return operands
		}
	}
	for _, e := range list {
		operands = append(operands, m.operand(e))
	}
	return operands
}

func (m *machine) eval(e ast.Expr) value {
	if values := m.evalAll(e); len(values) > 0 {
		return values[0]
	}
	return value{nil}
}

// evalAll evaluates an expression that may have any number of values.
func (m *machine) evalAll(e ast.Expr) []value {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if m.info.Types[e].Value == nil {
			return m.call(e)
		}
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			m.eval(e.X)
			v, ok := m.receive(valueType(m.info.TypeOf(e)), e), &truth{}
			if _, commaOK := m.info.TypeOf(e).(*types.Tuple); commaOK {
				for _, r := range v.refs() {
					ok.guards(r, false)
				}
			}
			return []value{v, {ok}}
		}
	case *ast.IndexExpr:
		if _, commaOK := m.info.TypeOf(e).(*types.Tuple); commaOK {
			v, ok := m.single(e), &truth{lookup: keyOf(m.info, e.X)}
			for _, r := range v.refs() {
				ok.guards(r, false)
			}
			return []value{v, m.hold(value{ok})}
		}
	}
	return []value{m.hold(m.single(ast.Unparen(e)))}
}

func (m *machine) single(e ast.Expr) value {
	t := valueType(m.info.TypeOf(e))
	if c := m.info.Types[e].Value; c != nil && c.Kind() == constant.Bool {
		return value{known(constant.BoolVal(c))}
	} else if c != nil {
		return value{nil}
	}
	switch e := e.(type) {
	case *ast.Ident:
		return m.name(e, e, t)
	case *ast.SelectorExpr:
		switch selection := m.info.Selections[e]; {
		case selection == nil:
			return m.name(e.Sel, e, t)
		case selection.Kind() == types.FieldVal:
			return m.load(m.place(e), e)
		case selection.Kind() == types.MethodVal:
			return value{&closure{method: m.bind(e, selection)}}
		}
	case *ast.IndexExpr:
		if _, isFunc := m.info.TypeOf(e.X).Underlying().(*types.Signature); !isFunc {
			return m.load(m.place(e), e)
		}
		return m.eval(e.X) // an instance of a generic function or method
	case *ast.IndexListExpr:
		return m.eval(e.X)
	case *ast.StarExpr:
		return m.load(m.place(e), e)
	case *ast.SliceExpr:
		return m.slice(e, t)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			p := m.place(e.X)
			v := m.address(p, ast.Unparen(e.X))
			switch ast.Unparen(e.X).(type) {
			case *ast.CompositeLit, *ast.Ident:
				v[0].(*loan).isNew = true
			}
			return v
		}
		m.escape(m.eval(e.X))
	case *ast.BinaryExpr:
		m.compare(e)
	case *ast.TypeAssertExpr:
		v := m.eval(e.X)
		if isCloserAtom(v[0]) && (pointee(t) != nil || types.IsInterface(t)) {
			return v
		}
		m.escape(v)
		m.unknownOrigin(e, t, "it comes out of an interface", "keep it in a field, a slice or a map of its own type")
	case *ast.CompositeLit:
		return m.composite(e, t)
	case *ast.FuncLit:
		c := &closure{lit: e}
		for _, object := range m.literal(e).captured {
			c.captured = append(c.captured, m.lookup(object))
		}
		return value{c}
	}
	return m.unknown(t)
}

// name evaluates id, which is e or the end of it.
func (m *machine) name(id *ast.Ident, e ast.Expr, t types.Type) value {
	object, ok := m.info.ObjectOf(id).(*types.Var)
	switch {
	case !ok:
		return m.unknown(t)
	case isError(t) && isGlobal(object):
		return value{known(true)} // a sentinel
	}
	return m.load(m.lookup(object).place, e)
}

// compare evaluates the operands of a binary expression that is not a condition.
func (m *machine) compare(e *ast.BinaryExpr) {
	for _, side := range []ast.Expr{e.X, e.Y} {
		if _, isName := ast.Unparen(side).(*ast.Ident); isName && isAddress(m.info.TypeOf(side)) {
			continue // comparing a pointer does not use its memory
		}
		if t, ok := m.eval(side)[0].(*truth); ok {
			t.observed = true
		}
	}
}

func (m *machine) slice(e *ast.SliceExpr, t types.Type) value {
	p := m.indirect(m.place(e.X), e.X)
	v := m.load(p, e.X)
	for _, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			m.eval(bound)
		}
	}
	if r, ok := v[0].(*ref); ok {
		if m.unsettle(r); e.Low != nil || e.High != nil {
			return value{m.cut(r, e, e.X, "the slice expression")}
		}
		return v
	}
	if _, isArray := p.typ.Underlying().(*types.Array); isArray && !m.shapes.Owns(t) {
		return value{&loan{place: place{lenders: p.lenders}, origin: e}}
	}
	return v
}

func (m *machine) composite(lit *ast.CompositeLit, t types.Type) value {
	if elem := pointee(t); elem != nil { // an element that leaves out &T
		return m.allocate(elem, m.composite(lit, elem), lit)
	}
	v := m.zero(t)
	collection, _ := v[0].(*ref)
	var lenders []*ref
	for i, e := range lit.Elts {
		path := []int{i}
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			if e = pair.Value; isStruct(t) { // since Go 1.27 the field may be a promoted one
				_, path, _ = types.LookupFieldOrMethod(t, true, m.pass.Pkg, pair.Key.(*ast.Ident).Name)
			} else {
				m.escape(m.eval(pair.Key))
			}
		}
		elem := m.operand(e)
		if l, ok := elem.value[0].(*loan); ok {
			lenders = append(lenders, l.lenders...)
		}
		switch {
		case isStruct(t) && !model.IsHandle(t):
			start, end, fieldType := m.fieldParts(t, path)
			if field := m.convert(elem, fieldType); len(field) == end-start {
				copy(v[start:], field)
				for _, r := range field.refs() {
					r.wrapped = true
				}
			} else {
				m.because("it is put in a field whose type does not own it", "give the field the value's own type", func() { m.escapeStored(field) })
			}
		case collection != nil && collection.status == holder:
			m.enlistAll(collection, m.convert(elem, model.Element(t)))
		default:
			m.escape(elem.value)
			v = m.unknown(t)
		}
	}
	if len(lenders) > 0 && len(m.shapes.Parts(t)) == 0 {
		return value{&loan{place: place{lenders: lenders}, origin: lit}}
	}
	return v
}

// fieldParts returns the range that the field at path takes up among the parts of the
// struct t, and its type.
func (m *machine) fieldParts(t types.Type, path []int) (start, end int, field types.Type) {
	isOwned := true
	for _, i := range path {
		st := t.Underlying().(*types.Struct)
		from, to := m.shapes.Field(st, i)
		start, end, t, isOwned = start+from, start+to, st.Field(i).Type(), isOwned && from < to
	}
	if !isOwned {
		return 0, 0, t
	}
	return start, end, t
}

// allocate returns a pointer to a new t that holds v.
func (m *machine) allocate(t types.Type, v value, origin ast.Expr) value {
	return m.hold(value{&loan{place: m.temporary(t, v), origin: origin, isNew: true}})
}

// isCloserAtom reports whether a is a pointer that can be followed into an interface.
func isCloserAtom(a atom) bool {
	switch a := a.(type) {
	case *ref:
		return a.Kind == model.Closer
	case *loan:
		return a.typ == nil || !model.IsHandle(a.typ)
	}
	return false
}

// convert returns the value of x as a t.
func (m *machine) convert(x operand, t types.Type) value {
	switch {
	case x.typ == types.Typ[types.UntypedNil] || m.info.Types[x.expr].IsNil():
		return m.zero(t)
	case types.IsInterface(t) && !types.Identical(x.typ, t) && !(isError(t) && isError(x.typ)):
		if !isError(t) && !model.IsTypeParam(t) && !isStruct(x.typ) && isCloserAtom(x.value[0]) {
			return x.value
		}
		m.because("it goes into an interface", "keep it in a field, a slice or a map of its own type", func() { m.escape(x.value) })
		if isError(t) && !types.IsInterface(x.typ) {
			return value{known(true)}
		}
		return m.unknown(t)
	case len(x.value) != len(m.unknown(t)):
		m.escape(x.value)
		return m.unknown(t)
	}
	if _, isLoan := x.value[0].(*loan); isLoan && !isAddress(t) && !types.IsInterface(t) && !isStruct(t) {
		if !isText(t) {
			m.exposeAtom(x.value[0])
		}
		return m.unknown(t) // a string or an integer, which copies what it needs
	}
	return x.value
}

func (m *machine) unknown(t types.Type) value {
	return make(value, max(1, len(m.shapes.Parts(t))))
}

func (m *machine) zero(t types.Type) value {
	if isBool(t) || isError(t) {
		return value{known(false)}
	}
	v := m.unknown(t)
	for i, part := range m.shapes.Parts(t) {
		r := &ref{Part: part, status: zero}
		if v[i] = r; part.Kind == model.Collection {
			r.status = holder
		}
	}
	return v
}

// acquire returns a t that the function must release, which origin has made.
func (m *machine) acquire(t types.Type, origin ast.Expr) value {
	v := m.unknown(t)
	for i, part := range m.shapes.Parts(t) {
		if !part.Plain { // nothing says that such a pointer comes with a duty
			v[i] = &ref{Part: part, status: owned, origin: origin}
		}
	}
	return m.hold(v)
}

// lend returns a t that is good for as long as the lenders are.
func (m *machine) lend(t types.Type, lenders []*ref, origin ast.Expr) value {
	v, parts := m.unknown(t), m.shapes.Parts(t)
	for i, part := range parts {
		if part.Kind != model.Opaque {
			v[i] = &ref{Part: part, status: lent, origin: origin, lenders: lenders}
		}
	}
	if len(parts) == 0 && (isAddress(t) || types.IsInterface(t)) {
		l := &loan{origin: origin}
		if elem := pointee(t); elem != nil {
			l.place = m.newPlace(elem, shared)
		}
		l.lenders, l.counted = lenders, true
		v[0] = l
	}
	return m.hold(v)
}

// receive returns a t from a channel, which moves it to the receiver.
func (m *machine) receive(t types.Type, origin ast.Expr) value {
	m.epoch++
	m.wait(surely)
	v := m.acquire(t, origin)
	for _, r := range v.refs() {
		if r.Kind == model.Opaque {
			r.status = untracked
		}
		r.unsure = r.Path != "" // a message need not fill all its fields
		r.inMessage = r.unsure
	}
	return v
}
