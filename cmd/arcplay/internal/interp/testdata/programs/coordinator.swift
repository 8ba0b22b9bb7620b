protocol Coordinator: AnyObject {
    var children: [Coordinator] { get set }
    var parent: Coordinator? { get set }
    func start()
}
extension Coordinator {
    func add(_ child: Coordinator) { child.parent = self; children.append(child); child.start() }
    func finish() { parent?.children.removeAll(where: { $0 === self }) }
}
final class App: Coordinator {
    var children: [Coordinator] = []
    weak var parent: Coordinator?
    func start() { add(Login()) }
    deinit { print("App gone") }
}
final class Login: Coordinator {
    var children = [Coordinator]()
    weak var parent: Coordinator?
    func start() { print("login starts") }
    deinit { print("Login gone") }
}
let app = App()
app.start()
app.children.first?.finish()
print(app.children.isEmpty)
