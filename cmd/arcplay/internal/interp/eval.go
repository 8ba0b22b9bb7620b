package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/cow"
)

// eval evaluates an expression. Its temporaries last to the end of the current scope.
func (m *machine) eval(e ir.Expr) (result operand) {
	m.descend()
	switch e := e.(type) {
	case *ir.Const:
		result = operand{&value{bits: e.Bits, literal: e.Text}, true}
		if e.Type.Kind == ir.String || e.Type.Kind == ir.Optional {
			result.owned = false // so that nothing is ever built in a value that the stack lacks
		}
	case *ir.VarRef, *ir.Property, *ir.Index, *ir.Force, *ir.Opened:
		result = m.load(e)
	case *ir.Interpolation:
		result = m.interpolate(e)
	case *ir.List:
		result = m.list(e)
	case *ir.MakeCase:
		result = m.makeCase(e)
	case *ir.MakeClosure:
		result = m.makeClosure(e)
	case *ir.Chain:
		result = m.chain(e)
	case *ir.Call:
		result = m.call(e)
	case *ir.CallValue:
		result = m.callValue(e)
	case *ir.New:
		result = m.new(e)
	case *ir.Delegate:
		result = m.scoped(e.Type, func(*value) { m.delegate(e) })
	case *ir.Convert:
		result = m.convert(m.eval(e.X), e.X.Info().Type, e.Type)
	case *ir.Cast:
		result = m.scoped(e.Type, func(result *value) { m.castExpr(result, e) })
	case *ir.Operator:
		result = m.scoped(e.Type, func(result *value) {
			m.withArgs(e.Args, nil, func(args []operand) { m.operate(result, e, args) })
		})
	case *ir.Choice:
		branch := e.Else
		if m.condition(ir.Match{X: e.Condition}) {
			branch = e.Then
		}
		result = m.temporary(e.Type)
		m.evalInto(result.value, branch)
	case *ir.Coalesce:
		result = m.scoped(e.Type, func(result *value) {
			if x := m.eval(e.X); x.isNil() {
				m.evalInto(result, e.Else)
			} else {
				m.put(result, m.convert(x.part(0), e.X.Info().Type.Elem, e.Type))
			}
		})
	case *ir.Assign:
		m.assignment(e)
		result = integer(0)
	}
	m.nesting--
	return result
}

// evalInto evaluates an expression into an empty place, in a scope of its own.
func (m *machine) evalInto(to *value, e ir.Expr) {
	mark := len(m.stack)
	x := m.eval(e)
	m.because("for a copy of %s", e)
	m.put(to, x)
	m.unwind(mark)
}

// evalAll evaluates expressions in order, and then moves or copies them into parts.
func (m *machine) evalAll(all []ir.Expr, eval func(ir.Expr) operand) (parts []value) {
	operands := make([]operand, len(all))
	for i, e := range all {
		if operands[i] = eval(e); !operands[i].owned {
			m.because("for a copy of %s", e)
			operands[i] = m.copied(operands[i], e.Info().Type)
		}
	}
	parts = make([]value, len(all))
	for i, x := range operands {
		m.put(&parts[i], x)
	}
	m.spendOn(len(parts))
	return parts
}

func (m *machine) interpolate(e *ir.Interpolation) operand {
	var text strings.Builder
	for i, each := range e.Values {
		mark := len(m.stack)
		x := m.eval(each)
		text.WriteString(e.Texts[i])
		if v, t := dynamic(x.value, each.Info().Type); e.Described && t.Kind == ir.Float && math.IsNaN(v.float()) {
			text.WriteString("nan")
		} else {
			m.describe(&text, x.value, each.Info().Type, false)
		}
		m.unwind(mark)
	}
	result := m.temporary(e.Type)
	m.appendText(result.value, text.String()+e.Texts[len(e.Values)])
	return result
}

// appendText adds to a String.
func (m *machine) appendText(v *value, text string) {
	m.spend(len(text) / bytesPerWork)
	m.write(v, ir.StringType, func() {
		v.text.Append(v.literal + text)
		v.literal = ""
	})
}

