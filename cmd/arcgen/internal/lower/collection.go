package lower

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// isInPlaceChange reports whether place = value grows or shrinks a slice of references
// that keeps its one name.
func (f *file) isInPlaceChange(place, value ast.Expr) bool {
	if t := f.TypeOf(place); !facts.Is[*types.Slice](t) || !f.Owns(t) || f.declared(place) != nil || !f.isRepeatable(place) {
		return false
	}
	if slice, ok := ast.Unparen(value).(*ast.SliceExpr); ok {
		return sameText(slice.X, place)
	}
	call := f.AsCall(value)
	if call == nil || call.Builtin != "append" && !call.Resizes() || len(call.Args) == 0 {
		return false
	}
	_, _, cuts := cutOut(place, call)
	return cuts || sameText(call.Args[0], place)
}

// cutOut returns the bounds of the elements that append(s[:i], s[j:]...) deletes.
func cutOut(place ast.Expr, call *facts.Call) (i, j ast.Expr, ok bool) {
	if call.Builtin != "append" || !call.Ellipsis.IsValid() {
		return nil, nil, false
	}
	head, _ := call.Args[0].(*ast.SliceExpr)
	tail, _ := call.Args[1].(*ast.SliceExpr)
	if head == nil || tail == nil || head.Low != nil || head.High == nil || head.Slice3 || tail.Low == nil || tail.High != nil {
		return nil, nil, false
	}
	return head.High, tail.Low, sameText(head.X, place) && sameText(tail.X, place)
}

func (f *file) changeInPlace(place, value ast.Expr) {
	f.checkTarget(place, nil)
	call := f.AsCall(value)
	t := f.target(place, call == nil || call.Builtin == "" || len(call.Args) > 0 && !sameText(call.Args[0], place))
	if call == nil {
		f.reslice(t, value.(*ast.SliceExpr))
	} else if i, j, ok := cutOut(place, call); ok {
		f.deleteRange(t, i, j)
	} else if call.Name == "slices.Delete" {
		f.deleteRange(t, call.Args[1], call.Args[2])
	} else if call.Name == "slices.DeleteFunc" {
		f.deleteMatches(t, call.Args[1])
	} else {
		f.grow(t, call)
	}
}

// grow rewrites s = append(s, ...), and Insert, Grow and Clip of package slices.
func (f *file) grow(t *target, call *facts.Call) {
	var operands []operand
	for i, arg := range call.Args[1:] {
		if f.checkLoan(t.Expr, arg, false); call.Ellipsis.IsValid() && i == len(call.Args)-2 && !f.isOwned(arg) {
			operands = append(operands, operand{arg, false, func(bool) code { return f.clone(arg) }})
		} else {
			operands = append(operands, f.consumed(arg, call.ParameterType(i+1)))
		}
	}
	args := f.evaluate([]*target{t}, operands...)
	f.pin(t)
	// The slice is read after whatever could replace it, and checked before anything is taken.
	inserts := call.Name == "slices.Insert"
	root, indirect := f.Root(t.Expr)
	unsteady := root == nil || indirect || !f.IsSteady(root, f.current)
	parts := []part{{call.Args[0], t.text}}
	for i, c := range args {
		if c.effects && (t.traps || inserts) || unsteady && !f.IsQuiet(call.Args[i+1]) {
			for j := range args[:i+1] {
				args[j] = f.settle(args[j])
			}
		}
	}
	for i, c := range args {
		parts = append(parts, part{call.Args[i+1], c.text})
	}
	switch {
	case inserts:
		f.emit("_ = " + primary(t.text) + "[" + args[0].text + ":]")
	case t.entry != nil:
		slot := f.fresh("old")
		f.emit(slot + " := " + t.text)
		f.emit(t.text + " = " + slot) // a nil map panics here
	case t.traps:
		f.emit("_ = " + t.text)
	}
	f.emitMain(t.text + " = " + f.splice(call.CallExpr, parts...))
}

// goesToSlice reports whether e is a local that can be moved into a slice, because nothing
// could happen between its retain and its release. That is so if the append ends the block,
// runs no other code, and takes every local that would be released before this one.
func (f *file) goesToSlice(e ast.Expr) bool {
	o := f.owners[f.Local(e)]
	s, ok := f.current.(*ast.AssignStmt)
	if !ok || o == nil || o.scope == nil || len(s.Lhs) > 1 || !f.isInPlaceChange(s.Lhs[0], s.Rhs[0]) {
		return false
	}
	block, ok := f.Parent(s).(*ast.BlockStmt)
	if !ok || o.scope.node != block || f.Parent(block) == f.frame.node || block.List[len(block.List)-1] != s {
		return false
	}
	call := f.AsCall(s.Rhs[0])
	if call == nil || call.Builtin != "append" || call.Ellipsis.IsValid() || facts.Has[*ast.CallExpr](s.Lhs[0]) {
		return false
	}
	var taken []*types.Var
	for _, arg := range call.Args[1:] {
		if !f.isMadeOfLocals(arg, &taken) {
			return false
		}
	}
	for _, first := range o.scope.owners[slices.Index(o.scope.owners, o):] {
		if !slices.Contains(taken, first.variable) || f.owners[first.variable] != first || f.Usage(first.variable).Aliased {
			return false
		}
		if mentions := f.Usage(first.variable).Mentions; len(mentions) > 1 && facts.Contains(s, mentions[len(mentions)-2].Pos()) {
			return false
		}
	}
	return true
}

