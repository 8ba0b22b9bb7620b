package declared

import (
	"cmp"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/layout"
)

const (
	wordSize   = 8
	headerSize = 2 * wordSize
	actorSize  = 14 * wordSize // with the header

	maxRuns = 1000 // in one picture; a last run stands for the rest
)

// A picture is runs in order of offset, with no gaps.
type picture struct {
	p    *program
	runs []bytemap.Run
	end  int
}

func (p *program) drawInstance(t *typ, f *form) *bytemap.Instance {
	l, pic := p.measure(f), &picture{p: p}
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
		pic.runs = append(pic.runs, bytemap.Run{Offset: pic.end, Size: offset - pic.end, Role: bytemap.Padding, Name: "padding"})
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
		if path == "" {
			typeName = ""
		}
		payload := []bytemap.Run{{Size: area, Role: bytemap.Data, Name: cmp.Or(path, "payload"), Type: typeName}}
		shared := func(layout.CaseByte, bytemap.Run) string { return qualified(path, "payload and tag") }
		for _, r := range overlay(payload, pic.p.spareTag(f), shared) {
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
