// Leaky leaks in each way that memgraph reports, and saves snapshots in the current
// directory: before, after, and headers.
package main

import (
	"log"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/refs"
)

type Parent struct {
	child  refs.Strong[Child]
	images cow.Array[refs.Strong[buffer.Buffer]]
}

type Child struct{ onTap refs.Action }

type Socket struct{ _ [4080]byte }

type Session struct{}

type Timer struct{}

type Server struct {
	pending []refs.Unowned[Socket]
	byName  map[string]refs.Weak[Session]
}

func showScreen() {
	parent := refs.New(Parent{child: refs.New(Child{})})
	defer parent.Release()
	image, err := buffer.New(1 << 20)
	if err != nil {
		log.Fatal(err)
	}
	parent.Get().images.Append(image)
	parent.Get().child.Get().onTap = refs.NewAction(parent.Retain(), func(*refs.Strong[Parent]) {})
}

func (s *Server) accept(name string) {
	socket, session := refs.New(Socket{}), refs.New(Session{})
	defer socket.Release()
	defer session.Release()
	s.pending = append(s.pending, socket.Unowned())
	s.byName[name] = session.Weak()
}

func startTimer() {
	timer := refs.New(Timer{})
	defer timer.Release()
	refs.PassRetained(timer)
}

func save(name string, options ...memgraph.Option) {
	s, err := memgraph.Capture(options...)
	if err == nil {
		err = s.WriteFile(name)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	server := refs.NewImmortal(Server{byName: map[string]refs.Weak[Session]{}})
	save("before")
	for range 3 {
		showScreen()
	}
	server.Get().accept("first")
	server.Get().accept("second")
	startTimer()
	save("after")
	save("headers", memgraph.HeadersOnly())
}
