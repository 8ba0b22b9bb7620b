// The twin of the Go files here: examples/twin.sh sumtypes

final class Node {}
enum Single { case only }
enum Compass { case north, south, east, west }
enum Side { case left(Node), right(Node) }
enum Number { case whole(Int), real(Double) }

enum Expr: CustomStringConvertible {
    case number(Int)
    indirect case add(Expr, Expr)
    indirect case multiply(Expr, Expr)

    var value: Int {
        switch self {
        case .number(let n): n
        case .add(let left, let right): left.value + right.value
        case .multiply(let left, let right): left.value * right.value
        }
    }

    var description: String {
        switch self {
        case .number(let n): "\(n)"
        case .add(let left, let right): "(\(left) + \(right))"
        case .multiply(let left, let right): "(\(left) * \(right))"
        }
    }
}

func show<T>(_ name: String, _: T.Type) {
    print("  \(pad(name, 9))size \(MemoryLayout<T>.size), stride \(MemoryLayout<T>.stride)")
}

func enums() {
    print("Sizes of enums")
    show("Single", Single.self)
    show("Compass", Compass.self)
    show("Bool?", Bool?.self)
    show("Node?", Node?.self)
    show("Int?", Int?.self)
    show("Int??", Int??.self)
    show("Side", Side.self)
    show("Number", Number.self)
    show("Expr", Expr.self)
}

func leftBox(_ e: Expr) -> UInt {
    guard case .multiply(let left, _) = e else { fatalError("\(e) is not a product") }
    return withUnsafeBytes(of: left) { $0.load(as: UInt.self) }
}

func trees() {
    print("An expression tree takes a box for each operator")
    var a = Expr.number(0), b = Expr.number(0)
    func report(_ what: String, _ made: Int, _ e: Expr) {
        print("  \(pad(what, 20))\(e) = \(e.value), allocations: \(made)")
    }
    report("build a", allocations { a = .multiply(.add(.number(1), .number(2)), .number(4)) }, a)
    report("b = a", allocations { b = a }, b)
    report("change b's right", allocations { if case .multiply(let left, _) = b { b = .multiply(left, .number(10)) } }, b)
    report("a is as it was", allocations {}, a)
    print("  they share the left box:", leftBox(a) == leftBox(b))
}

enums()
trees()
