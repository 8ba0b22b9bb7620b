// Lifecycle: A zombie
// Its deinit has run, yet an unowned reference holds all of its memory.

class Photo {
    var width = 4000
    var height = 3000
    deinit { print("deinit") }
}

class Thumbnail {
    unowned var photo: Photo?  // try: weak var photo: Photo?
}

let thumbnail = Thumbnail()
do {
    let photo = Photo()
    thumbnail.photo = photo
}
print("the photo seems to be gone")
