// Puts each fact to real Swift, in a process of its own, and prints what is seen.
// ../../facts_*_test.go do the same on the Go runtime, under the same names.
import Glibc

let retainMany: @convention(c) (Raw, UInt32) -> Raw = entryPoint("swift_retain_n")
let retainManyUnowned: @convention(c) (Raw, Int32) -> Raw = entryPoint("swift_unownedRetain_n")
let tryRetain: @convention(c) (Raw) -> Raw? = entryPoint("swift_tryRetain")
let isUnique: @convention(c) (Raw) -> Bool = entryPoint("swift_isUniquelyReferenced_nonNull_native")

func see(_ what: Any) { print("\t\(what)") }
func look(_ number: Int = 0) { see(describe(&Heap.watched[number])) }
func raw() -> Raw { Heap.watched[0].object }

func fact(_ name: String, _ body: () -> Void) {
  print(name)
  let child = forkProcess()
  if child == 0 {
    close(STDERR_FILENO)
    body()
    _exit(0)
  }
  var status: Int32 = 0
  waitpid(child, &status, 0)
  if status != 0 { see("fatal") }
}

setlinebuf(stdout)
var noCoreFiles = rlimit(), eightMegabytes = rlimit(rlim_cur: 8 << 20, rlim_max: 8 << 20)
setrlimit(__rlimit_resource_t(RLIMIT_CORE.rawValue), &noCoreFiles)
setrlimit(__rlimit_resource_t(RLIMIT_STACK.rawValue), &eightMegabytes)

// MARK: Counts and side tables

final class Probe {
  let will: (Unmanaged<Probe>) -> Void
  var child: AnyObject?
  let last = LastField()

  init(will: @escaping (Unmanaged<Probe>) -> Void = { _ in }) {
    self.will = will
    last.owner = watch(self)
  }
  deinit { will(Unmanaged.passUnretained(self)) }
}

struct Weak { weak var ref: Probe? }
struct Unowned { unowned let ref: Probe }

func allocate<T>(_ value: consuming T) -> UnsafeMutablePointer<T> {
  let place = UnsafeMutablePointer<T>.allocate(capacity: 1)
  place.initialize(to: value)
  return place
}

func copied<T>(_ from: UnsafeMutablePointer<T>) -> UnsafeMutablePointer<T> {
  let place = UnsafeMutablePointer<T>.allocate(capacity: 1)
  place.initialize(from: from, count: 1)
  return place
}

fact("strong references") {
  let first = Probe()
  look()
  let second = allocate(first)
  look()
  second.deinitialize(count: 1)
  look()
}

fact("an unowned reference makes a zombie") {
  var s: Probe? = Probe { this in
    look()
    _ = this.retain()
    look()
    this.release()
  }
  let u = allocate(Unowned(ref: s!))
  look()
  s = nil
  look()
  u.deinitialize(count: 1)
  look()
}

fact("immortal") {
  let storage = unsafeBitCast([Int](), to: Raw.self)
  for change: (Unmanaged<AnyObject>) -> Void in [{ _ in }, { _ = $0.retain() }, { $0.release() }, { $0.release() }] {
    change(.fromOpaque(storage))
    let word = hex(storage.load(fromByteOffset: 8, as: UInt64.self))
    see("\(strongCount(storage))/\(unownedCount(storage))/\(weakCount(storage)) \(word) \(isUnique(storage))")
  }
}

fact("a side table stays for good") {
  let s = allocate(Probe() as Probe?)
  var w = Weak()
  w.ref = s.pointee
  look()
  let table = Heap.watched[0].table
  w.ref = nil
  look()
  w.ref = s.pointee
  look()
  see(table == Heap.watched[0].table)
  w.ref = nil
  s.pointee = nil
  look()
}

fact("loading a dead weak reference changes nothing") {
  var s: Probe? = Probe()
  var w = Weak(ref: s)
  look()
  s = nil
  look()
  see(w.ref != nil)
  look()
  w.ref = nil
  look()
}

fact("a weak reference past Live moves, but does not copy") {
  var w = allocate(Weak())
  func copyAndMove() {
    see(UnsafeRawPointer(copied(w)).load(as: Int.self) == 0)
    let moved = UnsafeMutablePointer<Weak>.allocate(capacity: 1)
    moved.moveInitialize(from: w, count: 1)
    w = moved
    see(UnsafeRawPointer(w).load(as: Int.self) == 0)
    look()
  }
  var s: Probe? = Probe { _ in copyAndMove() }
  w.pointee.ref = s
  s = nil
  copyAndMove()
}

fact("weak self in deinit is nil") {
  _ = Probe { this in
    let w = Weak(ref: this.takeUnretainedValue())
    see(w.ref != nil)
    let closure = { [weak me = this.takeUnretainedValue()] in me != nil }
    see(closure())
    look()
  }
}

