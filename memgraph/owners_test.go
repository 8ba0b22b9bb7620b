package memgraph_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

// leftoverOf reports on one object, by way of a live snapshot's file.
func leftoverOf(t *testing.T, id lifecycle.ID) (*memgraph.LeakReport, *memgraph.Explanation) {
	s, err := memgraph.Capture(memgraph.Live(), memgraph.Only(id))
	require.NoError(t, err)
	var file bytes.Buffer
	_, err = s.WriteTo(&file)
	require.NoError(t, err)
	s, err = memgraph.Read(&file)
	require.NoError(t, err)
	report, err := s.Leftovers(nil)
	require.NoError(t, err)
	why, err := s.Why(id)
	require.NoError(t, err)
	return report, why
}

func TestTheOwnersBehindGoPointersAreNamedByTheUsersLine(t *testing.T) {
	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
	owner := refs.New(sharedIndex{})
	id := owner.ID()
	backed, counted := refs.NewBacked(searchIndex(owner)), refs.NewCounted(exportIndex(owner))
	defer backed.Close()
	defer counted.Release()
	owner.Release()
	backed.With(func(*sharedIndex) {
		report, why := leftoverOf(t, id)
		assert.Equal(t, memgraph.HeldFromOutside, report.Leaks[0].Kind)
		for _, text := range []string{holdersOf(t, id).String(), report.String(), why.String()} {
			assert.Contains(t, text, ".searchIndex)")
			assert.Contains(t, text, ".exportIndex)")
			assert.Contains(t, text, "owners_test.go:") // the reference that With holds
			assert.NotContains(t, text, "(refs.")
		}
	})
}

func TestDeclaredBytesAreInEveryTotalUntilTheTeardown(t *testing.T) {
	const declared = 3 << 20
	before := memgraph.Stats().Total.OffHeap
	owner := refs.New(sharedIndex{})
	zombie := owner.Unowned()
	defer zombie.Release()
	refs.DeclareBytes(owner.ID(), declared)
	assert.EqualValues(t, declared, memgraph.Stats().Total.OffHeap-before)
	report, why := leftoverOf(t, owner.ID())
	assert.EqualValues(t, declared, report.Total.OffHeap)
	assert.Contains(t, why.String(), "3.0 MiB off the heap")

	owner.Release()
	assert.Equal(t, before, memgraph.Stats().Total.OffHeap)
}

// A laterExecutor runs its one job when it is told to.
type laterExecutor struct {
	job       func()
	isRunning bool
}

func (e *laterExecutor) IsCurrent() bool          { return e.isRunning }
func (e *laterExecutor) Enqueue(job func()) error { e.job = job; return nil }

type confined struct {
	executor *laterExecutor
	held     refs.Strong[sharedIndex]
}

func (c *confined) DeinitExecutor() refs.Executor { return c.executor }

func TestATeardownThatAnExecutorHasQueuedIsToldFromOneThatRuns(t *testing.T) {
	executor := new(laterExecutor)
	owner := refs.New(confined{executor, refs.New(sharedIndex{})})
	id := owner.ID()
	owner.Release()
	report, why := leftoverOf(t, id)
	executor.isRunning = true
	executor.job()

	assert.Equal(t, "It is waiting for its executor to finish its teardown.", why.Reason)
	require.Len(t, report.Leaks, 1)
	assert.Equal(t, memgraph.InDeinit, report.Leaks[0].Kind)
	assert.Contains(t, report.String(), "1 teardown left to an executor")
	assert.Contains(t, report.String(), "holds memgraph_test.sharedIndex")
}
