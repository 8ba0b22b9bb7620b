package interp

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
)

// library runs a function, a method or a property of the standard library.
func (m *machine) library(result *value, e *ir.Call, self operand, args []operand) {
	switch result.set = true; {
	case e.Self == nil:
		m.libraryFunction(result, e, args)
	case e.Self.Info().Type.Kind == ir.String:
		m.stringMember(result, e, self.value, args)
	case e.Self.Info().Type.Kind != ir.Optional:
		m.libraryMember(result, e, self, args)
	case self.isNil(): // an optional has only map and flatMap
	case e.Func.Name == "map(_:)":
		mapped := m.callback(args[0], borrowed(&self.parts[0]))
		m.put(result.wrap(), mapped)
	default:
		m.put(result, m.callback(args[0], borrowed(&self.parts[0])))
	}
}

func (m *machine) libraryFunction(result *value, e *ir.Call, args []operand) {
	switch name := e.Func.Name; name {
	case "isKnownUniquelyReferenced(_:)":
		v := args[0].value
		if !v.isNil() {
			v = &v.parts[0]
		}
		result.bits = boolean(!v.strong.IsZero() && v.strong.IsUnique()).bits
	case "withExtendedLifetime(_:_:)":
		m.put(result, m.callback(args[1], borrowed(args[0].value)))
	case "identifier(_:)":
		result.bits = int64(recordOf(args[0].value).number)
	case "swap(_:_:)":
		*args[0].value, *args[1].value = *args[1].value, *args[0].value
	case "type(of:)":
		_, result.holds = dynamic(args[0].value, e.Args[0].Info().Type)
	case "min(_:_:)":
		result.bits = args[boolean(m.less(args[1].value, args[0].value, e.Type, false)).bits].bits
	case "max(_:_:)":
		result.bits = args[boolean(m.less(args[0].value, args[1].value, e.Type, false) || m.equal(args[0].value, args[1].value, e.Type)).bits].bits
	case "abs(_:)":
		if result.bits = args[0].bits; e.Type.Kind == ir.Float {
			result.bits &= math.MaxInt64
		} else if result.bits < 0 {
			result.bits = m.integerOp(e, "-", e.Type, 0, result.bits, e.Type)
		}
	case "fatalError(_:)":
		m.trap(e, "%s", shorten(m.string(args[0].value), 1000))
	case "precondition(_:)", "assert(_:)":
		what := map[string]string{"precondition(_:)": "Precondition", "assert(_:)": "Assertion"}[name]
		m.trap(e, "%s", strings.TrimSuffix(what+" failed: "+shorten(m.string(args[0].value), 1000), ": "))
	case "number(_:)":
		result.bits = m.number(e, args[0].value, e.Args[0].Info().Type, e.Type)
	case "parse(_:)":
		text := m.string(args[0].value)
		if len(strings.TrimLeft(text, "+-0")) > 20 {
			break // it fits no type, and would be slow to read
		}
		if n, ok := new(big.Int).SetString(text, 10); ok && ir.Fits(n, e.Type.Elem) {
			m.put(result.wrap(), integer(ir.BitsOf(n)))
		}
	case "init(repeating:count:)":
		m.repeat(result, e, args[0].value, args[1].bits)
	case "MemoryLayout.size":
		result.bits = int64(m.layoutOf(e.Func.Owner).Size)
	case "MemoryLayout.stride":
		result.bits = int64(m.layoutOf(e.Func.Owner).Stride)
	case "MemoryLayout.alignment":
		result.bits = int64(m.layoutOf(e.Func.Owner).Alignment)
	}
}

func (m *machine) repeat(result *value, e *ir.Call, element *value, n int64) {
	if n < 0 {
		m.trap(e, "Negative count not allowed")
	}
	if e.Type.Kind == ir.String {
		text := m.string(element)
		m.spend(int(min(float64(n)*float64(len(text))/bytesPerWork, maxWork+1)))
		m.appendText(result, strings.Repeat(text, int(min(n, math.MaxInt32))))
		return
	}
	m.spend(int(min(n, maxWork)) * workPerValue)
	m.write(result, e.Type, func() { result.array.Reserve(int(n)) })
	for i := range int(n) {
		m.spend(1)
		result.array.Append(value{})
		m.because("for an element", nil)
		m.put(result.array.Mutable(i), borrowed(element))
	}
}

