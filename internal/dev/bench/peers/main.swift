// Swift's side of the benchmark. It takes WORK OPS SIZE GAUGE and prints one number.
// ../worker.go and ../ours.go do the same work under the same names.
import Foundation

typealias Raw = UnsafeMutableRawPointer

final class Pair {
  let a: Int, b: Int
  init(_ i: Int) { (a, b) = (i, i) }
}

nonisolated(unsafe) var closed = 0

final class Closer {
  let a: Int, b: Int
  init(_ i: Int) { (a, b) = (i, i) }
  deinit { closed &+= a }
}

final class Node {
  let left: Node?, right: Node?
  init(_ left: Node?, _ right: Node?) { (self.left, self.right) = (left, right) }
}

/// The runtime's entry points. The optimiser cannot see through these pointers, so it
/// neither pairs off retains and releases nor puts an object on the stack.
struct Runtime {
  let retain: @convention(c) (Raw) -> Raw = entry("swift_retain")
  let release: @convention(c) (Raw?) -> Void = entry("swift_release")
  let nonatomicRetain: @convention(c) (Raw) -> Raw = entry("swift_nonatomic_retain")
  let nonatomicRelease: @convention(c) (Raw?) -> Void = entry("swift_nonatomic_release")
  let weakInit: @convention(c) (Raw, Raw) -> Raw = entry("swift_weakInit")
  let weakLoad: @convention(c) (Raw) -> Raw? = entry("swift_weakLoadStrong")
  let weakDestroy: @convention(c) (Raw) -> Void = entry("swift_weakDestroy")

  static func entry<F>(_ name: String) -> F {
    unsafeBitCast(dlsym(dlopen(nil, RTLD_NOW), name)!, to: F.self)
  }
}

@inline(__always) func newPair(_ i: Int) -> Raw { Unmanaged.passRetained(Pair(i)).toOpaque() }

@inline(never) func retainRelease(_ rt: Runtime, _ object: Raw, _ n: Int) {
  for _ in 0..<n { rt.release(rt.retain(object)) }
}

@inline(never) func retainReleaseNonatomic(_ rt: Runtime, _ object: Raw, _ n: Int) {
  for _ in 0..<n { rt.nonatomicRelease(rt.nonatomicRetain(object)) }
}

@inline(never) func newDeinit(_ rt: Runtime, _ n: Int) {
  for i in 0..<n { rt.release(Unmanaged.passRetained(Closer(i)).toOpaque()) }
  precondition(n < 2 || closed != 0)
}

@inline(never) func loadRelease(_ rt: Runtime, _ weak: Raw, _ n: Int) {
  for _ in 0..<n { rt.release(rt.weakLoad(weak)!) }
}

@inline(never) func newWeakDie(_ rt: Runtime, _ weak: Raw, _ n: Int) {
  for i in 0..<n {
    let object = newPair(i)
    _ = rt.weakInit(weak, object)
    rt.release(object)
    rt.weakDestroy(weak)
  }
}

@inline(never) func newRelease(_ rt: Runtime, _ n: Int) {
  for i in 0..<n { rt.release(newPair(i)) }
}

typealias Slots = UnsafeMutableBufferPointer<Raw?>

func newSlots(_ count: Int) -> Slots {
  let slots = Slots.allocate(capacity: count)
  slots.initialize(repeating: Raw(bitPattern: 1))  // not zero, which calloc would leave untouched
  return slots
}

@inline(never) func newAll(_ held: Slots) {
  for i in held.indices { held[i] = newPair(i) }
}

@inline(never) func releaseAll(_ rt: Runtime, _ held: Slots) {
  for object in held { rt.release(object) }
}

func newTree(_ nodes: Int) -> Node {
  nodes == 1 ? Node(nil, nil) : Node(newTree(nodes / 2), newTree(nodes / 2))
}

/// Borrows each node, as the other sides do. Written plainly it would retain each one, even with -O.
func count(_ node: Unmanaged<Node>) -> Int {
  guard let left = node._withUnsafeGuaranteedRef({ $0.left.map(Unmanaged.passUnretained) }) else { return 1 }
  return 1 + count(left) + count(node._withUnsafeGuaranteedRef { Unmanaged.passUnretained($0.right!) })
}

