var serial = 0
func next() -> Int { serial += 1; return serial }
func say(_ text: String) { print(text, terminator: " ") }
func tick() -> Int { say("t"); return 1 }
protocol P { var node: N { get set }; var size: Int { get }; func poke() -> Int; mutating func renew() }
protocol D: AnyObject { var id: Int { get }; func poke() -> Int }
class N: P, D {
    let id = next()
    var count = 1
    var link: N?
    weak var back: N?
    var items: [N] = []
    var action: (() -> Int)?
    lazy var spare: M = M()
    var node: N { get { N() } set { say("set\(newValue.id)") } }
    var size: Int { items.count }
    var pair: S { get { S(a: N(), b: nil) } set { say("pair") } }
    init() { say("+\(id)") }
    func poke() -> Int { say("p\(id)"); return id }
    func renew() { link = N() }
    func with(_ other: N) -> N { other }
    deinit { say("-\(id)\(back == nil ? "" : "^")") }
}
final class M: N {
    var extra: N?
    init(extra: N? = nil) { self.extra = extra; super.init() }
    convenience init(copying other: N) { self.init(extra: other.link) }
    override func poke() -> Int { say("m"); return super.poke() }
    deinit { say("~") }
}
struct S: P {
    var a: N
    var b: N?
    var node: N { get { a } set { a = newValue } }
    var size: Int { b == nil ? 1 : 2 }
    func poke() -> Int { a.poke() }
    mutating func renew() { b = N() }
}
struct Big: P {
    var node: N
    weak var watcher: N?
    var size = 0
    func poke() -> Int { watcher?.id ?? 0 }
    mutating func renew() { node = N() }
}
struct U { unowned let to: N }
enum E { case empty, one(N), two(N, N), named(n: N, size: Int) }
indirect enum L { case end, more(N, L) }
func first(_ a: N, _ b: N) -> N { say("f"); return a }
func sum(_ a: Int, _ b: Int) -> Int { say("s"); return (a + b) % 100 }
func ids(_ all: [N]) -> [Int] { all.map { $0.id } }
func maybe(_ n: N) -> N? { n.id % 3 == 0 ? nil : n }
func split(_ a: N, _ b: N) -> (N, N) { (b, a) }
func reset(_ n: inout N, _ other: N) { n = other; say("r") }
func twice(_ body: () -> Int) -> Int { sum(body(), body()) }
func keep(_ body: @escaping () -> Int) -> () -> Int { body }
func erase(_ p: any P) -> any P { p }
var shared: N? = nil
