package lower

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcgen/internal/facts"
	"github.com/swiftarc/swiftarc/internal/model"
)

// A part is the new text of a node.
type part struct {
	node ast.Node
	text string
}

// A span is a stretch of source that is no one node.
type span struct{ from, to token.Pos }

func (s span) Pos() token.Pos { return s.from }
func (s span) End() token.Pos { return s.to }

func (f *file) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

func (f *file) startsLine(pos token.Pos) bool {
	return len(bytes.TrimSpace(f.source[f.lines.Offset(f.lines.LineStart(f.line(pos))):f.lines.Offset(pos)])) == 0
}

// mark returns a note that what follows comes from the line of pos. No Go source has a
// zero byte in it.
func (f *file) mark(pos token.Pos) string { return markLine(f.line(pos)) }

func markLine(line int) string { return "\x00" + strconv.Itoa(line) + "\x00" }

// afterComment returns the end of the // comment that follows pos on its line, or else pos.
func (f *file) afterComment(pos token.Pos) token.Pos {
	rest, _, _ := bytes.Cut(f.source[f.lines.Offset(pos):], []byte("\n"))
	if bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		return pos + token.Pos(len(rest))
	}
	return pos
}

// splice returns the source of n with some nodes inside it replaced, which are in order.
func (f *file) splice(n ast.Node, parts ...part) string { return f.between(n.Pos(), n.End(), parts...) }

func (f *file) between(from, to token.Pos, parts ...part) string {
	var text strings.Builder
	for _, p := range parts {
		text.Write(f.source[f.lines.Offset(from):f.lines.Offset(p.node.Pos())])
		text.WriteString(p.text)
		if from = p.node.End(); strings.Contains(p.text, "\n") || f.line(p.node.Pos()) != f.line(from) {
			text.WriteString(f.mark(from))
		}
	}
	text.Write(f.source[f.lines.Offset(from):f.lines.Offset(to)])
	return text.String()
}

// fresh returns a name that nothing else in reach has.
func (f *file) fresh(stem string) string {
	for {
		f.numbers[stem]++
		name := stem
		if n := f.numbers[stem]; n > 1 {
			name += strconv.Itoa(n)
		}
		if _, made := f.numbers[name]; !f.taken[name] && f.Pkg.Scope().Lookup(name) == nil && f.Scopes[f.syntax].Lookup(name) == nil && (name == stem || !made) {
			f.numbers[name] = max(f.numbers[name], 1)
			return name
		}
	}
}

func (f *file) name(v *types.Var) string {
	if name, ok := f.renamed[v]; ok {
		return name
	}
	return v.Name()
}

// isShadowed reports whether a block inside v's scope declares the same name.
func isShadowed(v *types.Var) bool {
	var within func(*types.Scope) bool
	within = func(scope *types.Scope) bool {
		return slices.ContainsFunc(slices.Collect(scope.Children()), func(inner *types.Scope) bool {
			return inner.End() > v.Pos() && (inner.Lookup(v.Name()) != nil || within(inner))
		})
	}
	return within(v.Parent())
}

// clashes reports whether v's name would mean two things if v were declared before loop.
func (f *file) clashes(v *types.Var, loop ast.Node) bool {
	if _, outer := f.scopeAt(loop.Pos()).LookupParent(v.Name(), loop.Pos()); outer != nil {
		return true
	}
	for node := range ast.Preorder(f.frame.node) {
		if id, ok := node.(*ast.Ident); ok && id.Name == v.Name() && id.Pos() > loop.Pos() {
			other := f.ObjectOf(id)
			if _, moved := f.renamed[f.Local(id)]; other != v && !moved && (other == nil || other.Parent() != nil) {
				return true
			}
		}
	}
	return false
}

func (f *file) scopeAt(pos token.Pos) *types.Scope { return f.Scopes[f.syntax].Innermost(pos) }

// pkg returns the name by which new code refers to a package, and imports it if need be.
func (f *file) pkg(importPath, name string) string {
	if known, ok := f.imported[importPath]; ok {
		return known
	}
	for _, spec := range f.syntax.Imports {
		if imported := f.PkgNameOf(spec); imported.Imported().Path() == importPath && imported.Name() != "_" && imported.Name() != "." && !f.isDeclared(imported.Name()) {
			return imported.Name()
		}
	}
	for f.isDeclared(name) || f.Pkg.Scope().Lookup(name) != nil || f.Scopes[f.syntax].Lookup(name) != nil || f.isImportedAs(name) {
		name += "pkg"
	}
	f.imported[importPath] = name
	return name
}

