package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

const (
	maxSpelling = 1000 // bytes in the name of a type
	maxWeight   = 1000 // values inside one value
)

var (
	halfOpenRange = &ir.Type{Kind: ir.Range, Name: "Range<Int>", Elem: ir.IntType}
	closedRange   = &ir.Type{Kind: ir.Range, Name: "ClosedRange<Int>", Elem: ir.IntType, Closed: true}
	metatype      = &ir.Type{Kind: ir.Metatype, Name: "Any.Type"}

	standardTypes = func() map[string]*ir.Type {
		all := map[string]*ir.Type{
			"Int": ir.IntType, "Double": ir.DoubleType, "Bool": ir.BoolType, "String": ir.StringType,
			"Void": ir.VoidType, "Any": ir.AnyType, "AnyObject": ir.AnyObject, "CustomStringConvertible": ir.Describable,
			"UInt":             {Kind: ir.Int, Name: "UInt", Bits: 64, Unsigned: true},
			"ObjectIdentifier": {Kind: ir.Identifier, Name: "ObjectIdentifier"},
			"Float":            {Kind: ir.Float, Name: "Float", Bits: 32},
		}
		for bits := 8; bits <= 64; bits *= 2 {
			name := "Int" + strconv.Itoa(bits)
			all[name] = &ir.Type{Kind: ir.Int, Name: name, Bits: bits}
			all["U"+name] = &ir.Type{Kind: ir.Int, Name: "U" + name, Bits: bits, Unsigned: true}
		}
		return all
	}()

	// otherNames are the better known of the libraries' names that the subset lacks.
	otherNames = strings.Fields(`Set Character Substring ArraySlice ContiguousArray Range ClosedRange Result Error Never
		Comparable Equatable Hashable Identifiable Codable Encodable Decodable CaseIterable Sendable Sequence Collection
		IteratorProtocol RawRepresentable Numeric AnyHashable Unmanaged UnsafePointer UnsafeMutablePointer
		UnsafeRawPointer Mirror Task Date UUID URL Data NSObject Timer DispatchQueue NotificationCenter CGFloat Float16 Int128
		Array Dictionary Optional MemoryLayout Swift Foundation CommandLine stride sequence dump debugPrint readLine sqrt pow
		floor ceil round exit autoreleasepool CFGetRetainCount _getRetainCount withUnsafePointer withUnsafeBytes unsafeBitCast
		withoutActuallyEscaping preconditionFailure assertionFailure`)
)

func notFound(at syntax.Node, name string) {
	if slices.Contains(otherNames, name) {
		unsupported(at, "this use of '%s'", name)
	}
	invalid(at, "cannot find '%s' in the program, or in the part of Swift's library that arcplay has", name)
}

func requireShort(at syntax.Node, typeName string) {
	if len(typeName) > maxSpelling {
		fail(trace.Limit, at, "this type takes more than %d characters to spell", maxSpelling)
	}
}

// intern returns the one type that is spelled as t is.
func (c *checker) intern(at syntax.Node, t *ir.Type) *ir.Type {
	requireShort(at, t.Name)
	if known := c.types[t.Name]; known != nil {
		return known
	}
	c.types[t.Name] = t
	c.last = append(c.last, func() { c.weigh(at, t) })
	return t
}

func (c *checker) optional(at syntax.Node, t *ir.Type) *ir.Type {
	name := t.Name + "?"
	if t.Kind == ir.Function || strings.HasPrefix(t.Name, "any ") {
		name = "(" + t.Name + ")?"
	}
	return c.intern(at, &ir.Type{Kind: ir.Optional, Name: name, Elem: t})
}

func (c *checker) array(at syntax.Node, t *ir.Type) *ir.Type {
	return c.intern(at, &ir.Type{Kind: ir.Array, Name: "[" + t.Name + "]", Elem: t})
}

func (c *checker) dictionary(at syntax.Node, key, value *ir.Type) *ir.Type {
	c.last = append(c.last, func() { c.requireHashable(at, key) })
	return c.intern(at, &ir.Type{Kind: ir.Dictionary, Name: "[" + key.Name + ": " + value.Name + "]", Key: key, Elem: value})
}

