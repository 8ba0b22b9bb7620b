package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const stepsPerProgram = 120

// The names of each kind of place. There are few, so that steps collide.
var (
	variables = map[byte][]string{
		's': {"s0", "s1", "s2", "s3"}, 'w': {"w0", "w1"}, 'u': {"u0", "u1"}, 't': {"t0"}, 'l': {"l0"}, 'c': {"c0"},
	}
	fields = map[byte][]string{
		's': {"s0", "s1", "s0", "s1", "s2"}, 'w': {"w0", "w0", "w1"}, 'u': {"u0", "u0", "u1"}, 'l': {"l0"}, 'c': {"c0"},
	}
)

// A generator writes steps without knowing what the places hold, so it has no model
// of the runtime that could share a mistake with it.
type generator struct {
	*rand.Rand
	inDeinit bool
}

// generate returns the program for a seed. It ends by clearing every variable.
func generate(seed uint64) program {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	p := program{title: fmt.Sprintf("program %d", seed)}
	for _, name := range variables['s'] {
		p.steps = append(p.steps, g.newStep(name))
	}
	for range stepsPerProgram {
		p.steps = append(p.steps, g.step())
	}
	var all []string
	for _, kind := range []byte("swutlc") {
		all = slices.Concat(all, variables[kind])
	}
	for _, i := range g.Perm(len(all)) {
		p.steps = append(p.steps, "clear "+all[i])
	}
	return p
}

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

// kind picks one of the letters. Repeating a letter makes it likelier.
func (g generator) kind(letters string) byte { return letters[g.IntN(len(letters))] }

func (g generator) place(kind byte) string {
	switch {
	case fields[kind] == nil || g.IntN(2) == 0:
		return g.oneOf(variables[kind]...)
	case g.inDeinit && g.IntN(3) > 0:
		return "self." + g.oneOf(fields[kind]...)
	}
	return g.oneOf(variables['s']...) + "." + g.oneOf(fields[kind]...)
}

func (g generator) step() string {
	if g.inDeinit && g.IntN(2) == 0 {
		return g.stepWithSelf()
	}
	switch n := g.IntN(100); {
	case n < 14:
		return g.newStep(g.oneOf(variables['s']...))
	case n < 24:
		return g.newStep(g.place(g.kind("sssssllwut")))
	case n < 54:
		return g.setStep(g.place(g.kind("sswwwuuutlc")), g.oneOf(variables['s']...))
	case n < 72:
		return g.setStep(g.place(g.kind("sssswu")), g.place(g.kind("sswwwuuutlcc")))
	case n < 82:
		kind := g.kind("swwuuc")
		return "copy " + g.place(kind) + " " + g.place(kind)
	case n < 88:
		kind := g.kind("swwulc")
		return "move " + g.place(kind) + " " + g.place(kind)
	case n < 89:
		return "move " + g.place('s') + " " + g.place('t')
	case n < 97:
		return "clear " + g.place(g.kind("sswwuutlc"))
	}
	return "unique " + g.place('s')
}

// stepWithSelf never lets a strong reference to self escape, which Swift cannot survive.
func (g generator) stepWithSelf() string {
	switch kind := g.kind("hwuuc<<"); kind {
	case 'h':
		return "hold"
	case '<': // the objects that a field refers to are often going too
		return "set " + g.place('s') + " self." + g.oneOf("u0", "u0", "w0", "c0")
	case 'c':
		return "set " + g.place(kind) + " self " + g.oneOf("weak", "unowned")
	default:
		return "set " + g.place(kind) + " self"
	}
}

func (g generator) setStep(to, from string) string {
	if kindOf(to) == 'c' {
		from += " " + g.oneOf("strong", "weak", "unowned")
	}
	return "set " + to + " " + from
}

func (g generator) newStep(to string) string {
	parts := []string{"new " + to + " " + g.oneOf("Node", "Sub")}
	if !g.inDeinit {
		for range max(0, g.IntN(6)-2) {
			parts = append(parts, generator{g.Rand, true}.step())
		}
	}
	return strings.Join(parts, "; ")
}

func kindOf(place string) byte { return place[strings.LastIndex(place, ".")+1] }
