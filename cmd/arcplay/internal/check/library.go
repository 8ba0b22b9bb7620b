package check

import (
	"math"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// This file has the signatures of the subset's part of the standard library.

var libraryFunctions = strings.Fields(`print isKnownUniquelyReferenced withExtendedLifetime swap type min max abs
	fatalError precondition assert Array zip MemoryLayout.size MemoryLayout.stride MemoryLayout.alignment`)

// builtin declares a function by its full name and the types of its parameters. A name
// that starts with "&" is that of a mutating method.
func builtin(name string, result *ir.Type, params ...*ir.Type) *ir.Func {
	f := &ir.Func{Builtin: true, Result: result}
	f.Name, f.Mutating = strings.CutPrefix(name, "&")
	_, labels, _ := strings.Cut(f.Name, "(")
	for i, label := range strings.Split(labels, ":")[:len(params)] {
		f.Params = append(f.Params, &ir.Var{Label: strings.TrimPrefix(label, "_"), Type: params[i]})
	}
	return f
}

// higher is builtin for a function whose last parameter is a closure that does not escape.
func higher(name string, result *ir.Type, params ...*ir.Type) *ir.Func {
	f := builtin(name, result, params...)
	f.Params[len(params)-1].NoEscape = true
	return f
}

func (c *checker) taking(at syntax.Node, result *ir.Type, params ...*ir.Type) *ir.Type {
	var all []*ir.Var
	for _, t := range params {
		all = append(all, &ir.Var{Type: t})
	}
	return c.funcType(at, all, result)
}

func builtinCall(at syntax.Node, name string, result *ir.Type, args ...ir.Expr) *ir.Call {
	return &ir.Call{Node: node(at, result), Func: &ir.Func{Name: name, Builtin: true}, Args: args}
}

func builtinProperty(at syntax.Node, self ir.Expr, name string, result *ir.Type) ir.Expr {
	e := builtinCall(at, name, result)
	e.Self = self
	return e
}

// limitOf returns the bits of an integer type's "min" or "max".
func limitOf(t *ir.Type, name string) int64 {
	switch {
	case t.Unsigned && name == "min":
		return 0
	case t.Unsigned:
		return int64(uint64(math.MaxUint64) >> (64 - t.Bits))
	case name == "min":
		return -1 << (t.Bits - 1)
	}
	return math.MaxInt64 >> (64 - t.Bits)
}

func numberConstant(at syntax.Node, t *ir.Type, name string) ir.Expr {
	if t.Kind == ir.Int && (name == "min" || name == "max") {
		return &ir.Const{Node: node(at, t), Bits: limitOf(t, name)}
	} else if t == ir.DoubleType && name == "pi" {
		return &ir.Const{Node: node(at, t), Bits: int64(math.Float64bits(math.Pi))}
	}
	return nil
}

// sequence checks an expression whose elements will be gone through.
func (c *checker) sequence(x syntax.Expr) ir.Expr {
	return c.forced(c.chained(x, func() ir.Expr { return c.link(x, nil) }))
}

func isSequence(t *ir.Type) bool {
	return t.Kind == ir.Array || t.Kind == ir.Dictionary || t.Kind == ir.Range || t.Kind == ir.View
}

func (c *checker) elementOf(at syntax.Node, t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.Dictionary:
		return c.tuple(at, &ir.Var{Label: "key", Type: t.Key}, &ir.Var{Label: "value", Type: t.Elem})
	case t.Kind == ir.String:
		unsupported(at, "going through the characters of a string")
	case !isSequence(t):
		invalid(at, "'%s' is not a sequence", t)
	}
	return t.Elem
}

func view(name string, base, element *ir.Type) *ir.Type {
	return &ir.Type{Kind: ir.View, Name: name, Base: base, Elem: element}
}

// libraryProperty returns the type of a property, or nil if there is none.
func (c *checker) libraryProperty(at syntax.Node, t *ir.Type, name string) *ir.Type {
	counted := t.Kind == ir.String || isSequence(t) && t.Name != "enumerated()" && t.Name != "zip"
	switch {
	case name == "count" && counted:
		return ir.IntType
	case name == "isEmpty" && counted:
		return ir.BoolType
	case (name == "first" || name == "last") && t.Kind == ir.Array:
		return c.optional(at, t.Elem)
	case name == "indices" && t.Kind == ir.Array:
		return halfOpenRange
	case name == "keys" && t.Kind == ir.Dictionary:
		return view(name, t, t.Key)
	case name == "values" && t.Kind == ir.Dictionary:
		return view(name, t, t.Elem)
	}
	return nil
}

