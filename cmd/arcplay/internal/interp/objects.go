package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A record is what the interpreter knows of a counted object beside what the runtime does.
type record struct {
	m      *machine
	number int
	id     lifecycle.ID
	kind   trace.ObjectKind
	typ    *ir.Type // of the instance, the collection, or the value in the box
	line   int
	// alias refers to the object and holds no count. It is good until the object is Deinited.
	alias value

	// An instance, a closure's captures and a variable's box have a field for each of vars.
	vars   []*ir.Var
	fields []value

	size       int // once it has been shown
	copiedFrom *record
	rooted     bool // an instance's initializers have reached that of its root class
}

// cells is the payload of an object that has fields.
type cells struct {
	record *record
	fields []value // the record's, which the runtime releases after Deinit
}

func recordOf(v *value) *record {
	return (*cells)(v.strong.Payload()).record // SAFETY: only allocate makes a value's strong
}

func (r *record) state() lifecycle.State { return object.Inspect(r.id).State }

func (r *record) String() string {
	name := r.typ.Name
	switch r.kind {
	case trace.Closure:
		name = "closure"
	case trace.VariableBox:
		name = r.vars[0].Name + " box"
	case trace.ExistentialBox, trace.IndirectBox:
		name += " box"
	case trace.ArrayBuffer, trace.DictBuffer, trace.StringBuffer:
		name += " buffer"
	}
	return fmt.Sprintf("%s #%d", name, r.number)
}

// allocate makes an object with empty fields, and puts the first reference to it in v.
func (m *machine) allocate(v *value, r *record) {
	m.spendOn(len(r.vars))
	r.fields = make([]value, len(r.vars))
	v.set, v.strong = true, object.New(cells{r, r.fields}) //arcvet:ignore the object owns the fields, and the record only sees them
	m.register(v, r)
}

// register numbers the new object that v refers to.
func (m *machine) register(v *value, r *record) {
	m.made++
	r.m, r.number, r.id, r.line, r.alias = m, m.made, v.target(), m.pos.Line, *v //arcvet:ignore the alias holds no count
	m.objects, m.byID[r.id] = append(m.objects, r), r
	m.spendOn(2)
	m.created(r)
	if len(m.objects) > m.pruneAt {
		if m.prune(); len(m.objects) > maxObjects {
			m.stop(trace.Limit, m.pos, "the program has more than %d objects at one time", maxObjects)
		}
		m.pruneAt = max(2*len(m.objects), 1024)
		m.pruneAt = min(m.pruneAt, max(maxObjects, len(m.objects)+maxObjects/16))
	}
}

// prune forgets the Dead.
func (m *machine) prune() {
	m.objects = slices.DeleteFunc(m.objects, func(r *record) bool {
		dead := r.state() == lifecycle.Dead
		if dead {
			delete(m.byID, r.id)
			r.copiedFrom = nil // or a long run would keep every copy's record
		}
		return dead
	})
}

var bufferKinds = map[ir.Kind]trace.ObjectKind{ir.Array: trace.ArrayBuffer, ir.Dictionary: trace.DictBuffer, ir.String: trace.StringBuffer}

// write runs an operation that may give a collection, a string or an existential's box a
// new buffer, by copy-on-write or as its first. The operation must release no instance.
func (m *machine) write(v *value, t *ir.Type, operation func()) {
	before := m.byID[v.target()]
	if before != nil && object.Inspect(before.id).Strong > 1 {
		m.spendOn((v.array.Len() + 3*v.dict.Len()) * max(weightOf(t), 1))
		m.spend(v.text.Len() / bytesPerWork)
	}
	held := m.holdEvents(operation)
	if v.set = true; v.target() != 0 && m.byID[v.target()] == nil {
		r := &record{kind: bufferKinds[t.Kind], typ: t, copiedFrom: before}
		if t.Kind == ir.Existential {
			r.kind, r.typ = trace.ExistentialBox, v.holds
		}
		m.register(v, r)
	}
	m.because("by the copy", nil)
	m.replay(held)
}

// weightOf returns how many values each element of a collection has.
func weightOf(t *ir.Type) int {
	if t.Elem == nil {
		return 0
	}
	return max(t.Elem.Weight, 1)
}

// Deinit runs an instance's deinits, if it was fully initialized. The runtime then releases
// its fields, unless Swift's way with them needs more than that.
func (c *cells) Deinit() {
	r := c.record
	m := r.m
	if m.stopped || r.kind != trace.Instance {
		return
	}
	m.descend()
	why, complete := m.why, r.isInitialized()
	for t := r.typ; t != nil && complete; t = t.Super {
		if t.Deinit != nil {
			m.invoke(&frame{fn: t.Deinit, result: new(value)}, nil, borrowed(&r.alias), nil)
		}
	}
	m.why = why
	if complete && slices.ContainsFunc(r.vars, isLink) || object.Inspect(r.id).Strong > 1 {
		m.releaseFields(r)
	}
	if count := object.Inspect(r.id).Strong; count > 1 {
		m.trap(m.pos, "%s is deallocated with non-zero retain count %d: its deinit let a strong reference to self outlive it", r, count)
	}
	m.nesting--
}

func (r *record) isInitialized() bool {
	for i, v := range r.vars {
		if !r.fields[i].set && v.Lazy == nil {
			return false
		}
	}
	return r.rooted
}

// isLink reports whether a property is a strong, optional reference to its own class.
func isLink(v *ir.Var) bool {
	return v.Ref == "" && (v.Lazy == nil && v.Type.Kind == ir.Optional && v.Type.Elem == v.Owner || v.Lazy != nil && v.Type == v.Owner)
}

// releaseFields releases an instance's fields, base class first. If a class has exactly
// one link, that goes after its other fields, and by a loop, so that no list is too long.
func (m *machine) releaseFields(r *record) {
	why := m.why
	for _, class := range slices.Backward(r.typ.Ancestry()) {
		own := slices.DeleteFunc(slices.Clone(class.Parts), func(v *ir.Var) bool { return v.Owner != class })
		link := slices.IndexFunc(own, isLink)
		if link >= 0 && slices.ContainsFunc(own[link+1:], isLink) {
			link = -1
		}
		for i, v := range own {
			if i != link {
				destroy(&r.fields[v.Index])
			}
		}
		if link >= 0 {
			m.releaseList(&r.fields[own[link].Index], own[link])
		}
	}
	m.why = why
}

func (m *machine) releaseList(first *value, link *ir.Var) {
	mark := len(m.stack)
	t := &ir.Type{Kind: ir.Optional, Name: link.Owner.Name + "?", Elem: link.Owner}
	next := m.temporary(t)
	m.put(next.value, operand{first, true})
	for !next.isNil() && next.parts[0].strong.IsUnique() {
		inner := len(m.stack)
		m.because("by the loop that releases the list through %s", link)
		m.replace(next.value, t, borrowed(&recordOf(&next.parts[0]).fields[link.Index]))
		m.unwind(inner)
	}
	m.unwind(mark)
}

// list joins names as a sentence does, and leaves out all but the first few.
func list[T any](items []T) string {
	const most = 4
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, fmt.Sprint(item))
	}
	if len(items) > most {
		names = append(names, fmt.Sprintf("%d more", len(items)-most))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

// agree returns the form of a word for n things.
func agree(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
