package interp

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// This file reads the machine's memory for a step. That can be in the middle of a teardown,
// where a value may have lost its parts. Nothing here runs the program or stops it.

const (
	maxShownParts = 50 // of one frame, object or value
	bufferSize    = 24 // of an existential
)

// A cell is a place inside a frame, an object or a value.
type cell struct {
	name string
	at   *value
	typ  *ir.Type
	v    *ir.Var // its declaration, if it has one
	// inBox marks a captured variable, whose cell has a reference to its box.
	inBox bool
}

func cellOf(at *value, v *ir.Var) cell {
	c := cell{name: v.Name, at: at, typ: v.Type, v: v, inBox: v.Boxed}
	if v.Owner == nil && v.Storage == ir.Field {
		c.name, c.v = "."+v.Name, nil
	} else if v.Lazy != nil && !at.isNil() {
		c.at = &at.parts[0]
	}
	return c
}

func (c cell) ref() trace.RefKind {
	if c.v == nil || c.inBox {
		return trace.Strong
	}
	return cmp.Or(c.v.Ref, trace.Strong)
}

// plain returns the cell without the optionals and views around its value.
func (c cell) plain() cell {
	for !c.inBox {
		if c.typ.Kind == ir.View {
			c.typ = c.typ.Base
		} else if c.typ.Kind == ir.Optional && !c.at.isNil() {
			c.at, c.typ = &c.at.parts[0], c.typ.Elem
		} else {
			break
		}
	}
	return c
}

// parts returns the cells that lie inside a plain one.
func (c cell) parts() (all []cell) {
	switch {
	case c.at.isNil() || c.typ.Kind == ir.Range:
	case c.typ.Kind == ir.Enum:
		return cell{at: &c.at.parts[0], typ: c.typ.Cases[c.at.bits].Payload}.parts()
	case c.typ.Kind == ir.Existential:
		return []cell{{name: "value", at: &c.at.parts[0], typ: c.at.holds}}
	default:
		for i, v := range c.typ.Parts {
			all = append(all, cellOf(&c.at.parts[i], v))
		}
	}
	return all
}

// contents yields the cells inside an object.
func (m *machine) contents(r *record) iter.Seq[cell] {
	return func(yield func(cell) bool) {
		var all []cell
		switch state := r.state(); {
		case state > lifecycle.Deiniting:
		case r.fields != nil:
			for i, v := range r.vars {
				c := cellOf(&r.fields[i], v)
				c.inBox = c.inBox && r.kind == trace.Closure
				all = append(all, c)
			}
		case r.kind == trace.ArrayBuffer:
			elements := r.alias.array.View()
			for i := range elements {
				if !yield(cell{name: "[" + strconv.Itoa(i) + "]", at: &elements[i], typ: r.typ.Elem}) {
					return
				}
			}
		case r.kind == trace.IndirectBox:
			all = cell{at: payloadOf(&r.alias), typ: r.typ.Cases[r.alias.bits].Payload}.parts()
		case state != lifecycle.Live:
		case r.kind == trace.ExistentialBox:
			if all = []cell{{name: "value", at: r.alias.opened(), typ: r.typ}}; r.typ.Kind == ir.Struct {
				all = all[0].parts()
			}
		case r.kind == trace.DictBuffer:
			for _, entry := range m.entries(&r.alias) {
				if len(entry.parts) < 2 {
					continue
				}
				key := cell{name: "key", at: &entry.parts[0], typ: r.typ.Key}
				if key.at.target() != 0 && !yield(key) || !yield(cell{name: "[" + m.brief(key.at, key.typ, "") + "]", at: &entry.parts[1], typ: r.typ.Elem}) {
					return
				}
			}
		}
		for _, c := range all {
			if !yield(c) {
				return
			}
		}
	}
}

// brief returns a value in a few words.
func (m *machine) brief(v *value, t *ir.Type, ref trace.RefKind) string {
	c := cell{at: v, typ: t}.plain()
	v, t = c.at, c.typ
	r := m.byID[v.target()]
	switch {
	case ref == trace.Weak && (r == nil || r.state() != lifecycle.Live):
		return "nil"
	case ref != "" && ref != trace.Strong && r == nil && v.target() != 0:
		return "dangling"
	case t.Kind == ir.String && (r == nil || r.state() == lifecycle.Live):
		text := v.literal
		if text == "" && v.text.Len() > 0 {
			m.holdEvents(func() { v.text.WithBytes(func(all []byte) { text = string(all[:min(len(all), 41)]) }) })
		}
		return debugString(shorten(text, 40))
	case t.Kind == ir.Enum && int(v.bits) < len(t.Cases) && v.bits >= 0:
		return "." + t.Cases[v.bits].Name
	case t.IsContainer() && v.holds != nil && r != nil:
		return "a " + v.holds.Name + " in " + r.String()
	case t.IsContainer() && v.holds != nil && !v.isNil():
		return m.brief(&v.parts[0], v.holds, "")
	case r != nil:
		return r.String()
	case t.Kind == ir.Array || t.Kind == ir.Dictionary:
		return emptyText(t)
	case t.Kind == ir.Function && v.code != nil:
		return v.code.fn.Title
	case t.Kind == ir.Metatype && v.holds != nil:
		return v.holds.Name
	case t.Kind == ir.Struct:
		return t.Name + "(…)"
	case t.Kind == ir.Tuple:
		return map[bool]string{true: "()", false: "(…)"}[t == ir.VoidType]
	}
	return plainText(v, t)
}

