package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// looping rewrites the repeated part of a loop. The outermost one then emits the
// declarations of the owners in it.
func (f *file) looping(s ast.Stmt, write func() string) string {
	if f.loop != nil {
		return write()
	}
	f.loop = s
	text := write()
	f.out = append(f.out, f.hoisted...)
	f.loop, f.hoisted = nil, nil
	return text
}

func (f *file) forStmt(s *ast.ForStmt) {
	f.headed(s, s.Init, func() {}, func(parts []part, moved bool) string {
		if moved {
			parts[0].text = f.perTurn(s)
		}
		return f.looping(s, func() string {
			var test []string
			if s.Cond != nil {
				var cond string
				if test = f.collect(func() { cond = f.decided(s.Cond, "cond") }); len(test) > 0 {
					if !token.IsIdentifier(cond) {
						cond = "(" + cond + ")"
					}
					test, cond = append(test, f.mark(s.Cond.Pos())+"if !"+cond+" {\nbreak\n}"), ""
				}
				parts = append(parts, part{s.Cond, cond})
			}
			if s.Post != nil {
				text, simple := f.inLiteral(s.Post, func() { f.simple(s.Post) })
				if !simple {
					text = "func() " + text + "()"
				}
				parts = append(parts, part{s.Post, text})
			}
			return f.splice(s, append(parts, part{s.Body, f.body(s.Body, func() { f.out = test })})...)
		})
	})
}

// perTurn returns the init statement for a loop whose own has been moved before it. Go
// gives each turn new variables, which shows if one is captured or has its address taken.
func (f *file) perTurn(s *ast.ForStmt) string {
	var names []string
	for i := 0; declares(s.Init) && i < len(s.Init.(*ast.AssignStmt).Lhs); i++ {
		id := s.Init.(*ast.AssignStmt).Lhs[i]
		switch v := f.Local(id); {
		case v == nil:
		case (f.Owns(v.Type()) || len(f.keeps[v]) > 0) && f.Usage(v).Deferred && len(f.Usage(v).Changes) > 0:
			f.refuse(id, fmt.Sprintf("a deferred call mentions %s, of which each turn of the loop has its own", v.Name()),
				"copy it to a variable in the loop's body, and defer with that")
		case !f.Owns(v.Type()) && (f.Usage(v).Aliased || facts.Has[*ast.FuncLit](s)):
			names = append(names, f.name(v))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, ", ") + " := " + strings.Join(names, ", ")
}

// A walk is what a range statement walks.
type walk struct {
	code
	gives   bool // each element is the loop's to release
	lends   bool // each element is held until its turn ends
	private bool // it is a copy, so a write to it would be lost
}

func (f *file) rangeStmt(s *ast.RangeStmt) {
	var from walk
	f.headed(s, nil, func() {
		from = f.walked(s)
		f.flush(from.code)
	}, func([]part, bool) string {
		return f.looping(s, func() string {
			var names []string
			body := f.body(s.Body, func() { names = f.turn(s, from) })
			if names == nil {
				return f.splice(s, part{s.X, from.text}, part{s.Body, body})
			}
			return "for " + strings.Join(names, ", ") + " := " + f.between(s.Range, s.End(), part{s.X, from.text}, part{s.Body, body})
		})
	})
}

func (f *file) walked(s *ast.RangeStmt) walk {
	t, quiet := f.TypeOf(s.X), f.isSealed(s.Body) && s.Tok != token.ASSIGN
	switch shape := facts.Shape(t).(type) {
	case *types.Chan:
		return walk{code: f.borrow(s.X, false), gives: f.Owns(shape.Elem())}
	case *types.Signature:
		call := f.AsCall(s.X)
		return walk{code: f.borrow(s.X, true), lends: call != nil && call.Library}
	}
	switch root, _ := f.Root(s.X); {
	case !f.Owns(t):
		return walk{code: f.borrow(s.X, !quiet), lends: quiet}
	case quiet || s.Value == nil || facts.IsBlank(s.Value):
		return walk{code: f.borrow(s.X, !quiet && facts.Is[*types.Map](t)), lends: true}
	case f.isOwned(s.X), !facts.IsCollection(t) && facts.IsCopyable(t):
		c := f.borrow(s.X, true)
		return walk{code: c, lends: root == nil || f.Usage(root).ElementWrite == nil, private: c.steady != nil && c.steady.owner != nil && !f.isOwned(s.X)}
	case f.needsSnapshot(s.X, s):
		f.checkUnwritten(s)
		return walk{code: f.held(f.clone(s.X)), lends: true, private: true}
	case f.AsCall(s.X) == nil && f.MayResize(s.X, s):
		f.refuse(s.X, describe(s.X)+" could change during this loop, and its elements cannot be copied", "range over its indices alone")
		return walk{}
	default:
		if !facts.IsCopyable(t) {
			f.checkLent(s.X, true, s.Body)
		}
		call := f.AsCall(s.X)
		return walk{code: f.borrow(s.X, true), lends: f.owners[root] != nil && f.Usage(root).ElementWrite == nil || call != nil && call.Library && call.Op.Action == model.Read}
	}
}

// ownersDueFirst returns the owners that a return must release itself, since their deferred
// calls, which were made before the loop, would come too late: after an iterator has
// cleaned up, or after the release of an owner that could not be declared there.
func (f *file) ownersDueFirst() (owners []*owner) {
	late := false
	for _, s := range f.scopes {
		if f.loop == nil || s.node == f.loop || !facts.Contains(f.loop, s.node.Pos()) {
			continue
		}
		loop, _ := f.Parent(s.node).(*ast.RangeStmt)
		late = late || loop != nil && facts.Is[*types.Signature](f.TypeOf(loop.X)) ||
			slices.ContainsFunc(s.owners, func(o *owner) bool { return !f.hoists(o) })
		owners = append(owners, s.owners...)
	}
	if !late {
		return nil
	}
	return owners
}

// checkUnwritten refuses a loop that walks a copy and could expect to see its own writes.
func (f *file) checkUnwritten(s *ast.RangeStmt) {
	check := func(at ast.Node, collection, index ast.Expr) {
		if sameText(collection, s.X) && (index == nil || !sameText(index, s.Key)) {
			f.refuse(at, fmt.Sprintf("the loop walks a copy of %s, since that can be replaced meanwhile, and would not see this write", describe(s.X)),
				"range over its indices or keys alone")
		}
	}
	for node := range ast.Preorder(s.Body) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for _, target := range node.Lhs {
				if element, ok := ast.Unparen(target).(*ast.IndexExpr); ok {
					check(element, element.X, element.Index)
				}
			}
		case *ast.CallExpr:
			if builtin := f.Call(node).Builtin; builtin == "delete" {
				check(node, node.Args[0], node.Args[1])
			} else if builtin == "clear" {
				check(node, node.Args[0], nil)
			}
		}
	}
}

