//arcvet:ignore these tests misuse containers on purpose

package existential_test

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"weak"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// eachSample runs a test on a container that counts 1, for each kind of value.
func eachSample(t *testing.T, test func(*testing.T, *anyCounter)) {
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		defer l.Release()
		for _, s := range samples {
			t.Run(s.name, func(t *testing.T) {
				c := s.make(1, l)
				defer c.Release()
				test(t, &c)
			})
		}
	})
}

func countOf(c *anyCounter) (n int) {
	c.With(func(v counter) { n = v.Count() })
	return n
}

func TestMutateChangesOnlyItsOwnContainer(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		copied, witnessed := c.Copy(), refs.Copy(c)
		defer copied.Release()
		defer witnessed.Release()
		c.Mutate(func(v counter) { v.Add(1) })
		witnessed.Mutate(func(v counter) { v.Add(2) })
		assert.Equal(t, []int{2, 1, 3}, []int{countOf(c), countOf(&copied), countOf(&witnessed)})
		assert.Equal(t, copied.IsInline(), c.IsInline())
	})
}

func TestWithKeepsAValueThatItsFunctionReplaces(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		c.With(func(v counter) {
			c.Set(existential.New[counter](&triple{tally{7}, 8, 9}))
			assert.Equal(t, 1, v.Count())
		})
		assert.Equal(t, &triple{tally{7}, 8, 9}, c.Get())
	})
}

func TestClassWithKeepsItsObjectLive(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		c := existential.NewClass[counter](refs.New(view{tally{1}}))
		id := c.ID()
		c.With(func(v counter) {
			c.Release()
			assert.Equal(t, []int{1, 1}, []int{v.Count(), strongCount(id)})
		})
		faultOf(t, lifecycle.ErrZeroHandle, func() { c.With(func(counter) {}) })
	})
}

func TestMutateIsExclusive(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		c.Mutate(func(v counter) {
			for _, use := range []struct {
				op  string
				run func()
			}{
				{"Get", func() { c.Get() }},
				{"Mutable", func() { c.Mutable() }},
				{"With", func() { c.With(func(counter) {}) }},
				{"Mutate", func() { c.Mutate(func(counter) {}) }},
				{"Copy", func() { c.Copy() }},
				{"Copy", func() { refs.Copy(&[]anyCounter{*c, *c}) }},
				{"Take", func() { c.Take() }},
				{"Set", func() { c.Set(existential.New[counter](&labelled{})) }},
				{"Release", c.Release},
				{"As", func() { existential.As[plain](*c) }},
				{"Is", func() { existential.Is[plain](*c) }},
				{"NewAny", func() { existential.NewAny(c) }},
			} {
				assert.Equal(t, use.op, faultOf(t, lifecycle.ErrOverlappingAccess, use.run).Op)
			}
			assert.Equal(t, c.Type(), existential.Inspect(*c).Type)
			v.Add(1)
		})
		assert.Equal(t, 2, countOf(c))
	})
}

func TestScopedAccessToTheOtherContainers(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		erased, both := existential.NewAny(&plain{}), existential.New2[counter, named](&wide{})
		defer erased.Release()
		defer both.Release()
		erased.Mutate(func(v any) {
			v.(*plain).Add(1)
			faultOf(t, lifecycle.ErrOverlappingAccess, func() { erased.Take() })
			faultOf(t, lifecycle.ErrOverlappingAccess, erased.Release)
		})
		both.Mutate(func(v counter, _ named) {
			faultOf(t, lifecycle.ErrOverlappingAccess, func() { both.Take() })
			faultOf(t, lifecycle.ErrOverlappingAccess, func() { both.Set(existential.New2[counter, named](&plain{})) })
			v.Add(2)
		})
		var seen []any
		erased.With(func(v any) { seen = append(seen, *v.(*plain)) })
		both.With(func(v counter, n named) { seen = append(seen, v.Count(), n.Name()) })
		assert.Equal(t, []any{plain{tally{1}}, 2, "wide"}, seen)
	})
}

func TestAccessEndsWithAPanicOrGoexit(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		assert.PanicsWithValue(t, "boom", func() { c.With(func(counter) { panic("boom") }) })
		assert.PanicsWithValue(t, "boom", func() { c.Mutate(func(v counter) { v.Add(1); panic("boom") }) })
		var group sync.WaitGroup
		group.Go(func() { c.Mutate(func(v counter) { v.Add(1); runtime.Goexit() }) })
		group.Wait()
		assert.Equal(t, 3, countOf(c))
	})
}

