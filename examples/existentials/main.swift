// The twin of main.go: examples/twin.sh existentials

protocol Shape {
    var side: Int { get set }
    func area() -> Int
    mutating func grow()
}

extension Shape {
    func area() -> Int { side * side }
    mutating func grow() { side += 1 }
}

protocol Named { func name() -> String }

struct Square: Shape, Named {
    var side = 0
    func name() -> String { "square" }
}
struct Tile: Shape { var side = 0, x = 0, y = 0 }
struct Block: Shape { var side = 0, x = 0, y = 0, z = 0 }
struct Shadow: Shape {
    var side = 0
    weak var of: SquareObject?
}

protocol ShapeObject: AnyObject {
    func area() -> Int
    func grow()
}

final class SquareObject: ShapeObject {
    var square = Square(side: 2)
    func area() -> Int { square.area() }
    func grow() { square.grow() }
}

func sizes() {
    print("Words in a container")
    print("  Any:", MemoryLayout<Any>.size / 8)
    print("  one protocol:", MemoryLayout<any Shape>.size / 8)
    print("  two protocols:", MemoryLayout<any Shape & Named>.size / 8)
    print("  one class-bound protocol:", MemoryLayout<any ShapeObject>.size / 8)
}

func store<T: Shape>(_ value: T) {
    var shape: any Shape = Square()
    let made = allocations { shape = value }
    let inline = words(of: shape)[0] == UInt(value.side)  // or else it is the address of a box
    print("  \(pad(T.self, 8))bytes: \(pad(MemoryLayout<T>.size, 4))inline: \(pad(inline, 7))allocations: \(made)")
}

func inlineOrBoxed() {
    print("Inline or boxed")
    store(Square())
    store(Tile())
    store(Block())
    store(Shadow())
}

func boxes() {
    print("Copies share a box until one is mutated")
    let a: any Shape = Block(side: 2)
    var b: any Shape = Square()
    func report(_ what: String, _ made: Int) {
        let oneBox = words(of: a)[0] == words(of: b)[0]
        print("  \(pad(what, 10))areas: \(a.area()) and \(pad(b.area(), 4))one box: \(pad(oneBox, 7))allocations: \(made)")
    }
    report("b = a", allocations { b = a })
    report("b.grow()", allocations { b.grow() })
    report("b.grow()", allocations { b.grow() })
}

func composed() {
    print("Two protocols, one value")
    let both: any Shape & Named = Square(side: 3)
    print("  a", both.name(), "of area", both.area())
    print("  is a Square:", both is Square)
    print("  is a Block:", both is Block)
}

func classBound() {
    print("Class-bound copies share the object")
    let a: any ShapeObject = SquareObject()
    let b = a
    b.grow()
    print("  after b.grow(), areas: \(a.area()) and \(b.area())")
}

sizes()
inlineOrBoxed()
boxes()
composed()
classBound()