func together(_ a: @escaping () -> Void, _ b: @escaping () -> Void) {
  let done = DispatchSemaphore(value: 0)
  for body in [a, b] {
    Thread.detachNewThread {
      body()
      done.signal()
    }
  }
  done.wait()
  done.wait()
}

func resident() -> Int {
  let statm = FileHandle(forReadingAtPath: "/proc/self/statm")!.availableData
  return Int(String(decoding: statm, as: UTF8.self).split(separator: " ")[1])! * Int(getpagesize())
}

func measure(_ work: String, ops: Int, size: Int, gauge: String) -> Double {
  let (treeNodes, batchSize, batches) = (1 << 17 - 1, 4096, 4)
  let rt = Runtime()
  let weak = Raw.allocate(byteCount: 8, alignment: 8)
  let object = newPair(0)

  func nanoseconds() -> Int {
    var now = timespec()
    clock_gettime(gauge == "cpu" ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now)
    return now.tv_sec * 1_000_000_000 + now.tv_nsec
  }
  func time(_ body: (Int) -> Void) -> Double {
    body(ops / 10)
    let start = nanoseconds()
    body(ops)
    return Double(nanoseconds() - start) / Double(ops)
  }
  func timeTwo(_ body: @escaping (Int) -> Void) -> Double {
    time { n in together({ body(n / 2) }, { body(n / 2) }) }
  }

  switch work {
  case "retain":
    return time { retainRelease(rt, object, $0) }
  case "retain-nonatomic":
    return time { retainReleaseNonatomic(rt, object, $0) }
  case "new-deinit":
    return time { newDeinit(rt, $0) }
  case "retain-side":
    _ = rt.weakInit(weak, object)
    return time { retainRelease(rt, object, $0) }
  case "weak-load":
    _ = rt.weakInit(weak, object)
    return time { loadRelease(rt, weak, $0) }
  case "weak-life":
    return time { newWeakDie(rt, weak, $0) }
  case "new":
    return time { newRelease(rt, $0) }
  case "trees":
    _ = rt.retain(Unmanaged.passRetained(newTree(size)).toOpaque())
    return time { n in
      for _ in stride(from: 0, to: n, by: treeNodes) {
        let tree = Unmanaged.passRetained(newTree(treeNodes))
        precondition(count(tree) == treeNodes)
        rt.release(tree.toOpaque())
      }
    }
  case "two-share":
    return timeTwo { retainRelease(rt, object, $0) }
  case "two-apart":
    return timeTwo { newRelease(rt, $0) }
  case "two-handoff":
    let ring = (0..<batches).map { _ in newSlots(batchSize) }
    let (vacant, full) = (DispatchSemaphore(value: batches), DispatchSemaphore(value: 0))
    return time { n in
      func pass(_ from: DispatchSemaphore, _ to: DispatchSemaphore, _ body: (Slots) -> Void) {
        for done in stride(from: 0, to: n, by: batchSize) {
          from.wait()
          body(ring[done / batchSize % batches])
          to.signal()
        }
      }
      together({ pass(vacant, full, newAll) }, { pass(full, vacant) { releaseAll(rt, $0) } })
    }
  case "live":
    let held = newSlots(size)
    return time { n in
      for _ in stride(from: 0, to: n, by: size) {
        newAll(held)
        releaseAll(rt, held)
      }
    }
  case "resident":
    let held = newSlots(size)
    let before = resident()
    newAll(held)
    let after = resident()
    releaseAll(rt, held)
    return Double(after - before) / Double(size)
  default:
    fatalError("no work is called \(work)")
  }
}

// With a second thread alive, malloc takes the locks that it takes in a real program.
Thread.detachNewThread { while true { pause() } }
let arguments = CommandLine.arguments
print(measure(arguments[1], ops: Int(arguments[2])!, size: Int(arguments[3])!, gauge: arguments[4]))
