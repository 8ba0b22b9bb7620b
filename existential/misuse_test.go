//arcvet:ignore these tests misuse containers on purpose

package existential_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWriteThroughGetIntoASharedBoxIsReported(t *testing.T) {
	for op, next := range map[string]func(*anyCounter){
		"Get":     func(c *anyCounter) { c.Get() },
		"Mutable": func(c *anyCounter) { c.Mutable() },
		"Copy":    func(c *anyCounter) { c.Copy() },
		"As":      func(c *anyCounter) { existential.As[wide](c) },
		"Release": func(c *anyCounter) { c.Release() },
	} {
		t.Run(op, func(t *testing.T) {
			trackOneIn(t, 1)
			a := newWide(0)
			defer a.Release()
			b := a.Copy()
			defer b.Release()
			_, _, line, _ := runtime.Caller(0)
			a.Get().Add(1)

			fault := faultOf(t, lifecycle.ErrSharedWrite, func() { next(&b) })
			assert.Equal(t, []any{op, "existential_test.wide", a.ID()}, []any{fault.Op, fault.Type, fault.ID})
			assert.ErrorContains(t, fault, fmt.Sprintf("the Get at misuse_test.go:%d", line+1))
			assert.NotEmpty(t, fault.MadeAt)
			assert.Equal(t, 1, a.Get().Count(), "one write is reported once")
		})
	}
}

func TestWriteIsReportedWhenOnlyFieldsReleaseTheBox(t *testing.T) {
	trackOneIn(t, 1)
	var reported []error
	previous := object.SetErrorHandler(func(err error) { reported = append(reported, err) })
	t.Cleanup(func() { object.SetErrorHandler(previous) })
	for _, n := range []int{0, 1} {
		a := refs.New(wrapper{newWide(0)})
		b := refs.New(refs.Copy(a.Get()))
		a.Get().Get().Add(n)
		a.Release()
		b.Release()
		require.Len(t, reported, n)
	}
	assert.ErrorIs(t, reported[0], lifecycle.ErrSharedWrite)
}

func TestMutableKeptAcrossACopyIsReported(t *testing.T) {
	trackOneIn(t, 1)
	a := newWide(0)
	defer a.Release()
	kept := a.Mutable()
	b := a.Copy()
	kept.Add(1)
	assert.ErrorContains(t, faultOf(t, lifecycle.ErrSharedWrite, b.Release), "call Mutable again after a copy")
}

func TestWritesThatNoCopySeesAreNotReported(t *testing.T) {
	trackOneIn(t, 1)
	a := newWide(0)
	defer a.Release()
	b := a.Copy()
	a.Get().Count()
	b.Release()
	a.Get().Add(1)

	b = refs.Copy(&a)
	a.Get().Count()
	refs.Destroy(&b)
	a.Mutable().Add(1)
	assert.Equal(t, 2, a.Get().Count())
}

func TestReleasedThroughAnAssignedCopy(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		a := newWide(0)
		stale := a
		a.Release()
		faultOf(t, lifecycle.ErrStale, func() { stale.Get() })
		faultOf(t, lifecycle.ErrStale, func() { stale.Mutable() })
		faultOf(t, lifecycle.ErrStale, func() { stale.Copy() })
		faultOf(t, lifecycle.ErrStale, func() { existential.As[wide](stale) })
		assert.Equal(t, lifecycle.Dead, existential.Inspect(stale).Object.State)
		assert.Panics(t, stale.Release)

		c := existential.NewClass[counter](refs.New(view{}))
		staleClass := c
		c.Release()
		faultOf(t, lifecycle.ErrStale, func() { staleClass.Get() })
		assert.Equal(t, lifecycle.Dead, existential.Inspect(staleClass).Object.State)
	})
}

