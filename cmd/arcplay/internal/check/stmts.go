package check

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// A target is a statement that break can leave.
type target struct {
	stmt      ir.Stmt
	label     string
	loop      bool
	breaks    flow
	continues flow
}

func (c *checker) block(b *syntax.Block) *ir.Block {
	if b.Err != nil {
		unparsed(b.Err)
	}
	checked := &ir.Block{Pos: b.Pos, End: b.End}
	c.scoped(func() { checked.Stmts = c.statements(b.Stmts) })
	return checked
}

func (c *checker) statements(stmts []syntax.Stmt) (all []ir.Stmt) {
	nested := map[syntax.Stmt]*ir.Func{} // in scope from the start of the block
	for _, s := range stmts {
		if d, ok := s.(*syntax.FuncDecl); ok {
			nested[s] = c.freeFunc(d)
		}
	}
	for _, s := range stmts {
		switch d := s.(type) {
		case *syntax.FuncDecl:
			c.body(nested[s], d.Body)
		case *syntax.VarDecl:
			for _, b := range bindings(d) {
				all = append(all, c.variable(d, b))
			}
		default:
			all = append(all, c.statement(s, ""))
		}
	}
	return all
}

func (c *checker) statement(s syntax.Stmt, label string) ir.Stmt {
	defer c.descend(s)()
	switch s := s.(type) {
	case *syntax.ExprStmt:
		if _, ok := s.X.(*syntax.Closure); ok {
			invalid(s, "this closure is never used; for a block of statements, write 'do' before it")
		}
		return c.evaluate(s, c.expr(s.X, nil))
	case *syntax.Block:
		return c.block(s)
	case *syntax.Labeled:
		switch s.Stmt.(type) {
		case *syntax.If, *syntax.Do:
			unsupported(s, "a label on 'if' or 'do'")
		}
		return c.statement(s.Stmt, s.Label)
	case *syntax.Do:
		if s.Catches != nil {
			unsupported(s.Catches[0], "'catch'")
		}
		return c.block(s.Body)
	case *syntax.If:
		return c.ifElse(s)
	case *syntax.Guard:
		return c.guard(s)
	case *syntax.While:
		return c.while(s, label)
	case *syntax.For:
		return c.forIn(s, label)
	case *syntax.Switch:
		return c.switchCases(s, label)
	case *syntax.Defer:
		inner, deferring := c.context, c.fn.deferring
		inner.targets, inner.flow.fresh, c.fn.deferring = nil, nil, true
		checked := &ir.Defer{Pos: s.Pos}
		c.within(inner, func() { checked.Body = c.block(s.Body) })
		c.fn.deferring = deferring
		return checked
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.TypeDecl, *syntax.AliasDecl:
		unsupported(s, "a type declared inside a function or a block")
	case *syntax.IfConfig:
		unsupported(s, "'#if'")
	}
	invalid(s, "this declaration cannot be here")
	return nil
}

func (c *checker) evaluate(at syntax.Node, e ir.Expr) ir.Stmt {
	if e.Info().Type == ir.NeverType {
		c.flow.dead = true
	}
	return &ir.Evaluate{Pos: at.Position(), X: e}
}

func (c *checker) variable(d *syntax.VarDecl, b *syntax.Binding) ir.Stmt {
	allow(d.Modifiers, "weak unowned")
	if b.Accessors != nil {
		unsupported(b.Accessors[0], "'%s' on a variable that is no property", b.Accessors[0].Kind)
	}
	model := &ir.Var{Pos: b.Pos, Ref: ownership(d)}
	if b.Type != nil {
		c.annotate(model, b.Type)
	}
	_, single := b.Pattern.(*syntax.Ident)
	var value ir.Expr
	switch {
	case b.Init != nil:
		value = c.initialValue(model, b.Init)
	case b.Type == nil || !single:
		unsupported(b, "a variable with neither a type nor a value of its own")
	case startsNil(d, b):
		value = &ir.Const{Node: node(b, model.Type)}
	}
	checkOwnership(model)
	binder := "var"
	if d.Let {
		binder = "let"
	}
	checked := &ir.Declare{Pos: b.Pos, Match: c.match(b.Pattern, model.Type, binder, nil)}
	checked.X = value
	for _, v := range checked.Vars {
		if v.Ref, v.Implicit = model.Ref, model.Implicit; c.scope == c.globals {
			v.Storage = ir.Global
		}
		if c.declare(v); value == nil {
			c.spend(b, len(c.flow.unset))
			c.flow.add(v)
		}
	}
	return checked
}

