package interp

import (
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
)

// An exit is how a statement ends.
type exit uint8

const (
	onward exit = iota
	jumped      // see machine.jump
	returned
)

func (m *machine) statements(stmts []ir.Stmt) exit {
	for _, s := range stmts {
		if how := m.statement(s); how != onward {
			return how
		}
	}
	return onward
}

func (m *machine) block(b *ir.Block) exit { return m.body(b, len(m.stack)) }

// body runs a block, and ends its scope together with that of the variables bound for it.
func (m *machine) body(b *ir.Block, mark int) exit {
	how := m.statements(b.Stmts)
	if how == onward {
		m.pos = b.End
	}
	names := m.namesAbove(mark)
	if m.unwind(mark); names != nil {
		m.step(func() string { return list(names) + agree(len(names), " goes", " go") + " out of scope" })
	}
	return how
}

// namesAbove lists the variables of a scope, last first, if steps are being recorded.
func (m *machine) namesAbove(mark int) (names []string) {
	for i := len(m.stack) - 1; i >= mark && m.isRecording(); i-- {
		if e := m.stack[i]; e.v != nil && e.owned && e.at.set && !isPlain(e.typ) {
			names = append(names, quote(e.v.Name))
		}
	}
	return names
}

func quote(name string) string { return "‘" + name + "’" }

func (m *machine) statement(s ir.Stmt) (how exit) {
	m.descend()
	m.pos = s.Position()
	switch s := s.(type) {
	case *ir.Block:
		how = m.block(s)
	case *ir.Declare:
		m.declaration(s)
	case *ir.Evaluate:
		if m.evaluate(s.X); m.frame().failed {
			how = returned
		}
	case *ir.If:
		how = m.ifElse(s)
	case *ir.While:
		how = m.while(s)
	case *ir.For:
		how = m.forIn(s)
	case *ir.Switch:
		how = m.switchCases(s)
	case *ir.Defer:
		m.stack = append(m.stack, entry{deferred: s.Body})
		m.step(func() string { return "The block is deferred to the end of this scope" })
	case *ir.Return:
		if f := m.frame(); s.Value != nil {
			m.evalInto(f.result, s.Value)
		} else {
			f.failed = s.Fails
		}
		how = returned
	case *ir.Jump:
		m.jump, how = s, jumped
	}
	m.nesting--
	return how
}

func (m *machine) declaration(s *ir.Declare) {
	if s.X == nil {
		for _, v := range s.Vars {
			m.declare(v)
		}
	} else {
		m.condition(s.Match)
	}
	m.step(func() string {
		var names []string
		for _, v := range s.Vars {
			names = append(names, quote(v.Name))
		}
		switch {
		case names == nil:
			return "The value is thrown away"
		case s.X == nil:
			return list(names) + " is declared, with no value yet"
		case len(names) > 1:
			return list(names) + " are declared"
		}
		v := s.Vars[0]
		as := m.brief(m.storage(v, s), v.Type, v.Ref)
		if v.Ref != "" && as != "nil" {
			as = aReference(v.Ref) + " to " + as
		}
		return names[0] + " is declared as " + as
	})
}

func (m *machine) evaluate(e ir.Expr) {
	printed := m.output.Len()
	mark := len(m.stack)
	m.assigned = ""
	m.eval(e)
	assigned := m.assigned
	m.unwind(mark)
	m.step(func() string {
		for chain, ok := e.(*ir.Chain); ok; chain, ok = e.(*ir.Chain) {
			if e = chain.Body; m.skipped == chain {
				return quote(ir.Spell(chain.Subject)) + " is nil, so the rest of the statement is skipped"
			}
		}
		switch e := e.(type) {
		case *ir.Assign:
			if _, several := e.To.(*ir.List); e.To == nil {
				return "The value is thrown away"
			} else if !several {
				return quote(ir.Spell(e.To)) + " is set to " + assigned
			}
			return "The variables are assigned"
		case *ir.Operator:
			if changed, ok := e.Args[0].(*ir.InOut); ok {
				return quote(ir.Spell(changed)) + " is changed by " + e.Op + "="
			}
		case *ir.Call:
			if changed, ok := e.Self.(*ir.InOut); ok {
				return quote(ir.Spell(changed)) + " is changed by " + e.Func.Name
			} else if e.Func.Name == "print" {
				return "The program prints " + strconv.Quote(shorten(strings.TrimSuffix(m.output.String()[printed:], "\n"), 60))
			}
			return "The call of " + e.Func.Name + " is over"
		}
		return "The statement is over"
	})
}

