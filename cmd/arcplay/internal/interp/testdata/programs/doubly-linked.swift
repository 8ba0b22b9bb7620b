class Node {
    var value: Int
    var next: Node?
    weak var previous: Node?
    init(value: Int) { self.value = value }
    deinit { print("free \(value)") }
}

class LinkedList: CustomStringConvertible {
    private(set) var head: Node?
    private weak var tail: Node?
    var isEmpty: Bool { head == nil }

    func append(_ value: Int) {
        let node = Node(value: value)
        if let tail {
            node.previous = tail
            tail.next = node
        } else {
            head = node
        }
        tail = node
    }

    @discardableResult
    func remove(_ value: Int) -> Bool {
        var current = head
        while let node = current {
            if node.value == value {
                node.previous?.next = node.next
                node.next?.previous = node.previous
                if node === head { head = node.next }
                if node === tail { tail = node.previous }
                return true
            }
            current = node.next
        }
        return false
    }

    var description: String {
        var parts: [String] = []
        var node = head
        while node != nil {
            parts.append(String(node!.value))
            node = node?.next
        }
        return "[" + parts.joined(separator: " <-> ") + "]"
    }
}

var list: LinkedList? = LinkedList()
for i in 1...5 { list?.append(i * i) }
print(list!)
list?.remove(9)
list?.remove(1)
print(list!)
list = nil
