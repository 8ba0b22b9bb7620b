package interp

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// The random programs fill in templates over the declarations of testdata/prelude.swift, and
// over two classes of their own, K and J. In a template:
//
//	«N»      is an expression of one of the sorts in spellings
//	«&N»     is a variable, or a part of one, that can be changed
//	«=N»     declares a constant, and «:N» a variable, for the rest of the block
//	«@»      is the name last declared
//	«…»      is some statements, and ends the scope of the template's names so far
//	«>Int»   is a closure's body, with a result
//	§        is the program's number

var spellings = map[string]string{
	"N": "N", "O": "N?", "Int": "Int", "Bool": "Bool", "S": "S", "E": "E", "L": "L", "A": "[N]", "Dict": "[Int: N]",
	"P": "any P", "D": "any D", "F": "() -> Int", "T": "(N, N)", "K": "K§?", "Ps": "[any P]",
}

var sorts = strings.Fields("N N N O O Int S E L A A Dict P P D F F T K Ps")

// In each list the first template is the one that needs no others. A dictionary has one key,
// because Swift's order for more changes from run to run.
var expressions = map[string][]string{
	"N": {"N()", "(M() as N)", "(M(extra: «O») as N)", "(M(copying: «N») as N)", "first(«N», «N»)", "«N».node", "«N».with(«N»)", "(«O» ?? «N»)", "«S».a",
		"«P».node", "«T».0", "«T».1", "(«Bool» ? «N» : «N»)", "(«N».spare as N)", "«N».pair.a", "«Dict»[0, default: «N»]", "(«A» + [«N»])[0]"},
	"O": {"maybe(N())", "maybe(«N»)", "«N».link", "«N».back", "«O»?.link", "(«O»?.with(«N»))", "«S».b", "«A».first", "«A».last", "«Dict»[0]", "(«P» as? N)",
		"(«N» as? M)?.extra", "shared", "(«N» as N?)"},
	"Int": {"tick()", "«N».id", "«N».count", "«N».poke()", "«N».size", "sum(«Int», «Int»)", "(«O»?.id ?? 0)", "«S».poke()", "«S».size", "«P».poke()", "«P».size",
		"«D».poke()", "«D».id", "«F»()", "«A».count", "«Dict».count", "twice({ «>Int» })", "(«N».action?() ?? 0)", "«Ps».count", "withExtendedLifetime(«N», { «Int» })"},
	"Bool": {"(tick() > 0)", "(«Int» % 2 == 0)", "(«N» === «N»)", "(«O» == nil)", "(«O» !== «O»)", "(«Bool» && «Bool»)", "(«Bool» || «Bool»)", "(«P» is S)",
		"(«N» is M)", "«A».isEmpty", "isKnownUniquelyReferenced(&«&N»)"},
	"S":    {"S(a: N(), b: N())", "S(a: «N», b: «O»)", "«N».pair", "((«P» as? S) ?? «S»)"},
	"E":    {"E.two(N(), N())", "E.empty", "E.one(«N»)", "E.two(«N», «N»)", "E.named(n: «N», size: «Int»)"},
	"L":    {"L.more(N(), .end)", "L.more(«N», «L»)"},
	"A":    {"[N(), N()]", "[«N»]", "[«N», «N», «N»]", "«N».items", "(«A» + «A»)", "«A».filter({ $0.id % 2 == 0 })", "«A».map({ $0.node })", "«A».compactMap({ $0.link })"},
	"Dict": {"[0: N()]", "[0: «N»]", "[Int: N]()"},
	"P":    {"erase(N())", "erase(«S»)", "erase(«N»)", "(«S» as any P)", "(Big(node: «N», watcher: «O») as any P)"},
	"D":    {"(N() as any D)", "(«N» as any D)"},
	"F": {"keep(tick)", "keep({ «>Int» })", "keep({ «>Int» })", "keep(«N».poke)", "keep({ [c = «N»] in sum(c.id, «Int») })",
		"keep({ [weak c = «N»] in c?.poke() ?? 0 })", "keep({ [c = «N», d = «N»] in sum(d.id, c.id) })"},
	"T":  {"split(N(), N())", "split(«N», «N»)", "(«N», «N»)"},
	"K":  {"K§(N(), 2)", "K§(«N», «Int»)", "(J§(«N», «Int») as K§?)"},
	"Ps": {"[erase(N())]", "([«S», «N», «P»] as [any P])", "(«A» as [any P])"},
}

