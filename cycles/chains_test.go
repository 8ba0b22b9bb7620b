package cycles

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

type (
	version struct {
		peer, shared refs.Atomic[version]
		previous     refs.Strong[version]
		wrapped      refs.Strong[wrapper]
		onDeinit     func(*version)
	}
	wrapper struct{ content []refs.Strong[version] }
)

func (v *version) Deinit() {
	if v.onDeinit != nil {
		v.onDeinit(v)
	}
}

func newVersion() refs.Strong[version] {
	v, view := refs.New(version{}), refs.New(version{})
	view.Get().peer.Store(v.Retain())
	v.Get().peer.Store(view.Take())
	return v
}

// A meter counts the collector's reads of counts, which stand for its time.
type meter struct {
	seam.Runtime
	reads int
}

func (m *meter) StrongCount(id heap.Handle) int { m.reads++; return m.Runtime.StrongCount(id) }

func TestAChainOfCyclesTakesLinearTime(t *testing.T) {
	const length = 500
	for _, tc := range []struct {
		name string
		hold func(v *version, previous refs.Strong[version])
	}{
		{"a plain field", func(v *version, p refs.Strong[version]) { v.previous.Set(p.Retain()) }},
		{"a plain field and a slot", func(v *version, p refs.Strong[version]) {
			v.previous.Set(p.Retain())
			v.shared.Store(p.Retain())
		}},
		{"an object without slots", func(v *version, p refs.Strong[version]) {
			v.wrapped.Set(refs.New(wrapper{[]refs.Strong[version]{p.Retain()}}))
		}},
		{"a field that Deinit releases", func(v *version, p refs.Strong[version]) {
			v.previous.Set(p.Retain())
			v.onDeinit = func(v *version) { v.previous.Release() }
		}},
		{"a handle that only Deinit knows of", func(v *version, p refs.Strong[version]) {
			hidden := p.Retain()
			v.onDeinit = func(*version) { hidden.Release() }
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			versions := make([]refs.Strong[version], length)
			for i := range versions {
				versions[i] = newVersion()
			}
			rand.New(rand.NewPCG(1, 1)).Shuffle(length, func(i, j int) { versions[i], versions[j] = versions[j], versions[i] })
			for i := 1; i < length; i++ {
				tc.hold(versions[i].Get(), versions[i-1])
			}
			refs.Destroy(&versions)

			m := &meter{Runtime: seam.Object}
			seam.Object = m
			defer func() { seam.Object = m.Runtime }()
			collectAll(t, 2*length)
			assert.Less(t, m.reads, 30*length)
		})
	}
}

func TestCollectEndsWhileAnotherGoroutineKeepsDroppingCycles(t *testing.T) {
	versions, dropped := make([]refs.Strong[version], 2000), 0
	dropNext := func(*version) {
		var wg sync.WaitGroup
		wg.Go(func() { versions[dropped].Release() })
		wg.Wait()
		dropped = min(dropped+1, len(versions)-1)
	}
	for i := range versions {
		versions[i] = newVersion()
		versions[i].Get().onDeinit = dropNext
	}
	dropNext(nil)
	stats, err := Collect()
	require.NoError(t, err)
	assert.Less(t, stats.Freed, len(versions))

	for i := range versions {
		versions[i].Release()
	}
	collectAll(t, 2*len(versions)-stats.Freed)
}

// The survivors alone must lead to all the garbage, since the automatic mode repeats nothing.
func TestOnePassFreesExactlyWhatRandomSlotsAndPlainFieldsLeaveUnreachable(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 3))
		handles := make([]refs.Strong[version], 2+rng.IntN(30))
		ids, edges := make([]lifecycle.ID, len(handles)), make([][]int, len(handles))
		for i := range handles {
			handles[i] = refs.New(version{})
			ids[i] = handles[i].ID()
		}
		// Blocks of four have any slots between them, and all else leads to an earlier block.
		for i := range handles {
			v, block := handles[i].Get(), i/4*4
			pick := func(from, to int) refs.Strong[version] {
				target := from + rng.IntN(min(to, len(handles))-from)
				edges[i] = append(edges[i], target)
				return handles[target].Retain()
			}
			v.peer.Store(pick(block, block+4))
			v.shared.Store(pick(0, block+4))
			if block > 0 && rng.IntN(2) == 0 {
				v.previous.Set(pick(0, block))
			}
		}
		reachable := make([]bool, len(handles))
		var reach func(int)
		reach = func(i int) {
			if !reachable[i] {
				reachable[i] = true
				for _, to := range edges[i] {
					reach(to)
				}
			}
		}
		root := rng.IntN(len(handles))
		reach(root)
		kept := handles[root].Take()
		refs.Destroy(&handles)

		require.NoError(t, new(ages).collect())
		for i, id := range ids {
			require.Equal(t, reachable[i], isLive(id), "seed %d, object %d", seed, i)
		}
		kept.Release()
	}
	_, err := Collect()
	require.NoError(t, err)
}
