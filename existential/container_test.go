package existential_test

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func nameOf(c *anyCounter) string { return c.Get().(named).Name() }

func TestAssigningAnotherType(t *testing.T) {
	for _, s := range samples {
		for _, next := range samples {
			t.Run(s.name+" then "+next.name, func(t *testing.T) {
				bothWays(t, func(t *testing.T) { assignAnotherType(t, s, next) })
			})
		}
	}
}

func assignAnotherType(t *testing.T, s, next sample) {
	first, firstDeinits := newLeaf()
	second, secondDeinits := newLeaf()
	a := s.make(1, first)
	b := a.Copy()
	b.Set(next.make(20, second))
	a.Mutable().Add(2)

	for range 2 {
		assert.Equal(t, []any{s.name, "existential_test." + s.name, s.inline, 3},
			[]any{nameOf(&a), a.Type().String(), a.IsInline(), a.Get().Count()})
		assert.Equal(t, []any{next.name, "existential_test." + next.name, next.inline, 20},
			[]any{nameOf(&b), b.Type().String(), b.IsInline(), b.Get().Count()})
		a.Set(a.Copy())
		b.Set(b.Take())
	}

	a.Release()
	b.Release()
	for _, id := range []lifecycle.ID{first.ID(), second.ID()} {
		info := object.Inspect(id)
		assert.Equal(t, [3]int{1, 1, 1}, [3]int{info.Strong, info.Unowned, info.Weak})
	}
	first.Release()
	second.Release()
	assert.Equal(t, [2]int{1, 1}, [2]int{*firstDeinits, *secondDeinits})
}

// Each variable must behave as a plain name and count would, whatever is done to the others.
func TestRandomOperationsKeepValueSemantics(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		type model struct {
			name  string
			count int
		}
		random := rand.New(rand.NewPCG(1, 2))
		l, _ := newLeaf()
		defer l.Release()
		var vars [6]anyCounter
		var want [6]model
		defer refs.Destroy(&vars)
		for step := range 5000 {
			i, j := random.IntN(len(vars)), random.IntN(len(vars))
			switch random.IntN(8) {
			case 0:
				s := samples[random.IntN(len(samples))]
				vars[i].Set(s.make(step, l))
				want[i] = model{s.name, step}
			case 1:
				vars[i].Set(vars[j].Copy())
				want[i] = want[j]
			case 2:
				refs.Assign(&vars[i], refs.Copy(&vars[j]))
				want[i] = want[j]
			case 3:
				vars[i].Set(vars[j].Take())
				want[j], want[i] = model{}, want[j]
			case 4:
				other, _ := existential.As[existential.Container2[named, counter]](vars[j])
				vars[i].Set(existential.New[counter](&other))
				want[i] = want[j]
			default:
				if !vars[i].IsZero() {
					vars[i].Mutable().Add(j)
					want[i].count += j
				}
			}
			var got [6]model
			for k := range vars {
				if !vars[k].IsZero() {
					got[k] = model{nameOf(&vars[k]), vars[k].Get().Count()}
				}
			}
			require.Equal(t, want, got, "step %d", step)
		}
	})
}

func TestNewMovesTheValue(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		small, large := pair{first: l.Retain(), tally: tally{1}}, wide{leaf: l.Take(), tally: tally{2}}
		a, b := existential.New[counter](&small), existential.New[counter](&large)
		assert.Zero(t, small)
		assert.Zero(t, large)
		a.Release()
		assert.Zero(t, *deinits)
		b.Release()
		assert.Equal(t, 1, *deinits)
	})
}

func TestOtherContainersCopyOnWrite(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		a := existential.New2[counter, named](&labelled{tally{1}, "one"})
		defer a.Release()
		b := a.Copy()
		defer b.Release()
		assert.Equal(t, a.ID(), b.ID())
		c, n := b.Mutable()
		c.Add(1)
		assert.Same(t, c, n)
		c, n = a.Get()
		assert.Equal(t, []any{1, "one", false}, []any{c.Count(), n.Name(), a.IsInline()})

		b.Set(existential.New2[counter, named](&plain{}))
		moved := b.Take()
		defer moved.Release()
		_, n = moved.Get()
		assert.Equal(t, []any{"plain", object.TypeOf[plain](), true}, []any{n.Name(), moved.Type(), b.IsZero()})

		x := existential.NewAny(&[]string{"boxed"})
		defer x.Release()
		y := x.Copy()
		defer y.Release()
		*y.Mutable().(*[]string) = nil
		assert.Equal(t, &[]string{"boxed"}, x.Get())
		assert.Equal(t, new([]string), y.Get())
	})
}

