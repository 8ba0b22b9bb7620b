package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
)

// An assignment is an assignment statement or one line of a var declaration.
type assignment struct {
	ast.Node
	lhs, rhs []ast.Expr
	spec     *ast.ValueSpec // nil unless it is written with var
}

func (f *file) assignStmt(s *ast.AssignStmt) {
	last := len(s.Lhs) - 1
	switch {
	case s.Tok != token.ASSIGN && s.Tok != token.DEFINE:
		f.update(s, s.Lhs[0], f.borrowed(s.Rhs[0], false))
	case f.isSwap(s):
		f.update(s, nil, f.asPlace(s.Lhs[0]), f.asPlace(s.Lhs[1]), f.asPlace(s.Rhs[0]), f.asPlace(s.Rhs[1]))
	case last == 0 && facts.IsBlank(s.Lhs[0]) && f.isOwned(s.Rhs[0]):
		f.discard(s.Rhs[0], f.expr(s.Rhs[0], false))
	case len(s.Rhs) == len(s.Lhs) && f.isInPlaceChange(s.Lhs[last], s.Rhs[last]) && f.areIndependent(s.Lhs[:last], s.Rhs[last]):
		if last > 0 {
			f.assign(assignment{lhs: s.Lhs[:last], rhs: s.Rhs[:last]})
		}
		f.changeInPlace(s.Lhs[last], ast.Unparen(s.Rhs[last]))
	default:
		for i := 0; len(s.Rhs) == len(s.Lhs) && i <= last; i++ {
			if f.isInPlaceChange(s.Lhs[i], s.Rhs[i]) {
				f.refuse(s.Rhs[i], "the other targets of this assignment could depend on the change to "+describe(s.Lhs[i]), "change it in a statement of its own")
				return
			}
		}
		f.assign(assignment{Node: s, lhs: s.Lhs, rhs: s.Rhs})
	}
}

// update rewrites a statement that changes no count, in place if that is not nil.
func (f *file) update(s ast.Stmt, place ast.Expr, operands ...operand) {
	var targets []*target
	var parts []part
	if place != nil {
		targets = append(targets, f.target(place, false))
	}
	codes := f.evaluate(targets, operands...)
	if place != nil {
		parts = append(parts, part{place, targets[0].text})
	}
	for i, c := range codes {
		parts = append(parts, part{operands[i].Expr, c.text})
	}
	f.emitMain(f.splice(s, parts...))
}

// asPlace is an operand that stays where it is written.
func (f *file) asPlace(e ast.Expr) operand {
	return operand{e, false, func(bool) code { return code{text: f.expr(e, false).text} }}
}

// isSwap reports whether s is a, b = b, a, which only moves references.
func (f *file) isSwap(s *ast.AssignStmt) bool {
	return s.Tok == token.ASSIGN && len(s.Lhs) == 2 && len(s.Rhs) == 2 && f.Owns(f.TypeOf(s.Lhs[0])) &&
		sameText(s.Lhs[0], s.Rhs[1]) && sameText(s.Lhs[1], s.Rhs[0]) &&
		!slices.ContainsFunc(s.Rhs, func(e ast.Expr) bool { return !f.isRepeatable(e) || !f.Types[e].Addressable() })
}

// areIndependent reports whether the targets are variables that e does not mention.
func (f *file) areIndependent(targets []ast.Expr, e ast.Expr) bool {
	return !slices.ContainsFunc(targets, func(target ast.Expr) bool {
		v := f.Local(target)
		return v == nil || slices.ContainsFunc(f.Usage(v).Mentions, func(id *ast.Ident) bool { return facts.Contains(e, id.Pos()) })
	})
}

// declared returns the variable that e declares, or nil.
func (f *file) declared(e ast.Expr) *types.Var {
	if id, ok := e.(*ast.Ident); ok && f.Defs[id] != nil {
		return f.Local(id)
	}
	return nil
}

// newVariable returns the binding of a variable that is being declared.
func (f *file) newVariable(v *types.Var) binding {
	if f.Owns(v.Type()) {
		return bind(f.local(v))
	}
	f.declareKeepers(v)
	return binding{name: v.Name()}
}

// assignedType returns the type of the value that goes to the target at index i.
func (f *file) assignedType(a assignment, i int) types.Type {
	if len(a.rhs) == len(a.lhs) {
		return f.TypeOf(a.rhs[i])
	}
	return facts.Members(f.TypeOf(a.rhs[0]))[i]
}

