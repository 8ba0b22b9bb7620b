package memgraph_test

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"runtime"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/direct"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type sharedIndex struct{ _ int }

func searchIndex(s refs.Strong[sharedIndex]) refs.Strong[sharedIndex] { return s.Retain() }
func exportIndex(s refs.Strong[sharedIndex]) refs.Strong[sharedIndex] { return s.Retain() }

func stopSampling(t *testing.T) {
	previous := memgraph.SetTracking(memgraph.TrackOff)
	t.Cleanup(func() { memgraph.SetTracking(previous) })
	if memgraph.CurrentTracking() != memgraph.TrackOff {
		t.Skip("a check keeps tracking on")
	}
}

func holdersOf(t *testing.T, id lifecycle.ID) *memgraph.HolderReport {
	t.Helper()
	report, err := memgraph.Holders(id)
	require.NoError(t, err)
	return report
}

var varying = regexp.MustCompile(`#\w+|:\d+|, [^,]* old`)

func TestHoldersCountsEarlierReferencesApart(t *testing.T) {
	stopSampling(t)
	owner := refs.New(sharedIndex{})
	id, early, token := owner.ID(), owner.Retain(), refs.PassRetained(owner)
	assert.Contains(t, holdersOf(t, id).String(), "2 strong references from unknown lines\nTo see the lines")

	require.NoError(t, memgraph.Track(id))
	require.NoError(t, memgraph.Track(id))
	held := []refs.Strong[sharedIndex]{exportIndex(owner), searchIndex(owner), searchIndex(early), searchIndex(owner)}
	weak := owner.Weak()
	defer weak.Release()
	held[1].Release()
	early.Release()
	report := holdersOf(t, id)
	assert.Equal(t, `memgraph_test.sharedIndex  is Live, and held by:
  1 strong reference from retains_test.go (memgraph_test.exportIndex)
  2 strong references from retains_test.go (memgraph_test.searchIndex)
  1 weak reference from retains_test.go (memgraph_test.`+t.Name()+`)
  1 strong reference in tokens
  1 strong reference from before tracking began
`, varying.ReplaceAllString(report.String(), ""))
	assert.GreaterOrEqual(t, report.Lines[0].Oldest, report.Lines[1].Oldest)
	assert.GreaterOrEqual(t, report.Lines[1].Oldest, report.Lines[1].Newest)

	refs.Destroy(&held)
	require.NoError(t, object.Token(token).Release(1))
	owner.Release() // the last, and from before
	report = holdersOf(t, id)
	assert.Equal(t, lifecycle.Freed, report.State)
	assert.Zero(t, report.Earlier)
	assert.Len(t, report.Lines, 1)
	assert.Contains(t, track.Find(id).ReleasedAt().Line().Function, t.Name())
}

func TestTrackSaysWhyItCannot(t *testing.T) {
	gone := refs.New(1)
	id := gone.ID()
	gone.Release()
	assert.ErrorIs(t, memgraph.Track(id), lifecycle.ErrNotLive)
	for _, never := range []lifecycle.ID{0, 12345, 1<<64 - 1} {
		assert.ErrorIs(t, memgraph.Track(never), memgraph.ErrNoObject)
		_, err := memgraph.Holders(never)
		assert.ErrorIs(t, err, memgraph.ErrNoObject)
		memgraph.Untrack(never)
	}
}

func isOnTheFastPath(s object.Strong) bool {
	_, fast := direct.Payload(direct.Handle(s))
	return fast
}

func TestUntrackLeavesEveryReferenceGood(t *testing.T) {
	stopSampling(t)
	memgraph.TrackType[sharedIndex]()
	first := object.New(sharedIndex{})
	memgraph.UntrackType[sharedIndex]()
	id, second := first.ID(), first.Retain()
	copied := second
	require.False(t, isOnTheFastPath(second))

	memgraph.Untrack(id)
	third := second.Retain()
	assert.True(t, isOnTheFastPath(third))
	assert.False(t, holdersOf(t, id).Tracked)
	second.Release()
	assert.ErrorIs(t, copied.Close(), lifecycle.ErrStale) //arcvet:ignore the bug under test

	require.NoError(t, memgraph.Track(id))
	assert.Equal(t, lifecycle.Held{Strong: 2}, holdersOf(t, id).Earlier)
	third.Release()
	first.Release()
	assert.Equal(t, lifecycle.Dead, object.Inspect(id).State)
}

func TestTrackingATypeLeavesTheOthersAlone(t *testing.T) {
	stopSampling(t)
	type scratch struct{ n int }
	refs.Recycle[scratch]()
	memgraph.TrackType[sharedIndex]()
	assert.Equal(t, []string{"memgraph_test.sharedIndex"}, memgraph.TrackedTypes())
	wanted := object.New(sharedIndex{})
	defer wanted.Release()
	assert.Len(t, holdersOf(t, wanted.ID()).Lines, 1)
	places := map[*scratch]bool{}
	for range 1000 {
		other := object.New(scratch{})
		require.True(t, isOnTheFastPath(other))
		places[(*scratch)(other.Payload())] = true
		other.Release()
	}
	assert.Less(t, len(places), 200, "they are still recycled")

	memgraph.UntrackTypeNamed("memgraph_test.sharedIndex")
	later := object.New(sharedIndex{})
	defer later.Release()
	assert.True(t, isOnTheFastPath(later))
	assert.Empty(t, memgraph.TrackedTypes())
}

