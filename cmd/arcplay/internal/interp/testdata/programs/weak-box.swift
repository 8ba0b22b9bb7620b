protocol Observer: AnyObject { func notify(_ value: Int) }

struct Weak<T: AnyObject> {
    weak var value: T?
    init(_ value: T) { self.value = value }
}

class Label: Observer {
    let name: String
    init(name: String) { self.name = name }
    func notify(_ value: Int) { print("\(name) shows \(value)") }
    deinit { print("\(name) deallocated") }
}

class Model {
    private var observers: [Weak<Label>] = []
    func add(_ o: Label) { observers.append(Weak(o)) }
    func send(_ v: Int) {
        observers = observers.filter { $0.value != nil }
        observers.forEach { $0.value?.notify(v) }
        print("\(observers.count) observers")
    }
}

let model = Model()
let first = Label(name: "first")
var second: Label? = Label(name: "second")
model.add(first)
model.add(second!)
model.send(1)
second = nil
model.send(2)
