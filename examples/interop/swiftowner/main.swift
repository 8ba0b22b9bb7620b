import Glibc

/// Owns one strong reference to a Go object, for as long as Swift keeps the wrapper.
final class Note {
    let token: swiftarc_token

    /// Takes over the reference that the token holds.
    init(owning token: swiftarc_token) { self.token = token }

    convenience init(title: String) {
        var token: swiftarc_token = 0
        check(note_new(title, &token))
        self.init(owning: token)
    }

    func show() { check(note_show(token)) }

    deinit {
        say("  Swift: deinit of a wrapper")
        check(swiftarc_release(token))
    }
}

/// Watches the Go object, whichever wrappers come and go.
final class WeakNote {
    private var token: swiftarc_token = 0

    init(_ note: Note) { check(swiftarc_weak(note.token, &token)) }

    func load() -> Note? {
        var strong: swiftarc_token = 0
        let status = swiftarc_load(token, &strong)
        if status == SWIFTARC_NOT_LIVE { return nil }
        check(status)
        return Note(owning: strong)
    }

    deinit { check(swiftarc_release(token)) }
}

func lesson() {
    say("one wrapper")
    var first: Note? = Note(title: "milk")
    first?.show()

    say("two variables share it: only Swift's count changes")
    var second = first
    second?.show()

    say("a weak token, loaded into a second wrapper")
    let watcher = WeakNote(first!)
    var loaded = watcher.load()
    loaded?.show()

    say("first = nil")
    first = nil
    say("second = nil")
    second = nil
    say("loaded = nil")
    loaded = nil

    say("the weak token now loads \(watcher.load() == nil ? "nil" : "a note")")
}

func check(_ status: swiftarc_status) {
    guard status != SWIFTARC_OK else { return }
    var message: UnsafePointer<CChar>?
    swiftarc_last_error(&message)
    fatalError(String(cString: message!))
}

/// Go writes at once, so Swift must too if the lines are to stay in order.
func say(_ line: String) {
    print(line)
    fflush(nil)
}

lesson()
