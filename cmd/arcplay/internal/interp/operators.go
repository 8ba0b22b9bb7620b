package interp

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

func (m *machine) operate(result *value, e *ir.Operator, args []operand) {
	t := e.Args[0].Info().Type
	_, inPlace := e.Args[0].(*ir.InOut)
	if result.set = true; inPlace {
		result = args[0].value
	}
	switch x := args[0].value; {
	case len(args) == 1:
		result.bits = m.unary(e, x)
	case e.Op == "===" || e.Op == "!==":
		result.bits = boolean((identity(x) == identity(args[1].value)) == (e.Op == "===")).bits
	case e.Op == "==" || e.Op == "!=":
		result.bits = boolean(m.equal(x, args[1].value, t) == (e.Op == "==")).bits
	case e.Op == "<" || e.Op == ">":
		result.bits = boolean(m.less(x, args[1].value, t, e.Op == ">")).bits
	case e.Op == "<=" || e.Op == ">=":
		result.bits = boolean(m.less(x, args[1].value, t, e.Op == ">=") || m.equal(x, args[1].value, t)).bits
	case t.Kind == ir.Int:
		result.bits = m.integerOp(e, e.Op, t, x.bits, args[1].bits, e.Args[1].Info().Type)
	case t.Kind == ir.Float:
		result.bits = floatOp(e.Op, t, x.float(), args[1].float())
	case t.Kind == ir.String && inPlace:
		m.appendText(result, m.string(args[1].value))
	case t.Kind == ir.String:
		m.appendText(result, m.string(x)+m.string(args[1].value))
	default:
		if !inPlace {
			m.appendAll(result, t, x, t)
		}
		m.appendAll(result, t, args[1].value, t)
	}
}

func identity(optional *value) any {
	if optional.isNil() {
		return nil
	}
	return optional.parts[0].target()
}

func (m *machine) unary(e *ir.Operator, x *value) int64 {
	switch {
	case e.Op == "+":
		return x.bits
	case e.Op == "!":
		return 1 - x.bits
	case e.Op == "~":
		return truncate(^x.bits, e.Type)
	case e.Type.Kind == ir.Float && math.IsNaN(x.float()):
		return x.bits // Swift subtracts it from zero, which keeps its sign
	case e.Type.Kind == ir.Float:
		return floatBits(-x.float(), e.Type)
	}
	return m.integerOp(e, "-", e.Type, 0, x.bits, e.Type)
}

func floatBits(f float64, t *ir.Type) int64 {
	if t.Bits == 32 {
		f = float64(float32(f))
	}
	return int64(math.Float64bits(f))
}

func floatOp(op string, t *ir.Type, x, y float64) int64 {
	switch op {
	case "+":
		return floatBits(x+y, t)
	case "-":
		return floatBits(x-y, t)
	case "*":
		return floatBits(x*y, t)
	}
	return floatBits(x/y, t)
}

// truncate keeps as many low bits as a type has.
func truncate(n int64, t *ir.Type) int64 {
	if t.Unsigned {
		return int64(uint64(n) << (64 - t.Bits) >> (64 - t.Bits))
	}
	return n << (64 - t.Bits) >> (64 - t.Bits)
}

func (m *machine) integerOp(at syntax.Node, op string, t *ir.Type, x, y int64, other *ir.Type) int64 {
	switch op {
	case "&+":
		return truncate(x+y, t)
	case "&-":
		return truncate(x-y, t)
	case "&*":
		return truncate(x*y, t)
	case "&":
		return x & y
	case "|":
		return x | y
	case "^":
		return x ^ y
	case "<<", ">>":
		by := uint64(y)
		if y < 0 && !other.Unsigned {
			by, op = -by, map[string]string{"<<": ">>", ">>": "<<"}[op]
		}
		if op == "<<" {
			return truncate(x<<by, t)
		} else if t.Unsigned {
			return int64(uint64(x) >> by)
		}
		return x >> by
	}
	a, b := ir.Exact(x, t), ir.Exact(y, t)
	switch {
	case op == "+":
		a.Add(a, b)
	case op == "-":
		a.Sub(a, b)
	case op == "*":
		a.Mul(a, b)
	case y == 0:
		m.trap(at, "Division by zero")
	default:
		if _, rest := a.QuoRem(a, b, new(big.Int)); op == "%" && ir.Fits(a, t) {
			a = rest
		}
	}
	if !ir.Fits(a, t) {
		m.trap(at, "arithmetic overflow: the result of '%s' does not fit in '%s'", op, t)
	}
	return ir.BitsOf(a)
}