// conditions checks a list of them. Unless they are a guard's, each that binds opens a
// scope, which the caller must close.
func (c *checker) conditions(written []syntax.Condition, guard bool) (all []ir.Match) {
	for _, each := range written {
		if each.Kind == "" {
			all = append(all, ir.Match{X: c.coerce(each.X, ir.BoolType)})
			continue
		}
		var x ir.Expr
		if each.Type != nil {
			x = c.coerce(each.X, c.optional(each, c.resolve(each.Type)))
		} else {
			x = c.expr(each.X, nil)
		}
		var m ir.Match
		if t := x.Info().Type; each.Kind == "case" {
			m = c.match(each.Pattern, t, "", nil)
		} else if t.Kind != ir.Optional {
			invalid(each.X, "'%s' in a condition needs an optional value, not '%s'", each.Kind, t)
		} else {
			m = c.match(&syntax.Postfix{Pos: each.Pos, Op: "?", X: each.Pattern}, t, each.Kind, nil)
		}
		if !guard {
			c.scope = newScope(c.scope)
		}
		for _, v := range m.Vars {
			if old := c.scope.vars[v.Name]; old != nil && !c.guarded[old] {
				invalid(v, "invalid redeclaration of '%s'", v.Name)
			}
			if delete(c.scope.vars, v.Name); c.scope == c.globals {
				v.Storage = ir.Global
			}
			c.declare(v)
			c.guarded[v] = true
		}
		m.X = x
		all = append(all, m)
	}
	return all
}

func (c *checker) ifElse(s *syntax.If) ir.Stmt {
	outer := c.scope
	checked := &ir.If{Pos: s.Pos, Conditions: c.conditions(s.Conditions, false)}
	before := c.flow
	checked.Then = c.block(s.Then)
	after := c.flow
	if c.scope, c.flow = outer, before; s.Else != nil {
		checked.Else = c.statement(s.Else, "")
	}
	if c.flow = c.merge(s, after, c.flow); after.dead && alwaysHold(checked.Conditions) {
		c.flow.dead = true
	}
	return checked
}

func (c *checker) guard(s *syntax.Guard) ir.Stmt {
	before := c.flow
	checked := &ir.If{Pos: s.Pos, Else: c.block(s.Else)}
	leaves := c.flow.dead
	c.flow = before
	if checked.Conditions = c.conditions(s.Conditions, true); !leaves && !alwaysHold(checked.Conditions) {
		invalid(s, "the body of a 'guard' must not fall through; leave the scope with 'return', 'break' or 'continue'")
	}
	return checked
}

// alwaysHold reports whether each condition is the literal true.
func alwaysHold(conditions []ir.Match) bool {
	return !slices.ContainsFunc(conditions, func(each ir.Match) bool {
		constant, ok := each.X.(*ir.Const)
		return !ok || constant.Bits != 1 || each.Pattern != nil
	})
}

// breakable runs check with a new target for jumps.
func (c *checker) breakable(s ir.Stmt, label string, loop bool, check func()) *target {
	t := &target{stmt: s, label: label, loop: loop, breaks: flow{dead: true}, continues: flow{dead: true}}
	outer, targets := c.scope, c.targets
	c.targets = append(slices.Clip(targets), t)
	check()
	c.scope, c.targets = outer, targets
	return t
}

// loopBody checks a body that may run many times, and so can give no constant its value.
func (c *checker) loopBody(b *syntax.Block) *ir.Block {
	c.flow.fresh = slices.DeleteFunc(slices.Clone(c.flow.fresh), func(v *ir.Var) bool { return v.Let })
	return c.block(b)
}

func (c *checker) while(s *syntax.While, label string) ir.Stmt {
	checked := &ir.While{Pos: s.Pos, Repeat: s.Repeat}
	exit := c.flow
	t := c.breakable(checked, label, true, func() {
		if s.Repeat {
			checked.Body = c.loopBody(s.Body)
			c.flow = c.merge(s, c.flow, c.targets[len(c.targets)-1].continues)
			checked.Conditions, exit = c.conditions(s.Conditions, false), c.flow
		} else {
			checked.Conditions = c.conditions(s.Conditions, false)
			checked.Body = c.loopBody(s.Body)
		}
	})
	if alwaysHold(checked.Conditions) {
		exit.dead = true
	}
	c.flow = c.merge(s, exit, t.breaks)
	return checked
}

