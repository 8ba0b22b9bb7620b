package refs_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type isolateNode struct {
	kids    []refs.Strong[isolateNode]
	weak    []refs.Weak[isolateNode]
	unowned []refs.Unowned[isolateNode]
	slot    refs.Atomic[isolateNode]
}

func isolateTree(kids ...refs.Strong[isolateNode]) refs.Strong[isolateNode] {
	return refs.New(isolateNode{kids: kids})
}

// isolateError returns what Isolate says of a value, and leaves it where it is.
func isolateError[T any](value *T) error {
	isolated, err := refs.Isolate(value)
	if err == nil {
		*value = isolated.Extract()
	}
	return err
}

func TestAnIsolatedValueMovesToAnotherGoroutine(t *testing.T) {
	arctest.Check(t)
	root := isolateTree(isolateTree())
	id := root.ID()
	isolated, err := refs.Isolate(&root)
	require.NoError(t, err)
	assert.True(t, root.IsZero())
	requireFault(t, lifecycle.ErrNotCopyable, func() { refs.Copy(&isolated) })

	q := refs.NewQueue[refs.Isolated[refs.Strong[isolateNode]]](t.Context(), 0)
	defer q.Close()
	var wg sync.WaitGroup
	wg.Go(func() {
		received, err := q.Receive(t.Context())
		assert.NoError(t, err)
		tree := received.Extract()
		defer tree.Release()
		assert.Equal(t, "Live 1/1/1", standing(id))
		assert.True(t, received.IsZero())
	})
	require.NoError(t, q.Send(t.Context(), isolated.Take()))
	wg.Wait()
	requireFault(t, lifecycle.ErrZeroHandle, func() { isolated.Extract() })
}

func TestAnIsolatedThatIsNeverExtractedReleasesItsValue(t *testing.T) {
	var j journal
	var kept refs.Isolated[refs.Strong[probe]]
	for _, name := range []string{"A", "B"} {
		s := j.probe(name)
		isolated, err := refs.Isolate(&s)
		require.NoError(t, err)
		kept.Set(isolated.Take())
	}
	kept.Release()
	kept.Release()
	assert.Equal(t, []string{"A", "B"}, j.names)
}

func TestIsolateNamesThePathToTheSharedObject(t *testing.T) {
	type handle = refs.Strong[isolateNode]
	for want, share := range map[string]func(*refs.Scope, handle){
		"1 strong reference":  func(s *refs.Scope, h handle) { refs.Hold(s, h.Retain()) },
		"1 weak reference":    func(s *refs.Scope, h handle) { refs.Hold(s, h.Weak()) },
		"1 unowned reference": func(s *refs.Scope, h handle) { refs.Hold(s, h.Unowned()) },
		"2 strong and 1 weak references": func(s *refs.Scope, h handle) {
			refs.Hold(s, isolateTree(h.Retain()))
			refs.Hold(s, refs.Adopt(refs.PassRetained(h), refs.Unmanaged[isolateNode].Release))
			refs.Hold(s, h.Weak())
		},
	} {
		t.Run(want, func(t *testing.T) {
			onEachPath(t, func(t *testing.T) {
				root := isolateTree(isolateTree(), isolateTree(isolateTree()))
				defer root.Release()
				leaf := &root.Get().kids[1].Get().kids[0]
				var outside refs.Scope
				share(&outside, *leaf)
				before := standing(leaf.ID())

				_, err := refs.Isolate(&root)
				assert.ErrorIs(t, err, lifecycle.ErrNotIsolated)
				assert.EqualError(t, err, fmt.Sprintf(
					"swiftarc: Isolate: not isolated: refs_test.isolateNode %s is Live: value.kids[1].kids[0] has %s from outside", leaf.ID(), want))
				assert.Equal(t, before, standing(leaf.ID()))

				outside.Release()
				assert.NoError(t, isolateError(&root))
			})
		})
	}
}

