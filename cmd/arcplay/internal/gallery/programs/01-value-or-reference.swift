// Storage: Values and references
// Copying a struct makes a second value, and copying a reference makes a second way to one object.

struct Point {
    var x = 0
}

class Sprite {
    var x = 0
}

let a = Point()
var b = a
b.x = 9
print("values:", a.x, b.x)

let first = Sprite()
let second = first
second.x = 9
print("references:", first.x, second.x)
print("one object:", first === second)