func (c *checker) forIn(s *syntax.For, label string) ir.Stmt {
	checked := &ir.For{Pos: s.Pos, Sequence: c.sequence(s.Sequence)}
	element, before := c.elementOf(s, checked.Sequence.Info().Type), c.flow
	if s.Type != nil && c.resolve(s.Type) != element {
		unsupported(s.Type, "a loop's variable whose type is not the elements'")
	}
	c.breakable(checked, label, true, func() {
		binder := "let"
		if s.Case {
			binder = ""
		}
		checked.Item = c.item(syntax.CaseItem{Pattern: s.Pattern, Where: s.Where}, element, binder, nil)
		checked.Body = c.loopBody(s.Body)
	})
	c.flow = before
	return checked
}

// item checks a pattern and its where clause, and leaves a scope open with its variables.
func (c *checker) item(x syntax.CaseItem, t *ir.Type, binder string, same []*ir.Var) ir.Match {
	m := c.match(x.Pattern, t, binder, same)
	c.scope = newScope(c.scope)
	for _, v := range m.Vars {
		c.declare(v)
	}
	if x.Where != nil {
		m.X = c.coerce(x.Where, ir.BoolType)
	}
	return m
}

func (c *checker) switchCases(s *syntax.Switch, label string) ir.Stmt {
	checked := &ir.Switch{Pos: s.Pos, Subject: c.expr(s.Subject, nil), End: s.End}
	subject, before, after := checked.Subject.Info().Type, c.flow, flow{dead: true}
	var rows [][]*ir.Pattern
	t := c.breakable(checked, label, false, func() {
		outer := c.scope
		for i, each := range s.Cases {
			one := ir.SwitchCase{Pos: each.Pos}
			if c.flow = before; len(each.Body.Stmts) == 0 {
				invalid(each, "a case needs at least one statement")
			} else if each.Items == nil && i < len(s.Cases)-1 {
				invalid(s.Cases[i+1], "no case can follow 'default'")
			} else if each.Items == nil {
				each.Items = []syntax.CaseItem{{Pattern: &syntax.Ident{Pos: each.Pos, Name: "_"}}}
			}
			var same []*ir.Var
			for j, written := range each.Items {
				c.scope = outer
				m := c.item(written, subject, "", same)
				if j > 0 && (len(m.Vars) != len(same) || slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return !slices.Contains(same, v) })) {
					invalid(written.Pattern, "every pattern of a case must bind the same variables, with the same types")
				}
				if same, one.Items = m.Vars, append(one.Items, m); m.X == nil {
					rows = append(rows, []*ir.Pattern{m.Pattern})
				}
			}
			one.Body = c.block(each.Body)
			checked.Cases, after = append(checked.Cases, one), c.merge(each, after, c.flow)
		}
	})
	if !c.covers(s, rows, []*ir.Type{subject}) {
		invalid(s, "switch must be exhaustive")
	}
	c.flow = c.merge(s, after, t.breaks)
	return checked
}

func (c *checker) jump(s *syntax.Jump) ir.Stmt {
	if s.Kind == "return" {
		checked := c.ret(s)
		c.flow.dead = true
		return checked
	} else if s.Kind != "break" && s.Kind != "continue" {
		unsupported(s, "'%s'", s.Kind)
	}
	for _, t := range slices.Backward(c.targets) {
		if s.Label != "" && s.Label != t.label || s.Kind == "continue" && !t.loop {
			continue
		}
		if s.Kind == "break" {
			t.breaks = c.merge(s, t.breaks, c.flow)
		} else {
			t.continues = c.merge(s, t.continues, c.flow)
		}
		c.flow.dead = true
		return &ir.Jump{Pos: s.Pos, Target: t.stmt, Continue: s.Kind == "continue"}
	}
	invalid(s, "this '%s' has no loop or switch to leave", s.Kind)
	return nil
}

func (c *checker) ret(s *syntax.Jump) ir.Stmt {
	checked, f := &ir.Return{Pos: s.Pos}, c.fn
	switch {
	case f.topLevel || f.deferring:
		invalid(s, "'return' cannot leave the top-level code or a 'defer'")
	case f.IsInit && s.Value == nil:
		c.endInit(s)
	case f.IsInit:
		if checked.Fails = true; !f.Failable || !isNil(s.Value) {
			invalid(s, "only 'init?' can return a value, and only nil")
		}
	case s.Value == nil && f.Result == nil:
		f.Result = ir.VoidType
	case s.Value == nil && f.Result != ir.VoidType:
		invalid(s, "this function must return a value of type '%s'", f.Result)
	case s.Value != nil:
		e := c.expr(s.Value, f.Result)
		if e.Info().Type == ir.NeverType {
			return c.evaluate(s, e)
		} else if f.Result == nil {
			f.Result = e.Info().Type
		}
		checked.Value = c.convert(e, f.Result)
	}
	return checked
}