func (c *checker) libraryMethods(at syntax.Node, t *ir.Type) (all []*ir.Func) {
	void, integer, boolean, text := ir.VoidType, ir.IntType, ir.BoolType, ir.StringType
	switch e := t.Elem; t.Kind {
	case ir.Bool:
		all = append(all, builtin("&toggle()", void))
	case ir.Optional:
		all = append(all, higher("map(_:)", nil, c.taking(at, nil, e)), higher("flatMap(_:)", nil, c.taking(at, nil, e)))
	case ir.Int:
		all = append(all, builtin("isMultiple(of:)", boolean, t))
	case ir.Float:
		all = append(all, builtin("squareRoot()", t), builtin("rounded()", t))
	case ir.String:
		all = append(all, builtin("&append(_:)", void, text), builtin("uppercased()", text), builtin("lowercased()", text),
			builtin("hasPrefix(_:)", boolean, text), builtin("hasSuffix(_:)", boolean, text))
	case ir.Array:
		all = append(all, builtin("&append(_:)", void, e), builtin("&append(contentsOf:)", void, t), builtin("&insert(_:at:)", void, e, integer),
			builtin("&remove(at:)", e, integer), builtin("&removeFirst()", e), builtin("&removeLast()", e), builtin("&popLast()", c.optional(at, e)),
			builtin("&removeAll()", void), higher("&removeAll(where:)", void, c.taking(at, boolean, e)),
			builtin("&reserveCapacity(_:)", void, integer), builtin("&swapAt(_:_:)", void, integer, integer),
			higher("firstIndex(where:)", c.optional(at, integer), c.taking(at, boolean, e)))
	case ir.Dictionary:
		all = append(all, builtin("&removeValue(forKey:)", c.optional(at, e), t.Key), builtin("&updateValue(_:forKey:)", c.optional(at, e), e, t.Key),
			builtin("&removeAll()", void))
	}
	if !isSequence(t) {
		return all
	}
	e := c.elementOf(at, t)
	test, list := c.taking(at, boolean, e), c.array(at, e)
	all = append(all, higher("forEach(_:)", void, c.taking(at, void, e)), higher("map(_:)", nil, c.taking(at, nil, e)),
		higher("compactMap(_:)", nil, c.taking(at, nil, e)), higher("contains(where:)", boolean, test), higher("first(where:)", c.optional(at, e), test),
		higher("sorted(by:)", list, c.taking(at, boolean, e, e)),
		builtin("enumerated()", view("enumerated()", t, c.tuple(at, &ir.Var{Label: "offset", Type: integer}, &ir.Var{Label: "element", Type: e}))))
	if t.Kind == ir.Dictionary {
		all = append(all, higher("filter(_:)", t, test))
	} else {
		all = append(all, higher("filter(_:)", list, test))
	}
	if t.Kind == ir.Array || t.Kind == ir.Range {
		all = append(all, builtin("reversed()", view("reversed()", t, e)))
	}
	if c.equatable(e, false) {
		all = append(all, builtin("contains(_:)", boolean, e))
	}
	if e.IsNumber() || e == text {
		all = append(all, builtin("sorted()", list), builtin("min()", c.optional(at, e)), builtin("max()", c.optional(at, e)))
	}
	if e == text {
		all = append(all, builtin("joined()", text), builtin("joined(separator:)", text, text))
	}
	return all
}

func (c *checker) libraryCall(x *syntax.Call, m meaning, hint *ir.Type) ir.Expr {
	if m.self == nil {
		return c.libraryFunction(x, m.library, hint)
	}
	t := m.self.Info().Type
	if m.library == "reduce" && labelsOf(x.Args) == "_:_:" && isSequence(t) {
		return c.reduce(x, m, hint)
	}
	trailing := len(x.Args) == 1 && x.Args[0].Trailing
	for _, f := range c.libraryMethods(x, t) {
		// A trailing closure has no label to tell contains(where:) from contains(_:).
		if strings.HasPrefix(f.Name, m.library+"(") && (!trailing || m.library != "contains" || f.Params[0].NoEscape) &&
			(!trailing || f.Name != "append(contentsOf:)") {
			m.funcs = append(m.funcs, f)
		}
	}
	if m.funcs == nil {
		unsupported(x.Fun, "'%s(%s)' of '%s'", m.library, labelsOf(x.Args), t)
	}
	if want := hinted(hint, ir.Array); want != nil && m.library == "map" && isSequence(t) {
		m.funcs[0].Params[0].Type = c.taking(x, want.Elem, c.elementOf(x, t))
	}
	e := c.callFunc(x, m)
	if e.Type == nil {
		result := e.Args[0].Info().Type.Elem
		if m.library != "map" {
			if result.Kind != ir.Optional {
				unsupported(x, "'%s' with a closure whose result is not optional", m.library)
			}
			result = result.Elem
		}
		if e.Type = c.array(x, result); t.Kind == ir.Optional {
			e.Type = c.optional(x, result)
		}
	}
	return e
}

