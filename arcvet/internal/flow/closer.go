package flow

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swiftarc/swiftarc/internal/model"
)

// Teardowns is the fact about a plain struct that has teardown methods, or about an
// interface through which one can be called.
type Teardowns struct{ Methods []Teardown }

// A Teardown is a method that releases what its receiver owns.
type Teardown struct {
	Name      string
	Paths     []string // the parts that it releases
	Remembers bool     // it sets a flag, so the other methods may know that it has run
}

// AFact marks Teardowns as a fact of package analysis.
func (*Teardowns) AFact() {}

func (t *Teardowns) String() string {
	var names []string
	for _, method := range t.Methods {
		names = append(names, method.Name)
	}
	return "is torn down by " + strings.Join(names, " or ")
}

// closers knows which types have a teardown. Parts depends on that, so syntax alone
// names the candidates. Their summaries then say which of them are teardowns.
type closers struct {
	counted    map[*types.TypeName]bool // the runtime releases their handles
	structs    []*types.Named           // declared here, in order
	imported   []*types.Named
	candidates map[*types.TypeName][]*types.Func
	teardowns  map[*types.TypeName][]Teardown
	interfaces typeutil.Map // to the names of their candidates
	closed     map[*types.Var]bool
}

func typeName(t types.Type) *types.TypeName {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Origin().Obj()
	}
	return nil
}

func (c *Checker) findClosers() {
	c.closers = closers{counted: map[*types.TypeName]bool{}, candidates: map[*types.TypeName][]*types.Func{},
		teardowns: map[*types.TypeName][]Teardown{}, closed: map[*types.Var]bool{}}
	for id, instance := range c.info.Instances {
		for arg := range instance.TypeArgs.Types() {
			if model.Counts(c.info.Uses[id]) {
				model.Find(arg, func(t types.Type) bool { c.counted[typeName(t)] = true; return false })
			}
		}
	}
	delete(c.counted, nil)
	for _, pkg := range append(slices.Clip(c.pass.Pkg.Imports()), c.pass.Pkg) {
		for _, name := range pkg.Scope().Names() {
			named, ok := pkg.Scope().Lookup(name).Type().(*types.Named)
			switch {
			case !ok || named.Obj() != pkg.Scope().Lookup(name) || !isStruct(named):
			case pkg != c.pass.Pkg:
				if c.importedTeardowns(named.Obj()) != nil {
					c.imported = append(c.imported, named)
				}
			case model.HasMethod(named, "Deinit") || model.HasMethod(named, "SelfID"):
				c.counted[named.Obj()] = true
			case !c.counted[named.Obj()] && !model.IsCore(pkg):
				c.structs = append(c.structs, named)
			}
		}
	}
	for grew := true; grew; {
		grew, c.interfaces = false, typeutil.Map{}
		for _, named := range c.structs {
			if _, held := model.Find(named, func(t types.Type) bool { return model.IsHandle(t) || c.isCloser(t) }); held == nil {
				continue
			}
			for method := range types.NewMethodSet(types.NewPointer(named)).Methods() {
				if fn := method.Obj().(*types.Func); !slices.Contains(c.candidates[named.Obj()], fn.Origin()) && c.isCandidate(fn.Origin()) {
					c.candidates[named.Obj()], grew = append(c.candidates[named.Obj()], fn.Origin()), true
				}
			}
		}
	}
	for _, decl := range c.decls {
		c.noteClosedFields(decl)
	}
}

func (c *Checker) importedTeardowns(name *types.TypeName) []Teardown {
	if method := model.Closing(name); method != "" && name.Pkg() != c.pass.Pkg {
		return []Teardown{{Name: method, Remembers: true}}
	}
	if fact := new(Teardowns); name != nil && name.Pkg() != nil && name.Pkg() != c.pass.Pkg && c.pass.ImportObjectFact(name, fact) {
		return fact.Methods
	}
	return nil
}

// isCandidate reports whether a method looks like a teardown: it is called Close, or it
// needs no argument and releases something that it has from its receiver.
func (c *Checker) isCandidate(fn *types.Func) bool {
	recv, decl := fn.Signature().Recv(), c.decls[fn]
	if decl == nil {
		return slices.Contains(c.candidateNames(recv.Type()), fn.Name())
	}
	if pointee(recv.Type()) == nil || fn.Signature().Params().Len() > 0 && !model.IsClosingName(fn.Name()) {
		return false
	}
	if results := fn.Signature().Results(); results.Len() > 0 && !isError(results.At(0).Type()) && !model.IsClosingName(fn.Name()) {
		return false
	}
	derived, found := []*types.Var{recv}, fn.Name() == "Close"
	isOwn := func(e ast.Expr) bool {
		return rootOf(c.info, e) != nil && slices.Contains(derived, rootOf(c.info, e)) && (model.IsClosingName(fn.Name()) || !c.picksOne(e, decl))
	}
	derive := func(name, from ast.Expr) {
		if name != nil && isOwn(from) {
			derived = append(derived, named(c.info, name))
		}
	}
	for node := range ast.Preorder(decl.Body) {
		switch node := node.(type) {
		case *ast.RangeStmt:
			derive(node.Value, node.X)
		case *ast.AssignStmt:
			for i, e := range node.Rhs {
				derive(node.Lhs[i], e)
			}
		case *ast.CallExpr:
			if subject := c.releasedBy(node); subject != nil {
				found = found || isOwn(subject)
			}
		}
	}
	return found
}

