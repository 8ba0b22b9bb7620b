package declared

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/layout"
)

const (
	wordSize   = 8
	headerSize = 2 * wordSize
	actorSize  = 14 * wordSize // with the header

	maxRuns  = 1000 // in one picture; a last run stands for the rest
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
	pic := p.draw(t.name, value)
	out.Runs = append(pic.upTo(l.Size), bytemap.Run{Offset: l.Size, Size: l.Stride - l.Size, Role: bytemap.Tail, Name: "tail padding"})
	if l.Stride == l.Size {
		out.Runs = out.Runs[:len(out.Runs)-1]
	}
	if whole.object != nil {
		out.Instance = p.drawInstance(t, whole)
	}
	if !whole.opaque {
		for i, f := range p.measure(whole).Fields[:min(len(whole.fields), len(p.measure(whole).Fields))] {
			p.spend(4)
			out.Fields = append(out.Fields, bytemap.Field{Name: whole.fields[i].name, Type: whole.fields[i].typeName, Offset: f.Offset, Size: f.Size})
		}
		for _, c := range value.cases[:min(len(value.cases), maxCases)] {
			out.Cases = append(out.Cases, p.drawCase(value, c))
		}
	}
	optional := p.formOf(p.builtIn("Optional", t))
	none := p.drawCase(optional, optional.cases[0])
	out.Nil = &bytemap.Nil{Size: p.measure(optional).Size, Runs: none.Runs, Note: nilNote(t, none.Runs, p.measure(optional))}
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
	if t.name != name {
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
		t.kind == nominal && t.decl.library || t.isClass() && p.superclass(t) != nil && !p.superclass(t).decl.library {
		return ""
	}
	p.searches++
	best, err := l.Reordered()
	if err != nil || best.Size == l.Size || t.kind == tuple {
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

// A picture is runs in order of offset, with no gaps.
type picture struct {
	p    *program
	runs []bytemap.Run
	end  int
	gap  string // what the bytes between runs are called
}

func (p *program) draw(typeName string, f *form) *picture {
	pic := &picture{p: p, runs: []bytemap.Run{}, gap: "padding"}
	pic.value(0, "", typeName, f)
	return pic
}

func (p *program) drawInstance(t *typ, f *form) *bytemap.Instance {
	l, pic := p.measure(f), &picture{p: p, gap: "padding"}
	pic.add(0, wordSize, bytemap.Header, "metadata pointer", "")
	pic.add(wordSize, wordSize, bytemap.Header, "reference counts", "")
	if t.decl.kind == "actor" {
		pic.add(headerSize, actorSize-headerSize, bytemap.Header, "actor's job queue", "")
	}
	pic.fields(0, "", f)
	return &bytemap.Instance{Size: l.Size, Alignment: l.Alignment, Runs: pic.upTo(l.Size)}
}

func (pic *picture) full() bool { return len(pic.runs) >= maxRuns }

func (pic *picture) add(offset, size int, role bytemap.Role, name, typeName string) {
	if size == 0 || pic.full() {
		return
	}
	pic.p.spend(16)
	if offset > pic.end {
		pic.runs = append(pic.runs, bytemap.Run{Offset: pic.end, Size: offset - pic.end, Role: bytemap.Padding, Name: pic.gap})
	}
	pic.runs, pic.end = append(pic.runs, bytemap.Run{Offset: offset, Size: size, Role: role, Name: name, Type: typeName}), offset+size
}

// upTo returns the runs, with one more for any bytes that are left before size.
func (pic *picture) upTo(size int) []bytemap.Run {
	rest := bytemap.Run{Offset: pic.end, Size: size - pic.end, Role: bytemap.Padding, Name: "unused"}
	if rest.Size == 0 {
		return pic.runs
	} else if pic.full() {
		rest.Role, rest.Name = bytemap.Data, "the rest, which is not drawn"
	}
	return append(pic.runs, rest)
}

// value draws a value of form f, which path leads to, at an offset.
func (pic *picture) value(offset int, path, typeName string, f *form) {
	pic.p.spend(1)
	l := pic.p.measure(f)
	switch {
	case l.Size == 0 || pic.full():
	case f.words != nil:
		for i, w := range f.words {
			name := qualified(path, w.name)
			if len(f.words) == 1 {
				name = cmp.Or(path, w.name, "reference")
			}
			if pic.add(offset+i*wordSize, wordSize, w.role, name, typeName); i == 0 {
				typeName = ""
			}
		}
	case f.opaque || f.fields == nil && f.cases == nil:
		pic.add(offset, l.Size, bytemap.Data, cmp.Or(path, "value"), typeName)
	case f.fields != nil:
		pic.fields(offset, path, f)
	default:
		pic.enum(offset, path, typeName, f, l)
	}
}

func (pic *picture) fields(offset int, path string, f *form) {
	placed := pic.p.measure(f).Fields
	for i, part := range f.fields {
		if pic.full() {
			return
		}
		at := offset
		if len(f.fields) > 1 || f.object != nil { // a tuple of one element is that element
			at += placed[i].Offset
		}
		pic.value(at, clip(strings.TrimPrefix(path+"."+part.name, ".")), part.typeName, part.form)
	}
}

// enum draws an enum whatever its case. An optional keeps the names of its value's words.
func (pic *picture) enum(offset int, path, typeName string, f *form, l layout.Layout) {
	area := l.Size - l.Tag.Bytes
	if last := f.cases[len(f.cases)-1]; len(f.cases) == 2 && last.name == "some" && last.payload != nil &&
		len(last.payload.fields) == 1 && len(last.payload.fields[0].words) > 0 && f.cases[0].payload == nil {
		pic.value(offset, path, typeName, last.payload.fields[0].form)
	} else {
		payload := picture{p: pic.p}
		payload.add(0, area, bytemap.Data, cmp.Or(path, "payload"), typeName)
		for _, r := range overlay(payload.runs, pic.p.spareTag(f), func(layout.CaseByte, bytemap.Run) string { return qualified(path, "tag in spare bits") }) {
			pic.add(offset+r.Offset, r.Size, r.Role, r.Name, r.Type)
		}
	}
	if area > 0 {
		typeName = ""
	}
	name := qualified(path, "tag")
	if area == 0 && path != "" {
		name = path
	}
	pic.add(offset+area, l.Tag.Bytes, bytemap.Tag, name, typeName)
}

// qualified names a part of what path leads to.
func qualified(path, part string) string {
	if path == "" {
		return part
	}
	return path + " (" + part + ")"
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
