package layout_test

import (
	"maps"
	"math/rand/v2"
	"slices"
)

// A generator makes random types, leaning towards the corners of the rules:
// small payloads, empty ones, and case counts on either side of a boundary.
type generator struct {
	*rand.Rand
	evolution bool // make some types non-frozen
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g generator) nonFrozen() bool { return g.evolution && g.chance(35) }

func (g generator) top() *node {
	depth := 1 + g.IntN(4)
	switch {
	case g.chance(12):
		return g.class(min(depth, 2), g.nonFrozen())
	case g.chance(2):
		return &node{Kind: "actor", Fields: g.fields(1), NonFrozen: g.nonFrozen()}
	case g.chance(45):
		return g.enum(depth)
	}
	return g.value(depth)
}

func (g generator) value(depth int) *node {
	if depth == 0 {
		return g.leaf()
	}
	switch n := g.IntN(100); {
	case n < 20:
		return g.leaf()
	case n < 42:
		return &node{Kind: "struct", Fields: g.fields(depth - 1), NonFrozen: g.nonFrozen()}
	case n < 54:
		tuple := &node{Kind: "tuple"}
		for range 2 + g.IntN(2) {
			tuple.Elements = append(tuple.Elements, g.value(depth-1))
		}
		return tuple
	case n < 56:
		return &node{Kind: "repeat", Count: g.IntN(5), Element: g.value(depth - 1)}
	case n < 70:
		return &node{Kind: "optional", Wrapped: g.value(depth - 1)}
	}
	return g.enum(depth)
}

func scalar(name string) *node { return &node{Kind: "scalar", Name: name} }

func (g generator) leaf() *node {
	switch n := g.IntN(100); {
	case n < 35:
		return scalar(pick(g, "Bool", "Bool", "Bool", "Int8", "UInt8", "Int16", "Int32", "Int64"))
	case n < 47:
		return scalar(pick(g, slices.Sorted(maps.Keys(scalars))...))
	case n < 57:
		return &node{Kind: pick(g, "struct", "struct", "enum"), NonFrozen: g.nonFrozen()}
	case n < 59:
		return &node{Kind: "tuple"}
	case n < 68:
		return &node{Kind: "enum", EmptyCases: g.emptyCases(), NonFrozen: g.nonFrozen()}
	case n < 78:
		return &node{Kind: "ref", Ownership: "strong"}
	case n < 85:
		return &node{Kind: "existential", Protocols: g.IntN(4), ClassBound: g.chance(65)}
	case n < 88:
		return &node{Kind: "metatype", Protocols: g.IntN(3)}
	case n < 90:
		return &node{Kind: "simd", Count: pick(g, 2, 3, 4, 8, 16), Element: scalar(pick(g, "Int8", "Int16", "Float", "Double"))}
	case n < 94:
		return &node{Kind: pick(g, "array", "dictionary"), Element: scalar("Int")}
	}
	return &node{Kind: pick(g, "string", "closure", "error", "set")}
}

func (g generator) fields(depth int) []*node {
	fields := make([]*node, g.IntN(5))
	for i := range fields {
		if g.chance(12) {
			fields[i] = g.reference()
		} else {
			fields[i] = g.value(depth)
		}
	}
	return fields
}

func (g generator) reference() *node {
	n := &node{Kind: "ref", Ownership: pick(g, "weak", "unowned", "unowned", "unowned_unsafe", "unowned_unsafe")}
	n.Target = &node{Kind: "ref", Ownership: "strong"}
	if g.chance(50) {
		n.Target = &node{Kind: "existential", ClassBound: true, Protocols: g.IntN(3)}
	}
	if n.Ownership == "weak" || g.chance(40) {
		n.Target = &node{Kind: "optional", Wrapped: n.Target}
	}
	return n
}

// class keeps a library's class from inheriting from its client's.
func (g generator) class(depth int, nonFrozen bool) *node {
	n := &node{Kind: "class", Fields: g.fields(depth), NonFrozen: nonFrozen}
	if g.chance(60) {
		n.Super = g.class(depth, nonFrozen || g.nonFrozen())
	}
	return n
}

func (g generator) emptyCases() int {
	switch n := g.IntN(100); {
	case n < 78:
		return g.IntN(5)
	case n < 90:
		return pick(g, 7, 8, 9, 16, 17, 31, 33, 63, 64, 65, 127, 128, 129)
	}
	return pick(g, 250, 252, 253, 254, 255, 256, 257, 300, 511, 513)
}

func (g generator) enum(depth int) *node {
	n := &node{Kind: "enum", EmptyCases: g.emptyCases(), NonFrozen: g.nonFrozen()}
	generic := g.chance(12)
	for range pick(g, 1, 1, 2, 2, 2, 2, 3, 3, 4, 5) {
		p := payload{Type: g.value(depth - 1), Indirect: g.chance(8)}
		p.Generic = generic && !p.Indirect && g.chance(60)
		if p.Indirect && !generic && g.chance(50) {
			p.Type = &node{Kind: "tuple", Elements: []*node{p.Type, {Kind: "self"}}}
		}
		n.Payloads = append(n.Payloads, p)
	}
	return n
}
