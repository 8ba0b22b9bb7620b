protocol Shape {
    var area: Double { get }
    mutating func scale(by factor: Double)
}
struct Circle: Shape {
    var radius: Double
    var area: Double { .pi * radius * radius }
    mutating func scale(by factor: Double) { radius *= factor }
}
struct Quad: Shape {
    var x, y, width, height: Double
    var area: Double { width * height }
    mutating func scale(by factor: Double) { width *= factor; height *= factor }
}
class Blob: Shape {
    var area = 1.0
    func scale(by factor: Double) { area *= factor }
    deinit { print("blob gone") }
}

var shapes: [any Shape] = [Circle(radius: 1), Quad(x: 0, y: 0, width: 2, height: 3), Blob()]
var copy = shapes
for i in copy.indices { copy[i].scale(by: 2) }
for (a, b) in zip(shapes, copy) { print(type(of: a), a.area, b.area) }
print(MemoryLayout<any Shape>.size, MemoryLayout.size(ofValue: Circle(radius: 1)))
shapes = []
copy = []
