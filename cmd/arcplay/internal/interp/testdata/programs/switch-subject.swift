// The order in which a switch releases the parts of a subject that only it holds.
class D {
    let n: Int
    init(_ n: Int) { self.n = n }
    deinit { print("-\(n)", terminator: " ") }
}
enum E { case three(D, D, D), one(D), none }
func three() -> E { .three(D(1), D(2), D(3)) }
func end() { print() }
func body() { print("body", terminator: " ") }

switch three() { case .three(_, let b, _): body(); case .one, .none: break }; end()
switch three() { case let .three(a, b, c): body(); case .one, .none: break }; end()
switch three() { case let .three(a, b, c): body(); default: break }; end()
switch three() { case .three: body(); case .one, .none: break }; end()
switch three() { case .three(var a, _, _): a = D(4); body(); case .one, .none: break }; end()
switch three() { case .three(let a, _, _), .one(let a): body(); case .none: break }; end()
switch three() {
case .three(_, let b, _) where b.n == 2: body()
case .three(let a, _, _): break
case .one, .none: break
}; end()
switch ((D(1), D(2)), D(3)) { case let ((a, b), c): body() }; end()
switch (D(1), true) { case (_, true): body(); case (_, false): break }; end()
switch (D(1), 1, D(2) as Any) { case (let a, 1, let b): body(); default: break }; end()
do {
    var e = three()
    switch e { case .three(_, _, let c): e = .none; body(); case .one, .none: break }
}; end()
