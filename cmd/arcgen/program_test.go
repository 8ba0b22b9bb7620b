package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A text is a piece of a random program in both languages.
type text struct{ swift, golang string }

// spell fills each $1, $2 and so on in both patterns.
func spell(swift, golang string, pieces ...text) text {
	var inSwift, inGo []string
	for i, piece := range pieces {
		inSwift, inGo = append(inSwift, fmt.Sprint("$", i+1), piece.swift), append(inGo, fmt.Sprint("$", i+1), piece.golang)
	}
	return text{strings.NewReplacer(inSwift...).Replace(swift), strings.NewReplacer(inGo...).Replace(golang)}
}

func alike(pattern string, pieces ...text) text { return spell(pattern, pattern, pieces...) }

// A kind is the type of a variable in a random program.
type kind uint8

const (
	constant kind = iota // a node that is never assigned again
	node
	optional
	pair
	weak
	unowned
	array
	action
	slice
	table
	pointer
)

type variable struct {
	name string
	kind kind
}

// A dialect says which programs are written.
type dialect uint8

const (
	twin dialect = iota // what Swift and Go share
	wild                // all of Go
	tame                // Go whose output, Deinits aside, is the same if nothing is ever released
)

const functionsPerProgram = 3

// A writer makes one random program. testdata/random has what the programs use.
type writer struct {
	*rand.Rand
	dialect
	seed, function int
	names, depth   int
	variables      []variable
	block          int      // where the variables of the innermost block start
	loops          []string // their labels
	labelled       map[string]bool
}

// program returns the functions of a program, the first of which is p<seed>f0.
func program(seed int, d dialect) (all text) {
	w := &writer{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(d))), dialect: d, seed: seed, labelled: map[string]bool{}}
	for ; w.function < functionsPerProgram; w.function++ {
		w.variables, w.block = []variable{{"x", constant}, {"y", optional}}, 0
		result := "Ref"
		if d != twin && w.IntN(2) == 0 {
			w.variables[0].kind = node
			w.variables, result = append(w.variables, variable{"r", optional}), "(r Ref)"
		}
		prologue := spell("var y = y\n", "")
		if result != "Ref" {
			prologue.golang = "defer func() {\nif roll(2) == 0 {\ncaught(recover())\n}\nr = either(r, fresh())\n}()\n"
		}
		body := w.statements(3 + w.IntN(4))
		all = spell("$1func $2(_ x: Node, _ y: Node?) throws -> Node {\n$3$4return try $5\n}\n",
			"$1func $2(x, y Ref) "+result+" {\n$3$4return $5\n}\n\n", all, w.callee(w.function), prologue, body, w.node(2))
	}
	return all
}

func (w *writer) callee(i int) text { return alike(fmt.Sprintf("p%df%d", w.seed, i)) }

// choose calls the options in a random order until one has something to write.
func (w *writer) choose(options ...func() text) text {
	for {
		if t := options[w.IntN(len(options))](); t != (text{}) {
			return t
		}
	}
}

// with calls write with a variable of one of the kinds, if there is one in sight.
func (w *writer) with(write func(v text) text, kinds ...kind) func() text {
	return func() text {
		var found []variable
		for i, v := range w.variables {
			if slices.Contains(kinds, v.kind) && !slices.ContainsFunc(w.variables[i+1:], func(later variable) bool { return later.name == v.name }) {
				found = append(found, v)
			}
		}
		if len(found) == 0 {
			return text{}
		}
		return write(alike(found[w.IntN(len(found))].name))
	}
}

func itself(v text) text { return v }

func only(condition bool, write func() text) func() text {
	if !condition {
		return func() text { return text{} }
	}
	return write
}

func (w *writer) name(stem string) text {
	w.names++
	return alike(fmt.Sprint(stem, w.names))
}

// declare adds a variable. In Go it sometimes hides one of an outer block.
func (w *writer) declare(k kind) text {
	name := w.name("v")
	if w.dialect != twin && w.block > 3 && w.IntN(4) == 0 {
		hidden := w.variables[3+w.IntN(w.block-3)].name
		if !slices.ContainsFunc(w.variables[w.block:], func(v variable) bool { return v.name == hidden }) {
			name = alike(hidden)
		}
	}
	w.variables = append(w.variables, variable{name.golang, k})
	return name
}

// node returns an expression that is never nil.
func (w *writer) node(depth int) text {
	named := w.with(itself, constant, node)
	return w.choose(named, named,
		func() text { return alike("fresh()") },
		only(depth > 0, func() text { return alike("either($1, $2)", w.optional(depth-1), w.node(depth-1)) }),
		only(depth > 0 && w.IntN(3) == 0, func() text { return alike("risky($1)", w.node(depth-1)) }),
		only(depth > 0 && w.dialect != tame, func() text { return w.call(depth - 1) }),
		only(depth > 0 && w.dialect != twin, func() text { return alike("same($1)", w.node(depth-1)) }),
		w.with(func(v text) text { return spell("$1", "$1.Load()", v) }, unowned),
		w.with(func(v text) text { return spell("$1[0]", "$1.Get(0)", v) }, array))
}

