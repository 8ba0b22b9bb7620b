package interp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/trace"
	"github.com/swiftarc/swiftarc/lifecycle"
)

const maxFindings = 20 // of each kind in a verdict

// An edge is a reference in a variable or an object.
type edge struct {
	from, to *record
	path     string
	cell
}

// edges appends the references in a cell.
func (m *machine) edges(all []edge, from *record, path string, c cell) []edge {
	if path != "" && c.v != nil {
		path += "."
	}
	if c.name != "value" || c.v != nil {
		path += c.name
	}
	if c = c.plain(); c.typ.IsContainer() && !c.at.isNil() {
		c.at, c.typ = &c.at.parts[0], c.at.holds // still the same property
		c = c.plain()
	}
	if m.byID[c.at.target()] != nil {
		return append(all, edge{from, m.byID[c.at.target()], path, c})
	}
	for _, part := range c.parts() {
		all = m.edges(all, from, path, part)
	}
	return all
}

// judge finds the leaked cycles and the zombies of a program that has run to its end.
func (m *machine) judge() {
	var roots []edge
	for _, e := range m.globals {
		roots = m.edges(roots, nil, "", cellOf(e.at, e.v))
	}
	strong, unowned := graph{}, map[*record][]string{}
	file := func(all []edge) {
		for _, e := range all {
			if e.ref() == trace.Strong {
				strong[e.from] = append(strong[e.from], e)
			} else if e.ref() == trace.Unowned && e.from != nil {
				unowned[e.to] = append(unowned[e.to], e.from.String()+"."+e.path)
			} else if e.ref() == trace.Unowned {
				unowned[e.to] = append(unowned[e.to], e.path)
			}
		}
	}
	file(roots)
	for _, r := range m.objects {
		for c := range m.contents(r) {
			file(m.edges(nil, r, "", c))
		}
	}
	seen := map[*record]bool{}
	strong.reach([]*record{nil}, seen)
	cycles := strong.cycles(slices.DeleteFunc(slices.Clone(m.objects), func(r *record) bool { return seen[r] }))
	for _, cycle := range cycles {
		for _, r := range cycle {
			seen[r] = true
		}
	}
	for _, cycle := range cycles[:min(len(cycles), maxFindings)] {
		m.trace.Leaks = append(m.trace.Leaks, strong.leak(cycle, strong.reach(cycle, seen)))
	}
	if more := len(cycles) - maxFindings; more > 0 {
		m.trace.Leaks[maxFindings-1].Text += fmt.Sprintf(" %d more leaked %s not listed.", more, agree(more, "cycle is", "cycles are"))
	}
	zombies := slices.DeleteFunc(slices.Clone(m.objects), func(r *record) bool { return r.state() != lifecycle.Deinited })
	for _, r := range zombies[:min(len(zombies), maxFindings)] {
		m.trace.Zombies = append(m.trace.Zombies, trace.Zombie{
			Object: r.number, Holders: unowned[r],
			Text:   fmt.Sprintf("%s is a zombie: it is deinitialized, but the unowned %s %s still %s its %d bytes.", r, agree(len(unowned[r]), "reference", "references"), list(unowned[r]), agree(len(unowned[r]), "holds", "hold"), m.sizeOf(r)),
			Advice: "A reference that can outlive its object should be weak: that holds only a side table, and reads as nil.",
		})
	}
	if more := len(zombies) - maxFindings; more > 0 {
		m.trace.Zombies[maxFindings-1].Text += fmt.Sprintf(" %d more %s not listed.", more, agree(more, "zombie is", "zombies are"))
	}
}

// judged returns the numbers of the objects that the verdict is about.
func (m *machine) judged() map[int]bool {
	named := map[int]bool{}
	for _, leak := range m.trace.Leaks {
		for _, number := range leak.Objects {
			named[number] = true
		}
	}
	for _, zombie := range m.trace.Zombies {
		named[zombie.Object] = true
	}
	return named
}

// A graph has the strong references out of each object, and under nil those of the globals.
type graph map[*record][]edge

// reach returns what can be reached from some objects and is not yet seen, and marks it.
func (g graph) reach(from []*record, seen map[*record]bool) []*record {
	queue := slices.Clone(from)
	for i := 0; i < len(queue); i++ {
		for _, e := range g[queue[i]] {
			if !seen[e.to] {
				seen[e.to], queue = true, append(queue, e.to)
			}
		}
	}
	return queue[len(from):]
}

