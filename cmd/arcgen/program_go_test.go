package main

import "strings"

// This file writes the parts of random programs that have no twin in Swift.

func (w *writer) field(name string) func() text {
	return func() text {
		return w.choose(w.with(func(v text) text { return alike("$1.Get()."+name, v) }, constant, node),
			w.with(func(v text) text { return alike("$1."+name, v) }, pointer))
	}
}

func (w *writer) slice() text { return w.choose(w.with(itself, slice), w.field("kids")) }

func (w *writer) table() text { return w.choose(w.with(itself, table), w.field("byKey")) }

func (w *writer) goSimple() text {
	return w.choose(
		func() text { return w.define(slice, "", alike("[]Ref{$1, $2}", w.node(1), w.optional(1))) },
		func() text { return w.define(slice, "", alike("slices.Clone($1)", w.slice())) },
		func() text { return w.define(table, "", alike("map[int]Ref{0: $1}", w.optional(1))) },
		func() text { return w.define(pointer, "", w.object(2)) },
		func() text {
			a, b := w.node(1), w.node(1)
			return alike("var $1, $2 = two($3, $4)\n_, _ = $1, $2", w.declare(node), w.declare(constant), a, b)
		},
		w.with(func(v text) text { return alike("$1 = $2", v, w.object(2)) }, pointer),
		w.with(func(v text) text { return alike("{\n$2 := $3\n$1 = $2\n}", v, w.name("p"), w.object(0)) }, pointer),
		w.with(func(v text) text { return alike("say($1.live())", v) }, pointer),
		func() text { return alike("$1, $2 = $3, $4", w.place(1), w.place(1), w.node(1), w.node(1)) },
		func() text { return alike("$1, _ = two($2, $3)", w.place(1), w.node(1), w.optional(1)) },
		func() text {
			return alike("$1, $2 = two($3, $4)", w.place(1), w.place(1), w.optional(1), w.optional(1))
		},
		func() text { return alike("$1, $2 = $2, $1", w.field("next")(), w.field("other")()) },
		func() text { return alike("see(either(two($1, $2)))", w.node(1), w.optional(1)) },
		func() text { return alike("$1 = append($1, $2, $3)", w.slice(), w.node(1), w.optional(1)) },
		func() text {
			return alike("{\n$2, $3 := $4, $5\n$1 = append($1, $3, $2)\n}", w.slice(), w.name("a"), w.name("b"), w.node(1), w.optional(1))
		},
		func() text { return alike("$1 = slices.Insert($1, 0, $2)", w.slice(), w.node(1)) },
		func() text {
			change := []string{"$1[1:]", "$1[:len($1)-1]", "$1[:0]", "$1[roll(2):1]", "slices.Delete($1, 0, roll(2))", "nil",
				"slices.DeleteFunc($1, func(n Ref) bool { return test(risky(either(n, fresh()))) })"}
			return alike("if len($1) > 0 {\n$1 = "+change[w.IntN(len(change))]+"\n}", w.slice())
		},
		func() text { return alike("delete($1, roll(2))", w.table()) },
		func() text { return alike("clear($1)", w.slice()) },
		func() text { return alike("defer see($1)", w.optional(1)) },
		func() text { return alike("defer same($1)", w.node(1)) },
		func() text { return alike("defer $1.method($2)", w.object(1), w.node(1)) },
		w.with(func(v text) text { return alike("defer func() { say($1.live()) }()", v) }, pointer),
		func() text {
			return alike("{\nvar wg sync.WaitGroup\nheld := $1\nwg.Go(func() { see(held) })\nwg.Wait()\n}", w.optional(1))
		},
		only(w.dialect == wild, w.passThrough),
		only(w.dialect == wild, w.with(func(v text) text { return alike("$1.Release()", v) }, optional)),
		only(w.dialect == wild, w.with(func(v text) text { return alike("global = $1.Take()", v) }, optional)))
}

