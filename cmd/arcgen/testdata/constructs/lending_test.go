//go:build arcgen

package constructs

import (
	"slices"
	"sort"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
)

type List []Ref

func (l List) Len() int           { return len(l) }
func (l List) Less(i, j int) bool { return l[i].Get().name < l[j].Get().name }
func (l List) Swap(i, j int)      { l[i], l[j] = l[j], l[i] }
func (l List) drop(i int)         { l[i] = Ref{} }

func (l List) each(f func(Ref)) {
	for _, n := range l {
		f(n)
	}
}

func (l List) after(start chan struct{}) { after(start, l[0]) }

type Set map[string]Ref

func (s Set) add(key string)    { s[key] = node(key) }
func (s Set) remove(key string) { delete(s, key) }

type Shelf struct {
	Set
	List   List
	Grid   [][]Ref
	groups map[string][]Ref
}

type Row struct {
	span  int
	cells []Ref
}

func (r *Row) each(f func(Ref)) {
	for _, n := range r.cells {
		f(n)
	}
}

//arcvet:borrowed
func (n *Node) children() []Ref { return n.kids }

func TestWritesUnderAnotherName(t *testing.T) {
	expect(t, "a -a b -b", func() {
		l := List(nodes("a b"))
		for i, n := range l {
			l.drop(i)
			show(n)
		}
	})
	expect(t, "a -a", func() {
		shelf := Shelf{Set: Set{"a": node("a")}}
		for key, n := range shelf.Set {
			shelf.remove(key)
			show(n)
		}
	})
	expect(t, "a -a", func() {
		s := nodes("a")
		for _, n := range s {
			List(s).drop(0)
			show(n)
		}
	})
	// An exported field is copied for a callee that only reads it, so these would be lost.
	expect(t, "newabc -new -a -b -c", func() {
		shelf := refs.New(Shelf{Set: Set{}, List: nodes("b a"), Grid: [][]Ref{{{}}}})
		func(s Set) { s.add("new") }(shelf.Get().Set)
		func(s []Ref) { sort.Sort(List(s)) }(shelf.Get().List)
		func(grid [][]Ref) {
			for _, row := range grid {
				row[0] = node("c")
			}
		}(shelf.Get().Grid)
		show(shelf.Get().Set["new"], shelf.Get().List[0], shelf.Get().List[1], shelf.Get().Grid[0][0])
	})
}

func TestALentSliceOutlivesItsName(t *testing.T) {
	const whole = "a b -a -b"
	expect(t, whole, func() {
		shelf := refs.New(Shelf{List: nodes("a b")})
		shelf.Get().List.each(func(n Ref) {
			shelf.Get().List = nil
			show(n)
		})
	})
	expect(t, whole, func() {
		l := List(nodes("a b"))
		defer l.each(func(n Ref) { show(n) })
		l = nil
	})
	expect(t, whole, func() {
		m := map[string][]Ref{"k": nodes("a b")}
		for key, row := range m {
			delete(m, key)
			show(row[0])
			show(row[1])
		}
	})
	expect(t, whole, func() {
		shelf := refs.New(Shelf{groups: map[string][]Ref{"k": nodes("a b")}})
		for _, n := range shelf.Get().groups["k"] {
			delete(shelf.Get().groups, "k")
			show(n)
		}
	})
	expect(t, whole, func() {
		all := []struct{ cells []Ref }{{nodes("a b")}}
		for _, n := range all[0].cells {
			all = nil
			show(n)
		}
	})
	expect(t, whole, func() {
		r := Row{cells: nodes("a b")}
		r.each(func(n Ref) {
			r = Row{}
			show(n)
		})
	})
	expect(t, whole, func() {
		s := nodes("a b")
		all := slices.Values(s)
		s = nil
		for n := range all {
			show(n)
		}
	})
	expect(t, whole+" -n", func() {
		n := refs.New(Node{name: "n", kids: nodes("a b")})
		for _, kid := range n.Get().children() {
			n.Get().kids = nil
			show(kid)
		}
	})
	expect(t, "turn turn -n", func() {
		n := refs.New(Node{name: "n", byKey: map[string]Ref{"a": {}, "b": {}}})
		for range n.Get().byKey {
			n = Ref{}
			say("turn")
		}
	})
	expect(t, "-a -b 1 -c", func() {
		rows := []Row{{2, nodes("a")}, {0, nodes("b")}, {0, nodes("c")}}
		rows = rows[rows[0].span:]
		say(len(rows))
	})
}

func yieldThenShow(n Ref, yield func() bool) {
	yield()
	show(n)
}

func TestALoopOverAFuncIsACallback(t *testing.T) {
	expect(t, "a -a", func() {
		n := node("a")
		for range func(yield func() bool) { yieldThenShow(n, yield) } {
			n = Ref{}
		}
	})
}

func showOwned(start chan struct{}, o refs.Owned[Node]) {
	<-start
	say(o.Get().name)
}

func (h Holder) after(start chan struct{}) { showOwned(start, h.owned) }

func TestAGoroutineOwnsWhatCannotBeRetained(t *testing.T) {
	launched(t, func(start chan struct{}) {
		l := List(nodes("a"))
		go l.after(start)
	})
	launched(t, func(start chan struct{}) {
		o := refs.NewOwned(Node{name: "a"})
		go showOwned(start, o)
	})
	launched(t, func(start chan struct{}) {
		h := Holder{refs.NewOwned(Node{name: "a"})}
		go h.after(start)
	})
}
