// When each temporary, binding and capture is released. A line names what went, and when.
func p(_ s: String) { print(s, terminator: " ") }
protocol P { var x: Int { get set }; func m() -> Int }
protocol CP: AnyObject { var x: Int { get set }; func m() -> Int }
class C: P, CP { let n: String; var x = 1; let k = 2; var o: C?; var arr = [1]; weak var w: C?; var c: Int { get { p("get"); return 1 } set { p("set") } }
 var fresh: C { C("fresh") }; var cs: S { get { S(a: C("ga"), b: C("gb")) } set { p("set") } }
 init(_ n: String) { self.n = n }; deinit { p("-"+n) }; func m() -> Int { p("m"); return 1 }; func t(_ c: C) -> Int { 1 }
 func cl(_ z: C) -> () -> Void { return { _ = self.x; _ = z.x } } }
final class F { let n: String; var x = 1; let k = 2; var c: Int { 1 }; init(_ n: String) { self.n = n }; deinit { p("-"+n) } }
struct S: P { var a: C; var b: C; var x = 1; var c: Int { 1 }; func m() -> Int { 1 }; mutating func mu(_ c: C) -> Int { 1 } }
struct W { weak var a: C?; weak var b: C?; var c: C }
enum E { case two(C, C), one(C), none }
indirect enum I { case two(C, C), none }
func s() -> Int { p("s"); return 0 }
func f(_ a: Int, _ b: Int) { p("f") }
func g(_ a: C, _ b: Int) { p("g") }
func mk(_ n: String) -> C { C(n) }
func mo(_ n: String) -> C? { C(n) }
func ms() -> S { S(a: C("a"), b: C("b")) }
func me() -> E { .two(C("a"), C("b")) }
func mi() -> I { .two(C("a"), C("b")) }
func ma() -> [C] { [C("a"), C("b")] }
func mt() -> (C, C) { (C("a"), C("b")) }
func md() -> [Int: C] { [1: C("a")] }
func mp() -> any P { C("a") }
func mcp() -> any CP { C("a") }
func mc() -> () -> Int { let c = C("a"); return { c.x } }
func t(_ n: String, _ b: () -> Void) { p(n + ":"); b(); print("|") }
t("var") { f(mk("a").x, s()) }
t("let") { f(mk("a").k, s()) }
t("comp") { f(mk("a").c, s()) }
t("fvar") { f(F("a").x, s()) }
t("flet") { f(F("a").k, s()) }
t("fcomp") { f(F("a").c, s()) }
t("meth") { f(mk("a").m(), s()) }
t("metharg") { f(mk("a").t(mk("b")), s()) }
t("fresh") { f(mk("a").fresh.x, s()) }
t("freshk") { f(mk("a").fresh.k, s()) }
t("freshm") { f(mk("a").fresh.m(), s()) }
t("cs.x") { f(mk("a").cs.x, s()) }
t("sx") { f(ms().x, s()) }
t("sa") { g(ms().a, s()) }
t("sax") { f(ms().a.x, s()) }
t("sc") { f(ms().c, s()) }
t("sm") { f(ms().m(), s()) }
t("t0") { g(mt().0, s()) }
t("idx") { g(ma()[0], s()) }
t("idxx") { f(ma()[s()].x, s()) }
t("count") { f(ma().count, s()) }
t("first") { g(ma().first!, s()) }
t("dict") { f(md()[1]!.x, s()) }
t("dictc") { f(md().count, s()) }
t("arr") { f(mk("a").arr[s()], s()) }
t("force") { f(mo("a")!.x, s()) }
t("chain") { f(mo("a")?.x ?? 0, s()) }
t("chain2") { let z = (mo("a")?.x, s()); _ = z }
t("chain3") { let z = (mo("a")?.t(mk("b")), s()); _ = z }
t("px") { f(mp().x, s()) }
t("pm") { f(mp().m(), s()) }
t("cpx") { f(mcp().x, s()) }
t("cpm") { f(mcp().m(), s()) }
t("clo") { f(mc()(), s()) }
t("tern") { f(mk("a").x > 0 ? mk("b").x : 0, s()) }
t("plus") { f(mk("a").x + mk("b").x, s()) }
t("ident") { f(mk("a") === mk("b") ? s() : s(), s()) }
t("isnil") { let z = (mo("a") == nil, s()); _ = z }
t("is") { let z = (mp() is C, s()); _ = z }
t("as") { let z = (mp() as? S, s()); _ = z }
t("coal") { g(mo("a") ?? mk("b"), s()) }
t("print") { print(mk("a").x, mk("b").x, s(), terminator: " ") }
t("interp") { p("\(mk("a").x) \(s())") }
t("arrlit") { let z = ([mk("a").x, mk("b").x, s()], s()); _ = z }
t("dictlit") { let z = ([1: mk("a").x, 2: s()], s()); _ = z }
t("enumc") { let z = (E.one(mk("a").fresh), s()); p("e"); _ = z }
t("discard") { _ = (mk("a"), mk("b")); p("e"); _ = mt(); p("e"); let _ = mt(); p("e"); let (_, y) = mt(); p("e"); _ = y; let (x, _) = mt(); p("e"); _ = x }
t("destruct") { let (x, y) = mt(); p("e"); _ = (x, y) }
t("tuplelet") { let x = mt(); p("e"); _ = x }
t("tuplevar") { var x = mt(); p("e"); x = (C("c"), C("d")); p("e"); _ = x }
t("tuplearg") { func h(_ t: (C, C)) { p("h") }; h(mt()); h((C("c"), C("d"))) }
t("swap") { var x = C("a"), y = C("b"); (x, y) = (C("c"), C("d")); p("e"); _ = (x, y) }
t("assign") { mk("a").o = mk("b").fresh; p("e"); mk("a").c = mk("b").x; p("e"); mk("a").c += mk("b").x; p("e"); mk("a").w = mk("b"); p("e"); mo("a")?.c = mk("b").x }
t("assign2") { var x = C("old"); x = mk("a").fresh; p("e"); var i = 0; i = mk("b").x; _ = (x, i) }
t("assignS") { var x = ms(); x = S(a: C("c"), b: C("d")); p("e"); _ = x }
t("wb") { let c = C("c"); c.cs.x = s(); p("e"); f(c.cs.mu(C("arg")), s()); c.cs.a = C("n"); p("e") }
t("weakinit") { let w = W(a: C("a"), b: C("b"), c: C("c")); p("e"); _ = w }
t("weakvar") { weak var w = mk("a").fresh; p("e"); w = mk("b").fresh; _ = w }
t("iflet") { if let x = mk("a").fresh.o { _ = x } else { p("else") }; if let x = mo("a"), mk("b").x > s(), let y = mo("c"), s() > 1 { _ = (x, y) } else { p("else") } }
t("iflet_") { if let _ = mo("a") { p("in") }; if case .two(let x, _) = me() { p("in"); _ = x }; if case .one = me() { p("in") } else { p("else") }; if case .two = me() { p("in") }; if case .two(let x, let y) = me() { p("in"); _ = (x, y) } }
t("ifind") { if case .two(let x, _) = mi() { p("in"); _ = x }; if case .two(let x, let y) = mi() { p("in"); _ = (x, y) } }
t("sw1") { switch me() { case .two(let x, _): p("in"); _ = x; default: break } }
t("sw1b") { switch me() { case .two(_, let x): p("in"); _ = x; default: break } }
t("sw2") { switch me() { case .two(let x, let y): p("in"); _ = (x, y); default: break } }
t("sw3") { switch me() { case .two: p("in"); default: break } }
t("sw4") { switch me() { case .one: p("in"); default: p("def") } }
t("sw5") { switch me() { case .two(let x, let y) where s() > 0: p("in"); _ = (x, y); default: p("def") } }
t("sw5b") { switch me() { case .two(let x, _) where s() == 0: p("in"); _ = x; default: p("def") } }
t("sw6") { switch mi() { case .two(let x, let y): p("in"); _ = (x, y); default: break } }
t("sw7") { switch mk("a").x { case 1: p("in"); default: break } }
t("sw8") { var e = me(); switch e { case .two(let x, _): e = .none; p("in"); _ = x; default: break } }
t("sw9") { switch mo("a") { case .some: p("in"); case nil: break }; switch mp() { case is S: break; case is C: p("in"); default: break }; switch mt() { case (let x, _): p("in"); _ = x } }
t("for") { for x in ma() { p(x.n) }; p("e"); for _ in mk("c").arr { p("in") }; for _ in 0..<mk("d").x { p("in") }; for (i, x) in ma().enumerated() { p(x.n); _ = i }; for x in ma() { p(x.n); if x.n == "b" { break } } }
t("self") { let k = C("self").cl(C("z")); p("e"); k() }
t("caplist") { let k = { [a = C("a"), b = C("b")] in _ = b.x; _ = a.x }; p("e"); k() }
t("capunused") { let k = { [a = C("a"), b = C("b")] in p("in") }; p("e"); k() }
t("capne") { t("inner") { [a = C("a"), b = C("b")] in _ = a.x; _ = b.x }; p("e") }
t("capweak") { let k = { [weak a = C("a")] in p("\(a == nil)") }; p("e"); k() }
t("ret") { func r() -> Int { let l = C("l"); defer { p("d") }; _ = l; return mk("a").x }; f(r(), s()) }
t("arrset") { var a = ma(); a[0] = mk("c").fresh; p("e"); a.removeAll(); p("e"); var d = md(); d[1] = mk("c").fresh; p("e"); d[1] = nil; p("e") }
t("map") { f(ma().map { $0.x }.count, s()); f(ma().filter { $0.n == "b" }.count, s()) }
t("wel") { withExtendedLifetime(C("a")) { p("in") }; p("e") }
t("method") { let k = C("a").m; p("e"); _ = k() }
t("defarg") { func h(_ a: C = C("d"), _ b: C) { p("h") }; func q(_ a: Int = s(), b: Int) {}; q(b: mk("a").m()) }
