class Country {
    let name: String
    var capital: City!
    init(name: String, capitalName: String) {
        self.name = name
        self.capital = City(name: capitalName, country: self)
    }
    deinit { print("country \(name) deinit") }
}
class City {
    let name: String
    unowned let country: Country
    init(name: String, country: Country) {
        self.name = name
        self.country = country
    }
    deinit { print("city \(name) deinit") }
}
var peru: Country? = Country(name: "Peru", capitalName: "Lima")
let lima = peru!.capital!
print("\(lima.name) is the capital of \(lima.country.name)")
peru = nil
print("about to crash")
print(lima.country.name)
