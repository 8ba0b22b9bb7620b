// Retain cycles: A closure that captures self
// A closure owns what it captures, so one that is stored in self makes a cycle.

class Timer {
    var ticks = 0
    var onFire: (() -> Void)?

    func start(step: Int) {
        onFire = {  // try: { [weak self] in, and self?.ticks
            self.ticks += step
        }
    }

    deinit { print("timer goes") }
}

do {
    let timer = Timer()
    timer.start(step: 2)
    timer.onFire?()
    print(timer.ticks)
}
