package cow_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

// An element is a way to keep a number in an E.
type element[E any] struct {
	make   func(int) E
	number func(E) int
}

func (e element[E]) numbers(elems []E) []int {
	numbers := []int{}
	for _, elem := range elems {
		numbers = append(numbers, e.number(elem))
	}
	return numbers
}

// take returns the number in an element, which it consumes.
func (e element[E]) take(elem E) int {
	defer refs.Destroy(&elem)
	return e.number(elem)
}

var (
	plainElement  = element[int]{func(n int) int { return n }, func(n int) int { return n }}
	handleElement = element[handle]{newProbe, numberOf}
	// Numbers on both sides of 15 give both forms of String.
	stringElement = element[cow.String]{
		func(n int) cow.String { return cow.NewString(slices.Repeat([]byte{0xff}, n)) },
		cow.String.Len,
	}
	// A Go slice inside an element has to be cloned with it.
	sliceElement = element[[]handle]{
		func(n int) []handle { return []handle{newProbe(n)} },
		func(s []handle) int { return numberOf(s[0]) },
	}
)

func TestArraysBehaveAsSlices(t *testing.T) {
	t.Run("int", func(t *testing.T) { eachSeed(t, plainElement.arrays) })
	t.Run("handle", func(t *testing.T) { eachSeed(t, handleElement.arrays) })
	t.Run("String", func(t *testing.T) { eachSeed(t, stringElement.arrays) })
	t.Run("slice of handles", func(t *testing.T) { eachSeed(t, sliceElement.arrays) })
}

// arrays changes three arrays that often share buffers, and three slices that never do.
func (e element[E]) arrays(t *testing.T, r *rand.Rand) {
	var arrays [3]cow.Array[E]
	defer refs.Destroy(&arrays)
	var models [3][]int
	for step := range steps {
		k, other, n := r.IntN(3), r.IntN(3), r.IntN(30)
		a, m := &arrays[k], models[k]
		lo, hi := span(r, 0, len(m))
		i, j := r.IntN(max(len(m), 1)), r.IntN(max(len(m), 1))
		op := r.IntN(21)
		if op > 14 && len(m) == 0 || len(m) > 60 {
			op = 0
		}
		switch op {
		case 0:
			a.Set(cow.NewArray(e.make(n), e.make(n+1)))
			m = []int{n, n + 1}
		case 1, 2, 3:
			a.Set(arrays[other].Copy())
			m = slices.Clone(models[other])
		case 4, 5:
			a.Append(e.make(n))
			m = append(m, n)
		case 6:
			a.Insert(lo, e.make(n))
			m = slices.Insert(m, lo, n)
		case 7:
			a.AppendSlice(arrays[other].View())
			m = append(m, models[other]...)
		case 8:
			from, to := span(r, 0, len(models[other]))
			a.Replace(lo, hi, arrays[other].View()[from:to])
			m = slices.Concat(m[:lo], models[other][from:to], m[hi:])
		case 9:
			a.RemoveRange(lo, hi)
			m = slices.Delete(m, lo, hi)
		case 10:
			a.RemoveFunc(func(x E) bool { return e.number(x)%3 == n%3 })
			m = slices.DeleteFunc(m, func(x int) bool { return x%3 == n%3 })
		case 11:
			a.SortFunc(func(x, y E) int { return cmp.Compare(e.number(x)/4, e.number(y)/4) })
			slices.SortStableFunc(m, func(x, y int) int { return cmp.Compare(x/4, y/4) })
		case 12:
			a.Reserve(n)
			require.GreaterOrEqual(t, a.Cap(), n)
		case 13:
			a.Update(slices.Reverse)
			slices.Reverse(m)
		case 14:
			if m = nil; n%2 == 0 {
				a.Reset()
			} else {
				a.Release()
			}
		case 15:
			a.Store(i, e.make(n))
			m[i] = n
		case 16:
			refs.Assign(a.Mutable(i), e.make(n))
			m[i] = n
		case 17:
			a.Swap(i, j)
			m[i], m[j] = m[j], m[i]
		case 18:
			require.Equal(t, m[i], e.take(a.Remove(i)))
			m = slices.Delete(m, i, i+1)
		case 19:
			require.Equal(t, m[len(m)-1], e.take(a.RemoveLast()))
			m = m[:len(m)-1]
		case 20:
			require.Equal(t, m[i], e.take(a.Load(i)))
			require.Equal(t, m[j], e.number(a.Get(j)))
		}
		models[k] = m
		for k := range arrays {
			got := e.numbers(slices.Collect(arrays[k].Values()))
			if !slices.Equal(models[k], got) || arrays[k].Len() != len(got) {
				t.Fatalf("step %d, operation %d: array %d is %v, want %v", step, op, k, got, models[k])
			}
		}
	}
}

