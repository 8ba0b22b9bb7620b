// A mixed array: Three kinds of element
// Each element is five words, whether it holds a value, a box or a reference.

protocol Shape {
    func area() -> Int
}

struct Square: Shape {
    var side = 2
    func area() -> Int { side * side }
}

struct Frame: Shape {
    var x = 0, y = 0, width = 3, height = 4
    func area() -> Int { width * height }
}

class Window: Shape {
    func area() -> Int { 100 }
}

let shapes: [any Shape] = [Square(), Frame(), Window()]
for shape in shapes {
    print(shape.area())
}
