package memgraph_test

import (
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

// isRunning is the condition of a busy loop. It yields where nothing would preempt the loop.
func isRunning(stop *atomic.Bool) bool {
	if runtime.GOARCH == "wasm" {
		runtime.Gosched()
	}
	return !stop.Load()
}

// churn takes objects through every state, and writes a map, until it is stopped.
func churn(t *testing.T, shared refs.Strong[Hub], stop *atomic.Bool) {
	own := refs.New(Hub{byName: map[string]refs.Strong[Hub]{}})
	defer own.Release()
	for isRunning(stop) {
		h := refs.New(Hub{next: shared.Retain()})
		weak, unowned, token := h.Weak(), h.Unowned(), refs.PassRetained(h)
		old := own.Get().byName["key"]
		own.Get().byName["key"] = refs.New(Hub{})
		old.Release()
		h.Release()
		assert.NoError(t, token.Release())
		unowned.Release()
		weak.Release()
	}
}

func TestHeadersAndStatsAreSafeInARunningProgram(t *testing.T) {
	inEachMode(t, func(t *testing.T, tracked bool) {
		shared := refs.New(Hub{})
		defer shared.Release()
		var stop atomic.Bool
		var workers sync.WaitGroup
		defer workers.Wait()
		defer stop.Store(true)
		for range 2 {
			workers.Go(func() { churn(t, shared, &stop) })
		}
		for range 15 {
			s := captured(t, memgraph.HeadersOnly())
			require.True(t, s.HeadersOnly())
			_, err := s.History(shared.ID())
			require.NotErrorIs(t, err, memgraph.ErrNoObject, "an object that stays is never missed")
			require.Equal(t, tracked, err == nil)
			require.Positive(t, memgraph.Stats().Total.Objects)
		}
	})
}

func TestStatsNeedNoTrackingAndAgreeWithASnapshot(t *testing.T) {
	type block struct{ _ [1000]byte }
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackOff))
	live, zombie, freed := refs.New(block{}), refs.New(block{}), refs.New(block{})
	defer live.Release()
	unowned, weak := zombie.Unowned(), freed.Weak()
	defer unowned.Release()
	defer weak.Release()
	zombie.Release()
	freed.Release()

	stats := memgraph.Stats()
	assert.Equal(t, captured(t).Heap(), stats)
	bytes := map[lifecycle.State]int64{}
	for _, row := range stats.Types {
		if row.Type == "memgraph_test.block" {
			bytes[row.State] = row.Total.Bytes
		}
	}
	assert.EqualValues(t, 1016, bytes[lifecycle.Live])
	assert.EqualValues(t, 1016, bytes[lifecycle.Deinited])
	assert.InDelta(t, 48, bytes[lifecycle.Freed], 32, "only a side table")
}

func TestProgressShowsForALargeHeapAndErasesItself(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackOff))
	var terminal strings.Builder
	_, err := memgraph.Capture(memgraph.Progress(&terminal))
	require.NoError(t, err)
	assert.Empty(t, terminal.String())

	root := tree(100_000)
	defer root.Release()
	_, err = memgraph.Capture(memgraph.Progress(&terminal), memgraph.HeadersOnly())
	require.NoError(t, err)
	assert.Regexp(t, `^\rmemgraph: reading 100,000 objects\rmemgraph: indexing 100,\d+ objects\rmemgraph: checking 100,\d+ objects\r +\r$`, terminal.String())
}
