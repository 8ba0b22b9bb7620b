indirect enum Expr {
    case number(Int)
    case add(Expr, Expr)
    case times(Expr, Expr)
}
func eval(_ e: Expr) -> Int {
    switch e {
    case let .number(n): return n
    case let .add(a, b): return eval(a) + eval(b)
    case let .times(a, b): return eval(a) * eval(b)
    }
}
let two = Expr.number(2)
let e = Expr.times(.add(two, .number(3)), two)
let size = if eval(e) > 5 { "big" } else { "small" }
print(eval(e), size, MemoryLayout<Expr>.size)
print(e)
