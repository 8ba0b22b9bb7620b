typealias Completion = (String) -> Void

class Network {
    static let shared = Network()
    private var pending = [Completion]()
    private init() {}
    func fetch(_ path: String, completion: @escaping Completion) { pending.append(completion) }
    func finishAll() {
        while !pending.isEmpty { pending.removeFirst()("200 OK") }
    }
}

class Screen {
    let name: String
    var status = "loading"
    init(name: String) { self.name = name }
    func loadStrongly() {
        Network.shared.fetch("/a") { result in
            self.status = result
            print(self.name, self.status)
        }
    }
    func loadWeakly() {
        Network.shared.fetch("/b") { [weak self] result in
            guard let self = self else { print("screen is gone"); return }
            self.status = result
        }
    }
    deinit { print("\(type(of: self)) \(name) deinit") }
}

Screen(name: "strong").loadStrongly()
Screen(name: "weak").loadWeakly()
print("waiting")
Network.shared.finishAll()
