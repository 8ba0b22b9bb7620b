//go:build !arcsteps

//arcvet:ignore these tests have bugs on purpose

package arctest_test

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

type packetRef = refs.Strong[Packet]

// A confined is torn down on a thread.
type confined struct {
	s      *arctest.Schedule
	thread *refs.Thread
}

func (c *confined) DeinitExecutor() refs.Executor { return c.thread }
func (c *confined) Deinit()                       { assert.True(c.s, c.thread.IsCurrent()) }

var blockingBodies = map[string]func(*arctest.Schedule){
	"mutex": func(s *arctest.Schedule) {
		var mu sync.Mutex
		shared := refs.New(Packet{})
		defer shared.Release()
		for range 2 {
			s.Go(func() {
				mu.Lock()
				defer mu.Unlock()
				shared.Set(refs.New(Packet{shared.Get().n + 1}))
			})
		}
		s.Wait()
		assert.Equal(s, 2, shared.Get().n)
	},
	"channel and go statements": func(s *arctest.Schedule) {
		items, p := make(chan packetRef), refs.New(Packet{})
		defer p.Release()
		var senders sync.WaitGroup
		for range 2 {
			senders.Go(func() { items <- p.Retain() })
		}
		go func() { senders.Wait(); close(items) }()
		for item := range items {
			item.Release()
		}
	},
	"queue": func(s *arctest.Schedule) {
		q := refs.NewQueue[packetRef](s.Context(), 1)
		s.Go(func() {
			for range 3 {
				q.Send(s.Context(), refs.New(Packet{}))
			}
		})
		item, err := q.Receive(s.Context())
		require.NoError(s, err)
		item.Release()
	},
	"cache": func(s *arctest.Schedule) {
		var cache refs.Cache[int, Packet]
		for range 2 {
			s.Go(func() {
				p, err := cache.LoadOrCreate(context.Background(), 1, func() (packetRef, error) { return refs.New(Packet{}), nil })
				assert.NoError(s, err)
				p.Release()
			})
		}
	},
	"refs.Wait": func(s *arctest.Schedule) {
		p := refs.New(Packet{})
		id := p.ID()
		s.Go(p.Release)
		assert.NoError(s, refs.Wait(s.Context(), id))
		arctest.State(s, id, lifecycle.Dead)
	},
	"a thread and a group": func(s *arctest.Schedule) {
		thread := refs.NewThread()
		defer thread.Close()
		view := refs.New(confined{s, thread})
		other := view.Retain()
		var group refs.Group
		group.Add(view.ID())
		s.Go(view.Release)
		s.Go(other.Release)
		assert.NoError(s, group.Wait(s.Context()))
	},
	"condition and once": func(s *arctest.Schedule) {
		var once sync.Once
		var p packetRef
		made := sync.NewCond(new(sync.Mutex))
		for range 2 {
			s.Go(func() {
				once.Do(func() {
					made.L.Lock()
					defer made.L.Unlock()
					s.Point("make")
					p = refs.New(Packet{})
					made.Signal()
				})
			})
		}
		made.L.Lock()
		defer made.L.Unlock()
		for p.IsZero() {
			made.Wait()
		}
		p.Release()
	},
	"loops that yield": func(s *arctest.Schedule) {
		isSet := false
		for range 2 {
			s.Go(func() {
				for !isSet {
					s.Yield()
				}
			})
		}
		s.Go(func() { s.Point("set"); isSet = true })
	},
	"sleep": func(s *arctest.Schedule) {
		p := refs.New(Packet{})
		q := p.Retain()
		s.Go(func() { time.Sleep(time.Millisecond); p.Release() })
		s.Go(q.Release)
	},
}

func TestBodiesMayBlock(t *testing.T) {
	for name, body := range blockingBodies {
		t.Run(name, func(t *testing.T) {
			arctest.Check(t)
			result := arctest.Explore(t, body, arctest.RandomSchedules(20, 1))
			assert.Greater(t, result.Schedules, 1)
		})
	}
}

