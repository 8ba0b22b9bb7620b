// Sum types: Tags and boxes
// An indirect case keeps its payload in a box. The Layout view shows where each tag is.

enum Reading {
    case whole(Int)
    case flag(Bool)
    case missing
}

enum Expr {
    case number(Int)
    indirect case add(Expr, Expr)
}

func value(of expr: Expr) -> Int {
    switch expr {
    case .number(let n):
        return n
    case .add(let left, let right):
        return value(of: left) + value(of: right)
    }
}

let sum = Expr.add(.number(1), .number(2))
let twice = Expr.add(sum, sum)
print(value(of: twice))
