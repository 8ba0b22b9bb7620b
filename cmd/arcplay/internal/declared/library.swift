// The types that a source may use without declaring them, as they are laid out by Swift
// 6.0.3 on x86-64 Linux. These are stand-ins with the measured shape, not the real
// declarations: TestLibrary holds each one to Swift. A struct with a property that starts
// with "_" is drawn in one piece. An initializer or a member is here so that the type of
// a property can be inferred from it.

// form.go knows how these are stored.
struct Bool { init(); static func random() -> Bool }
struct Int: SignedInteger, FixedWidthInteger {}
struct Int8: SignedInteger, FixedWidthInteger {}
struct Int16: SignedInteger, FixedWidthInteger {}
struct Int32: SignedInteger, FixedWidthInteger {}
struct Int64: SignedInteger, FixedWidthInteger {}
struct Int128: SignedInteger, FixedWidthInteger {}
struct UInt: UnsignedInteger, FixedWidthInteger {}
struct UInt8: UnsignedInteger, FixedWidthInteger { init(ascii: Unicode.Scalar) }
struct UInt16: UnsignedInteger, FixedWidthInteger {}
struct UInt32: UnsignedInteger, FixedWidthInteger {}
struct UInt64: UnsignedInteger, FixedWidthInteger {}
struct UInt128: UnsignedInteger, FixedWidthInteger {}
struct Float16: BinaryFloatingPoint {}
struct Float: BinaryFloatingPoint {}
struct Double: BinaryFloatingPoint {}
struct Character { init(_: String) }
struct String: StringProtocol {
  struct Index { let _bits: UInt64 }
  struct UTF8View { let _text: String }
  struct UTF16View { let _text: String }
  struct UnicodeScalarView { let _text: String }
  struct Encoding { let rawValue: UInt; static let utf8, utf16, ascii: Encoding }
  typealias Element = Character
  typealias SubSequence = Substring
  init(); init(_: Any); init(describing: Any); init(repeating: String, count: Int)
  var startIndex, endIndex: Index
  func uppercased() -> String; func lowercased() -> String
}
struct UnsafeRawPointer {}
struct Array<Element>: Collection { typealias Index = Int }
struct Set<Element>: Collection {}
struct Dictionary<Key, Value>: Collection {}
struct SIMD2<Scalar>: SIMD { init(_: Scalar, _: Scalar); init(x: Scalar, y: Scalar) }
struct SIMD3<Scalar>: SIMD { init(_: Scalar, _: Scalar, _: Scalar); init(x: Scalar, y: Scalar, z: Scalar) }
struct SIMD4<Scalar>: SIMD { init(_: Scalar, _: Scalar, _: Scalar, _: Scalar); init(x: Scalar, y: Scalar, z: Scalar, w: Scalar) }
struct SIMD8<Scalar>: SIMD {}
struct SIMD16<Scalar>: SIMD {}
struct SIMD32<Scalar>: SIMD {}
struct SIMD64<Scalar>: SIMD {}

typealias Void = ()
typealias AnyClass = AnyObject.Type
typealias Codable = Decodable & Encodable
typealias Float32 = Float
typealias Float64 = Double
typealias IntegerLiteralType = Int
typealias FloatLiteralType = Double
typealias BooleanLiteralType = Bool
typealias StringLiteralType = String
typealias UnicodeScalar = Unicode.Scalar
typealias CBool = Bool
typealias CChar = Int8
typealias CSignedChar = Int8
typealias CUnsignedChar = UInt8
typealias CShort = Int16
typealias CUnsignedShort = UInt16
typealias CInt = Int32
typealias CUnsignedInt = UInt32
typealias CLong = Int
typealias CUnsignedLong = UInt
typealias CLongLong = Int64
typealias CUnsignedLongLong = UInt64
typealias CFloat = Float
typealias CDouble = Double

