//go:build arcgen

package constructs

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
)

func identity[T any](v T) T { return v }

func name(n Ref) string {
	say("use")
	return n.Get().name
}

func TestBlocks(t *testing.T) {
	expect(t, "-c -b end -a", func() {
		a := node("a")
		{
			b, c := node("b"), node("c")
			_, _, _ = a, b, c
		}
		say("end")
	})
	expect(t, "-b -a !", func() {
		var (
			// a comment in a group
			a     = node("a") // and one after
			n int = 1
			b Ref
		)
		b = node("b")
		_, _, _ = a, n, b
		panic("boom")
	})
	expect(t, "-a", func() {
		a := node("a")
		_ = a
		runtime.Goexit()
	})
	expect(t, "-inner -outer end", func() {
		for {
			a := node("outer")
			if a := node("inner"); !a.IsZero() {
				break
			}
			say(a.Get().name)
		}
		say("end")
	})
}

func TestTemporaries(t *testing.T) {
	expect(t, "use -a use -b ab end", func() {
		say(name(node("a")) + name(node("b")))
		say("end")
	})
	expect(t, "-a -b end", func() {
		node("a")
		_ = node("b")
		say("end")
	})
	expect(t, "-b a -a", func() { show(identity(Pair{node("a"), node("b")}).a) })
	expect(t, "-a !", func() { _ = Pair{node("a"), boom()} })
	expect(t, "use -a use -b use -c then", func() {
		if name(node("a")) == "" {
			say("no")
		} else if name(node("b")) == "b" || name(node("never")) == "" {
			if true && name(node("c")) == "c" {
				say("then")
			}
		}
	})
	expect(t, "use -a use -b use -a first -x second", func() {
		switch name(node("a")) {
		case name(node("b")):
		case name(node("a")), name(node("never")):
			x := node("x")
			say("first")
			_ = x
			fallthrough
		default:
			say("second")
		}
	})
}

func TestLoops(t *testing.T) {
	expect(t, "-in -out -in -out end", func() {
	outer:
		for i := 0; ; i++ {
			out := node("out")
			for {
				in := node("in")
				if _, _ = in, out; i == 0 {
					continue outer
				}
				break outer
			}
		}
		say("end")
	})
	expect(t, "-x -x end", func() {
		i := 0
	again:
		x := node("x")
		if i++; i < 2 && !x.IsZero() {
			goto again
		}
		x.Release()
		if i == 2 {
			goto end
		}
		name(node("never"))
	end:
		say("end")
	})
	expect(t, "0a -a 1b -b 0 1", func() {
		var later []func()
		for i, n := 0, chain("a", "b"); !n.IsZero(); i, n = i+1, n.Get().next {
			say(i, n.Get().name)
			later = append(later, func() { say(i) })
		}
		for _, f := range later {
			f()
		}
	})
	expect(t, "-x -x -x", func() {
		tries := 0
	retry:
		for {
			x := node("x")
			switch tries++; {
			case x.IsZero(), tries == 1:
				goto retry
			case tries == 2:
				continue retry
			}
			break retry
		}
	})
	expect(t, "-second -first", func() {
		for {
			type local struct{ n Ref }
			first := local{node("first")}
			second := node("second")
			if _, _ = first, second; true {
				return
			}
		}
	})
	expect(t, "use -c body use -c", func() {
		for i := 0; len(name(node("c"))) > i; i++ {
			say("body")
		}
	})
}

func chain(names ...string) (head Ref) {
	for i := len(names) - 1; i >= 0; i-- {
		head = refs.New(Node{name: names[i], next: head})
	}
	return
}

func TestAssignments(t *testing.T) {
	expect(t, "-a b -b", func() {
		n := chain("a", "b")
		n = n.Get().next
		n = identity(n)
		say(n.Get().name)
	})
	expect(t, "ba -b cc -a -c", func() {
		x, y := node("a"), node("b")
		x, y = y, x
		say(x.Get().name, y.Get().name)
		p := Pair{b: y}
		x, p.a = node("c"), Ref{}
		y = x
		say(x.Get().name, y.Get().name)
	})
	expect(t, "-old new -new", func() {
		n := node("old")
		n, err := open("new")
		if err == nil {
			say(n.Get().name)
		}
	})
	expect(t, "-x !", func() {
		var n *Node
		n.next = node("x")
	})
	expect(t, "-a -b -c", func() {
		p := Pair{node("a"), node("b")}
		q := p
		p, q.a = Pair{}, node("c")
		q.b = Ref{}
	})
}

func open(name string) (Ref, error) {
	if name == "" {
		return Ref{}, errors.New("no name")
	}
	return node(name), nil
}

func two() (Ref, Ref) { return node("1"), node("2") }

func both(a, b Ref) { say(a.Get().name, b.Get().name) }

func recovered() (n Ref, err error) {
	defer func() {
		if recover() != nil {
			n, err = node("fallback"), errors.New("recovered")
		}
	}()
	n = node("first")
	return boom(), nil
}

func panicsLate() Ref {
	defer func() { panic("late") }()
	return node("result")
}

func panicsNamed() (n Ref) {
	n = node("named")
	panic("boom")
}

func swapped(a, b Ref) (x, y Ref) {
	defer func() { x, y = y, x }()
	if a.IsZero() {
		return two()
	}
	x = a
	return b, x
}