// isMadeOfLocals reports whether e has only constants, locals and struct literals in it.
// It adds the locals to list.
func (f *file) isMadeOfLocals(e ast.Expr, list *[]*types.Var) bool {
	switch e := e.(type) {
	case *ast.KeyValueExpr:
		return f.isMadeOfLocals(e.Value, list)
	case *ast.CompositeLit:
		return facts.Is[*types.Struct](f.TypeOf(e)) &&
			!slices.ContainsFunc(e.Elts, func(field ast.Expr) bool { return !f.isMadeOfLocals(field, list) })
	}
	if v := f.Local(e); v != nil {
		*list = append(*list, v)
		return true
	}
	return f.isInert(e)
}

// bounds evaluates the place and the bounds of a change, and returns each bound as an int.
// One that is missing is "".
func (f *file) bounds(t *target, list ...ast.Expr) (texts []string) {
	var operands []operand
	for _, e := range list {
		if e != nil {
			operands = append(operands, f.borrowed(e, false))
		}
	}
	codes := f.evaluate([]*target{t}, operands...)
	f.pin(t)
	for _, e := range list {
		if e == nil {
			texts = append(texts, "")
			continue
		}
		c := codes[0]
		if codes = codes[1:]; !f.isArithmetic(e) {
			c = f.settle(c)
		}
		if !c.constant && !types.Identical(c.typ, types.Typ[types.Int]) {
			c.text = "int(" + c.text + ")"
		}
		texts = append(texts, c.text)
	}
	return texts
}

// isArithmetic reports whether e reads only lengths and plain locals, so that taking
// elements out of a slice cannot change it.
func (f *file) isArithmetic(e ast.Expr) bool {
	if sum, ok := ast.Unparen(e).(*ast.BinaryExpr); ok {
		return f.isArithmetic(sum.X) && f.isArithmetic(sum.Y)
	}
	call := f.AsCall(e)
	return f.isInert(e) || call != nil && call.Builtin == "len" && f.isRepeatable(e) && !facts.Has[*ast.IndexExpr](e)
}

// dropping is a change that takes elements out of a slice. They are moved aside first,
// and released when the slice is in its new state, since a Deinit may use it.
type dropping struct {
	*file
	slice   string
	element types.Type
	aside   *owner
}

func (f *file) dropping(t *target) *dropping {
	return &dropping{file: f, slice: primary(t.text), element: model.Element(facts.Shape(t.typ))}
}

func (d *dropping) one(index string) {
	o := d.temporary(d.element)
	d.declare([]binding{bind(o)}, d.take(d.slice+"["+index+"]", d.element), d.emit)
}

func (d *dropping) between(from, to string) {
	if d.aside == nil {
		d.aside = d.temporary(types.NewSlice(d.element))
		d.declareEmpty(d.aside, d.current)
	}
	i := d.fresh("i")
	d.emit(fmt.Sprintf("for %[1]s := %[2]s; %[1]s < %[3]s; %[1]s++ {\n%[4]s%[5]s = append(%[5]s, %[6]s)\n}",
		i, from, to, d.mark(d.current.Pos()), d.aside.name, d.take(d.slice+"["+i+"]", d.element)))
}

func (f *file) isConstant(e ast.Expr, n int64) bool {
	return e != nil && f.Types[e].Value != nil && constant.Compare(f.Types[e].Value, token.EQL, constant.MakeInt64(n))
}

func (f *file) areNeighbours(a, b ast.Expr) bool {
	if f.Types[a].Value == nil {
		return false
	}
	n, _ := constant.Int64Val(constant.ToInt(f.Types[a].Value))
	return f.isConstant(b, n+1)
}

// oneFrom returns x, if e is x op 1.
func (f *file) oneFrom(e ast.Expr, op token.Token) ast.Expr {
	if sum, ok := e.(*ast.BinaryExpr); ok && sum.Op == op && f.isConstant(sum.Y, 1) && f.isRepeatable(e) {
		return sum.X
	}
	return nil
}

