// Runs the programs in a file on real Swift, and prints their transcripts. ../../doc.go
// describes both, and ../../machine_test.go does the same on the Go runtime.
import Glibc

var lastLines: [String] = []

/// Prints each object that has changed.
func look() {
  for i in 0..<Heap.count {
    let line = describe(&Heap.watched[i])
    if line != lastLines[i] { print("\(i) \(line)") }
    lastLines[i] = line
  }
}

/// Tries a load in a copy of the process, and reports whether Swift aborted that.
func aborts(_ load: () -> Void) -> Bool {
  fflush(nil)
  let child = forkProcess()
  if child == 0 {
    close(STDERR_FILENO)
    signal(SIGABRT) { _ in _exit(1) }
    load()
    _exit(0)
  }
  var status: Int32 = 0
  precondition(waitpid(child, &status, 0) == child && (status == 0 || status == 1 << 8))
  return status != 0
}

// MARK: Objects and places

struct Weak { weak var ref: Node? }
struct Unowned { unowned var ref: Node? }
struct Closure { var body: (() -> Node?)? }

class Node {
  let number = Heap.count
  let will: [Substring]
  final var s0: Node?
  final var w0 = Weak()
  final var l0: [Node] = []
  final var u0 = Unowned()
  final var s1: Node?
  final var c0 = Closure()
  let last = LastField()

  init(will: [Substring]) {
    self.will = will
    last.owner = watch(self)
    lastLines.append("")
  }

  deinit {
    print("deinit Node \(number)")
    look()
    for step in will { take(step, in: Unmanaged.passUnretained(self)) }
  }
}

final class Sub: Node {
  var u1 = Unowned()
  var s2: Node?
  var w1 = Weak()
  let lastOfSub = LastField()

  override init(will: [Substring]) {
    super.init(will: will)
    swap(&last.owner, &lastOfSub.owner)
  }

  deinit { print("deinit Sub \(number)") }
}

/// Places are addresses, so that using a field leaves its object's count alone.
enum Place {
  case strong(UnsafeMutablePointer<Node?>)
  case weak(UnsafeMutablePointer<Weak>)
  case unowned(UnsafeMutablePointer<Unowned>)
  case token(UnsafeMutablePointer<Unmanaged<Node>?>)
  case list(UnsafeMutablePointer<[Node]>)
  case closure(UnsafeMutablePointer<Closure>)
  case this(Unmanaged<Node>)
}

func address<T>(_ field: UnsafeMutablePointer<T>) -> UnsafeMutablePointer<T> { field }

func allocate<T>(_ empty: T) -> UnsafeMutablePointer<T> {
  let place = UnsafeMutablePointer<T>.allocate(capacity: 1)
  place.initialize(to: empty)
  return place
}

enum Variables { static var byName: [Substring: Place] = [:] }

func variable(_ name: Substring) -> Place {
  if Variables.byName[name] == nil {
    switch name.first {
    case "s": Variables.byName[name] = .strong(allocate(nil))
    case "w": Variables.byName[name] = .weak(allocate(Weak()))
    case "u": Variables.byName[name] = .unowned(allocate(Unowned()))
    case "t": Variables.byName[name] = .token(allocate(nil))
    case "l": Variables.byName[name] = .list(allocate([]))
    default: Variables.byName[name] = .closure(allocate(Closure()))
    }
  }
  return Variables.byName[name]!
}

func find(_ path: Substring, _ this: Unmanaged<Node>?) -> Place? {
  let names = path.split(separator: ".")
  let first = names[0] == "self" ? Place.this(this!) : variable(names[0])
  if names.count == 1 { return first }
  guard let owner = load(first) else { return nil }
  switch names[1] {
  case "s0": return .strong(address(&owner.s0))
  case "w0": return .weak(address(&owner.w0))
  case "l0": return .list(address(&owner.l0))
  case "u0": return .unowned(address(&owner.u0))
  case "s1": return .strong(address(&owner.s1))
  case "c0": return .closure(address(&owner.c0))
  default: break
  }
  guard let sub = owner as? Sub else { return nil }
  switch names[1] {
  case "u1": return .unowned(address(&sub.u1))
  case "s2": return .strong(address(&sub.s2))
  default: return .weak(address(&sub.w1))
  }
}

// MARK: Steps

func load(_ place: Place) -> Node? {
  switch place {
  case .strong(let p): return p.pointee
  case .weak(let p): return p.pointee.ref
  case .unowned(let p): return p.pointee.ref
  case .token(let p): return p.pointee?.takeUnretainedValue()
  case .list(let p): return p.pointee.last
  case .closure(let p): return p.pointee.body?()
  case .this(let this): return this.takeUnretainedValue()
  }
}

