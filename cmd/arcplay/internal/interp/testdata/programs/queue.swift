public struct Queue<Element> {
    private final class Node {
        let value: Element
        var next: Node?
        init(_ value: Element) { self.value = value }
    }
    private var head: Node?
    private var tail: Node?
    public private(set) var count = 0
    public init() {}
    public mutating func enqueue(_ value: Element) {
        let node = Node(value)
        tail?.next = node
        tail = node
        if head == nil { head = node }
        count += 1
    }
    public mutating func dequeue() -> Element? {
        guard let node = head else { return nil }
        defer { count -= 1 }
        head = node.next
        if head == nil { tail = nil }
        return node.value
    }
}
class Job { let id: Int; init(id: Int) { self.id = id }; deinit { print("job \(id) freed") } }
var q = Queue<Job>()
(1...3).forEach { q.enqueue(Job(id: $0)) }
while let job = q.dequeue() { print("running \(job.id), \(q.count) left") }
