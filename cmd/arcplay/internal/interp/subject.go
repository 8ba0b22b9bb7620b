package interp

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// A switch that owns its subject takes it apart as it decides, wherever no later case could
// need it whole. That sets the order in which the parts are released. Swift decides with a
// matrix, which has a row for each pattern and a column for each part, and so does takeApart.

// A row has the patterns that one item of a case has for the columns.
type row struct {
	patterns []*ir.Pattern
	item     *ir.Match
}

// takeApart splits the subject after an item has matched it. The item's variables, which
// hold copies, are the stack from mark up. It returns where they start afterwards.
func (m *machine) takeApart(s *ir.Switch, chosen *ir.Match, subject *value, mark int) int {
	var rows []row
	for _, each := range s.Cases {
		for i, item := range each.Items {
			rows = append(rows, row{[]*ir.Pattern{item.Pattern}, &each.Items[i]})
		}
	}
	columns := []*value{subject} // nil where the switch only borrows the part
	for {
		m.spend(len(rows) * len(columns))
		at, n := testedColumn(rows)
		found := slices.IndexFunc(rows[:n], func(r row) bool { return r.item == chosen })
		if found < 0 {
			rows = rows[n:]
			continue
		}
		last := n == len(rows)
		for i, p := range rows[0].patterns {
			if !last && !m.inMemory(p.Type) {
				columns[i] = nil
			}
		}
		if rows = rows[:n]; at < 0 {
			m.handOver(rows[0], columns, last, mark)
			return mark
		}
		test := rows[found].patterns[at]
		rows = slices.DeleteFunc(rows, func(r row) bool { return !sameShape(r.patterns[at], test) })
		parts := make([]*value, len(test.Parts))
		if from := columns[at]; from != nil && canSplit(test) && (last || test.Kind == ir.Elements || settles(rows, at)) {
			for i, p := range test.Parts {
				parts[i] = new(value)
				m.stack, mark = slices.Insert(m.stack, mark, entry{typ: unsplit(p.Type), at: parts[i], owned: true}), mark+1
				m.put(parts[i], operand{&from.parts[i], true})
			}
			if unwanted := m.unwanted(rows, at); from == subject && unwanted >= 0 {
				m.drop(operand{parts[unwanted], true})
				parts[unwanted] = nil
			}
		}
		for i, r := range rows {
			rows[i].patterns = spread(r.patterns, at, r.patterns[at].Parts)
		}
		columns = spread(columns, at, parts)
	}
}

func canSplit(p *ir.Pattern) bool {
	return p.Kind == ir.Elements || p.Kind == ir.IsSome || p.Kind == ir.IsCase && !p.Case.Indirect
}

// settles reports whether some row must match, now that one column's case is known.
func settles(rows []row, at int) bool {
	var refutable func(*ir.Pattern) bool
	refutable = func(p *ir.Pattern) bool {
		return p.Kind != ir.Wildcard && p.Kind != ir.Binding && (p.Kind != ir.Elements || slices.ContainsFunc(p.Parts, refutable))
	}
	return slices.ContainsFunc(rows, func(r row) bool {
		return r.item.X == nil && !slices.ContainsFunc(slices.Concat(r.patterns[:at], r.patterns[at].Parts, r.patterns[at+1:]), refutable)
	})
}

// inMemory reports whether Swift keeps a type's values out of registers. It splits those
// even where a later case could need them, since it can put them together again.
func (m *machine) inMemory(t *ir.Type) bool {
	m.spend(1)
	switch t.Kind {
	case ir.Optional:
		return m.inMemory(t.Elem)
	case ir.Tuple, ir.Struct:
		return slices.ContainsFunc(t.Parts, func(v *ir.Var) bool { return v.Ref == trace.Weak || m.inMemory(v.Type) })
	case ir.Enum:
		return slices.ContainsFunc(t.Cases, func(c *ir.Case) bool { return c.Payload != nil && !c.Indirect && m.inMemory(c.Payload) })
	}
	return t.IsContainer()
}

// unwanted returns the only element of a tuple that holds references, if every row ignores
// it, or else -1. If the tuple is the subject, Swift releases that one at once.
func (m *machine) unwanted(rows []row, at int) int {
	tuple := rows[0].patterns[at]
	counted := func(p *ir.Pattern) bool { return !m.layoutOf(p.Type).POD }
	if tuple.Kind != ir.Elements || len(tuple.Parts) < 2 || m.inMemory(tuple.Type) {
		return -1
	}
	only := slices.IndexFunc(tuple.Parts, counted)
	if only < 0 || slices.ContainsFunc(tuple.Parts[only+1:], counted) ||
		slices.ContainsFunc(rows, func(r row) bool { return r.patterns[at].Parts[only].Kind != ir.Wildcard }) {
		return -1
	}
	return only
}

// testedColumn returns the column that the most leading rows test, and how many those are.
// If the first row tests none, it returns -1 and that one row.
func testedColumn(rows []row) (at, n int) {
	at = -1
	for i := range rows[0].patterns {
		run := 0
		for run < len(rows) && testsShape(rows[run].patterns[i]) {
			run++
		}
		if run > n {
			at, n = i, run
		}
	}
	for i := 1; i < n; i++ {
		if (rows[i].patterns[at].Kind == ir.IsType) != (rows[0].patterns[at].Kind == ir.IsType) {
			return at, i
		}
	}
	return at, max(n, 1)
}

// testsShape reports whether a pattern looks inside a value, and does not just bind or compare it.
func testsShape(p *ir.Pattern) bool {
	if _, constant := p.Value.(*ir.Const); p.Kind == ir.Equals {
		return constant && p.Type == ir.BoolType
	}
	return p.Kind != ir.Wildcard && p.Kind != ir.Binding
}

func sameShape(a, b *ir.Pattern) bool {
	return a.Kind == b.Kind && a.Case == b.Case && (a.Kind != ir.Equals || a.Value.(*ir.Const).Bits == b.Value.(*ir.Const).Bits)
}

// spread replaces a column with its parts as Swift does: the first takes its place, and
// the others go last. If there is none, the last column takes its place.
func spread[T any](columns []T, at int, parts []T) []T {
	if last := len(columns) - 1; len(parts) == 0 {
		columns[at] = columns[last]
		return columns[:last]
	}
	columns[at] = parts[0]
	return append(columns, parts[1:]...)
}

// handOver leaves each part that is bound to its variable alone, in the order of the columns.
func (m *machine) handOver(r row, columns []*value, last bool, mark int) {
	for i, p := range r.patterns {
		if p.Kind != ir.Binding {
			continue
		}
		m.spend(len(columns) / 32)
		at := mark + slices.IndexFunc(m.stack[mark:], func(e entry) bool { return e.v == p.Var })
		m.stack[mark], m.stack[at] = m.stack[at], m.stack[mark]
		if mark++; columns[i] != nil && (last || r.item.X == nil) {
			m.because("as %s takes its place", p.Var)
			destroy(columns[i])
		}
	}
}

// unwindBelow releases the stack's entries from outer up to mark, and keeps those above.
// It returns where those start afterwards.
func (m *machine) unwindBelow(outer, mark int) int {
	kept := len(m.stack) - mark
	m.stack = append(m.stack[:outer], slices.Concat(m.stack[mark:], m.stack[outer:mark])...)
	m.unwind(outer + kept)
	return outer
}