var parts = map[string][]string{
	"N": {"«&S».a", "«&T».0", "«&P».node", "«N».node", "«N».pair.a"},
	"O": {"«N».link", "«N».link", "«N».back", "«&S».b", "shared", "«&Dict»[0]"},
	"A": {"«N».items"},
	"S": {"«N».pair"},
}

var statements = []string{
	`say("\(«Int») \(«Bool»)")`, `print(«Int», «Int», ids(«A»))`, `_ = «N»`, `_ = «P»`, `_ = «K»`, `_ = «T»`, `_ = sum(«Int», «Int»)`,
	`«&N» = «N»`, `«&O» = «O»`, `«&O» = «N»`, `«&O» = «N»`, `«&O» = nil`, `«&S» = «S»`, `«&E» = «E»`, `«&A» = «A»`, `«&P» = «P»`, `«&F» = «F»`, `«&T» = «T»`, `«&L» = «L»`,
	`«N».action = «F»`, `«O»?.link = «O»`, `«N».count += «Int»`, `«&S».renew()`, `«&P».renew()`, `«N».renew()`, `reset(&«&N», «N»)`,
	`«&A».append(«N»)`, `«&A».insert(«N», at: 0)`, `_ = «&A».popLast()`, `«&A».removeAll()`, `«&A».removeAll(where: { $0.id % 2 == 0 })`, `«&A» += «A»`,
	`_ = «&Dict».removeValue(forKey: 0)`, `_ = «&Dict».updateValue(«N», forKey: 0)`, `«&Ps».append(«P»)`,
	"weak var «:O»: N? = «O»", "let «=N» = «N»\nunowned let u«@» = «@»\nsay(\"\\(u«@».id)\")", "if tick() + «Int» == 4 { say(\"\\(U(to: «N»).to.id)\") }",
	"let («=N», «=N») = «T»", "let (_, «=N») = «T»",
	"do {\n«…»}", "defer {\n«…»}", "if «Bool» {\n«…»} else {\n«…»}", "if let «=N» = «O» {\n«…»} else {\n«…»}", "if let «=N» = «O», «Bool» {\n«…»}",
	"if case .two(let «=N», _) = «E» {\n«…»}", "if case let .more(«=N», «=L») = «L» {\n«…»}", "if let «=S» = «P» as? S {\n«…»}",
	"for «=N» in «A» {\n«…»}", "for «=P» in «Ps» where «Bool» {\n«…»}", "for _ in 0..<2 {\nguard let «=N» = «O» else { continue }\n«…»}",
	"while let «=N» = «O» {\n«…»break\n}",
	"switch «E» {\ncase .two(_, let «=N»):\n«…»case .one(let «=N») where «Bool»:\n«…»case .named:\n«…»default:\n«…»}",
	"switch «L» {\ncase .more(let «=N», _):\n«…»case .end:\n«…»}", "switch «O» {\ncase let «=N»?:\n«…»case nil:\n«…»}",
	"switch «P» {\ncase let «=S» as S:\n«…»case is N:\n«…»default:\n«…»}",
}

type variable struct {
	name, sort string
	mutable    bool
}

type generator struct {
	*rand.Rand
	scope []variable
	names int
	depth int // of blocks
}

var hole = regexp.MustCompile(`«[^»]*»|\n`)

func (g *generator) pick(all []string) string { return all[g.IntN(len(all))] }

