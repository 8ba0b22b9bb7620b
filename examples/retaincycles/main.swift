// The twin of the Go files here: examples/twin.sh retaincycles

// MARK: Parent and child

final class Parent {
    var child: Child?
    deinit { print("  deinit Parent") }
}

final class Child {
    var strongParent: Parent?
    weak var weakParent: Parent?
    init(strongParent: Parent) { self.strongParent = strongParent }
    init(weakParent: Parent) { self.weakParent = weakParent }
    deinit { print("  deinit Child, whose parent is already nil:", weakParent == nil) }
}

func strongParent() -> ID {
    let parent = Parent()
    parent.child = Child(strongParent: parent)
    return ID(parent)
}

func weakParent() -> ID {
    let parent = Parent()
    parent.child = Child(weakParent: parent)
    return ID(parent)
}

// MARK: A delegate

protocol Delegate: AnyObject { func finished() }

final class Download {
    var strongDelegate: (any Delegate)?
    weak var weakDelegate: (any Delegate)?
    deinit { print("  deinit Download") }
}

final class Screen: Delegate {
    let download = Download()
    func finished() { print("  the screen hears of the download") }
    deinit { print("  deinit Screen") }
}

func strongDelegate() -> ID {
    let screen = Screen()
    screen.download.strongDelegate = screen
    screen.download.strongDelegate?.finished()
    return ID(screen)
}

func weakDelegate() -> ID {
    let screen = Screen()
    screen.download.weakDelegate = screen
    screen.download.weakDelegate?.finished()
    return ID(screen)
}

// MARK: A closure

final class Timer {
    var onFire: (() -> Void)?
    var onFireWith: ((Timer) -> Void)?
    func tick() { print("  tick") }
    deinit { print("  deinit Timer") }

    func capturesSelf() -> ID {
        onFire = { self.tick() }
        onFire?()
        return ID(self)
    }

    func capturesWeakSelf() -> ID {
        onFire = { [weak self] in self?.tick() }
        onFire?()
        return ID(self)
    }

    func capturesUnownedSelf() -> ID {
        onFire = { [unowned self] in self.tick() }
        onFire?()
        return ID(self)
    }

    func takesSelf() -> ID {
        onFireWith = { timer in timer.tick() }
        onFireWith?(self)
        return ID(self)
    }
}

func attempt(_ title: String, _ story: () -> ID) {
    print(title)
    let id = story()
    print("  afterwards: \(id.state()), strong count \(id.strong)")
}

attempt("A child that holds its parent strongly", strongParent)
attempt("A child that holds its parent weakly", weakParent)
attempt("A strong delegate", strongDelegate)
attempt("A weak delegate", weakDelegate)
attempt("A closure that captures self") { Timer().capturesSelf() }
attempt("Cure 1: [weak self]") { Timer().capturesWeakSelf() }
attempt("Cure 2: [unowned self]") { Timer().capturesUnownedSelf() }
attempt("Cure 3: self as an argument") { Timer().takesSelf() }
