//go:build arcgen

package constructs

import (
	"fmt"
	"testing"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/cow"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/refs"
)

type Holder struct{ owned refs.Owned[Node] }

func TestHandles(t *testing.T) {
	expect(t, "a a -a false", func() {
		a := node("a")
		w, u := a.Weak(), a.Unowned()
		w2 := w
		if n, ok := w2.Load(); ok {
			show(n)
		}
		say(u.Load().Get().name)
		a = Ref{}
		_, ok := w.Load()
		say(ok)
	})
	expect(t, "o -o end", func() {
		o := refs.NewOwned(Node{name: "o"})
		{
			moved := o
			say(moved.Get().name)
		}
		say("end")
	})
	expect(t, "o -o", func() {
		h := refs.New(Holder{refs.NewOwned(Node{name: "o"})})
		p := h.Get().owned.Get()
		h.Get().owned = refs.Owned[Node]{}
		say(p.name)
	})
	expect(t, "a -a", func() {
		a := node("a")
		isolated, _ := refs.Isolate(&a)
		show(isolated.Extract())
	})
	expect(t, "-a b -b", func() {
		var slot refs.Atomic[Node]
		slot.Store(node("a"))
		b := node("b")
		slot.Swap(b)
		n, _ := slot.Load()
		show(n)
	})
	expect(t, "a -a", func() {
		var scope refs.Scope
		{
			a := node("a")
			refs.Hold(&scope, a)
		}
		say("a")
	})
	expect(t, "[0 7]", func() {
		b, _ := buffer.New(2)
		bytes := b.Get().Bytes()
		b.Release()
		bytes[1] = 7
		say(bytes)
	})
}

func TestClosures(t *testing.T) {
	expect(t, "a1 -a end", func() {
		var f refs.Closure[int, Ref]
		{
			a := node("a")
			f = refs.NewClosure(a, func(a *Ref, n int) Ref {
				a.Get().count += n
				return *a
			})
		}
		say(f.Call(1).Get().name, f.Call(0).Get().count)
		f = refs.Closure[int, Ref]{}
		say("end")
	})
	expect(t, "-a b -b", func() {
		n := node("a")
		set := func(name string) { n = node(name) }
		set("b")
		show(n)
	})
}

func TestValues(t *testing.T) {
	expect(t, "1 2 a b -b -a", func() {
		a := cow.NewArray(node("a"))
		b := a
		b.Append(node("b"))
		say(a.Len(), b.Len())
		for n := range b.Values() {
			show(n)
		}
	})
	expect(t, "a -a end", func() {
		var d cow.Dictionary[string, Pair]
		d.Mutable("k").a = node("a")
		if p, ok := d.Get("k"); ok {
			d.Delete("k")
			show(p.a)
		}
		say("end")
	})
	expect(t, "more than fifteen bytes more than fifteen bytes!", func() {
		s := cow.NewString("more than fifteen bytes")
		box := cow.NewBox(s)
		s.Append("!")
		say(fmt.Sprint(box.Get(), s))
	})
}

type Named interface{ Name() string }

func (p Pair) Name() string { return p.a.Get().name }

func TestContainers(t *testing.T) {
	expect(t, "a a -a", func() {
		c := existential.New[Named](&Pair{a: node("a")})
		d := c
		say(c.Get().Name())
		c.Release()
		switch v := d.Get().(type) {
		case *Pair:
			show(v.a)
		}
	})
	expect(t, "a -a", func() {
		named := existential.NewClass[Named](node("a")).Get()
		say(named.Name())
	})
}

type Stack[T any] struct{ items []T }

func (s *Stack[T]) Push(v T) { s.items = append(s.items, v) }

func (s *Stack[T]) Pop() (v T, ok bool) {
	if len(s.items) == 0 {
		return v, false
	}
	v = s.items[len(s.items)-1]
	s.items = s.items[:len(s.items)-1]
	return v, true
}

func mapped[A, B any](list []A, f func(A) B) (out []B) {
	for _, a := range list {
		out = append(out, f(a))
	}
	return out
}

func TestGenerics(t *testing.T) {
	expect(t, "-b 7 true -a", func() {
		var s Stack[Ref]
		s.Push(node("a"))
		s.Push(node("b"))
		s.Pop()
		var numbers Stack[int]
		numbers.Push(7)
		say(numbers.Pop())
	})
	expect(t, "ab -a -b", func() { show(mapped([]string{"a", "b"}, node)...) })
}
