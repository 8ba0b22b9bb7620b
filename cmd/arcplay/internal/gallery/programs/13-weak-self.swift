// Retain cycles: Weak self
// With [weak self] the closure may outlive its object, and then finds nil.

class Timer {
    var onFire: (() -> Void)?

    func start() {
        onFire = { [weak self] in
            guard let self else {
                print("too late")
                return
            }
            self.tick()
        }
    }

    func tick() { print("tick") }
    deinit { print("timer goes") }
}

var timer: Timer? = Timer()
timer?.start()
var fire = timer?.onFire
fire?()
timer = nil
fire?()
fire = nil
