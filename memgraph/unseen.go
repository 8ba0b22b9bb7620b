package memgraph

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file says what a live or headers-only snapshot could not see.

// A doubt is why a reference that no edge explains may be in a field after all.
type doubt struct {
	unknown bool
	perhaps string // the unread fields that could hold it
}

// doubt returns the doubt about object i's unexplained references of one kind.
func (g *graph) doubt(i int32, kind lifecycle.RefKind) doubt {
	if g.HeadersOnly {
		return doubt{unknown: true}
	}
	perhaps := g.couldHold(heapdump.Reach{Type: g.types[i], Kind: kind})
	return doubt{g.Objects[i].Moved || perhaps != "", perhaps}
}

// couldHold names the unread fields that could hold a sort of reference: first
// those that are declared to, then those that take any type.
func (g *graph) couldHold(reach heapdump.Reach) string {
	if len(g.Unread) == 0 {
		return ""
	}
	if g.unreadBy == nil {
		g.unreadBy, g.perhaps = map[heapdump.Reach][]int{}, map[heapdump.Reach]string{}
		for i, u := range g.Unread {
			for _, r := range u.Reaches {
				g.unreadBy[r] = append(g.unreadBy[r], i)
			}
		}
	}
	names, ok := g.perhaps[reach]
	if !ok {
		typed, untyped := g.unreadBy[reach], g.unreadBy[heapdump.Reach{Type: heapdump.AnyType, Kind: reach.Kind}]
		var some []string
		for _, i := range first(slices.Concat(first(typed, shownItems), first(untyped, shownItems)), shownItems) {
			some = append(some, g.unreadName(g.Unread[i]))
		}
		names = listOf(some, len(typed)+len(untyped))
		g.perhaps[reach] = names
	}
	return names
}

func (d *dump) unreadName(u heapdump.Unread) string {
	return joinField(withoutPackages(d.Types[u.Type].Name), withoutIndexes(u.Field))
}

func listOf(some []string, all int) string {
	if all > len(some) {
		some = append(some, number(all-len(some))+" more")
	}
	return strings.Join(some, ", ")
}

// isKeeperUnknown reports whether live object i is a root only because the capture
// could not tell what holds it.
func (g *graph) isKeeperUnknown(i int32) bool {
	o := &g.Objects[i]
	if !g.HeadersOnly && !g.Live || o.State != lifecycle.Live || o.Immortal || g.keeper[i] != none || g.tokens(i).Strong > 0 {
		return false
	}
	return o.Moved || g.balance(i).Strong > 0 && g.doubt(i, lifecycle.Strong).unknown
}

// whyUnknown completes a sentence about an object whose keeper is unknown.
func (g *graph) whyUnknown(i int32) string {
	switch {
	case g.Objects[i].Moved:
		return "changed during the capture"
	case g.HeadersOnly:
		return "is in a snapshot of headers only"
	}
	return "is held from outside the heap or by a field that was not read (" + g.doubt(i, lifecycle.Strong).perhaps + ")"
}

// unseen returns a sentence for each thing that the capture could not see.
func (d *dump) unseen() (sentences []string) {
	if d.HeadersOnly {
		sentences = append(sentences, "The snapshot holds headers only, so it shows no cycle and no field that holds a reference. "+
			"A live capture (memgraph.Live) shows most of them, and is as safe in a running program.")
	}
	if d.Live && len(d.Unread) > 0 {
		var some []string
		for _, u := range first(largestFirst(slices.Clone(d.Unread), func(u heapdump.Unread) int { return u.Objects }), shownItems) {
			some = append(some, fmt.Sprintf("%s in %s", d.unreadName(u), counted(u.Objects, "object")))
		}
		sentences = append(sentences,
			"A live capture reads no slice or map, nor an existential's inline value, so a cycle through one does not show. Not read: "+listOf(some, len(d.Unread))+".",
			"A full capture reads them, but can crash a running program: take one only while no goroutine uses the objects.")
	}
	moved := 0
	for i := range d.Objects {
		if d.Objects[i].Moved {
			moved++
		}
	}
	if moved > 0 {
		sentences = append(sentences, counted(moved, "object")+" changed during the capture, which makes what holds each unknown.")
	}
	return sentences
}

func (p *printer) unseen(sentences []string) {
	if len(sentences) > 0 {
		p.line(0, "What the snapshot could not see:")
	}
	for _, sentence := range sentences {
		p.line(1, "%s", sentence)
	}
}
