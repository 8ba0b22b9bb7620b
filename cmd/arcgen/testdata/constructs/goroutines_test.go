//go:build arcgen

package constructs

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/swiftarc/swiftarc/refs"
)

func after(start chan struct{}, n Ref) {
	<-start
	show(n)
}

func (n *Node) after(start chan struct{}) {
	<-start
	say(n.name)
}

func (p Pair) after(start chan struct{}) { after(start, p.a) }

// launched calls launch, and lets what it has started go on once it has returned.
func launched(t *testing.T, launch func(start chan struct{})) {
	t.Helper()
	expect(t, "returned a -a", func() {
		synctest.Test(t, func(*testing.T) {
			start := make(chan struct{})
			launch(start)
			say("returned")
			close(start)
			synctest.Wait()
		})
	})
}

func TestGoroutines(t *testing.T) {
	launched(t, func(start chan struct{}) {
		a := node("a")
		go after(start, a)
	})
	launched(t, func(start chan struct{}) {
		a := node("a")
		go func() { after(start, a) }()
	})
	launched(t, func(start chan struct{}) {
		go func(n Ref) { after(start, n) }(node("a"))
	})
	launched(t, func(start chan struct{}) {
		a := node("a")
		go a.Get().after(start)
	})
	launched(t, func(start chan struct{}) {
		action := refs.NewAction(node("a"), func(a *Ref) { after(start, *a) })
		go action.Call()
	})
	launched(t, func(start chan struct{}) {
		a := node("a")
		go Pair{a: a}.after(start)
	})
	launched(t, func(start chan struct{}) {
		go after(func() (chan struct{}, Ref) { return start, node("a") }())
	})
	launched(t, func(start chan struct{}) {
		go func(n *Node) { n.after(start) }(node("a").Get())
	})
	launched(t, func(start chan struct{}) {
		list := nodes("a")
		go func(list []Ref) Ref {
			after(start, list[0])
			return list[0]
		}(list)
	})
	launched(t, func(start chan struct{}) {
		var wg sync.WaitGroup
		a := node("a")
		wg.Go(func() { after(start, a) })
	})
}

func TestCleanups(t *testing.T) {
	expect(t, "end a -a", func() {
		synctest.Test(t, func(t *testing.T) {
			a := node("a")
			t.Cleanup(func() { show(a) })
			say("end")
		})
	})
}

func TestAllowedSharing(t *testing.T) {
	expect(t, "a -a", func() {
		var wg sync.WaitGroup
		var result Ref
		wg.Go(func() { result = node("a") }) //arcgen:allow Wait comes first
		wg.Wait()
		show(result)
	})
}

func TestChannels(t *testing.T) {
	expect(t, "a -a b -b -c -d end", func() {
		ch := make(chan Ref, 4)
		for _, n := range nodes("a b c d") {
			ch <- n
		}
		close(ch)
		show(<-ch)
		for n := range ch {
			show(n)
			break
		}
		<-ch
		for range ch {
		}
		say("end")
	})
	expect(t, "-a !", func() {
		ch := make(chan Ref)
		close(ch)
		ch <- node("a")
	})
	expect(t, "sent full -b a -a -c end", func() {
		ch := make(chan Ref, 1)
		for _, name := range []string{"a", "b"} {
			select {
			case ch <- node(name):
				say("sent")
			default:
				say("full")
			}
		}
		var p Pair
		select {
		case p.a = <-ch:
			show(p.a)
		case <-context.Background().Done():
		}
		ch <- node("c")
		select {
		case n, ok := <-ch:
			if ok {
				p.a = Ref{}
			}
			_ = n
		default:
		}
		say("end")
	})
	expect(t, "a -a -b", func() {
		q := refs.NewQueue[Pair](context.Background(), 2)
		defer q.Close()
		q.Send(context.Background(), Pair{a: node("a")})
		q.Send(context.Background(), Pair{a: node("b")})
		if p, err := q.Receive(context.Background()); err == nil {
			show(p.a)
		}
	})
}
