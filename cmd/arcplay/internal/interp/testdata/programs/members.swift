// Observers, generic types, protocol extensions, variadics and == of one's own.
class N: Equatable {
    static var made = 0
    let id: Int
    init() { N.made += 1; id = N.made; print("+", id) }
    deinit { print("-", id) }
    static func == (a: N, b: N) -> Bool { print("==", a.id, b.id); return a.id == b.id }
}
final class Storage { var n = 0 }
class Watched {
    var plain = N() { didSet { print("plain", plain.id) } }
    var will = N() { willSet { print("will", newValue.id) } }
    var old = [N()] { didSet(was) { print("old", was.count, old.count) } }
    var list = [N()] { didSet { print("list", list.count) } }
    weak var far: N? { didSet { print("far", far?.id as Any, oldValue?.id as Any) } }
    var unique = Storage() { didSet { print(isKnownUniquelyReferenced(&unique)) } }
    init() { plain = N() }
    convenience init(again: Bool) { self.init(); will = N() }
    deinit { plain = N() }
}
class Below: Watched { override init() { super.init(); plain = N() } }
struct Pair { var a = N() { willSet { print("a", a.id) } didSet { print("a", oldValue.id) } } }
func observers() {
    let w = Watched(again: true)
    w.plain = N(); w.will = N(); w.old = []; w.old.append(N()); w.old.removeLast(); w.list.removeAll()
    w.far = w.plain; w.far = N(); w.far = nil
    w.unique = Storage()
    var p = Pair()
    p.a = N()
    _ = Below()
}
observers()

class Link<T> {
    var next: Link?
    var value: T
    init(_ value: T, next: Link<T>? = nil) { self.value = value; self.next = next }
    deinit { print("link") }
}
struct Stack<Element> {
    class Top { var items: [Element] = [] }
    var top = Top()
    func push(_ e: Element) { top.items.append(e) }
}
extension Stack { func pop() -> Element? { top.items.popLast() } }
struct Two<A, B> { var a: A; var b: B }
func generics() {
    var list = Link(N(), next: Link(N(), next: Link(N())))
    list.value = N()
    list.next?.value = N()
    print(list, type(of: list), list.next?.value.id as Any)
    list = Link(N())
    let s = Stack<N>()
    s.push(N()); s.push(N())
    print(s.pop()?.id ?? 0, s, [Two(a: 1, b: "b")], Two(a: 1.5, b: [1]), MemoryLayout<Two<Int8, Int>>.size)
    var two = Two(a: N(), b: N())
    two.b = two.a
    print(Two(a: N(), b: N()).a.id)
}
generics()

protocol Named { var name: String { get set }; func hello() -> String }
extension Named {
    func hello() -> String { "hello " + name }
    var twice: String { hello() + hello() }
    mutating func rename() { name += "!" }
}
struct Plain: Named { var name = "p", n = N() }
struct Own: Named { var name = "o"; func hello() -> String { "yo" } }
func count(_ all: N..., then: Int = 0) -> Int { print("count"); return all.count + then }
func others() {
    var all: [any Named] = [Plain(), Own()]
    all[0].rename()
    print(all.map(\.twice), Plain().twice)
    print(count(), count(N(), N(), then: 1))
    let a = N(), maybe: N? = N()
    print([a].contains(maybe!), maybe == a, a != N())
    switch a { case maybe!: print("same"); default: print("other") }
    print(maybe.map { _ in N() }?.id as Any, maybe.flatMap { $0.id > 0 ? $0.id : Int("x") } as Any)
    for (x, y) in zip([N(), N()], [N(), N(), N()]) { print(x.id, y.id) }
    print("end")
}
others()

struct Grid {
    var cells = [N(), N()]
    subscript(i: Int, by key: N) -> N {
        get { print("get", key.id); return cells[i] }
        set { print("set", key.id); cells[i] = newValue }
    }
}
class Table { var rows = [[N]()]; subscript(i: Int) -> [N] { get { rows[i] } set { rows[i] = newValue } }; deinit { print("table") } }
func subscripts() {
    var g = Grid()
    g[0, by: N()] = N()
    print(g[1, by: N()].id, Grid()[0, by: N()].id)
    let t = Table()
    t[0].append(N())
    t[0] = [N()]
    Table()[0].append(N())
    print(t[0].count, ["b", "a"].min()!, [Int]().max() as Any, #function)
}
subscripts()
