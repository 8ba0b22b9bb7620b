class TreeNode {
    let name: String
    weak var parent: TreeNode?
    var children: [TreeNode] = []
    init(_ name: String) { self.name = name }
    func add(_ nodes: TreeNode...) {
        for n in nodes { n.parent = self; children.append(n) }
    }
    var path: String { (parent.map { $0.path + "/" } ?? "") + name }
    func show(depth: Int = 0) {
        print(String(repeating: "  ", count: depth) + name)
        for child in children { child.show(depth: depth + 1) }
    }
    deinit { print("deinit \(name)") }
}

var root: TreeNode? = TreeNode("root")
let leaf = TreeNode("leaf")
root?.add(TreeNode("a"), TreeNode("b"))
root?.children[1].add(leaf)
root?.show()
print(leaf.path, root!.children.map(\.name))
root = nil
print(leaf.path)
