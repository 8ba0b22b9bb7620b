// The instruments of the Swift twins, as probe.go has those of the Go lessons.
// They read the runtime's own structures on 64-bit Linux with glibc, so they are for
// looking, not for programs.
import Glibc

private func word(at address: UInt) -> UInt { UnsafePointer<UInt>(bitPattern: address)!.pointee }

private func half(at address: UInt) -> Int { Int(UnsafePointer<Int32>(bitPattern: address)!.pointee) }

/// The words that a value is made of.
func words<T>(of value: T) -> [UInt] { withUnsafeBytes(of: value) { Array($0.bindMemory(to: UInt.self)) } }

// MARK: Addresses

/// Says which kind of memory an address is in.
func place(of address: UnsafeRawPointer) -> String {
    var attributes = pthread_attr_t(), bottom: UnsafeMutableRawPointer?, size = 0
    precondition(getAttributes(pthread_self(), &attributes) == 0)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_getstack(&attributes, &bottom, &size)
    if (0..<size).contains(address - UnsafeRawPointer(bottom!)) { return "stack" }
    var image: (UInt, UInt, UInt, UInt) = (0, 0, 0, 0)
    return findImage(address, &image) != 0 ? "static memory" : "heap"
}

/// Says which kind of memory a variable is in.
func place<T>(ofVariable variable: inout T) -> String { withUnsafeMutablePointer(to: &variable) { place(of: $0) } }

// Glibc's module leaves out these GNU functions.
@_silgen_name("pthread_getattr_np")
private func getAttributes(_: pthread_t, _: UnsafeMutablePointer<pthread_attr_t>) -> Int32
@_silgen_name("dladdr")
private func findImage(_: UnsafeRawPointer, _: UnsafeMutableRawPointer) -> Int32
@_silgen_name("__libc_free")
private func libcFree(_: UInt)

// MARK: Allocations

private typealias Allocate = @convention(c) (UnsafeRawPointer, Int, Int) -> UnsafeRawPointer
private var allocate: Allocate?
private var allocated = 0

/// Counts the objects, boxes and buffers that work makes, through the hook that the
/// runtime keeps for profilers.
func allocations(_ work: () -> Void) -> Int {
    let hook = dlsym(nil, "_swift_allocObject")!.assumingMemoryBound(to: Allocate.self)
    dlsym(nil, "_swift_enableSwizzlingOfAllocationAndRefCountingFunctions_forInstrumentsOnly")?
        .storeBytes(of: true, as: Bool.self)
    (allocate, allocated) = (hook.pointee, 0)
    hook.pointee = { type, size, alignment in
        allocated += 1
        return allocate!(type, size, alignment)
    }
    work()
    hook.pointee = allocate!
    return allocated
}

// MARK: Objects

/// Names an object without keeping it alive, and still answers once it has gone.
struct ID {
    fileprivate let record: UnsafeMutablePointer<Record>

    init(_ object: AnyObject) {
        record = .allocate(capacity: 1)
        record.initialize(to: Record(object: unsafeBitCast(object, to: UInt.self), next: records))
        records = record
    }

    var hasStorage: Bool { record.pointee.object != 0 }
    var hasSideTable: Bool { table != 0 }

    /// The strong and unowned counts as bits, from the header or from the side table.
    var bits: UInt { hasSideTable ? word(at: table + 16) : hasStorage ? word(at: record.pointee.object + 8) : 0 }

    var strong: Int { hasStorage || hasSideTable ? Int(bits >> 33 & 0x3fff_ffff) + 1 : 0 }
    var unowned: Int { Int(bits >> 1 & 0x7fff_ffff) }
    var weak: Int { hasSideTable ? half(at: table + 24) : hasStorage ? 1 : 0 }

    /// No bit tells Deiniting from Deinited, so a deinit has to say that it is the caller.
    func state(inDeinit: Bool = false) -> String {
        if !hasStorage { return hasSideTable ? "Freed" : "Dead" }
        return bits >> 32 & 1 == 0 ? "Live" : inDeinit ? "Deiniting" : "Deinited"
    }

    private var table: UInt { hasStorage ? sideTable(of: record.pointee.object) : record.pointee.table }
}

/// The addresses of an object and, once that is freed, of its side table. Each is 0 when freed.
private struct Record {
    var object: UInt, table: UInt = 0
    var tableWentFirst = false  // as it does when no weak reference is left
    let next: UnsafeMutablePointer<Record>?
}
private var records: UnsafeMutablePointer<Record>?

private func sideTable(of object: UInt) -> UInt {
    let bits = word(at: object + 8)
    return bits >> 62 == 3 ? bits << 3 : 0
}

/// Stands in for the C library's free, to see the moment when memory goes back.
@_cdecl("free")
public func noticeFree(_ address: UInt) {
    var next = address == 0 ? nil : records
    while let record = next {
        let object = record.pointee.object
        if object == address {
            record.pointee.table = record.pointee.tableWentFirst ? 0 : sideTable(of: object)
            record.pointee.object = 0
        } else if object != 0, sideTable(of: object) == address {
            record.pointee.tableWentFirst = true
        } else if record.pointee.table == address {
            record.pointee.table = 0
        }
        next = record.pointee.next
    }
    libcFree(address)
}

// MARK: Metadata

/// The size of a class's objects, header included.
func instanceSize(_ type: AnyClass) -> Int { half(at: unsafeBitCast(type, to: UInt.self) + 24) }

/// The number of methods in a protocol witness table.
func requirements(inTable table: UInt) -> Int {
    let conformance = word(at: table), offset = half(at: conformance)
    let target = UInt(Int(conformance) + offset & ~1)
    return half(at: (offset & 1 == 0 ? target : word(at: target)) + 16)
}

// MARK: Text

/// Pads text on the right, as %-*v does.
func pad(_ text: Any, _ width: Int) -> String {
    "\(text)" + String(repeating: " ", count: max(0, width - "\(text)".count))
}

/// Spells a number in hexadecimal, as %0*x does.
func hex(_ number: some BinaryInteger, digits: Int) -> String {
    String((String(repeating: "0", count: digits) + String(number, radix: 16)).suffix(digits))
}
