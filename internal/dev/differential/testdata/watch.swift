// Reads states and counts from Swift's own memory: nothing here models them.
// It needs -Onone, and Linux with glibc.
import Glibc

typealias Raw = UnsafeMutableRawPointer

func entryPoint<F>(_ name: String) -> F { unsafeBitCast(dlsym(dlopen(nil, RTLD_NOW), name)!, to: F.self) }

let strongCount: @convention(c) (Raw) -> Int = entryPoint("swift_retainCount")
let unownedCount: @convention(c) (Raw) -> Int = entryPoint("swift_unownedRetainCount")
let weakCount: @convention(c) (Raw) -> Int = entryPoint("swift_weakRetainCount")

@_silgen_name("__libc_free") func systemFree(_: Raw?)
@_silgen_name("fork") func forkProcess() -> pid_t

struct Watched {
  let object: Raw
  var table: Raw? = nil
  var fieldsReleased = false, objectFreed = false, tableFreed = false
}

enum Heap {
  static let capacity = 4096
  static var watched: UnsafeMutablePointer<Watched>! = nil
  static var count = 0
}

/// Replaces the C library's free, to see when Swift gives up an object or a side table.
/// It must not allocate.
@_cdecl("free") public func watchedFree(_ block: UnsafeMutableRawPointer?) {
  var i = 0
  while i < Heap.count {
    let w = Heap.watched + i
    if !w.pointee.objectFreed && w.pointee.object == block { w.pointee.objectFreed = true }
    if let table = w.pointee.table, table == block { w.pointee.tableFreed = true }
    i += 1
  }
  systemFree(block)
}

func hex(_ word: UInt64) -> String { String(word, radix: 16) }

func describe(_ w: inout Watched) -> String {
  if w.objectFreed {
    guard let table = w.table, !w.tableFreed else { return "Dead" }
    let word = table.load(fromByteOffset: 16, as: UInt64.self)
    let weak = table.load(fromByteOffset: 24, as: UInt32.self)
    return "Freed \((word >> 33) + 1)/\((word >> 1) & 0x7fff_ffff)/\(weak) - \(hex(word))"
  }
  var word = w.object.load(fromByteOffset: 8, as: UInt64.self)
  var words = hex(word)
  if word >> 63 == 1 {
    w.table = Raw(bitPattern: UInt(word << 3))
    words = hex(word >> 60 & 0xc) + "… "
    word = w.table!.load(fromByteOffset: 16, as: UInt64.self)
    words += hex(word)
  }
  let state = word >> 32 & 1 == 0 ? "Live" : w.fieldsReleased ? "Deinited" : "Deiniting"
  return "\(state) \(strongCount(w.object))/\(unownedCount(w.object))/\(weakCount(w.object)) \(words)"
}

/// Starts to watch an object, and returns its number.
func watch(_ object: AnyObject) -> Int {
  if Heap.watched == nil { Heap.watched = .allocate(capacity: Heap.capacity) }
  precondition(Heap.count < Heap.capacity)
  (Heap.watched + Heap.count).initialize(to: Watched(object: Unmanaged.passUnretained(object).toOpaque()))
  Heap.count += 1
  return Heap.count - 1
}

/// No bit tells Deinited from Deiniting, so each object's last field says when it goes.
final class LastField {
  var owner: Int? = nil
  deinit { if let owner { Heap.watched[owner].fieldsReleased = true } }
}
