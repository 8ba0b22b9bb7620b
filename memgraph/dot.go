package memgraph

import (
	"fmt"
	"strings"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/lifecycle"
)

var dotLineStyles = map[lifecycle.RefKind]string{
	lifecycle.Strong:        "style=solid",
	lifecycle.Weak:          "style=dashed, arrowhead=empty",
	lifecycle.Unowned:       "style=dotted, arrowhead=odiamond",
	lifecycle.UnownedUnsafe: "style=dotted, arrowhead=tee",
}

// String returns the subgraph in Graphviz's DOT language. Weak references are
// dashed and unowned ones dotted; cycles are red, leaked objects pink, zombies
// purple, and objects held strongly from outside have a double border.
func (g *Subgraph) String() string {
	var b strings.Builder
	b.WriteString("digraph memgraph {\n\trankdir=LR;\n\tnode [shape=box, style=filled, fillcolor=white];\n")
	if g.Omitted > 0 {
		fmt.Fprintf(&b, "\tlabel=%s;\n", dotString(counted(g.Omitted, "more object")+" not shown"))
	}
	for _, n := range g.Nodes {
		lines := []string{n.Label, n.Object.ID.String() + " " + n.Object.State.String()}
		if omitted := n.OmittedIn + n.OmittedOut; omitted > 0 {
			lines = append(lines, counted(omitted, "reference")+" not shown")
		}
		fmt.Fprintf(&b, "\t%s [label=%s%s];\n", dotString(n.Object.ID.String()), dotString(lines...), n.dotStyle())
	}
	for _, l := range g.Links {
		style := dotLineStyles[l.Kind]
		if l.InCycle {
			style += ", color=red"
		}
		fmt.Fprintf(&b, "\t%s -> %s [label=%s, %s];\n", dotString(l.From.String()), dotString(l.To.String()), dotString(l.Field+times(l.Count)), style)
	}
	b.WriteString("}\n")
	return b.String()
}

func (n *Node) dotStyle() (style string) {
	switch {
	case n.Leaked:
		style = ", fillcolor=mistyrose"
	case n.Object.State == lifecycle.Deinited:
		style = ", fillcolor=thistle"
	case n.Object.State >= lifecycle.Freed:
		style = ", style=dashed"
	}
	if n.InCycle {
		style += ", color=red"
	}
	if n.Outside.Strong > 0 {
		style += ", peripheries=2"
	}
	return style
}

// Graphviz expands backslash escapes and HTML entities in a quoted label.
var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)

func dotString(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = dotEscaper.Replace(printable.String(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
