package flow

import (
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