// The oracle is the list of edges that the test itself made.
func TestIsolateAgreesWithTheEdgesOfRandomGraphs(t *testing.T) {
	arctest.Check(t)
	outcomes := map[bool]int{}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		nodes := make([]refs.Strong[isolateNode], 1+random.IntN(6))
		ids := make([]lifecycle.ID, len(nodes))
		for i := range nodes {
			nodes[i] = isolateTree()
			ids[i] = nodes[i].ID()
		}
		strong, all := map[int][]int{}, map[int][]int{}
		for range random.IntN(10) {
			from, to, kind := random.IntN(len(nodes)), random.IntN(len(nodes)), random.IntN(4)
			switch n := nodes[from].Get(); {
			case kind == 0:
				n.weak = append(n.weak, nodes[to].Weak())
			case kind == 1:
				n.unowned = append(n.unowned, nodes[to].Unowned())
			case kind == 2 && n.slot.IsZero():
				n.slot.Store(nodes[to].Retain())
			default:
				n.kids = append(n.kids, nodes[to].Retain())
			}
			if all[from] = append(all[from], to); kind > 1 {
				strong[from] = append(strong[from], to)
			}
		}
		inside := map[int]bool{0: true}
		for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
			for _, to := range strong[todo[0]] {
				if !inside[to] {
					inside[to], todo = true, append(todo, to)
				}
			}
		}
		var shared []lifecycle.ID
		uncounted := make([]refs.UnownedUnsafe[isolateNode], len(nodes))
		for i := range nodes {
			for _, to := range all[i] {
				if !inside[i] && inside[to] {
					shared = append(shared, ids[to])
				}
			}
			if uncounted[i] = nodes[i].UnownedUnsafe(); i > 0 && inside[i] {
				nodes[i].Release()
			}
		}

		err := isolateError(&nodes[0])
		if outcomes[err == nil]++; len(shared) == 0 {
			require.NoError(t, err, "seed %d", seed)
		} else {
			var fault *lifecycle.Fault
			require.ErrorAs(t, err, &fault, "seed %d", seed)
			require.Contains(t, shared, fault.ID, "seed %d", seed)
		}

		for i := range nodes {
			nodes[i].Set(uncounted[i].Load())
		}
		for _, n := range nodes {
			refs.Destroy(n.Get()) // breaks the cycles
		}
		refs.Destroy(&nodes)
	}
	assert.Greater(t, min(outcomes[true], outcomes[false]), 50)
}

func TestIsolateDoesNotReadASharedObjectThatCannotBeOnACycle(t *testing.T) {
	type registry struct {
		byNumber map[int]refs.Strong[string]
		fixed    refs.Strong[string]
	}
	type job struct {
		fixed    refs.Strong[string] // found first, and unexplained only because the registry is not read
		registry refs.Strong[registry]
	}
	shared := refs.New(registry{map[int]refs.Strong[string]{}, refs.New("fixed")})
	defer shared.Release()
	value := job{shared.Get().fixed.Retain(), shared.Retain()}
	defer refs.Destroy(&value)

	var wg sync.WaitGroup
	wg.Go(func() {
		for i := range 5000 {
			shared.Get().byNumber[i] = refs.New("entry")
		}
	})
	for range 100 {
		assert.ErrorContains(t, isolateError(&value), "value.registry has 1 strong reference from outside")
	}
	wg.Wait()
}

type (
	isolateBase   struct{ _ int }
	isolateMiddle struct{ isolateBase }
	isolateSub    struct {
		isolateMiddle
		parent refs.Weak[isolateParent]
	}
	isolateParent struct{ child refs.Strong[isolateBase] }
)

