class Person: CustomStringConvertible {
    let name: String
    var friends: [Person] = []
    var description: String { "\(name) (\(friends.count))" }
    init(_ name: String) { self.name = name }
    deinit { print("bye \(name)") }
}
func party(cleanUp: Bool) {
    let people = ["Al", "Bo", "Cy"].map(Person.init)
    for p in people { p.friends = people.filter { $0 !== p } }
    print(people)
    if cleanUp { people.forEach { $0.friends.removeAll() } }
}
party(cleanUp: false)
party(cleanUp: true)
