// An optional that becomes Any? stays one optional.
let some: Int? = 1, none: Int? = nil
var bag: [String: Any] = ["k": 0]
bag["k"] = some
print(bag)
bag["k"] = none
let deep: Int??? = none
print(bag, deep as Any)

// print takes each side of a choice as it is.
let scores: [Double] = []
print(scores.isEmpty ? 0 : scores[0], "\(scores.isEmpty ? 0 : scores[0])", -0 as Double)
func ratio(_ a: Double, _ b: Double) -> Double { a / b }
let nan = ratio(0, 0)
print(String(nan), String(describing: nan), "\(nan)" == "\(-nan)")

struct Loud: CustomStringConvertible {
    var description: String { print("asked"); return "loud" }
}
print([Loud()], (Loud(), 1))

func fallback() -> Int { print("fallback"); return 0 }
var counts: [String: Int] = [:]
counts["a", default: fallback()] = 1
counts["a", default: fallback()] = 2

print("नमस्ते".count, "स्त्री".count, "বিশ্ব".count, "தமிழ்நாடு".count)
print(["\u{301}a", "a\u{301}", "\n\u{301}", "\u{1F3FB}", "a\u{600}"])

func always() -> Int {
    guard true else { print("never") }
    if true { return 1 }
}
print(always())
