package layout_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/layout"
)

func mustOf(t testing.TB, typ layout.Type) layout.Layout {
	t.Helper()
	l, err := layout.Of(typ)
	require.NoError(t, err)
	return l
}

// awkward returns a type of any alignment with any amount of tail padding.
func awkward(g generator) layout.Type {
	head := pick(g, layout.Tuple(), layout.Int8, layout.Int16, layout.Int32, layout.Int, layout.Int128)
	return layout.Tuple(head, layout.Repeat(g.IntN(16), layout.UInt8))
}

// everyday returns a type that programs really store.
func everyday(g generator) layout.Type {
	t := pick(g, layout.Bool, layout.UInt8, layout.Int16, layout.Int32, layout.Float, layout.Int, layout.Double,
		layout.String, layout.Array(layout.Int), layout.Any, layout.SIMD(4, layout.Float))
	if g.chance(35) {
		return layout.Optional(t)
	}
	return t
}

func structWith(n int, next func() layout.Type) *layout.Struct {
	s := layout.NewStruct("S")
	for i := range n {
		s.Field(fmt.Sprint("f", i), next())
	}
	return s
}

// leastEnd finds the earliest end of every subset of fields, by trying each
// member last. It shares nothing with the package's search.
func leastEnd(offset int, fields []layout.Layout) int {
	ends := slices.Repeat([]int{math.MaxInt}, 1<<len(fields))
	ends[0] = offset
	for set := range ends {
		for i := range fields {
			if f := &fields[i]; set&(1<<i) != 0 {
				start := (ends[set&^(1<<i)] + f.Alignment - 1) / f.Alignment * f.Alignment
				ends[set] = min(ends[set], start+f.Size)
			}
		}
	}
	return ends[len(ends)-1]
}

func fieldNames(l layout.Layout) (names []string) {
	for _, f := range l.Fields {
		names = append(names, f.Name)
	}
	return names
}

func TestReorderedMatchesExhaustiveSearch(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 0))}
	for range 600 {
		// A subclass starts at any offset.
		inherited := g.IntN(16)
		c := layout.NewClass("Base").Field("inherited", layout.Repeat(inherited, layout.UInt8)).Subclass("C")
		var fields []layout.Layout
		for i := range g.IntN(14) {
			typ := pick(g, awkward, everyday)(g)
			c.Field(fmt.Sprint("f", i), typ)
			fields = append(fields, mustOf(t, typ))
		}
		declared, err := layout.InstanceOf(c)
		require.NoError(t, err)
		best, err := declared.Reordered()
		require.NoError(t, err)

		require.Equal(t, leastEnd(16+inherited, fields), best.Size, declared.Diagram())
		require.ElementsMatch(t, fieldNames(declared), fieldNames(best))
		require.Equal(t, "inherited", best.Fields[0].Name)
		if best.Size == declared.Size {
			require.Equal(t, declared.Fields, best.Fields)
		}
		again, err := layout.InstanceOf(best.Type.(*layout.Class))
		require.NoError(t, err)
		require.Equal(t, best.Diagram(), again.Diagram())
	}
}

func TestReorderedTupleNamesTheOldPositions(t *testing.T) {
	best, err := mustOf(t, layout.Tuple(layout.Bool, layout.Int)).Reordered()
	require.NoError(t, err)
	assert.Equal(t, "(Int, Bool): size 9, stride 16, alignment 8", best.String())
	assert.Equal(t, []string{"1", "0"}, fieldNames(best))
}

func TestReorderedStaysNonFrozen(t *testing.T) {
	s := layout.NewStruct("S").NonFrozen().Field("a", layout.Bool).Field("b", layout.String).Field("c", layout.Bool)
	declared := mustOf(t, s)
	best, err := declared.Reordered()
	require.NoError(t, err)
	assert.True(t, declared.GlobalOnHeap)
	assert.False(t, best.GlobalOnHeap)
	assert.False(t, best.Fixed)
}

func TestReorderedLeavesOtherLayoutsAlone(t *testing.T) {
	for _, l := range []layout.Layout{{}, mustOf(t, layout.Optional(layout.Int)), mustOf(t, layout.NewClass("C"))} {
		same, err := l.Reordered()
		require.NoError(t, err)
		assert.Equal(t, l, same)
	}
}

func TestReorderedHandlesLargeEverydayStructs(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(2, 0))}
	for range 10 {
		declared := mustOf(t, structWith(200, func() layout.Type { return everyday(g) }))
		best, err := declared.Reordered()
		require.NoError(t, err)
		assert.Less(t, best.Padding, declared.Padding/3)
		assert.Equal(t, declared.Size-declared.Padding, best.Size-best.Padding)
	}
}

func TestReorderedRefusesRatherThanGuesses(t *testing.T) {
	fields := append(slices.Repeat([]layout.Type{layout.Bool}, 1<<16+1), layout.Int16)
	_, err := mustOf(t, layout.Tuple(fields...)).Reordered()
	assert.ErrorIs(t, err, layout.ErrLimit)
}

func BenchmarkReordered(b *testing.B) {
	for _, n := range []int{10, 50, 200} {
		b.Run(fmt.Sprint(n, "-fields"), func(b *testing.B) {
			g := generator{Rand: rand.New(rand.NewPCG(1, 0))}
			declared := mustOf(b, structWith(n, func() layout.Type { return everyday(g) }))
			for b.Loop() {
				_, err := declared.Reordered()
				require.NoError(b, err)
			}
		})
	}
}
