package interp

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
)

// module is the name that swiftc gives to a program in main.swift.
const module = "main."

// describe writes a value as print does, or as debugPrint does for one inside another.
func (m *machine) describe(w io.StringWriter, v *value, t *ir.Type, inner bool) {
	m.descend()
	mark := len(m.stack)
	write := func(texts ...string) {
		for _, text := range texts {
			m.spend(len(text) / bytesPerWork)
			w.WriteString(text) // neither kind of writer fails
		}
	}
	_, direct := w.(outputOf)
	switch v, t = dynamic(v, t); {
	case direct && (t.Kind == ir.Optional || t.Kind == ir.Array || t.Kind == ir.Dictionary):
		var text strings.Builder // Swift makes all their text first, so what a description prints comes before it
		m.describe(&text, v, t, inner)
		write(text.String())
	case t.IsA(ir.Describable):
		write(m.string(m.readProperty(v, t.Property("description"), m.pos).value))
	case t.Kind == ir.String && inner:
		text := m.string(v)
		m.spend(len(text) / 4) // escapes can make it six times as long
		write(debugString(text))
	case t.Kind == ir.String:
		write(m.string(v))
	case t.Kind == ir.Optional && !v.isNil():
		write("Optional(")
		m.describe(w, &v.parts[0], t.Elem, true)
		write(")")
	case t.Kind == ir.Array || t.Kind == ir.Dictionary:
		before := "["
		m.each(v, t, func(x operand) bool {
			if write(before); t.Kind == ir.Dictionary {
				m.describe(w, &x.parts[0], t.Key, true)
				write(": ")
				x = x.part(1)
			}
			m.describe(w, x.value, t.Elem, true)
			before = ", "
			return true
		})
		if before == "[" {
			write(emptyText(t)[:len(emptyText(t))-1])
		}
		write("]")
	case t.Kind == ir.Struct || t.Kind == ir.Tuple:
		if t.Kind == ir.Struct {
			write(typeName(t, inner))
		}
		write("(")
		for i, part := range t.Parts {
			if i > 0 {
				write(", ")
			}
			if part.Lazy != nil {
				write("$__lazy_storage_$_", part.Name, ": ")
				m.describe(w, &v.parts[i], &ir.Type{Kind: ir.Optional, Elem: part.Type}, true)
				continue
			} else if t.Kind == ir.Struct || part.Label != "" {
				write(part.Name, ": ")
			}
			m.describe(w, m.fetch(&v.parts[i], part, m.pos).value, part.Type, true)
		}
		write(")")
	case t.Kind == ir.Enum:
		if inner {
			write(typeName(t, true), ".")
		}
		each := t.Cases[v.bits]
		if write(each.Name); each.Payload != nil {
			payload, t := payloadOf(v), each.Payload
			if only := t.Parts[0]; len(t.Parts) == 1 && only.Label == "" && only.Type.Kind == ir.Tuple {
				payload, t = &payload.parts[0], only.Type
			}
			m.describe(w, payload, t, true)
		}
	case t.Kind == ir.Class:
		write(typeName(t, true))
	case t.Kind == ir.Metatype:
		write(typeName(v.holds, inner))
	case t.Kind == ir.Function:
		write("(Function)")
	case t.Kind == ir.Range && inner:
		write(strings.TrimSuffix(t.Name, "<Int>"), "(", plainText(v, t), ")")
	default:
		write(plainText(v, t))
	}
	m.unwind(mark)
	m.nesting--
}

func emptyText(t *ir.Type) string {
	if t.Kind == ir.Dictionary {
		return "[:]"
	}
	return "[]"
}

// plainText returns a number, a Bool, a range or nil as Swift prints it.
func plainText(v *value, t *ir.Type) string {
	switch t.Kind {
	case ir.Int:
		return ir.Exact(v.bits, t).String()
	case ir.Float:
		return floatText(v.float(), t.Bits)
	case ir.Identifier:
		return fmt.Sprintf("ObjectIdentifier(0x%016x)", v.bits)
	case ir.Bool:
		return strconv.FormatBool(v.isTrue())
	case ir.Range:
		if len(v.parts) == 2 {
			return fmt.Sprint(v.parts[0].bits, map[bool]string{true: "...", false: "..<"}[t.Closed], v.parts[1].bits)
		}
	}
	return "nil"
}

// floatText gives the shortest digits that read back the same. Swift uses an exponent for
// small numbers, and from where the type can no longer hold every integer.
func floatText(f float64, bits int) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return map[bool]string{true: "-nan", false: "nan"}[math.Signbit(f)]
	case math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(f), "+"))
	case size > 1<<53, bits == 32 && size > 1<<24, size != 0 && strings.HasPrefix(strconv.FormatFloat(size, 'f', -1, bits), "0.0000"):
		return strconv.FormatFloat(f, 'e', -1, bits)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, bits)
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}

// typeName returns the name that Swift's runtime has for a type.
func typeName(t *ir.Type, qualified bool) string {
	standard, own := "", ""
	if qualified {
		standard, own = "Swift.", module
	}
	var parts []string
	for _, v := range t.Parts {
		if t.Kind == ir.Tuple || t.Kind == ir.Function {
			prefix := map[bool]string{true: "inout "}[v.InOut] + map[bool]string{true: v.Label + ": "}[v.Label != ""]
			parts = append(parts, prefix+typeName(v.Type, qualified))
		}
	}
	switch t.Kind {
	case ir.Optional:
		return standard + "Optional<" + typeName(t.Elem, qualified) + ">"
	case ir.Array:
		return standard + "Array<" + typeName(t.Elem, qualified) + ">"
	case ir.Dictionary:
		return standard + "Dictionary<" + typeName(t.Key, qualified) + ", " + typeName(t.Elem, qualified) + ">"
	case ir.Range:
		return standard + strings.Replace(t.Name, "<", "<"+standard, 1)
	case ir.Tuple:
		return "(" + strings.Join(parts, ", ") + ")"
	case ir.Function:
		return "(" + strings.Join(parts, ", ") + ") -> " + typeName(t.Elem, qualified)
	case ir.Existential:
		if t == ir.AnyType {
			return t.Name
		} else if t == ir.AnyObject || t == ir.Describable {
			own = standard
		}
		return own + strings.ReplaceAll(strings.TrimPrefix(t.Name, "any "), "& ", "& "+own)
	case ir.Struct, ir.Enum, ir.Class:
		name := t.Name[strings.LastIndex(t.Name, ".")+1:]
		if t.Args != nil {
			for _, arg := range t.Args {
				parts = append(parts, typeName(arg, qualified))
			}
			name = t.Name[:strings.Index(t.Name, "<")+1] + strings.Join(parts, ", ") + ">"
		}
		if qualified && t.Outer != nil {
			return typeName(t.Outer, true) + "." + name
		}
		return own + name
	}
	return standard + t.Name
}

// shorten cuts a text to about n bytes.
func shorten(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}
