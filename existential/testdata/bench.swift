// Swift's side of BenchmarkExistential. "bench WORK N" does N operations and prints
// the nanoseconds that they took.

protocol Measured { func measure() -> Int }
protocol MeasuredObject: AnyObject { func measure() -> Int }

struct SmallA: Measured { var a, b: Int; func measure() -> Int { a &+ b } }
struct SmallB: Measured { var a, b, c: Int; func measure() -> Int { a &+ c } }
struct LargeA: Measured { var a, b, c, d: Int; func measure() -> Int { a &+ d } }
struct LargeB: Measured { var a, b, c, d, e: Int; func measure() -> Int { a &+ e } }

final class ObjectA: MeasuredObject {
    var a, b: Int
    init(_ i: Int) { (a, b) = (i, i) }
    func measure() -> Int { a &+ b }
}

final class ObjectB: MeasuredObject {
    var a, b, c: Int
    init(_ i: Int) { (a, b, c) = (i, i, i) }
    func measure() -> Int { a &+ c }
}

@inline(never) func small(_ i: Int) -> any Measured {
    i & 1 == 0 ? SmallA(a: i, b: i) : SmallB(a: i, b: i, c: i)
}

@inline(never) func large(_ i: Int) -> any Measured {
    i & 1 == 0 ? LargeA(a: i, b: i, c: i, d: i) : LargeB(a: i, b: i, c: i, d: i, e: i)
}

@inline(never) func object(_ i: Int) -> any MeasuredObject { i & 1 == 0 ? ObjectA(i) : ObjectB(i) }

@inline(never) func run(_ work: String, _ n: Int) -> (Duration, Int) {
    let elements = 1024, mask = elements - 1
    let element = work.hasSuffix("boxed") ? large : small
    let step = work.hasPrefix("call-one-type") ? 2 : 1
    let from = (0..<elements).map { element(step * $0) }, objects = (0..<elements).map(object)
    var to = (0..<elements).map(element)
    var sum = 0
    let start = ContinuousClock.now
    switch work {
    case "call-inline", "call-boxed", "call-one-type-inline", "call-one-type-boxed":
        for i in 0..<n { sum &+= from[i & mask].measure() }
    case "call-class":
        for i in 0..<n { sum &+= objects[i & mask].measure() }
    case "store-inline", "store-boxed":
        for i in 0..<n { to[i & mask] = element(i) }
    case "copy-inline", "copy-boxed":
        for i in 0..<n { to[i & mask] = from[i & mask] }
    case "cast-inline":
        for i in 0..<n { if let v = from[i & mask] as? SmallA { sum &+= v.a } }
    default:
        fatalError("no work is called \(work)")
    }
    return (ContinuousClock.now - start, to.reduce(sum) { $0 &+ $1.measure() })
}

let (took, checksum) = run(CommandLine.arguments[1], Int(CommandLine.arguments[2])!)
precondition(checksum >= 0) // so that the work cannot be left out
print(took / .nanoseconds(1))
