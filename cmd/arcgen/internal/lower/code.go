package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A code is a rewritten expression.
type code struct {
	steps []step
	text  string
	typ   types.Type
	hazards

	owned       bool // evaluating the text makes references, which something must take
	empty       bool // it is a zero value, which is as good owned as borrowed
	constant    bool // it takes its type from where it stands, so it must stay there
	addressable bool
	place       bool   // its address is what is wanted
	settled     bool   // it is a variable that was made for it
	elided      string // the type that a literal leaves out
	convert     string // the type that it has only where it stands
	from        *owner // the temporary that it is taken from

	steady  *anchor  // the variable that it is a part of, if that cannot change meanwhile
	anchors []anchor // what keeps the memory that it points to, or lies in
}

// hazards are what evaluating a text can do.
type hazards struct {
	effects bool // it matters when: it calls, receives, or reads what a call could change
	panics  bool // a call in it may panic, which happens in the order of the text
	traps   bool // an index or the like may panic, which Go may put after the calls beside it
	fragile bool // it reads through a Get of something that is not held
	loose   bool // it takes a reference from a variable with no deferred release
}

func (h *hazards) add(other hazards) {
	*h = hazards{h.effects || other.effects, h.panics || other.panics, h.traps || other.traps, h.fragile || other.fragile, h.loose || other.loose}
}

// An anchor is a variable, or a part of one, that holds references for a loan.
type anchor struct {
	text     string
	typ      types.Type
	owner    *owner     // if it is a temporary or a keeper
	variable *types.Var // otherwise
}

// A step declares variables, or releases a temporary.
type step struct {
	bindings []binding
	value    string
	release  *owner
	ifNil    string // the variable that must be nil for the release to be made, if any
}

// flush emits the steps of c, and returns its text.
func (f *file) flush(c code) string {
	for _, s := range c.steps {
		switch {
		case s.ifNil != "":
			f.emit("if " + s.ifNil + " == nil " + f.block([]string{f.mark(f.current.Pos()) + f.release(s.release.name, s.release.typ)}))
		case s.release != nil:
			f.emit(f.release(s.release.name, s.release.typ))
		default:
			f.declare(s.bindings, s.value, f.emit)
		}
	}
	return c.text
}

// spill adds a step that evaluates c, and leaves only the name of the result.
func (f *file) spill(c code) code {
	if c.owned {
		return f.spend(f.held(c))
	}
	name, value := "", c.elided+c.text
	if c.place {
		name, value = f.fresh("slot"), address(c.text)
	} else if name = f.fresh("val"); c.convert != "" {
		value = c.convert + "(" + value + ")"
	}
	c.steps = append(c.steps, step{bindings: []binding{{name: name}}, value: value})
	c.hazards, c.elided, c.convert = hazards{}, "", ""
	if c.text, c.addressable, c.settled = name, true, true; c.place {
		c.text = "*" + name
	}
	return c
}

// spend takes the value out of the temporary c, for the statement to use.
func (f *file) spend(c code) code {
	o := c.steady.owner
	o.spent = true
	return code{steps: c.steps, text: f.take(o.name, o.typ), typ: c.typ, owned: true, from: o}
}

// held puts an owned value in a temporary, and returns that, borrowed.
func (f *file) held(c code) code {
	o := c.from
	if o == nil || c.text != f.take(o.name, o.typ) {
		o = f.temporary(c.typ)
		c.steps = append(c.steps, step{bindings: []binding{bind(o)}, value: c.elided + c.text})
	}
	o.spent = false
	a := anchor{text: o.name, typ: o.typ, owner: o}
	return code{steps: c.steps, text: o.name, typ: c.typ, addressable: true, steady: &a, anchors: append(c.anchors, a)}
}

// copied returns a second owner of a borrowed value, whose type is copyable.
func (f *file) copied(c code) code {
	if copier := model.Copier(c.typ); copier != "" {
		c.text = primary(c.text) + "." + copier + "()"
	} else {
		if c.place = false; !c.addressable {
			c = f.spill(c)
		}
		c.text = f.refs() + ".Copy(" + address(c.text) + ")"
	}
	return code{steps: c.steps, text: c.text, typ: c.typ, owned: true,
		hazards: hazards{effects: c.effects || c.steady == nil, panics: c.panics || c.traps, loose: c.loose}}
}