func TestMutateNoticesWhatItCannotStop(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		// Inserting moves the element, which keeps the write.
		array := cow.NewArray(c.Copy())
		defer array.Release()
		array.Reserve(2)
		faultOf(t, lifecycle.ErrOverlappingAccess, func() {
			array.Mutable(0).Mutate(func(v counter) { array.Insert(0, newWide(5)); v.Add(1) })
		})
		assert.Equal(t, []int{5, 2}, []int{countOf(&array.View()[0]), countOf(&array.View()[1])})

		faultOf(t, lifecycle.ErrOverlappingAccess, func() {
			c.Mutate(func(v counter) { refs.Assign(c, existential.New[counter](&plain{tally{7}})); v.Add(1) })
		})
		assert.Equal(t, 7, countOf(c))
	})
}

func TestWriteInsideWithIsReported(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		if c.IsInline() || t.Name() == "TestWriteInsideWithIsReported/tracked/wide" {
			faultOf(t, lifecycle.ErrSharedWrite, func() { c.With(func(v counter) { v.Add(1) }) })
		}
	})
}

func TestScopedAccessRefusesNothingToDo(t *testing.T) {
	var empty anyCounter
	faultOf(t, lifecycle.ErrZeroHandle, func() { empty.With(func(counter) {}) })
	faultOf(t, lifecycle.ErrZeroHandle, func() { empty.Mutate(func(counter) {}) })
	faultOf(t, lifecycle.ErrBadArgument, func() { empty.With(nil) })
	faultOf(t, lifecycle.ErrBadArgument, func() { empty.Mutate(nil) })
	assert.True(t, empty.IsZero())
}

func TestGoroutinesReadOneContainerTogether(t *testing.T) {
	eachSample(t, func(t *testing.T, c *anyCounter) {
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				for range 20 {
					assert.Equal(t, 1, countOf(c))
				}
			})
		}
		group.Wait()
	})
}

// Two states of the State pattern, with a handle in the same word.
type (
	idle    struct{ stats refs.Strong[tally] }
	running struct{ conn refs.Strong[labelled] }
)

func TestStaleProjectionNeverReachesAnotherValuesHandles(t *testing.T) {
	for name, replace := range map[string]func(*existential.Any, existential.Any){
		"Set":    (*existential.Any).Set,
		"Assign": refs.Assign[existential.Any],
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T) {
				state := existential.NewAny(&[3]int{})
				defer state.Release()
				numbers := state.Mutable().(*[3]int)
				replace(&state, existential.NewAny(&idle{refs.New(tally{})}))
				read, written := state.Get().(*idle), state.Mutable().(*idle)
				replace(&state, existential.NewAny(&running{refs.New(labelled{label: "conn"})}))

				faultOf(t, lifecycle.ErrZeroHandle, func() { read.stats.Get() })
				faultOf(t, lifecycle.ErrZeroHandle, func() { written.stats.Get() })
				*numbers = [3]int{1, 2, 3}
				assert.Equal(t, &labelled{label: "conn"}, state.Get().(*running).conn.Get())
			})
		})
	}
}

func TestWriteToAReplacedValueFaultsUnderTracking(t *testing.T) {
	trackOneIn(t, 1)
	l, _ := newLeaf()
	defer l.Release()
	for _, from := range samples {
		for _, to := range samples {
			c := from.make(1, l)
			stale := c.Mutable()
			_, _, line, _ := runtime.Caller(0)
			c.Set(to.make(5, l))
			require.Equal(t, 5, c.Get().Count())
			stale.Add(1)
			fault := faultOf(t, lifecycle.ErrOverlappingAccess, func() { c.Get() })
			assert.ErrorContains(t, fault, fmt.Sprintf("the Set at access_test.go:%d", line+1))
			assert.Equal(t, 5, c.Get().Count(), "one write is reported once")

			stale = c.Mutable()
			c.Set(from.make(1, l))
			stale.Add(1)
			faultOf(t, lifecycle.ErrOverlappingAccess, c.Release)
			assert.True(t, c.IsZero())
		}
	}
}

func TestTheWatchKeepsOnlyTheLatestReplacedValue(t *testing.T) {
	trackOneIn(t, 1)
	c := existential.NewAny(&plain{})
	defer c.Release()
	first := weak.Make(c.Get().(*plain))
	c.Set(existential.NewAny(&plain{}))
	c.Set(existential.NewAny(&plain{}))
	runtime.GC()
	assert.Nil(t, first.Value())
}

func TestInlineValueReleasedThroughAnAssignedCopy(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		c := existential.NewAny(&idle{refs.New(tally{})})
		stale := c
		c.Release()
		faultOf(t, lifecycle.ErrStale, func() { stale.Get() })
		faultOf(t, lifecycle.ErrStale, func() { refs.Copy(&stale) })
		faultOf(t, lifecycle.ErrStale, stale.Release)
	})
}
