package interp

import (
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// matchExpr is match for the value of an expression. A tuple that is written out is never
// made: each element goes to its own pattern.
func (m *machine) matchExpr(p *ir.Pattern, e ir.Expr) bool {
	if last, ok := e.(*ir.Property); p.Kind == ir.Wildcard && (e.Info().Mutable || ok && last.Var.Storage == ir.Field && last.Base.Info().Type.Kind == ir.Struct) {
		m.ignore(e, true)
		return true
	}
	if p.Kind == ir.Binding && p.Var.Ref == trace.Weak {
		m.bindWeak(p, e)
		return true
	}
	tuple, ok := e.(*ir.List)
	if !ok || p.Kind != ir.Elements {
		return m.match(p, m.evalStored(e))
	}
	for i, part := range p.Parts {
		if !m.matchExpr(part, tuple.Elements[i]) {
			return false
		}
	}
	return true
}

// bindWeak sets a weak variable. A property's value goes straight into it, and so is
// released before the value that has the property.
func (m *machine) bindWeak(p *ir.Pattern, e ir.Expr) {
	if last, ok := e.(*ir.Property); ok && (last.Mutable || last.Var.Storage == ir.Computed) {
		source := m.prepare(e)
		m.match(p, m.read(source))
		m.finish(source)
	} else if call, ok := e.(*ir.Call); ok && (call.Func.Name == "first" || call.Func.Name == "last") {
		self, result := m.eval(call.Self), m.temporary(call.Type)
		m.library(result.value, call, self, nil)
		m.match(p, result)
	} else {
		m.match(p, m.evalStored(e))
	}
}

// match tests a value against a pattern, and sets the pattern's variables. It takes apart
// a value that is owned, and what the pattern ignores becomes a temporary.
func (m *machine) match(p *ir.Pattern, x operand) bool {
	m.spend(1)
	switch p.Kind {
	case ir.Wildcard:
		if x.owned {
			m.put(m.temporary(p.Type).value, x)
		}
	case ir.Binding:
		m.because("for %s", p.Var)
		m.initialize(m.storage(p.Var, p.Var), p.Var, x)
	case ir.Elements:
		for i, part := range p.Parts {
			if !m.match(part, x.part(i)) {
				return false
			}
		}
	case ir.IsNil:
		return x.isNil()
	case ir.IsSome:
		return !x.isNil() && m.match(p.Parts[0], x.part(0))
	case ir.IsCase:
		if x.bits != int64(p.Case.Index) || p.Parts == nil {
			return x.bits == int64(p.Case.Index)
		} else if !p.Case.Indirect {
			return m.match(p.Parts[0], x.part(0))
		}
		payload := borrowed(payloadOf(x.value))
		if x.owned {
			payload = m.copied(payload, p.Case.Payload)
			destroy(x.value)
		}
		return m.match(p.Parts[0], payload)
	case ir.IsType:
		result := m.temporary(p.Parts[0].Type)
		return m.cast(result.value, x.value, p.Type, p.Parts[0].Type) && m.match(p.Parts[0], result)
	case ir.Equals:
		other := m.eval(p.Value)
		if t := p.Value.Info().Type; t != p.Type {
			return inRange(x.bits, other.value, t)
		}
		return m.equal(other.value, x.value, p.Type)
	}
	return true
}

// payloadOf returns the tuple of an enum's associated values, to read.
func payloadOf(v *value) *value {
	if v.indirect.IsZero() {
		return &v.parts[0]
	}
	payload := v.indirect.Get()
	return &payload //arcvet:ignore callers only borrow it
}

func inRange(n int64, bounds *value, t *ir.Type) bool {
	return bounds.parts[0].bits <= n && (n < bounds.parts[1].bits || t.Closed && n == bounds.parts[1].bits)
}
