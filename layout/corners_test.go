package layout_test

import (
	"maps"
	"slices"
	"testing"
)

// TestCornersMatchLiveSwift measures what random types rarely reach. It is
// slow, so it runs only to record testdata/corners.jsonl.
func TestCornersMatchLiveSwift(t *testing.T) {
	if *record == "" {
		t.Skip("runs only with -record")
	}
	checkLive(t, "corner", slices.Concat(leafCorners(), caseCountCorners()))
}

func enumOf(empty int, payloads ...*node) *node {
	n := &node{Kind: "enum", EmptyCases: empty}
	for _, p := range payloads {
		n.Payloads = append(n.Payloads, payload{Type: p})
	}
	return n
}

func structOf(fields ...*node) *node { return &node{Kind: "struct", Fields: fields} }

func optionalOf(n *node) *node { return &node{Kind: "optional", Wrapped: n} }

// leafCorners shows each leaf's extra inhabitants and, by covering one more of
// its words each time, which words have spare bits.
func leafCorners() []*node {
	ref := &node{Kind: "ref", Ownership: "strong"}
	bound := func(protocols int) *node { return &node{Kind: "existential", ClassBound: true, Protocols: protocols} }
	leaves := []*node{
		{Kind: "string"}, {Kind: "closure"}, {Kind: "error"}, {Kind: "set"}, {Kind: "existential"},
		{Kind: "array", Element: ref}, {Kind: "dictionary", Element: ref},
		{Kind: "metatype"}, {Kind: "metatype", Protocols: 2},
	}
	for _, name := range slices.Sorted(maps.Keys(scalars)) {
		leaves = append(leaves, scalar(name))
	}
	for _, target := range []*node{ref, bound(0), bound(1), bound(2)} {
		leaves = append(leaves, target, optionalOf(target), &node{Kind: "ref", Ownership: "weak", Target: optionalOf(target)})
		for _, ownership := range []string{"unowned", "unowned_unsafe"} {
			leaves = append(leaves,
				&node{Kind: "ref", Ownership: ownership, Target: target},
				&node{Kind: "ref", Ownership: ownership, Target: optionalOf(target)})
		}
	}

	var nodes []*node
	for _, leaf := range leaves {
		s := structOf(leaf)
		nodes = append(nodes, s, enumOf(0, s, s))
		if leaf.Kind != "scalar" {
			for words := 1; words <= 2; words++ {
				nodes = append(nodes, enumOf(0, s, &node{Kind: "repeat", Count: words, Element: scalar("Int")}))
			}
		}
	}
	return nodes
}

// caseCountCorners crosses the counts at which a tag or its bytes must grow.
func caseCountCorners() []*node {
	empty, flag, octet := structOf(), scalar("Bool"), scalar("UInt8")
	hidden := &node{Kind: "struct", NonFrozen: true}
	never := enumOf(0)
	nodes := []*node{
		enumOf(4095, &node{Kind: "ref", Ownership: "strong"}), enumOf(4097, &node{Kind: "ref", Ownership: "strong"}),
		enumOf(1, structOf(never, octet), octet), enumOf(0, &node{Kind: "tuple", Elements: []*node{never, octet}}, flag),
		enumOf(0, slices.Repeat([]*node{flag}, 129)...), enumOf(1, slices.Repeat([]*node{octet}, 256)...),
	}
	for _, cases := range []int{0, 1, 2, 253, 254, 255, 256, 257, 510, 511} {
		for _, payloads := range [][]*node{{}, {empty, never}, {flag}, {flag, flag}, {flag, octet}, {hidden}, {hidden, hidden}} {
			nodes = append(nodes, enumOf(cases, payloads...))
		}
		nodes = append(nodes, optionalOf(enumOf(cases, octet)))
		generic := &node{Kind: "enum", EmptyCases: cases, Payloads: []payload{{Type: empty, Generic: true}}}
		// In a struct, the compiler lays out the generic enum. Alone, the runtime
		// does, and at 256 tags the two disagree.
		nodes = append(nodes, structOf(generic), enumOf(0, generic, generic))
	}
	return nodes
}
