package flow

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A call has its function and operands evaluated, and has not happened yet.
type call struct {
	expr         ast.Expr
	fn           *types.Func // nil for a func value
	closure      *closure    // a func value that is a known literal
	sig          *types.Signature
	recv         *operand
	args         []operand
	spreads      bool // its last argument has ...
	isMethodExpr bool
	deferred     bool

	liveUntil token.Pos // of a deferred call: the last use of the owners that it mentions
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
	if selector, ok := uninstantiated(e.Fun).(*ast.SelectorExpr); c.fn == nil || ok && m.info.Selections[selector] != nil {
		if fun, ok := m.eval(e.Fun)[0].(*closure); !ok {
			c.fn, c.isMethodExpr = nil, c.fn != nil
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
	if fn := m.callee(e); c.isMethodExpr && types.Identical(types.NewPointer(cmp.Or(pointee(fn.Signature().Recv().Type()), c.args[0].typ)), c.args[0].typ) {
		c.fn, c.recv, c.args, c.sig = fn, &c.args[0], c.args[1:], fn.Signature() // (*T).Method(p)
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
	if l, ok := recv.value[0].(*loan); ok && l.typ != nil && types.IsInterface(p.typ) { // its dynamic type is known
		pointer := types.NewPointer(l.typ)
		if concrete := m.method(pointer, fn.Name()); concrete != nil && types.Identical(concrete.Signature().Recv().Type(), pointer) {
			fn, recv.typ = concrete, pointer
		}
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
	m.pos = c.expr.Pos()
	if len(m.lingers) > 0 && c.closure == nil {
		m.wait(m.mayWait(c.fn))
	}
	if model.StartsGoroutine(c.fn) && m.decls[c.fn.Origin()] == nil {
		for _, arg := range c.args {
			if f, ok := arg.value[0].(*closure); ok {
				m.handOver(f, true)
			}
		}
	}
	m.checkLibraryClosers(c)
	if op, ok := model.Describe(c.fn); ok && m.teardownOf(c) == nil {
		return m.applyLibrary(c, op)
	} else if ok {
		m.tearDown(c.recv.value[0], m.teardownOf(c), c.recv.expr, released, event{c.expr.Pos(), "torn down by " + c.name()})
		return m.results(c, m.unknown)
	}
	if effect := model.OnList(c.fn); effect != model.NotOnList {
		if list, ok := c.args[0].value[0].(*ref); ok && list.Kind == model.Collection {
			return m.applyToList(c, effect, list)
		}
	}
	switch {
	case c.closure != nil && !c.closure.running && !c.sig.Variadic() && m.frame.depth < maxDepth:
		return m.inline(c)
	case c.closure != nil:
		m.escapeClosure(c.closure)
		m.because("it goes to a func literal that is recursive, variadic or nested too deeply", "declare that as a function", func() { m.escapeOperands(c) })
		return m.results(c, m.unknown)
	case m.neverReturns(c.fn):
		m.stop()
	case model.OnlyReads(c.fn):
		return m.applyReader(c)
	case model.LendsMemory(c.fn):
		return m.results(c, func(t types.Type) value { return m.lend(t, lendersOf(c.recv.value), c.expr) })
	}
	m.epoch++
	if method := m.teardownOf(c); method != nil {
		at := event{c.expr.Pos(), "torn down by " + method.Name}
		m.tearDown(c.recv.value[0], method, c.recv.expr, released, at)
		c = &call{expr: c.expr, fn: c.fn, sig: c.sig, args: c.args, recv: &operand{c.recv.expr, c.recv.typ, value{nil}}}
	}
	if c.fn != nil {
		m.checkKeeper(c)
		if summary := m.summaryOf(c.fn); summary != nil {
			return m.applySummary(c, summary)
		}
	}
	if e, ok := c.expr.(*ast.CallExpr); ok && c.fn == nil { // a captured variable that has only one value
		if lit, ok := m.Definition(e.Fun).(*ast.FuncLit); ok && m.literal(lit).done && m.literal(lit).summary != nil {
			return m.applySummary(c, m.literal(lit).summary)
		}
	}
	return m.applyUnknown(c)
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

// guard makes the last result say whether the others are zero, if it is an error or a
// bool. s, which may be nil, lists the exceptions.
func (m *machine) guard(c *call, results []value, s *model.Summary) {
	last := len(results) - 1
	if last < 1 {
		return
	}
	t, verdict := c.sig.Results().At(last).Type(), &truth{}
	if isError(t) || isBool(t) {
		results[last] = value{verdict}
	}
	for i, v := range results {
		for _, r := range v.refs() {
			if r.origin != c.expr {
				continue
			}
			r.result = i
			if result, _ := cmp.Or(s, &model.Summary{}).Result(i, r.Path); !result.Unguarded && (isError(t) || isBool(t)) {
				verdict.guards(r, isError(t))
			}
		}
	}
}

// applyReader calls a function that prints, logs or asserts.
func (m *machine) applyReader(c *call) []value {
	expects, asserts := model.Asserts(c.fn)
	results := m.results(c, m.unknown)
	for _, x := range c.args {
		for _, a := range x.value {
			switch a := a.(type) {
			case *loan:
				if !strings.Contains(strings.ToLower(c.fn.Name()), "print") { // %w or a logger may keep it
					m.exposeAtom(a)
				}
			case *truth:
				if asserts {
					a.assume(expects)
				}
				if asserts && len(results) == 1 {
					results[0] = value{known(a.value == expects)}
				}
				a.observed, asserts = true, false
			case *closure:
				m.escapeClosure(a)
			}
		}
	}
	if c.fn.FullName() == "fmt.Errorf" {
		results[0] = value{known(true)}
	}
	return results
}

// applyUnknown calls a function that has no summary. An interface's method or a func
// value keeps to its contract. Any other may do anything with what it is given.
func (m *machine) applyUnknown(c *call) []value {
	isDynamic := c.fn == nil && !c.isMethodExpr || c.recv != nil && types.IsInterface(c.recv.typ)
	contract := m.contractOf(c)
	if c.recv != nil && isDynamic && isCloserAtom(c.recv.value[0]) && m.isCloser(c.recv.typ) {
		m.checkOpen(c.recv.value[0], *c.recv, m.readsReceiver(c.fn))
	} else if c.recv != nil {
		m.passUnknown(c, *c.recv)
	}
	for i, x := range c.args {
		param := parameterType(c, i)
		switch declared := parameterType(&call{sig: c.declared(), spreads: c.spreads}, i); {
		case m.cannotClose(x, param):
			m.exposeAtom(x.value[0])
		case contract.ConsumesArgument(c.sig, i):
			m.giveUpAll(x.value, moved, event{x.expr.Pos(), "consumed by " + c.name()})
		case isDynamic && m.shapes.Owns(declared):
			m.lendByContract(x)
		default:
			m.passUnknown(c, x)
		}
	}
	results := m.results(c, m.unknown)
	if c.fn != nil && c.fn.FullName() == "errors.New" {
		results[0] = value{known(true)}
	}
	for i := range results {
		t, declared := c.sig.Results().At(i).Type(), c.declared().Results().At(i).Type()
		switch {
		case contract.Borrowed:
			results[i] = m.lend(t, nil, c.expr)
		case isDynamic && c.fn != nil && m.isCloser(t) && m.yieldsDuty(c.fn, i):
			results[i] = m.hold(value{&ref{Part: m.shapes.Parts(t)[0], status: owned, origin: c.expr}})
		case (model.IsHandle(declared) || isDynamic && m.shapes.Owns(declared)) && !m.mayMemoize(c):
			results[i] = m.acquire(t, c.expr)
			for _, r := range results[i].refs() {
				r.unsure = !model.IsHandle(t) // it need not fill all its fields
			}
		default:
			m.unknownOrigin(c.expr, t, "the body of "+c.name()+" is not followed", "use a function that is declared to return the handle")
		}
	}
	m.guard(c, results, nil)
	return results
}

// lendByContract passes x to a callee that only borrows it.
func (m *machine) lendByContract(x operand) {
	for _, a := range x.value {
		m.exposeAtom(a)
		if r, ok := a.(*ref); ok && r.Kind == model.Opaque {
			m.forget(r)
		} else if ok {
			m.use(r, x.expr, false)
			m.touch(r)
		}
		if m.isCloser(x.typ) {
			m.checkOpen(a, x, false)
		}
	}
}

func (m *machine) passUnknown(c *call, x operand) {
	cure := "keep it in a field, a slice or a map of its own type"
	if c.fn != nil && m.decls[c.fn.Origin()] != nil {
		cure = "state its contract with //arcvet:consumes, or simplify it"
	}
	m.because("it goes to "+c.name()+", whose body is not followed", cure, func() {
		for _, a := range x.value {
			if r, ok := a.(*ref); ok && r.Kind == model.Handle && isOwned(r) {
				m.excuse(r)
			} else {
				m.escape(value{a})
			}
		}
	})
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
		return m.allocate(pointee(t), v, e)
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
		m.exposeAtom(args[0].value[0]) // whoever recovers gets it
		m.stop()
	case name == "append" && m.shapes.Owns(t) && model.Element(t) != nil:
		return m.appended(t, args, e.Ellipsis.IsValid())
	case name == "delete" || name == "clear":
		if list, ok := args[0].value[0].(*ref); ok && list.Kind == model.Collection {
			m.remove(list, e.Args[0], name)
			return value{nil}
		}
	}
	var lenders []*ref
	for i, arg := range args {
		l, isLoan := arg.value[0].(*loan)
		if isLoan && name == "append" && (i == 0 || !e.Ellipsis.IsValid()) {
			lenders = append(lenders, l.borrowed()...)
		}
		if isLoan && (name == "copy" || i > 0 && e.Ellipsis.IsValid()) && l.typ == nil && isText(model.Element(arg.typ)) {
			continue
		}
		m.because("it goes to "+name, "move the elements one by one", func() { m.escapeStored(arg.value) })
	}
	if len(lenders) > 0 && !isText(model.Element(t)) { // a list of pointers borrows what they do
		return value{&loan{place: place{lenders: lenders}, origin: e}}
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
		m.enlistAll(v[0].(*ref), arg.value)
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
