// Automatic counting: The last user closes it
// An index stays mapped while a reader has it, and no line says when to unmap it.

class Index {
    let path: String
    init(_ path: String) { self.path = path }
    deinit { print("unmap", path) }
}

var current = Index("v1")
current = Index("v2")  // releases v1

do {
    let reader = current
    current = Index("v3")
    print("read", reader.path)
}  // releases v2

func reload(damaged: Bool) {
    let index = Index("v4")
    if damaged { return }  // releases v4
    current = index
}
reload(damaged: true)
print("serving", current.path)
