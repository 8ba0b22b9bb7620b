package declared

import (
	"fmt"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/bytemap"
	"github.com/swiftarc/swiftarc/layout"
)

// caseBytes is [layout.Layout.CaseBytes], which may read through the whole payload.
func (p *program) caseBytes(l layout.Layout, name string) []layout.CaseByte {
	p.spend(8 + min(l.Size, 1<<16)>>6)
	return l.CaseBytes(name)
}

// firstPayload returns the first case that stores something, or no case.
func (p *program) firstPayload(f *form) enumCase {
	for _, c := range f.cases {
		if c.payload != nil && p.measure(c.payload).Size > 0 {
			return c
		}
	}
	return enumCase{}
}

// spareTag returns the bytes of an enum's payload that also hold its tag.
func (p *program) spareTag(f *form) []layout.CaseByte {
	l := p.measure(f)
	if l.Tag.SpareBits == 0 {
		return nil
	}
	p.spend(len(f.cases) / 64)
	all := p.caseBytes(l, p.firstPayload(f).name)
	return all[:len(all)-l.Tag.Bytes]
}

// drawPayload draws what a case stores.
func (p *program) drawPayload(c enumCase) *picture {
	pic := &picture{p: p}
	switch {
	case c.payload == nil:
	case len(c.payload.fields) == 1 && c.payload.fields[0].name == "0":
		pic.value(0, "", c.payload.fields[0].typeName, c.payload.fields[0].form)
	default:
		pic.value(0, "", "", c.payload)
	}
	return pic
}

// drawCase draws the enum f while it holds case c.
func (p *program) drawCase(f *form, c enumCase) bytemap.Case {
	l, pic := p.measure(f), p.drawPayload(c)
	area, marks, spare := l.Size-l.Tag.Bytes, p.caseBytes(l, c.name), p.spareTag(f)
	inPayload := marks[:len(marks)-l.Tag.Bytes]
	isInhabitant := l.Tag.ExtraInhabitants > 0 && len(inPayload) > 0 &&
		!slices.ContainsFunc(marks[len(inPayload):], func(b layout.CaseByte) bool { return b.Value != 0 })

	var host []bytemap.Run
	if isInhabitant {
		p.spend(len(f.cases) / 64)
		host = p.drawPayload(p.firstPayload(f)).upTo(area)
	}
	runs := overlay(pic.upTo(l.Size), marks, func(b layout.CaseByte, under bytemap.Run) string {
		switch {
		case b.Offset >= area:
			return "tag"
		case isInhabitant:
			r := host[slices.IndexFunc(host, func(r bytemap.Run) bool { return b.Offset < r.Offset+r.Size })]
			return "extra inhabitant in " + r.Name
		case under.Role != bytemap.Padding:
			return "tag, in spare bits of " + under.Name
		}
		switch i := slices.IndexFunc(spare, func(s layout.CaseByte) bool { return s.Offset == b.Offset }); {
		case i < 0:
			return "case number"
		case spare[i].Mask != b.Mask:
			return "tag and case number"
		}
		return "tag"
	})

	out := bytemap.Case{Name: c.title, Runs: runs}
	switch {
	case isInhabitant:
		out.Note = "It is a bit pattern that no payload has."
	case l.Tag.ExtraInhabitants > 0 && len(marks) == 0:
		out.Note = "It needs no tag: any valid payload is this case."
	}
	return out
}

// nilNote says where an optional, which has layout l, keeps nil.
func nilNote(none []bytemap.Run, l layout.Layout) string {
	if l.Tag.Bytes > 0 {
		return "No bit pattern is left over, so nil adds a tag byte."
	}
	at := none[slices.IndexFunc(none, func(r bytemap.Run) bool { return r.Role == bytemap.Tag })].Offset
	return fmt.Sprintf("It takes no more room: it is a bit pattern at offset %d that no value has.", at)
}

// overlay cuts marked bytes out of runs, as runs of their own.
func overlay(runs []bytemap.Run, marks []layout.CaseByte, name func(layout.CaseByte, bytemap.Run) string) []bytemap.Run {
	out := []bytemap.Run{}
	for _, r := range runs {
		for ; len(marks) > 0 && marks[0].Offset < r.Offset+r.Size; marks = marks[1:] {
			b := marks[0]
			tag := bytemap.Run{Offset: b.Offset, Size: 1, Role: bytemap.Tag, Name: name(b, r), Bits: []string{bitsOf(b)}}
			if before := r; b.Offset > r.Offset {
				before.Size = b.Offset - r.Offset
				out, r.Type = append(out, before), ""
			} else if r.Size == 1 {
				tag.Type = r.Type
			}
			if last := len(out) - 1; last >= 0 && out[last].Bits != nil && out[last].Name == tag.Name {
				out[last].Size, out[last].Bits = out[last].Size+1, append(out[last].Bits, tag.Bits...)
			} else {
				out = append(out, tag)
			}
			r.Offset, r.Size = b.Offset+1, r.Offset+r.Size-b.Offset-1
		}
		if r.Size > 0 {
			out = append(out, r)
		}
	}
	return out
}

func bitsOf(b layout.CaseByte) string {
	bits := []byte(fmt.Sprintf("%08b", b.Value))
	for i := range bits {
		if b.Mask&(0x80>>i) == 0 {
			bits[i] = 'x'
		}
	}
	return string(bits)
}