func TestIsolateFindsCyclesThatNoFieldsTypeShows(t *testing.T) {
	arctest.Check(t)
	t.Run("through a subclass", func(t *testing.T) {
		parent := refs.New(isolateParent{})
		defer parent.Release()
		sub := refs.New(isolateSub{isolateMiddle{isolateBase{}}, parent.Weak()})
		parent.Get().child.Set(refs.Upcast[isolateBase](sub))
		sub.Release()
		assert.NoError(t, isolateError(&parent))
	})
	t.Run("through a closure", func(t *testing.T) {
		type button struct{ onTap refs.Closure[*int, int] }
		b := refs.New(button{})
		defer b.Release()
		b.Get().onTap.Set(refs.NewClosure(b.Unowned(), func(*refs.Unowned[button], *int) int { return 0 }))
		assert.NoError(t, isolateError(&b))
	})
	t.Run("through an untyped reference", func(t *testing.T) {
		type loose struct{ self object.Weak }
		l := refs.New(loose{})
		defer l.Release()
		untyped := l.Untyped()
		l.Get().self.Set(untyped.Weak())
		untyped.Release()
		assert.NoError(t, isolateError(&l))
	})
	t.Run("through a scope", func(t *testing.T) {
		s := refs.New(refs.Scope{})
		defer s.Release()
		refs.Hold(s.Get(), s.Weak())
		assert.NoError(t, isolateError(&s))
	})
}

func TestACopyOnWriteValueIsIsolatedOnceItsBufferIsItsOwn(t *testing.T) {
	arctest.Check(t)
	var numbers cow.Array[int]
	defer numbers.Release()
	numbers.Append(1)
	other := numbers.Copy()
	defer other.Release()
	assert.ErrorIs(t, isolateError(&numbers), lifecycle.ErrNotIsolated)
	other.Append(2)
	assert.NoError(t, isolateError(&numbers))
}

func TestIsolateShortensThePathThroughALongChain(t *testing.T) {
	setTracking(t, 0)
	type link struct{ n refs.Strong[link] }
	tail := refs.New(link{})
	head := tail.Retain()
	defer head.Release()
	for range 4999 {
		head.Set(refs.New(link{head.Take()}))
	}
	assert.ErrorContains(t, isolateError(&head), "value.n.n.n.n.n.n.n.(4984 more).n.n.n.n.n.n.n.n has 1 strong")
	tail.Release()
	assert.NoError(t, isolateError(&head))
}

func TestIsolateRefusesWhatItCannotProve(t *testing.T) {
	immortal := refs.NewImmortal(1)
	assert.ErrorContains(t, isolateError(&immortal), "value is immortal")
	assert.ErrorIs(t, isolateError[refs.Strong[int]](nil), lifecycle.ErrBadArgument)
	assert.ErrorIs(t, isolateError(new(*refs.Strong[int])), lifecycle.ErrBadType)

	s := refs.New(1)
	twice := [2]refs.Strong[int]{s, s} // without Retain
	assert.ErrorIs(t, isolateError(&twice), lifecycle.ErrOverRelease)
	s.Release()
	assert.ErrorIs(t, isolateError(&twice), lifecycle.ErrStale)

	dying := new(journal).hooked("A", func(p *probe) error {
		self := p.StrongSelf()
		defer self.Release()
		return isolateError(&self)
	})
	assert.ErrorIs(t, dying.Close(), lifecycle.ErrNotLive)
}

// Read once as the value and again as a field, the variable's reference would pass for two.
func TestIsolatingAFieldOfTheGraphItselfDoesNotHideAnOutsideReference(t *testing.T) {
	arctest.Check(t)
	head := isolateTree(isolateTree())
	defer head.Release()
	tail := head.Get().kids[0].Get()
	tail.kids = append(tail.kids, head.Retain())
	defer refs.Destroy(&tail.kids)

	assert.ErrorContains(t, isolateError(&tail.kids[0]), "value has 1 strong reference from outside")
	arctest.Same(t, head, tail.kids[0])
}

func TestIsolateRefusesAValueThatItCannotReadToTheEnd(t *testing.T) {
	type nest struct {
		inner []nest
		held  refs.Strong[int]
	}
	shared := refs.New(1)
	defer shared.Release()
	value := nest{held: shared.Retain()}
	for range 10_001 {
		value = nest{inner: []nest{refs.Move(&value)}}
	}
	defer refs.Destroy(&value)
	isolated, err := refs.Isolate(&value)
	defer isolated.Release()
	assert.ErrorIs(t, err, lifecycle.ErrBadArgument)
	assert.NotEmpty(t, value.inner, "the value stays where it was")
}