// print keeps its items as the elements of an array would be kept. It writes each as it
// comes to it, since a description may print too.
func (m *machine) print(e *ir.Call) {
	n := len(e.Args) - 2
	items := make([]operand, n)
	for i := n - 1; i >= 0; i-- { // so that the first goes first
		items[i] = operand{m.hold(e.Args[i]), true}
	}
	mark := len(m.stack)
	for i, item := range e.Args[:n] {
		if x := m.evalStored(item); x.owned || !isStored(item) {
			m.put(items[i].value, x)
		} else {
			items[i] = x
		}
	}
	m.unwind(mark)
	separator, terminator := m.eval(e.Args[n]), m.eval(e.Args[n+1])
	for i, x := range items {
		if i > 0 {
			m.emit(m.string(separator.value))
		}
		m.describe(outputOf{m}, x.value, e.Args[i].Info().Type, false)
	}
	m.emit(m.string(terminator.value))
}

type outputOf struct{ *machine }

func (o outputOf) WriteString(text string) (int, error) {
	o.emit(text)
	return len(text), nil
}

func (m *machine) emit(text string) {
	if m.output.Len()+len(text) > maxOutput {
		m.stop(trace.Limit, m.pos, "the program has printed more than the limit of %d MiB", maxOutput>>20)
	}
	m.output.WriteString(text)
}

func (m *machine) stringMember(result *value, e *ir.Call, self *value, args []operand) {
	switch name := e.Func.Name; name {
	case "append(_:)":
		m.appendText(self, m.string(args[0].value))
	case "count":
		result.bits = int64(len(m.characters(self)))
	case "isEmpty":
		result.bits = boolean(self.literal == "" && self.text.Len() == 0).bits
	case "uppercased()":
		m.appendText(result, cases.Upper(language.Und).String(m.string(self)))
	case "lowercased()":
		m.appendText(result, cases.Lower(language.Und, cases.HandleFinalSigma(false)).String(m.string(self)))
	default:
		all, affix := m.characters(self), m.characters(args[0].value)
		if name == "hasSuffix(_:)" {
			all = all[max(len(all)-len(affix), 0):]
		}
		result.bits = boolean(slices.Equal(all[:min(len(affix), len(all))], affix)).bits
	}
}

func (m *machine) libraryMember(result *value, e *ir.Call, self operand, args []operand) {
	t := e.Self.Info().Type
	switch name := e.Func.Name; name {
	case "toggle()":
		self.bits ^= 1
	case "isMultiple(of:)":
		x, of := ir.Exact(self.bits, t), ir.Exact(args[0].bits, t)
		result.bits = boolean(self.bits == 0 || of.Sign() != 0 && x.Rem(x, of).Sign() == 0).bits
	case "squareRoot()":
		result.bits = floatBits(math.Sqrt(self.float()), t)
	case "rounded()":
		result.bits = floatBits(math.Round(self.float()), t)
	case "rawValue":
		result.bits, result.literal = t.Cases[self.bits].Raw.Bits, t.Cases[self.bits].Raw.Text
	case "count":
		if result.bits = int64(count(self.value, t)); result.bits < 0 {
			m.trap(e, "Distance is not representable in Int")
		}
	case "isEmpty":
		result.bits = boolean(count(self.value, t) == 0).bits
	case "indices":
		result.parts = []value{{set: true}, {set: true, bits: int64(self.array.Len())}}
	case "first", "last":
		if all := self.array.View(); len(all) > 0 {
			m.because("for a copy of an element", nil)
			m.put(result.wrap(), borrowed(&all[map[string]int{"last": len(all) - 1}[name]]))
		}
	case "keys", "values", "enumerated()", "reversed()", "zip":
		m.because("for a copy of %s", e.Self)
		m.put(result, self)
	case "joined()", "joined(separator:)":
		var parts []string
		separator := ""
		m.each(self.value, t, func(x operand) bool {
			if len(args) > 0 {
				separator = m.string(args[0].value) // each time, to pay for it
			}
			parts = append(parts, m.string(x.value))
			return true
		})
		m.appendText(result, strings.Join(parts, separator))
	default:
		if e.Func.Mutating {
			m.changeCollection(result, e, self.value, args)
		} else {
			m.readSequence(result, e, self.value, args)
		}
	}
	result.set = true
}
