package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/swiftarc/swiftarc/internal/model"
)

const (
	baseWork      = 100_000 // for one function over all its paths, in statements run or the like
	workPerNode   = 50      // more for each node of its syntax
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
	work   int

	checkpoints []*checkpoint

	traits     map[int]model.Traits // by entry
	capturedIn map[int]int          // see [model.Input]; by index
	exposed    map[site]bool
	exits      []exit
	findings   []finding
	settled    map[site]bool // what some path has got right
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

	spent   []spending
	lingers []linger
	pos     token.Pos // of the statement or call that is running
	reason  reason

	ran       int // statements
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
	x := &explorer{Checker: c, fn: f, syntax: newSyntax(c.info, c.shapes, f), seen: map[string]bool{}, settled: map[site]bool{},
		traits: map[int]model.Traits{}, capturedIn: map[int]int{}, exposed: map[site]bool{}}
	m := &machine{explorer: x, frame: &frame{sig: f.sig}}
	m.enter()
	m.declareResults()
	for m.runPath(0); x.isComplete() && x.advance(); {
		m.runPath(m.resume())
	}
	x.checkpoints, x.seen = nil, nil
	return x
}

func (x *explorer) isComplete() bool { return x.work < baseWork+workPerNode*x.syntax.size }

// runPath runs the function from one of its outermost statements on.
func (m *machine) runPath(start int) {
	defer func() {
		if p := recover(); p != nil && p != (pathEnded{}) {
			panic(p)
		}
	}()
	m.outermost(m.fn.body.List, start)
	m.leave(m.unwind())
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
	m.pos, m.ran = pos, m.ran+1
	if m.work++; !m.isComplete() {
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

func (m *machine) declareResults() {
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
}

func (m *machine) runDeferred(c *call) {
	own := &walker{m: m, ids: map[any]int{}}
	own.call(c)
	for _, r := range own.refsSeen {
		if r.origin != nil { // a release before the return would come too soon
			m.exposed[originOf(r)] = true
		}
	}
	m.holdCall(c)
	m.apply(c)
}

// unwind makes the deferred calls of the current frame, and returns its results.
func (m *machine) unwind() (results []value) {
	f := m.frame
	for len(f.deferred) > 0 {
		c := f.deferred[len(f.deferred)-1]
		f.deferred = f.deferred[:len(f.deferred)-1]
		m.runDeferred(c)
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
	m.declareResults()
	m.statements(lit.Body.List)
	results := m.unwind()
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