func (f *file) assign(a assignment) {
	isTuple := len(a.rhs) < len(a.lhs)
	var targets []*target
	var operands []operand
	direct := true // one Go statement can do it
	for i, e := range a.lhs {
		value, t := a.rhs[min(i, len(a.rhs)-1)], f.assignedType(a, i)
		if facts.CanPoint(t) {
			f.checkTarget(e, value)
		} else {
			f.checkTarget(e, nil)
		}
		switch {
		case facts.IsBlank(e):
			direct = direct && !(isTuple && f.Owns(t) && f.ownsMember(value, i) && !slices.ContainsFunc(a.lhs, f.isDeclaration))
		case f.declared(e) == nil:
			targets = append(targets, f.target(e, f.Owns(f.TypeOf(e)) || len(a.lhs) > 1))
			direct = direct && !f.Owns(f.TypeOf(e))
		}
		if isTuple && !facts.IsBlank(e) {
			f.checkConversion(value, t, f.TypeOf(e))
		} else if !isTuple {
			operands = append(operands, f.assigned(e, value))
		}
	}
	if isTuple {
		operands = []operand{f.assignedTuple(a)}
	}
	// A new variable is not in scope for its own value, but its keepers must be.
	bindings := make([]binding, len(a.lhs))
	for i, e := range a.lhs {
		if v := f.declared(e); v != nil {
			bindings[i] = f.newVariable(v)
		}
	}
	values := f.evaluate(targets, operands...)
	anchors := func(i int) []anchor { return values[min(i, len(values)-1)].anchors }
	if direct {
		f.assignDirectly(a, bindings, targets, values)
	} else {
		f.assignInSteps(a, bindings, targets, slices.Clone(values))
	}
	for i, e := range a.lhs {
		if v := f.loanVariable(e); v != nil && (isTuple || !f.narrows(v, a.rhs[i])) {
			f.hold(v, anchors(i), len(a.lhs) == 1)
		}
	}
}

func (f *file) isDeclaration(e ast.Expr) bool { return f.declared(e) != nil }

// assigned returns value as an operand for the target e.
func (f *file) assigned(e, value ast.Expr) operand {
	if facts.IsBlank(e) {
		return f.borrowed(value, false)
	}
	o := f.consumed(value, f.TypeOf(e))
	if v := f.loanVariable(e); v != nil && !f.narrows(v, value) {
		return f.lasting(o, v)
	}
	return o
}

func (f *file) assignedTuple(a assignment) operand {
	o := operand{a.rhs[0], false, func(exposed bool) code {
		c := f.expr(a.rhs[0], exposed)
		c.constant = true // no one variable can take it
		return c
	}}
	var loans []*types.Var
	for _, e := range a.lhs {
		if v := f.loanVariable(e); v != nil {
			loans = append(loans, v)
		}
	}
	return f.lasting(o, loans...)
}

// assignDirectly emits an assignment that overwrites no reference.
func (f *file) assignDirectly(a assignment, bindings []binding, targets []*target, values []code) {
	isTuple := len(a.rhs) < len(a.lhs)
	var borrowed []*owner
	for i, e := range a.lhs {
		switch t := f.assignedType(a, i); {
		case facts.IsBlank(e) && isTuple && f.Owns(t) && f.ownsMember(a.rhs[0], i):
			bindings[i] = bind(f.temporary(t))
		case facts.IsBlank(e):
			bindings[i] = binding{name: "_", old: true}
		case f.declared(e) == nil:
			bindings[i], targets = binding{name: targets[0].text, old: true}, targets[1:]
		case isTuple && f.Owns(t) && !f.ownsMember(a.rhs[0], i):
			borrowed = append(borrowed, bindings[i].owner)
		}
	}
	var parts []part
	for i, c := range values {
		parts = append(parts, part{a.rhs[i], c.text})
	}
	value := f.between(a.rhs[0].Pos(), a.rhs[len(a.rhs)-1].End(), parts...)
	f.declareAs(bindings, f.declarer(a), value, f.emitMain, func() {
		for _, o := range borrowed {
			f.emit(o.name + " = " + f.owning(code{text: o.name, typ: o.typ, addressable: true}, a.rhs[0]).text)
		}
	})
}

// declarer returns how a declares names.
func (f *file) declarer(a assignment) func(names string) string {
	switch {
	case a.spec == nil:
		return shortDeclarer
	case a.spec.Type == nil:
		return func(names string) string { return "var " + names + " = " }
	}
	return func(names string) string { return "var " + names + " " + f.splice(a.spec.Type) + " = " }
}