func (m *machine) list(e *ir.List) operand {
	if e.Type.Kind == ir.Tuple || e.Type.Kind == ir.Range {
		parts := m.evalAll(e.Elements, m.eval)
		result := m.temporary(e.Type)
		if result.set, result.parts = true, parts; e.Type.Kind == ir.Range && parts[0].bits > parts[1].bits {
			m.trap(e, "Range requires lowerBound <= upperBound")
		}
		return result
	}
	return m.scoped(e.Type, func(result *value) {
		if e.Type.Kind == ir.Array {
			parts := m.evalAll(e.Elements, m.evalStored)
			m.write(result, e.Type, func() { result.array = cow.NewArray(parts...) })
			return
		}
		var operands []operand
		for _, each := range e.Elements {
			operands = append(operands, m.eval(each))
		}
		for pair := range slices.Chunk(operands, 2) {
			if m.lookUp(result, e.Type, pair[0]) != nil {
				m.trap(e, "Dictionary literal contains duplicate keys")
			}
			m.put(m.entryFor(result, e.Type, pair[0]), pair[1])
		}
	})
}

func (m *machine) makeCase(e *ir.MakeCase) operand {
	payload := value{set: true, parts: m.evalAll(e.Args, m.eval)}
	result := m.temporary(e.Type)
	switch result.set, result.bits = true, int64(e.Case.Index); {
	case e.Case.Indirect:
		result.indirect = cow.NewBox(payload)
		m.register(result.value, &record{kind: trace.IndirectBox, typ: e.Type})
	case e.Case.Payload != nil:
		*result.wrap() = payload
	}
	return result
}

// An openedLink is the value that an optional chain has found.
type openedLink struct {
	chain *ir.Chain
	operand
}

func (m *machine) chain(e *ir.Chain) operand {
	return m.scoped(e.Type, func(result *value) {
		follow := func(subject operand) {
			if m.skipped, result.set = e, true; !subject.isNil() {
				m.skipped, m.opened = nil, append(m.opened, openedLink{e, subject.part(0)})
				m.evalInto(result, e.Body)
				m.opened = m.opened[:len(m.opened)-1]
			}
		}
		if !e.InPlace {
			follow(m.evalStored(e.Subject))
			return
		}
		p := m.prepare(e.Subject)
		m.change(p, change{use: func(v *value) { follow(borrowed(v)) }})
		m.finish(p)
	})
}

func (m *machine) assignment(e *ir.Assign) {
	targets := []ir.Expr{e.To}
	tuple, several := e.To.(*ir.List)
	if several {
		targets = tuple.Elements
	} else if e.To == nil {
		m.ignore(e.Value, false)
		return
	}
	places := make([]*place, len(targets))
	for i, to := range targets {
		if to != nil {
			places[i] = m.prepare(to)
		}
	}
	var x operand
	reading := len(m.stack)
	t := e.Value.Info().Type
	if e.Value.Info().Mutable && !several {
		// From one place to another, Swift ends both accesses after the store.
		source := m.prepare(e.Value)
		reading = len(m.stack)
		if x = m.read(source); !x.owned {
			m.because("for %s", e.To)
			x = m.copied(x, t)
		}
		places = append(places, source)
	} else {
		x = m.eval(e.Value)
	}
	var assigned string
	if m.isRecording() {
		assigned = m.brief(x.value, t, "")
	}
	for i, p := range places[:len(targets)] {
		if part := x; p != nil {
			if several {
				part = x.part(i)
			}
			m.change(p, change{with: part})
		}
	}
	m.unwind(reading)
	for _, p := range slices.Backward(places) {
		m.finish(p)
	}
	m.assigned = assigned
}

// ignore evaluates an expression whose value nothing wants: "_ = e", or "let _ = e" if declared.
func (m *machine) ignore(e ir.Expr, declared bool) {
	if tuple, ok := e.(*ir.List); ok && tuple.Type.Kind == ir.Tuple {
		for _, each := range tuple.Elements {
			m.ignore(each, declared)
		}
		return
	}
	mark := len(m.stack)
	switch last, ok := e.(*ir.Property); {
	case e.Info().Mutable && (!ok || last.Var.Storage != ir.Computed):
		p := m.prepare(e)
		reading := len(m.stack)
		if m.read(p); !ok || declared {
			m.unwind(reading)
		}
		m.finish(p)
	case ok && last.Var.Storage == ir.Field && last.Var.Lazy == nil && last.Var.Ref == "" && !last.Base.Info().Type.IsContainer():
		m.read(m.prepare(e)) // no copy is made, so the value around it goes whole
	default:
		m.evalStored(e)
	}
	m.unwind(mark)
}
