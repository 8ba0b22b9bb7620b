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
	case *ast.StarExpr:
		return m.load(m.place(e), e)
	case *ast.SliceExpr:
		return m.slice(e, t)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return m.address(m.place(e.X), e.X)
		}
		m.escape(m.eval(e.X))
	case *ast.BinaryExpr:
		m.compare(e)
	case *ast.TypeAssertExpr:
		m.escape(m.eval(e.X))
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
		m.unsettle(r)
		return v
	}
	if _, isArray := p.typ.Underlying().(*types.Array); isArray && !m.shapes.Owns(t) {
		return value{&loan{place: place{lenders: p.lenders}, origin: e}}
	}
	return v
}

func (m *machine) composite(lit *ast.CompositeLit, t types.Type) value {
	if elem := pointee(t); elem != nil { // an element that leaves out &T
		return m.address(m.temporary(elem, m.composite(lit, elem)), lit)
	}
	v := m.zero(t)
	st, isStruct := t.Underlying().(*types.Struct)
	collection, _ := v[0].(*ref)
	for i, e := range lit.Elts {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			if e = pair.Value; isStruct {
				i = fieldIndex(st, pair.Key.(*ast.Ident).Name)
			} else {
				m.escape(m.eval(pair.Key))
			}
		}
		elem := m.operand(e)
		switch {
		case isStruct && i >= 0 && !model.IsHandle(t):
			start, end := m.shapes.Field(st, i)
			if field := m.convert(elem, st.Field(i).Type()); len(field) == end-start {
				copy(v[start:], field)
			} else {
				m.escape(field)
			}
		case collection != nil && collection.status == holder:
			for _, r := range m.convert(elem, model.Element(t)).refs() {
				m.enlist(collection, r, nil)
			}
		default:
			m.escape(elem.value)
			v = m.unknown(t)
		}
	}
	return v
}

// convert returns the value of x as a t.
func (m *machine) convert(x operand, t types.Type) value {
	switch {
	case x.typ == types.Typ[types.UntypedNil] || m.info.Types[x.expr].IsNil():
		return m.zero(t)
	case types.IsInterface(t) && !types.Identical(x.typ, t) && !(isError(t) && isError(x.typ)):
		m.escape(x.value)
		if isError(t) && !types.IsInterface(x.typ) {
			return value{known(true)}
		}
		return m.unknown(t)
	case len(x.value) != len(m.unknown(t)):
		m.escape(x.value)
		return m.unknown(t)
	}
	if _, isLoan := x.value[0].(*loan); isLoan && !isAddress(t) && !types.IsInterface(t) {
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
		v[i] = &ref{Part: part, status: owned, origin: origin}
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
	v := m.acquire(t, origin)
	for _, r := range v.refs() {
		if r.Kind == model.Opaque {
			r.status = untracked
		}
		r.unsure = r.Path != "" // a message need not fill all its fields
	}
	return v
}