// cycles returns the strongly connected components among some objects that have a cycle,
// oldest first. It is Tarjan's algorithm.
func (g graph) cycles(among []*record) (all [][]*record) {
	const unvisited, done = -1, 0
	low := map[*record]int{}
	for _, r := range among {
		low[r] = unvisited
	}
	var stack []*record
	var visit func(*record)
	visit = func(r *record) {
		stack = append(stack, r)
		depth, loops := len(stack), false
		low[r] = depth
		for _, e := range g[r] {
			if low[e.to] == unvisited {
				visit(e.to)
			}
			if low[e.to] != done {
				low[r], loops = min(low[r], low[e.to]), true
			}
		}
		if low[r] < depth {
			return
		}
		members := slices.SortedFunc(slices.Values(stack[depth-1:]), byAge)
		for _, member := range members {
			low[member] = done
		}
		if stack = stack[:depth-1]; loops {
			all = append(all, members)
		}
	}
	for _, r := range among {
		if low[r] == unvisited {
			visit(r)
		}
	}
	slices.SortFunc(all, func(a, b []*record) int { return byAge(a[0], b[0]) })
	return all
}

func byAge(a, b *record) int { return a.number - b.number }

var pointsBack = regexp.MustCompile(`(?i)delegate|parent|owner|prev|source|superview`)

// weakness ranks how well a reference would do as the weak one.
func (e edge) weakness() int {
	switch {
	case e.to.kind != trace.Instance:
		return 0
	case e.v == nil:
		return 1
	case e.from.kind == trace.Closure:
		return 5
	case e.from.kind == trace.VariableBox:
		return 4
	case pointsBack.MatchString(e.v.Name):
		return 3
	}
	return 2
}

func (e edge) link() trace.Link {
	link := trace.Link{From: e.from.number, To: e.to.number, Name: e.path}
	if e.from.kind == trace.Closure {
		link.Line = e.from.line
	} else if e.v != nil {
		link.Line = e.v.Line
	}
	return link
}

func (g graph) leak(cycle, kept []*record) (leak trace.Leak) {
	inside := graph{}
	for _, r := range cycle {
		leak.Objects, inside[r] = append(leak.Objects, r.number), nil
	}
	for _, r := range kept {
		leak.Keeps = append(leak.Keeps, r.number)
	}
	// Of equals, the reference to the oldest object is the likeliest to point back.
	var weakest edge
	for _, r := range cycle {
		for _, e := range g[r] {
			if _, ok := inside[e.to]; !ok {
				continue
			}
			inside[r] = append(inside[r], e)
			if weakest.to == nil || e.weakness() > weakest.weakness() || e.weakness() == weakest.weakness() && e.to.number < weakest.to.number {
				weakest = e
			}
		}
	}
	for _, e := range append(inside.path(weakest.to, weakest.from), weakest) {
		leak.Path = append(leak.Path, e.link())
	}
	leak.Weaken, leak.Advice = weakest.link(), weakest.advice()
	leak.Text = list(cycle) + agree(len(cycle), " holds itself strongly, so it is", " hold each other strongly, so they are") + " never freed"
	if len(kept) > 0 {
		leak.Text += ", and nor " + agree(len(kept), "is ", "are ") + list(kept)
	}
	leak.Text += "."
	for r, all := range inside {
		inside[r] = slices.DeleteFunc(all, func(e edge) bool { return e.v == weakest.v && e.from.typ == weakest.from.typ })
	}
	if inside.cycles(cycle) != nil {
		leak.Advice += " Another cycle among these objects would remain."
	}
	return leak
}

// path returns a shortest way from one object to another that it reaches.
func (g graph) path(from, to *record) (path []edge) {
	via := map[*record]edge{from: {}}
	for queue := []*record{from}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g[queue[0]] {
			if _, ok := via[e.to]; !ok {
				via[e.to], queue = e, append(queue, e.to)
			}
		}
	}
	for ; to != from; to = via[to].from {
		path = append(path, via[to])
	}
	slices.Reverse(path)
	return path
}

func (e edge) advice() string {
	line := e.link().Line
	switch {
	case e.to.kind != trace.Instance:
		return fmt.Sprintf("Only a reference to an instance can be weak, and this cycle has none. Empty %s when it is no longer needed.", quote(e.path))
	case e.v == nil:
		return fmt.Sprintf("%s holds %s strongly. An element or a payload cannot be weak, so store a struct with a ‘weak var’ there.", e.from, e.to)
	case e.from.kind == trace.Closure && e.v.Storage == ir.Local && e.typ.IsReference():
		return fmt.Sprintf("Capture %s weakly in the closure of line %d: { [weak %s] in … }.", quote(e.v.Name), line, e.v.Name)
	case e.from.kind == trace.VariableBox && e.v.Storage == ir.Local && e.typ.IsReference():
		return fmt.Sprintf("A closure captures the variable %s of line %d. Capture its value weakly instead: { [weak %s] in … }.", quote(e.v.Name), line, e.v.Name)
	}
	t := strings.TrimSuffix(e.v.Type.Name, "?")
	if strings.HasPrefix(t, "any ") {
		t = "(" + t + ")"
	}
	advice := fmt.Sprintf("Make %s weak, at line %d: ‘weak var %s: %s?’.", quote(e.v.Name), line, e.v.Name, t)
	if declared := e.v.Type; !declared.IsReference() && (declared.Kind != ir.Optional || !declared.Elem.IsReference()) {
		advice += " Its type must be a class, or a protocol that inherits from AnyObject."
	}
	return advice
}
