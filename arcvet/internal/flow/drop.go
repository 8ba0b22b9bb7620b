package flow

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A drop is a plain assignment, a delete or a reslice that takes a reference out of a
// field or a collection. It leaks unless the reference was released first, or is moved
// by hand: an uncounted copy was read, and becomes the owner.

// A state is what a path last knew of a shared slot. Calls do not make it forget.
type state uint8

const (
	untouched state = iota
	empty
	full
	perhapsFull
)

// A spending notes that some reference in a field or variable was given up in place or
// through a copy.
type spending struct {
	key     *types.Var
	element string   // the copy that was released, until it is dropped
	copy    ast.Expr // what was read, if it has to be dropped
	at      event
	sign    sign
}

type sign uint8

const (
	spent     sign = iota
	unvisited      // a loop over the collection ran no times
	dropped        // something was taken out
	absent         // a lookup in the map failed
)

func dropAt(e ast.Expr) site { return site{pos: e.Pos(), path: "drop"} }

func (r *ref) key() *types.Var {
	if r.from != nil {
		return r.from.key
	}
	return r.variable
}

func (m *machine) note(s spending) {
	if s.key != nil && m.syntax.drops && !slices.Contains(m.spent, s) {
		m.spent = append(slices.Clip(m.spent), s)
	}
}

func (m *machine) noted(key *types.Var, sign sign) bool {
	return slices.ContainsFunc(m.spent, func(s spending) bool { return s.key == key && s.sign == sign })
}

// spend notes that the copy r was given up at an event, which may be unknown.
func (m *machine) spend(r *ref, at event) {
	s := spending{key: r.key()}
	if r.from != nil {
		m.noteEmptied(r.from, at.pos)
		if at.pos.IsValid() && r.Kind == model.Handle {
			if s.at = at; r.byHand {
				s.copy = r.origin
			}
			if _, isIndexed := r.origin.(*ast.IndexExpr); isIndexed && r.Path == "" {
				if m.checkSpent(s.key, r.origin, at); at.verb == "released" {
					s.element = types.ExprString(r.origin)
				}
			}
		}
	}
	m.note(s)
}

// noteEmptied records that the function gives up what a shared slot holds, or some of it.
func (m *machine) noteEmptied(s *slot, pos token.Pos) {
	m.ledger.emptied[s.field] = true
	if m.mark(s.entry, model.GivesUp); s.entry > 0 && m.inputs[s.entry-1].slot != nil && pos.IsValid() {
		m.inputs[s.entry-1].slot.emptied = pos
	}
}

// checkCopies reports the copies that were given up as if moved by hand, although this
// path leaves the original where it was.
func (m *machine) checkCopies() {
	for _, s := range m.spent {
		switch {
		case s.copy == nil:
		case m.noted(s.key, dropped):
			m.settled[site{pos: s.at.pos, path: "copy"}] = true
		default:
			m.findings = append(m.findings, finding{site: site{pos: s.at.pos, path: "copy"}, tentative: true,
				Diagnostic: diagnostic("borrow", s.at.pos, event{s.copy.Pos(), "borrowed"}, "%s is %s through a copy, and also stays where it was; use Retain or Take", brief(s.copy), s.at.verb)})
		}
	}
}

// checkSpent reports an element that is given up after a copy of it was released.
func (m *machine) checkSpent(key *types.Var, e ast.Expr, at event) {
	for _, s := range m.spent {
		if s.key == key && s.element != "" && s.at.pos < at.pos && s.element == types.ExprString(e) {
			m.add(diagnostic("use", at.pos, s.at, "%s is %s, but the same reference was already released through a copy at line %d; use Retain to make another",
				s.element, at.verb, m.line(s.at.pos)))
		}
	}
}

// copies lists the uncounted copies, still in reach, of what is kept under a key.
func (m *machine) copies(key *types.Var) (found []*ref) {
	for _, r := range m.walk(everyVariable).refsSeen {
		if ((r.status == lent || r.status == zero) && r.byHand || r.variable != nil && r.isCurrent() && !r.from.isElement) && r.from.key == key {
			found = append(found, r)
		}
	}
	return found
}

// promote makes a copy the owner of its reference.
func (m *machine) promote(r *ref) {
	m.noteEmptied(r.from, m.pos)
	r.status, r.lenders, r.unsure, r.byHand = owned, nil, true, false
	if m.hold(value{r}); r.listed || r.Plain && !m.ownsCloser(r.from.field) {
		r.excused = true
	}
}

