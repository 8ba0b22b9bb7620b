//go:build !arcsteps

//arcvet:ignore these tests have bugs on purpose

package arctest_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/refs"
)

// A link calls a function in its Deinit.
type link struct {
	next   refs.Atomic[link]
	deinit func()
}

func (l *link) Deinit() { l.deinit() }

// dropRing leaves a cycle with a member for each function.
func dropRing(deinits ...func()) {
	var ring []refs.Strong[link]
	defer refs.Destroy(&ring)
	for _, deinit := range deinits {
		ring = append(ring, refs.New(link{deinit: deinit}))
	}
	for i, member := range ring {
		member.Get().next.Store(ring[(i+1)%len(ring)].Retain())
	}
}

// Each body sets off several things at once, in an order that a map or the heap would choose.
func TestTheLibraryKeepsABodyRepeating(t *testing.T) {
	for name, body := range map[string]func(s *arctest.Schedule, points []func()){
		"queues of one context": func(s *arctest.Schedule, points []func()) {
			for _, point := range points {
				refs.NewQueue[refs.Strong[link]](s.Context(), 1).Send(s.Context(), refs.New(link{deinit: point}))
			}
		},
		"context.AfterFunc": func(s *arctest.Schedule, points []func()) {
			for _, point := range points {
				l := refs.New(link{deinit: point})
				context.AfterFunc(s.Context(), l.Release)
			}
		},
		"a cache's entries": func(s *arctest.Schedule, _ []func()) {
			var cache refs.Cache[int, Packet]
			for key := range 4 {
				p, _ := cache.LoadOrCreate(s.Context(), key, func() (packetRef, error) { return refs.New(Packet{}), nil })
				s.Cleanup(p.Release)
			}
			reader := s.Go(func() { p, _ := cache.Load(0); p.Release() })
			reader.PauseAt("Weak.Load")
			clearer := s.Go(cache.Clear)
			clearer.PauseAt("Weak.Release")
			reader.Wait()
			s.Wait()
		},
		"a cycle's members": func(_ *arctest.Schedule, points []func()) {
			dropRing(points...)
			cycles.Collect()
		},
	} {
		_, failure := explored(func(s *arctest.Schedule) {
			var points []func()
			for i := range 3 {
				points = append(points, func() { s.Point(fmt.Sprint(i)) })
			}
			body(s, points)
			orders(map[string]int{}, 2, 4)(s)
		}, arctest.MaxSchedules(100), arctest.RandomSchedules(0, 0))
		assert.Empty(t, failure, name)
	}
}

func TestAReplayMayHaveAFirstRunThatDiffers(t *testing.T) {
	once := new(sync.Once)
	body := func(s *arctest.Schedule) {
		once.Do(func() { s.Point("filling a cache") })
		ran := false
		s.Go(func() { ran = true })
		s.Point("between")
		assert.False(s, ran)
	}
	result, failure := explored(body)
	require.Contains(t, failure, "Should be false")
	once = new(sync.Once) // as in a new process
	_, failure = explored(body, arctest.Replay(result.Replay))
	assert.Contains(t, failure, "Should be false")
}