// reduce tries Double where the first value is a whole literal and Int does not do.
func (c *checker) reduce(x *syntax.Call, m meaning, hint *ir.Type) (e ir.Expr) {
	element := c.elementOf(x, m.self.Info().Type)
	with := func(t *ir.Type) {
		m.funcs = []*ir.Func{higher("reduce(_:_:)", t, t, c.taking(x, t, t, element))}
		e = c.callFunc(x, m)
	}
	first := c.expr(x.Args[0].X, unwrapped(hint)).Info().Type
	problem := c.attempt(func() { with(first) })
	for _, other := range []*ir.Type{element, ir.DoubleType} {
		if problem != nil && problem.Kind == trace.Invalid && firmnessOf(x.Args[0].X) != firm && other.IsNumber() && c.attempt(func() { with(other) }) == nil {
			return e
		}
	}
	if problem != nil {
		panic(problem)
	}
	return e
}

func (c *checker) libraryFunction(x *syntax.Call, name string, hint *ir.Type) ir.Expr {
	full := name + "(" + labelsOf(x.Args) + ")"
	var xs []syntax.Expr
	for _, a := range x.Args {
		xs = append(xs, a.X)
	}
	switch full {
	case "isKnownUniquelyReferenced(_:)":
		arg := c.inOutArgument(xs[0])
		if t := arg.Info().Type; t.Kind == ir.Optional && (t.Elem.Kind == ir.Class || t.Elem == ir.AnyObject) || t.Kind == ir.Class || t == ir.AnyObject {
			return builtinCall(x, full, ir.BoolType, arg)
		}
		invalid(xs[0], "'isKnownUniquelyReferenced' needs a class instance, not '%s'", arg.Info().Type)
	case "withExtendedLifetime(_:_:)":
		kept := c.expr(xs[0], nil)
		shape := c.taking(x, nil)
		if body, ok := xs[1].(*syntax.Closure); ok && len(body.Params) == 1 {
			shape = c.taking(x, nil, kept.Info().Type)
		}
		body := c.argument(xs[1], &ir.Var{Type: shape, NoEscape: true})
		return builtinCall(x, full, body.Info().Type.Elem, kept, body)
	case "swap(_:_:)":
		a := c.inOutArgument(xs[0])
		b := c.argument(xs[1], &ir.Var{Type: a.Info().Type, InOut: true})
		c.checkExclusive(nil, a, b)
		return builtinCall(x, full, ir.VoidType, a, b)
	case "type(of:)":
		e := c.expr(xs[0], nil)
		if t := e.Info().Type; t.Kind == ir.Existential && slices.Contains(typeArguments(c.owner), t) {
			unsupported(x, "'type(of:)' where a type argument is '%s'", t) // Swift may not look inside
		}
		return builtinCall(x, full, metatype, e)
	case "min(_:_:)", "max(_:_:)", "abs(_:)":
		args, t := c.alike(x, xs, unwrapped(hint), false)
		if !t.IsNumber() || name == "abs" && t.Unsigned {
			unsupported(x, "'%s' of '%s'", name, t)
		}
		return builtinCall(x, full, t, args...)
	case "fatalError()":
		return builtinCall(x, "fatalError(_:)", ir.NeverType, &ir.Const{Node: node(x, ir.StringType)})
	case "fatalError(_:)":
		return builtinCall(x, full, ir.NeverType, c.coerce(xs[0], ir.StringType))
	case "precondition(_:)", "precondition(_:_:)", "assert(_:)", "assert(_:_:)":
		e := &ir.Choice{Node: node(x, ir.VoidType), Condition: c.coerce(xs[0], ir.BoolType), Then: &ir.Const{Node: node(x, ir.VoidType)}}
		var message ir.Expr = &ir.Const{Node: node(x, ir.StringType)}
		if len(xs) > 1 {
			message = c.coerce(xs[1], ir.StringType)
		}
		e.Else = builtinCall(x, name+"(_:)", ir.VoidType, message)
		return e
	case "MemoryLayout.size(ofValue:)", "MemoryLayout.stride(ofValue:)", "MemoryLayout.alignment(ofValue:)":
		e := builtinCall(x, name, ir.IntType, c.expr(xs[0], nil))
		e.Func.Owner = e.Args[0].Info().Type
		return e
	case "zip(_:_:)":
		both := &ir.List{}
		var sequences, elements []*ir.Var
		for _, each := range xs {
			e := c.forced(c.expr(each, nil))
			t := e.Info().Type
			if t.Kind != ir.Array && t.Kind != ir.Range {
				unsupported(each, "'zip' of '%s'", t)
			}
			both.Elements, sequences, elements = append(both.Elements, e), append(sequences, &ir.Var{Type: t}), append(elements, &ir.Var{Type: t.Elem})
		}
		both.Node = node(x, c.tuple(x, sequences...))
		return builtinProperty(x, both, name, view(name, both.Type, c.tuple(x, elements...)))
	case "Array(_:)":
		from := c.sequence(xs[0])
		return builtinProperty(x, from, "Array", c.array(x, c.elementOf(x, from.Info().Type)))
	case "Array(repeating:count:)":
		if t := hinted(hint, ir.Array); t != nil {
			return c.libraryInit(x, t)
		}
		element := c.expr(xs[0], nil)
		return builtinCall(x, "init(repeating:count:)", c.array(x, element.Info().Type), element, c.coerce(xs[1], ir.IntType))
	}
	if name == "print" {
		return c.print(x)
	} else if slices.Contains(libraryFunctions, name) {
		unsupported(x, "'%s'", full)
	}
	notFound(x, name)
	return nil
}

