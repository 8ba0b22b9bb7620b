// Asks Swift about its collections and strings. TestFactsMatchSwift asks package cow
// the same, in the same order. facts.txt is its output.

/// The first word of a collection, which is the address of its buffer.
func buffer<C>(_ c: C) -> UInt { withUnsafeBytes(of: c) { $0.load(as: UInt.self) } }

/// Says whether a change moves a shared collection to another buffer.
func shared<C>(_ name: String, _ original: C, _ change: (inout C) -> Void) {
    var copy = original
    change(&copy)
    print("\(name): copies \(buffer(copy) != buffer(original) && buffer(copy) != buffer([Int]()))")
}

func capacities<C>(_ name: String, _ empty: C, _ n: Int, add: (inout C, Int) -> Int) {
    var c = empty, seen: [Int] = []
    for i in 0..<n {
        let capacity = add(&c, i)
        if seen.last != capacity { seen.append(capacity) }
    }
    print("\(name) capacities:", seen.map(String.init).joined(separator: " "))
}

func hex(_ s: String) -> String {
    withUnsafeBytes(of: s) { $0.map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() }
}
func isSmall(_ s: String) -> Bool { withUnsafeBytes(of: s) { $0[15] & 0x20 != 0 } }
func text(_ s: String) -> UInt { withUnsafeBytes(of: s) { $0.load(fromByteOffset: 8, as: UInt.self) } }

final class Noisy {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { print("deinit \(n)") }
}

var events: [String] = []

final class Logged {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { events.append(String(n)) }
}

func arrays() {
    capacities("16-byte", [(Int, Int)](), 20) { $0.append(($1, $1)); return $0.capacity }
    capacities("24-byte", [(Int, Int, Int)](), 20) { $0.append(($1, $1, $1)); return $0.capacity }
    var a = [1, 2, 3, 4]
    a.reserveCapacity(101)
    shared("store an equal value", a) { $0[0] = 1 }
    shared("append", a) { $0.append(5) }
    shared("append nothing", a) { $0.append(contentsOf: []) }
    shared("remove last", a) { $0.removeLast() }
    shared("reserve 1", a) { $0.reserveCapacity(1) }
    shared("remove all, keeping capacity", a) { $0.removeAll(keepingCapacity: true) }
    shared("swap two", a) { $0.swapAt(0, 1) }
    shared("sort", a) { $0.sort() }
    shared("insert", a) { $0.insert(0, at: 0) }
    shared("remove a match", a) { $0.removeAll { $0 == 2 } }
    shared("read", a) { _ = $0[0] }
    shared("swap with itself", a) { $0.swapAt(1, 1) }
    shared("write nothing", a) { _ in }
    shared("remove all", a) { $0.removeAll() }

    var b = a
    b.append(5)
    print("capacity of the copy after append:", b.capacity)
    b = a
    b[0] = 1
    print("the copy is trimmed after a store:", b.capacity <= a.count + 1)
    b = a
    b.removeLast()
    print("the copy is trimmed after remove last:", b.capacity <= a.count + 1)
    b = a
    b.removeAll(keepingCapacity: true)
    print("capacity of the copy after remove all, keeping it:", b.capacity)
    while !a.isEmpty { a.removeLast() }
    print("capacity after removing one by one:", a.capacity)
    a.removeAll()
    print("capacity after remove all:", a.capacity)

    let outer = [[1], [2]]
    var copy = outer
    copy[1].append(3)
    print("inner arrays shared:", buffer(copy[0]) == buffer(outer[0]), buffer(copy[1]) == buffer(outer[1]))
}

func slices() {
    var parent = [Noisy(0), Noisy(1), Noisy(2), Noisy(3)]
    var slice = parent[1..<3]
    parent = []
    print("slice indices:", slice.startIndex, slice.endIndex, "first:", slice[1].n)
    var rest = Array(slice)
    slice = []
    print("only the array made from it is left")
    rest[0] = Noisy(4)
    print("stored")
    rest.removeAll()
}

/// Prints the deinits that a change causes, then a bar, then those of what is left.
func order<C>(_ name: String, _ make: ([Logged]) -> C, _ change: (inout C) -> Void) {
    events = []
    do {
        var c: C
        do { c = make(sixLogged()) }
        change(&c)
        events.append("|")
        withExtendedLifetime(c) {}
    }
    print("\(name):", events.joined(separator: " "))
}

func sixLogged() -> [Logged] {
    var a: [Logged] = []
    a.reserveCapacity(7) // which malloc does not round up
    for i in 0..<6 { a.append(Logged(i)) }
    return a
}

func orders() {
    for (lo, hi) in [(0, 6), (2, 6), (0, 4), (1, 4)] {
        func slice(_ name: String, _ change: (inout ArraySlice<Logged>) -> Void) {
            order("[\(lo):\(hi)] \(name)", { $0[lo..<hi] }, change)
        }
        slice("remove last") { _ = $0.removeLast() }
        slice("remove first") { _ = $0.removeFirst() }
        slice("store") { $0[2] = Logged(8) }
        slice("remove last, append") { _ = $0.removeLast(); events.append("."); $0.append(Logged(8)) }
        slice("remove first, append twice") {
            _ = $0.removeFirst()
            for i in 8...9 { events.append("."); $0.append(Logged(i)) }
        }
        slice("remove last while shared") {
            let other = $0
            _ = $0.removeLast()
            events.append(".")
            withExtendedLifetime(other) {}
        }
    }
    for mask in [0b010101, 0b000011, 0b100110, 0b111111] {
        order("remove matches of \(mask)", { $0 }) { $0.removeAll { mask >> $0.n & 1 == 1 } }
    }
    order("remove a range", { $0 }) { $0.removeSubrange(1..<4) }
    order("remove all, keeping capacity", { $0 }) { $0.removeAll(keepingCapacity: true) }
}

func tables() {
    capacities("Dictionary", [Int: Int](), 48) { $0[$1] = $1; return $0.capacity }
    capacities("Set", Set<Int>(), 48) { $0.insert($1); return $0.capacity }
    let d = [1: 10, 2: 20], s: Set = [1, 2]
    shared("remove a missing key", d) { $0.removeValue(forKey: 3) }
    shared("remove a key", d) { $0.removeValue(forKey: 1) }
    shared("store an equal value for a key", d) { $0[1] = 10 }
    shared("insert a present member", s) { $0.insert(1) }
    shared("insert a member", s) { $0.insert(3) }
    shared("remove a missing member", s) { $0.remove(3) }
}

func strings() {
    for s in ["", "a", "\0", "fifteen bytes..", "é", "日本語です"] { print("bits:", hex(s)) }
    var s = "fifteen bytes.."
    s += "!"
    print("16 bytes are small:", isSmall(s))
    print("8 two-byte letters are small:", isSmall("éééééééé"))
    var copy = s
    print("a copy shares:", text(copy) == text(s))
    copy += "!"
    print("after append it shares:", text(copy) == text(s))
    let sub = copy.dropFirst()
    print("a substring shares:", text(sub.base) == text(copy))
    print("a string made from it shares:", text(String(sub)) == text(copy))
    s.removeLast(14)
    print("shortened to \(s.utf8.count) it is small:", isSmall(s))
    s.removeAll()
    print("after remove all it is small:", isSmall(s))
}

print("sizes:", MemoryLayout<[Int]>.size, MemoryLayout<Set<Int>>.size, MemoryLayout<[Int: Int]>.size,
      MemoryLayout<String>.size, MemoryLayout<ArraySlice<Int>>.size, MemoryLayout<Substring>.size)
arrays()
slices()
orders()
tables()
strings()
