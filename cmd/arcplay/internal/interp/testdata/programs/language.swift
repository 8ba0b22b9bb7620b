// The parts of the language and of the standard library that the random programs leave out.
enum R: Int { case a = 3, b }
enum Name: String { case x, y = "why" }
struct Pt { var x = 1.0; var s = "a\n\"'é\u{1}"; var o: Int? = 1; var e = R.a; lazy var l = x + 1 }
enum Q { case a(Int), b(x: Int, y: String), c(x: Pt), d(Int, R), e, t((Int, Int)); struct N { var i = 0 } }
protocol Shape { var area: Double { get } }
protocol Named { var name: String { get } }
struct Circle: Shape, Named, CustomStringConvertible {
    let r: Double
    var area: Double { .pi * r * r }
    var name: String { "circle" }
    var description: String { "○\(r)" }
}
print(Pt(), [Pt()], Q.a(1), Q.b(x: 1, y: "s"), Q.c(x: Pt()), Q.d(1, .a), [Q.e, .a(1)], Q.t((1, 2)), Q.N(), [Q.N()])
print((1, "a", R.a), (x: 1, y: 2.5), [1: "a"], [Int: Int](), (), 1..<3, [1...3], R(rawValue: 4) as Any, Name.y.rawValue, Name(rawValue: "z") == nil)
print(1e15, 1e16, 9007199254740992.0, 9007199254740994.0, 0.0001, 0.00001, Float(16777216), Float(0.1) + 1, -0.0, 1 / 2 + 0.5, 7 / 2, -7 % 3)
print(UInt8.max &+ 2, Int8.min, UInt64.max, 1 << 70, -8 >> 1, 0x1F, 0b11, 010, Int(-2.9), Double(3) / 2, Int("12") ?? 0, Int("x") ?? 0, abs(-2), max(1, 2.5))
let shapes: [any Shape & Named] = [Circle(r: 1), Circle(r: 2)]
print(shapes, shapes.reduce(0) { $0 + $1.area }, shapes.map { $0.name }.joined(separator: ","), type(of: shapes[0]), type(of: [1: [R.a]]))
print(MemoryLayout<any Shape & Named>.size, MemoryLayout<Pt>.size, MemoryLayout<Q>.stride, MemoryLayout<Int?>.size)
print("é" == "e\u{301}", "🇩🇪e\u{301}".count, "straße".uppercased(), "abc".hasSuffix("bc"), "a" < "B", String(repeating: "ab", count: 2), String(5))
var lazily = Pt()
lazily.x = 4
print(lazily.l, lazily)

struct Key: Hashable { var a: Int; var b: [String] }
var table = [Key(a: 1, b: ["x"]): [1]]
table[Key(a: 1, b: ["x"])]?.append(2)
table[Key(a: 2, b: []), default: []].append(3)
print(table.values.map { $0.count }.sorted(), table[Key(a: 2, b: [])]!, table.keys.map { $0.a }.sorted(by: >))
var numbers = Array(1...5)
numbers.swapAt(0, 4)
print(numbers.removeFirst(), numbers.remove(at: 1), numbers, numbers.contains(4), numbers.firstIndex { $0 == 1 } ?? -1, Array(numbers.reversed()), numbers.reduce(0, +))
for (i, n) in numbers.enumerated() where i > 0 { print(i, n, separator: ":", terminator: ";") }
outer: for i in 1...3 {
    var j = 0
    repeat {
        j += 1
        defer { print("d", terminator: "") }
        switch (i, j) {
        case (1, _): continue outer
        case (2, 1...2), (3, 1): print(i, j, terminator: " ")
        case (3, let k) where k > 1: break outer
        default: break
        }
    } while j < 3
}
let things: [Any] = [1, 2.5, "s", Circle(r: 3), [1, 2], R.b]
for thing in things {
    switch thing {
    case let n as Int: print("int", n)
    case let s as any Shape: print("shape", s)
    case let all as [Int]: print("array", all)
    default: print(thing is String, thing)
    }
}

class Animal {
    static var made = 0
    static let first = Animal(name: "first")
    private(set) var name: String
    var sound: String { "..." }
    init(name: String) { self.name = name; Animal.made += 1 }
    convenience init() { self.init(name: "nameless") }
    deinit { print(name, "goes") }
}
class Dog: Animal {
    var tricks = [String]()
    override var sound: String { "woof" + super.sound }
}
class Cat: Animal {
    let lives: Int
    override init(name: String) { lives = 9; super.init(name: "cat " + name) }
}
extension Animal { func speak() { print(name, sound, Self.made) } }
for animal in [Dog(), Cat(), Dog(name: "rex")] { animal.speak() }
print(Animal.made, Animal.first.name, Animal.made, Animal.first)

class Country {
    var capital: City!
    init() { capital = City(in: self) }
    deinit { print("country") }
}
class City {
    unowned let country: Country
    lazy var describe: () -> Bool = { [unowned self] in country.capital === self }
    init(in country: Country) { self.country = country }
    deinit { print("city") }
}
do { let c = Country(); print(c.capital.describe()) }

func counter() -> () -> Int {
    var count = 0
    func step() -> Int { count += 1; return count < 2 ? step() : count }
    return step
}
let tick = counter(), again = tick
print(tick(), again(), counter()())
enum Light {
    case red, green
    init(_ go: Bool) { self = go ? .green : .red }
    mutating func flip() { self = self == .red ? .green : .red }
    var word: String { switch self { case .red: "stop"; case .green: "go" } }
}
var light = Light(true)
light.flip()
let late: String
if light == .red { late = light.word } else { late = "" }
var (a, b) = (1, 2)
(a, b) = (b, a)
swap(&a, &b)
print(late, a, b)

// A list goes by a loop, so a subclass's fields go before those of the first node's do.
class Link { var next: Link?; let tag: Animal; init(_ n: Int) { tag = Animal(name: "tag \(n)") } }
class Heavy: Link { let load = Animal(name: "load \(Animal.made)") }
do {
    var head: Link?
    for n in 1...3 { let link = Heavy(n); link.next = head; head = link }
}

// Reading a variable while its old value is released is an overlapping access.
class Nosy { deinit { print(watched == nil) } }
var watched: Nosy? = Nosy()
watched = nil
