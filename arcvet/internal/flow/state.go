package flow

import (
	"encoding/binary"
	"go/ast"
	"go/token"
	"slices"
)

// A loss is the point at which something becomes unreachable.
type loss struct {
	pos  token.Pos
	how  string
	stmt ast.Stmt // the return, branch or assignment, if it is one
}

// A walker visits everything that a machine can reach, and writes down what it finds.
type walker struct {
	m    *machine
	ids  map[any]int
	text []byte

	refsSeen []*ref
}

func everyVariable(*variable) bool { return true }

func (m *machine) walk(keep func(*variable) bool) *walker {
	w := &walker{m: m, ids: map[any]int{}}
	for f := m.frame; f != nil; f = f.caller {
		w.write(int(f.site), len(f.deferred), len(f.temporaries))
		if f.returned != nil {
			w.write(int(f.returned.Pos()))
		}
		for _, v := range f.variables {
			if keep(v) {
				w.write(int(v.object.Pos()))
				w.place(v.place)
			}
		}
		for _, result := range f.results {
			w.place(result)
		}
		for _, c := range f.deferred {
			w.call(c)
		}
		w.value(f.temporaries)
	}
	for _, v := range m.globals {
		if slices.ContainsFunc(v.slots, m.isInformative) {
			w.write(int(v.object.Pos()))
			w.place(v.place)
		}
	}
	for _, in := range m.inputs {
		if in.slot != nil {
			w.slot(in.slot)
		} else {
			w.atom(in.ref)
		}
	}
	m.work += len(w.ids) / 8
	return w
}

// sweep reports the owned refs that nothing reaches any more.
func (m *machine) sweep(at loss) {
	m.owned = slices.DeleteFunc(m.owned, func(r *ref) bool {
		r.watched = r.status == owned
		return !r.watched
	})
	if len(m.owned) == 0 {
		return
	}
	reached := m.walk(everyVariable).ids
	for _, r := range m.owned {
		if _, ok := reached[r]; !ok {
			m.reportLeak(r, at)
			r.status = untracked
		}
	}
}

// fingerprint is equal for two states at pos only if the same will happen to both.
func (m *machine) fingerprint(pos token.Pos) string {
	w := m.walk(func(v *variable) bool {
		isScalar := isBool(v.typ) || isError(v.typ)
		return m.frame.caller != nil || m.syntax.isLive(v.object, pos) || !isScalar && !m.isInert(v, pos)
	})
	w.write(int(pos), len(m.owned), len(m.lingers))
	for _, l := range m.lingers {
		w.write(int(l.pos), index(l.unsure))
	}
	for _, s := range m.spent {
		w.write(int(s.key.Pos()), int(s.sign), len(s.element), index(s.copy != nil))
	}
	return string(w.text)
}

// isInformative reports whether a shared slot is known to be full or empty.
func (m *machine) isInformative(s *slot) bool {
	r, ok := s.atom.(*ref)
	return ok && s.epoch == m.epoch && (r.status != lent || r.nonzero)
}

func (w *walker) write(numbers ...int) {
	for _, n := range numbers {
		w.text = binary.AppendVarint(w.text, int64(n))
	}
}

func (w *walker) flags(flags ...bool) {
	bits := 0
	for _, flag := range flags {
		bits = bits<<1 | index(flag)
	}
	w.write(bits)
}

// first writes the identity of a pointer, and reports whether it is new.
func (w *walker) first(pointer any) bool {
	id, seen := w.ids[pointer]
	if !seen {
		id = len(w.ids) + 1
		w.ids[pointer] = id
	}
	w.write(id)
	return !seen
}

func (w *walker) place(p place) {
	for _, s := range p.slots {
		w.slot(s)
	}
	w.refs(p.lenders)
	if p.collection != nil {
		w.atom(p.collection)
	}
	if p.duty != nil {
		w.atom(p.duty)
	}
}

func (w *walker) slot(s *slot) {
	if w.first(s) {
		w.write(int(s.home), int(s.use))
		w.flags(s.promised, s.refilled, s.outdated.pos.IsValid(), s.closed.pos.IsValid(), s.state == empty, s.state == full && w.m.syntax.drops)
		if s.home == local || w.m.isInformative(s) {
			w.atom(s.atom)
		}
	}
}

func (w *walker) call(c *call) {
	w.write(int(c.expr.Pos()))
	for _, operand := range c.operands() {
		w.value(operand.value)
	}
	if c.closure != nil {
		w.atom(c.closure)
	}
}

func (w *walker) value(v value) {
	for _, a := range v {
		w.atom(a)
	}
}

func (w *walker) refs(refs []*ref) {
	w.write(len(refs))
	for _, r := range refs {
		w.atom(r)
	}
}

func (w *walker) atom(a atom) {
	if a == nil {
		w.write(0)
	} else if w.first(a) {
		switch a := a.(type) {
		case *ref:
			w.ref(a)
		case *loan:
			w.place(a.place)
		case *truth:
			w.flags(a.known, a.value, a.observed && !a.known)
			// A result that was assigned to _ is lost only when its error or bool is,
			// since until then the path may find that it was zero, or end the process.
			for _, r := range slices.Concat(a.zeroes[:]...) {
				if r.status == owned && r.variable == nil && !r.listed {
					w.atom(r)
				}
			}
		case *closure:
			if a.method != nil {
				w.call(a.method)
			} else {
				w.write(int(a.lit.Pos()))
			}
			for _, v := range a.captured {
				w.place(v.place)
			}
		}
	}
}

func (w *walker) ref(r *ref) {
	w.refsSeen = append(w.refsSeen, r)
	w.write(int(r.status))
	switch r.status {
	case untracked:
	case zero:
		w.flags(r.end.pos.IsValid())
	default:
		if r.origin != nil && (r.status == owned || r.status == lent) {
			w.write(int(r.origin.Pos()))
		}
		isInput := r.origin == nil
		w.flags(r.nonzero, r.unsure, r.excused, r.used && isInput, r.needed && isInput, r.changed.pos.IsValid(),
			r.tapped.pos.IsValid(), r.guard != nil && !r.guard.known, r.parked != nil, r.cut)
		w.refs(r.members)
		w.refs(r.lenders)
	}
}