// picksOne reports whether e is in one element of a slice or a map, and no loop of decl goes
// on to the others. So it is in a method that pops or evicts.
func (c *Checker) picksOne(e ast.Expr, decl *ast.FuncDecl) (picks bool) {
	for node := range ast.Preorder(e) {
		if indexed, ok := node.(*ast.IndexExpr); ok {
			switch valueType(c.info.TypeOf(indexed.X)).Underlying().(type) {
			case *types.Slice, *types.Map:
				picks = true
			}
		}
	}
	if picks {
		for node := range ast.Preorder(decl.Body) {
			picks = picks && !(isLoop(node) && contains(node, e.Pos()))
		}
	}
	return picks
}

// releasedBy returns what a call may release or tear down, or nil.
func (c *Checker) releasedBy(call *ast.CallExpr) ast.Expr {
	fn, _ := typeutil.Callee(c.info, call).(*types.Func)
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	switch op, _ := model.Describe(fn); {
	case fn == nil || !ok:
	case fn.Signature().Recv() == nil:
		if op.Action == model.Release {
			return call.Args[0]
		}
	case op.Action == model.Release || op.Action == model.Exchange || slices.Contains(c.candidateNames(fn.Signature().Recv().Type()), fn.Name()):
		return selector.X
	}
	return nil
}

func (c *Checker) isCloser(t types.Type) bool { return len(c.candidateNames(t)) > 0 }

// candidateNames lists the methods that may be teardowns of a pointer or an interface.
func (c *Checker) candidateNames(t types.Type) (names []string) {
	name := typeName(t)
	if elem := pointee(t); elem != nil && !types.IsInterface(elem) {
		name = typeName(elem)
	} else if !types.IsInterface(t) || model.IsTypeParam(t) {
		return nil
	} else if known, ok := c.interfaces.At(t).([]string); ok {
		return known
	}
	for _, fn := range c.candidates[name] {
		names = append(names, fn.Name())
	}
	for _, method := range c.importedTeardowns(name) {
		names = append(names, method.Name)
	}
	if types.IsInterface(t) {
		for _, impl := range c.implementers(t) {
			names = append(names, c.candidateNames(impl)...)
		}
		names = slices.DeleteFunc(names, func(name string) bool { return c.method(t, name) == nil })
		c.interfaces.Set(t, names)
	}
	return names
}

func (c *Checker) method(t types.Type, name string) *types.Func {
	found, _, _ := types.LookupFieldOrMethod(t, true, c.pass.Pkg, name)
	fn, _ := found.(*types.Func)
	return fn
}

// implementers lists the pointers to structs with candidates that implement an interface.
func (c *Checker) implementers(t types.Type) (found []types.Type) {
	for _, named := range slices.Concat(c.structs, c.imported) {
		if p := types.NewPointer(named); named.TypeParams() == nil && c.isCloser(p) && types.Implements(p, t.Underlying().(*types.Interface)) {
			found = append(found, p)
		}
	}
	return found
}

// teardownsOf lists the teardowns of a pointer or an interface.
func (c *Checker) teardownsOf(t types.Type) (found []Teardown) {
	if !c.isCloser(t) {
		return nil
	}
	if types.IsInterface(t) {
		found = slices.Clone(c.importedTeardowns(typeName(t)))
		for _, impl := range c.implementers(t) {
			for _, method := range c.teardownsOf(impl) {
				if c.method(t, method.Name) != nil && !slices.ContainsFunc(found, func(other Teardown) bool { return other.Name == method.Name }) {
					found = append(found, Teardown{Name: method.Name, Remembers: method.Remembers})
				}
			}
		}
		return found
	}
	name := typeName(pointee(t))
	if name.Pkg() != c.pass.Pkg {
		return c.importedTeardowns(name)
	}
	found, isFinal := c.teardowns[name]
	if isFinal {
		return found
	}
	isFinal = true
	var all, recursive []Teardown
	for _, fn := range c.candidates[name] {
		if f := c.functions[c.decls[fn]]; f != nil && !f.done {
			if isFinal = false; model.IsClosingName(c.active[len(c.active)-1].name) && model.IsClosingName(fn.Name()) {
				recursive = []Teardown{{Name: fn.Name(), Paths: []string{""}}} // the teardown of a part may lead back to it
			}
		} else if method, ok := c.asTeardown(name.Type(), fn); ok {
			all = append(all, method)
		}
	}
	for _, method := range all {
		if !slices.ContainsFunc(all, method.yieldsTo) {
			found = append(found, method)
		}
	}
	if isFinal {
		c.teardowns[name] = found
		return found
	}
	// The method that is being explored may yet release more than these do.
	return slices.DeleteFunc(append(found, recursive...), func(method Teardown) bool {
		return !model.IsClosingName(method.Name) && slices.ContainsFunc(c.candidates[name], func(fn *types.Func) bool { return model.IsClosingName(fn.Name()) })
	})
}

