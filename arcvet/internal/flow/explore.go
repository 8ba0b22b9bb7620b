package flow

import (
	"go/ast"
	"go/token"
	"go/types"
)

const (
	maxSteps      = 200_000 // statements run for one function, over all its paths
	maxIterations = 2       // of one loop on one path
	maxDepth      = 8       // of func literals that run in line
)

// An explorer runs each path of one function.
type explorer struct {
	*Checker
	fn     *function
	syntax *syntax

	script []choice // the answers that lead to the current path
	seen   map[string]bool
	steps  int

	exits    []exit
	findings []finding
	settled  map[site]bool // what some path has got right
}

type choice struct{ taken, of int }

// A machine runs one path.
type machine struct {
	*explorer
	frame   *frame
	globals []*variable
	inputs  []input
	owned   []*ref // those that may yet leak
	epoch   int    // counts the calls that may have changed shared slots

	choices   int
	decisions []decision
}

// A frame is the function itself, or a literal that runs in line.
type frame struct {
	caller      *frame
	site        token.Pos
	sig         *types.Signature
	depth       int
	variables   []*variable
	results     []place
	deferred    []*call
	temporaries []atom
	returned    *ast.ReturnStmt // nil at the closing brace
	isDeferred  bool
}

// pathEnded is the panic that unwinds the interpreter when a path goes no further.
type pathEnded struct{}

func (c *Checker) explore(f *function) *explorer {
	x := &explorer{Checker: c, fn: f, syntax: newSyntax(c.info, f), seen: map[string]bool{}, settled: map[site]bool{}}
	for x.runPath(); x.isComplete() && x.advance(); {
		x.runPath()
	}
	return x
}

func (x *explorer) isComplete() bool { return x.steps < maxSteps }

func (x *explorer) runPath() {
	defer func() {
		if p := recover(); p != nil && p != (pathEnded{}) {
			panic(p)
		}
	}()
	m := &machine{explorer: x, frame: &frame{sig: x.fn.sig}}
	m.enter()
	m.leave(m.run(x.fn.body))
}

// advance changes the last answer that has another to try.
func (x *explorer) advance() bool {
	for len(x.script) > 0 {
		last := &x.script[len(x.script)-1]
		if last.taken++; last.taken < last.of {
			return true
		}
		x.script = x.script[:len(x.script)-1]
	}
	return false
}

// choose returns this path's answer among n.
func (m *machine) choose(n int) int {
	if m.choices == len(m.script) {
		m.script = append(m.script, choice{of: n})
	}
	m.choices++
	return m.script[m.choices-1].taken
}

// visit ends the path if another has been at pos in the same state.
func (m *machine) visit(pos token.Pos) {
	if m.steps++; !m.isComplete() {
		m.stop()
	}
	if m.choices == 0 || m.choices < len(m.script) {
		return // still retracing an earlier path
	}
	key := m.fingerprint(pos)
	if m.seen[key] {
		m.stop()
	}
	m.seen[key] = true
}

func (m *machine) stop() { panic(pathEnded{}) }

// hold keeps v reachable until the statement ends.
func (m *machine) hold(v value) value {
	for _, a := range v {
		if a != nil {
			m.frame.temporaries = append(m.frame.temporaries, a)
		}
		if r, ok := a.(*ref); ok && r.status == owned && !r.watched {
			r.watched = true
			m.owned = append(m.owned, r)
		}
	}
	return v
}

// run runs a body and its deferred calls in the current frame, and returns its results.
func (m *machine) run(body *ast.BlockStmt) (results []value) {
	f := m.frame
	for v := range f.sig.Results().Variables() {
		result := m.temporary(v.Type(), m.zero(v.Type()))
		if v.Name() != "" {
			named := m.declare(v)
			named.slots = result.slots
			result = named.place
		}
		f.results = append(f.results, result)
	}
	m.statements(body.List)
	for len(f.deferred) > 0 {
		c := f.deferred[len(f.deferred)-1]
		f.deferred = f.deferred[:len(f.deferred)-1]
		m.holdCall(c)
		m.apply(c)
	}
	for _, result := range f.results {
		var v value
		for _, s := range result.slots {
			v = append(v, s.atom)
		}
		results = append(results, v)
	}
	return results
}

// inline runs a func literal as part of this path.
func (m *machine) inline(c *call) []value {
	lit, caller := c.closure.lit, m.frame
	sig := m.info.TypeOf(lit).(*types.Signature)
	m.frame = &frame{caller: caller, site: c.expr.Pos(), sig: sig, depth: caller.depth + 1, isDeferred: c.deferred}
	m.frame.variables = append(m.frame.variables, c.closure.captured...)
	for i, arg := range c.args {
		param := sig.Params().At(i)
		m.store(m.declare(param).place, m.convert(arg, param.Type()), ast.NewIdent(param.Name()))
	}
	c.closure.running = true
	results := m.run(lit.Body)
	c.closure.running = false

	end := m.exitOf(lit.Body)
	m.frame = caller
	for _, v := range results {
		m.hold(v)
	}
	m.sweep(end)
	return results
}

// exitOf says where the current frame ended.
func (m *machine) exitOf(body *ast.BlockStmt) loss {
	if ret := m.frame.returned; ret != nil {
		return loss{pos: ret.Pos(), how: "before this return", stmt: ret}
	}
	return loss{pos: body.Rbrace, how: "before the function ends"}
}