func (w *writer) call(depth int) text {
	if w.function+1 == functionsPerProgram {
		return text{}
	}
	return alike("$1($2, $3)", w.callee(w.function+1+w.IntN(functionsPerProgram-w.function-1)), w.node(depth), w.optional(depth))
}

func (w *writer) optional(depth int) text {
	return w.choose(
		func() text { return w.node(depth) },
		func() text { return w.node(depth) },
		func() text { return w.place(depth) },
		func() text { return w.place(depth) },
		only(w.IntN(2) == 0, func() text { return spell("nil", "(Ref{})") }))
}

// object returns an expression whose fields can be selected.
func (w *writer) object(depth int) text {
	return w.choose(func() text { return spell("$1", "$1.Get()", w.node(depth)) }, w.with(itself, pointer))
}

// place returns something that an optional can be assigned to.
func (w *writer) place(depth int) text {
	field := func() text {
		return alike("$1."+[]string{"next", "other", "pair.a", "pair.b"}[w.IntN(4)], w.object(max(depth-1, 0)))
	}
	return w.choose(field, field, w.with(itself, optional),
		func() text { return alike("global") },
		w.with(func(v text) text { return alike("$1."+[]string{"a", "b"}[w.IntN(2)], v) }, pair),
		only(w.dialect != twin, func() text { return alike("$1[roll(2)]", w.table()) }),
		only(w.dialect == wild && w.IntN(3) == 0, func() text { return alike("$1[0]", w.slice()) }))
}

func (w *writer) pair(depth int) text {
	return w.choose(w.with(itself, pair),
		func() text {
			return spell("Pair(a: $1, b: $2)", "(Pair{$1, $2})", w.optional(depth), w.optional(depth))
		},
		func() text { return alike("$1.pair", w.object(depth)) })
}

func (w *writer) condition() text {
	test := func() text { return alike("test($1)", w.node(1)) }
	return w.choose(test, test, func() text { return alike("roll(2) == 0") },
		func() text { return alike("$1 "+[]string{"&&", "||"}[w.IntN(2)]+" $2", test(), test()) })
}

func (w *writer) statements(n int) (all text) {
	for range n {
		all = alike("$1$2\n", all, w.choose(w.declaration, w.declaration, w.assignment, w.assignment, w.use,
			only(w.depth < 3, w.compound), only(w.dialect != twin, w.goSimple), only(w.dialect != twin && w.depth < 3, w.goCompound)))
	}
	return all
}

// body returns a block that may end by leaving. start declares what is in scope for it.
func (w *writer) body(start func()) text {
	defer w.enter()()
	if start != nil {
		start()
	}
	body := w.statements(1 + w.IntN(3))
	if w.IntN(3) == 0 {
		exit := w.choose(func() text { return spell("return try $1", "return $1", w.node(1)) }, w.branch, w.branch)
		body = spell("$1if try $2 { $3 }\n", "$1if $2 {\n$3\n}\n", body, w.condition(), exit)
	}
	return body
}

// enter starts a block, whose variables go out of sight when leave is called.
func (w *writer) enter() (leave func()) {
	variables, block := w.variables, w.block
	w.variables, w.block, w.depth = slices.Clone(variables), len(variables), w.depth+1
	return func() { w.variables, w.block, w.depth = variables, block, w.depth-1 }
}

func (w *writer) branch() text {
	if len(w.loops) == 0 {
		return text{}
	}
	label := w.loops[w.IntN(len(w.loops))]
	w.labelled[label] = true
	return alike([]string{"break ", "continue "}[w.IntN(2)] + label)
}

// loop returns what write does, with a label if a branch in it needs one.
func (w *writer) loop(write func() text) text {
	label := w.name("L")
	w.loops = append(w.loops, label.golang)
	loop := write()
	if w.loops = w.loops[:len(w.loops)-1]; w.labelled[label.golang] {
		return alike("$1: $2", label, loop)
	}
	return loop
}

func (w *writer) define(k kind, swift string, value text) text {
	return spell(swift+" = try $2", "$1 := $2\n_ = $1", w.declare(k), value)
}

func (w *writer) declaration() text {
	counted := w.dialect != tame
	return w.choose(
		func() text { return w.define(constant, "let $1", w.node(2)) },
		func() text { return w.define(node, "var $1", w.node(2)) },
		func() text { return w.define(optional, "var $1: Node?", w.optional(2)) },
		func() text { return w.define(pair, "var $1", w.pair(1)) },
		only(counted, func() text { return w.define(weak, "weak var $1", spell("$1", "$1.Weak()", w.node(1))) }),
		only(counted, w.with(func(v text) text { return w.define(unowned, "unowned let $1", spell("$1", "$1.Unowned()", v)) }, constant)),
		only(counted, func() text {
			return w.define(array, "var $1", w.choose(w.with(itself, array), func() text { return spell("[$1, $2]", "cow.NewArray($1, $2)", w.node(1), w.node(1)) }))
		}),
		only(counted, func() text { return w.define(action, "var $1", w.action()) }))
}

