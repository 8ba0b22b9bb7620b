class Image { let name: String; init(_ n: String) { name = n; print("load \(n)") }; deinit { print("evict \(name)") } }
class Cache {
    struct Entry { weak var image: Image? }
    var entries: [String: Entry] = [:]
    func image(named name: String) -> Image {
        if let hit = entries[name]?.image { return hit }
        let image = Image(name)
        entries[name] = Entry(image: image)
        return image
    }
    func purge() { entries = entries.filter { $0.value.image != nil } }
}
let cache = Cache()
var a: Image? = cache.image(named: "cat")
var b: Image? = cache.image(named: "cat")
print(a === b)
_ = cache.image(named: "dog")
cache.purge()
print("left:", cache.entries.count)
