// Copy-on-write: Arrays
// Copies of an array share one buffer until one of them is written to.

var a = [1, 2, 3]
var b = a  // one retain
b[0] = 7   // shared, so it copies
b[1] = 8   // in place
a[2] = 9   // in place, since b has left
print(a, b)
