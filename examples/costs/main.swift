// The twin of main.go: examples/twin.sh costs

struct Point { var x = 0, y = 0 }
final class PointObject { var x = 0, y = 0 }

func thousand<E>(_ element: () -> E) -> Int {
    allocations {
        var all: [E] = []
        all.reserveCapacity(1000)
        while all.count < 1000 { all.append(element()) }
    }
}

func allocation() {
    print("An array of 1000 points")
    print("  structs of \(MemoryLayout<Point>.size) bytes, allocations:", thousand { Point() })
    print("  objects of \(instanceSize(PointObject.self)) bytes, allocations:", thousand { PointObject() })
}

struct Line { let from, to: PointObject }
final class LineObject {
    let from, to: PointObject
    init(_ line: Line) { (from, to) = (line.from, line.to) }
}

func retains<T>(_ value: T, _ objects: [ID]) -> Int {
    func total() -> Int { objects.reduce(0) { $0 + $1.strong } }
    let before = total()
    let copied = [value]
    return withExtendedLifetime(copied) { total() - before }
}

func counting() {
    let line = Line(from: PointObject(), to: PointObject())
    let shared = LineObject(line)
    let all = [ID(line.from), ID(line.to), ID(shared)]

    print("Retains for one copy")
    print("  a struct of two numbers:", retains(Point(), all))
    print("  a struct of two references:", retains(line, all))
    print("  a class of two references:", retains(shared, all))
}

protocol Speaker: AnyObject { func sound() -> String }

extension Speaker {
    func greet() -> String { "hello" }
}

class Animal: Speaker {
    func sound() -> String { "..." }
}

final class Dog: Animal {
    override func sound() -> String { "woof" }
    func greet() -> String { "wag" }
}

func dispatch() {
    let dog = Dog()
    let speaker: any Speaker = dog as Animal

    print("Calls on a Dog")
    print("  as a Dog, direct: \(dog.sound()), \(dog.greet())")
    print("  as a Speaker, a requirement, by table:", speaker.sound())
    print("  as a Speaker, an extension, direct:", speaker.greet())
    print("  methods in the table:", requirements(inTable: words(of: speaker)[1]))
}

allocation()
counting()
dispatch()
