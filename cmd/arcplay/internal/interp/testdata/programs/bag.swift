final class Cancellable {
    private let onCancel: () -> Void
    init(_ onCancel: @escaping () -> Void) { self.onCancel = onCancel }
    deinit { onCancel() }
}
final class Observable<Value> {
    private var listeners: [Int: (Value) -> Void] = [:]
    private var nextID = 0
    var value: Value { didSet { listeners.values.forEach { $0(value) } } }
    init(_ value: Value) { self.value = value }
    func bind(_ f: @escaping (Value) -> Void) -> Cancellable {
        let id = nextID
        nextID += 1
        listeners[id] = f
        return Cancellable { [weak self] in self?.listeners[id] = nil; print("unbound") }
    }
}
let score = Observable(0)
var token: Cancellable? = score.bind { print("score is \($0)") }
score.value = 1
token = nil
score.value = 2