// tuple takes the Label and Type of each part.
func (c *checker) tuple(at syntax.Node, parts ...*ir.Var) *ir.Type {
	if len(parts) == 0 {
		return ir.VoidType
	}
	t := &ir.Type{Kind: ir.Tuple}
	var names []string
	for i, p := range parts {
		t.Parts = append(t.Parts, &ir.Var{Name: cmp.Or(p.Label, strconv.Itoa(i)), Label: p.Label, Type: p.Type, Storage: ir.Field, Index: i})
		if names = append(names, p.Type.Name); p.Label != "" {
			if slices.ContainsFunc(parts[:i], func(other *ir.Var) bool { return other.Label == p.Label }) {
				invalid(at, "a tuple cannot have two elements labeled '%s'", p.Label)
			}
			names[i] = p.Label + ": " + names[i]
		}
	}
	t.Name = "(" + strings.Join(names, ", ") + ")"
	return c.intern(at, t)
}

// funcType returns the type of a function. With no result it is only a hint for a closure.
func (c *checker) funcType(at syntax.Node, params []*ir.Var, result *ir.Type) *ir.Type {
	t := &ir.Type{Kind: ir.Function, Elem: result}
	var names []string
	for i, p := range params {
		t.Parts = append(t.Parts, &ir.Var{Type: p.Type, InOut: p.InOut, NoEscape: p.NoEscape})
		if names = append(names, p.Type.Name); p.InOut {
			names[i] = "inout " + names[i]
		} else if p.Type.Kind == ir.Function && !p.NoEscape {
			names[i] = "@escaping " + names[i]
		}
	}
	if t.Name = "(" + strings.Join(names, ", ") + ") -> "; result == nil {
		return t
	}
	if result == ir.VoidType {
		t.Name += "Void"
	} else {
		t.Name += result.Name
	}
	return c.intern(at, t)
}

// An alias is a typealias, resolved at its first use.
type alias struct {
	decl  *syntax.AliasDecl
	owner *ir.Type
	typ   *ir.Type
	busy  bool
}

// bare returns a declared type's name without "any".
func bare(t *ir.Type) string { return strings.TrimPrefix(t.Name, "any ") }

func qualify(owner *ir.Type, name string) string {
	if owner == nil {
		return name
	}
	return bare(owner) + "." + name
}

// typeIn returns the type of a name directly inside owner, or at the top level, or nil.
func (c *checker) typeIn(owner *ir.Type, name string) *ir.Type {
	full := qualify(owner, name)
	a := c.aliases[full]
	if a == nil {
		if t := c.types[full]; t != nil || owner == nil || owner.Super == nil {
			return t
		}
		return c.typeIn(owner.Super, name)
	}
	if a.typ == nil {
		if a.busy {
			invalid(a.decl, "type alias '%s' references itself", name)
		}
		a.busy = true
		c.within(context{owner: a.owner}, func() { a.typ = c.resolve(a.decl.Type) })
	}
	return a.typ
}

func (c *checker) findType(name string) *ir.Type {
	for owner := c.owner; owner != nil; owner = owner.Outer {
		if t := c.typeIn(owner, name); t != nil {
			return t
		}
	}
	if name == "Self" && c.owner != nil && (c.owner.Kind == ir.Struct || c.owner.Kind == ir.Enum) {
		return c.owner
	}
	return cmp.Or(c.typeIn(nil, name), standardTypes[name])
}

func (c *checker) resolve(t syntax.Type) *ir.Type {
	defer c.descend(t)()
	switch t := t.(type) {
	case *syntax.NamedType:
		return c.named(t)
	case *syntax.OptionalType:
		if t.Implicit {
			unsupported(t, "'!' on a type other than a variable's")
		}
		return c.optional(t, c.resolve(t.Wrapped))
	case *syntax.ArrayType:
		return c.array(t, c.resolve(t.Element))
	case *syntax.DictType:
		return c.dictionary(t, c.resolve(t.Key), c.resolve(t.Value))
	case *syntax.TupleType:
		if len(t.Elements) == 1 {
			invalid(t, "a tuple of one element cannot have a label")
		}
		return c.elements(t, t.Elements)
	case *syntax.FuncType:
		noEffects(t, t.Effects)
		var params []*ir.Var
		for _, e := range t.Params {
			params = append(params, c.parameter(syntax.Param{Pos: t.Pos, Type: e.Type, Variadic: e.Variadic}))
		}
		return c.funcType(t, params, c.resolve(t.Result))
	case *syntax.CompositionType:
		return c.composition(t)
	case *syntax.PrefixedType:
		if t.Prefix != "any" {
			unsupported(t, "'%s' before this type", t.Prefix)
		}
		p := c.resolve(t.Type)
		if p.Kind != ir.Existential {
			invalid(t, "'any' goes before a protocol, and '%s' is none; an optional is written '(any P)?'", p)
		}
		return p
	}
	panic("check: unknown kind of type")
}

