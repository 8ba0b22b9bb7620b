// The twin of main.go: examples/twin.sh mixedarray

protocol Shape {
    func area() -> Int
    mutating func grow()
}

struct Square: Shape {
    var side: Int
    func area() -> Int { side * side }
    mutating func grow() { side += 1 }
}

struct Frame: Shape {
    var x = 0, y = 0, width = 0, height = 0
    func area() -> Int { width * height }
    mutating func grow() { width += 1 }
}

final class Window: Shape {
    var panes = 1
    func area() -> Int { panes * 100 }
    func grow() { panes += 1 }
}

func newShapes() -> [any Shape] { [Square(side: 2), Frame(width: 3, height: 4), Window()] }

func areas(_ shapes: [any Shape]) -> String { "[" + shapes.map { "\($0.area())" }.joined(separator: " ") + "]" }

func elements() {
    print("A small struct, a large struct and an object")
    var shapes: [any Shape] = []
    let made = allocations { shapes = newShapes() }
    print("  bytes for each element: \(MemoryLayout<any Shape>.stride), where a Square alone takes \(MemoryLayout<Square>.stride)")
    print("  allocations, for the buffer, a box and the object:", made)
    print("  areas:", areas(shapes))
    print("  the second is a Frame:", shapes[1] is Frame)
}

func copies() {
    print("Copy a to b, then grow each element of b")
    let a = newShapes()
    var b: [any Shape] = []
    func report(_ what: String, _ made: Int) { print("  \(pad(what, 13))a: \(areas(a))  b: \(areas(b))  allocations: \(made)") }
    report("b = a", allocations { b = a })
    report("b[0].grow()", allocations { b[0].grow() })
    report("b[1].grow()", allocations { b[1].grow() })
    report("b[2].grow()", allocations { b[2].grow() })
}

elements()
copies()
