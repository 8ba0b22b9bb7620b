// The twin of main.go: examples/twin.sh collector

final class Peer {
    static var alive = 0
    var next: Peer?
    weak var weakNext: Peer?
    init() { Peer.alive += 1 }
    deinit { Peer.alive -= 1 }
}

func newRing(weakly: Bool) -> Peer {
    let a = Peer(), b = Peer(), c = Peer()
    if weakly { a.weakNext = b } else { a.next = b }
    b.next = c
    c.next = a
    return a
}

func useRing(weakly: Bool) {
    withExtendedLifetime(newRing(weakly: weakly)) { print("  peers while it is in use:", Peer.alive) }
    print("  peers afterwards:", Peer.alive)
}

print("A ring of three with one weak link falls apart")
useRing(weakly: true)
print("A ring of strong links leaks")
useRing(weakly: false)
