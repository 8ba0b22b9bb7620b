//go:build arcgen

package constructs

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/swiftarc/swiftarc/arctest"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/refs"
)

func TestAdapters(t *testing.T) {
	expect(t, "a a -a end", func() {
		var b *refs.Backed[Node]
		{
			a := node("a")
			b = refs.NewBacked(a)
		}
		b.With(func(n *Node) { say(n.name) })
		if n, ok := b.Load(); ok {
			show(n)
		}
		b.Load()
		b.Close()
		say("end")
	})
	expect(t, "a -a end", func() {
		c := refs.NewCounted(node("a"))
		c.Retain()
		c.Release()
		{
			a := c.Strong()
			c.Release()
			show(a)
		}
		say("end")
	})
	expect(t, "a closed a -a", func() {
		a := node("a")
		r := refs.Adopt(a.Get().name, func(name string) error { say("closed ", name); return nil })
		r2 := r
		r.Close()
		say(r2.Get().Value)
	})
	expect(t, "a a -a end", func() {
		token := refs.PassRetained(node("a"))
		if a, err := token.TakeUnretained(); err == nil {
			show(a)
		}
		if a, err := token.TakeRetained(); err == nil {
			show(a)
		}
		say("end")
	})
}

func TestWaiting(t *testing.T) {
	expect(t, "-a 1 -b <nil>", func() {
		var g refs.Group
		g.Add(node("a").ID())
		{
			b := node("b")
			g.Add(b.ID())
			say(g.Len())
		}
		say(g.Wait(context.Background()))
	})
	expect(t, "-a <nil>", func() { say(refs.Wait(context.Background(), node("a").ID())) })
}

func TestQueuesAndCaches(t *testing.T) {
	ctx := context.Background()
	expect(t, "a -b -c end -a", func() {
		q, a := refs.NewQueue[Pair](ctx, 2), node("a")
		q.Send(ctx, Pair{a: a})
		q.Send(ctx, Pair{a, node("b")})
		if p, err := q.Receive(ctx); err == nil {
			show(p.a)
		}
		q.Close()
		q.Send(ctx, Pair{a, node("c")})
		say("end")
	})
	expect(t, "-x aa -a false", func() {
		var cache refs.Cache[string, Node]
		cache.LoadOrCreate(ctx, "x", func() (Ref, error) {
			x := node("x")
			return Ref{}, errors.New(x.Get().name)
		})
		{
			a := node("a")
			first, _ := cache.LoadOrCreate(ctx, "a", func() (Ref, error) { return a, nil })
			second, _ := cache.Load("a")
			show(first, second)
		}
		_, ok := cache.Load("a")
		say(ok)
	})
	expect(t, "true -c false -b -a", func() {
		var slot refs.Atomic[Node]
		a := node("a")
		slot.Store(a)
		b := node("b")
		say(slot.CompareAndSwap(a, b))
		say(slot.CompareAndSwap(a, node("c")))
		slot.Release()
	})
}

type Derived struct {
	Node
	extra Ref
}

type Aware struct {
	refs.Self[Aware]
	kid Ref
}

func TestInitAndCasts(t *testing.T) {
	expect(t, "k -k", func() {
		made, _ := refs.Init(func(a *Aware) error {
			a.kid = node("k")
			return nil
		})
		show(made.Get().StrongSelf().Get().kid)
	})
	expect(t, "d x -d -x", func() {
		base := refs.Upcast[Node](refs.New(Derived{Node{name: "d"}, node("x")}))
		show(base)
		if d, ok := refs.Downcast[Derived](base); ok {
			show(d.Get().extra)
		}
	})
	expect(t, "a -a", func() {
		untyped := node("a").Untyped()
		if a, ok := refs.Typed[Node](untyped); ok {
			show(a)
		}
	})
	expect(t, "-a -b end", func() {
		h := refs.New(Pair{a: node("a")})
		h.Get().a.ReleaseNonatomic()
		b := node("b")
		func(b Ref) { b.ReleaseNonatomic() }(b)
		b.ReleaseNonatomic()
		say("end")
	})
	expect(t, "[1 2] [3]", func() {
		a := cow.NewArray(1, 2)
		b := a
		json.Unmarshal([]byte("[3]"), &b)
		say(a.View(), b.View())
	})
}

func TestThreadsAndSchedules(t *testing.T) {
	expect(t, "a a -a", func() {
		thread, a := refs.NewThread(), node("a")
		defer thread.Close()
		thread.Do(func() error { show(a); return nil })
		show(a)
	})
	expect(t, "a -a b -b", func() {
		thread := refs.NewThread()
		defer thread.Close()
		here := refs.Adopt(node("a"), func(n Ref) error { show(n); return nil })
		here.Close()
		there := refs.AdoptOn(thread, node("b"), func(n Ref) error { show(n); return nil })
		there.Close()
	})
	arctest.Explore(t, func(s *arctest.Schedule) {
		a := node("a")
		s.Go(func() { s.Yield(); a.Get().count++ })
		s.Cleanup(func() { a.Get().count++ })
	})
}