// movedByHand reports whether the path has seen to what is dropped from under key. exact
// picks out the copies that are known to be of that.
func (m *machine) movedByHand(key *types.Var, exact, possible func(*ref) bool) bool {
	m.spent = slices.Clone(m.spent)
	for i := range m.spent {
		if m.spent[i].key == key {
			m.spent[i].element = ""
		}
	}
	m.note(spending{key: key, sign: dropped})
	copies := m.copies(key)
	if slices.ContainsFunc(copies, func(r *ref) bool { return r.status == zero }) {
		return true
	}
	if i := slices.IndexFunc(copies, exact); i >= 0 && !m.noted(key, spent) || i >= 0 && !copies[i].from.isElement {
		for _, r := range copies {
			if r.origin == copies[i].origin && exact(r) {
				m.promote(r)
			}
		}
		return true
	}
	if copies = slices.DeleteFunc(copies, func(r *ref) bool { return !exact(r) && !possible(r) }); m.noted(key, spent) {
		for _, r := range copies {
			if exact(r) && r.variable == nil { // as in a swap
				m.promote(r)
			}
		}
		return true
	}
	for _, r := range copies {
		if len(copies) == 1 && r.from.isElement {
			m.promote(r)
		} else {
			r.unsure = true
		}
	}
	return len(copies) > 0
}

// overwrite checks the plain assignment of r, which may be nil, to a shared slot.
func (m *machine) overwrite(p place, s *slot, part model.Part, r *ref, e ast.Expr) {
	m.note(spending{key: s.key, sign: dropped})
	switch c := p.collection; {
	case part.Kind == model.Opaque, part.Plain && !m.ownsCloser(s.field):
	case c != nil && c.status != lent && c.status != passed: // its members are followed
	case part.Kind == model.Collection:
		m.replaceCollection(s, part, r, e)
	case s.state == empty:
	case c != nil:
		text := types.ExprString(e)
		isIt := func(r *ref) bool { return r.from.isElement && types.ExprString(r.origin) == text }
		if !m.movedByHand(s.key, isIt, isElementCopy) && !m.noted(s.key, absent) && !m.isNewElement(s.key) {
			if r != nil && r.status == zero && !part.Plain {
				m.reportDrop(s, e, "%s is zeroed without a release; call Release, which zeroes it", brief(e))
			} else if !part.Plain || m.closed[s.field] && r != nil && r.status == owned {
				m.unchecked(e.Pos(), event{}, "%s may be full when it is assigned; release what it holds first, or use Set", brief(e))
			}
		}
	case m.movedByHand(s.key, func(r *ref) bool { return r.from == s }, func(*ref) bool { return true }):
		m.settled[dropAt(e)] = true
	default:
		m.overwriteField(s, part, e)
	}
}

// isNewElement reports whether the function has made or grown the collection under key.
func (m *machine) isNewElement(key *types.Var) bool { return m.syntax.grown[key] }

func isElementCopy(r *ref) bool { return r.from.isElement }

func (m *machine) overwriteField(s *slot, part model.Part, e ast.Expr) {
	cure, holds := "use Set", m.isOwning(s.field)
	switch x := m.explorer; {
	case part.Plain:
		cure, holds = "tear it down first", func() bool { return x.ledger.emptied[s.field] && !x.settled[dropAt(e)] }
	case part.Kind == model.Collection:
		cure, holds = "release its elements first", func() bool { return x.isOwning(s.field)() && !x.settled[dropAt(e)] }
	}
	d := diagnostic("leak", e.Pos(), event{}, "%s may be full, and is overwritten without a release; %s", brief(e)+part.Path, cure)
	switch {
	case s.state == full:
		d = diagnostic("leak", e.Pos(), s.filled, "%s, %s at line %d, is overwritten without a release; %s", brief(e)+part.Path, s.filled.verb, m.line(s.filled.pos), cure)
		m.findings = append(m.findings, finding{Diagnostic: d, site: dropAt(e), tentative: m.doubts(&ref{Part: part, origin: e, nonzero: true}), holds: holds})
	case s.entry > 0 && !s.isElement && s.state == untouched && !m.testsFlagOf(rootOf(m.info, e)):
		m.mark(s.entry, model.Overwrites)
		m.ledger.overwrites = append(m.ledger.overwrites, overwriting{d, m.inputKey(s), holds})
	case m.strict:
		m.addIf(holds, diagnostic(Unchecked, e.Pos(), event{}, "%s may be full when it is assigned; %s", brief(e)+part.Path, cure))
	}
}

// testsFlagOf reports whether the path has tested a plain field of v, which may say
// whether its handles are zero.
func (m *machine) testsFlagOf(v *types.Var) bool {
	return slices.ContainsFunc(m.decisions, func(d decision) bool {
		e := d.cond
		if comparison, ok := e.(*ast.BinaryExpr); ok && (comparison.Op == token.EQL || comparison.Op == token.NEQ) {
			e = comparison.X
		}
		_, isField := e.(*ast.SelectorExpr)
		return isField && rootOf(m.info, e) == v && !m.shapes.Owns(m.info.TypeOf(e))
	})
}