func (c *checker) elements(at syntax.Node, elements []syntax.Element) *ir.Type {
	var parts []*ir.Var
	for _, e := range elements {
		if e.Variadic || e.Default != nil {
			unsupported(at, "a variadic or default element")
		}
		parts = append(parts, &ir.Var{Label: e.Label, Type: c.resolve(e.Type)})
	}
	return c.tuple(at, parts...)
}

func (c *checker) named(t *syntax.NamedType) *ir.Type {
	if t.Base != nil {
		base := c.resolve(t.Base)
		if t.Name == "Type" {
			unsupported(t, "a metatype")
		}
		inner := c.typeIn(base, t.Name)
		if inner == nil || t.Args != nil {
			invalid(t, "'%s' has no type called '%s'", base, t.Name)
		}
		return inner
	}
	found := c.findType(t.Name)
	switch g := c.generics[t.Name]; {
	case g != nil && t.Args != nil && (found == nil || g.made(found)):
		var args []*ir.Type
		for _, arg := range t.Args {
			args = append(args, c.resolve(arg))
		}
		return c.specialize(t, g, args)
	case g != nil && found == nil:
		unsupported(t, "'%s' without its type arguments here", t.Name)
	case found != nil && t.Args != nil:
		invalid(t, "'%s' is not generic", t.Name)
	case found != nil:
	case t.Name == "Array" && len(t.Args) == 1:
		return c.array(t, c.resolve(t.Args[0]))
	case t.Name == "Optional" && len(t.Args) == 1:
		return c.optional(t, c.resolve(t.Args[0]))
	case t.Name == "Dictionary" && len(t.Args) == 2:
		return c.dictionary(t, c.resolve(t.Args[0]), c.resolve(t.Args[1]))
	case t.Name == "Self":
		unsupported(t, "'Self' in a class or a protocol")
	default:
		notFound(t, t.Name)
	}
	return found
}

func (c *checker) composition(t *syntax.CompositionType) *ir.Type {
	all := &ir.Type{Kind: ir.Existential}
	var names []string
	for _, each := range t.Types {
		p := c.resolve(each)
		if p.Kind != ir.Existential {
			unsupported(each, "'&' with '%s', which is no protocol,", p)
		}
		c.inherit(c.nominal[p])
		adopt(all, p)
		names = append(names, bare(p))
	}
	slices.Sort(names)
	all.Name = "any " + strings.Join(slices.Compact(names), " & ")
	return c.intern(t, all)
}

// adopt gives t the protocols of other.
func adopt(t, other *ir.Type) {
	for _, p := range other.Protocols {
		if !slices.Contains(t.Protocols, p) {
			t.Protocols = append(t.Protocols, p)
		}
	}
	if t.Kind == ir.Existential && other.ClassBound {
		t.ClassBound = true
	}
}

// annotate gives a variable its written type.
func (c *checker) annotate(v *ir.Var, t syntax.Type) {
	if o, ok := t.(*syntax.OptionalType); ok && o.Implicit {
		v.Type, v.Implicit = c.optional(t, c.resolve(o.Wrapped)), true
	} else {
		v.Type = c.resolve(t)
	}
}

func noEffects(at syntax.Node, effects []string) {
	if len(effects) > 0 {
		unsupported(at, "'%s'", effects[0])
	}
}

// weigh sets a type's Weight, and refuses one that holds itself or too much.
func (c *checker) weigh(at syntax.Node, t *ir.Type) int {
	if t.Kind != ir.Struct && t.Kind != ir.Enum && t.Kind != ir.Optional && (t.Kind != ir.Tuple || t == ir.VoidType) {
		return 1
	}
	if t.Weight < 0 {
		invalid(at, "value type '%s' cannot contain itself; use a class, an array or an indirect case", t)
	}
	if t.Weight == 0 {
		defer c.descend(at)()
		t.Weight = -1
		weight := 1
		for _, part := range t.Parts {
			weight += c.weigh(at, c.typeOf(part))
		}
		for _, each := range t.Cases {
			if each.Payload != nil && !each.Indirect {
				weight = max(weight, 1+c.weigh(at, each.Payload))
			}
		}
		if t.Kind == ir.Optional {
			weight += c.weigh(at, t.Elem)
		}
		if t.Weight = weight; weight > maxWeight {
			fail(trace.Limit, at, "a value of type '%s' has more than %d parts", t, maxWeight)
		}
	}
	return t.Weight
}
