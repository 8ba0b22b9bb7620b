// Padding: The order of fields
// The same fields take 17 bytes in one order and 10 in another. Open the Layout view.

struct Loose {
    var a = true
    var b = 0
    var c = true
}

struct Tight {
    var b = 0
    var a = true
    var c = true
}

class Instance {
    var tight = Tight()
    var d = true
}

let instance = Instance()
