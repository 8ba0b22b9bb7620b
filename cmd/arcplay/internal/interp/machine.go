package interp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/layout"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// The limits of a run. Work bounds its memory too, since each stored value is paid for.
const (
	maxWork      = 10_000_000 // about one for each expression
	workPerValue = 8
	bytesPerWork = 16
	maxCalls     = 2_000   // in progress
	maxNesting   = 40_000  // of calls, expressions and values, in all
	maxObjects   = 100_000 // at one time
	maxOutput    = 1 << 20
)

// A machine is one run of a program.
type machine struct {
	ctx    context.Context
	trace  *trace.Trace
	output strings.Builder
	pos    syntax.Pos // of the statement being run

	stack    []entry
	frames   []*frame
	globals  []entry
	globalAt map[*ir.Var]*value
	starting []*ir.Var    // static properties whose initial values are being computed
	opened   []openedLink // the optional chains in progress
	changing []*value     // the variables that have exclusive access
	jump     *ir.Jump     // the break or continue in progress

	objects []*record // in order of creation; pruned of the Dead now and then
	byID    map[lifecycle.ID]*record
	made    int
	pruneAt int
	layouts map[*ir.Type]layout.Type
	sizes   map[*ir.Type]layout.Layout

	work, nextLook, nesting int
	stopped                 bool

	recorder      *recorder // nil unless steps are wanted
	why           reason
	stopListening func()
	assigned      string    // the value of the last assignment, in short
	skipped       *ir.Chain // the last optional chain, if it found nil
}

func newMachine(ctx context.Context, work int) *machine {
	return &machine{
		ctx: ctx, trace: &trace.Trace{}, work: work, nextLook: work, globalAt: map[*ir.Var]*value{},
		byID: map[lifecycle.ID]*record{}, layouts: map[*ir.Type]layout.Type{}, sizes: map[*ir.Type]layout.Layout{},
	}
}

// An entry of the stack is a variable, a temporary or a deferred block. Every value that the
// interpreter owns is in one, or in an object, so a run can be shown or ended at any point.
type entry struct {
	v        *ir.Var // nil for a temporary
	typ      *ir.Type
	at       *value
	owned    bool
	deferred *ir.Block
}

// A frame is one call in progress.
type frame struct {
	fn     *ir.Func // nil for the top-level code
	base   int      // where its entries start
	result *value
	class  *ir.Type // that a convenience initializer is making
	failed bool     // an initializer has returned nil
}

func (m *machine) frame() *frame { return m.frames[len(m.frames)-1] }

// temporary returns an empty value that lasts to the end of the current scope.
func (m *machine) temporary(t *ir.Type) operand {
	v := new(value)
	if !isPlain(t) {
		m.stack = append(m.stack, entry{typ: t, at: v, owned: true})
	}
	return operand{v, true}
}

// declare makes a variable, with no value yet.
func (m *machine) declare(v *ir.Var) {
	e := entry{v: v, typ: v.Type, at: new(value), owned: true}
	if v.Storage != ir.Local {
		m.globals, m.globalAt[v] = append(m.globals, e), e.at
		return
	}
	if m.stack = append(m.stack, e); v.Boxed {
		m.allocate(e.at, &record{kind: trace.VariableBox, typ: v.Type, vars: []*ir.Var{v}})
	}
}

// local returns the entry of a local variable that the current call declares or captures.
func (m *machine) local(v *ir.Var) entry {
	entries := m.stack[m.frame().base:]
	m.spend(len(entries) / 32)
	for i := len(entries) - 1; i >= 0; i-- {
		if entries[i].v == v {
			return entries[i]
		}
	}
	m.stop(trace.Invalid, m.pos, "'%s' is used before it is declared", v.Name)
	return entry{}
}

// unwind ends the scope that began when the stack had mark entries.
func (m *machine) unwind(mark int) {
	for top := len(m.stack) - 1; top >= mark; top-- {
		switch e := m.stack[top]; {
		case e.deferred != nil:
			pos, jump := m.pos, m.jump
			m.block(e.deferred)
			m.pos, m.jump = pos, jump
		case !e.owned:
		case e.v != nil:
			m.because("as %s goes out of scope", e.v)
			destroy(e.at)
		default:
			m.because("as a temporary ends", nil)
			discard(e.at, e.typ)
		}
		m.stack = m.stack[:top]
	}
}

// scoped returns a result of a type that fill sets. The other temporaries of fill end with it.
func (m *machine) scoped(t *ir.Type, fill func(result *value)) operand {
	result := m.temporary(t)
	mark := len(m.stack)
	fill(result.value)
	m.unwind(mark)
	return result
}

// spend stops the program if it has done too much, or its context has ended. The caller
// must hold no reference outside the stack.
func (m *machine) spend(work int) {
	if m.work -= work; m.work >= m.nextLook {
		return
	}
	if m.nextLook = max(m.work-4096, 0); m.work < 0 {
		m.stop(trace.Limit, m.pos, "the program was stopped at the limit of %d million operations; is a loop endless?", maxWork/1_000_000)
	} else if m.ctx.Err() != nil {
		m.stop(trace.Limit, m.pos, "the program was stopped: %v", context.Cause(m.ctx))
	}
}

// spendOn pays for storing some values. It never stops the program: the next spend does.
func (m *machine) spendOn(values int) { m.work -= values * workPerValue }

// descend goes a level deeper. The caller lowers m.nesting again.
func (m *machine) descend() {
	m.spend(1)
	if m.nesting++; m.nesting > maxNesting {
		m.stop(trace.Limit, m.pos, "calls, expressions and values are nested more than %d levels deep", maxNesting)
	}
}

// trap stops the program as Swift's runtime does.
func (m *machine) trap(at syntax.Node, format string, args ...any) {
	m.stop(trace.Fatal, at.Position(), format, args...)
}

// stop ends the run, and leaves it by a panic. Everything is released first, so that a
// teardown that the panic passes through finds no reference left to its object.
func (m *machine) stop(kind trace.ProblemKind, at syntax.Pos, format string, args ...any) {
	m.pos = at
	m.trace.Problem = &trace.Problem{Kind: kind, Line: at.Line, Column: at.Column, Message: fmt.Sprintf(format, args...)}
	m.end()
	panic(m)
}

// end takes the last step, and releases everything without running any more of the program.
func (m *machine) end() {
	m.trace.Output = m.output.String()
	m.lastStep()
	m.stopped = true
	for _, e := range slices.Concat(m.stack, m.globals) {
		if e.owned {
			destroy(e.at)
		}
	}
	// Each cycle passes through an instance or a variable's box. A Dead one's fields are empty.
	for _, r := range m.objects {
		for i := range r.fields {
			held := r.fields[i]
			r.fields[i] = value{}
			destroy(&held)
		}
	}
}
