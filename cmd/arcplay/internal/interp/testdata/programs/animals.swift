class Animal {
    var name: String
    class var kind: String { "animal" }
    init(name: String) { self.name = name; print("Animal init") }
    convenience init() { self.init(name: "unnamed") }
    func speak() -> String { "..." }
    deinit { print("Animal deinit \(name)") }
}
class Dog: Animal {
    var tricks = [String]()
    override class var kind: String { "dog" }
    override init(name: String) { super.init(name: name); print("Dog init") }
    override func speak() -> String { "Woof" }
    deinit { print("Dog deinit") }
}
var pets: [String: Animal] = ["rex": Dog(name: "Rex")]
pets["x"] = Dog()
for key in pets.keys.sorted() {
    if let dog = pets[key] as? Dog { print(key, dog.speak(), Dog.kind) }
}
pets["rex"] = nil
pets.removeValue(forKey: "x")
print(pets.count)