func TestExploringBesideOtherTests(t *testing.T) {
	alone := arctest.Explore(t, blockingBodies["mutex"], arctest.MaxPreemptions(1), arctest.RandomSchedules(0, 0))
	var stop atomic.Bool
	var others sync.WaitGroup
	defer others.Wait()
	defer stop.Store(true)
	others.Go(func() {
		for !stop.Load() {
			p := refs.New(Packet{})
			p.Release()
			others.Go(func() {})
			time.Sleep(time.Microsecond)
		}
	})
	var explorations sync.WaitGroup
	defer explorations.Wait()
	for range 2 {
		explorations.Go(func() {
			assert.Equal(t, alone, arctest.Explore(t, blockingBodies["mutex"], arctest.MaxPreemptions(1), arctest.RandomSchedules(0, 0)))
		})
	}
}

func TestADeadlockSaysWhoWaitsWhere(t *testing.T) {
	_, failure := explored(func(s *arctest.Schedule) {
		var locks [2]sync.Mutex
		for i := range 2 {
			s.Go(func() {
				locks[i].Lock()
				defer locks[i].Unlock()
				s.Point("between")
				locks[1-i].Lock()
				defer locks[1-i].Unlock()
			})
		}
		s.Wait()
	}, arctest.Patience(time.Second))
	assert.Regexp(t, `1 preemption.*\ndeadlock.*\n  the body waits in Schedule.Wait at blocking_test.go:\d+\n(  goroutine [12] blocks in sync.Mutex.Lock at blocking_test.go:\d+\n){2}`, failure)
}

func TestATimerMayEndAWait(t *testing.T) {
	arctest.Explore(t, func(s *arctest.Schedule) {
		p := refs.New(Packet{})
		defer p.Release()
		ctx, cancel := context.WithTimeout(s.Context(), 10*time.Millisecond)
		defer cancel()
		assert.ErrorIs(s, refs.Wait(ctx, p.ID()), context.DeadlineExceeded)
	})
}

func TestWhatItCannotControlIsAClearError(t *testing.T) {
	runs := 0
	nothing := func(*arctest.Schedule) {}
	for _, tc := range []struct {
		want    string
		body    func(*arctest.Schedule)
		options []arctest.ExploreOption
	}{
		{`does not repeat.* had the body do run \d+ at blocking_test.go`, func(s *arctest.Schedule) { runs++; s.Point(fmt.Sprint("run ", runs)) }, nil},
		{`the body did not start used its arctest_test.Packet at blocking_test.go`, func(s *arctest.Schedule) {
			p, done := refs.New(Packet{}), make(chan bool)
			time.AfterFunc(0, func() { p.Release(); close(done) })
			<-done
		}, nil},
		{`has gone 50ms without an operation.* at blocking_test.go`, func(*arctest.Schedule) { time.Sleep(time.Hour) }, []arctest.ExploreOption{arctest.Patience(50 * time.Millisecond)}},
		{`not finished after 20000 steps`, func(s *arctest.Schedule) {
			for {
				s.Point("spin")
			}
		}, nil},
		{`did not come to "Weak.Lod".*\["start" "a"\]`, func(s *arctest.Schedule) { s.Go(func() { s.Point("a") }).PauseAt("Weak.Lod") }, nil},
		{`from the body of another`, func(s *arctest.Schedule) { arctest.Explore(s, nothing) }, nil},
		{`does not fit`, nothing, []arctest.ExploreOption{arctest.Replay("ops 1.1>2")}},
		{`"1.1>2x" is not a switch`, nothing, []arctest.ExploreOption{arctest.Replay("ops 1.1>2x")}},
		{`-tags arcsteps`, nothing, []arctest.ExploreOption{arctest.Replay("steps")}},
		{`above 0`, nothing, []arctest.ExploreOption{arctest.MaxSchedules(0)}},
		{`needs a body`, nil, nil},
	} {
		_, failure := explored(tc.body, tc.options...)
		assert.Regexp(t, tc.want, failure)
	}
	synctest.Test(t, func(t *testing.T) {
		_, failure := explored(nothing)
		assert.Contains(t, failure, "synctest bubble")
	})
}

func TestAFirstRunMayDiffer(t *testing.T) {
	var once sync.Once
	arctest.Explore(t, func(s *arctest.Schedule) { once.Do(func() { s.Point("filling a cache") }) })
}