func (m *machine) showSlot(c cell, borrowed bool) trace.Slot {
	m.recorder.slots++
	slot := trace.Slot{Name: c.name, Type: c.typ.Name}
	c = c.plain()
	r := m.byID[c.at.target()]
	if r != nil && r.state() != lifecycle.Dead {
		slot.Ref, slot.To, slot.Borrowed = c.ref(), r.number, borrowed
	}
	switch {
	case c.inBox && r != nil:
		slot.Text = r.String()
	case c.inBox, !c.at.set && c.at.target() == 0:
		slot.Text = "(no value)"
	case c.typ.Kind != ir.Struct && c.typ.Kind != ir.Tuple || c.at.isNil():
		slot.Text = m.brief(c.at, c.typ, c.ref())
	}
	if m.recorder.text += len(slot.Name) + len(slot.Type) + len(slot.Text); c.inBox {
		return slot
	}
	if c.typ.Kind == ir.Existential && (r != nil && c.ref() == trace.Strong || !c.at.isNil()) {
		if slot.Existential = m.showExistential(c, r); r != nil && c.typ.IsContainer() {
			slot.Text = r.String()
		} else if r == nil {
			inner := m.showSlot(c.parts()[0], borrowed)
			inner.Name, inner.Type, inner.Existential = slot.Name, slot.Type, slot.Existential
			return inner
		}
	}
	slot.Parts = m.showSlots(slices.Values(c.parts()), borrowed)
	return slot
}

func (m *machine) showSlots(cells iter.Seq[cell], borrowed bool) (all []trace.Slot) {
	for c := range cells {
		if len(all) == maxShownParts {
			return append(all, trace.Slot{Name: "…", Text: "the rest is not shown"})
		}
		all = append(all, m.showSlot(c, borrowed))
	}
	return all
}

// showExistential describes a container. It has r if it is boxed or class-bound.
func (m *machine) showExistential(c cell, r *record) *trace.Existential {
	e := &trace.Existential{}
	if c.typ.ClassBound {
		e.Holds, e.Storage = r.typ.Name, "reference"
		e.Why = "Only class instances can be " + quote(c.typ.Name) + ", so one reference takes the place of the buffer and the type."
		e.Words = []trace.Word{{Name: "reference", Text: r.String()}}
	} else {
		t, l := c.at.holds, m.layoutOf(c.at.holds)
		words := [...]string{"unused", "unused", "unused"}
		switch e.Holds, e.Storage = t.Name, "boxed"; {
		case t.Kind == ir.Class:
			e.Storage, words[0] = "reference", m.brief(&c.at.parts[0], t, "")
			e.Why = fmt.Sprintf("%s is a class, so the buffer holds a reference, and every copy shares the instance.", t)
		case r == nil:
			e.Storage, words = "inline", m.inlineWords(c.parts()[0])
			e.Why = fmt.Sprintf("%s takes %d %s, which fits in the buffer's %d.", t, l.Size, agree(l.Size, "byte", "bytes"), bufferSize)
		case l.Size > bufferSize:
			words[0], e.Why = r.String(), fmt.Sprintf("%s takes %d bytes, more than the buffer's %d, so it lies in a box that copies share until one is changed.", t, l.Size, bufferSize)
		default:
			words[0], e.Why = r.String(), fmt.Sprintf("%s would fit, but it holds a weak reference, which cannot be moved by copying its bytes, so it lies in a box.", t)
		}
		for i, text := range words {
			e.Words = append(e.Words, trace.Word{Name: "buffer " + strconv.Itoa(i), Text: text})
		}
		e.Words = append(e.Words, trace.Word{Name: "type", Text: t.Name})
	}
	for _, name := range tablesOf(c.typ) {
		e.Words = append(e.Words, trace.Word{Name: name + " witness table", Text: e.Holds + ": " + name})
	}
	return e
}

// inlineWords says what lies in each word of a buffer.
func (m *machine) inlineWords(c cell) (words [3]string) {
	var in [3][]string
	place := func(text string, offset, size int) {
		for word := offset / 8; size > 0 && word <= (offset+size-1)/8; word++ {
			in[word], text = append(in[word], text), "(continued)"
		}
	}
	l, parts := m.layoutOf(c.typ), []cell(nil)
	if c.typ.Kind == ir.Struct || c.typ.Kind == ir.Tuple {
		parts = c.parts()
	}
	if len(parts) == 0 || len(parts) != len(l.Fields) {
		place(m.brief(c.at, c.typ, ""), 0, l.Size)
		parts = nil
	}
	for i, part := range parts {
		place(part.name+" = "+m.brief(part.at, part.typ, part.ref()), l.Fields[i].Offset, l.Fields[i].Size)
	}
	for i := range words {
		words[i] = cmp.Or(strings.Join(in[i], ", "), "unused")
	}
	return words
}