fact("unowned self in deinit counts") {
  let u = UnsafeMutablePointer<Unowned>.allocate(capacity: 1)
  _ = Probe { u.initialize(to: Unowned(ref: $0.takeUnretainedValue())) }
  look()
  u.deinitialize(count: 1)
  look()
}

fact("an unowned load in deinit") {
  _ = Probe { _ = Unowned(ref: $0.takeUnretainedValue()).ref }
}

fact("an unowned load of a parent in its child's deinit") {
  var parent: Probe? = Probe()
  let u = allocate(Unowned(ref: parent!))
  parent!.child = Probe { _ in
    look()
    _ = u.pointee.ref
  }
  parent = nil
}

fact("an unowned load of a zombie") {
  var s: Probe? = Probe()
  let u = allocate(Unowned(ref: s!))
  s = nil
  look()
  _ = u.pointee.ref
}

fact("a dead unowned reference is copied and overwritten") {
  var s: Probe? = Probe()
  let other = Probe()
  let u = allocate(Unowned(ref: s!))
  s = nil
  let copy = copied(u)
  look()
  u.pointee = Unowned(ref: other)
  look()
  copy.pointee = Unowned(ref: other)
  look()
}

fact("unowned(unsafe) touches no count") {
  struct Unsafe { unowned(unsafe) let ref: Probe }
  var s: Probe? = Probe()
  _ = allocate(Unsafe(ref: s!))
  look()
  s = nil
  look()
}

fact("self in deinit is not unique, and cannot be tried") {
  _ = Probe { this in
    see(isUnique(this.toOpaque()))
    see(tryRetain(this.toOpaque()) != nil)
    look()
  }
}

fact("one release too many in deinit") {
  var deinits = 0
  _ = Probe { this in
    deinits += 1
    see("deinit \(deinits)")
    if deinits > 1 { _exit(0) }
    this.release()
  }
}

fact("self escapes deinit") {
  _ = Probe { _ = $0.retain() }
}

fact("self escapes deinit, with a side table") {
  let s = Probe { _ = $0.retain() }
  _ = allocate(Weak(ref: s))
}

fact("uniqueness counts only strong references") {
  var s: Probe? = Probe()
  _ = (allocate(Weak(ref: s)), allocate(Unowned(ref: s!)))
  see(isKnownUniquelyReferenced(&s))
  _ = allocate(s)
  see(isKnownUniquelyReferenced(&s))
  s = nil
  see(isKnownUniquelyReferenced(&s))
}

fact("Unmanaged") {
  let s = Probe()
  func count() { see(strongCount(raw())) }
  var token = Unmanaged.passUnretained(s)
  count()
  token = Unmanaged.passRetained(s)
  count()
  _ = token.retain()
  count()
  token.release()
  count()
  var taken: Probe? = token.takeUnretainedValue()
  count()
  taken = nil
  taken = token.takeRetainedValue()
  count()
  taken = nil
  count()
  _ = taken
}

fact("a copy of a struct retains each reference") {
  let s = Probe()
  let pair = allocate((s, s, 7))
  look()
  _ = copied(pair)
  look()
}

fact("a copy of a closure that captures one reference") {
  struct Holder { let closure: () -> Void }
  let s = Probe()
  let holder = allocate(Holder { _ = s })
  see(strongCount(raw()))
  _ = copied(holder)
  see(strongCount(raw()))
}

// MARK: Limits

func strongCountAround(_ limit: UInt32, sideTable: Bool = false) {
  let s = Probe()
  if sideTable { _ = allocate(Weak(ref: s)) }
  for _ in 1...3 { _ = retainMany(raw(), limit / 4) }  // one huge step would corrupt the word
  _ = retainMany(raw(), limit / 4 - 1)
  look()
  _ = retainMany(raw(), 1)
  look()
}

func unownedCountAroundItsLimit(sideTable: Bool) {
  let s = Probe()
  if sideTable { _ = allocate(Weak(ref: s)) }
  _ = retainManyUnowned(raw(), .max - 2)
  look()
  _ = retainManyUnowned(raw(), 1)
  look()
}

fact("a strong count of 2^29") { strongCountAround(1 << 29) }
fact("a strong count of 2^30") { strongCountAround(1 << 30) }
fact("a strong count of 2^30, with a side table") { strongCountAround(1 << 30, sideTable: true) }
fact("an unowned count of 2^31-2") { unownedCountAroundItsLimit(sideTable: false) }
fact("an unowned count of 2^31-2, with a side table") { unownedCountAroundItsLimit(sideTable: true) }

fact("a weak count of 2^32-1") {
  let s = Probe()
  _ = allocate(Weak(ref: s))
  _ = describe(&Heap.watched[0])  // finds the table
  Heap.watched[0].table!.storeBytes(of: .max - 1, toByteOffset: 24, as: UInt32.self)  // there is no bulk retain
  for _ in 1...2 {
    let w = allocate(Weak())
    w.pointee.ref = s
    look()
  }
}