// own rewrites e for a place of type target that will own it.
func (f *file) own(e ast.Expr, target types.Type) code {
	f.checkConversion(e, f.TypeOf(e), target)
	return f.owning(f.afterRead(f.expr(e, false), e), e)
}

// owning makes c, which is the value of e, owned.
func (f *file) owning(c code, e ast.Expr) code {
	if c.owned || c.empty || !f.Owns(c.typ) {
		return c
	}
	if f.goesToSlice(e) {
		return f.moved(c)
	}
	if isRetainable(c.typ) && !f.goesToCaller(e) {
		return f.copied(c)
	}
	if id, ok := ast.Unparen(e).(*ast.Ident); ok && f.owners[f.Local(id)] != nil && (f.goesToCaller(e) || f.IsLastMention(id) && !f.isPointedInto(f.Local(id))) {
		f.handed = append(f.handed, f.owners[f.Local(id)])
		return f.moved(c)
	}
	switch name := describe(e); {
	case facts.IsCollection(c.typ):
		clone := map[bool]string{true: "slices", false: "maps"}[facts.Is[*types.Slice](c.typ)]
		f.refuse(e, fmt.Sprintf("this gives %s a second name, and both would release its elements", name),
			fmt.Sprintf("use it in place, copy it with %s.Clone, or hand it over with refs.Move", clone))
	default:
		f.refuse(e, fmt.Sprintf("%s cannot be copied: it has one owner, or a Deinit", name),
			"hand it over with Take or refs.Move, or share it through an object")
	}
	return c
}

// moved takes the value out of the variable c.
func (f *file) moved(c code) code {
	return code{steps: c.steps, text: f.take(c.text, c.typ), typ: c.typ, owned: true, hazards: hazards{effects: true}}
}

// borrow rewrites e for a use that keeps nothing.
func (f *file) borrow(e ast.Expr, exposed bool) code {
	t := f.TypeOf(e)
	if !f.Owns(t) {
		return f.afterRead(f.expr(e, exposed && facts.CanPoint(t)), e)
	}
	return f.lent(f.afterRead(f.expr(e, exposed && !isRetainable(t)), e), exposed)
}

func isRetainable(t types.Type) bool { return !facts.IsCollection(t) && facts.IsCopyable(t) }

// lent makes sure that something holds c, a value of an owning type, while it is used.
func (f *file) lent(c code, exposed bool) code {
	switch {
	case c.owned:
		return f.held(c)
	case !exposed || c.empty:
	case c.steady != nil:
		c.anchors = append(c.anchors, anchor{text: c.text, typ: c.typ, owner: c.steady.owner, variable: c.steady.variable})
	case isRetainable(c.typ):
		return f.held(f.copied(c))
	case model.IsMoveOnly(c.typ) && model.HasMethod(c.typ, "Strong"):
		// An Owned has no second owner, but an ordinary reference keeps its object too.
		c = f.spill(c)
		method, _, _ := types.LookupFieldOrMethod(c.typ, true, nil, "Strong")
		strong := f.held(code{steps: c.steps, text: c.text + ".Strong()", typ: method.(*types.Func).Signature().Results().At(0).Type()})
		c.steps, c.anchors = strong.steps, append(c.anchors, strong.anchors...)
	}
	return c
}

// An operand is a part of an expression that is evaluated in order with others.
type operand struct {
	ast.Expr
	exposed bool // whatever comes after it
	rewrite func(exposed bool) code
}

func (f *file) borrowed(e ast.Expr, exposed bool) operand {
	return operand{e, exposed, func(exposed bool) code { return f.borrow(e, exposed) }}
}

func (f *file) consumed(e ast.Expr, target types.Type) operand {
	return operand{e, false, func(exposed bool) code {
		if f.Owns(f.TypeOf(e)) {
			return f.own(e, target)
		}
		f.checkConversion(e, f.TypeOf(e), target)
		return f.borrow(e, exposed)
	}}
}

