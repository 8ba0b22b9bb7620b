// The twin of main.go: examples/twin.sh references

final class Pet {
    let name: String
    init(_ name: String) { self.name = name }
    deinit { print("  deinit", name) }
}

/// The references are fields, because the compiler may hold extra copies of locals.
final class Holder {
    var strong: Pet?
    unowned var unowned: Pet?
    unowned(unsafe) var unsafe: Pet?
    weak var weak: Pet?
}

func row(_ cells: Any...) { print(zip(cells, [24, 8, 9, 6, 12, 0]).map(pad).joined()) }

func show(_ step: String, _ id: ID) {
    row(step, id.strong, id.unowned, id.weak, id.hasSideTable ? "side table" : "header",
        "0x\(hex(id.bits >> 32, digits: 8))_\(hex(id.bits, digits: 8))")
}

func counts() {
    row("", "strong", "unowned", "weak", "kept in", "as bits")
    let pet = Pet("cat")
    let id = ID(pet)
    show("a new object", id)

    let held = Holder()
    held.strong = pet
    show("add strong", id)
    held.unowned = pet
    show("add unowned", id)
    held.unsafe = pet
    show("add unowned(unsafe)", id)
    held.weak = pet
    show("add weak", id)

    print("  all four read: [\(held.strong!.name) \(held.unsafe!.name) \(held.unowned!.name) \(held.weak!.name)]")

    held.weak = nil
    show("drop weak", id)
    held.unowned = nil
    show("drop unowned", id)
    held.strong = nil
    show("drop strong", id)
}

func weakTurnsNil() {
    print("\nOnly strong references keep an object alive")
    var pet: Pet? = Pet("dog")
    weak var weak = pet
    print("  it is uniquely referenced, despite the weak one:", isKnownUniquelyReferenced(&pet))
    pet = nil

    print("  the weak reference is nil:", weak == nil)
}

counts()
weakTurnsNil()
