package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A call has its function and operands evaluated, and has not happened yet.
type call struct {
	expr     ast.Expr
	fn       *types.Func // nil for a func value
	closure  *closure    // a func value that is a known literal
	sig      *types.Signature
	recv     *operand
	args     []operand
	spreads  bool // its last argument has ...
	deferred bool
}

func (c *call) operands() []operand {
	if c.recv == nil {
		return c.args
	}
	return append([]operand{*c.recv}, c.args...)
}

func (c *call) name() string {
	if e, ok := c.expr.(*ast.CallExpr); c.fn == nil && ok {
		return brief(e.Fun)
	}
	return c.fn.Name()
}

func (m *machine) holdCall(c *call) {
	for _, x := range c.operands() {
		m.hold(x.value)
	}
	if c.closure != nil {
		m.hold(value{c.closure})
	}
}

func (m *machine) callee(e *ast.CallExpr) *types.Func {
	fn, _ := typeutil.Callee(m.info, e).(*types.Func)
	return fn
}

func (m *machine) isLibraryCall(e ast.Expr) bool {
	c, ok := ast.Unparen(e).(*ast.CallExpr)
	if ok {
		_, ok = model.Describe(m.callee(c))
	}
	return ok
}

func (m *machine) call(e *ast.CallExpr) []value {
	switch fun := m.info.Types[e.Fun]; {
	case fun.IsType():
		return []value{m.convert(m.operand(e.Args[0]), fun.Type)}
	case fun.IsBuiltin():
		return []value{m.hold(m.builtin(e))}
	}
	if c := m.prepare(e); c != nil {
		return m.apply(c)
	}
	return nil
}

// prepare evaluates the function and the operands of e. It returns nil for a call that
// the machine does not model, whose operands have then escaped.
func (m *machine) prepare(e *ast.CallExpr) *call {
	c := &call{fn: m.callee(e)}
	if selector, ok := ast.Unparen(e.Fun).(*ast.SelectorExpr); c.fn == nil || ok && m.info.Selections[selector] != nil {
		if fun, ok := m.eval(e.Fun)[0].(*closure); !ok {
			c.fn = nil
		} else if fun.method != nil {
			*c = *fun.method
		} else {
			c.closure = fun
		}
	}
	c.expr, c.args, c.spreads = e, m.operands(e.Args), e.Ellipsis.IsValid()
	c.sig, _ = m.info.TypeOf(e.Fun).Underlying().(*types.Signature)
	if c.sig == nil || m.info.Types[e.Fun].IsBuiltin() {
		m.escapeOperands(c)
		return nil
	}
	return c
}

// bind evaluates the receiver of a method.
func (m *machine) bind(e *ast.SelectorExpr, selection *types.Selection) *call {
	fn, path := selection.Obj().(*types.Func), selection.Index()
	p := m.indirect(m.descend(m.place(e.X), path[:len(path)-1], e.X), e.X)
	recv := &operand{expr: e.X, typ: p.typ}
	if pointee(fn.Signature().Recv().Type()) != nil {
		recv.typ, recv.value = types.NewPointer(p.typ), m.address(p, e.X)
	} else {
		recv.value = m.load(p, e.X)
	}
	return &call{expr: e, fn: fn, recv: recv, sig: m.info.TypeOf(e).Underlying().(*types.Signature)}
}

func (m *machine) escapeOperands(c *call) {
	for _, x := range c.operands() {
		m.escape(x.value)
	}
}

// apply makes the call, and returns its results.
func (m *machine) apply(c *call) []value {
	if op, ok := model.Describe(c.fn); ok {
		return m.applyLibrary(c, op)
	}
	switch {
	case c.closure != nil && !c.closure.running && !c.sig.Variadic() && m.frame.depth < maxDepth:
		return m.inline(c)
	case c.closure != nil:
		m.escapeClosure(c.closure)
		m.escapeOperands(c)
		return m.results(c, m.unknown)
	case m.neverReturns(c.fn):
		m.stop()
	case model.OnlyReads(c.fn):
		return m.applyReader(c)
	case model.LendsMemory(c.fn):
		return m.results(c, func(t types.Type) value { return m.lend(t, lendersOf(c.recv.value), c.expr) })
	}
	m.epoch++
	if c.fn != nil {
		if summary := m.summaryOf(c.fn); summary != nil {
			return m.applySummary(c, summary)
		}
	}
	return m.applyUnknown(c)
}

// applyLater makes a call that happens at a time unknown: on another goroutine, or
// through a method value that was handed on.
func (m *machine) applyLater(c *call) {
	op, isLibrary := model.Describe(c.fn)
	switch {
	case isLibrary && op.Action == model.Release:
		p, _ := m.subject(c)
		for _, s := range p.slots {
			m.promise(p, s, true, event{c.expr.Pos(), "released by " + brief(c.expr)})
		}
	case c.closure != nil:
		if summary := m.literal(c.closure.lit).summary; summary != nil {
			m.applyInputs(c, summary)
		} else {
			m.escapeOperands(c)
		}
		m.escapeClosure(c.closure)
	default:
		for _, x := range c.operands() {
			if l, ok := x.value[0].(*loan); ok {
				m.abandon(l.place)
			}
		}
		if _, isCall := c.expr.(*ast.CallExpr); isCall && !m.neverReturns(c.fn) {
			m.apply(c)
		} else if !isLibrary {
			m.escapeOperands(c)
		}
	}
}