func loadAborts(_ place: Place) -> Bool {
  switch place {
  case .unowned, .closure: return aborts { _ = load(place) }
  default: return false
  }
}

/// Each closure captures a number too. With one reference alone, Swift would make no context.
func capture(_ node: Node?, _ how: Substring) -> Closure {
  let one = how.count / how.count
  switch how {
  case "weak": return Closure { [weak node] in one == 1 ? node : nil }
  case "unowned":
    // Unoptimised, [unowned node] would load the reference to copy it, which is fatal in deinit.
    return Closure { [held = Unowned(ref: node)] in one == 1 ? held.ref : nil }
  default: return Closure { [node] in one == 1 ? node : nil }
  }
}

func take(_ node: inout Node?) -> Node? {
  var taken: Node? = nil
  swap(&taken, &node)
  return taken
}

/// Moves node into a place. No temporary reference is left when the old value is released.
func store(_ node: inout Node?, in place: Place, capturing how: Substring) {
  switch place {
  case .strong(let p): p.pointee = take(&node)
  case .weak(let p): p.pointee.ref = node
  case .unowned(let p): p.pointee.ref = node
  case .list(let p): if node != nil { p.pointee.append(node!) }
  case .token(let p):
    let old = p.pointee
    p.pointee = take(&node).map(Unmanaged.passRetained)
    old?.release()
  case .closure(let p):
    let closure = allocate(capture(take(&node), how))
    p.pointee = closure.move()
  case .this: fatalError("self cannot be assigned")
  }
  node = nil
}

func assign(_ to: Place, _ from: Place, moving: Bool) {
  func assign<T>(_ to: UnsafeMutablePointer<T>, _ from: UnsafeMutablePointer<T>, empty: T) {
    let value = UnsafeMutablePointer<T>.allocate(capacity: 1)
    if moving {
      value.moveInitialize(from: from, count: 1)
      from.initialize(to: empty)
    } else {
      value.initialize(from: from, count: 1)
    }
    // Generic assignment of an Optional destroys the old value in place, where deinit could see it.
    let old = UnsafeMutablePointer<T>.allocate(capacity: 1)
    old.moveInitialize(from: to, count: 1)
    to.moveInitialize(from: value, count: 1)
    old.deinitialize(count: 1)
  }
  switch (to, from) {
  case (.strong(let to), .strong(let from)): assign(to, from, empty: nil)
  case (.weak(let to), .weak(let from)): assign(to, from, empty: Weak())
  case (.unowned(let to), .unowned(let from)): assign(to, from, empty: Unowned())
  case (.closure(let to), .closure(let from)): assign(to, from, empty: Closure())
  case (.list(let to), .list(let from)) where moving: assign(to, from, empty: [])
  case (.strong(let to), .token(let from)) where moving:
    let token = from.pointee
    from.pointee = nil
    to.pointee = token?.takeRetainedValue()
  default: fatalError("these kinds cannot be assigned")
  }
}

func clear(_ place: Place) {
  var none: Node? = nil
  switch place {
  case .list(let p): p.pointee = []
  case .closure(let p): p.pointee.body = nil
  default: store(&none, in: place, capturing: "")
  }
}

func perform(_ step: Substring, in this: Unmanaged<Node>?) {
  let parts = step.split(separator: ";")
  let words = parts[0].split(separator: " ")
  if words[0] == "hold" {
    let held = this!.retain()
    look()
    return held.release()
  }
  guard let to = find(words[1], this) else { return print("skipped") }
  switch words[0] {
  case "new":
    let will = Array(parts[1...])
    var node: Node? = words[2] == "Sub" ? Sub(will: will) : Node(will: will)
    store(&node, in: to, capturing: "")
  case "set":
    guard let from = find(words[2], this) else { return print("skipped") }
    if loadAborts(from) { return print("fatal") }
    var node = load(from)
    print("loaded", node.map { String($0.number) } ?? "nil")
    store(&node, in: to, capturing: words.last!)
  case "copy", "move":
    guard let from = find(words[2], this) else { return print("skipped") }
    assign(to, from, moving: words[0] == "move")
  case "clear":
    clear(to)
  case "unique":
    if case .strong(let p) = to { print("unique", isKnownUniquelyReferenced(&p.pointee)) }
  default:
    fatalError("no step is called \(words[0])")
  }
}

func take(_ step: Substring, in this: Unmanaged<Node>?) {
  perform(step, in: this)
  look()
}

precondition(freopen(CommandLine.arguments[1], "r", stdin) != nil)
setlinebuf(stdout)  // so that a crash shows its step
while let line = readLine() {
  if line.starts(with: "program") {
    print(line)
    (Heap.count, lastLines, Variables.byName) = (0, [], [:])  // what is left leaks
  } else {
    print(">", line)
    take(line[...], in: nil)
  }
}
