var x = 1
let byReference = { print("ref:", x) }
let byValue = { [x] in print("value:", x) }
x = 2
byReference()
byValue()

func makeCounter(step: Int = 1) -> () -> Int {
    var total = 0
    return {
        total += step
        return total
    }
}
let a = makeCounter(), b = makeCounter(step: 10)
let c = a
print(a(), a(), b(), c())

class Token { let id: Int; init(_ id: Int) { self.id = id }; deinit { print("token \(id) gone") } }
var handlers: [() -> Void] = []
for i in 1...3 {
    let t = Token(i)
    if i % 2 == 0 {
        handlers.append { [weak t] in print(t?.id as Any) }
    } else {
        handlers.append { print(t.id) }
    }
}
handlers.forEach { $0() }
handlers.removeAll()