func (m *machine) neverReturns(fn *types.Func) bool {
	if fn == nil {
		return false
	}
	if recv := fn.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) { // testing.TB and its like
		return slices.Contains([]string{"Fatal", "Fatalf", "FailNow", "Skip", "Skipf", "SkipNow"}, fn.Name())
	}
	if model.FailsTest(fn) {
		return true
	}
	return m.noReturn(fn.Origin())
}

// results makes each result of c.
func (m *machine) results(c *call, of func(types.Type) value) (results []value) {
	for v := range c.sig.Results().Variables() {
		results = append(results, of(v.Type()))
	}
	return results
}

// guard makes the last result say whether the others are zero, if it is an error or a bool.
func (m *machine) guard(c *call, results []value) {
	if len(results) < 2 {
		return
	}
	last := len(results) - 1
	t := c.sig.Results().At(last).Type()
	if !isError(t) && !isBool(t) {
		return
	}
	verdict := &truth{}
	results[last] = value{verdict}
	for _, v := range results[:last] {
		for _, r := range v.refs() {
			if r.origin == c.expr {
				verdict.guards(r, isError(t))
			}
		}
	}
}

// applyReader calls a function that prints, logs or asserts.
func (m *machine) applyReader(c *call) []value {
	expects, asserts := model.Asserts(c.fn)
	for _, x := range c.args {
		for _, a := range x.value {
			switch a := a.(type) {
			case *truth:
				if asserts {
					a.assume(expects)
				}
				a.observed, asserts = true, false
			case *closure:
				m.escapeClosure(a)
			}
		}
	}
	results := m.results(c, m.unknown)
	if c.fn.FullName() == "fmt.Errorf" {
		results[0] = value{known(true)}
	}
	return results
}

// applyUnknown calls a function that has no summary. By the ownership rule its results
// are owned. Its parameters borrow unless its documentation says otherwise, which the
// machine cannot read.
func (m *machine) applyUnknown(c *call) []value {
	for _, x := range c.operands() {
		for _, a := range x.value {
			if r, ok := a.(*ref); ok && r.Kind == model.Handle {
				m.excuse(r)
			} else {
				m.escape(value{a})
			}
		}
	}
	results := m.results(c, m.unknown)
	if c.fn != nil && c.fn.FullName() == "errors.New" {
		results[0] = value{known(true)}
	}
	for i := range results {
		t := c.sig.Results().At(i).Type()
		if declared := c.declared().Results().At(i).Type(); model.IsHandle(declared) && !m.mayMemoize(c) {
			results[i] = m.acquire(t, c.expr)
		}
	}
	m.guard(c, results)
	return results
}

// mayMemoize reports whether c calls a func value that may return the same reference
// each time: one that sync.OnceValue made, or a global of another package.
func (m *machine) mayMemoize(c *call) bool {
	e, ok := c.expr.(*ast.CallExpr)
	if !ok {
		return false
	}
	v := named(m.info, e.Fun)
	return v != nil && (m.memoized[v.Origin()] || isGlobal(v) && v.Pkg() != m.pass.Pkg)
}

// declared returns the signature before any type arguments were put in.
func (c *call) declared() *types.Signature {
	if c.fn == nil {
		return c.sig
	}
	return c.fn.Origin().Signature()
}

func (m *machine) builtin(e *ast.CallExpr) value {
	t, name := valueType(m.info.TypeOf(e)), typeutil.Callee(m.info, e).Name()
	switch name {
	case "new":
		v := m.zero(pointee(t))
		if !m.info.Types[e.Args[0]].IsType() {
			v = m.convert(m.operand(e.Args[0]), pointee(t))
		}
		return m.address(m.temporary(pointee(t), v), e)
	case "make":
		m.operands(e.Args[1:])
		return m.zero(t)
	case "len", "cap":
		for _, s := range m.place(e.Args[0]).slots {
			if r, ok := s.atom.(*ref); ok { // the length may decide whether there is anything to release
				m.unsettle(r)
			}
		}
		return value{nil}
	}
	args := m.operands(e.Args)
	switch {
	case name == "panic":
		m.stop()
	case name == "append" && m.shapes.Owns(t) && model.Element(t) != nil:
		return m.appended(t, args, e.Ellipsis.IsValid())
	}
	for _, arg := range args {
		m.escape(arg.value)
	}
	return m.unknown(t)
}

// appended returns a collection of the members of args.
func (m *machine) appended(t types.Type, args []operand, spreads bool) value {
	v := m.zero(t)
	for i, arg := range args {
		if i > 0 && !spreads {
			arg.value = m.convert(arg, model.Element(t))
		}
		for _, r := range arg.value.refs() {
			m.enlist(v[0].(*ref), r, nil)
		}
	}
	return v
}

// lendersOf returns the refs that keep v good.
func lendersOf(v value) []*ref {
	if l, ok := v[0].(*loan); ok {
		return l.lenders
	}
	return v.refs()
}
