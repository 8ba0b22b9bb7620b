package memgraph_test

import (
	"flag"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

var liveCaptures = flag.Int("live-captures", 4, "how many live captures to take of a busy program")

func leaksOf(t *testing.T, s *memgraph.Snapshot) *memgraph.LeakReport {
	report, err := s.Leaks()
	require.NoError(t, err)
	return report
}

func whyOf(t *testing.T, s *memgraph.Snapshot, id lifecycle.ID) *memgraph.Explanation {
	why, err := s.Why(id)
	require.NoError(t, err)
	return why
}

// leakHub makes a hub that only holds itself, until the test or the returned function ends that.
func leakHub(t *testing.T, store hubStore) (_ lifecycle.ID, end func()) {
	hub := refs.New(Hub{})
	defer hub.Release()
	store(hub.Get(), hub.Retain())
	weak := hub.Weak()
	end = func() {
		breakOpen(weak)
		weak.Release()
	}
	t.Cleanup(end)
	return hub.ID(), end
}

func TestLiveCaptureFindsCyclesAtFixedOffsets(t *testing.T) {
	type self = refs.Strong[Hub]
	inEachMode(t, func(t *testing.T, tracked bool) {
		ids := map[string]lifecycle.ID{}
		for want, store := range map[string]hubStore{
			"Hub.next -> Hub":           func(h *Hub, s self) { h.next = s },
			"Hub.nested.pair[1] -> Hub": func(h *Hub, s self) { h.nested.pair[1] = s },
			"Hub.slot -> Hub":           func(h *Hub, s self) { h.slot.Store(s) },
			"Hub.onTap -> captured Hub": func(h *Hub, s self) { h.onTap = refs.NewAction(smallValue{s}, func(*smallValue) {}) },
			"Hub.box.hub -> Hub":        func(h *Hub, s self) { h.box = cow.NewBox(smallValue{s}) },
			"Hub.boxed.hub -> Hub":      func(h *Hub, s self) { h.boxed = existential.New[fmt.Stringer](&largeValue{hub: s}) },
			"Hub.class -> Hub":          func(h *Hub, s self) { h.class = existential.NewClass[fmt.Stringer](s) },
		} {
			ids[want], _ = leakHub(t, store)
		}
		s := captured(t, memgraph.Live())
		require.True(t, s.Live())
		for want, id := range ids {
			if why := whyOf(t, s, id); assert.True(t, why.Leaked, want) {
				assert.Equal(t, want, why.Cycle.Text)
				assert.False(t, why.Unknown, want)
				assert.Equal(t, tracked, slices.ContainsFunc(why.Retains, func(r memgraph.RetainSite) bool { return r.Field != "" }), want)
			}
		}
		assert.Len(t, leaksOf(t, s).Leaks, len(ids))
	})
}

func TestWhatALiveCaptureDidNotReadIsUnknown(t *testing.T) {
	type self = refs.Strong[Hub]
	type other struct{}
	inEachMode(t, func(t *testing.T, _ bool) {
		for field, store := range map[string]hubStore{
			"Hub.list[…]":                  func(h *Hub, s self) { h.list = []self{s} },
			"Hub.byName[…]":                func(h *Hub, s self) { h.byName = map[string]self{"key": s} },
			"Hub.value":                    func(h *Hub, s self) { h.value = existential.New[fmt.Stringer](&smallValue{s}) },
			"arrayStorage[Strong[Hub]][…]": func(h *Hub, s self) { h.array.Append(s) },
		} {
			id, end := leakHub(t, store)
			bystander := refs.New(other{})
			s := captured(t, memgraph.Live())
			why, report := whyOf(t, s, id), leaksOf(t, s)
			assert.True(t, why.Unknown && !why.Leaked, field)
			assert.Contains(t, why.Reason, "a field that was not read ("+field+")")
			assert.Empty(t, report.Leaks, field)
			assert.Positive(t, report.Unknown, field)
			assert.Contains(t, report.String(), "Not read: "+field+" in 1 object")
			assert.Contains(t, report.String(), "can crash a running program")
			assert.Equal(t, field == "Hub.value", whyOf(t, s, bystander.ID()).Unknown, "only an untyped field could hold it: %s", field)
			bystander.Release()
			end()
		}
	})
}

func TestWhatChangesDuringACaptureIsNoLeak(t *testing.T) {
	for name, change := range map[string]func(*Hub) refs.Strong[Hub]{
		"a count":         func(h *Hub) refs.Strong[Hub] { return h.next.Retain() },
		"only its fields": func(h *Hub) refs.Strong[Hub] { return h.next.Take() },
	} {
		var hub *Hub
		id, end := leakHub(t, func(h *Hub, s refs.Strong[Hub]) { hub, h.next = h, s })
		s := captured(t)
		require.Len(t, leaksOf(t, s).Leaks, 1)
		outside := change(hub)
		s.MarkMoved()
		assert.Empty(t, leaksOf(t, s).Leaks, name)
		assert.Contains(t, whyOf(t, s, id).Reason, "changed during the capture", name)
		outside.Release()
		end()
	}

	zombie := refs.New(Hub{})
	unowned := zombie.Unowned()
	zombie.Release()
	s := captured(t, memgraph.HeadersOnly())
	assert.Contains(t, leaksOf(t, s).String(), "ZOMBIE", "headers are enough for one that stays")
	unowned.Release()
	s.MarkMoved()
	assert.Empty(t, leaksOf(t, s).Leaks)
}

func TestABusyObjectStillHasItsPath(t *testing.T) {
	owner := refs.New(Hub{next: refs.New(Hub{})})
	defer owner.Release()
	s := captured(t)
	reader := owner.Get().next.Retain()
	defer reader.Release()
	s.MarkMoved()
	why := whyOf(t, s, reader.ID())
	assert.True(t, why.Unknown)
	assert.Equal(t, "Hub.next -> Hub", why.Path.Text)
}

// Each of these keeps a cycle in use by one reference, which a single reading can miss.
var cycleJugglers = []func(h *refs.Strong[Hub]){
	func(h *refs.Strong[Hub]) {
		h.Get().next = h.Retain()
		h.Get().next.Release()
	},
	func(h *refs.Strong[Hub]) {
		hub := h.Get()
		if hub.next.IsZero() && hub.nested.pair[0].IsZero() {
			hub.next = h.Retain()
		}
		hub.next, hub.nested.pair[0] = hub.nested.pair[0].Take(), hub.next.Take()
	},
	func(h *refs.Strong[Hub]) {
		hub := h.Get()
		hub.list = append(hub.list, h.Retain())
		hub.boxed.Set(existential.New[fmt.Stringer](&largeValue{hub: h.Retain()}))
		hub.boxed.Set(existential.New[fmt.Stringer](&smallValue{h.Retain()}))
		refs.Destroy(&hub.list)
		hub.list = nil
	},
}

func TestLiveCaptureOfABusyProgramFindsItsOneCycle(t *testing.T) {
	inEachMode(t, func(t *testing.T, _ bool) {
		leakHub(t, func(h *Hub, s refs.Strong[Hub]) { h.slot.Store(s) })
		shared := refs.New(Hub{})
		defer shared.Release()
		var stop atomic.Bool
		var workers sync.WaitGroup
		defer workers.Wait()
		defer stop.Store(true)
		workers.Go(func() { churn(t, shared, &stop) })
		workers.Go(func() {
			hubs := make([]refs.Strong[Hub], 4*len(cycleJugglers))
			for i := range hubs {
				hubs[i] = refs.New(Hub{})
			}
			for isRunning(&stop) {
				for i := range hubs {
					cycleJugglers[i%len(cycleJugglers)](&hubs[i])
				}
			}
			for i := range hubs {
				refs.Destroy(hubs[i].Get())
				hubs[i].Release()
			}
		})
		captures := *liveCaptures
		if testing.Short() {
			captures = 2
		}
		for range captures {
			report := leaksOf(t, captured(t, memgraph.Live()))
			require.Empty(t, report.Uncounted)
			// A worker that the system holds up may really leave a zombie for that long.
			cycles := slices.DeleteFunc(report.Leaks, func(l memgraph.Leak) bool { return l.Kind != memgraph.RootCycle })
			require.Len(t, cycles, 1)
			require.Equal(t, "Hub.slot -> Hub", cycles[0].Path.Text)
		}
	})
}

func TestALeakReportSaysWhyTheCollectorPassesOverACycle(t *testing.T) {
	type peer struct{ peers []refs.Atomic[peer] }
	p := refs.New(peer{make([]refs.Atomic[peer], 1)})
	id, slot := p.ID(), &p.Get().peers[0]
	slot.Store(p)
	defer slot.Release()
	s := captured(t)
	const want = "peer.peers[…] is an Atomic inside a slice"
	assert.Contains(t, leaksOf(t, s).String(), want)
	assert.Contains(t, whyOf(t, s, id).String(), want)
}
