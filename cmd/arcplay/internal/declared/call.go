package declared

import (
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// A signature is something that can be called: a function, an initializer or a case.
type signature struct {
	params   []syntax.Param
	result   syntax.Type // of a function
	scope    *typ
	makes    bool // it is an initializer or a case, and gives the type that has it
	failable bool
	generic  bool // it has generic parameters or requirements of its own
}

func (p *program) inferCall(x *syntax.Call, scope *typ) *typ {
	if t := p.asType(x.Fun, scope); t != nil {
		return p.construct(t, "init", x.Args, scope)
	}
	switch fun := x.Fun.(type) {
	case *syntax.Closure:
		return p.closureResult(fun, scope)
	case *syntax.Ident:
		for _, s := range p.enclosing(scope) {
			if found, _ := p.membersOf(s, fun.Name); len(found) > 0 {
				return p.choose(s, slices.Concat(p.signatures(s, fun.Name, true), p.signatures(s, fun.Name, false)), x.Args, scope)
			}
		}
	case *syntax.Member:
		if fun.X == nil {
			return nil
		}
		if t := p.asType(fun.X, scope); t != nil {
			return p.construct(t, fun.Name, x.Args, scope)
		}
		of := p.infer(fun.X, scope)
		return p.choose(of, p.signatures(of, fun.Name, false), x.Args, scope)
	}
	return nil
}

// closureResult returns the type of { ... }() if it is written, if the body is one value,
// or if the body declares a variable, sets it up and returns it. Otherwise it returns nil.
func (p *program) closureResult(c *syntax.Closure, scope *typ) *typ {
	if c.Result != nil {
		return p.resolve(c.Result, scope)
	}
	body := c.Body.Stmts
	if len(body) == 0 || len(c.Params)+len(c.Captures) > 0 {
		return nil
	}
	var result syntax.Expr
	switch last := body[len(body)-1].(type) {
	case *syntax.ExprStmt:
		if len(body) == 1 {
			result = last.X
		}
	case *syntax.Jump:
		if last.Kind == "return" {
			result = last.Value
		}
	}
	if result != nil && len(body) == 1 {
		return p.infer(result, scope)
	}
	name, isName := result.(*syntax.Ident)
	v, isVariable := body[0].(*syntax.VarDecl)
	if !isName || !isVariable || dotted(v.Bindings[0].Pattern) != name.Name {
		return nil
	}
	for _, s := range body[1 : len(body)-1] {
		if _, ok := s.(*syntax.ExprStmt); !ok {
			return nil // it could return something else
		}
	}
	return p.bindingType(v, 0, scope)
}

// construct returns the type of t.name(args), where the name may be "init".
func (p *program) construct(t *typ, name string, args []syntax.Arg, scope *typ) *typ {
	if t.kind != nominal {
		return nil
	}
	if name == "init" && (t.decl.is("Array") || t.decl.is("Set") || t.decl.is("Dictionary")) && len(t.decl.byName[name]) == 0 {
		return t // none of their initializers can fail, and no size depends on their elements
	}
	general := t.general(p)
	all := p.signatures(general, name, true)
	if name == "init" {
		all = append(all, p.implicitInits(general)...)
	}
	return p.choose(t, all, args, scope)
}

// signatures returns what t has of a name that can be called.
func (p *program) signatures(t *typ, name string, static bool) (all []signature) {
	found, scopes := p.membersOf(t, name)
	for i, m := range found {
		s := signature{scope: scopes[i], generic: m.extension != nil && len(m.extension.Generics.Where) > 0}
		switch d := m.Stmt.(type) {
		case *syntax.FuncDecl:
			s.params, s.result, s.makes, s.failable = d.Params, d.Result, d.Kind == "init", d.Failable
			s.generic = s.generic || len(d.Generics.Params)+len(d.Generics.Where) > 0
			if static == (s.makes || isStatic(d.Modifiers)) {
				all = append(all, s)
			}
		case *syntax.CaseDecl:
			for _, c := range d.Cases {
				if c.Name == name && static {
					for _, e := range c.Payload {
						s.params = append(s.params, syntax.Param{Label: e.Label, Type: e.Type, Default: e.Default})
					}
					s.makes = true
					all = append(all, s)
				}
			}
		}
	}
	return all
}

// implicitInits returns the initializers that Swift may have written for t.
func (p *program) implicitInits(t *typ) []signature {
	d := t.decl
	s := signature{scope: t, makes: true}
	switch {
	case d.kind == "enum":
		s.params, s.failable = []syntax.Param{{Label: "rawValue"}}, true
	case slices.ContainsFunc(d.byName["init"], func(m member) bool { return m.extension == nil }):
		return nil
	case d.kind == "struct":
		p.spend(len(d.members))
		eachStored(d, func(v *syntax.VarDecl, i int) {
			if b := v.Bindings[i]; !v.Let || b.Init == nil {
				eachName(b.Pattern, func(name string) {
					// Any may be left out, as far as the choice of an initializer goes.
					param := syntax.Param{Label: name, Default: b}
					if _, isName := b.Pattern.(*syntax.Ident); isName && len(p.wrappers(v, t)) == 0 {
						param.Type = annotation(v, i)
					}
					s.params = append(s.params, param)
				})
			}
		})
	}
	return []signature{s}
}

// match returns the parameter that takes each argument, or false if the labels do not fit.
func (s signature) match(args []syntax.Arg) (params []syntax.Param, ok bool) {
	for _, param := range s.params {
		rest := args[len(params):]
		if len(rest) > 0 && (rest[0].Label == param.Label || rest[0].Trailing && rest[0].Label == "" && param.Default == nil) {
			params = append(params, param)
			for param.Variadic && len(params) < len(args) && args[len(params)].Label == "" {
				params = append(params, param)
			}
		} else if param.Default == nil && !param.Variadic {
			return nil, false
		}
	}
	if len(params) == len(args)-1 && args[len(params)].Trailing && len(s.params) > len(params) {
		params = append(params, s.params[len(s.params)-1])
	}
	return params, len(params) == len(args)
}

// choose returns the result of calling one of t's overloads, or nil. Labels narrow them
// down, and the types of the arguments do if the results still differ.
func (p *program) choose(t *typ, overloads []signature, args []syntax.Arg, scope *typ) *typ {
	var results, fitting []*typ
	var matched []signature
	for _, s := range overloads {
		p.spend(1 + len(s.params))
		if params, ok := s.match(args); ok {
			s.params = params
			matched, results = append(matched, s), append(results, p.resultOf(t, s, args, scope))
		}
	}
	if len(results) > 0 && len(slices.Compact(slices.Clone(results))) == 1 {
		return results[0]
	}
	for i, s := range matched {
		if s.generic {
			return nil
		}
		if p.fits(s, args, scope) {
			fitting = append(fitting, results[i])
		}
	}
	if fitting = slices.Compact(fitting); len(fitting) == 1 {
		return fitting[0]
	}
	return nil
}

// fits reports whether each argument has just the type of its parameter. The library
// writes `any P` for the generic parameters of its initializers.
func (p *program) fits(s signature, args []syntax.Arg, scope *typ) bool {
	for i, param := range s.params {
		if param.Type == nil {
			return true // it cannot be ruled out
		}
		want, got := p.resolve(param.Type, s.scope), p.infer(args[i].X, scope)
		if want != got && !(s.scope.decl.library && len(want.protocols) == 1 && p.conformsTo(got, want.protocols[0].name)) {
			return false
		}
	}
	return true
}

// resultOf returns what a call of s gives, or nil. Each of s.params is that of an argument.
func (p *program) resultOf(t *typ, s signature, args []syntax.Arg, scope *typ) *typ {
	if !s.makes {
		if s.generic || s.result == nil || t.unbound {
			return nil
		}
		return p.resolve(s.result, s.scope)
	}
	if t.general(p) != t {
		bound := map[*typ]*typ{}
		err := p.attempt(func() {
			for i, param := range s.params {
				if s.generic || param.Type == nil {
					p.failToInfer()
				}
				want := p.resolve(param.Type, s.scope)
				if want.abstract && (hasLiteral(args[i].X) && p.isConstrained(t.decl) || !p.unify(want, p.infer(args[i].X, scope), bound)) {
					p.failToInfer()
				}
			}
		})
		// Arguments that stay unknown are an error only if a size depends on them.
		if err == nil {
			t = p.bind(t, bound)
		}
	}
	if s.failable {
		return p.builtIn("Optional", t)
	}
	return t
}

// The constraints that the default type of every literal meets, where any type of that literal would.
var neutralConstraints = words("Equatable Hashable Comparable Codable Decodable Encodable Sendable CustomStringConvertible")

// isConstrained reports whether d's requirements could turn a literal from its default type.
func (p *program) isConstrained(d *decl) bool {
	isNeutral := func(bound syntax.Type) bool {
		found := p.declOf(bound)
		return bound == nil || found != nil && found.library && neutralConstraints[found.name]
	}
	return slices.ContainsFunc(d.generics.Params, func(g syntax.GenericParam) bool { return !isNeutral(g.Bound) }) ||
		slices.ContainsFunc(d.generics.Where, func(r syntax.Requirement) bool { return r.Same || !isNeutral(r.Right) })
}

// unify binds the parameters in want so that it is got, and reports whether it could.
func (p *program) unify(want, got *typ, bound map[*typ]*typ) bool {
	p.spend(1)
	switch {
	case want.kind == parameter:
		if bound[want] == nil {
			bound[want] = got
		}
		return bound[want] == got
	case !want.abstract:
		return want == got
	case want.wrapped() != nil && got.wrapped() == nil:
		return p.unify(want.wrapped(), got, bound)
	case want.kind != got.kind || want.decl != got.decl || len(want.args) != len(got.args):
		return false
	}
	for i := range want.args {
		if !p.unify(want.args[i], got.args[i], bound) {
			return false
		}
	}
	return true
}

// bind gives t the arguments that unify has found.
func (p *program) bind(t *typ, bound map[*typ]*typ) *typ {
	args := slices.Clone(t.args)
	for i, param := range p.abstract(t.decl).args {
		if bound[param] != nil {
			args[i] = bound[param]
		}
	}
	return p.instantiate(t.decl, t.outer, args...)
}