// sequence rewrites operands, and puts in steps those that could not stay in the text:
// Go's order of evaluation is kept, and no panic finds a reference with no owner. The
// first result has the steps and the hazards of them all.
func (f *file) sequence(operands ...operand) (all code, codes []code) {
	detached := f.detached
	f.detached = false
	codes = make([]code, len(operands))
	noisyAfter := make([]bool, len(operands))
	for i := len(operands) - 2; i >= 0; i-- {
		noisyAfter[i] = noisyAfter[i+1] || !f.IsQuiet(operands[i+1].Expr)
	}
	for i, o := range operands {
		codes[i] = o.rewrite(o.exposed || noisyAfter[i])
	}
	f.detached = detached

	last := -1 // the operands up to this one go in steps
	for i, c := range codes {
		isOwned := func(c code) bool { return c.owned }
		switch {
		case detached, c.fragile && noisyAfter[i],
			(c.panics || c.traps) && slices.ContainsFunc(codes[:i], isOwned),
			c.traps && slices.ContainsFunc(codes[i+1:], isOwned):
			last = i
		case len(c.steps) > 0:
			last = max(last, i-1)
		}
	}
	for i := range codes {
		c := &codes[i]
		risky := func(c code) bool { return c.panics || c.traps || len(c.steps) > 0 }
		switch {
		case i > last || c.constant || c.empty:
		case !detached && !c.effects && !c.panics && !c.traps && !c.fragile:
		case c.owned && !detached && !slices.ContainsFunc(codes[i+1:], risky):
			c.owned = false // nothing can panic before it is taken, so it needs no deferred release
			*c = f.spill(*c)
			c.owned, c.hazards = true, hazards{effects: true, loose: true}
		case detached && c.steady != nil && c.steady.owner != nil, detached && isLiteral(operands[i].Expr):
		default:
			*c = f.spill(*c)
		}
		all.steps = append(all.steps, c.steps...)
		all.add(c.hazards)
	}
	return all, codes
}

func isLiteral(e ast.Expr) bool {
	_, ok := ast.Unparen(e).(*ast.FuncLit)
	return ok
}

// compose rewrites e, all of whose parts that need it are among operands.
func (f *file) compose(e ast.Expr, operands ...operand) (code, []code) {
	all, codes := f.sequence(operands...)
	var parts []part
	for i, c := range codes {
		if parts = append(parts, part{operands[i].Expr, c.text}); c.place && i == 0 {
			parts[0].text = selectable(c)
		}
	}
	all.text, all.typ = f.splice(e, parts...), f.TypeOf(e)
	return all, codes
}

// selectable returns the text of a place, for a selector or an index to follow.
func selectable(c code) string {
	if c.text[0] == '*' {
		return c.text[1:]
	}
	return c.text
}

// checkConversion refuses to put e, of type t, where a target is wanted, if that would
// lose count of a reference.
func (f *file) checkConversion(e ast.Expr, t, target types.Type) {
	if t == nil || !facts.IsInterface(target) || types.Identical(t, target) {
		return
	}
	if method := f.Breach(t, target); method != nil {
		f.refuse(e, fmt.Sprintf("the method %s of %s does not keep to the interface's contract", method.Name(), describe(e)),
			"give both the same //arcvet:consumes and //arcvet:borrowed directives")
	}
	if f.Owns(t) {
		f.refuse(e, describe(e)+" would be kept in an interface, which releases nothing",
			"pass a pointer to the value or its ID, or use package existential")
	}
}

// checkKept refuses to keep a loan in a place that can outlast its object.
func (f *file) checkKept(e ast.Expr, where string) {
	for _, lender := range f.Lenders(e) {
		if lender.IsCounted() {
			f.refuseLoan(e, lender, where)
			return
		}
	}
}

func (f *file) refuseLoan(e ast.Expr, lender facts.Lender, where string) {
	f.doubt(e, fmt.Sprintf("%s points into %s, and escapes to %s", describe(e), describe(lender.Subject), where),
		"keep a handle or a copy instead; if something else holds it for long enough, say what with "+allow+" REASON")
}