// condition tests one condition, or makes one declaration. Its variables stay on the
// stack, and its temporaries do not.
func (m *machine) condition(c ir.Match) (holds bool) {
	for _, v := range c.Vars {
		m.declare(v)
	}
	mark := len(m.stack)
	if c.Pattern == nil {
		holds = m.eval(c.X).isTrue()
	} else {
		holds = m.matchExpr(c.Pattern, c.X)
	}
	m.unwind(mark)
	return holds
}

// conditions tests a list of them. If one fails, the variables of the others go.
func (m *machine) conditions(all []ir.Match) bool {
	mark := len(m.stack)
	var bound []string
	for _, c := range all {
		if !m.condition(c) {
			m.unwind(mark)
			m.step(func() string { return "The condition does not hold" })
			return false
		}
		bound = m.appendNames(bound, c.Vars)
	}
	m.step(func() string { return "The condition holds" + binding(bound) })
	return true
}

func (m *machine) appendNames(names []string, vars []*ir.Var) []string {
	for i := 0; i < len(vars) && m.isRecording(); i++ {
		v := vars[i]
		names = append(names, quote(v.Name)+" as "+m.brief(m.storage(v, v), v.Type, ""))
	}
	return names
}

func binding(names []string) string {
	if names == nil {
		return ""
	}
	return ", with " + list(names)
}

func (m *machine) ifElse(s *ir.If) exit {
	mark := len(m.stack)
	switch holds := m.conditions(s.Conditions); {
	case holds && s.Then != nil:
		return m.body(s.Then, mark)
	case !holds && s.Else != nil:
		return m.statement(s.Else)
	}
	return onward
}

// again reads how a loop's body ended: whether to go round again, and how the loop ends if not.
func (m *machine) again(loop ir.Stmt, how exit) (bool, exit) {
	if how == jumped && m.jump.Target == loop {
		return m.jump.Continue, onward
	}
	return how == onward, how
}

func (m *machine) while(s *ir.While) (how exit) {
	for more, first := true, true; more; first = false {
		mark := len(m.stack)
		if m.pos = s.Pos; s.Repeat {
			m.pos = s.Conditions[0].X.Info().Pos
		}
		if !(s.Repeat && first) && !m.conditions(s.Conditions) {
			break
		}
		more, how = m.again(s, m.body(s.Body, mark))
	}
	return how
}

// item binds a pattern's variables and tests its where clause.
func (m *machine) item(item ir.Match, subject operand) bool {
	outer := len(m.stack)
	for _, v := range item.Vars {
		m.declare(v)
	}
	mark := len(m.stack)
	matches := m.match(item.Pattern, subject)
	if m.unwind(mark); matches && (item.X == nil || m.condition(ir.Match{X: item.X})) {
		return true
	}
	m.unwind(outer)
	return false
}

// hold returns a temporary for a loop's sequence or a switch's subject. Unlike others, it
// goes whole even if it is a tuple.
func (m *machine) hold(e ir.Expr) *value { return m.temporary(unsplit(e.Info().Type)).value }

// unsplit returns the type of a temporary that is not released as a tuple's elements are.
func unsplit(t *ir.Type) *ir.Type { return &ir.Type{Kind: ir.View, Name: t.Name, Base: t} }

func (m *machine) forIn(s *ir.For) (how exit) {
	outer := len(m.stack)
	sequence := m.hold(s.Sequence)
	m.evalInto(sequence, s.Sequence)
	m.each(sequence, s.Sequence.Info().Type, func(element operand) (more bool) {
		mark := len(m.stack)
		if m.pos = s.Pos; !m.item(s.Item, element) {
			return true
		}
		m.step(func() string { return "The loop takes its next element" + binding(m.appendNames(nil, s.Item.Vars)) })
		more, how = m.again(s, m.body(s.Body, mark))
		return more
	})
	if m.unwind(outer); how == onward {
		m.step(func() string { return "The loop is over" })
	}
	return how
}

func (m *machine) switchCases(s *ir.Switch) (how exit) {
	outer := len(m.stack)
	x := m.eval(s.Subject)
	subject := x.value
	if x.owned {
		subject = m.hold(s.Subject)
		m.put(subject, x)
	}
	mark := len(m.stack)
	for _, each := range s.Cases {
		for i, item := range each.Items {
			if m.pos = each.Pos; !m.item(item, borrowed(subject)) {
				continue
			}
			if x.owned && !isPlain(s.Subject.Info().Type) {
				mark = m.takeApart(s, &each.Items[i], subject, mark)
			}
			if len(each.Items) > 1 { // the patterns share the body, and take only their variables to it
				mark = m.unwindBelow(outer, mark)
			}
			m.step(func() string { return "This case matches" + binding(m.appendNames(nil, item.Vars)) })
			if _, how = m.again(s, m.body(each.Body, mark)); how == onward {
				m.pos = s.End
			}
			m.unwind(outer)
			return how
		}
	}
	panic("interp: a switch that was checked is not exhaustive")
}