// print returns a call whose last two arguments are the separator and the terminator.
func (c *checker) print(x *syntax.Call) ir.Expr {
	e, args := builtinCall(x, "print", ir.VoidType), x.Args
	for ; len(args) > 0 && args[0].Label == ""; args = args[1:] {
		e.Args = append(e.Args, c.expr(args[0].X, printHint(args[0].X)))
	}
	for _, option := range [][2]string{{"separator", " "}, {"terminator", "\n"}} {
		if len(args) > 0 && args[0].Label == option[0] {
			e.Args, args = append(e.Args, c.coerce(args[0].X, ir.StringType)), args[1:]
		} else {
			e.Args = append(e.Args, &ir.Const{Node: node(x, ir.StringType), Text: option[1]})
		}
	}
	if len(args) > 0 {
		unsupported(x, "'print(%s)'", labelsOf(x.Args))
	}
	return e
}

// printHint returns Any for a choice between two values that have types of their own, since
// print takes each as it is: "true ? 1 : 2.5" prints 1.
func printHint(x syntax.Expr) *ir.Type {
	switch x := x.(type) {
	case *syntax.Tuple:
		if len(x.Elements) == 1 {
			return printHint(x.Elements[0].X)
		}
	case *syntax.Ternary:
		if !slices.ContainsFunc(branches(x), func(each syntax.Expr) bool { return firmnessOf(each) == needsContext }) {
			return ir.AnyType
		}
	}
	return nil
}

// branches lists the values that a chain of ?: chooses from.
func branches(x syntax.Expr) []syntax.Expr {
	if choice, ok := x.(*syntax.Ternary); ok {
		return append(branches(choice.Else), branches(choice.Then)...)
	}
	return []syntax.Expr{x}
}

func (c *checker) libraryInit(x *syntax.Call, t *ir.Type) ir.Expr {
	switch labels := labelsOf(x.Args); {
	case labels == "" && (t.Kind == ir.Array || t.Kind == ir.Dictionary):
		return &ir.List{Node: node(x, t)}
	case labels == "" && (t.IsNumber() || t.Kind == ir.String || t.Kind == ir.Bool):
		return &ir.Const{Node: node(x, t)}
	case labels == "repeating:count:" && t.Kind == ir.Array:
		return builtinCall(x, "init(repeating:count:)", t, c.coerce(x.Args[0].X, t.Elem), c.coerce(x.Args[1].X, ir.IntType))
	case labels == "repeating:count:" && t.Kind == ir.String:
		return builtinCall(x, "init(repeating:count:)", t, c.coerce(x.Args[0].X, t), c.coerce(x.Args[1].X, ir.IntType))
	case labels == "_:" && t.Kind == ir.Identifier:
		return builtinCall(x, "identifier(_:)", t, c.coerce(x.Args[0].X, ir.AnyObject))
	case labels == "describing:" && t.Kind == ir.String:
		return &ir.Interpolation{Node: node(x, t), Described: true, Texts: []string{"", ""}, Values: []ir.Expr{c.expr(x.Args[0].X, nil)}}
	case labels == "_:":
		var hint *ir.Type
		literal := x.Args[0].X
		if negated, ok := literal.(*syntax.Prefix); ok && negated.Op == "-" {
			literal = negated.X
		}
		if _, ok := literal.(*syntax.Literal); ok {
			hint = t
		}
		switch from := c.forced(c.expr(x.Args[0].X, hint)); {
		case t.IsNumber() && from.Info().Type.IsNumber():
			return builtinCall(x, "number(_:)", t, from)
		case t.Kind == ir.Int && from.Info().Type == ir.StringType:
			return builtinCall(x, "parse(_:)", c.optional(x, t), from)
		case t.Kind == ir.String && (from.Info().Type.IsNumber() || from.Info().Type == ir.BoolType || from.Info().Type == t):
			return &ir.Interpolation{Node: node(x, t), Described: true, Texts: []string{"", ""}, Values: []ir.Expr{from}}
		}
	}
	unsupported(x, "this initializer of '%s'", t)
	return nil
}
