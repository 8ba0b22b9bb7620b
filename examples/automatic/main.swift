// The twin of main.go. Swift's compiler does here what arcgen does there.

struct BadChecksum: Error {}

final class Index {
    let path: String

    init(_ path: String) {
        self.path = path
        print("  map", path)
    }

    deinit { print("  unmap", path) }

    func verify() throws {
        if path == "damaged" { throw BadChecksum() }
    }
}

struct Store {
    var current: Index?

    mutating func reload(_ path: String) throws {
        let index = Index(path)
        try index.verify() // if this throws, index is unmapped here
        current = index // and the old one here, unless a reader has it
    }
}

func reload(_ store: inout Store, _ path: String) {
    do { try store.reload(path) } catch { print("  failed: bad checksum") }
}

func search(_ index: Index, _ store: inout Store) {
    reload(&store, "v4")
    print("  search", index.path)
}

func lesson() {
    var store = Store()

    print("An assignment releases the old value:")
    reload(&store, "v1")
    reload(&store, "v2")

    print("An early return releases the locals:")
    reload(&store, "damaged")

    print("A variable keeps its object until its block ends:")
    do {
        let reader = store.current!
        reload(&store, "v3")
        print("  read", reader.path)
    }

    print("An argument lasts through the call:")
    search(store.current!, &store)

    print("A struct releases its fields:")
}

lesson()
