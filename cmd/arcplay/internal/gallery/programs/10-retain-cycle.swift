// Retain cycles: Parent and child
// Two objects that hold each other strongly outlive every variable.

class Parent {
    var child: Child?
    deinit { print("parent goes") }
}

class Child {
    var parent: Parent?  // try: weak var parent: Parent?
    deinit { print("child goes") }
}

do {
    let parent = Parent()
    let child = Child()
    parent.child = child
    child.parent = parent
}
print("both variables are gone")
