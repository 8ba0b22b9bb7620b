// Package constructs holds each of Go's constructs to the order of Deinits that the rules
// give. The tests of arcgen generate it and run it. This file is hand-written.
package constructs

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/refs"
)

type Node struct {
	name  string
	next  Ref
	kids  []Ref
	byKey map[string]Ref
	count int
}

type Ref = refs.Strong[Node]

type Pair struct{ a, b Ref }

var (
	mu     sync.Mutex
	events []string
)

func say(words ...any) {
	mu.Lock()
	defer mu.Unlock()
	events = append(events, fmt.Sprint(words...))
}

func (n *Node) Deinit() { say("-", n.name) }

func (n *Node) Name() string { return n.name }

func node(name string) Ref { return refs.New(Node{name: name}) }

func boom() Ref { panic("boom") }

// expect runs f under a leak check. In want, -x is the Deinit of x, and ! a panic.
func expect(t *testing.T, want string, f func()) {
	t.Helper()
	t.Run(want, func(t *testing.T) {
		t.Helper()
		arctest.Check(t)
		events = nil
		done := make(chan struct{})
		go func() {
			defer close(done)
			defer func() {
				if r := recover(); r != nil {
					say("!")
					t.Log(r)
				}
			}()
			f()
		}()
		<-done
		if got := strings.Join(events, " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

// swallow consumes n, which arcgen learns from its body.
//
//arcvet:consumes n
func swallow(n Ref) { n.Release() }

// peek returns a pointer into n, as arcgen learns too.
func peek(n Ref) *Node { return n.Get() }

// callsBack is a hand-written caller of generated code.
func callsBack() {
	a := node("a")
	b := identity(a)
	a.Release()
	say("held")
	b.Release()
}
