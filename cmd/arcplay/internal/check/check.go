// Package check turns Swift source into a program that package interp can run, or says
// why it cannot: Swift would reject it, it is outside the subset, or it is too large.
//
// It works in four passes: the names of types; their members' signatures; the top-level
// code; and the bodies of functions. Types flow both ways through an expression, but
// nothing is solved for: a literal or a closure takes the type that its context offers.
package check

import (
	"fmt"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

const (
	maxWork    = 5_000_000 // expressions checked, cases tried and the like
	maxNesting = 2_000     // of expressions, and of declarations whose types need each other

	attemptSurcharge = 40
)

// Program checks a program, and returns its top-level code or the first problem found.
func Program(source string) (main *ir.Block, problem *trace.Problem) {
	c := &checker{
		types:     map[string]*ir.Type{},
		generics:  map[string]*generic{},
		aliases:   map[string]*alias{},
		nominal:   map[*ir.Type]*nominal{},
		members:   map[any]member{},
		pending:   map[*ir.Var]func(){},
		functions: map[*ir.Func]*function{},
		declarer:  map[*ir.Var]*function{},
		implicit:  map[ir.Expr]bool{},
		guarded:   map[*ir.Var]bool{},
		mentioned: map[*ir.Var]bool{},
		selected:  map[ir.Expr]ir.Expr{},
		globals:   newScope(nil),
	}
	problem = c.try(func() {
		file, err := syntax.Parse(source)
		if bad := (*syntax.Error)(nil); errors.As(err, &bad) {
			unparsed(bad)
		}
		main = c.file(file)
	})
	return main, problem
}

type checker struct {
	types     map[string]*ir.Type // declared ones by full name, and the others by spelling
	generics  map[string]*generic
	aliases   map[string]*alias
	nominal   map[*ir.Type]*nominal
	declared  []*nominal     // in source order
	members   map[any]member // by *ir.Var or *ir.Func
	pending   map[*ir.Var]func()
	functions map[*ir.Func]*function
	declarer  map[*ir.Var]*function // of each local variable
	implicit  map[ir.Expr]bool      // optionals that unwrap themselves where they must
	guarded   map[*ir.Var]bool      // bound by a condition, so that another may bind the name again
	mentioned map[*ir.Var]bool
	selected  map[ir.Expr]ir.Expr // the stored property that is taken from a value
	globals   *scope

	finished        int  // how many of declared have all their members
	settled         bool // and that is all of them, so a new one must get its members at once
	specializations int

	bodies []func() // to check after the top-level code
	last   []func() // to check once every function's captures are known
	work   int
	depth  int

	surcharge int // on each unit of work, during an attempt

	context
}

// A context is where the checker is.
type context struct {
	owner     *ir.Type // the innermost type around the code
	fn        *function
	scope     *scope
	flow      flow
	targets   []*target
	chain     *[]*ir.Chain // the ?s so far of the postfix expression being checked
	assigning syntax.Expr  // the left side of the assignment being checked
}

// within runs check in another context.
func (c *checker) within(other context, check func()) {
	saved := c.context
	c.context = other
	check()
	c.context = saved
}

// try runs check, and returns its problem after putting the context back.
func (c *checker) try(check func()) (problem *trace.Problem) {
	saved, depth := c.context, c.depth
	defer func() {
		if value := recover(); value != nil {
			var ok bool
			if problem, ok = value.(*trace.Problem); !ok {
				panic(value)
			}
			c.context, c.depth = saved, depth
		}
	}()
	check()
	return nil
}

// attempt is try for code that may be checked again. Attempts inside each other multiply,
// so their work costs more, and a limit ends them all.
func (c *checker) attempt(check func()) *trace.Problem {
	outer := c.surcharge
	c.surcharge = attemptSurcharge
	problem := c.try(check)
	if c.surcharge = outer; problem != nil && problem.Kind == trace.Limit {
		panic(problem)
	}
	return problem
}

func fail(kind trace.ProblemKind, at syntax.Node, format string, args ...any) {
	pos := at.Position()
	panic(&trace.Problem{Kind: kind, Line: pos.Line, Column: pos.Column, Message: fmt.Sprintf(format, args...)})
}

// invalid refuses what Swift rejects too.
func invalid(at syntax.Node, format string, args ...any) { fail(trace.Invalid, at, format, args...) }

// unsupported refuses a construct by its name.
func unsupported(at syntax.Node, what string, args ...any) {
	fail(trace.Unsupported, at, what+" is outside the subset of Swift that arcplay runs", args...)
}

func unparsed(err *syntax.Error) {
	if err.IsLimit() {
		fail(trace.Limit, err.Pos, "%s", err.Message)
	}
	invalid(err.Pos, "%s", err.Message)
}

func (c *checker) spend(at syntax.Node, work int) {
	if c.work += work * (1 + c.surcharge); c.work > maxWork {
		fail(trace.Limit, at, "the program is too complex to check")
	}
}

// descend goes a level deeper, and returns how to come back.
func (c *checker) descend(at syntax.Node) func() {
	c.spend(at, 1)
	if c.depth++; c.depth > maxNesting {
		fail(trace.Limit, at, "declarations depend on each other more than %d levels deep", maxNesting)
	}
	return func() { c.depth-- }
}

func (c *checker) file(file *syntax.File) *ir.Block {
	c.scope = c.globals
	c.declareTypes(file.Stmts)
	var code []syntax.Stmt
	for _, s := range file.Stmts {
		switch s := s.(type) {
		case *syntax.TypeDecl, *syntax.AliasDecl:
		case *syntax.FuncDecl:
			f := c.freeFunc(s)
			c.bodies = append(c.bodies, func() { c.within(context{scope: c.globals}, func() { c.body(f, s.Body) }) })
		case *syntax.OtherDecl:
			if s.Kind != "import" || s.Name != "Foundation" && s.Name != "Swift" {
				unsupported(s, "'%s %s'", s.Kind, s.Name)
			}
		default:
			code = append(code, s)
		}
	}
	c.settle()
	c.fn = &function{Func: &ir.Func{}, topLevel: true}
	main := &ir.Block{Pos: syntax.Pos{Line: 1, Column: 1}, Stmts: c.statements(code)}
	for i := 0; i < len(c.bodies); i++ {
		c.bodies[i]()
	}
	c.resolveCaptures()
	for _, check := range c.last {
		check()
	}
	return main
}

// A scope has the variables and functions of one block.
type scope struct {
	outer *scope
	vars  map[string]*ir.Var
	funcs map[string][]*ir.Func // by base name
}

func newScope(outer *scope) *scope {
	return &scope{outer, map[string]*ir.Var{}, map[string][]*ir.Func{}}
}

// scoped runs check in a new scope.
func (c *checker) scoped(check func()) {
	c.scope = newScope(c.scope)
	check()
	c.scope = c.scope.outer
}

func (c *checker) declare(v *ir.Var) {
	if v.Storage == ir.Local {
		c.declarer[v] = c.fn
	}
	if v.Name == "_" {
		return
	}
	if c.scope.vars[v.Name] != nil || c.scope == c.globals && c.types[v.Name] != nil {
		invalid(v, "invalid redeclaration of '%s'", v.Name)
	}
	if c.scope.funcs[v.Name] != nil {
		unsupported(v, "a variable with the name of a function, '%s',", v.Name)
	}
	c.scope.vars[v.Name] = v
}