func passedOn() (Ref, error) { return open(name(node("t"))) }

//arcvet:borrowed
func (n *Node) following() (Ref, bool) { return n.next, !n.next.IsZero() }

func keptFrom(n Ref) (Ref, bool) { return n.Get().following() }

func TestResults(t *testing.T) {
	expect(t, "21 -1 -2 ab -b -a", func() {
		both(swapped(Ref{}, Ref{}))
		both(swapped(node("a"), node("b")))
	})
	expect(t, "use -t -t", func() { passedOn() })
	expect(t, "-2 -1 end", func() {
		a, _ := two()
		a, _ = Ref{}, a
		say("end")
	})
	expect(t, "-a b -b", func() {
		b, _ := keptFrom(chain("a", "b"))
		show(b)
	})
	expect(t, "-a b -b", func() {
		b, ok := chain("a", "b").Get().following()
		if ok {
			show(b)
		}
	})
	expect(t, "12 -2 -1 -1 2 -2", func() {
		both(two())
		_, b := two()
		say(b.Get().name)
	})
	expect(t, "-first fallbackrecovered -fallback", func() {
		n, err := recovered()
		say(n.Get().name, err)
	})
	expect(t, "-result !", func() { panicsLate() })
	expect(t, "-named !", func() { panicsNamed() })
}

func overwrite(holder, lent Ref) {
	holder.Get().next = Ref{}
	say(lent.Get().name)
}

func reassign(n Ref) {
	n = node("own")
	say(n.Get().name)
}

//arcvet:consumes n
func sink(n Ref) { say("sink ", n.Get().name) }

//arcvet:consumes n
type Sink func(n Ref)

//arcvet:consumes _, n
func drop(_, n Ref) {}

var global = identity(Ref{})

func TestCalls(t *testing.T) {
	expect(t, "b -b end -a", func() {
		a := chain("a", "b")
		overwrite(a, a.Get().next)
		say("end")
	})
	expect(t, "own -own a -a", func() {
		a := node("a")
		reassign(a)
		say(a.Get().name)
	})
	expect(t, "sink a sink b -b -c end -a", func() {
		a := node("a")
		sink(a)
		sink(node("b"))
		swallow(a)
		swallow(node("c"))
		say("end")
	})
	expect(t, "held -a", callsBack)
	expect(t, "sink a end -a", func() {
		var to Sink = sink
		a := node("a")
		to(a)
		say("end")
	})
	expect(t, "end -a", func() {
		a := node("a")
		name := (*Node).Name
		drop(a, Ref.Retain(a))
		say("end", name(a.Get())[1:])
	})
	expect(t, "a -a", func() {
		file := refs.Adopt(node("a"), func(n Ref) error {
			show(n)
			return nil
		})
		_ = file
	})
	expect(t, "g -g end", func() {
		global = node("g")
		func(n Ref) {
			global = Ref{}
			say(n.Get().name)
		}(global)
		say("end")
	})
	expect(t, "-a b -b", func() {
		a := node("a")
		b := node("b")
		a.Release()
		c := b.Take()
		say(c.Get().name)
	})
}

func TestLoans(t *testing.T) {
	expect(t, "a -a", func() {
		p := node("a").Get()
		say(p.name)
	})
	expect(t, "a -a -b", func() {
		n := node("a")
		p := n.Get()
		n = node("b")
		say(p.name)
	})
	expect(t, "a -a b -b c -c end", func() {
		for p := chain("a", "b", "c").Get(); ; p = p.next.Get() {
			if say(p.name); p.next.IsZero() {
				break
			}
		}
		say("end")
	})
	expect(t, "a -a", func() {
		p := identity(node("a").Get())
		say(p.name)
	})
	expect(t, "-b a -a", func() {
		var p *Node
		var ok bool
		{
			a := node("a")
			q := a.Get()
			p, ok = func() (*Node, bool) { return q, true }()
			node("b")
		}
		if ok {
			say(p.name)
		}
	})
	expect(t, "a -a", func() {
		p := peek(node("a"))
		say(p.name)
	})
	expect(t, "inner -inner", func() {
		var p *Node
		{
			n := node("inner")
			p = n.Get()
		}
		say(p.name)
	})
}

func TestDefer(t *testing.T) {
	expect(t, "end a -a", func() {
		switch n := any(node("a")).(type) {
		case Ref:
			defer show(n)
		}
		say("end")
	})
	expect(t, "end x -x", func() {
		{
			x := node("x")
			defer func() { say(x.Get().name) }()
		}
		say("end")
	})
	expect(t, "end use -old -new", func() {
		x := node("old")
		defer name(x)
		x = node("new")
		say("end")
	})
	expect(t, "end b -b a -a", func() {
		for _, s := range []string{"a", "b"} {
			p := node(s).Get()
			defer func() { say(p.name) }()
		}
		say("end")
	})
	expect(t, "end -made", func() {
		defer node("made")
		say("end")
	})
}

func TestTracesNameTheSource(t *testing.T) {
	_, _, start, _ := runtime.Caller(0)
	for range 1 {
		say(name(node("a")), `a raw
string`, name(node("b")))
	}
	_, file, line, _ := runtime.Caller(0)
	if !strings.HasSuffix(file, "scopes_test.go") || line != start+5 {
		t.Errorf("line %d is said to be %s:%d", start+5, file, line)
	}
}
