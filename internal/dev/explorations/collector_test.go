//go:build arcsteps

//arcvet:ignore references move between goroutines through captured variables

package explorations

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type node struct {
	next refs.Atomic[node]
	life *life
}

func (n *node) Deinit() { n.life.deinit() }

type nodeRef = refs.Strong[node]

// ring returns a reference to each member of a new cycle.
func ring(s *arctest.Schedule, size int) []nodeRef {
	members := make([]nodeRef, size)
	for i := range members {
		members[i] = refs.New(node{life: newLife(s)})
	}
	for i, m := range members {
		m.Get().next.Store(members[(i+1)%size].Retain())
	}
	return members
}

func isLive(id lifecycle.ID) bool { return object.Inspect(id).State == lifecycle.Live }

// beside runs a collection and a mutator. What that returns, and the node after it, must
// survive. Once that is released, a second collection must leave nothing.
func beside(s *arctest.Schedule, mutator func() nodeRef) {
	var kept nodeRef
	var err error
	s.Go(func() { _, err = cycles.Collect() })
	s.Go(func() { kept = mutator() })
	s.Wait()
	if !kept.IsZero() {
		require.True(s, isLive(kept.ID()), "the program holds an object past Live")
		next := kept.Get().next.ID()
		require.True(s, next == 0 || isLive(next), "the program reaches an object past Live")
		kept.Release()
	}
	require.NoError(s, err)
	collect(s)
}

func collect(s *arctest.Schedule) {
	_, err := cycles.Collect()
	require.NoError(s, err)
}

func TestCollector(t *testing.T) {
	for size, name := range map[int]string{1: " of one", 2: " of two"} {
		explore(t, "weak load"+name, 2, func(s *arctest.Schedule) {
			members := ring(s, size)
			w := members[0].Weak()
			defer w.Release()
			refs.Destroy(&members)
			beside(s, func() nodeRef { h, _ := w.Load(); return h })
		})
		explore(t, "unowned load"+name, 2, func(s *arctest.Schedule) {
			members := ring(s, size)
			u := members[0].Unowned()
			defer u.Release()
			refs.Destroy(&members)
			beside(s, func() nodeRef { h, _ := u.TryLoad(); return h })
		})
	}

	// The mutator starts with the second member, whose count the collector reads last.
	for name, move := range map[string]func(nodeRef) nodeRef{
		"walk": func(h nodeRef) nodeRef { next, _ := h.Get().next.Load(); return next },
		"cut":  func(h nodeRef) nodeRef { return h.Get().next.Swap(nodeRef{}) },
	} {
		explore(t, name, 2, func(s *arctest.Schedule) {
			members := ring(s, 2)
			members[0].Release()
			beside(s, func() nodeRef {
				defer members[1].Release()
				return move(members[1])
			})
		})
	}

	explore(t, "close a ring", 2, func(s *arctest.Schedule) {
		h := refs.New(node{life: newLife(s)})
		beside(s, func() nodeRef { h.Get().next.Store(h.Retain()); return h })
	})

	explore(t, "loads cannot starve it", 1, func(s *arctest.Schedule) {
		members := ring(s, 1)
		u := members[0].Unowned()
		defer u.Release()
		refs.Destroy(&members)
		beside(s, func() nodeRef {
			for range 3 {
				if h, err := u.TryLoad(); err == nil {
					return h
				}
			}
			holds(s, object.Inspect(u.ID()).Held().Strong <= 2, "each refused load changed the count")
			return nodeRef{}
		})
	})

	explore(t, "two collections", 1, func(s *arctest.Schedule) {
		members := ring(s, 2)
		a, b := members[0].Get().life, members[1].Get().life
		idA, idB := members[0].ID(), members[1].ID()
		a.inDeinit = func() { holds(s, !isLive(idB), "a Deinit ran beside a Live member") }
		b.inDeinit = func() { holds(s, !isLive(idA), "a Deinit ran beside a Live member") }
		refs.Destroy(&members)
		for range 2 {
			s.Go(func() {
				collect(s)
				holds(s, a.deinits+b.deinits == 2, "Collect returned early")
			})
		}
	})

	// With no Deinit, the collector drops the edges instead of releasing them. That is short
	// enough for the three preemptions that a load needs in order to sleep through a pass.
	explore(t, "no Deinit", 3, func(s *arctest.Schedule) {
		type plain struct{ next refs.Atomic[plain] }
		h := refs.New(plain{})
		u := h.Unowned()
		defer u.Release()
		h.Get().next.Store(h)
		s.Go(func() { collect(s) })
		got, err := u.TryLoad()
		s.Wait()
		holds(s, err != nil || isLive(got.ID()), "the program holds an object past Live")
		got.Release()
		collect(s)
	})
}
