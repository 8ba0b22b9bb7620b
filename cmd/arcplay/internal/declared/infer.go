package declared

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

func (p *program) failToInfer() {
	p.fail("cannot infer the type of this value; write the property's type")
}

var (
	literalAliases = map[string]string{"int": "IntegerLiteralType", "float": "FloatLiteralType", "bool": "BooleanLiteralType"}
	sourceLiterals = map[string]string{
		"#function": "StringLiteralType", "#file": "StringLiteralType", "#fileID": "StringLiteralType", "#line": "IntegerLiteralType",
	}
	comparisons = words("== != < <= > >= === !== && ||")
	arithmetic  = words("+ - * / % &+ &- &* & | ^")
)

// infer returns the type that a value has where nothing else says what it should be.
// It knows a part of Swift's inference, and fails outside that part.
func (p *program) infer(value syntax.Expr, scope *typ) *typ {
	defer p.visit(value, scope)()
	var t *typ
	switch x := value.(type) {
	case *syntax.Literal:
		if x.Kind != "nil" {
			t = p.lookUp(literalAliases[x.Kind], nil, nil)
		}
	case *syntax.String:
		t = p.lookUp("StringLiteralType", nil, nil)
	case *syntax.OtherExpr:
		if alias := sourceLiterals[strings.Trim(x.What, "'")]; alias != "" {
			t = p.lookUp(alias, nil, nil)
		}
	case *syntax.ArrayLit:
		t = p.builtIn("Array", p.element(x.Elements, scope))
	case *syntax.DictLit:
		t = p.builtIn("Dictionary", p.element(x.Keys, scope), p.element(x.Values, scope))
	case *syntax.Tuple:
		var elements []*typ
		var labels []string
		for _, e := range x.Elements {
			elements, labels = append(elements, p.infer(e.X, scope)), append(labels, e.Label)
		}
		if t = p.tupleOf(elements, labels); len(elements) == 1 {
			t = elements[0]
		}
	case *syntax.Closure:
		t = p.intern(typ{kind: function, name: "(…) -> …"})
	case *syntax.Cast:
		if t = p.resolve(x.Type, scope); x.Op == "is" {
			t = p.builtIn("Bool")
		} else if x.Op == "as?" {
			t = p.builtIn("Optional", t)
		}
	case *syntax.Ident:
		t = p.variable(x.Name, scope)
	case *syntax.Member:
		t = p.inferMember(x, scope)
	case *syntax.Call:
		t = p.inferCall(x, scope)
	case *syntax.Prefix:
		if operand := p.infer(x.X, scope); (x.Op == "-" || x.Op == "+" || x.Op == "~") && p.isNumber(operand) || x.Op == "!" && operand.decl.is("Bool") {
			t = operand
		}
	case *syntax.Postfix:
		if x.Op == "!" {
			t = p.infer(x.X, scope).wrapped()
		}
	case *syntax.Ternary:
		t = p.common(scope, x.Then, x.Else)
	case *syntax.Binary:
		t = p.inferBinary(x, scope)
	}
	if t == nil {
		p.failToInfer()
	}
	return t
}

// element returns the type of a collection's elements, on which no size depends.
func (p *program) element(values []syntax.Expr, scope *typ) (t *typ) {
	p.attempt(func() { t = p.common(scope, values...) })
	return cmp.Or(t, p.unknown())
}

// common returns the one type of some values, where literals give way to the others, or nil.
func (p *program) common(scope *typ, values ...syntax.Expr) (t *typ) {
	var literals []*typ
	for _, x := range values {
		switch next := p.infer(x, scope); {
		case isNumberLiteral(x):
			literals = append(literals, next)
		case t != nil && next != t:
			return nil
		default:
			t = next
		}
	}
	isFloat := func(t *typ) bool { return p.conformsTo(t, "FloatingPoint") }
	float := slices.IndexFunc(literals, isFloat)
	switch {
	case len(literals) == 0:
		return t
	case t == nil:
		return literals[max(float, 0)]
	case isFloat(t) || float < 0 && p.isNumber(t):
		return t
	}
	return nil
}

