struct IntBuffer {
    private class Storage {
        var items: [Int]
        init(_ items: [Int]) { self.items = items }
        func copy() -> Storage { print("copy"); return Storage(items) }
        deinit { print("storage \(items) freed") }
    }
    private var storage = Storage([0, 0, 0])
    subscript(i: Int) -> Int {
        get { storage.items[i] }
        set {
            if !isKnownUniquelyReferenced(&storage) { storage = storage.copy() }
            storage.items[i] = newValue
        }
    }
}
func main() {
    var a = IntBuffer()
    a[0] = 1
    var b = a
    b[1] = 2
    b[2] += 3
    print(a[1], b[1], b[2])
}
main()