// routes lead from a node in $2 to a place in $3, through a variable $1 of one of the
// library's other types. $4 is another node, whose evaluation may panic.
var routes = []string{
	"$1 := refs.NewBacked($2)\ndefer $1.Close()\nsee($4)\n$3, _ = $1.Load()\n$1.Close()",
	"$1 := refs.NewCounted($2)\ndefer $1.Release()\nsee($4)\n$3 = $1.Strong()",
	"$1 := refs.NewQueue[Ref](context.Background(), 2)\ndefer $1.Close()\n$1.Send(context.Background(), $2)\n" +
		"$1.Send(context.Background(), $4)\n$3, _ = $1.Receive(context.Background())",
	"var $1 refs.Atomic[Node]\n$1.Store($2)\n$3 = $1.Swap($4)",
	"var $1 refs.Scope\n$3 = either(*refs.Hold(&$1, $2), $4)",
	"$1 := refs.NewOwned([]Ref{$2, $4})\n$3 = (*$1.Get())[roll(2)]",
	"var $1 cow.Dictionary[int, Ref]\n$1.Store(0, $2)\n$1.Store(roll(2), $4)\n$3, _ = $1.Get(0)",
	"$1 := cow.NewBox($2)\nbefore := $1\n$1.Store($4)\n$3 = before.Get()",
	"$1 := existential.NewAny(&[2]Ref{$2, $4})\nboth, _ := existential.As[[2]Ref]($1)\n$3 = both[roll(2)]",
	"$1 := make(chan Ref, 1)\nvar wg sync.WaitGroup\nsent := $2\nwg.Go(func() { $1 <- sent })\nwg.Wait()\nback := <-$1\n$3 = either(back, $4)",
}

func (w *writer) passThrough() text {
	return alike("{\n"+routes[w.IntN(len(routes))]+"\n}", w.name("via"), w.node(1), w.place(1), w.node(1))
}

func (w *writer) goCompound() text {
	bound := func(k kind, pattern string, pieces ...text) text {
		v, body := w.binding(k)
		return alike(pattern, append([]text{v, body}, pieces...)...)
	}
	looped := func(k kind, pattern string, pieces ...text) text {
		return w.loop(func() text { return bound(k, pattern, pieces...) })
	}
	return w.choose(
		only(w.dialect == wild, func() text {
			kids := w.field("kids")()
			loop := looped(optional, "for _, $1 := range $3 {\n$2}", kids)
			if strings.Contains(loop.golang, "clear("+kids.golang) || strings.Contains(loop.golang, kids.golang+"[0]") {
				return text{} // a write to the elements that it walks is refused
			}
			return loop
		}),
		func() text { return looped(optional, "for _, $1 := range slices.Clone($3) {\n$2}", w.slice()) },
		func() text { return looped(node, "for _, $1 := range [2]Ref{$3, $4} {\n$2}", w.node(1), w.node(1)) },
		func() text { return looped(node, "for $1 := range each($3, $4) {\n$2}", w.node(1), w.node(1)) },
		func() text {
			i, from := w.name("i"), w.node(1)
			return w.loop(func() text {
				v := w.name("v")
				body := w.body(func() { w.variables = append(w.variables, variable{v.golang, constant}) })
				return alike("for $1, $2 := 0, $3; $1 < 2; $1++ {\nuse($2)\n$4}", i, v, from, body)
			})
		},
		w.with(func(v text) text {
			i := w.name("i")
			return w.loop(func() text {
				return alike("for $1 := 0; $1 < 2; $1, $2 = $1+1, either($2.Get().next, fresh()) {\n$3}", i, v, w.body(nil))
			})
		}, node),
		w.with(func(v text) text {
			return w.loop(func() text {
				return alike("for _, $1 = range []Ref{$2, $3} {\n$4}", v, w.node(1), w.optional(1), w.body(nil))
			})
		}, optional),
		func() text { return bound(optional, "if $1, ok := $3[roll(2)]; ok {\n$2}", w.table()) },
		func() text {
			return bound(node, "switch $1 := $3; {\ncase test($1), test(risky(fresh())):\n$2}", w.node(1))
		},
		func() text {
			return bound(constant, "switch $1 := any($3).(type) {\ncase Ref:\n$2}", w.node(1))
		},
		func() text {
			return bound(node, "switch $4 := make(chan Ref, roll(2)); {\ndefault:\nselect {\ncase $4 <- $3:\ndefault:\n}\nselect {\ncase $1 := <-$4:\n$2default:\n}\n}", w.node(1), w.name("ch"))
		},
		func() text {
			return alike("{\n$1 := make(chan Ref, 1)\n$1 <- $2\nselect {\ncase $3 = <-$1:\n$4}\n}", w.name("ch"), w.optional(1), w.place(0), w.body(nil))
		},
		func() text {
			loops := w.loops
			defer func() { w.loops = loops }()
			w.loops = nil
			defer w.enter()()
			return alike("see(func() Ref {\ndefer func() { caught(recover()) }()\n$1return $2\n}())", w.statements(1+w.IntN(3)), w.node(1))
		},
		func() text {
			return alike("{\nif roll(3) == 0 {\ngoto $1\n}\nuse($2)\n{\n$3}\n$1:\n$4 := fresh()\nif test($4) && roll(3) == 0 {\ngoto $1\n}\n}",
				w.name("G"), w.node(1), w.body(nil), w.name("v"))
		})
}