// isNumberLiteral reports whether x is numbers alone, which take the type of what is beside them.
func isNumberLiteral(x syntax.Expr) bool {
	switch x := x.(type) {
	case *syntax.Literal:
		return x.Kind == "int" || x.Kind == "float"
	case *syntax.Prefix:
		return isNumberLiteral(x.X)
	case *syntax.Binary:
		return isShift(x.Op) && isNumberLiteral(x.X) || arithmetic[x.Op] && isNumberLiteral(x.Y) && isNumberLiteral(x.X)
	case *syntax.Ternary:
		return isNumberLiteral(x.Then) && isNumberLiteral(x.Else)
	case *syntax.Tuple:
		return len(x.Elements) == 1 && isNumberLiteral(x.Elements[0].X)
	}
	return false
}

func isShift(op string) bool { return op == "<<" || op == ">>" }

// hasLiteral reports whether x might take another type if it were asked to.
func hasLiteral(x syntax.Expr) bool {
	switch x.(type) {
	case *syntax.Ident, *syntax.Member, *syntax.Call, *syntax.Cast:
		return false
	}
	return true
}

func (p *program) isNumber(t *typ) bool {
	return t.kind == nominal && t.decl.library && p.conformsTo(t, "Numeric")
}

func (p *program) inferBinary(x *syntax.Binary, scope *typ) *typ {
	switch {
	case p.operators[x.Op] && !(isNumberLiteral(x) && arithmetic[x.Op]):
	case comparisons[x.Op]:
		return p.builtIn("Bool")
	case x.Op == "??":
		if t := p.infer(x.X, scope).wrapped(); t != nil && (p.isNumber(t) && isNumberLiteral(x.Y) || p.infer(x.Y, scope) == t) {
			return t
		}
	case isShift(x.Op):
		if t := p.infer(x.X, scope); p.isNumber(t) && (!isNumberLiteral(x.X) || isNumberLiteral(x.Y)) {
			return t
		}
	case x.Op == "..<" || x.Op == "...":
		if t := p.common(scope, x.X, x.Y); t != nil {
			return p.builtIn(map[string]string{"..<": "Range", "...": "ClosedRange"}[x.Op], t)
		}
	case arithmetic[x.Op]:
		if t := p.common(scope, x.X, x.Y); t != nil && (p.isNumber(t) || t.decl.is("String") || t.decl.is("Array")) {
			return t
		}
	}
	return nil
}

// enclosing returns the scopes around and with one, innermost first.
func (p *program) enclosing(scope *typ) (all []*typ) {
	for s := scope; s.decl.kind != "file"; s = s.outer {
		all = append(all, s)
	}
	return append(all, p.roots(scope)...)
}

// membersOf returns a type's members of a name, with those that it inherits.
func (p *program) membersOf(t *typ, name string) (found []member, scopes []*typ) {
	if t.kind != nominal {
		return nil, nil
	}
	for _, s := range append([]*typ{t}, p.ancestors(t)...) {
		p.spend(1 + len(s.decl.byName[name]))
		for _, m := range s.decl.byName[name] {
			found, scopes = append(found, m), append(scopes, s)
		}
	}
	return found, scopes
}

// variable returns the type of the variable that a bare name means, or nil.
func (p *program) variable(name string, scope *typ) *typ {
	if name == "self" && scope.decl.isClass() {
		return scope
	}
	for _, s := range p.enclosing(scope) {
		if found, _ := p.membersOf(s, name); len(found) > 0 {
			instance, static := p.valueOf(s, name, false), p.valueOf(s, name, true)
			if instance != nil && static != nil && instance != static {
				return nil
			}
			return cmp.Or(instance, static)
		}
	}
	return nil
}

// valueOf returns the type of a property of t, or of a case if static is set, or nil.
func (p *program) valueOf(t *typ, name string, static bool) (result *typ) {
	found, scopes := p.membersOf(t, name)
	for at, m := range found {
		switch s := m.Stmt.(type) {
		case *syntax.CaseDecl:
			if static && slices.ContainsFunc(s.Cases, func(c syntax.EnumCase) bool { return c.Name == name && c.Payload == nil }) {
				return t
			}
		case *syntax.VarDecl:
			if isStatic(s.Modifiers) != static {
				continue
			}
			p.spend(len(s.Bindings))
			for i, b := range s.Bindings {
				eachName(b.Pattern, func(bound string) {
					if bound == name && (annotation(s, i) != nil || len(p.wrappers(s, scopes[at])) == 0) {
						p.destructure(b.Pattern, p.bindingType(s, i, scopes[at]), func(bound string, part *typ) {
							if bound == name {
								result = part
							}
						})
					}
				})
			}
			return result
		}
	}
	return nil
}