// number converts one kind of number to another.
func (m *machine) number(at syntax.Node, x *value, from, to *ir.Type) int64 {
	n := ir.Exact(x.bits, from)
	switch f := x.float(); {
	case from.Kind == ir.Float && to.Kind == ir.Float:
		return floatBits(f, to)
	case to.Kind == ir.Float:
		f, _ = strconv.ParseFloat(n.String(), to.Bits) // it rounds once, and a number always parses
		return floatBits(f, to)
	case from.Kind == ir.Float && (math.IsNaN(f) || math.IsInf(f, 0)):
		m.trap(at, "%s value cannot be converted to %s because it is either infinite or NaN", from, to)
	case from.Kind == ir.Float:
		n, _ = big.NewFloat(f).Int(nil)
	}
	if !ir.Fits(n, to) {
		m.trap(at, "%s is outside the range of '%s'", n, to)
	}
	return ir.BitsOf(n)
}

// canonical returns a String in the form by which Swift compares.
func (m *machine) canonical(v *value) string { return norm.NFC.String(m.string(v)) }

func (m *machine) less(x, y *value, t *ir.Type, reversed bool) bool {
	if reversed {
		x, y = y, x
	}
	switch {
	case t.Kind == ir.String:
		return m.canonical(x) < m.canonical(y)
	case t.Kind == ir.Float:
		return x.float() < y.float()
	case t.Unsigned:
		return uint64(x.bits) < uint64(y.bits)
	}
	return x.bits < y.bits
}

func (m *machine) equal(x, y *value, t *ir.Type) (same bool) {
	m.descend()
	defer func() { m.nesting-- }()
	if f := t.Equality(); f != nil {
		result := new(value)
		m.invoke(&frame{fn: f, result: result}, nil, operand{}, []operand{borrowed(x), borrowed(y)})
		return result.isTrue()
	}
	switch t.Kind {
	case ir.Float:
		return x.float() == y.float()
	case ir.String:
		return m.canonical(x) == m.canonical(y)
	case ir.Optional:
		return x.isNil() == y.isNil() && (x.isNil() || m.equal(&x.parts[0], &y.parts[0], t.Elem))
	case ir.Range:
		return x.parts[0].bits == y.parts[0].bits && x.parts[1].bits == y.parts[1].bits
	case ir.Tuple, ir.Struct:
		return !slices.ContainsFunc(t.Parts, func(v *ir.Var) bool {
			return v.Lazy == nil && !m.equal(&x.parts[v.Index], &y.parts[v.Index], v.Type)
		})
	case ir.Enum:
		payload := t.Cases[x.bits].Payload
		return x.bits == y.bits && (payload == nil || m.equal(payloadOf(x), payloadOf(y), payload))
	case ir.Array:
		return x.target() == y.target() || slices.EqualFunc(x.array.View(), y.array.View(), func(a, b value) bool { return m.equal(&a, &b, t.Elem) })
	case ir.Dictionary:
		m.spend(min(x.dict.Len(), y.dict.Len()))
		return x.dict.Len() == y.dict.Len() && !slices.ContainsFunc(m.entries(x), func(entry value) bool {
			other := m.lookUp(y, t, borrowed(&entry.parts[0]))
			return other == nil || !m.equal(&entry.parts[1], other, t.Elem)
		})
	}
	return x.bits == y.bits
}

// writeKey writes a text that is the same for two values just if they are equal.
func (m *machine) writeKey(key *strings.Builder, v *value, t *ir.Type) {
	m.descend()
	key.WriteByte('(')
	switch t.Kind {
	case ir.String:
		text := m.canonical(v)
		key.WriteString(strconv.Itoa(len(text)) + ":")
		key.WriteString(text)
	case ir.Float:
		if math.IsNaN(v.float()) {
			m.stop(trace.Unsupported, m.pos, "NaN in a dictionary's key is outside the subset of Swift that arcplay runs")
		}
		key.WriteString(strconv.FormatFloat(v.float()+0, 'g', -1, 64)) // -0 + 0 is 0
	case ir.Tuple, ir.Struct, ir.Optional, ir.Range:
		for i := range v.parts {
			if t.Parts == nil {
				m.writeKey(key, &v.parts[i], t.Elem)
			} else if t.Parts[i].Lazy == nil {
				m.writeKey(key, &v.parts[i], t.Parts[i].Type)
			}
		}
	case ir.Array:
		for _, element := range v.array.View() {
			m.writeKey(key, &element, t.Elem)
		}
	case ir.Dictionary:
		var entries []string
		for _, entry := range m.entries(v) {
			entries = append(entries, m.keyOf(&entry.parts[0], t.Key)+m.keyOf(&entry.parts[1], t.Elem))
		}
		slices.Sort(entries)
		key.WriteString(strings.Join(entries, ""))
	default:
		if key.WriteString(strconv.FormatInt(v.bits, 10)); t.Kind == ir.Enum && t.Cases[v.bits].Payload != nil {
			m.writeKey(key, payloadOf(v), t.Cases[v.bits].Payload)
		}
	}
	key.WriteByte(')')
	m.nesting--
}

func (m *machine) keyOf(v *value, t *ir.Type) string {
	var key strings.Builder
	m.writeKey(&key, v, t)
	return key.String()
}
