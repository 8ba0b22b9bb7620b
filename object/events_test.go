package object_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// lives take an object through each way of ending, and return its ID.
var lives = map[string]func() lifecycle.ID{
	"plain": func() lifecycle.ID {
		s := object.New(1)
		defer s.Release()
		return s.ID()
	},
	"field": func() lifecycle.ID {
		child := object.New(1)
		id, parent := child.ID(), object.New(struct{ child object.Strong }{child})
		parent.Release()
		return id
	},
	"zombie": func() lifecycle.ID {
		s := object.New(1)
		u := s.Unowned()
		defer u.Release()
		s.Release()
		_, _ = u.TryLoad() //arcvet:ignore it fails
		return u.ID()
	},
	"side table": func() lifecycle.ID { return endWeakly(object.New(1)) },
	"large":      func() lifecycle.ID { return endWeakly(object.New([100]int{})) },
	"failed Init": func() (id lifecycle.ID) {
		defer object.Observe(func(e lifecycle.Event) { id = e.ID })()
		_, _ = object.Init(func(*int) error { return assert.AnError }) //arcvet:ignore it fails
		return id
	},
}

func endWeakly(s object.Strong) lifecycle.ID {
	w, u := s.Weak(), s.Unowned()
	defer w.Release()
	s.Release()
	u.Release()
	gone, _ := w.Load()
	gone.Release()
	return w.ID()
}

func TestEventsAgreeWithInspect(t *testing.T) {
	for _, rate := range []int{0, 1} {
		for name, live := range lives {
			previous, heard := track.SetRate(rate), 0
			stop := object.ObserveAll(func(e lifecycle.Event) {
				heard++
				i := object.Inspect(e.ID)
				assert.Equal(t, []any{i.State, i.Strong, i.Unowned, i.Weak, i.HasSideTable, i.Held()},
					[]any{e.State, e.Strong, e.Unowned, e.Weak, e.HasSideTable, e.Held()}, "%s: %v", name, e)
			})
			live()
			stop()
			track.SetRate(previous)
			assert.GreaterOrEqual(t, heard, 4, name)
		}
	}
}

// Without an observer a tracked object takes shortcuts, and its history is stored packed.
func TestAHistoryIsWhatAnObserverHears(t *testing.T) {
	defer track.SetRate(track.SetRate(1))
	for name, live := range lives {
		heard := map[lifecycle.ID][]track.Event{}
		stop := object.ObserveAll(func(e lifecycle.Event) {
			heard[e.ID] = append(heard[e.ID], track.Event{Goroutine: e.Goroutine, Strong: e.Strong, Unowned: e.Unowned, Weak: e.Weak,
				Kind: e.Kind, Ref: e.Ref, From: e.From, Cause: e.Cause, State: e.State, HasSideTable: e.HasSideTable})
		})
		observed := live()
		stop()
		history, _ := track.Find(live()).History()
		for i, e := range history {
			assert.True(t, strings.HasSuffix(e.At.Line().File, "events_test.go"), "%s: %v is at %s", name, e.Kind, e.At.Line().File)
			history[i].At = nil
		}
		assert.Equal(t, heard[observed], history, name)
	}
}

func TestEventsTellLoadsAndWhatIsHeld(t *testing.T) {
	s := object.New(1)
	var slot object.Atomic
	slot.Store(s.Retain())
	w, u := s.Weak(), s.Unowned()
	defer w.Release()
	defer u.Release()
	var all []string
	defer object.ObserveAll(func(e lifecycle.Event) { all = append(all, strings.SplitN(e.String(), " ", 3)[2]) })()
	older, stop := record()
	defer stop()

	fromWeak, _ := w.Load()
	fromWeak.Release()
	fromUnowned := u.Load()
	fromUnowned.Release()
	fromSlot, _ := slot.Load()
	fromSlot.Release()
	slot.Release()
	s.Release()
	none, _ := w.Load()
	none.Release()
	none, _ = u.TryLoad()
	none.Release()
	none, _ = object.Weak{}.Load()
	none.Release()

	require.Equal(t, []string{
		"strong retained by weak load (3/2/2), 3 held", "strong released (2/2/2), 2 held",
		"strong retained by unowned load (3/2/2), 3 held", "strong released (2/2/2), 2 held",
		"strong retained by atomic load (3/2/2), 3 held", "strong released (2/2/2), 2 held",
		"strong released (1/2/2), 1 held", "strong released (1/2/2), 0 held",
		"became Deiniting (1/2/2)", "became Deinited (1/1/2)",
		"weak load failed (1/1/2)", "unowned load failed (1/1/2)",
	}, all)
	assert.Equal(t, all[:len(all)-2], *older, "Observe hears of no failed load")
	assert.Equal(t, lifecycle.Held{Unowned: 1, Weak: 1}, object.Inspect(w.ID()).Held())
}

func TestEventsNameTheirGoroutine(t *testing.T) {
	goroutines := map[lifecycle.EventKind]uint64{}
	defer object.Observe(func(e lifecycle.Event) { goroutines[e.Kind] = e.Goroutine })()
	s := object.New(1)
	var other uint64
	var wg sync.WaitGroup
	wg.Go(func() {
		other = proc.CurrentGoroutine().ID
		s.Release()
	})
	wg.Wait()
	assert.Equal(t, map[lifecycle.EventKind]uint64{
		lifecycle.Created: proc.CurrentGoroutine().ID, lifecycle.Released: other, lifecycle.StateChanged: other,
	}, goroutines)
}