// yieldsTo reports whether t has some other job than teardown, going by another candidate:
// it releases less, and its name is no more telling.
func (t Teardown) yieldsTo(other Teardown) bool {
	lacks := slices.ContainsFunc(other.Paths, func(path string) bool { return !t.releases(path) })
	exceeds := slices.ContainsFunc(t.Paths, func(path string) bool { return !other.releases(path) })
	if model.IsClosingName(t.Name) != model.IsClosingName(other.Name) {
		return lacks && model.IsClosingName(other.Name)
	}
	return lacks && !exceeds
}

// asTeardown describes a candidate of the struct t, unless it refills what it releases.
func (c *Checker) asTeardown(t types.Type, fn *types.Func) (method Teardown, ok bool) {
	method.Name = fn.Name()
	_, path, _ := types.LookupFieldOrMethod(t, true, fn.Pkg(), fn.Name())
	prefix := ""
	for _, i := range path[:len(path)-1] { // it is promoted
		field := t.Underlying().(*types.Struct).Field(i)
		if prefix, t = prefix+"."+field.Name(), field.Type(); !isStruct(t) {
			method.Paths, method.Remembers = []string{prefix}, true
			return method, c.teardown(t, fn.Name()) != nil
		}
	}
	s := c.summaryOf(fn)
	if s == nil {
		return method, false
	}
	for _, in := range s.Inputs {
		switch {
		case in.Index > 0 || in.Path == model.Itself:
		case in.Traits.Has(model.Stores) && !model.IsClosingName(fn.Name()):
			return method, false
		case in.Traits.Has(model.GivesUp) || in.Use == model.Escapes && model.IsClosingName(fn.Name()):
			method.Paths = append(method.Paths, prefix+in.Path)
		}
	}
	method.Remembers = c.decls[fn] == nil || len(c.flagsSetBy(c.decls[fn])) > 0
	return method, len(method.Paths) > 0 || fn.Name() == "Close"
}

// teardown returns the method of that name of a pointer or an interface, if it is one.
func (c *Checker) teardown(t types.Type, name string) *Teardown {
	if slices.Contains(c.candidateNames(t), name) {
		for _, method := range c.teardownsOf(t) {
			if method.Name == name {
				return &method
			}
		}
	}
	return nil
}

// tearsDown reports whether a teardown of the struct t releases the part at path.
func (c *Checker) tearsDown(t types.Type, path string) bool {
	return slices.ContainsFunc(c.teardownsOf(types.NewPointer(t)), func(method Teardown) bool { return method.releases(path) })
}

func (t Teardown) releases(path string) bool {
	return slices.ContainsFunc(t.Paths, func(prefix string) bool { return path == prefix || strings.HasPrefix(path, prefix+".") })
}

// noteClosedFields records the fields that a function mentions while it also tears down,
// returns or passes on something of their type. Any other field only points back at a
// closer that is owned elsewhere.
func (c *Checker) noteClosedFields(decl *ast.FuncDecl) {
	var fields []*types.Var
	var closed typeutil.Map
	ast.PreorderStack(decl.Body, nil, func(node ast.Node, stack []ast.Node) bool {
		e, ok := node.(*ast.SelectorExpr)
		if !ok || c.info.Selections[e] == nil {
			return true
		}
		field, isField := c.info.Uses[e.Sel].(*types.Var)
		if !isField {
			if t := c.info.TypeOf(e.X); slices.Contains(c.candidateNames(t), e.Sel.Name) {
				closed.Set(t, true)
			}
			return true
		}
		fields = append(fields, field.Origin())
		switch parent := stack[len(stack)-1].(type) {
		case *ast.ReturnStmt, *ast.SendStmt, *ast.UnaryExpr:
			c.closed[field.Origin()] = true
		case *ast.CallExpr:
			if !c.info.Types[parent.Fun].IsBuiltin() && model.IsClosingName(decl.Name.Name) {
				c.closed[field.Origin()] = true
			}
		}
		return true
	})
	for _, field := range fields {
		if _, found := model.Find(field.Type(), func(t types.Type) bool { return closed.At(t) != nil }); found != nil {
			c.closed[field] = true
		}
	}
}

// ownsCloser reports whether storing a closer in a field, which may be nil, passes on
// the duty to tear it down.
func (c *Checker) ownsCloser(field *types.Var) bool {
	return field == nil || c.closed[field] || field.Embedded() || field.Pkg() != c.pass.Pkg || field.Exported() && c.pass.Pkg.Name() != "main"
}

func (c *Checker) exportTeardowns() {
	scope := c.pass.Pkg.Scope()
	for _, name := range scope.Names() {
		object, ok := scope.Lookup(name).(*types.TypeName)
		if !ok || object.IsAlias() || !object.Exported() {
			continue
		}
		t := object.Type()
		if !types.IsInterface(t) {
			t = types.NewPointer(t)
		}
		if methods := c.teardownsOf(t); len(methods) > 0 {
			c.pass.ExportObjectFact(object, &Teardowns{methods})
		}
	}
}