func (p *program) inferMember(x *syntax.Member, scope *typ) *typ {
	if x.X == nil {
		return nil
	}
	if t := p.asType(x.X, scope); t != nil {
		if x.Name == "self" && t.isClass() {
			return p.intern(typ{kind: metatype, name: t.name + ".Type", args: []*typ{t}})
		}
		return p.valueOf(t, x.Name, true)
	}
	of := p.infer(x.X, scope)
	if of.kind != tuple {
		return p.valueOf(of, x.Name, false)
	}
	for i, element := range of.args {
		if x.Name == of.labels[i] || x.Name == strconv.Itoa(i) {
			return element
		}
	}
	return nil
}

// asType returns the type that an expression names, as in [Int]() or Suit.hearts, or nil.
func (p *program) asType(value syntax.Expr, scope *typ) (t *typ) {
	written := spelledType(value)
	if written == nil {
		return nil
	}
	if names := path(written); len(names) > 0 {
		for _, s := range p.enclosing(scope) {
			if found, _ := p.membersOf(s, names[0]); len(found) > 0 {
				return nil // a variable or a function
			}
		}
		if len(names) > 1 && p.lookUp(names[0], scope, nil) != nil {
			p.attempt(func() { t = p.resolve(written, scope) }) // the rest may be a property
			return t
		}
		if first := names[0][0]; first >= 'a' && first <= 'z' && p.lookUp(names[0], scope, nil) == nil {
			return nil // an unknown variable or function
		}
	} else if p.attempt(func() { t = p.infer(value, scope) }) == nil && !t.unbound {
		return nil // [a, b] is a value
	}
	return p.resolve(written, scope)
}

// spelledType rereads an expression as a type, and returns nil if it cannot be one.
func spelledType(value syntax.Expr) syntax.Type {
	switch x := value.(type) {
	case *syntax.Ident:
		return &syntax.NamedType{Pos: x.Pos, Name: x.Name, Args: x.Args}
	case *syntax.Member:
		if base := spelledType(x.X); base != nil {
			return &syntax.NamedType{Pos: base.Position(), Base: base, Name: x.Name, Args: x.Args}
		}
	case *syntax.Postfix:
		if wrapped := spelledType(x.X); wrapped != nil && x.Op == "?" {
			return &syntax.OptionalType{Pos: wrapped.Position(), Wrapped: wrapped}
		}
	case *syntax.ArrayLit:
		if all := spelledTypes(x.Elements...); len(all) == 1 {
			return &syntax.ArrayType{Pos: x.Pos, Element: all[0]}
		}
	case *syntax.DictLit:
		if all := spelledTypes(slices.Concat(x.Keys, x.Values)...); len(all) == 2 {
			return &syntax.DictType{Pos: x.Pos, Key: all[0], Value: all[1]}
		}
	case *syntax.Binary:
		if all := spelledTypes(x.X, x.Y); all != nil && x.Op == "->" {
			params := []syntax.Element{{Type: all[0]}}
			if several, ok := all[0].(*syntax.TupleType); ok {
				params = several.Elements
			}
			return &syntax.FuncType{Pos: x.Pos, Params: params, Result: all[1]}
		}
	case *syntax.Tuple:
		t := &syntax.TupleType{Pos: x.Pos}
		for _, e := range x.Elements {
			element := spelledType(e.X)
			if element == nil || len(x.Elements) == 1 {
				return element
			}
			t.Elements = append(t.Elements, syntax.Element{Label: e.Label, Type: element})
		}
		return t
	case *syntax.OtherExpr:
		if x.What == "a type used as a value" { // [any P](), of which the parser keeps no more
			return &syntax.NamedType{Pos: x.Pos, Name: "_"}
		}
	}
	return nil
}

func spelledTypes(values ...syntax.Expr) (all []syntax.Type) {
	for _, x := range values {
		t := spelledType(x)
		if t == nil {
			return nil
		}
		all = append(all, t)
	}
	return all
}
