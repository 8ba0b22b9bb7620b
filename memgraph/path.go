package memgraph

import (
	"regexp"
	"strings"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Reference is a handle stored in an object's field.
type Reference struct {
	From  lifecycle.ID      `json:"from"`
	Field string            `json:"field"`
	Kind  lifecycle.RefKind `json:"kind"`
	To    lifecycle.ID      `json:"to"`
}

// A Path is a chain of strong references.
type Path struct {
	// Text reads like "Parent.child -> Child.onTap -> captured Parent". Repeats
	// are counted, and the middle of a path that is still long is left out.
	Text   string      `json:"text"`
	Length int         `json:"length"` // references in the whole path
	Steps  []Reference `json:"steps"`  // the first 100 of them
}

const (
	maxSteps = 100
	pathEnd  = 8 // segments that Text keeps at each end of a long path
)

func (g *graph) reference(e int32) Reference {
	edge := g.Edges[e]
	return Reference{g.Objects[edge.From].ID, g.Fields[edge.Field], edge.Kind, g.Objects[edge.To].ID}
}

// path describes edges, each of which starts where the one before it ends. It
// returns nil if there are none.
func (g *graph) path(edges []int32) *Path {
	if len(edges) == 0 {
		return nil
	}
	p := &Path{Length: len(edges)}
	for _, e := range first(edges, maxSteps) {
		p.Steps = append(p.Steps, g.reference(e))
	}
	var text pathText
	captured := false // whether a closure holds the current object
	for at := 0; at < len(edges); {
		from := g.Edges[edges[at]].From
		s := segment{captured: captured, name: g.shortName(from)}
		if g.role(from) != heapdump.Closure {
			s.field = g.Fields[g.Edges[edges[at]].Field]
		}
		captured = g.role(from) == heapdump.Closure
		// Storage and closures further on read as part of this segment.
		for at++; at < len(edges) && !captured && len(s.field) < maxFieldText; at++ {
			next := g.Edges[edges[at]]
			role := g.role(next.From)
			if role == heapdump.Plain {
				break
			}
			if captured = role == heapdump.Closure; !captured {
				s.field = joinField(s.field, g.Fields[next.Field])
			}
		}
		text.add(s)
	}
	p.Text = text.finish(segment{captured: captured, name: g.shortName(g.Edges[edges[len(edges)-1]].To)})
	return p
}

// maxFieldText ends a segment that reads through box after box.
const maxFieldText = 200

// A segment is the text between two arrows.
type segment struct {
	captured    bool
	name, field string
}

func (s segment) String() string {
	if s.captured {
		return "captured " + joinField(s.name, s.field)
	}
	return joinField(s.name, s.field)
}

// pathText keeps the first and last runs of equal segments.
type pathText struct {
	runs    []run
	skipped int // segments dropped after the first pathEnd runs
}

type run struct {
	segment
	count int
}

func (t *pathText) add(s segment) {
	if last := len(t.runs) - 1; last >= 0 && t.runs[last].segment == s {
		t.runs[last].count++
		return
	}
	if len(t.runs) == 2*pathEnd {
		t.skipped += t.runs[pathEnd].count
		t.runs = append(t.runs[:pathEnd], t.runs[pathEnd+1:]...)
	}
	t.runs = append(t.runs, run{s, 1})
}

func (t *pathText) finish(last segment) string {
	var parts []string
	for i, r := range t.runs {
		if i == pathEnd && t.skipped > 0 {
			parts = append(parts, "… "+number(t.skipped)+" more …")
		}
		parts = append(parts, r.String()+times(r.count))
	}
	return strings.Join(append(parts, last.String()), " -> ")
}

func joinField(base, field string) string {
	if base == "" || field == "" || field[0] == '[' {
		return base + field
	}
	return base + "." + field
}

var (
	packagePrefix = regexp.MustCompile(`[\pL\pN_][\pL\pN_./~%-]*\.`)
	sliceIndex    = regexp.MustCompile(`\[\d+\]`)
)

func withoutPackages(name string) string { return packagePrefix.ReplaceAllString(clipped(name), "") }
func withoutIndexes(field string) string { return sliceIndex.ReplaceAllString(clipped(field), "[…]") }

// clipped bounds a name from a file, since an answer may repeat it for each reference.
func clipped(name string) string {
	const longest = 1000
	if len(name) > longest {
		return strings.ToValidUTF8(name[:longest], "") + "…"
	}
	return name
}

// shortName returns the name of object i's type without its packages.
func (g *graph) shortName(i int32) string {
	t := g.types[i]
	if g.typeNames[t] == "" {
		g.typeNames[t] = withoutPackages(g.Types[t].Name)
	}
	return g.typeNames[t]
}

// shape returns edge e's field without its indexes, so that the elements of a
// slice group together.
func (g *graph) shape(e int32) string {
	f := g.Edges[e].Field
	if g.shapes[f] == "" {
		g.shapes[f] = withoutIndexes(g.Fields[f])
	}
	return g.shapes[f]
}

// A place is where in a type a reference is stored.
type place struct {
	captured   bool
	name       string // the type
	field, sub string // sub is the path within storage that field holds
}

// place returns where edge e is stored, reading back through storage and
// closures to the field that holds them.
func (g *graph) place(e int32) place {
	from := g.Edges[e].From
	role := g.role(from)
	p := place{captured: role == heapdump.Closure, name: g.shortName(from)}
	if !p.captured {
		p.sub = g.shape(e)
	}
	if role == heapdump.Plain {
		return p
	}
	// Storage that is shared has several holders; the first stands for all.
	for _, holder := range first(g.in.Of(from), shownItems) {
		if owner := g.Edges[holder].From; g.holds(holder) && g.role(owner) == heapdump.Plain {
			p.name, p.field = g.shortName(owner), g.shape(holder)
			break
		}
	}
	return p
}

func (p place) String() string {
	text := joinField(joinField(p.name, p.field), p.sub)
	if p.captured {
		return "a capture of " + text
	}
	return text
}