func TestClassInstanceIsSharedByCopies(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := refs.New(view{})
		id := s.ID()
		a := existential.New[counter](&s)
		b := a.Copy()
		b.Mutable().Add(5)
		assert.Equal(t, []any{5, id, id, 2}, []any{a.Get().Count(), a.ID(), b.ID(), strongCount(id)})
		a.Release()
		b.Release()
	})
}

func TestEmptyContainer(t *testing.T) {
	var none refs.Strong[view]
	var erased existential.Any
	for _, c := range []anyCounter{{}, existential.New[counter](&none), existential.New[counter](&erased)} {
		copied := c.Copy()
		copied.Release()
		assert.True(t, c.IsZero())
		assert.False(t, c.IsInline())
		assert.Nil(t, c.Type())
		assert.Zero(t, c.ID())
		faultOf(t, lifecycle.ErrZeroHandle, func() { c.Get() })
		faultOf(t, lifecycle.ErrZeroHandle, func() { c.Mutable() })
	}
	faultOf(t, lifecycle.ErrZeroHandle, func() { erased.Get() })
	faultOf(t, lifecycle.ErrZeroHandle, func() { erased.Mutable() })
	assert.Zero(t, existential.New2[counter, named](&none))
}

// onDeinit is an object that runs a function when it goes.
type onDeinit struct{ run func() }

func (o *onDeinit) Deinit() { o.run() }

type hooked[Padding any] struct {
	_ Padding
	tally
	hook refs.Strong[onDeinit]
}

func TestOldValuesDeinitSeesTheNewValue(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		var c anyCounter
		var seen []int
		look := func() refs.Strong[onDeinit] {
			return refs.New(onDeinit{func() { seen = append(seen, c.Get().Count()) }})
		}
		c.Set(existential.New[counter](&hooked[int]{tally: tally{1}, hook: look()}))
		c.Set(existential.New[counter](&hooked[[4]int]{tally: tally{2}, hook: look()}))
		c.Set(existential.New[counter](&plain{tally{3}}))
		c.Release()
		assert.Equal(t, []int{2, 3}, seen)
	})
}

func TestPanicInDeinitStillReleasesTheRest(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, deinits := newLeaf()
		a := existential.NewAny(&struct {
			first  refs.Strong[onDeinit]
			second refs.Strong[leaf]
		}{refs.New(onDeinit{func() { panic("boom") }}), l})
		assert.PanicsWithValue(t, "boom", a.Release)
		assert.True(t, a.IsZero())
		assert.Equal(t, 1, *deinits)
	})
}

func TestGoroutinesMutateTheirOwnCopies(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		defer l.Release()
		for _, s := range samples {
			shared := s.make(1, l)
			var group sync.WaitGroup
			for n := range 4 {
				group.Go(func() {
					for range 100 {
						own := shared.Copy()
						own.Mutable().Add(n)
						assert.Equal(t, [2]int{1, 1 + n}, [2]int{shared.Get().Count(), own.Get().Count()})
						own.Release()
					}
				})
			}
			group.Wait()
			shared.Release()
		}
	})
}

func TestPlainValuesAndCallsAllocateNothing(t *testing.T) {
	if proc.Race {
		t.Skip("the race detector makes sync.Pool drop what it is given")
	}
	trackOneIn(t, 0)
	l, _ := newLeaf()
	defer l.Release()
	slice := []anyCounter{{}, {}, newWide(1)}
	defer refs.Destroy(&slice)
	array := cow.NewArray(existential.New[counter](&plain{}))
	defer array.Release()
	assert.Equal(t, 1.0, testing.AllocsPerRun(100, func() {
		slice[1].Set(existential.New[counter](&pair{l.Retain(), tally{1}, l.Unowned()}))
	}))
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		slice[0].Set(existential.New[counter](&plain{tally{1}}))
		for i := range slice {
			slice[i].Mutable().Add(slice[i].Get().Count())
		}
		for _, i := range []int{0, 2} {
			copied := slice[i].Copy()
			copied.Release()
		}
		slice[1].Mutate(func(v counter) { v.Add(1) })
		slice[2].With(func(v counter) { v.Count() })
		p, _ := existential.As[plain](slice[0])
		array.Mutable(0).Mutable().Add(p.n + array.View()[0].Get().Count())
	}))
}