func TestArraySlicesBehaveAsSlices(t *testing.T) {
	t.Run("int", func(t *testing.T) { eachSeed(t, plainElement.arraySlices) })
	t.Run("handle", func(t *testing.T) { eachSeed(t, handleElement.arraySlices) })
}

func (e element[E]) arraySlices(t *testing.T, r *rand.Rand) {
	type model struct {
		start int
		elems []int
	}
	var parent cow.Array[E]
	defer parent.Release()
	for n := range 10 {
		parent.Append(e.make(n))
	}
	original := e.numbers(parent.View())
	var parts [3]cow.ArraySlice[E]
	defer refs.Destroy(&parts)
	var models [3]model
	for step := range steps {
		k, other, n := r.IntN(3), r.IntN(3), r.IntN(30)
		s, m := &parts[k], &models[k]
		op := r.IntN(10)
		if op > 5 && len(m.elems) == 0 {
			op = 3
		}
		i := r.IntN(max(len(m.elems), 1))
		switch op {
		case 0:
			lo, hi := span(r, 0, parent.Len())
			s.Set(parent.Slice(lo, hi))
			*m = model{lo, slices.Clone(original[lo:hi])}
		case 1:
			from := models[other]
			lo, hi := span(r, 0, len(from.elems))
			s.Set(parts[other].Slice(from.start+lo, from.start+hi))
			*m = model{from.start + lo, slices.Clone(from.elems[lo:hi])}
		case 2:
			s.Set(parts[other].Copy())
			*m = model{models[other].start, slices.Clone(models[other].elems)}
		case 3, 4:
			s.Append(e.make(n))
			m.elems = append(m.elems, n)
		case 5:
			a := s.Clone()
			require.True(t, slices.Equal(m.elems, e.numbers(a.View())))
			a.Append(e.make(n))
			a.Release()
		case 6:
			s.Store(m.start+i, e.make(n))
			m.elems[i] = n
		case 7:
			refs.Assign(s.Mutable(m.start+i), e.make(n))
			m.elems[i] = n
		case 8:
			require.Equal(t, m.elems[0], e.take(s.RemoveFirst()))
			*m = model{m.start + 1, m.elems[1:]}
		case 9:
			require.Equal(t, m.elems[len(m.elems)-1], e.take(s.RemoveLast()))
			m.elems = m.elems[:len(m.elems)-1]
		}
		for k, want := range models {
			got := model{start: parts[k].Start()}
			for i, elem := range parts[k].All() {
				require.Equal(t, e.number(elem), e.number(parts[k].Get(i)))
				got.elems = append(got.elems, e.number(elem))
			}
			if got.start != want.start || !slices.Equal(got.elems, want.elems) || parts[k].End() != want.start+len(want.elems) {
				t.Fatalf("step %d, operation %d: slice %d is %v, want %v", step, op, k, got, want)
			}
		}
	}
	require.Equal(t, original, e.numbers(parent.View()))
}

func TestAQueueShedsWhatItHasRemoved(t *testing.T) {
	noLeaks(t)
	var gone journal
	var queue cow.ArraySlice[handle]
	defer queue.Release()
	for n := range 1000 {
		if queue.Append(gone.probe(n)); queue.Len() > 4 {
			require.Equal(t, n-4, handleElement.take(queue.RemoveFirst()))
		}
		require.LessOrEqual(t, n+1-len(gone), 8, "elements that are still alive")
	}
}

func TestLoopsGiveIndicesAndStopEarly(t *testing.T) {
	noLeaks(t)
	a := cow.NewArray("a", "b", "c", "d")
	defer a.Release()
	s := a.Slice(1, 4)
	firstTwo := func(loop func(func(int, string) bool)) (seen []any) {
		for i, e := range loop {
			if seen = append(seen, i, e); len(seen) == 4 {
				break
			}
		}
		return seen
	}
	require.Equal(t, []any{0, "a", 1, "b"}, firstTwo(a.All()))
	require.Equal(t, []any{3, "d", 2, "c"}, firstTwo(a.Backward()))
	require.Equal(t, []any{1, "b", 2, "c"}, firstTwo(s.All()))
	require.Equal(t, []any{3, "d", 2, "c"}, firstTwo(s.Backward()))
	s.Release()
	require.True(t, a.IsUnique())
}

func TestElementsOfNoSize(t *testing.T) {
	noLeaks(t)
	var a cow.Array[struct{}]
	defer a.Release()
	for range 5 {
		a.Append(struct{}{})
	}
	b := a.Copy()
	defer b.Release()
	b.RemoveRange(1, 3)
	require.Equal(t, []int{5, 3}, []int{a.Len(), b.Len()})
}