type countedDeinit struct{ deinits *atomic.Int64 }

func (c *countedDeinit) Deinit() { c.deinits.Add(1) }

func TestSwitchingAndAskingUnderLoadDisturbsNoCount(t *testing.T) {
	stopSampling(t)
	const objects, users = 150, 3
	var deinits atomic.Int64
	for range objects {
		owner := refs.New(countedDeinit{&deinits})
		id := owner.ID()
		var wg sync.WaitGroup
		for range users {
			mine := owner.Retain()
			wg.Go(func() {
				defer mine.Release()
				for range 20 {
					again, weak := mine.Retain(), mine.Weak()
					runtime.Gosched()
					again.Release()
					weak.Release()
				}
			})
		}
		owner.Release()
		for i := 0; memgraph.Track(id) == nil; i++ {
			runtime.Gosched()
			assert.LessOrEqual(t, holdersOf(t, id).Earlier.Strong, 2*users)
			if i%2 == 0 {
				memgraph.Untrack(id)
			}
		}
		wg.Wait()
		report := holdersOf(t, id)
		require.Equal(t, lifecycle.Dead, report.State)
		require.Empty(t, report.Lines)
	}
	assert.EqualValues(t, objects, deinits.Load())
}

func TestTheRetainProfileBlamesTheHolderAndSharesTheBytes(t *testing.T) {
	stopSampling(t)
	const declared = 1 << 20
	memgraph.TrackType[sharedIndex]()
	defer memgraph.UntrackType[sharedIndex]()
	owner := refs.New(sharedIndex{})
	id := owner.ID()
	annex.SetBytes(id, declared)
	held := []refs.Strong[sharedIndex]{exportIndex(owner), searchIndex(owner), searchIndex(owner), searchIndex(owner)}
	defer refs.Destroy(&held)
	owner.Release()

	var written bytes.Buffer
	if proc.PureGo {
		require.NoError(t, memgraph.WriteRetainProfile(&written))
	} else {
		require.NoError(t, pprof.Lookup(memgraph.RetainProfileName).WriteTo(&written, 0))
	}
	parsed, err := profile.Parse(&written)
	require.NoError(t, err)
	assert.Equal(t, "retains/count space/bytes", fmt.Sprintf("%s/%s %s/%s", parsed.SampleType[0].Type, parsed.SampleType[0].Unit, parsed.SampleType[1].Type, parsed.SampleType[1].Unit))
	flat := map[string][2]int64{}
	for _, s := range parsed.Sample {
		if name := path.Ext(s.Location[0].Line[0].Function.Name); s.Label["type"][0] == "memgraph_test.sharedIndex" {
			flat[name] = [2]int64{flat[name][0] + s.Value[0], flat[name][1] + s.Value[1]}
		}
	}
	const share = (declared + 24) / 4
	assert.Equal(t, map[string][2]int64{".exportIndex": {1, share}, ".searchIndex": {3, 3 * share}}, flat)

	var oldest []string
	for _, line := range memgraph.OldestRetains(-1) {
		if line.Object == id {
			oldest = append(oldest, path.Ext(line.Stack[0].Function))
		}
	}
	assert.Equal(t, []string{".exportIndex", ".searchIndex"}, oldest)
	assert.Len(t, memgraph.OldestRetains(1), 1)
}

func TestWhyDoesNotListAReferenceTwiceUnderOneHeading(t *testing.T) {
	stopSampling(t)
	owner := refs.New(sharedIndex{})
	defer owner.Release()
	require.NoError(t, memgraph.Track(owner.ID()))
	held := searchIndex(owner)
	defer held.Release()
	s, err := memgraph.Capture(memgraph.Live())
	require.NoError(t, err)
	why, err := s.Why(owner.ID())
	require.NoError(t, err)
	assert.Regexp(t, `\nLines that retained it:\n  1 unreleased .*\nAll references to it:\n  2 strong references held`, why.String())
}

func TestHoldersAndTotalsAgreeOnTheNameOfWhatCMade(t *testing.T) {
	stopSampling(t)
	memgraph.TrackType[sharedIndex]()
	defer memgraph.UntrackType[sharedIndex]()
	owner := refs.New(sharedIndex{})
	defer owner.Release()
	annex.SetName(owner.ID(), "sqlite3")
	const name = "memgraph_test.sharedIndex[sqlite3]"
	assert.Contains(t, memgraph.Stats().String(), name)
	assert.Equal(t, name, holdersOf(t, owner.ID()).Type)
	assert.Contains(t, memgraph.OldestRetains(-1).String(), name)
	var written bytes.Buffer
	require.NoError(t, memgraph.WriteRetainProfile(&written))
	parsed, err := profile.Parse(&written)
	require.NoError(t, err)
	assert.Contains(t, parsed.String(), name)
}
