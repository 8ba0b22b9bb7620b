package flow

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// Two things keep the time for a function near linear in its size. A path starts from a
// checkpoint and not from the top; and what can no longer matter is retired from the
// state, so that paths which differ only in that become one.

// manyDefers is the number of defer statements from which their combinations get costly.
const manyDefers = 6

// A checkpoint is the state before one of the outermost statements of the function.
type checkpoint struct {
	index   int // of the statement
	machine machine
	undo    []func()
	seen    map[any]bool
}

// save has k restore *p, and reports whether p is new to it.
func save[T any](k *checkpoint, p *T) bool {
	if p == nil || k.seen[p] {
		return false
	}
	was := *p
	k.seen[p], k.undo = true, append(k.undo, func() { *p = was })
	return true
}

// checkpoint saves the state, once enough has run since the last to pay for that.
func (m *machine) checkpoint(index int) {
	if n := len(m.checkpoints); n > 0 && (index <= m.checkpoints[n-1].index || m.ran-m.checkpoints[n-1].machine.ran < 8+len(m.checkpoints[n-1].undo)/8) {
		return
	}
	k := &checkpoint{index: index, machine: *m, seen: map[any]bool{}}
	k.machine.owned = slices.Clone(m.owned)
	save(k, m.frame)
	for _, v := range slices.Concat(m.frame.variables, m.globals) {
		k.place(v.place)
	}
	for _, result := range m.frame.results {
		k.place(result)
	}
	for _, c := range m.frame.deferred {
		k.call(c)
	}
	for _, in := range m.inputs {
		k.slot(in.slot)
		k.refs(in.ref)
	}
	for _, l := range m.lingers {
		k.slot(l.slot)
		k.refs(l.lender)
	}
	k.refs(m.owned...)
	m.work, k.seen = m.work+len(k.undo)/4, nil
	m.checkpoints = append(m.checkpoints, k)
}

// resume puts m in the state of the last checkpoint before the answer that has changed,
// and returns the index of the statement there.
func (m *machine) resume() int {
	for m.checkpoints[len(m.checkpoints)-1].machine.choices >= len(m.script) {
		m.checkpoints = m.checkpoints[:len(m.checkpoints)-1]
	}
	k := m.checkpoints[len(m.checkpoints)-1]
	for _, undo := range k.undo {
		undo()
	}
	*m = k.machine
	m.owned, m.work = slices.Clone(m.owned), m.work+len(k.undo)/16
	return k.index
}

func (k *checkpoint) place(p place) {
	for _, s := range p.slots {
		k.slot(s)
	}
	k.refs(p.lenders...)
	k.refs(p.collection, p.duty)
	k.object(p.owner)
}

func (k *checkpoint) slot(s *slot) {
	if save(k, s) {
		k.atom(s.atom)
	}
}

func (k *checkpoint) object(o *object) {
	if save(k, o) {
		k.refs(o.refs...)
		if o.payload != nil {
			k.atom(o.payload)
		}
		for _, captured := range o.captures {
			k.object(captured)
		}
	}
}

func (k *checkpoint) call(c *call) {
	for _, x := range c.operands() {
		for _, a := range x.value {
			k.atom(a)
		}
	}
	k.atom(c.closure)
}

func (k *checkpoint) refs(refs ...*ref) {
	for _, r := range refs {
		if save(k, r) {
			k.object(r.object)
			k.refs(slices.Concat(r.members, r.lenders)...)
			k.slot(r.from)
			k.atom(r.guard)
		}
	}
}

func (k *checkpoint) atom(a atom) {
	switch a := a.(type) {
	case *ref:
		k.refs(a)
	case *loan:
		if save(k, a) {
			k.place(a.place)
		}
	case *truth:
		if save(k, a) {
			k.refs(slices.Concat(a.zeroes[0], a.zeroes[1], a.fills)...)
		}
	case *closure:
		if save(k, a) {
			if a.method != nil {
				k.call(a.method)
			}
			for _, v := range a.captured {
				k.place(v.place)
			}
		}
	}
}

// isInert reports whether v is never mentioned from pos on, and holds nothing that can leak.
func (m *machine) isInert(v *variable, pos token.Pos) bool {
	return m.frame.caller == nil && !m.syntax.isLive(v.object, pos) && !slices.ContainsFunc(v.slots, func(s *slot) bool {
		switch a := s.atom.(type) {
		case *ref:
			return a.status == owned || len(a.members) > 0 || a.byHand || slices.ContainsFunc(a.lenders, func(r *ref) bool { return r.status == owned })
		case *loan:
			return a.duty != nil && a.duty.status == owned || slices.ContainsFunc(a.lenders, func(r *ref) bool { return r.status == owned }) ||
				slices.ContainsFunc(a.slots, func(s *slot) bool { return s.home == local })
		case *truth:
			return !a.known && slices.ContainsFunc(slices.Concat(a.zeroes[:]...), func(r *ref) bool { return r.status == owned })
		case *closure:
			return true
		}
		return false
	})
}

// retireVariables drops the inert variables. It must not run inside a nested scope.
func (m *machine) retireVariables(pos token.Pos) {
	inert := func(v *variable) bool { return m.isInert(v, pos) }
	if slices.ContainsFunc(m.frame.variables, inert) {
		m.frame.variables = slices.DeleteFunc(slices.Clone(m.frame.variables), inert)
	}
}

// retireDeferred makes now each deferred call that has to itself all that it can reach,
// because nothing from pos on can tell the difference.
func (m *machine) retireDeferred(pos token.Pos) {
	if m.syntax.defers < manyDefers || m.frame.caller != nil {
		return
	}
	for i := len(m.frame.deferred) - 1; i >= 0; i-- {
		all := m.frame.deferred
		c := all[i]
		if pos < c.liveUntil || len(m.lingers) > 0 || m.syntax.startsGoroutines && m.mayWait(c.fn) != never {
			continue
		}
		m.frame.deferred = slices.Concat(all[:i], all[i+1:])
		rest := m.walk(func(v *variable) bool { return m.syntax.isLive(v.object, pos) }).ids
		own := &walker{m: m, ids: map[any]int{}}
		own.call(c)
		for reached := range own.ids {
			if _, isShared := rest[reached]; isShared {
				m.frame.deferred = all
				break
			}
		}
		if len(m.frame.deferred) == len(all) {
			continue
		}
		held := slices.DeleteFunc(own.refsSeen, func(r *ref) bool { return r.status != owned })
		m.step(c.expr, func() { m.runDeferred(c) })
		for _, r := range held { // its object does last until the return
			if o := r.object; o != nil && r.status == released {
				o.pinned = o.pinned || model.IsStrong(r.Type)
				o.refs = slices.DeleteFunc(slices.Clone(o.refs), func(other *ref) bool { return other == r })
			}
		}
	}
}

// outermost runs the body of the function from statement i on.
func (m *machine) outermost(list []ast.Stmt, i int) {
	if m.syntax.hasGoto { // a jump could leave a checkpoint behind
		m.checkpoint(0)
		m.statements(list)
		return
	}
	for ; i < len(list); i++ {
		m.checkpoint(i)
		if m.statement(list[i], "") != nil {
			return
		}
		m.retireDeferred(list[i].End())
		m.retireVariables(list[i].End())
	}
}
