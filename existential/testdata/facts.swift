// Prints what Swift does with existentials, one fact to a line. facts.txt is its
// output at -Onone, and facts_test.go derives the same lines from the Go containers.

protocol P { func read() -> Int; mutating func touch() }
protocol Q {}
protocol PQ: P, Q {}
protocol Bound: AnyObject {}

extension P {
    func read() -> Int { 0 }
    mutating func touch() {}
}

final class Leaf: P, Q, Bound {}
class Base: Bound {}
final class Sub: Base, Q {}

struct Empty: P {}
struct Bytes24: P, Q { var a = 0, b = 0, c = 0 }
struct Bytes25: P, Q { var a = 0, b = 0, c = 0, d: UInt8 = 0 }
struct WithString: P { var s = "more than fifteen bytes" }
struct WithClosure: P { var f: () -> Void = {} }
struct WithStrong: P { var leaf: Leaf }
struct WithUnowned: P { unowned var leaf: Leaf }
struct WithWeak: P { weak var leaf: Leaf? }
struct WithAny: P { var inner: Any = 0 }
struct Big: P, Q { var leaf: Leaf; var a = 0, b = 0, c = 0 }

func retainCount(_ address: UInt) -> Int {
    Int(UnsafePointer<UInt>(bitPattern: address)![1] >> 33) + 1 // from the header's count word
}

func word<T>(_ n: Int, of value: inout T) -> UInt {
    withUnsafeBytes(of: &value) { $0.load(fromByteOffset: 8 * n, as: UInt.self) }
}

func size<T>(_ name: String, _: T.Type) { print("size of \(name): \(MemoryLayout<T>.size)") }

// The value witness table is at metadata - 8, and bit 17 of its flags says "not inline".
func storage<T>(_ name: String, _ type: T.Type) {
    let metadata = unsafeBitCast(type, to: UnsafeRawPointer.self)
    let flags = metadata.load(fromByteOffset: -8, as: UnsafeRawPointer.self).load(fromByteOffset: 80, as: UInt32.self)
    print("\(name) is inline: \(flags & 0x20000 == 0)")
}

struct WeakDelegate { weak var delegate: (any Bound)? }
struct UnownedDelegate { unowned var delegate: any Bound }

func sizes() {
    size("Any", Any.self)
    size("P", (any P).self)
    size("P & Q", (any P & Q).self)
    size("a protocol that inherits P and Q", (any PQ).self)
    size("optional P", (any P)?.self)
    size("AnyObject", AnyObject.self)
    size("class-bound P", (any Bound).self)
    size("weak class-bound P", WeakDelegate.self)
    size("unowned class-bound P", UnownedDelegate.self)
}

func storages() {
    storage("an empty struct", Empty.self)
    storage("a struct of 24 bytes", Bytes24.self)
    storage("a struct of 25 bytes", Bytes25.self)
    storage("a String", WithString.self)
    storage("a closure", WithClosure.self)
    storage("a strong reference", WithStrong.self)
    storage("an unowned reference", WithUnowned.self)
    storage("a weak reference", WithWeak.self)
    storage("a struct with an Any", WithAny.self)
    storage("a class instance", Leaf.self)

    // A box's metadata gives the offset of its value in its second word.
    var boxed: Any = (0, 0, 0, 0)
    let metadata = UnsafePointer<UInt>(bitPattern: word(0, of: &boxed))![0]
    print("bytes in the box of a 32-byte value: \(UnsafePointer<UInt32>(bitPattern: metadata)![2] + 32)")
}

func words() {
    var p: any P = Bytes24(a: 1, b: 2, c: 3)
    var q: any Q = Bytes24()
    var other: any P = Empty()
    print("buffer words: \(word(0, of: &p)) \(word(1, of: &p)) \(word(2, of: &p))")
    print("word 3 depends on the type alone: \(word(3, of: &p) == word(3, of: &q) && word(3, of: &p) != word(3, of: &other))")
    print("word 4 depends on the protocol too: \(word(4, of: &p) != word(4, of: &q))")
}

func copies() {
    var leaf = Leaf()
    let address = word(0, of: &leaf)
    do {
        let a: any P = WithStrong(leaf: leaf)
        let before = retainCount(address)
        var b = a
        print("retains of a reference by a copy of its inline value: \(retainCount(address) - before)")
        b.touch()
    }
    var a: any P = Big(leaf: leaf)
    let box = word(0, of: &a), before = retainCount(address)
    var b = a
    print("retains of a reference by a copy of its boxed value: \(retainCount(address) - before)")
    print("owners of the box after a copy: \(retainCount(box))")
    _ = b.read()
    print("reading keeps a shared box: \(word(0, of: &b) == box)")
    b.touch()
    let own = word(0, of: &b)
    print("a mutating call that changes nothing keeps a shared box: \(own == box)")
    print("retains of a reference by unsharing its box: \(retainCount(address) - before)")
    b.touch()
    print("a mutating call keeps a unique box: \(word(0, of: &b) == own)")
    b = Big(leaf: leaf)
    print("assigning a fresh value keeps a unique box: \(word(0, of: &b) == own)")
    var erased: Any = a
    print("converting to Any keeps the box: \(word(0, of: &erased) == box)")
    var cast = a as! any Q
    print("casting to another protocol keeps the box: \(word(0, of: &cast) == box)")
}

func casts() {
    let value: any P = Bytes24(), empty: any P = Empty(), leaf: any P = Leaf()
    let sub: any Bound = Sub(), base: any Bound = Base()
    let nested: Any = value
    print("a value is its own type: \(value is Bytes24)")
    print("a value is another type: \(value is Bytes25)")
    print("a value is a protocol that it conforms to: \(value is any Q)")
    print("a value is a protocol that it does not conform to: \(empty is any Q)")
    print("a value is a class-bound protocol: \(value is any Bound)")
    print("a class instance is a class-bound protocol: \(leaf is any Bound)")
    print("a subclass instance is its base: \(sub is Base)")
    print("a base instance is its subclass: \(base is Sub)")
    print("a subclass instance is a protocol that only it conforms to: \(sub is any Q)")
    print("a container put in an Any is the value inside: \(type(of: nested) == Bytes24.self)")
}

protocol State { func step(_ machine: Machine) }
final class Machine { var state: any State = Running(), events: [String] = [] }
final class Hook {
    unowned let machine: Machine
    init(_ machine: Machine) { self.machine = machine }
    deinit { machine.events.append("deinit") }
}
struct Running: State { func step(_ machine: Machine) {} }
struct Idle: State {
    var hook: Hook
    func step(_ machine: Machine) {
        machine.state = Running()
        machine.events.append("assigned")
    }
}

func accesses() {
    let machine = Machine()
    machine.state = Idle(hook: Hook(machine))
    machine.state.step(machine)
    print("a method that assigns to its own container: \((machine.events + ["returned"]).joined(separator: ", "))")
}

sizes()
storages()
words()
copies()
casts()
accesses()
