package cycles

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

// withOldPairs returns ages whose whole pass has just spared at least n pairs.
func withOldPairs(t *testing.T, n int) (*ages, []refs.Strong[pair]) {
	old := make([]refs.Strong[pair], n)
	for i := range old {
		old[i] = newPair()
	}
	t.Cleanup(func() {
		refs.Destroy(&old)
		_, err := Collect()
		assert.NoError(t, err)
	})
	a := new(ages)
	require.True(t, a.wholePassIsDue())
	require.NoError(t, a.collect())
	require.False(t, a.wholePassIsDue())
	return a, old
}

// collect takes the pass that is due, on this goroutine.
func (a *ages) collect() (err error) {
	p := newPass(proc.CurrentGoroutine(), nil)
	defer p.end()
	a.search(p)
	var s survivors
	for members := p.next(&s); members != nil && err == nil; members = p.next(&s) {
		err = s.tearDown(members)
	}
	return err
}

func isLive(id lifecycle.ID) bool { return object.Inspect(id).State == lifecycle.Live }

func TestAYoungPassLeavesOldObjectsToAWholeOne(t *testing.T) {
	a, old := withOldPairs(t, 100)
	young := newPair()
	youngID, oldID := young.ID(), old[0].ID()
	young.Release()
	old[0].Release()

	assert.Len(t, a.listYoung().ids, 2)
	require.NoError(t, a.collect())
	assert.False(t, isLive(youngID))
	assert.True(t, isLive(oldID))

	a.made = a.old * madePerOld
	require.NoError(t, a.collect())
	assert.False(t, isLive(oldID))
}

func TestAYoungPassSparesWhatOnlyAnOldObjectHolds(t *testing.T) {
	a, old := withOldPairs(t, 100)
	young := newPair()
	id := young.ID()
	old[0].Get().peer.Store(young.Take())

	require.NoError(t, a.collect())
	assert.True(t, isLive(id))
}

func TestTwoPassesMakeAnObjectOldAndEnoughOfThoseAWholePassDue(t *testing.T) {
	a, _ := withOldPairs(t, 10)
	young := make([]refs.Strong[pair], a.old)
	defer refs.Destroy(&young)
	for i := range young {
		young[i] = newPair()
	}

	require.NoError(t, a.collect())
	assert.Zero(t, a.promoted)
	require.NoError(t, a.collect())
	assert.Equal(t, 2*len(young), a.promoted)
	assert.Empty(t, a.listYoung().ids)
	assert.True(t, a.wholePassIsDue())
}

func TestANewChunkDoesNotInheritAges(t *testing.T) {
	a, old := withOldPairs(t, 1000)
	for i := range old {
		old[i].Get().peer.Release()
		old[i].Release()
	}
	for i := range old {
		old[i] = newPair()
	}
	assert.Len(t, a.listYoung().ids, 2*len(old))
}

func TestATouchAfterItsPassIgnoresTheNext(t *testing.T) {
	kept := newPair()
	id := heap.Handle(kept.ID())
	g := listAll()
	first := startWatch(g)
	g.readEdges()
	g.spareUnexplained()
	_, err := finish(g, first)
	require.NoError(t, err)

	kept.Release()
	second := startWatch(g) // the same arrays, in which the pair is now doomed
	g.readEdges()
	g.spareUnexplained()
	second.spareTouchedAndSeal()
	assert.True(t, first.touch(id))
	assert.False(t, second.touch(id))
	freed, err := finish(g, second)
	assert.NoError(t, err)
	assert.Equal(t, 2, freed)
}
