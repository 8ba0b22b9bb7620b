// The twin of main.go: examples/twin.sh storage

struct Point { var x = 0, y = 0 }

final class Sprite {
    var position: Point
    init(_ position: Point = Point()) { self.position = position }
}

enum Globals {
    static var origin = Point()
    static var later: (() -> String)?
    static let player: Sprite = {
        print("  its initializer runs")
        return Sprite(Point(x: 3, y: 4))
    }()
}

func places() {
    print("Where things live")
    print("  a global struct:", place(ofVariable: &Globals.origin))

    var local = Point(x: 1, y: 2)
    print("  a local struct:", place(ofVariable: &local))
    move(&local)

    var sprite = Sprite()
    print("  a local reference:", place(ofVariable: &sprite))
    print("  a struct inside its object:", place(ofVariable: &sprite.position))

    var captured = Point(x: 1, y: 2)
    Globals.later = { place(ofVariable: &captured) }
    print("  a local that an escaping closure captures:", Globals.later!())
}

func move(_ p: inout Point) {
    p.x += 1
    print("  the same, passed inout:", place(ofVariable: &p))
}

func copies() {
    print("Copy a to b, then set b's x to 9")
    let a = Point(x: 1, y: 2)
    var b = a
    b.x = 9
    print("  values: a has \(a.x), b has \(b.x)")

    let first = Sprite(Point(x: 1, y: 2))
    let second = first
    second.position.x = 9
    print("  references: a has \(first.position.x), b has \(second.position.x)")
    print("  one object:", first === second)
}

func globals() {
    print("A global that refers to an object")
    print("  before its first use")
    print("  first use:", Globals.player.position.x)
    print("  second use:", Globals.player.position.y)
    print("  the object:", place(ofVariable: &Globals.player.position))
}

places()
copies()
globals()
