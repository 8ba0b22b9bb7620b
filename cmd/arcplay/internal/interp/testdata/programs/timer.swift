final class Ticker {
    nonisolated(unsafe) static var running: [Ticker] = []
    private var block: ((Ticker) -> Void)?
    init(block: @escaping (Ticker) -> Void) { self.block = block; Ticker.running.append(self) }
    func invalidate() { block = nil; Ticker.running.removeAll { $0 === self } }
    static func fireAll() { for t in running { t.block?(t) } }
    deinit { print("ticker deinit") }
}
class Clock {
    var seconds = 0
    var ticker: Ticker?
    func start() {
        ticker = Ticker { [weak self] t in
            guard let self else { t.invalidate(); return }
            seconds += 1
            print("tick", seconds)
        }
    }
    deinit { print("clock deinit") }
}
var clock: Clock? = Clock()
clock?.start()
Ticker.fireAll()
clock = nil
Ticker.fireAll()
print(Ticker.running.count)
