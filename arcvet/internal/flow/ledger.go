package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/swiftarc/swiftarc/internal/model"
)

// A ledger gathers what all the functions of a package do with each field, for the
// findings that no one function can decide.
type ledger struct {
	filled   map[*types.Var]event // is left holding something owned
	orphaned map[*types.Var]event // the same, in a struct behind a pointer that has no teardown for it
	paths    map[string]bool      // to the filled fields, which tells apart the uses of a nested struct
	borrowed map[*types.Var]bool
	emptied  map[*types.Var]bool

	overwrites []overwriting
	callers    map[inputKey][]inputKey // whose own input is passed as the key; zero for a full one
	called     map[*function]bool

	pending []finding
}

func newLedger() ledger {
	return ledger{filled: map[*types.Var]event{}, orphaned: map[*types.Var]event{}, borrowed: map[*types.Var]bool{},
		paths: map[string]bool{}, emptied: map[*types.Var]bool{}, callers: map[inputKey][]inputKey{}, called: map[*function]bool{}}
}

// An inputKey names one part of what an input points to.
type inputKey struct {
	fn    *function
	index int
	path  string
}

func (m *machine) inputKey(s *slot) inputKey {
	return inputKey{m.fn, m.inputs[s.entry-1].Index, m.inputs[s.entry-1].Path}
}

// An overwriting is an assignment that leaks unless every caller passes a zero field.
type overwriting struct {
	analysis.Diagnostic
	of    inputKey
	holds func() bool
}

// noteFill records that r is left in a field, which may be nil.
func (m *machine) noteFill(field *types.Var, path string, r *ref, at event) (fills bool) {
	// A closer that comes as a parameter is more often a pointer back than a gift.
	// It is a gift if it joins a list whose elements the package tears down.
	isGift := r.Kind == model.Collection && m.closed[field]
	counts := func(r *ref) bool {
		return r.status == owned && r.from == nil || r.status == passed && (!r.Plain || isGift)
	}
	fills = counts(r) || slices.ContainsFunc(r.members, counts)
	if _, known := m.ledger.filled[field]; fills && field != nil && !known {
		m.ledger.filled[field] = at
	}
	m.ledger.paths[path] = m.ledger.paths[path] || fills
	return fills
}

// isOwning returns a test, for the end of the package, that a field is not one which only
// ever borrows.
func (c *Checker) isOwning(field *types.Var) func() bool {
	return func() bool {
		_, filled := c.ledger.filled[field]
		return filled || c.ledger.emptied[field] || !c.ledger.borrowed[field]
	}
}

// Finish reports what depends on the whole package, once each file has been checked.
func (c *Checker) Finish() {
	for _, named := range c.structs {
		c.checkTeardowns(named)
	}
	c.checkExpectations()
	for field, at := range c.ledger.orphaned {
		if !c.ledger.emptied[field] && field.Pkg() == c.pass.Pkg && (!field.Exported() || c.pass.Pkg.Name() == "main") {
			c.report(diagnostic("leak", at.pos, event{field.Pos(), "declared"},
				"an owned reference is %s, and nothing releases its field %s; release that in a teardown method, such as Close", at.verb, field.Name()))
		} else if c.strict {
			c.report(diagnostic(Unchecked, at.pos, event{field.Pos(), "declared"},
				"the field %s is not followed from here, because no teardown releases it; give its struct a method that does", field.Name()))
		}
	}
	for _, o := range c.ledger.overwrites {
		switch verdict := c.mayBeFull(o.of, map[inputKey]bool{}); {
		case !o.holds():
		case verdict == surely:
			c.report(o.Diagnostic)
		case verdict == perhaps && c.strict:
			o.Category = Unchecked
			c.report(o.Diagnostic)
		}
	}
	for _, f := range c.ledger.pending {
		if f.holds() {
			c.report(f.Diagnostic)
		}
	}
	c.exportTeardowns()
}

// mayBeFull says whether some caller can pass a full field as that input.
func (c *Checker) mayBeFull(key inputKey, seen map[inputKey]bool) (verdict waiting) {
	f := key.fn
	switch {
	case f == nil:
		return surely
	case seen[key]:
		return never
	case f.name == "" || model.IsInitializerName(f.name):
		if !c.ledger.called[f] || ast.IsExported(f.name) {
			verdict = perhaps
		}
	case !c.ledger.called[f] || ast.IsExported(f.name) && c.pass.Pkg.Name() != "main":
		return surely
	}
	seen[key] = true
	for _, caller := range c.ledger.callers[key] {
		verdict = max(verdict, c.mayBeFull(caller, seen))
	}
	return verdict
}

// checkTeardowns reports a teardown that leaves a field of its struct full.
func (c *Checker) checkTeardowns(named *types.Named) {
	methods := c.teardownsOf(types.NewPointer(named))
	for _, method := range methods {
		fn := c.method(named, method.Name)
		if fn == nil || c.decls[fn.Origin()] == nil {
			continue
		}
		at, isOwn := fn.Pos(), typeName(pointee(fn.Signature().Recv().Type())) == named.Obj()
		if !isOwn {
			at = named.Obj().Pos()
		}
		var forgotten []string
		var example event
		for _, part := range c.shapes.Parts(named) {
			filled, ok := c.ledger.filled[part.Field]
			if !ok || strings.Count(part.Path, ".") > 1 && !c.ledger.paths[part.Path] {
				filled, ok = c.ledger.orphaned[part.Field]
			}
			// If Close forgets the field too, a method of another name may be no teardown at all.
			blamesClose := !model.IsClosingName(method.Name) && slices.ContainsFunc(methods, func(other Teardown) bool {
				return model.IsClosingName(other.Name) && !other.releases(part.Path)
			})
			if ok && !blamesClose && !method.releases(part.Path) && part.Kind != model.Opaque && (!part.Plain || c.ownsCloser(part.Field)) {
				forgotten, example = append(forgotten, part.Path[1:]), event{filled.pos, "filled"}
				delete(c.ledger.orphaned, part.Field)
			}
		}
		if len(forgotten) > 0 {
			c.report(diagnostic("leak", at, example, "%s is the teardown of %s, and does not release its field %s",
				method.Name, named.Obj().Name(), strings.Join(forgotten, " or ")))
		}
		if isOwn && c.functions[c.decls[fn.Origin()]] != nil {
			for _, d := range c.functions[c.decls[fn.Origin()]].unfinished {
				c.report(d)
			}
		}
	}
}

// findUnfinished lists the returns at which a method has released some fields of its
// receiver, and skips the release of others. They are mistakes if it is a teardown.
func (x *explorer) findUnfinished() (found []analysis.Diagnostic) {
	for _, e := range x.exits {
		if !slices.ContainsFunc(e.inputs, func(o outcome) bool { return o.Index == 0 && o.emptied.IsValid() }) {
			continue
		}
		for i, o := range e.inputs {
			if o.Index > 0 || !o.Indirect || o.emptied.IsValid() || o.isSettled {
				continue
			}
			if later := slices.IndexFunc(x.exits, func(other exit) bool { return other.inputs[i].emptied > e.pos }); later >= 0 {
				found = append(found, diagnostic("leak", e.pos, event{x.exits[later].inputs[i].emptied, "released"},
					"%s%s is not released before this return, although other fields are", inputs(x.fn)[0].Name(), o.Path))
			}
		}
	}
	return found
}
