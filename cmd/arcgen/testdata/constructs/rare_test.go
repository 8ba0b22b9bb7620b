//go:build arcgen

package constructs

// This file does not import package refs, and has a variable of that name.

import (
	"testing"
	"time"

	"example.com/user/constructs/list"
)

type Wrapper struct{ Ref }

var firstGlobal, secondGlobal = func(Ref) (int, int) { return 1, 2 }(node("global"))

//arcvet:consumes all
func sinkAll(all ...Ref) { say(len(all)) }

func helped(t *testing.T) Ref {
	t.Helper()
	defer say("deferred")
	return node("a")
}

func TestRareForms(t *testing.T) {
	expect(t, "b -a -b", func() {
		var refs list.List[Ref]
		refs.Add(node("a"))
		refs.Add(node("b"))
		show(refs.Last())
	})
	expect(t, "-b -a -c x -x", func() {
		m, i := map[int]Ref{0: node("a"), 1: node("b")}, 1
		i, m[i], m[0] = 0, node("c"), node("x")
		m[1] = Ref{}
		show(m[i])
	})
	expect(t, "-2 -1 -a -b -c end", func() {
		two()
		ch := make(chan Ref, 1)
		for _, name := range []string{"a", "b", "c"} {
			ch <- node(name)
			select {
			case <-ch:
			case _, ok := <-(chan Ref)(nil):
				say(ok)
			}
		}
		say("end")
	})
	expect(t, "-a -c b -b", func() {
		s, from := nodes("a b c"), uint8(1)
		s = s[from:2:2]
		show(s...)
	})
	expect(t, "use -a use -b 3ns", func() {
		var d time.Duration = 1<<len(name(node("a"))) + time.Duration(len(name(node("b"))))
		say(d)
	})
	expect(t, "a -a -b", func() {
		all := []Wrapper{{node("a")}, {node("b")}}
		all[0].Get().count = firstGlobal + secondGlobal
		say(all[0].Get().Name())
	})
	expect(t, "2 1 -c end -a -b", func() {
		s := nodes("a b")
		sinkAll(s...)
		sinkAll(node("c"))
		say("end")
	})
	expect(t, "deferred -a", func() { helped(t) })
	expect(t, "b -a -b", func() {
		var p *Node
		for _, n := range nodes("a") {
			q := n.Get()
			p = q
		}
		old := p
		p = node("b").Get()
		say(p.name + old.name[1:])
	})
}
