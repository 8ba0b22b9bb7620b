protocol DownloaderDelegate: AnyObject {
    func downloader(_ downloader: Downloader, didFinishWith data: String)
    func downloaderDidStart(_ downloader: Downloader)
}

extension DownloaderDelegate {
    func downloaderDidStart(_ downloader: Downloader) { print("started \(downloader.url)") }
}

final class Downloader {
    weak var delegate: DownloaderDelegate?
    let url: String
    init(url: String) { self.url = url }
    func start() {
        delegate?.downloaderDidStart(self)
        delegate?.downloader(self, didFinishWith: "<html>")
    }
    deinit { print("Downloader deinit") }
}

class ViewController {
    let downloader = Downloader(url: "index.html")
    func viewDidLoad() {
        downloader.delegate = self
        downloader.start()
    }
    deinit { print("ViewController deinit") }
}

extension ViewController: DownloaderDelegate {
    func downloader(_ downloader: Downloader, didFinishWith data: String) {
        print("got \(data.count) characters")
    }
}

var vc: ViewController? = ViewController()
vc?.viewDidLoad()
vc = nil