func (w *writer) action() text {
	return w.choose(w.with(itself, action), w.with(func(v text) text {
		return spell("{ [held = $1] in use(held) }", "refs.NewAction($1, func(held *Ref) { use(*held) })", v)
	}, constant, node), func() text { return spell("{ say(\"c\") }", "refs.NewAction(0, func(*int) { say(\"c\") })") })
}

func assign(place, value text) text { return spell("try $1 = $2", "$1 = $2", place, value) }

func (w *writer) assignment() text {
	counted := w.dialect != tame
	toPlace := func() text { return assign(w.place(2), w.optional(2)) }
	return w.choose(toPlace, toPlace, toPlace,
		w.with(func(v text) text { return assign(v, alike("either(global, $1)", w.node(1))) }, node),
		w.with(func(v text) text { return assign(v, alike("fresh()")) }, node),
		w.with(func(v text) text { return assign(v, w.pair(1)) }, pair),
		w.with(func(v text) text { return assign(v, w.action()) }, action),
		w.with(func(v text) text { return assign(v, spell("$1", "$1.Weak()", w.node(1))) }, weak),
		w.with(func(v text) text { return spell("try $1.append($2)", "$1.Append($2)", v, w.node(1)) }, array),
		w.with(func(v text) text { return spell("try $1[0] = $2", "$1.Store(0, $2)", v, w.node(1)) }, array),
		func() text { return assign(alike("$1.pair", w.object(1)), w.pair(1)) },
		only(counted, func() text { return assign(alike("$1.peer", w.object(1)), spell("$1", "$1.Weak()", w.node(1))) }),
		only(counted, w.with(func(v text) text {
			return spell("$1.owner = $2\n$1.ownerIfLive = $2", "$1.Get().owner = $2.Unowned()\n$1.Get().ownerIfLive = $2.Weak()",
				v, w.choose(w.with(itself, constant, node)))
		}, constant, node)))
}

func (w *writer) use() text {
	return spell("_ = try $1", "$1", w.choose(
		func() text { return alike("use($1)", w.node(2)) },
		func() text { return alike("see($1)", w.optional(2)) },
		func() text { return w.call(1) },
		func() text { return alike("$1.method($2)", w.object(1), w.node(1)) },
		w.with(func(v text) text { return spell("$1()", "$1.Call()", v) }, action)))
}

// binding returns a block in which a new constant is in scope, and the constant.
func (w *writer) binding(k kind) (v, body text) {
	body = w.body(func() { v = w.declare(k) })
	return v, spell("$2", "_ = $1\n$2", v, body)
}

func (w *writer) compound() text {
	counted := w.dialect != tame
	bound := func(swift, golang string, subject text) text {
		v, body := w.binding(constant)
		return spell(swift, golang, v, subject, body)
	}
	ifLive := func(weak text) text {
		return bound("if let $1 = try $2 {\n$3}", "if $1, ok := $2.Load(); ok {\n$3}", weak)
	}
	return w.choose(
		func() text { return spell("do {\n$1}", "{\n$1}", w.body(nil)) },
		func() text {
			return spell("if try $1 {\n$2} else if try $3 {\n$4}", "if $1 {\n$2} else if $3 {\n$4}", w.condition(), w.body(nil), w.condition(), w.body(nil))
		},
		func() text { return bound("if let $1 = try $2 {\n$3}", "if $1 := $2; !$1.IsZero() {\n$3}", w.place(1)) },
		func() text {
			return w.loop(func() text { return spell("for _ in 0..<2 {\n$1}", "for range 2 {\n$1}", w.body(nil)) })
		},
		func() text {
			return w.loop(func() text {
				return spell("while try test($1) && roll(2) == 0 {\n$2}", "for test($1) && roll(2) == 0 {\n$2}", w.node(0), w.body(nil))
			})
		},
		func() text {
			return spell("switch roll(3) {\ncase 0:\n$1fallthrough\ncase 1:\n$2default: break\n}", "switch roll(3) {\ncase 0:\n$1fallthrough\ncase 1:\n$2}", w.body(nil), w.body(nil))
		},
		only(w.depth == 0, w.with(func(v text) text { return spell("defer { see($1) }", "defer func() { see($1) }()", v) }, constant, node, optional)),
		only(counted, w.with(ifLive, weak)),
		only(counted, func() text { return ifLive(alike("$1.peer", w.object(0))) }),
		only(counted, w.with(func(v text) text {
			return bound("if hasOwner($2) {\nlet $1 = $2.owner!\n$3}", "if hasOwner($2) {\n$1 := $2.Get().owner.Load()\n$3}", v)
		}, constant, node)),
		w.with(func(v text) text {
			return w.loop(func() text { return bound("for $1 in $2 {\n$3}", "for $1 := range $2.Values() {\n$3}", v) })
		}, array))
}
