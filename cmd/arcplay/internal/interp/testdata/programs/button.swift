class Button {
    var onTap: (() -> Void)?
    func tap() { onTap?() }
    deinit { print("Button deinit") }
}
class Page {
    let button = Button()
    var taps = 0
    init(leak: Bool) {
        if leak {
            button.onTap = handleTap
        } else {
            button.onTap = { [weak self] in self?.handleTap() }
        }
    }
    func handleTap() { taps += 1; print("tap \(taps)") }
    deinit { print("Page deinit") }
}
for leak in [true, false] {
    weak var probe: Page?
    do {
        let page = Page(leak: leak)
        probe = page
        page.button.tap()
    }
    print("""
        leak: \(leak)
          still alive: \(probe != nil)
        """)
}
