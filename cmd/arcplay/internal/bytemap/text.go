package bytemap

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/internal/printable"
)

const (
	wordSize    = 8
	maxRunWords = 6 // words of one run drawn before its middle is left out
)

// Key explains the marks of [Type.Diagram].
const Key = "## data   -> reference   HH metadata and counts   TT tag   .. padding   ~~ tail padding\n" +
	"A byte with a fixed value is in hexadecimal. If only some bits are fixed it is tt, and they follow."

var marks = map[Role]string{Data: "##", Reference: "->", Header: "HH", Tag: "TT", Padding: "..", Tail: "~~"}

// Diagram draws the type for a terminal, eight bytes to a row. Names come last on
// their lines, so that the columns line up however wide their characters are.
func (t Type) Diagram() string {
	widest := t.Stride + 1 // an optional may add a byte
	if t.Instance != nil {
		widest = max(widest, t.Instance.Size)
	}
	d := diagram{width: len(strconv.Itoa(widest)) + 4}
	d.line("%s %s: size %d, stride %d, alignment %d", t.Kind, t.Name, t.Size, t.Stride, t.Alignment)
	d.runs(t.Runs)
	if t.Instance != nil {
		d.line("  instance: size %d, alignment %d", t.Instance.Size, t.Instance.Alignment)
		d.runs(t.Instance.Runs)
	}
	for _, c := range t.Cases {
		if len(c.Runs) == 1 && c.Runs[0].Name == "tag" { // it needs no heading
			d.runs([]Run{{Size: t.Size, Role: Tag, Name: "case " + c.Name, Bits: c.Runs[0].Bits}})
			continue
		}
		d.heading("case "+c.Name, c.Note)
		d.runs(c.Runs)
	}
	if t.Nil != nil {
		d.heading(fmt.Sprintf("nil, in an optional of size %d", t.Nil.Size), t.Nil.Note)
		d.runs(t.Nil.Runs)
	}
	if t.Kind != "existential" && t.Inline {
		d.line("  An existential holds it inline.")
	} else if t.Kind != "existential" {
		d.line("  An existential holds it in a box on the heap.")
	}
	for _, note := range t.Notes {
		d.line("  %s", note)
	}
	return d.String()
}

type diagram struct {
	strings.Builder
	width int // of the offsets
}

func (d *diagram) line(format string, args ...any) {
	d.WriteString(printable.String(strings.TrimRight(fmt.Sprintf(format, args...), " ")) + "\n")
}

func (d *diagram) heading(title, note string) {
	if note != "" {
		title += ". " + note
	}
	d.line("  %s", title)
}

func (d *diagram) runs(runs []Run) {
	for _, r := range runs {
		label := r.Name
		if r.Type != "" {
			label += ": " + r.Type
		}
		if strings.Contains(strings.Join(r.Bits, ""), "x") {
			label += " [" + strings.Join(r.Bits, " ") + "]"
		}
		end := r.Offset + r.Size
		first, last := r.Offset/wordSize, (end-1)/wordSize
		for word := first; word <= last; word++ {
			if word == first+1 && last-first >= maxRunWords {
				d.line("%*s  |%11s::%10s|  %d more bytes", d.width, "", "", "", (last-word)*wordSize)
				word = last
			}
			cells := make([]string, wordSize)
			for i := range cells {
				cells[i] = r.cell(word*wordSize + i)
			}
			d.line("%*d  |%s|  %s", d.width, max(r.Offset, word*wordSize), strings.Join(cells, " "), label)
			label = ""
		}
	}
}

// cell returns the two characters that r puts at an offset.
func (r Run) cell(offset int) string {
	i := offset - r.Offset
	if i < 0 || i >= r.Size {
		return "  "
	} else if r.Bits == nil {
		return marks[r.Role]
	}
	value, err := strconv.ParseUint(r.Bits[i], 2, 8)
	if err != nil {
		return "tt"
	}
	return fmt.Sprintf("%02x", value)
}
