import Foundation

class Tenant {
    let name: String
    var flat: Flat?
    init(name: String) {
        self.name = name
        print("\(name) is being initialized")
    }
    deinit { print("\(name) moved out") }
}

class Flat {
    let number: Int
    weak var tenant: Tenant?
    init(number: Int) { self.number = number }
    deinit { print("Flat \(number) demolished") }
}

var ana: Tenant? = Tenant(name: "Ana")
var flat: Flat? = Flat(number: 12)
ana!.flat = flat
flat!.tenant = ana
print(flat?.tenant?.name ?? "nobody")
ana = nil
print(flat?.tenant as Any)
print(flat?.tenant == nil ? "empty" : "taken")
flat = nil
print(String(repeating: "-", count: 20))