enum Optional<Wrapped> { case none, some(Wrapped); init(_: Wrapped) }
enum Result<Success, Failure> { case success(Success), failure(Failure) }
enum Never {}
enum Unicode { struct Scalar { let _value: UInt32 } }
struct Range<Bound> { let lowerBound, upperBound: Bound }
struct ClosedRange<Bound> { let lowerBound, upperBound: Bound }
struct PartialRangeFrom<Bound> { let lowerBound: Bound }
struct PartialRangeUpTo<Bound> { let upperBound: Bound }
struct PartialRangeThrough<Bound> { let upperBound: Bound }
struct Substring: StringProtocol { let _start, _end: String.Index; let _base: String; init(); init(_: String) }
struct StaticString { let _start, _count: Int; let _flags: UInt8 }
struct ArraySlice<Element>: Collection { let _owner: AnyObject; let _base: UnsafeRawPointer; let _start, _end: Int }
struct ContiguousArray<Element>: Collection { let _buffer: _Object; init(); init(repeating: Element, count: Int) }
struct KeyValuePairs<Key, Value> { let _buffer: _Object }
struct AnySequence<Element> { let _box: _Object }
struct AnyIterator<Element> { let _box: _Object }
struct AnyHashable { let _box: any Equatable; init(_: Any) }
struct ObjectIdentifier { let _address: UnsafeRawPointer; init(_: AnyObject) }
struct Unmanaged<Instance> { unowned(unsafe) let _object: _Object }
struct OpaquePointer { let _address: UnsafeRawPointer }
struct UnsafeMutableRawPointer { let _address: UnsafeRawPointer; static func allocate(byteCount: Int, alignment: Int) -> Self }
struct UnsafePointer<Pointee> { let _address: UnsafeRawPointer }
struct UnsafeMutablePointer<Pointee> { let _address: UnsafeRawPointer; static func allocate(capacity: Int) -> Self }
struct UnsafeBufferPointer<Element> { let baseAddress: UnsafePointer<Element>?; let count: Int }
struct UnsafeMutableBufferPointer<Element> { let baseAddress: UnsafeMutablePointer<Element>?; let count: Int }
struct UnsafeRawBufferPointer { let _start, _end: UnsafeRawPointer? }
struct UnsafeMutableRawBufferPointer { let _start, _end: UnsafeRawPointer? }
struct SystemRandomNumberGenerator {}
struct Duration {
  let _low, _high: UInt64
  static let zero: Duration
  static func seconds(_: Int) -> Duration; static func milliseconds(_: Int) -> Duration
}
enum MemoryLayout<T> { static let size, stride, alignment: Int }
struct Task<Success, Failure> { let _task: _Object }
@_nonFrozen struct TaskPriority { let rawValue: UInt8 }
@_nonFrozen struct CheckedContinuation<T, E> { let _state: _Object }
@_nonFrozen struct AsyncStream<Element> {
  let _state: _Object
  @_nonFrozen struct Continuation { let _state: _Object }
}
class _Object {}
class AnyKeyPath {}
class PartialKeyPath<Root> {}
class KeyPath<Root, Value> {}
class WritableKeyPath<Root, Value> {}
class ReferenceWritableKeyPath<Root, Value> {}

@_marker protocol Sendable {}
@_marker protocol Copyable {}
@_marker protocol BitwiseCopyable {}
protocol Error: Sendable {}
protocol Actor: AnyObject, Sendable {}
protocol Equatable {}
protocol Hashable: Equatable {}
protocol Comparable: Equatable {}
protocol Identifiable {}
protocol Encodable {}
protocol Decodable {}
protocol Encoder {}
protocol Decoder {}
protocol CodingKey: Sendable, CustomStringConvertible, CustomDebugStringConvertible {}
protocol CaseIterable {}
protocol RawRepresentable {}
protocol CustomStringConvertible {}
protocol CustomDebugStringConvertible {}
protocol CustomReflectable {}
protocol LosslessStringConvertible: CustomStringConvertible {}
protocol TextOutputStream {}
protocol TextOutputStreamable {}
protocol RandomNumberGenerator {}
protocol IteratorProtocol {}
protocol Sequence {}
protocol AsyncSequence {}
protocol AsyncIteratorProtocol {}
protocol Collection: Sequence {}
protocol MutableCollection: Collection {}
protocol RangeReplaceableCollection: Collection {}
protocol BidirectionalCollection: Collection {}
protocol RandomAccessCollection: BidirectionalCollection {}
protocol ExpressibleByNilLiteral {}
protocol ExpressibleByBooleanLiteral {}
protocol ExpressibleByIntegerLiteral {}
protocol ExpressibleByFloatLiteral {}
protocol ExpressibleByStringLiteral {}
protocol ExpressibleByStringInterpolation: ExpressibleByStringLiteral {}
protocol ExpressibleByArrayLiteral {}
protocol ExpressibleByDictionaryLiteral {}
protocol SetAlgebra: Equatable, ExpressibleByArrayLiteral {}
protocol OptionSet: SetAlgebra, RawRepresentable { init(); init(_: [Self]) }
protocol StringProtocol: BidirectionalCollection, Comparable, Hashable, ExpressibleByStringInterpolation,
  LosslessStringConvertible, TextOutputStream, TextOutputStreamable {}
