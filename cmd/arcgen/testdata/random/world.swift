// What the random programs use. world.go.txt is the same in Go.

struct Pair { var a: Node?; var b: Node? }

final class Node {
    let id: Int
    var next: Node?
    var pair = Pair()
    var other: Node?
    weak var peer: Node?
    unowned var owner: Node?
    weak var ownerIfLive: Node?
    init(_ id: Int) { self.id = id }
    deinit { say("-\(id)") }
    func method(_ n: Node) { say("m\(id).\(n.id)") }
}

struct Watch { weak var node: Node? }
struct Thrown: Error {}

var line = "", state = 0, made: [Watch] = []
var global: Node?

func say(_ word: String) { line += " " + word }
func roll(_ n: Int) -> Int {
    state = (state * 1103515245 + 12345) % 2147483648
    return state / 65536 % n
}
func fresh() -> Node {
    let n = Node(made.count)
    made.append(Watch(node: n))
    say("+\(n.id)")
    return n
}
func use(_ n: Node) { say("u\(n.id)") }
func see(_ n: Node?) { if let n { use(n) } else { say("nil") } }
func test(_ n: Node) -> Bool { use(n); return roll(2) == 0 }
func either(_ a: Node?, _ b: Node) -> Node { if let a { return a }; return b }
func risky(_ n: Node) throws -> Node { if roll(6) == 0 { throw Thrown() }; return n }
func hasOwner(_ n: Node) -> Bool { n.ownerIfLive != nil }

func run(_ seed: Int, _ program: (Node, Node?) throws -> Node) {
    (line, state, made) = ("\(seed):", seed, [])
    do { use(try program(fresh(), nil)) } catch { say("!") }
    say("end")
    global = nil
    for watch in made {
        if let n = watch.node { use(n); n.next = nil; n.pair = Pair(); n.other = nil }
    }
    print(line)
}
