final class Ref<T> {
    var value: T
    init(_ value: T) { self.value = value }
}

struct Box<T> {
    private var ref: Ref<T>
    init(_ value: T) { ref = Ref(value) }
    var value: T {
        get { ref.value }
        set {
            guard isKnownUniquelyReferenced(&ref) else {
                print("copying")
                ref = Ref(newValue)
                return
            }
            ref.value = newValue
        }
    }
}

var a = Box([1, 2, 3])
var b = a
b.value.append(4)
b.value.append(5)
print(a.value, b.value)
