// The twin of main.go: examples/twin.sh sidetables

final class Photo {}

final class Album {
    weak var cover: Photo?
    weak var latest: Photo?
}

func show(_ step: String, _ id: ID) {
    let references = id.weak - (id.hasStorage ? 1 : 0)  // the object's own 1 goes with its memory
    print("  \(pad(step, 26))memory held: \(pad(id.hasStorage, 7))side table: \(pad(id.hasSideTable, 7))weak references: \(references)")
}

func oneTable() {
    print("The first weak reference makes the table, and the rest share it")
    let album = Album()
    let photo = Photo()
    let id = ID(photo)
    show("a new object", id)
    album.cover = photo
    show("one weak reference", id)
    album.latest = photo
    show("two", id)
    album.cover = nil
    album.latest = nil
    show("none again", id)
}

func outlives() {
    print("The table outlives the object, and nobody visits the weak references")
    var photo: Photo? = Photo()
    let id = ID(photo!), album = Album()
    album.cover = photo
    album.latest = photo
    photo = nil
    show("strong dropped", id)
    show("the cover is nil: \(album.cover == nil)", id)
    album.cover = nil
    show("cover dropped", id)
    album.latest = nil
    show("latest dropped", id)
}

// The optimizer calls these when it merges several retains or releases.
@_silgen_name("swift_retain_n") func retain(_: UnsafeRawPointer, times: UInt32)
@_silgen_name("swift_release_n") func release(_: UnsafeRawPointer, times: UInt32)

func roomInTheHeader() {
    print("The header has room for 2^29 strong references")
    let photo = Photo()
    let id = ID(photo), address = Unmanaged.passUnretained(photo).toOpaque()
    retain(address, times: 1 << 29 - 1)
    print("  strong count: \(pad(id.strong, 15))side table: \(id.hasSideTable)")
    release(address, times: 1 << 29 - 1)
}

oneTable()
outlives()
roomInTheHeader()
