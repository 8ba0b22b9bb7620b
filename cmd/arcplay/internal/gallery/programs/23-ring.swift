// Collecting cycles: A ring of equals
// A strong ring leaks, and a ring with a weak link falls apart while it is in use.

class Peer {
    let name: String
    var next: Peer?
    weak var weakNext: Peer?
    init(_ name: String) { self.name = name }
    deinit { print(name, "goes") }
}

func ring(weakly: Bool) -> Peer {
    let a = Peer("a"), b = Peer("b"), c = Peer("c")
    if weakly { a.weakNext = b } else { a.next = b }
    b.next = c
    c.next = a
    return a
}

var peer: Peer? = ring(weakly: true)
print("in use")
peer = nil

peer = ring(weakly: false)
peer = nil
print("nothing more goes")
