//go:build arcgen

package constructs

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/refs"
)

func nodes(names string) (list []Ref) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, node(name))
	}
	return list
}

func show(list ...Ref) {
	text := ""
	for _, n := range list {
		text += n.Get().name
	}
	say(text)
}

func TestSlices(t *testing.T) {
	expect(t, "-a -e -c bd -b -d", func() {
		s := nodes("a b c d e")
		s = s[1:]
		s = s[:len(s)-1]
		s = slices.Delete(s, 1, 2)
		show(s...)
	})
	expect(t, "-a -b -f -d ce -c -e end", func() {
		s := nodes("a b c d e f")
		s = s[2:5]
		s = append(s[:1], s[2:]...)
		show(s...)
		s = s[:0]
		say("end")
	})
	expect(t, "-b xacac -x -a -c", func() {
		s := nodes("a b c")
		s = slices.DeleteFunc(s, func(n Ref) bool { return n.Get().name == "b" })
		s = append(s, s...)
		s = slices.Insert(s, 0, node("x"))
		show(s...)
	})
	expect(t, "-a bx -b -x -z !", func() {
		z, s := node("z"), nodes("a b")
		s[0] = node("x")
		s[0], s[1] = s[1], s[0]
		show(s[0], s[1])
		clear(s)
		s[2] = z
	})
	expect(t, "b -b a -a", func() {
		stack := nodes("a b")
		for len(stack) > 0 {
			var top Ref
			top, stack = stack[len(stack)-1], stack[:len(stack)-1]
			show(top)
		}
	})
	expect(t, "a -a -b", func() {
		s := nodes("a b")
		c := slices.Clone(s[:1])
		moved := refs.Move(&s)
		show(c...)
		c = nil
		_ = moved
	})
}

// An emptier empties a slice as it goes.
type emptier struct{ list *[]Ref }

func (e *emptier) Deinit() {
	*e.list = nil
	say("emptied")
}

func TestALocalMovesIntoASliceOnlyUnseen(t *testing.T) {
	expect(t, "a b -a -b", func() {
		var list []Pair
		for _, name := range []string{"a", "b"} {
			n := node(name)
			if name == "a" {
				other := n
				list = append(list, Pair{other, other})
				continue
			}
			list = append(list, Pair{b: n})
		}
		show(list[0].b)
		show(list[1].b)
	})
	expect(t, "a a -a", func() {
		var list []Ref
		{
			n := node("a")
			list = append(list, n, n)
		}
		show(list[0])
		show(list[1])
	})
	expect(t, "emptied -a", func() {
		var list []Ref
		{
			n := node("a")
			e := refs.New(emptier{&list}) //arcgen:allow list outlasts this block
			e.IsZero()
			list = append(list, n)
		}
	})
}

func TestMaps(t *testing.T) {
	expect(t, "-a b -b end -c", func() {
		m := map[string]Ref{"k": node("a")}
		m["k"] = node("b")
		m["other"] = node("c")
		if n, ok := m["k"]; ok {
			delete(m, "k")
			show(n)
		}
		delete(m, "missing")
		say("end")
	})
	expect(t, "-x !", func() {
		var m map[int]Ref
		m[0] = node("x")
	})
	expect(t, "ab -a -b end", func() {
		m := map[int][]Ref{}
		m[0] = append(m[0], node("a"), node("b"))
		other := maps.Clone(m)
		clear(m)
		show(other[0]...)
		other = nil
		say("end")
	})
}

func count(n int) iter.Seq2[int, Ref] {
	return func(yield func(int, Ref) bool) {
		for i := range n {
			if !yield(i, node("y")) {
				return
			}
		}
	}
}

func TestRanges(t *testing.T) {
	expect(t, "a b -a -b end -p", func() {
		p := node("p")
		p.Get().kids = nodes("a b")
		for _, kid := range p.Get().kids {
			p.Get().kids = nil
			show(kid)
		}
		say("end")
	})
	expect(t, "a -a b -b", func() {
		s := nodes("a b")
		for i, n := range s {
			s[i] = Ref{}
			show(n)
		}
	})
	expect(t, "a -a end -p", func() {
		p := node("p")
		p.Get().byKey = map[string]Ref{"a": node("a")}
		for key, n := range p.Get().byKey {
			delete(p.Get().byKey, key)
			show(n)
		}
		say("end")
	})
	expect(t, "y -y y -y end", func() {
		for i, n := range count(5) {
			if show(n); i == 1 {
				break
			}
		}
		say("end")
	})
	expect(t, "-local -y r -r", func() {
		show(func() Ref {
			for range count(1) {
				local := node("local")
				_ = local
				return node("r")
			}
			return Ref{}
		}())
	})
	expect(t, "-a b -b", func() {
		var last Ref
		for _, last = range [2]Ref{node("a"), node("b")} {
		}
		show(last)
	})
}