fact("a bulk retain by 2^31") {
  let s = Probe()
  _ = retainMany(raw(), 1 << 31)
  see(strongCount(raw()))
  _ = s
}

// MARK: Other fatal errors

fact("nil is unwrapped") { _ = allocate(Probe?.none).pointee! }
fact("a cast that must succeed fails") { _ = allocate(Probe() as AnyObject).pointee as! Named }
fact("an index is out of range") { _ = allocate([1]).pointee[1] }
fact("the last of no elements is removed") { allocate([Int]()).pointee.removeLast() }

// MARK: Order of destruction

final class Named {
  let name: String
  let child: AnyObject?
  init(_ name: String, _ child: AnyObject? = nil) { (self.name, self.child) = (name, child) }
  deinit { see(name) }
}

class Base {
  let first = Named("base field 1"), second = Named("base field 2")
  deinit { see("base") }
}

final class Derived: Base {
  let third = Named("derived field 1"), fourth = Named("derived field 2")
  deinit { see("derived") }
}

fact("deinit bodies, then fields") { _ = Derived() }

fact("fields go depth first") {
  final class Owner { let first = Named("a", Named("a's child", Named("a's grandchild"))), second = Named("b") }
  _ = Owner()
}

fact("members go first to last") {
  struct Members {
    let pair = (Named("pair 0"), Named("pair 1"))
    let optional: Named? = Named("optional")
    let array = [Named("array 0"), Named("array 1"), Named("array 2")]
    let any: Any = Named("any")
  }
  allocate(Members()).deinitialize(count: 1)
}

fact("locals go last to first") {
  let first = Named("first"), second = Named("second")
  see("end of scope")
  _ = (first, second)
}

fact("closure captures") {
  func make() -> () -> Void {
    let (listedFirst, usedFirst) = (Named("listed first"), Named("used first"))
    return { [listedFirst, usedFirst] in _ = (usedFirst, listedFirst) }
  }
  _ = make()
}

fact("x = x.child") {
  var x = Named("head", Named("child"))
  x = x.child as! Named
  see("assigned")
}

fact("an old value's deinit reads its variable through a pointer") {
  let variable = allocate(Probe?.none)
  variable.pointee = Probe { this in see(variable.pointee !== this.takeUnretainedValue()) }
  variable.pointee = Probe()
}

fact("an old value's deinit reads its property") {
  let owner = Probe()
  owner.child = Probe { this in see(owner.child !== this.takeUnretainedValue()) }
  owner.child = Probe()
}

struct Failure: Error {}

final class Failing {
  let first: Named, second: Named, third: Named
  init(early: Bool) throws {
    second = Named("second")
    first = Named("first")
    if early { throw Failure() }
    third = Named("third")
    throw Failure()
  }
  deinit { see("deinit") }
}

fact("init fails before every field is set") { _ = try? Failing(early: true) }
fact("init fails after every field is set") { _ = try? Failing(early: false) }

fact("a child's deinit sees its weak parent as nil") {
  var parent: Probe? = Probe()
  let w = Weak(ref: parent)
  parent!.child = Probe { _ in see(w.ref != nil) }
  parent = nil
}

final class LinkFirst {
  let next: LinkFirst?, field: Named
  init(_ name: String, _ next: LinkFirst?) { (self.next, field) = (next, Named(name)) }
  deinit { see("node of \(field.name), linked: \(next != nil)") }
}

final class LinkLast {
  let field: Named, next: LinkLast?
  init(_ name: String, _ next: LinkLast?) { (self.next, field) = (next, Named(name)) }
  deinit { see("node of \(field.name), linked: \(next != nil)") }
}

fact("a self link declared first") { _ = LinkFirst("a", LinkFirst("b", nil)) }
fact("a self link declared last") { _ = LinkLast("a", LinkLast("b", nil)) }

func releaseChain<Link>(_ link: (Link?) -> Link) {
  var head: Link? = nil
  for _ in 0..<100_000 { head = link(head) }
  head = nil
  see("released")
}

final class OneLink {
  let next: OneLink?
  init(_ next: OneLink?) { self.next = next }
}

final class TwoLinks {
  let next: TwoLinks?, other: TwoLinks? = nil
  init(_ next: TwoLinks?) { self.next = next }
}

final class ArrayLink {
  let next: [ArrayLink?]
  init(_ next: ArrayLink?) { self.next = [next] }
}

fact("a long chain with one link") { releaseChain(OneLink.init) }
fact("a long chain with two links") { releaseChain(TwoLinks.init) }
fact("a long chain through arrays") { releaseChain(ArrayLink.init) }

fact("a cycle leaks") {
  var s: Probe? = Probe()
  s!.child = s
  s = nil
  look()
}
