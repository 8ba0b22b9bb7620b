// References: Weak
// A weak reference keeps nothing alive, and reads as nil once its object has gone.

class Pet {
    let name = "dog"
    deinit { print(name, "goes") }
}

var owner: Pet? = Pet()
weak var watcher = owner
print(watcher?.name ?? "nobody")
owner = nil
print(watcher?.name ?? "nobody")
watcher = nil