// fill completes a template. The names that it declares come into scope at the end of their line.
func (g *generator) fill(template string, depth int) string {
	var pending []variable
	last, outer := "", len(g.scope)
	text := hole.ReplaceAllStringFunc(template, func(h string) string {
		switch h = strings.Trim(h, "«»"); h[0] {
		case '\n':
			g.scope, pending = append(g.scope, pending...), nil
			return h
		case '@':
			return last
		case '=', ':':
			g.names++
			last = fmt.Sprint("v", g.names)
			pending = append(pending, variable{last, h[1:], h[0] == ':'})
			return last
		case '&':
			return g.place(h[1:], depth)
		case '>':
			mark := len(g.scope)
			defer func() { g.scope = g.scope[:mark] }()
			return "() -> Int in\n" + g.block(g.IntN(2)) + "return " + g.expr("Int", depth)
		}
		if h != "…" {
			return g.expr(h, depth)
		}
		defer func() { g.scope = g.scope[:outer] }()
		return g.block(g.IntN(3)) + fmt.Sprintf("say(\"b%d\")\n", g.names)
	})
	g.scope = append(g.scope, pending...)
	return text
}

func (g *generator) variables(sort string, mutable bool) (names []string) {
	for _, v := range g.scope {
		if v.sort == sort && (v.mutable || !mutable) {
			names = append(names, v.name)
		}
	}
	return names
}

func (g *generator) expr(sort string, depth int) string {
	if names := g.variables(sort, false); names != nil && (g.IntN(3) == 0 || depth == 0 && g.IntN(4) > 0) {
		return g.pick(names)
	} else if depth == 0 {
		return expressions[sort][0]
	}
	for {
		if text := g.fill(g.pick(expressions[sort]), depth-1); !strings.Contains(text, missing) {
			return text
		}
	}
}

// missing spoils a template that needs a variable of a sort that has none.
const missing = "\x00"

func (g *generator) place(sort string, depth int) string {
	if parts[sort] != nil && g.IntN(2) == 0 {
		return g.fill(g.pick(parts[sort]), max(depth-1, 0))
	} else if names := g.variables(sort, true); names != nil {
		return g.pick(names)
	}
	return missing
}

func (g *generator) block(n int) string {
	var text strings.Builder
	g.depth++
	for ; n > 0 && g.depth < 4; n-- {
		template, scope := g.pick(statements), slices.Clone(g.scope)
		if sort := g.pick(sorts); g.IntN(3) == 0 {
			template = fmt.Sprintf("%s%s»: %s = «%[2]s»", g.pick([]string{"let «=", "var «:", "var «:"}), sort, spellings[sort])
		}
		line := g.fill(template, g.IntN(3))
		broken := strings.Contains(template, `\(`) && strings.Count(line, "\n") > strings.Count(template, "\n") // inside a string
		if sides := strings.Split(line, " = "); broken || strings.Contains(line, missing) || len(sides) == 2 && sides[0] == sides[1] {
			g.scope, n = scope, n+1
			continue
		}
		text.WriteString(line + "\n")
	}
	g.depth--
	return text.String()
}

// class declares a class with random properties, and an initializer that may fail anywhere.
func (g *generator) class(name, super string) string {
	var text strings.Builder
	var steps []string
	fmt.Fprintf(&text, "class %s§%s {\n", name, super)
	g.scope = []variable{{name: "n", sort: "N"}}
	for i := range 1 + g.IntN(3) {
		sort := g.pick(strings.Fields("N O S E A P T"))
		if g.IntN(3) == 0 {
			fmt.Fprintf(&text, "var %s%d: %s = %s\n", name, i, spellings[sort], expressions[sort][0])
		} else {
			fmt.Fprintf(&text, "let %s%d: %s\n", name, i, spellings[sort])
			steps = append(steps, fmt.Sprintf("%s%d = %s", name, i, g.expr(sort, 0)))
		}
	}
	g.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	if super != "" {
		steps = append(steps, "super.init(n, k + 1)")
		text.WriteString("override ")
	}
	steps = slices.Insert(steps, g.IntN(len(steps)+1), "if k % 4 == 1 { return nil }")
	fmt.Fprintf(&text, "init?(_ n: N, _ k: Int) {\n%s\n}\ndeinit { say(\"-%s\") }\n}\n", strings.Join(steps, "\n"), name)
	g.scope = nil
	return text.String()
}

// randomProgram returns declarations that end with the function runSEED.
func randomProgram(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 17))}
	text := g.class("K", "") + g.class("J", ": K§") + "func run§() {\n" + g.block(12) + "say(\"end\")\n}\n"
	return strings.ReplaceAll(text, "§", fmt.Sprint(seed))
}
