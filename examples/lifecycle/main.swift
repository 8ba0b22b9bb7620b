// The twin of main.go: examples/twin.sh lifecycle

final class Photo {
    lazy var id = ID(self)
    deinit { show("in deinit", id, inDeinit: true) }
}

func show(_ step: String, _ id: ID, inDeinit: Bool = false) {
    let state = id.state(inDeinit: inDeinit)
    print("  \(pad(step, 18))\(pad(state, 11))memory held: \(pad(id.hasStorage, 7))side table: \(id.hasSideTable)")
}

/// References that are only held, and never read.
struct Holder {
    unowned var unowned: Photo?
    weak var weak: Photo?
}

func strongOnly() {
    print("With only a strong reference")
    var photo: Photo? = Photo()
    let id = photo!.id
    show("at first", id)
    photo = nil
    show("strong dropped", id)
}

func zombie() {
    print("An unowned reference leaves a zombie")
    var photo: Photo? = Photo()
    let id = photo!.id
    var holder = Holder(unowned: photo)
    photo = nil
    show("strong dropped", id)
    holder.unowned = nil
    show("unowned dropped", id)
}

func weakOnly() {
    print("A weak reference leaves only the side table")
    var photo: Photo? = Photo()
    let id = photo!.id
    var holder = Holder(weak: photo)
    photo = nil
    show("strong dropped", id)
    show("weak is nil: \(holder.weak == nil)", id)
    holder.weak = nil
    show("weak dropped", id)
}

func allFive() {
    print("With both, every state shows")
    var photo: Photo? = Photo()
    let id = photo!.id
    var holder = Holder(unowned: photo, weak: photo)
    show("at first", id)
    photo = nil
    show("strong dropped", id)
    holder.unowned = nil
    show("unowned dropped", id)
    holder.weak = nil
    show("weak dropped", id)
}

final class Part {
    let name: String
    let parts: [Part]
    init(_ name: String, _ parts: Part...) { (self.name, self.parts) = (name, parts) }
    deinit { print("  deinit", name) }
}

func order() {
    print("Deinit runs first, then the fields go, depth first")
    _ = Part("car", Part("engine", Part("piston")), Part("wheel"))
}

strongOnly()
zombie()
weakOnly()
allFive()
order()
