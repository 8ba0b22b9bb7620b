package graphtest

import (
	"fmt"
	"time"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// Sample returns a small tracked heap with a leak of every kind. It is what
// memgraph/testdata/v1.memgraph holds, so it cannot change.
func Sample() *heapdump.Dump {
	h := new(Heap)
	server := h.At("main.serve", "app/server.go", 20).New("main.Server")
	config := h.New("main.Config")
	config.Immortal = true
	server.Store("config", lifecycle.UnownedUnsafe, config)

	for i := range 3 {
		parent := h.At("main.openScreen", "app/screen.go", 31).New("main.Parent")
		child := parent.Own("child", h.At("main.openScreen", "app/screen.go", 32).New("main.Child"))
		child.Store("parent", lifecycle.Weak, parent)
		onTap := child.Own("onTap", h.At("main.(*Child).OnTap", "app/child.go", 18).NewAs("refs.Closure[func()]", heapdump.Closure))
		onTap.Store("self", lifecycle.Strong, parent)
		images := parent.Own("images", h.At("main.loadImages", "app/image.go", 44).NewAs("cow.buffer[main.Image]", heapdump.Storage))
		for j := range 2 {
			images.Own(fmt.Sprintf("[%d]", j), h.New("main.Image")).OffHeap = 1 << 20
		}
		if i == 0 {
			h.At("main.(*Server).Show", "app/server.go", 48)
			server.Store("screen", lifecycle.Weak, parent)
		}
		h.At("main.closeScreen", "app/screen.go", 57)
		parent.Release()
	}
	for i := range 2 {
		socket := h.At("main.accept", "app/server.go", 61).New("main.Socket")
		socket.Size = 4096
		h.At("main.(*Server).queue", "app/server.go", 75)
		server.Store(fmt.Sprintf("pending[%d]", i), lifecycle.Unowned, socket)
		h.At("main.hangUp", "app/server.go", 90)
		socket.Release()
	}
	session := h.At("main.login", "app/session.go", 14).New("main.Session")
	h.At("main.(*Server).remember", "app/server.go", 102)
	server.Store("byName[…]", lifecycle.Weak, session)
	h.At("main.logout", "app/session.go", 29)
	session.Release()
	timer := h.At("main.startTimer", "app/timer.go", 9).New("main.Timer")
	timer.Export(lifecycle.Strong)
	timer.Release()

	s := h.Dump()
	s.Tracks[0].Dropped = 7
	s.Taken = time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)
	s.Process = heapdump.Process{
		Program: "app", PID: 4242, Started: s.Taken.Add(-time.Minute), Resident: 11 << 20, GoHeap: 3 << 20, GoTotal: 8 << 20,
	}
	s.Regions = []heapdump.Region{
		{Start: 0x400000, End: 0x600000, Resident: 1 << 20, Permissions: "r-xp", Name: "/srv/app"},
		{Start: 0xc000000000, End: 0xc001000000, Resident: 10 << 20, Dirty: 9 << 20, Swapped: 4096, Permissions: "rw-p"},
		{Start: 0xffffffffff600000, End: 0xffffffffff601000, Permissions: "--xp", Name: "[vsyscall]"},
	}
	return s
}

// LiveSample is [Sample] with all that format 2 added. It is what
// memgraph/testdata/v2.memgraph holds, so it cannot change.
func LiveSample() *heapdump.Dump {
	const server, parent, timer = 0, 2, 23 // indexes in Objects
	s := Sample()
	s.Live = true
	s.Objects[timer].Moved = true
	queued := s.Objects[timer]
	queued.ID, queued.State, queued.Moved, queued.OnExecutor = s.Objects[len(s.Objects)-1].ID+1, lifecycle.Deiniting, false, true
	s.Objects = append(s.Objects, queued)
	s.Unread = []heapdump.Unread{{Type: s.Objects[server].Type, Field: "peers[…]", Objects: 1, Reaches: []heapdump.Reach{
		{Type: heapdump.AnyType, Kind: lifecycle.Weak}, {Type: s.Objects[server].Type, Kind: lifecycle.Strong},
	}}}
	s.Uncollected = []heapdump.Uncollected{{Reason: "Parent.child is not an Atomic", Objects: []int32{parent}}}
	track := &s.Tracks[server]
	track.Late, track.Allocated = true, 0
	track.Retains[0].Age = 90 * time.Second
	track.Events[0].Kind, track.Events[0].From, track.Events[0].Goroutine = lifecycle.LoadFailed, lifecycle.Weak, 77
	return s
}