// turn emits the start of a turn. It returns the names for the loop to declare, or nil if
// those in the source will do.
func (f *file) turn(s *ast.RangeStmt, from walk) (names []string) {
	targets := slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
	if from.gives && (s.Key == nil || facts.IsBlank(s.Key)) {
		names = []string{f.fresh("got")}
		f.emit(f.release(names[0], facts.Shape(f.TypeOf(s.X)).(*types.Chan).Elem()))
		return names
	}
	if s.Tok == token.ASSIGN {
		return f.assignTurn(s, targets, from)
	}
	changed := false
	for _, id := range targets {
		v, name := f.Local(id), id.(*ast.Ident).Name
		switch {
		case v == nil:
		case !f.Owns(v.Type()):
			f.adopt(v, from.anchors)
		case !from.gives && !facts.IsCollection(v.Type()) && f.Usage(v).ElementWrite != nil:
			f.refuse(f.Usage(v).ElementWrite, fmt.Sprintf("%s is a copy of an element, with slices and maps of its own, so this write would be lost", name),
				"range over the indices, and use the element in place")
		case from.gives || isRetainable(v.Type()) && f.needsOwn(v, from):
			o := f.local(v)
			if name = o.name; f.hoists(o) {
				name = f.fresh("got")
			}
			value := code{text: name, typ: v.Type(), addressable: true}
			if !from.gives {
				value = f.copied(value)
			}
			if value.text != o.name {
				f.emit(o.name + " = " + value.text)
			}
			f.register(o)
		case f.Usage(v).Deferred || from.private && f.Usage(v).ElementWrite != nil:
			f.refuse(id, fmt.Sprintf("%s is only a view of an element for one turn, so it can be neither written through nor deferred with", name),
				"range over the indices, and use the element in place")
		default:
			f.parameter(v)
		}
		names, changed = append(names, name), changed || name != id.(*ast.Ident).Name
	}
	if !changed {
		return nil
	}
	return names
}

// needsOwn reports whether a loop's variable could tell that it only borrows its element.
func (f *file) needsOwn(v *types.Var, from walk) bool {
	u := f.Usage(v)
	return !from.lends || len(u.Changes) > 0 || u.Deferred
}

// assignTurn is turn for a loop that assigns to places which exist.
func (f *file) assignTurn(s *ast.RangeStmt, targets []ast.Expr, from walk) (names []string) {
	var values []code
	targets = slices.DeleteFunc(targets, func(e ast.Expr) bool {
		if names = append(names, "_"); !facts.IsBlank(e) {
			names[len(names)-1] = f.fresh("got")
			value := code{text: names[len(names)-1], typ: f.TypeOf(e), addressable: true, owned: from.gives, settled: true, anchors: from.anchors}
			values = append(values, value)
		}
		return facts.IsBlank(e)
	})
	if len(targets) == 0 {
		return nil
	}
	for _, e := range targets {
		if facts.IsInterface(f.TypeOf(e)) && (from.gives || f.Owns(f.TypeOf(s.X)) && e == s.Value) {
			f.checkConversion(s.X, model.Element(facts.Shape(f.TypeOf(s.X))), f.TypeOf(e))
		}
	}
	f.within(span{s.Key.Pos(), s.TokPos}, true, func() { f.assignReady(targets, values) })
	return names
}
