// References: Strong
// An object lives for as long as one strong reference to it does.

class Pet {
    let name: String
    init(name: String) { self.name = name }
    deinit { print(name, "goes") }
}

var mine: Pet? = Pet(name: "cat")
var yours = mine
mine = nil
print("you still have the", yours!.name)
yours = nil
print("nobody has it")
