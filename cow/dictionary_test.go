package cow_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

func TestDictionariesBehaveAsMaps(t *testing.T) {
	t.Run("int", func(t *testing.T) { eachSeed(t, plainElement.dictionaries) })
	t.Run("handle", func(t *testing.T) { eachSeed(t, handleElement.dictionaries) })
	t.Run("String", func(t *testing.T) { eachSeed(t, stringElement.dictionaries) })
}

func (e element[E]) dictionaries(t *testing.T, r *rand.Rand) {
	var dictionaries [3]cow.Dictionary[string, E]
	defer refs.Destroy(&dictionaries)
	models := [3]map[string]int{{}, {}, {}}
	keys := 2 + r.IntN(40)
	for step := range steps {
		k, other, n, key := r.IntN(3), r.IntN(3), r.IntN(30), strconv.Itoa(r.IntN(keys))
		d, m := &dictionaries[k], models[k]
		old, present := m[key]
		op := r.IntN(16)
		switch op {
		case 0, 1:
			d.Set(dictionaries[other].Copy())
			models[k] = maps.Clone(models[other])
		case 2:
			require.Equal(t, present, d.Delete(key))
			delete(m, key)
		case 3, 4:
			value, ok := d.Remove(key)
			require.Equal(t, []any{old, present}, []any{e.take(value), ok})
			delete(m, key)
		case 5:
			value, ok := d.Load(key)
			require.Equal(t, []any{old, present, present}, []any{e.take(value), ok, d.Contains(key)})
		case 6:
			d.Update(key, func(value *E) {
				require.Equal(t, old, e.number(*value))
				refs.Assign(value, e.make(n))
			})
			m[key] = n
		case 7:
			d.Reserve(n)
			require.GreaterOrEqual(t, d.Cap(), n)
		case 8:
			if n < 3 {
				capacity := d.Cap()
				d.Reset()
				clear(m)
				require.Equal(t, capacity, d.Cap())
			} else if n < 5 {
				d.Set(cow.NewDictionary(map[string]E{key: e.make(n), "": e.make(1)}))
				models[k] = map[string]int{key: n, "": 1}
			}
		default:
			d.Store(key, e.make(n))
			m[key] = n
		}
		for k, want := range models {
			got := map[string]int{}
			for key, value := range dictionaries[k].All() {
				if found, ok := dictionaries[k].Get(key); ok && e.number(found) == e.number(value) {
					got[key] = e.number(value)
				}
			}
			if !maps.Equal(got, want) || dictionaries[k].Len() != len(want) {
				t.Fatalf("step %d, operation %d: dictionary %d is %v, want %v", step, op, k, got, want)
			}
		}
	}
}

// Long runs of full buckets, and runs that wrap around, need a large table at its limit.
func TestAFullDictionaryKeepsEveryKeyThroughRemovals(t *testing.T) {
	const n = 3 << 12
	var d cow.Dictionary[int, int]
	defer d.Release()
	for i := range n {
		d.Store(i, -i)
	}
	require.Equal(t, n, d.Cap())
	require.Equal(t, -5, slices.Collect(d.Values())[slices.Index(slices.Collect(d.Keys()), 5)])
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(n) {
		if value, ok := d.Remove(i); !ok || value != -i || d.Contains(i) {
			t.Fatalf("removing %d gave %d, %v", i, value, ok)
		}
	}
	require.Zero(t, d.Len())
}

func TestSetsBehaveAsBitMasks(t *testing.T) {
	eachSeed(t, func(t *testing.T, r *rand.Rand) {
		var sets [3]cow.Set[uint]
		defer refs.Destroy(&sets)
		var masks [3]uint64
		for step := range steps {
			k, other, n := r.IntN(3), r.IntN(3), r.UintN(20)
			s, m := &sets[k], &masks[k]
			op := r.IntN(14)
			switch op {
			case 0:
				s.Set(sets[other].Copy())
				*m = masks[other]
			case 1:
				s.Set(s.Union(sets[other]))
				*m |= masks[other]
			case 2:
				s.Set(s.Intersection(sets[other]))
				*m &= masks[other]
			case 3:
				s.Set(s.Difference(sets[other]))
				*m &^= masks[other]
			case 4:
				s.Set(cow.NewSet(n, n+1, n))
				*m = 3 << n
			case 5:
				s.Reset()
				*m = 0
			case 6, 7:
				require.Equal(t, *m>>n&1 == 1, s.Delete(n))
				*m &^= 1 << n
			default:
				require.Equal(t, *m>>n&1 == 0, s.Insert(n))
				*m |= 1 << n
			}
			require.Equal(t, *m&^masks[other] == 0, s.IsSubset(sets[other]))
			require.Equal(t, *m == masks[other], s.Equal(sets[other]))
			for k, want := range masks {
				var got uint64
				for member := range sets[k].All() {
					got += 1 << member
				}
				require.Equal(t, want, got, "step %d, operation %d: set %d", step, op, k)
			}
		}
	})
}
