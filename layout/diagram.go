package layout

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// A mark is how one byte is drawn.
type mark byte

const (
	markData    mark = '#'
	markHeader  mark = 'H'
	markTag     mark = 'T'
	markShared  mark = 't' // a payload byte that also holds tag bits
	markPadding mark = '.'
	markTail    mark = '~'
)

const (
	maxRuns     = 1000 // runs drawn before a diagram is cut short
	maxRunWords = 6    // words of one run drawn before its middle is left out
)

// A run is neighbouring bytes with one meaning.
type run struct {
	offset, size int
	mark         mark
	label        string
}

// Diagram draws the bytes as text, eight to a row, with nested structs and
// tuples opened up:
//
//	#  data                  .  padding between fields
//	H  object header         ~  tail padding, which a following field may use
//	T  enum tag              t  payload byte that also holds tag bits
//
// It leaves out the middle of a long field, and everything after the first
// thousand fields and gaps.
func (l Layout) Diagram() string {
	if l.shape == nil {
		return ""
	}
	var d diagram
	d.add(0, "", l.Type, l.shape)
	if !l.object {
		d.run(l.shape.size, l.shape.stride()-l.shape.size, markTail, "tail padding")
	}

	var out strings.Builder
	out.WriteString(l.String() + "\n")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, r := range d.runs {
		r.draw(table)
	}
	table.Flush() // a strings.Builder takes every write
	if d.full() {
		out.WriteString("  (cut short)\n")
	}
	return trimLines(out.String())
}

// String is a one-line summary, such as "Int?: size 9, stride 16, alignment 8".
func (l Layout) String() string {
	text := fmt.Sprintf("%s: size %d, stride %d, alignment %d", spell(l.Type), l.Size, l.Stride, l.Alignment)
	if l.object {
		text = fmt.Sprintf("%s instance: size %d, alignment %d", spell(l.Type), l.Size, l.Alignment)
	}
	if l.shape != nil && !l.Fixed {
		text += " (known at run time)"
	}
	return text
}

type diagram struct{ runs []run }

func (d *diagram) full() bool { return len(d.runs) >= maxRuns }

func (d *diagram) run(offset, size int, m mark, label string) {
	if size > 0 && !d.full() {
		d.runs = append(d.runs, run{offset, size, m, label})
	}
}

// add draws a value of type t, which path leads to, at offset.
func (d *diagram) add(offset int, path string, t Type, s *shape) {
	label := spell(t)
	if path != "" {
		label = path + ": " + label
	}
	switch {
	case s.size == 0 || d.full():
	case s.record != nil:
		d.addRecord(offset, path, s.record)
	case s.repeated != nil && s.padding > 0:
		d.addRepetition(offset, path, s.repeated)
	case s.cases != nil:
		d.addEnum(offset, label, s)
	default:
		d.run(offset, s.size, markData, label)
	}
}

func (d *diagram) addRecord(offset int, path string, r *record) {
	if r.base.record != nil {
		d.addRecord(offset, path, r.base.record)
	} else if r.base.size > 0 {
		d.run(0, wordSize, markHeader, "metadata pointer")
		d.run(wordSize, wordSize, markHeader, "reference counts")
		d.run(headerSize, r.base.size-headerSize, markHeader, "actor's job queue")
	}
	end := r.base.size
	for _, s := range r.slots {
		d.run(offset+end, s.offset-end, markPadding, "padding")
		d.add(offset+s.offset, join(path, printable(s.name)), s.typ, s.shape)
		end = s.offset + s.shape.size
	}
}

func (d *diagram) addRepetition(offset int, path string, r *repetition) {
	size, stride := r.shape.size, r.shape.stride()
	for i := 0; i < r.count && !d.full(); i++ {
		if i > 0 {
			d.run(offset+(i-1)*stride+size, stride-size, markPadding, "padding")
		}
		d.add(offset+i*stride, join(path, strconv.Itoa(i)), r.element, r.shape)
	}
}

func (d *diagram) addEnum(offset int, label string, s *shape) {
	payload, start := s.size-s.cases.Bytes, 0
	for i, bits := range s.cases.mask {
		if bits != 0 {
			d.run(offset+start, i-start, markData, label)
			d.run(offset+i, 1, markShared, fmt.Sprintf("%s (tag in bits %#02x)", label, bits))
			start = i + 1
		}
	}
	d.run(offset+start, payload-start, markData, label)
	d.run(offset+payload, s.cases.Bytes, markTag, label+" (tag)")
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

// draw writes a row for each word that r touches, with each byte in its column.
func (r run) draw(table *tabwriter.Writer) {
	end := r.offset + r.size
	first, last := r.offset/wordSize, (end-1)/wordSize
	label := r.label
	for word := first; word <= last; word++ {
		if word == first+1 && last-first >= maxRunWords {
			fmt.Fprintf(table, "\t  |   ::   |  %d more bytes\n", (last-word)*wordSize)
			word = last
		}
		from, to := max(r.offset, word*wordSize), min(end, (word+1)*wordSize)
		picture := slices.Repeat([]byte{' '}, wordSize)
		for at := from; at < to; at++ {
			picture[at%wordSize] = byte(r.mark)
		}
		fmt.Fprintf(table, "%d\t  |%s|  %s\n", from, picture, label)
		label = ""
	}
}

func trimLines(text string) string { return strings.ReplaceAll(text, "|  \n", "|\n") }