func (m *machine) showFrames() (all []trace.Frame) {
	for depth, f := range m.frames {
		if depth > 0 && depth < len(m.frames)-maxShownFrames {
			continue
		}
		shown, entries := trace.Frame{Name: "globals"}, m.stack[f.base:]
		if depth+1 < len(m.frames) {
			entries = m.stack[f.base:m.frames[depth+1].base]
		}
		if f.fn != nil {
			shown.Name = strings.TrimPrefix(f.fn.Title, "the ")
		} else {
			entries = append(m.globals[:len(m.globals):len(m.globals)], entries...)
		}
		for _, e := range entries {
			if len(shown.Slots) == 4*maxShownParts {
				shown.Slots = append(shown.Slots, trace.Slot{Name: "…", Text: "the rest is not shown"})
				break
			} else if slot, ok := m.showEntry(e); ok {
				shown.Slots = append(shown.Slots, slot)
			}
		}
		all = append(all, shown)
	}
	return all
}

// showEntry leaves out what has no value, and the temporaries that refer to nothing.
func (m *machine) showEntry(e entry) (slot trace.Slot, ok bool) {
	if e.at == nil || !e.at.set {
		return slot, false
	} else if e.v == nil {
		slot = m.showSlot(cell{name: "temporary", at: e.at, typ: e.typ}, false)
		slot.Temporary = true
		return slot, hasArrow(slot)
	}
	c := cellOf(e.at, e.v)
	if e.v.Shared {
		c.name = e.v.Owner.Name + "." + c.name
	}
	slot = m.showSlot(c, !e.owned)
	return slot, !e.owned || slot.Text != "(no value)"
}

func hasArrow(slot trace.Slot) bool { return slot.To != 0 || slices.ContainsFunc(slot.Parts, hasArrow) }

func (m *machine) showObject(r *record) trace.Object {
	m.recorder.slots++
	info := object.Inspect(r.id)
	held := info.Held()
	if r.size == 0 {
		r.size = m.sizeOf(r)
	}
	o := trace.Object{
		ID: r.number, Kind: r.kind, Label: r.String(), Line: r.line, State: info.State.String(), Size: r.size,
		Raw:   trace.Counts{Strong: info.Strong, Unowned: info.Unowned, Weak: info.Weak},
		Held:  trace.Counts{Strong: held.Strong, Unowned: held.Unowned, Weak: held.Weak},
		Word:  m.showWord(info.Word),
		Slots: m.showSlots(m.contents(r), false),
	}
	if info.HasSideTable {
		o.SideTable = &trace.SideTable{Word: m.showWord(info.SideTableWord), Weak: info.Weak}
	}
	if v := &r.alias; info.State == lifecycle.Live && r.fields == nil && r.kind != trace.IndirectBox {
		o.Buffer = &trace.Buffer{Count: v.array.Len() + v.dict.Len(), Capacity: v.array.Cap() + v.dict.Cap(), Shared: held.Strong > 1}
		if r.kind == trace.StringBuffer {
			o.Buffer.Count, o.Buffer.Capacity = v.text.Len(), v.text.Cap()
			o.Slots = []trace.Slot{{Name: "text", Text: m.brief(v, r.typ, "")}}
		}
		if r.copiedFrom != nil {
			o.Buffer.CopiedFrom = r.copiedFrom.number
		}
	}
	return o
}

// showWord returns a count word's key in the trace's Words, or "" for none.
func (m *machine) showWord(w object.Word) string {
	if w == 0 {
		return ""
	}
	key := fmt.Sprintf("0x%016x", uint64(w))
	if m.trace.Words[key] != nil {
		return key
	}
	field := func(name string, high, low int, meaning string) trace.BitField {
		bits := uint64(w) << (63 - high) >> (63 - high + low)
		return trace.BitField{Name: name, High: high, Low: low, Value: strconv.FormatUint(bits, 10), Meaning: meaning}
	}
	if w.HasSideTable() {
		address := field("side table", 61, 0, "where the table is, in units of 8 bytes")
		address.Value = fmt.Sprintf("%#x", w.SideTable()>>3)
		m.trace.Words[key] = []trace.BitField{field("slow path", 63, 63, "the counts are not in this word"), field("has side table", 62, 62, "the rest is an address"), address}
		return key
	}
	m.trace.Words[key] = []trace.BitField{
		field("slow path", 63, 63, "the counts are in this word"),
		field("strong extra", 62, 33, "strong references beyond the first"),
		field("deiniting", 32, 32, map[bool]string{true: "deinit has begun", false: "deinit has not begun"}[w.IsDeiniting()]),
		field("unowned", 31, 1, "unowned references, plus 1 until deinit ends"),
		field("native", 0, 0, "a pure Swift object"),
	}
	return key
}