// assignInSteps emits an assignment that overwrites or drops a reference.
func (f *file) assignInSteps(a assignment, bindings []binding, targets []*target, values []code) {
	if len(a.lhs) == 1 {
		f.store(targets, values)
		return
	}
	for _, t := range targets {
		f.pin(t)
	}
	if len(a.rhs) == 1 {
		all, members := f.split(a.rhs[0], values[0], func(i int) bool { return !facts.IsBlank(a.lhs[i]) })
		f.flush(all)
		for i, member := range members {
			if !facts.IsBlank(a.lhs[i]) {
				members[i] = f.kept(member, a.rhs[0])
			}
		}
		values = members
	}
	var stored []code
	for i, e := range a.lhs {
		switch {
		case !facts.IsBlank(e):
			values[i] = f.settle(values[i])
		case len(a.rhs) > 1:
			f.emit("_ = " + values[i].text)
		}
	}
	for i, e := range a.lhs {
		if f.declared(e) != nil {
			f.declare(bindings[i:i+1], values[i].text, f.emit)
		} else if !facts.IsBlank(e) {
			stored = append(stored, values[i])
		}
	}
	if len(targets) > 0 {
		f.store(targets, stored)
	}
}

// assignReady assigns values that a range or a select has put in variables.
func (f *file) assignReady(places []ast.Expr, values []code) {
	var targets []*target
	for i, e := range places {
		f.checkTarget(e, nil)
		values[i] = f.owning(values[i], e)
		if len(places) > 1 || f.Local(e) == nil {
			values[i] = f.settle(values[i])
		}
		targets = append(targets, f.target(e, true))
	}
	f.evaluate(targets)
	f.store(targets, slices.Clone(values))
	for i, e := range places {
		if v := f.loanVariable(e); v != nil {
			f.hold(v, values[i].anchors, false)
		}
	}
}

// declStmt rewrites a declaration. A group stays one if each of its lines does.
func (f *file) declStmt(s *ast.DeclStmt) {
	decl := s.Decl.(*ast.GenDecl)
	if decl.Tok != token.VAR {
		f.emitMain(f.splice(s))
		return
	}
	if !decl.Lparen.IsValid() {
		f.varSpec(decl.Specs[0].(*ast.ValueSpec))
		return
	}
	comment := f.comment
	var parts []part
	var apart []string
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ValueSpec)
		if spec.Doc != nil {
			apart = append(apart, f.splice(spec.Doc))
		}
		extent := span{spec.Pos(), f.afterComment(spec.End())}
		f.comment = f.between(spec.End(), extent.to)
		lines := f.collect(func() { f.varSpec(spec) })
		if apart = append(apart, lines...); f.comment != "" {
			apart = append(apart, f.comment)
		}
		if text, ok := strings.CutPrefix(strings.Join(lines, "\n"), f.mark(spec.Pos())+"var "); ok && len(lines) == 1 {
			parts = append(parts, part{extent, text})
		}
	}
	if f.comment = comment; len(parts) == len(decl.Specs) {
		f.emitMain(f.splice(s, parts...))
	} else {
		f.out = append(f.out, apart...)
	}
}

func (f *file) varSpec(spec *ast.ValueSpec) {
	f.within(spec, true, func() {
		a := assignment{Node: spec, rhs: spec.Values, spec: spec}
		for _, name := range spec.Names {
			a.lhs = append(a.lhs, name)
		}
		switch {
		case len(spec.Values) == 0:
			f.declareZero(spec)
		case spec.Type != nil && len(a.lhs) == 1 && facts.IsBlank(a.lhs[0]) && !f.isOwned(a.rhs[0]):
			f.emitMain("var " + f.splice(spec, part{a.rhs[0], f.flush(f.borrow(a.rhs[0], false))}))
		default:
			f.assign(a)
		}
	})
}

func (f *file) declareZero(spec *ast.ValueSpec) {
	var names []string
	var owners []*owner
	for _, id := range spec.Names {
		b := binding{name: "_"}
		if v := f.Local(id); v != nil {
			b = f.newVariable(v)
		}
		if !f.hoists(b.owner) {
			names = append(names, b.name)
		}
		if b.owner != nil {
			owners = append(owners, b.owner)
		}
	}
	if len(names) > 0 {
		f.emitMain("var " + strings.Join(names, ", ") + " " + f.splice(spec.Type))
	}
	for _, o := range owners {
		f.register(o)
	}
}
