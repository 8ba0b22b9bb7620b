class Resource {
    let label: String
    init(label: String) { self.label = label; print(#function, label) }
    deinit { print(#function, label) }
    func use(times: Int) { print("\(Self.self).\(#function)") }
}
func scope() {
    let r = Resource(label: "one")
    r.use(times: 1)
}
scope()
