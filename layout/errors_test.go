package layout_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

func holding(t layout.Type) *layout.Struct { return layout.NewStruct("S").Field("x", t) }

func nest(times int, t layout.Type, wrap func(layout.Type) layout.Type) layout.Type {
	for range times {
		t = wrap(t)
	}
	return t
}

func pair(t layout.Type) layout.Type { return layout.Tuple(t, t) }

func TestErrorsNameThePath(t *testing.T) {
	node := layout.NewStruct("Node")
	node.Field("next", layout.Optional(node))
	expr := layout.NewEnum("Expr")
	expr.Case("sum", layout.Int, layout.NewStruct("Operand").Field("value", expr))
	huge := layout.Repeat(1<<62, layout.UInt8)
	largest := layout.Repeat(math.MaxInt-15, layout.UInt8)
	class := layout.NewClass("C")
	var unset *layout.Struct

	for _, tc := range []struct {
		name string
		typ  layout.Type
		kind error
		path string
	}{
		{"struct in its own Optional", node, layout.ErrRecursive, "Node.next.some"},
		{"enum in itself through a struct", expr, layout.ErrRecursive, "Expr.sum.1.value"},
		{"bad array element", holding(layout.Array(node)), layout.ErrRecursive, "S.x[].next.some"},
		{"bad indirect payload", layout.NewEnum("E").IndirectCase("a", node), layout.ErrRecursive, "E.a.next.some"},
		{"bad inherited field", layout.NewClass("B").Field("n", node).Subclass("D"), layout.ErrRecursive, "D.super.n.next.some"},

		{"two huge fields", holding(huge).Field("y", huge), layout.ErrOverflow, "S.y"},
		{"too many elements", holding(layout.Repeat(1<<60, layout.Int)), layout.ErrOverflow, "S.x"},
		{"no room for a tag", holding(layout.Optional(largest)), layout.ErrOverflow, "S.x"},
		{"no room for a header", layout.NewClass("C").Field("x", largest), layout.ErrOverflow, "C.x"},
		{"doubling", holding(nest(62, layout.Int, pair)), layout.ErrOverflow, "S.x.0.0.1"},

		{"nil", nil, layout.ErrInvalid, "nil"},
		{"unset variable", holding(layout.Optional(unset)), layout.ErrInvalid, "S.x.some"},
		{"field twice", holding(layout.Int).Field("x", layout.Int), layout.ErrInvalid, "S.x"},
		{"case twice", layout.NewEnum("E").Case("a").Case("a"), layout.ErrInvalid, "E.a"},
		{"weak value type", holding(layout.Weak(layout.Int)), layout.ErrInvalid, "S.x"},
		{"unowned opaque existential", holding(layout.Unowned(layout.Any)), layout.ErrInvalid, "S.x"},
		{"weak payload", layout.NewEnum("E").Case("a", layout.Weak(class)), layout.ErrInvalid, "E.a"},
		{"weak element", holding(layout.Array(layout.Weak(class))), layout.ErrInvalid, "S.x[]"},
		{"negative cases", layout.NewEnum("E").EmptyCases(3).EmptyCases(-1), layout.ErrInvalid, "E"},
		{"too many cases", layout.NewEnum("E").Case("a").EmptyCases(math.MaxInt), layout.ErrInvalid, "E"},
		{"negative elements", holding(layout.Repeat(-1, layout.Int)), layout.ErrInvalid, "S.x"},
		{"five lanes", holding(layout.SIMD(5, layout.Float)), layout.ErrInvalid, "S.x"},
		{"vector of strings", holding(layout.SIMD(4, layout.String)), layout.ErrInvalid, "S.x"},
		{"actor as superclass", layout.NewActor("A").Subclass("B"), layout.ErrInvalid, "B"},

		{"huge payload among several", layout.NewEnum("E").Case("a", huge).Case("b", layout.Int), layout.ErrLimit, "E"},
		{"too deep", nest(1001, layout.Int, func(t layout.Type) layout.Type { return holding(t) }), layout.ErrLimit, "S" + strings.Repeat(".x", 1000)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := layout.Of(tc.typ)
			require.ErrorIs(t, err, tc.kind)
			var e *layout.Error
			require.ErrorAs(t, err, &e)
			assert.Equal(t, tc.path, e.Path)
			assert.ErrorContains(t, err, tc.path+": ")
		})
	}

	_, err := layout.InstanceOf(nil)
	assert.ErrorIs(t, err, layout.ErrInvalid)
}

func TestTypesMayReachThemselvesThroughReferences(t *testing.T) {
	tree, owner, list := layout.NewStruct("Tree"), layout.NewClass("Owner"), layout.NewEnum("List")
	tree.Field("children", layout.Array(tree)).Field("owner", layout.Weak(owner)).Field("list", list)
	owner.Field("tree", tree).Field("next", layout.Optional(owner.Subclass("Heir")))
	list.Case("end").IndirectCase("link", tree, list)

	assert.Equal(t, 24, mustOf(t, tree).Size)
	object, err := layout.InstanceOf(owner)
	require.NoError(t, err)
	assert.Equal(t, 48, object.Size)
}

func TestHugeTypesAreMeasuredAndDrawnWithoutExpanding(t *testing.T) {
	doubled := mustOf(t, nest(58, layout.Optional(layout.Int), pair))
	assert.Equal(t, 1<<62-7, doubled.Size)
	assert.Equal(t, 7<<58-7, doubled.Padding)
	assert.True(t, strings.HasSuffix(doubled.Diagram(), "(cut short)\n"))

	repeated := mustOf(t, layout.Repeat(1<<58, layout.Optional(layout.Int)))
	assert.Equal(t, doubled.Size, repeated.Size)
	assert.Equal(t, doubled.Padding, repeated.Padding)
	assert.True(t, strings.HasSuffix(repeated.Diagram(), "(cut short)\n"))
}