// calleeOverwrites checks a slot that a callee assigns to without releasing it.
func (m *machine) calleeOverwrites(s *slot, part model.Part, callee inputKey, c *call) {
	m.ledger.called[callee.fn] = true
	switch r, _ := s.atom.(*ref); {
	case s.home == local:
		if r != nil && r.status == owned && !r.unsure {
			s.atom = &ref{Part: part, status: zero} // the sweep finds it, unless it has another name
		}
	case s.state == empty, m.noted(s.key, unvisited):
	case m.movedByHand(s.key, func(r *ref) bool { return r.from == s }, func(*ref) bool { return true }):
	case s.state == full:
		m.ledger.callers[callee] = append(m.ledger.callers[callee], inputKey{})
	case s.entry > 0 && !s.isElement && s.state == untouched:
		m.mark(s.entry, model.Overwrites)
		m.ledger.callers[callee] = append(m.ledger.callers[callee], m.inputKey(s))
	default:
		m.unchecked(c.expr.Pos(), event{}, "%s overwrites a field that may be full; have it use Set", c.name())
	}
}

// replaceCollection checks the assignment of r to a field that is a slice or a map.
func (m *machine) replaceCollection(s *slot, part model.Part, r *ref, e ast.Expr) {
	var old []*ref
	kept := false
	if r != nil {
		for _, member := range append(slices.Clip(r.members), r) {
			if member.status == lent && member.from != nil && member.from.key == s.key {
				if member.from.isElement && !types.Identical(member.Type, part.Type) {
					kept = true
				} else {
					old = append(old, member)
				}
			}
		}
	}
	isCut := slices.ContainsFunc(old, func(r *ref) bool { return r.cut })
	for _, r := range old {
		r.status = untracked // it goes back where it came from
	}
	switch {
	case len(old) > 0 && !isCut, s.state == empty:
	case isCut:
		m.dropElements(s, s.key, e, kept, "%s loses elements that are not released; release them first", brief(e))
	case r != nil && r.status == untracked && m.noted(s.key, spent):
	case m.movedByHand(s.key, func(r *ref) bool { return r.from == s }, func(r *ref) bool { return !r.from.isElement }):
		m.settled[dropAt(e)] = true
	case kept, m.noted(s.key, unvisited), m.noted(s.key, absent):
	default:
		m.overwriteField(s, part, e)
	}
}

// dropElements checks a statement that takes elements out of the collection under key.
// kept says that some of them are put back one by one.
func (m *machine) dropElements(s *slot, key *types.Var, e ast.Expr, kept bool, format string, args ...any) {
	switch {
	case m.movedByHand(key, func(*ref) bool { return false }, func(r *ref) bool { return r.from.isElement && !r.listed && !r.cut }):
		m.settled[dropAt(e)] = true
	case kept, m.noted(key, unvisited), m.noted(key, absent), s != nil && s.state == empty:
	default:
		m.reportDrop(s, e, format, args...)
	}
}

func (m *machine) reportDrop(s *slot, e ast.Expr, format string, args ...any) {
	f := finding{Diagnostic: diagnostic("leak", e.Pos(), event{}, format, args...), site: dropAt(e), tentative: true, quiet: true}
	if s != nil {
		f.holds = m.isOwning(s.field)
	}
	m.findings = append(m.findings, f)
}

// remove checks a call that takes elements out of the collection c in place.
func (m *machine) remove(c *ref, e ast.Expr, name string) {
	owns := c.status == lent && c.from != nil && (!c.Plain || m.ownsCloser(c.from.field) && c.from.field != nil) ||
		!c.Plain && (c.status == passed || c.status == owned || slices.ContainsFunc(c.members, func(r *ref) bool { return r.status == owned }))
	if owns && c.Kind == model.Collection {
		m.dropElements(c.from, c.key(), e, false, "%s takes elements out of %s that are not released", name, brief(e))
	}
	if c.status == lent && c.from != nil {
		c.from.record(model.Unknown)
	} else {
		m.quietly(func() { m.drain(c, model.Part{}, event{}, false) })
	}
}

// cut returns the collection r with some of its elements left out by e.
func (m *machine) cut(r *ref, e, operand ast.Expr, name string) *ref {
	if m.unsettle(r); r.status == lent {
		part := *r
		part.cut = true
		return &part
	}
	if m.syntax.selfCuts[e] && r.status != passed {
		m.remove(r, operand, name)
	}
	return r
}
