package memgraph

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/swiftarc/swiftarc/internal/printable"
)

// shownItems is how much of a long list a report's text shows. The data holds the rest.
const shownItems = 5

// A printer builds a report. Names come from the program that was captured,
// so everything passes through printable.String on its way in.
type printer struct {
	strings.Builder
	wholeStacks bool
}

func (p *printer) line(depth int, format string, args ...any) {
	p.WriteString(strings.Repeat("  ", depth))
	p.WriteString(printable.String(fmt.Sprintf(format, args...)))
	p.WriteByte('\n')
}

func (p *printer) blank() { p.WriteByte('\n') }

// table prints rows with every column but the last aligned to the right.
func (p *printer) table(rows [][]string) {
	w := tabwriter.NewWriter(p, 0, 0, 0, ' ', tabwriter.AlignRight)
	for _, row := range rows {
		for i, cell := range row {
			if i > 0 {
				fmt.Fprint(w, "\t  ")
			}
			fmt.Fprint(w, printable.String(cell))
		}
		fmt.Fprintln(w)
	}
	w.Flush()
}

// printSome prints the first few items, and how many it left out.
func printSome[T any](p *printer, depth int, items []T, noun string, show func(T)) {
	for _, item := range first(items, shownItems) {
		show(item)
	}
	if len(items) > shownItems {
		p.line(depth, "and %s", counted(len(items)-shownItems, "more "+noun))
	}
}

// String returns "file:line (function)".
func (f Frame) String() string {
	return fmt.Sprintf("%s:%d (%s)", f.File, f.Line, f.Function[strings.LastIndexByte(f.Function, '/')+1:])
}

// number returns n with its thousands set apart.
func number(n int) string {
	s := strconv.Itoa(n)
	for at := len(s) - 3; at > 0 && s[at-1] != '-'; at -= 3 {
		s = s[:at] + "," + s[at:]
	}
	return s
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// times returns a suffix for something that occurs n times.
func times(n int) string {
	if n == 1 {
		return ""
	}
	return " (×" + number(n) + ")"
}

func size(bytes int64) string {
	if -1024 < bytes && bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	v, units := float64(bytes)/1024, "KMGTPE"
	for ; v >= 1024 || v <= -1024; v /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", v, units[0])
}
