class Greeter {
    var name: String
    var title: String?

    lazy var greeting: () -> String = { [unowned self] in
        if let title = self.title {
            return "Hello, \(title) \(self.name)"
        } else {
            return "Hello, \(self.name)"
        }
    }
    lazy var leaky: () -> Int = { self.name.count }
    lazy var shouted: String = {
        print("computing")
        return name.uppercased()
    }()

    init(name: String, title: String? = nil) {
        self.name = name
        self.title = title
    }
    deinit { print("\(name) deinit") }
}

var g: Greeter? = Greeter(name: "Kim", title: "Dr")
print(g!.greeting())
print(g!.shouted, g!.shouted)
g = Greeter(name: "Lee")
print(g!.leaky())
g = nil
print("done")
