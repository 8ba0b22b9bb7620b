// What a class costs: Retains for one copy
// Copying a struct retains each reference in it, and copying a class reference retains once.

class Point {}

struct LineValue {
    let from = Point()
    let to = Point()
}

class LineObject {
    let from = Point()
    let to = Point()
}

let value = LineValue()
let secondValue = value    // two retains

let object = LineObject()
let secondObject = object  // one