func TestProjectionKeptPastItsBoxReachesNoOtherValue(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		c := existential.New[counter](&labelled{tally{1}, strings.Repeat("x", 100)})
		kept := c.Get().(*labelled)
		c.Release()
		runtime.GC()
		later := make([]anyCounter, 100)
		defer refs.Destroy(&later)
		for i := range later {
			later[i] = existential.New[counter](&labelled{tally{2}, "later"})
		}
		assert.Zero(t, *kept)
		*kept = labelled{tally{3}, strings.Repeat("y", 100)}
		runtime.GC()
		for i := range later {
			require.Equal(t, &labelled{tally{2}, "later"}, later[i].Get())
		}
	})
}

func TestProjectionKeepsItsContainerInMemory(t *testing.T) {
	kept := func() counter {
		c := existential.New[counter](&triple{tally{1}, 2, 3})
		return c.Get()
	}()
	runtime.GC()
	assert.Equal(t, &triple{tally{1}, 2, 3}, kept)
}

// The stale projection is of three integers, so it can leave anything in the buffer.
func TestOverwrittenBoxReferenceIsNeverFollowed(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		rate := track.SetRate(0) // or the first value would lie in a cell
		holder := refs.New(existential.NewAny(&[3]uint64{}))
		track.SetRate(rate)
		defer holder.Release()
		c := holder.Get()
		kept := c.Mutable().(*[3]uint64)
		other := existential.NewAny(&wide{})
		defer other.Release()
		c.Set(existential.NewAny(&labelled{label: "boxed"}))
		good := *kept

		overwrites := [][3]uint64{{good[1], good[0]}, {good[0] + 8, good[1] + 8}, [3]uint64(existential.Inspect(other).Words)}
		for range 200 {
			overwrites = append(overwrites, [3]uint64{random.Uint64()>>random.IntN(64) | 1, good[1]})
		}
		for _, *kept = range overwrites {
			faultOf(t, lifecycle.ErrStale, func() { c.Get() })
			faultOf(t, lifecycle.ErrStale, func() { c.Mutable() })
			faultOf(t, lifecycle.ErrStale, func() { c.Copy() })
			faultOf(t, lifecycle.ErrStale, func() { existential.As[labelled](c) })
			faultOf(t, lifecycle.ErrStale, func() { assigned := *c; assigned.Release() })
			assert.Empty(t, edgesOf(holder.ID()))
			assert.Contains(t, existential.Inspect(c).String(), "boxed")
		}
		runtime.GC()
		*kept = good
		assert.Equal(t, &labelled{label: "boxed"}, c.Get())
	})
}

func TestRefusedValueStaysWithItsOwner(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		l, _ := newLeaf()
		value := wide{leaf: l}
		defer refs.Destroy(&value)
		pointer, iface := &value, counter(&value)
		for _, tc := range []struct {
			kind lifecycle.FaultKind
			want string
			call func()
		}{
			{lifecycle.ErrWrongType, "its method unheardOf is missing, or has another signature", func() { existential.New[nobody](&value) }},
			{lifecycle.ErrWrongType, "does not conform to existential_test.nobody", func() { existential.New2[counter, nobody](&value) }},
			{lifecycle.ErrWrongType, "existential_test.leaf: it does not conform", func() { existential.New[counter](&value.leaf) }},
			{lifecycle.ErrWrongType, "a pointer already", func() { existential.New[counter](&pointer) }},
			{lifecycle.ErrBadType, "New: unusable type: *existential_test.wide: it is used as a protocol", func() { existential.New[*wide](&value) }},
			{lifecycle.ErrBadType, "address of the concrete value", func() { existential.NewAny(&iface) }},
			{lifecycle.ErrNotCopyable, "has a Deinit", func() { existential.NewAny(&leaf{}) }},
			{lifecycle.ErrNotCopyable, "sole owner", func() { existential.NewAny(&refs.Owned[view]{}) }},
			{lifecycle.ErrBadArgument, "nil", func() { existential.New[counter]((*wide)(nil)) }},
		} {
			assert.ErrorContains(t, faultOf(t, tc.kind, tc.call), tc.want)
			require.Equal(t, 1, strongCount(value.leaf.ID()))
		}
	})
}
