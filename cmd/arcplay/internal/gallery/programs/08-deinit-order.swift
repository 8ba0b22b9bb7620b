// Lifecycle: The order of destruction
// An object's deinit runs first, and then its properties go, depth first.

class Part {
    let name: String
    var parts: [Part] = []
    init(_ name: String) { self.name = name }
    deinit { print("deinit", name) }
}

do {
    let car = Part("car")
    car.parts.append(Part("engine"))
    car.parts[0].parts.append(Part("piston"))
    car.parts.append(Part("wheel"))
}
