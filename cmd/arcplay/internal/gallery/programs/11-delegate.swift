// Retain cycles: A delegate
// A screen owns a download, which holds the screen as its delegate.

protocol Delegate: AnyObject {
    func finished()
}

class Download {
    var delegate: (any Delegate)?  // try: weak var
    deinit { print("download goes") }
}

class Screen: Delegate {
    let download = Download()
    func finished() { print("finished") }
    deinit { print("screen goes") }
}

do {
    let screen = Screen()
    screen.download.delegate = screen
    screen.download.delegate?.finished()
}