func (f *file) isImportedAs(name string) bool {
	for _, other := range f.imported {
		if other == name {
			return true
		}
	}
	return false
}

// isDeclared reports whether any function of the file declares name.
func (f *file) isDeclared(name string) bool {
	var within func(*types.Scope) bool
	within = func(scope *types.Scope) bool {
		return slices.ContainsFunc(slices.Collect(scope.Children()), func(inner *types.Scope) bool { return inner.Lookup(name) != nil || within(inner) })
	}
	return within(f.Scopes[f.syntax])
}

func (f *file) refs() string { return f.pkg(model.Module+"/refs", "refs") }

// typeName spells t, which must be nameable.
func (f *file) typeName(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == f.Pkg {
			return ""
		}
		return f.pkg(p.Path(), p.Name())
	})
}

// isNameable reports whether code at pos can spell t.
func (f *file) isNameable(t types.Type, pos token.Pos) bool {
	all := func(list ...types.Type) bool {
		return !slices.ContainsFunc(list, func(t types.Type) bool { return !f.isNameable(t, pos) })
	}
	switch t := t.(type) {
	case *types.Basic:
		return t.Info()&types.IsUntyped == 0 && (t.Kind() == types.UnsafePointer || f.isVisible(types.Universe.Lookup(t.Name()), pos))
	case *types.TypeParam:
		return f.isVisible(t.Obj(), pos)
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return f.isVisible(t.Obj(), pos) && all(slices.Collect(t.TypeArgs().Types())...)
	case *types.Map:
		return all(t.Key(), t.Elem())
	case interface{ Elem() types.Type }:
		return all(t.Elem())
	case *types.Signature:
		return all(facts.Members(t.Params())...) && all(facts.Members(t.Results())...)
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool {
			return !field.Exported() && field.Pkg() != f.Pkg || !all(field.Type())
		})
	}
	return true
}

func (f *file) isVisible(object types.Object, pos token.Pos) bool {
	if p := object.Pkg(); p != nil && p != f.Pkg {
		return object.Exported() && object.Parent() == p.Scope() && mayImport(f.Pkg.Path(), p.Path())
	}
	_, found := f.scopeAt(pos).LookupParent(object.Name(), pos)
	return found == object
}

func mayImport(from, importPath string) bool {
	for dir := importPath; dir != "."; dir = path.Dir(dir) {
		if path.Base(dir) == "internal" && !strings.HasPrefix(strings.TrimSuffix(from, "_test")+"/", path.Dir(dir)+"/") {
			return false
		}
	}
	return true
}

// needName spells t where new code has no other way, and otherwise refuses.
func (f *file) needName(t types.Type, at ast.Node) string {
	if !f.isNameable(t, at.Pos()) {
		f.refuse(at, fmt.Sprintf("this needs a variable of type %s, which cannot be named here", t),
			"rename what hides the type's name, or export the type")
	}
	return f.typeName(t)
}

// The functions below spell the operations on a variable of an owning type.

func address(place string) string {
	if pointer, ok := strings.CutPrefix(place, "*"); ok {
		return pointer
	}
	return "&" + place
}

// primary makes text safe to put a selector after.
func primary(text string) string {
	if strings.HasPrefix(text, "*") || strings.HasPrefix(text, "<-") {
		return "(" + text + ")"
	}
	return text
}

// receiverOf returns what to call a method of the place on.
func receiverOf(place string) string { return primary(strings.TrimPrefix(place, "*")) }

func hasOwn(t types.Type, method string) bool { return model.IsHandle(t) && model.HasMethod(t, method) }

func (f *file) release(place string, t types.Type) string {
	if model.IsHandle(t) {
		return receiverOf(place) + ".Release()"
	}
	return f.refs() + ".Destroy(" + address(place) + ")"
}

func (f *file) take(place string, t types.Type) string {
	if hasOwn(t, "Take") {
		return primary(place) + ".Take()"
	}
	return f.refs() + ".Move(" + address(place) + ")"
}

func (f *file) set(place string, t types.Type, value string) string {
	if hasOwn(t, "Set") {
		return receiverOf(place) + ".Set(" + value + ")"
	}
	return f.refs() + ".Assign(" + address(place) + ", " + value + ")"
}

func (f *file) zero(t types.Type, at ast.Node) string {
	switch {
	case model.IsTypeParam(t):
		return "*new(" + f.needName(t, at) + ")"
	case facts.IsCollection(t):
		return "nil"
	}
	return f.needName(t, at) + "{}"
}
