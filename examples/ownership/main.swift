// The twin of main.go: examples/twin.sh ownership

final class Page {
    let text: String
    init(_ text: String) { self.text = text }
    deinit { print("  deinit", text) }
}

/// The compiler refuses to copy this, and to use a variable that it was moved out of.
struct Owned: ~Copyable {
    let page: Page
    init(_ text: String) { page = Page(text) }
    consuming func release() {}
}

func moves() {
    print("An owner moves, and the count stays at 1")
    let first = Owned("draft")
    let second = consume first
    let id = ID(second.page)
    print("  strong count:", id.strong)
    second.release()
}

func lends() {
    print("A strong reference that it lends can outlive it")
    let owner = Owned("letter")
    let reader = owner.page
    owner.release()
    print("  the owner has gone, and the reader has the", reader.text)
}

moves()
lends()
