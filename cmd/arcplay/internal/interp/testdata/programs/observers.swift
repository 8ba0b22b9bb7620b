class Engine {
    let name: String
    init(_ name: String) { self.name = name; print("+ \(name)") }
    deinit { print("- \(name)") }
}

class Car {
    static var count = 0
    var engine: Engine? {
        willSet { print("will fit \(newValue?.name ?? "nothing")") }
        didSet { print("took out \(oldValue?.name ?? "nothing")") }
    }
    var miles = 0 {
        didSet { if miles > 100 { miles = 100 } }
    }
    init() { Car.count += 1 }
    deinit { Car.count -= 1 }
}

do {
    let car = Car()
    car.engine = Engine("V6")
    car.engine = Engine("V8")
    car.miles += 250
    print(car.miles, Car.count)
}
print(Car.count)
