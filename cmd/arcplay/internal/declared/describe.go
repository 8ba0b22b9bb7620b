package declared

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
)

const (
	maxCases = 1000 // drawn of one enum

	// A smaller order of fields is sought for this many types, of up to this many fields.
	maxSearches, maxSearchFields = 100, 32
)

// describe lays out t, which is declared on a line, and draws it.
func (p *program) describe(t *typ, name string, line int) bytemap.Type {
	value := p.formOf(t)
	whole := value
	if t.isClass() && (!t.decl.library || t.decl.is("NSObject")) {
		whole = p.instanceForm(t)
	}
	if whole.open != nil {
		panic(&Error{Pos: p.at, needsArguments: true, Message: fmt.Sprintf(
			"the layout of %s depends on %s; name it with arguments, as in %s", t.name, whole.open.name, example(t))})
	}

	l := p.measure(value)
	out := bytemap.Type{
		Name: name, Size: l.Size, Stride: l.Stride, Alignment: l.Alignment, Kind: kindName(t), Line: line,
		ExtraInhabitants: l.ExtraInhabitants, Inline: l.Inline, POD: l.POD, BitwiseTakable: l.BitwiseTakable,
		Padding: p.measure(whole).Padding,
	}
	pic := &picture{p: p}
	typeName := t.name
	if len(value.words) > 1 {
		typeName = "" // it would read as the type of the first word
	}
	pic.value(0, "", typeName, value)
	if out.Runs = pic.upTo(l.Size); l.Stride > l.Size {
		out.Runs = append(out.Runs, bytemap.Run{Offset: l.Size, Size: l.Stride - l.Size, Role: bytemap.Tail, Name: "tail padding"})
	}
	if whole.object != nil {
		out.Instance = p.drawInstance(t, whole)
	}
	if !whole.opaque {
		for i, f := range p.measure(whole).Fields {
			p.spend(4)
			out.Fields = append(out.Fields, bytemap.Field{Name: whole.fields[i].name, Type: whole.fields[i].typeName, Offset: f.Offset, Size: f.Size})
		}
		for _, c := range value.cases[:min(len(value.cases), maxCases)] {
			out.Cases = append(out.Cases, p.drawCase(value, c))
		}
	}
	optional := p.formOf(p.builtIn("Optional", t))
	none := p.drawCase(optional, optional.cases[0])
	out.Nil = &bytemap.Nil{Size: p.measure(optional).Size, Runs: none.Runs, Note: nilNote(none.Runs, p.measure(optional))}
	out.Notes = p.notes(t, name, whole)
	return out
}

// example spells t with Int for each of its parameters.
func example(t *typ) string {
	if t.kind != nominal {
		return "Name<Int>"
	}
	name := clip(t.decl.name)
	if t.outer.name != "" {
		name = example(t.outer) + "." + name
	}
	if len(t.args) > 0 {
		name += "<" + strings.Repeat("Int, ", len(t.args)-1) + "Int>"
	}
	return clip(name)
}

func kindName(t *typ) string {
	if t.kind == nominal {
		return t.decl.kind
	}
	return [...]string{tuple: "tuple", function: "function", existential: "existential", metatype: "metatype", parameter: "class"}[t.kind]
}

func (p *program) notes(t *typ, name string, f *form) (all []string) {
	if t.name != name && t.name != "any "+name {
		all = append(all, fmt.Sprintf("%s is %s.", name, t.name))
	}
	if t.kind == nominal && t.decl.conditional > 0 {
		all = append(all, fmt.Sprintf("The #if on line %d is read as on x86-64 Linux, with no -D flags.", t.decl.conditional))
	}
	if len(f.cases) > maxCases {
		all = append(all, fmt.Sprintf("Only the first %d of its %d cases are drawn.", maxCases, len(f.cases)))
	}
	if t.kind == existential && len(f.words) > 3 && f.words[0].role == bytemap.Data {
		all = append(all, "The buffer holds a value of up to 24 bytes. One that is larger, is aligned to 16 or has a weak "+
			"reference goes in a box on the heap, and word 0 refers to the box.")
	}
	if order := p.smallerOrder(t, f); order != "" {
		all = append(all, order)
	}
	return all
}

// smallerOrder returns a sentence on the best order of f's fields, if they are not in it.
func (p *program) smallerOrder(t *typ, f *form) string {
	l := p.measure(f)
	if len(f.fields) < 2 || len(f.fields) > maxSearchFields || l.Padding == 0 || p.searches == maxSearches ||
		t.kind != nominal || t.decl.library || t.isClass() && p.superclass(t) != nil && !p.superclass(t).decl.library {
		return ""
	}
	p.searches++
	best, err := l.Reordered()
	if err != nil || best.Size == l.Size {
		return "" // with no proof of a better order there is no advice
	}
	var names []string
	for _, moved := range best.Fields {
		i, _ := strconv.Atoi(moved.Name) // package layout knows the fields by number
		names = append(names, f.fields[i].name)
	}
	text := fmt.Sprintf("In the order %s its size would be %d", strings.Join(names, ", "), best.Size)
	if f.object == nil {
		text += fmt.Sprintf(", and its stride %d", best.Stride)
	}
	return text + "."
}
