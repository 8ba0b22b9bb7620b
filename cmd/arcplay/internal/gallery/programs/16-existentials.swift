// Existentials: Inline or boxed
// A value of up to three words lies in its container, and a larger one goes in a box.

protocol Shape {
    func area() -> Int
    mutating func grow()
}

struct Square: Shape {
    var side = 2
    func area() -> Int { side * side }
    mutating func grow() { side += 1 }
}

struct Frame: Shape {
    var x = 0, y = 0, width = 3, height = 4
    func area() -> Int { width * height }
    mutating func grow() { width += 1 }
}

let small: any Shape = Square()
let large: any Shape = Frame()
var copy = large  // shares the box
copy.grow()       // copies the box
print(small.area(), large.area(), copy.area())
