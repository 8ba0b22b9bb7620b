package flow

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A leak can be all that keeps a program from using freed memory. So the machine notes
// which refs something uncounted may depend on, and no fix releases those.

// expose notes that something which holds no count may need these refs.
func (m *machine) expose(refs ...*ref) {
	for _, r := range refs {
		if r.exposed {
			continue
		}
		r.exposed = true
		if m.mark(r.entry, model.Exposes); r.origin != nil {
			m.exposed[originOf(r)] = true
		}
		if r.from != nil {
			m.mark(r.from.entry, model.Exposes)
		}
		if m.expose(slices.Concat(r.lenders, r.keepers, r.members)...); r.object != nil {
			m.expose(r.object.refs...)
		}
	}
}

func (m *machine) exposeAtom(a atom) {
	switch a := a.(type) {
	case *ref:
		m.expose(a)
	case *loan:
		m.expose(a.lenders...)
		for _, s := range a.slots {
			if r, ok := s.atom.(*ref); ok {
				m.expose(r)
			}
		}
	}
}

// entrust notes that r moves into an object that the keepers keep alive.
func (m *machine) entrust(r *ref, keepers []*ref) {
	for _, r := range append(slices.Clip(r.members), r) {
		if r.keepers = keepers; r.exposed {
			m.expose(keepers...)
		}
	}
}

// noteCopied exposes the owners of p if a copy of what it holds may depend on them: a Go
// pointer can lead into their memory, and a number can be a descriptor that a Deinit closes.
func (m *machine) noteCopied(p place) {
	if len(p.lenders) == 0 || p.typ == nil || model.IsHandle(p.typ) || isText(p.typ) || isBool(p.typ) {
		return
	}
	if _, isBasic := p.typ.Underlying().(*types.Basic); isBasic && !isAddress(p.typ) && !p.hasDeinit {
		return
	}
	if elem := model.Element(p.typ); elem == nil || !model.IsHandle(elem) {
		m.expose(p.lenders...)
	}
}

// hasOwnDeinit reports whether the fields of a t may name something that its Deinit ends.
// The library's types hand out no such numbers.
func hasOwnDeinit(t types.Type) bool {
	name := typeName(t)
	return name != nil && model.HasMethod(t, "Deinit") && (!model.IsLibrary(name) || name.Name() == "Resource")
}

// exposeByLibrary exposes what a call of the library lets other code reach without a count.
func (m *machine) exposeByLibrary(c *call, op model.Operation, subject, contents value, results []value) {
	if model.MakesCloser(c.fn) { // it lends the object under another name
		m.expose(contents.refs()...)
	}
	if slices.ContainsFunc(c.args, m.mayKeepArgument) {
		if m.expose(subject.refs()...); len(results) > 0 {
			m.expose(results[0].refs()...)
		}
	}
	if op.Yield != model.Made {
		return
	}
	// The new object's Deinit may end something that a variable still names.
	made := results[0].refs()
	for i, arg := range c.args {
		if op.Consumes&(1<<i) != 0 && (!model.MakesObject(c.fn) || hasOwnDeinit(arg.typ)) && m.copiesResource(arg.expr) {
			m.expose(made...)
		}
	}
}

// mayKeepArgument reports whether x is a callback that may keep a pointer which it is lent.
func (m *machine) mayKeepArgument(x operand) bool {
	sig, ok := x.typ.Underlying().(*types.Signature)
	if !ok || sig.Params().Len() == 0 {
		return false
	}
	f, ok := x.value[0].(*closure)
	if !ok || f.lit == nil || m.literal(f.lit).summary == nil {
		return true
	}
	in, followed := m.literal(f.lit).summary.Input(0, model.Itself, false)
	return !followed || in.Traits.Has(model.Exposes) || sig.Params().Len() > 1
}

// copiesResource reports whether e reads a variable that could be a descriptor, or lead to one.
func (m *machine) copiesResource(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		id, _ := node.(*ast.Ident)
		if v, ok := m.info.Uses[id].(*types.Var); ok && !v.IsField() && !model.IsHandle(v.Type()) && !isText(v.Type()) && !isBool(v.Type()) {
			return true
		}
	}
	return false
}
