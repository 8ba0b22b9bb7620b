// The twin of main.go: examples/twin.sh padding
import Library

struct Loose { var a: Bool, b: Int, c: Bool }
struct Tight { var b: Int, a: Bool, c: Bool }
struct Nested { var tight: Tight, d: Int16 }

func show<T>(_ type: T.Type, _ fields: KeyValuePairs<String, PartialKeyPath<T>>) {
    typealias L = MemoryLayout<T>
    let offsets = fields.map { "\($0.key):\(L.offset(of: $0.value)!)" }.joined(separator: " ")
    print("  \(pad(type, 8))size \(L.size), stride \(L.stride), alignment \(L.alignment), offsets", offsets)
}

func structs() {
    print("The same fields in two orders, and a field in another's tail")
    show(Loose.self, ["a": \.a, "b": \.b, "c": \.c])
    show(Tight.self, ["b": \.b, "a": \.a, "c": \.c])
    show(Nested.self, ["tight": \.tight, "d": \.d])
}

class Empty {}
class Base { var a: Int8 = 0 }
class Derived: Base { var b = 0 }

func objects() {
    print("Objects, with their header")
    for type: AnyClass in [Empty.self, Base.self, Derived.self] {
        print("  \(pad(type, 8))size", instanceSize(type))
    }
}

enum Globals {
    static var frozen4 = Frozen4()
    static var nonFrozen3 = NonFrozen3()
    static var nonFrozen4 = NonFrozen4()
}

func locate<T>(_ global: inout T) {
    print("  \(pad(T.self, 12))size \(MemoryLayout<T>.size):", place(ofVariable: &global))
}

func evolution() {
    print("Where a client's global of a library's struct lies")
    locate(&Globals.frozen4)
    locate(&Globals.nonFrozen3)
    locate(&Globals.nonFrozen4)
}

structs()
objects()
evolution()