func (f *file) reslice(t *target, e *ast.SliceExpr) {
	b := f.bounds(t, e.Low, e.High, e.Max)
	d := f.dropping(t)
	text := d.slice + "[" + b[0] + ":" + b[1] + "]"
	if e.Slice3 {
		text = text[:len(text)-1] + ":" + b[2] + "]"
	}
	length := f.AsCall(f.oneFrom(e.High, token.SUB))
	switch v := f.Local(t.Expr); {
	case v != nil && f.owners[v] == nil: // a view, whose elements are another's
	case e.High == nil && f.isConstant(e.Low, 1):
		d.one("0")
	case e.Low == nil && !e.Slice3 && length != nil && length.Builtin == "len" && sameText(length.Args[0], t.Expr):
		d.one(b[1])
	default:
		if e.Low != nil || e.Slice3 || !f.isConstant(e.High, 0) {
			f.emit("_ = " + text)
		}
		if e.Low != nil {
			d.between("0", "min("+b[0]+", len("+t.text+"))")
		}
		if e.High != nil {
			d.between(b[1], "len("+t.text+")")
		}
	}
	f.emitMain(t.text + " = " + text)
}

func (f *file) deleteRange(t *target, from, to ast.Expr) {
	b := f.bounds(t, from, to)
	d := f.dropping(t)
	if sameText(f.oneFrom(to, token.ADD), from) || f.areNeighbours(from, to) {
		d.one(b[0])
	} else {
		f.emit(fmt.Sprintf("_ = %s[%s:%s:len(%s)]", d.slice, b[0], b[1], t.text))
		d.between(b[0], b[1])
	}
	f.emitMain(fmt.Sprintf("%[1]s = %[2]s.Delete(%[1]s, %[3]s, %[4]s)", t.text, f.pkg("slices", "slices"), b[0], b[1]))
}

// deleteMatches swaps the elements that stay to the front, so that a panic in match finds
// each one there once.
func (f *file) deleteMatches(t *target, match ast.Expr) {
	c := f.evaluate([]*target{t}, f.borrowed(match, true))[0]
	f.pin(t)
	d, at := f.dropping(t), f.mark(f.current.Pos())
	name, kept, i := f.fresh("match"), f.fresh("kept"), f.fresh("i")
	f.emit(name + " := " + c.text)
	f.emit(kept + " := 0")
	f.emit(fmt.Sprintf("for %[1]s := range %[2]s {\n%[5]sif !%[3]s(%[2]s[%[1]s]) {\n%[5]s%[2]s[%[4]s], %[2]s[%[1]s] = %[2]s[%[1]s], %[2]s[%[4]s]\n%[4]s++\n}\n}",
		i, d.slice, name, kept, at))
	d.between(kept, "len("+t.text+")")
	f.emitMain(t.text + " = " + d.slice + "[:" + kept + "]")
}

// removeEntries rewrites delete or clear of references.
func (f *file) removeEntries(call *facts.Call) {
	t := f.target(call.Args[0], true)
	element := model.Element(facts.Shape(t.typ))
	var operands []operand
	for _, key := range call.Args[1:] {
		operands = append(operands, f.borrowed(key, false))
	}
	keys := f.evaluate([]*target{t}, operands...)
	f.pin(t)
	m, isMap := facts.Shape(t.typ).(*types.Map)
	at := f.mark(call.Pos())
	switch {
	case call.Builtin == "delete":
		if keys[0].effects {
			keys[0] = f.settle(keys[0])
		}
		old := f.fresh("old")
		f.emit(old + " := " + primary(t.text) + "[" + keys[0].text + "]")
		f.emitMain("delete(" + t.text + ", " + keys[0].text + ")")
		f.emit(f.release(old, element))
	case !isMap:
		d := f.dropping(t)
		d.between("0", "len("+t.text+")")
	case mayBeNaN(m.Key()):
		f.refuse(call, "a key of this map could be NaN, whose entry cannot be taken out", "assign a new map instead")
	default:
		aside := f.temporary(types.NewSlice(element))
		f.declareEmpty(aside, call)
		key, old := f.fresh("key"), f.fresh("old")
		f.emit(fmt.Sprintf("for %[1]s, %[2]s := range %[3]s {\n%[5]sdelete(%[3]s, %[1]s)\n%[5]s%[4]s = append(%[4]s, %[2]s)\n}", key, old, t.text, aside.name, at))
	}
}

func mayBeNaN(t types.Type) bool {
	switch shape := facts.Shape(t).(type) {
	case *types.Basic:
		return shape.Info()&(types.IsFloat|types.IsComplex) != 0
	case *types.Array:
		return mayBeNaN(shape.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(shape.Fields()), func(field *types.Var) bool { return mayBeNaN(field.Type()) })
	}
	return types.IsInterface(t)
}
