class Connection { deinit { print("disconnected") } }
enum State { case idle, connected(Connection), failed(reason: String) }
struct Session {
    var state: State = .idle
    mutating func connect() { state = .connected(Connection()) }
}
var s = Session()
s.connect()
var backup = s
s.state = .failed(reason: "timeout")
if case .connected = backup.state { print("backup keeps it") }
backup = s
print(backup)
let sizes = [MemoryLayout<State>.size, MemoryLayout<Session?>.stride]
print(sizes.max()!, sizes.reduce(0, +))
