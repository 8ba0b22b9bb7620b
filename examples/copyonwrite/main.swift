// The twin of main.go: examples/twin.sh copyonwrite

func spell(_ a: [Int]) -> String { "[" + a.map(String.init).joined(separator: " ") + "]" }

func arrays() {
    print("An array is copied by the first write to a shared buffer")
    var a = [1, 2, 3], b: [Int] = []
    func report(_ what: String, _ made: Int) {
        let shared = words(of: a) == words(of: b)
        print("  \(pad(what, 10))a is \(spell(a)), b is \(spell(b)), shared: \(pad(shared, 7))allocations: \(made)")
    }
    report("b = a", allocations { b = a })
    report("b[0] = 7", allocations { b[0] = 7 })
    report("b[1] = 8", allocations { b[1] = 8 })
    report("a[2] = 9", allocations { a[2] = 9 })
}

struct Text {
    final class Storage {
        var value: String
        init(_ value: String) { self.value = value }
    }
    var storage: Storage

    mutating func append(_ more: String) {
        if !isKnownUniquelyReferenced(&storage) {
            print("  shared, so it copies first")
            storage = Storage(storage.value)
        }
        storage.value += more
    }
}

func byHand() {
    print("The same by hand")
    let a = Text(storage: .init("copy"))
    var b = a
    b.append(" on")
    b.append(" write")
    print("  a is \"\(a.storage.value)\", b is \"\(b.storage.value)\"")
}

final class Page {
    let number: Int
    init(_ number: Int) { self.number = number }
    deinit { print("  deinit page", number) }
}

func slices() {
    print("A slice keeps every element alive")
    var book = [Page(0), Page(1), Page(2)]
    var last = book[2..<3]
    book = []
    print("  the array has gone, and the slice starts at", last.startIndex)
    let kept = Array(last)
    last = []
    print("  the slice has gone, and the array made from it holds", kept.count)
}

func strings() {
    print("A string keeps up to 15 bytes in place")
    for text in ["Swift", "fifteen letters", "sixteen letters!", "ééééééé", "éééééééé"] {
        // It is built from bytes, because a long literal would stay in static memory.
        let utf8 = Array(text.utf8)
        var s = ""
        let made = allocations { s = String(decoding: utf8, as: UTF8.self) }
        print("  \(pad(s, 18))bytes: \(pad(s.utf8.count, 4))allocations: \(made)", terminator: "")
        let bits = withUnsafeBytes(of: s, Array.init)
        if bits[15] & 0x20 != 0 {
            print("  in place:", bits.map { hex($0, digits: 2) }.joined(), terminator: "")
        }
        print()
    }
}

arrays()
byHand()
slices()
strings()
