// Copy-on-write: By hand
// A struct asks whether it is its storage's one owner before each write.

final class Storage {
    var total: Int
    init(total: Int) { self.total = total }
}

struct Score {
    var storage = Storage(total: 0)

    mutating func add(_ points: Int) {
        if !isKnownUniquelyReferenced(&storage) {
            print("shared, so it copies")
            storage = Storage(total: storage.total)
        }
        storage.total += points
    }
}

let a = Score()
var b = a
b.add(1)
b.add(2)
print(a.storage.total, b.storage.total)
