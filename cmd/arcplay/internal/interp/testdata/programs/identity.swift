struct Point: Equatable { var x = 0, y = 0 }
class Account: Equatable {
    var balance: Int
    init(balance: Int) { self.balance = balance }
    static func == (lhs: Account, rhs: Account) -> Bool { lhs.balance == rhs.balance }
    deinit { print("closed with \(balance)") }
}
func bump(_ p: inout Point, _ a: Account) { p.x += 1; a.balance += 1 }

func demo() {
    var p = Point()
    let q = p
    let a = Account(balance: 10)
    let b = a
    bump(&p, b)
    let c = Account(balance: 11)
    print(p, q, p == q)
    print(a === b, a === c, a == c)
    print(ObjectIdentifier(a) == ObjectIdentifier(b))
}
demo()
