// Hunting a leak: Two cycles
// No deinit runs when the screen closes: find both cycles, and mend one at a time.

class Image {
    deinit { print("image goes") }
}

class Loader {
    var onDone: (() -> Void)?
    deinit { print("loader goes") }
}

class Row {
    var screen: Screen?
    let image = Image()
}

class Screen {
    let loader = Loader()
    var rows: [Row] = []

    func open() {
        loader.onDone = { self.addRow() }
        loader.onDone?()
    }

    func addRow() {
        let row = Row()
        row.screen = self
        rows.append(row)
    }

    deinit { print("screen goes") }
}

weak var probe: Screen?
do {
    let screen = Screen()
    screen.open()
    probe = screen
}
print(probe == nil ? "the screen is gone" : "the screen has leaked")