protocol Strideable: Comparable {}
protocol AdditiveArithmetic: Equatable { static var zero: Self { get } }
protocol Numeric: AdditiveArithmetic, ExpressibleByIntegerLiteral {
  init(); init(_: any Numeric); init?(_: any StringProtocol); init?(exactly: any Numeric)
  static func random(in: Range<Self>) -> Self
}
protocol SignedNumeric: Numeric {}
protocol BinaryInteger: Numeric, Hashable, Strideable, CustomStringConvertible {
  init(truncatingIfNeeded: Int); init(clamping: Int)
}
protocol SignedInteger: BinaryInteger, SignedNumeric {}
protocol UnsignedInteger: BinaryInteger {}
protocol FixedWidthInteger: BinaryInteger, LosslessStringConvertible { static var min, max: Self }
protocol FloatingPoint: SignedNumeric, Hashable, Strideable {
  static var pi, infinity, nan, ulpOfOne, greatestFiniteMagnitude, leastNonzeroMagnitude: Self
}
protocol BinaryFloatingPoint: FloatingPoint, ExpressibleByFloatLiteral {}
protocol SIMD: Hashable, Decodable, Encodable, CustomStringConvertible, ExpressibleByArrayLiteral {
  init(); init(repeating: Int)
  static var zero, one: Self
}
protocol SIMDScalar: BitwiseCopyable {}
extension Collection { var count: Int; var isEmpty: Bool }

// Foundation and Dispatch. On Apple's platforms their layouts are different.
typealias TimeInterval = Double
struct Date {
  let _seconds: Double
  init(); init(timeIntervalSinceNow: Double); init(timeIntervalSince1970: Double); init(timeIntervalSinceReferenceDate: Double)
  static let now, distantPast, distantFuture: Date
  var timeIntervalSince1970: Double { 0 }
  func addingTimeInterval(_: Double) -> Date
}
struct DateInterval { let start: Date; let duration: TimeInterval }
struct DateComponents {
  let _calendar: Calendar?, _zone: TimeZone?
  let _a, _b, _c, _d, _e, _f, _g, _h, _i, _j, _k, _l, _m, _n, _o, _p: Int?
  let _leap: Bool?
}
struct UUID {
  let _a, _b, _c, _d, _e, _f, _g, _h, _i, _j, _k, _l, _m, _n, _o, _p: UInt8
  init(); init?(uuidString: String)
  var uuidString: String { "" }
}
struct URL { let _parts, _base: _Object?; init?(string: String); init(fileURLWithPath: String) }
struct URLQueryItem { let name: String, value: String? }
struct Data: Collection { let _bytes: _Bytes; init(); init(_: [UInt8]); init(count: Int); init(capacity: Int) }
enum _Bytes { case empty, inline(Int64, Int32, Int16, Int8), slice(Int, _Object), large(_Object, _Object) }
struct Decimal {
  let _head, _a, _b, _c, _d, _e, _f, _g, _h, _i: UInt16
  init(); init(_: Int); init?(string: String)
  static let zero: Decimal
}
struct Calendar { let _rules: any Actor; static let current: Calendar; init(identifier: Int) }
struct Locale { let _rules: any Actor; static let current: Locale; init(identifier: String) }
struct TimeZone { let _rules: any Actor; static let current: TimeZone; init?(identifier: String) }
struct IndexPath { let _indexes: _Indexes; init() }
enum _Indexes { case empty, one(Int), two(Int, Int), many(_Object) }
struct IndexSet { let _object: _Object }
struct CharacterSet { let _object: _Object; static let whitespaces, whitespacesAndNewlines, letters: CharacterSet }
struct NSRange { let location, length: Int }
struct CGFloat: BinaryFloatingPoint { let _value: Double }
struct CGPoint { let x, y: CGFloat; static let zero: CGPoint }
struct CGSize { let width, height: CGFloat; static let zero: CGSize }
struct CGRect {
  let origin: CGPoint, size: CGSize
  init(); init(origin: CGPoint, size: CGSize); init(x: Double, y: Double, width: Double, height: Double)
  static let zero: CGRect
}
enum ComparisonResult { case orderedAscending, orderedSame, orderedDescending }
struct DispatchTime { let _nanoseconds: UInt64; static func now() -> DispatchTime }
protocol LocalizedError: Error {}
protocol NSObjectProtocol: AnyObject {}
class NSObject {}
class NSLock {}
class NSRecursiveLock {}
class NSError {}
class NSNumber {}
class NSString {}
class NSCache<Key, Value> {}
class DateFormatter {}
class ISO8601DateFormatter {}
class NumberFormatter {}
class JSONDecoder {}
class JSONEncoder {}
class Timer {}
class Thread {}
class OperationQueue { static let main: OperationQueue }
class FileHandle {}
class FileManager { static let `default`: FileManager }
class NotificationCenter { static let `default`: NotificationCenter }
class UserDefaults { static let standard: UserDefaults }
class DispatchQueue { init(label: String, qos: Int = 0, attributes: Int = 0); static let main: DispatchQueue }
class DispatchGroup {}
class DispatchSemaphore { init(value: Int) }
class DispatchWorkItem {}
