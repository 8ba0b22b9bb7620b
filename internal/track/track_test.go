package track_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

func setRate(t *testing.T, rate int) {
	previous := track.SetRate(rate)
	t.Cleanup(func() { track.SetRate(previous) })
}

func thisLine() string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("track_test.go:%d", line)
}

func TestParseRate(t *testing.T) {
	for text, want := range map[string]int{"": 0, "off": 0, "0": 0, " FULL\n": 1, "1": 1, "sampled": 1000, "64": 64} {
		got, err := track.ParseRate(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"-1", "on", "1.5", "99999999999999999999"} {
		_, err := track.ParseRate(text)
		assert.ErrorContains(t, err, text)
	}
}

func TestHoldsOverlapAndLeaveTheRateAlone(t *testing.T) {
	setRate(t, 0)
	first, second := track.HoldFull(), track.HoldFull()
	track.SetRate(50)
	first()
	first()
	assert.Equal(t, 1, track.RateInEffect())
	second()
	assert.Equal(t, 50, track.RateInEffect())
}

// Objects that are released at once differ only in their generation, and those that
// are kept only in their place.
func TestSamplingKeepsItsRateHoweverObjectsAreMade(t *testing.T) {
	const n = 100_000
	for _, rate := range []int{2, 16, 1000} {
		for _, keep := range []bool{false, true} {
			setRate(t, rate)
			var kept []refs.Strong[int]
			start := track.Serial()
			for range min(n, rate*2000) {
				if s := refs.New(0); keep {
					kept = append(kept, s)
				} else {
					s.Release()
				}
			}
			assert.InEpsilon(t, min(n/rate, 2000), track.Serial()-start, 0.4, "1 in %d, kept: %v", rate, keep)
			refs.Destroy(&kept)
		}
	}
}

func TestTheRateConcernsOnlyNewObjects(t *testing.T) {
	setRate(t, 0)
	plain := refs.New(0)
	track.SetRate(1)
	tracked := refs.New(0)
	id, plainID := tracked.ID(), plain.ID()
	plain.Release()
	track.SetRate(0)
	tracked.Release()
	assert.Nil(t, track.Find(plainID))
	events, _ := track.Find(id).History()
	assert.Equal(t, lifecycle.Dead, events[len(events)-1].State)
}

func TestHistoryKeepsTheFirstEventAndTheLatest(t *testing.T) {
	setRate(t, 1)
	s := refs.New(0)
	defer s.Release()
	for range 100 {
		again := s.Retain()
		again.Release()
	}
	last := s.Unowned()
	defer last.Release()
	events, dropped := track.Find(s.ID()).History()
	require.Len(t, events, track.MaxEvents)
	assert.Equal(t, 202-track.MaxEvents, dropped)
	assert.Equal(t, lifecycle.Created, events[0].Kind)
	assert.Equal(t, lifecycle.Unowned, events[len(events)-1].Ref)
}

func TestADoubleReleaseFaultsAtTheGuiltyCallWhileOwnersRemain(t *testing.T) {
	setRate(t, 1)
	owner, made := refs.New(0), thisLine()
	defer owner.Release()
	lent := owner.Retain()
	copied := lent
	released := func() string { lent.Release(); return thisLine() }()

	err := copied.Close() //arcvet:ignore the bug under test
	var fault *lifecycle.Fault
	require.True(t, errors.As(err, &fault))
	assert.Equal(t, lifecycle.ErrStale, fault.Kind)
	assert.ErrorContains(t, fault, "made at "+made+"; released at "+released)
	assert.Equal(t, 1, object.Inspect(owner.ID()).Strong, "the owner's reference is untouched")
}

func TestASpentTicketStillFaultsOnceItIsForgotten(t *testing.T) {
	setRate(t, 1)
	owner := refs.New(0)
	defer owner.Release()
	lent := owner.Retain()
	copied := lent
	lent.Release()
	for range 20_000 {
		again := owner.Retain()
		again.Release()
	}
	assert.ErrorIs(t, copied.Close(), lifecycle.ErrStale) //arcvet:ignore the bug under test
	assert.Equal(t, 1, object.Inspect(owner.ID()).Strong)
}

func TestSinceAndOutstandingListWhatIsLeft(t *testing.T) {
	setRate(t, 1)
	older := refs.New(0)
	defer older.Release()
	start := track.Serial()
	gone, left := refs.New(0), refs.New(0)
	weak := left.Weak()
	defer weak.Release()
	gone.Release()
	left.Release()

	var ids []lifecycle.ID
	for id := range track.Since(start) {
		ids = append(ids, id)
	}
	assert.Equal(t, []lifecycle.ID{weak.ID()}, ids)
	kinds := map[lifecycle.ID]lifecycle.RefKind{}
	for _, ticket := range track.Outstanding() {
		kinds[ticket.Object] = ticket.Kind
	}
	assert.Equal(t, map[lifecycle.ID]lifecycle.RefKind{older.ID(): lifecycle.Strong, weak.ID(): lifecycle.Weak}, kinds)
}

func heapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestTrackingHoldsNoMoreMemoryTheLongerItRuns(t *testing.T) {
	setRate(t, 1)
	busy := refs.New(0)
	defer busy.Release()
	const n = 20_000 // more than the quarantines hold
	round := func() int {
		for range n {
			brief, again := refs.New(0), busy.Retain()
			brief.Release()
			again.Release()
		}
		return heapInUse()
	}
	full := round()
	assert.Less(t, round()-full, n*16, "a record and its tickets are hundreds of bytes")
}

func TestTrackingGivesItsMemoryBackAfterAPeak(t *testing.T) {
	setRate(t, 1)
	const n = 60_000
	peak := func() (inUse int) {
		all := make([]refs.Strong[int], n)
		defer refs.Destroy(&all)
		for i := 0; i < n; i += 2 {
			all[i] = refs.New(i)
			all[i+1] = all[i].Retain()
		}
		return heapInUse()
	}
	before := heapInUse()
	during := peak()
	for range 20_000 { // plain objects take the place of those that faults could still describe
		brief := refs.New(0)
		brief.Release()
	}
	const quarantined = (4096 + 16384) * 128
	assert.Less(t, heapInUse()-before-quarantined, (during-before)/10)
}

func TestPollingAGoneObjectKeepsHowItWentInItsHistory(t *testing.T) {
	setRate(t, 1)
	s := refs.New(0)
	w := s.Weak()
	defer w.Release()
	s.Release()
	for range 2 * track.MaxEvents {
		w.With(func(*int) {})
	}
	events, dropped := track.Find(w.ID()).History()
	assert.Zero(t, dropped)
	assert.Equal(t, lifecycle.LoadFailed, events[len(events)-1].Kind)
}

func TestAStackWithNoCallOfTheUsersBlamesNothing(t *testing.T) {
	setRate(t, 1)
	s := refs.New(0)
	id, dead := s.ID(), make(chan struct{})
	defer object.Observe(func(e lifecycle.Event) {
		if e.ID == id && e.Kind == lifecycle.StateChanged && e.State == lifecycle.Dead {
			close(dead)
		}
	})()
	ctx, cancel := context.WithCancel(t.Context())
	context.AfterFunc(ctx, s.Release)
	cancel()
	<-dead
	at := track.Find(id).ReleasedAt()
	require.NotNil(t, at)
	assert.Empty(t, at.Frames())
}

func TestARetainThroughTheStandardLibraryBlamesItsCaller(t *testing.T) {
	setRate(t, 1)
	start := track.Serial()
	var numbers cow.Array[int]
	defer numbers.Release()
	err, line := json.Unmarshal([]byte("[1,2]"), &numbers), thisLine()
	require.NoError(t, err)
	var blamed []string
	for _, record := range track.Since(start) {
		blamed = append(blamed, fmt.Sprint(record.MadeAt.Trace()[0]))
	}
	assert.Equal(t, []string{line}, blamed)
}
