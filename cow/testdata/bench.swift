// The Swift side of BenchmarkUnshared. Given an operation, a length and a number of
// passes, it prints the nanoseconds that the passes took.

@inline(never) func append(_ a: inout [Int], _ n: Int) {
    a.removeAll(keepingCapacity: true)
    for i in 0..<n { a.append(i) }
}

@inline(never) func grow(_ a: inout [Int], _ n: Int) {
    a = []
    for i in 0..<n { a.append(i) }
}

@inline(never) func get(_ a: [Int], _ order: [Int]) -> Int {
    var sum = 0
    for i in order { sum &+= a[i] }
    return sum
}

@inline(never) func scan(_ a: [Int]) -> Int {
    var sum = 0
    for i in 0..<a.count { sum &+= a[i] }
    return sum
}

@inline(never) func store(_ a: inout [Int], _ order: [Int]) {
    for i in order { a[i] = i }
}

func main() {
    let operation = CommandLine.arguments[1]
    let n = Int(CommandLine.arguments[2])!, passes = Int(CommandLine.arguments[3])!
    var a = Array(0..<n)
    let order = a.shuffled()
    let pass: () -> Void
    switch operation {
    case "Append": pass = { append(&a, n) }
    case "AppendGrowing": pass = { grow(&a, n) }
    case "Get": pass = { a[0] = get(a, order) }
    case "GetInOrder", "View": pass = { a[0] = scan(a) }
    case "Store": pass = { store(&a, order) }
    default: fatalError("no operation is called \(operation)")
    }
    let time = ContinuousClock().measure { for _ in 0..<passes { pass() } }
    print(Int(time / .nanoseconds(1)))
}
main()
