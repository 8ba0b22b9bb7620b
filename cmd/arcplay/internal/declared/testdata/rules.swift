// Declarations chosen to meet each rule of the package. rules.jsonl has Swift's answers.
import Foundation

final class Ref {}
protocol Shape { func area() -> Double }
protocol Solid: Shape {}
protocol Delegate: AnyObject {}
protocol Owned where Self: Ref {}
protocol Store<Item> { associatedtype Item; typealias Count = UInt16 }

// MARK: What is stored

/// A packet. /* Nested /* comments */ too. */
@available(macOS 10.15, *)
public struct Packet: Equatable, Sendable {
  public static let empty = Packet(), limit: Int = 3
  public private(set) var urgent = false
  var id: Int? { didSet { print("}") } }
  var port, backup: UInt16!
  var isEmpty: Bool { id == nil }
  var doubled: Int { get { 2 } set {} }
  subscript(i: Int) -> Int { i }
  mutating func reset(_: any Shape) { struct Local { var x: Unknown }; typealias Unknown = Int }
}
class Patterns { let (a, b) = (true, 2.0); var (c, d): (Int8, Int16); var e = 1, f, g: Bool; var `class`: Int8; init() { fatalError() } }
struct Lazy { var a = true; lazy var b = 1; var c = true; lazy var d: String = { "" }(); lazy var e: Int8! = nil; lazy var f = self2; var self2 = 0.5 }
class Base { var flag = true; class var shared: Int { 0 }; struct Inner { var x: Int16 } }
class Derived: Base, Shape { override var flag: Bool { didSet {} }; var inner: Inner?; func area() -> Double { 0 } }
class Legacy: NSObject { var name = "" }
actor Counter { var count = 0; nonisolated let flag = false }
@MainActor final class Links {
  weak var delegate: Delegate?
  weak var parent: Links!
  unowned let owner: Ref = Ref()
  unowned(unsafe) var raw: Ref?
  weak var inferred = Ref()
  var done: (@Sendable (Result<Int, any Error>) async throws -> Void)?
}
struct WeakDelegate { weak var delegate: (any Delegate)? }
struct Unowned { var first: Ref; unowned var ref: Ref?; unowned var a: Delegate?; unowned(unsafe) var b: Delegate? }
struct Conditional {
  #if os(Linux) && !arch(arm64)
  var a: Int8
  #else
  var a: Int
  #endif
  #if DEBUG || canImport(UIKit)
  var b: Int
  #elseif swift(>=5.9) && swift(<6) && compiler(>=6.0.1)
  var b: Int16
  #endif
}
struct 点 { var 横 = 1.5; var 🐶 = true }
struct Handle<Mode>: ~Copyable { let descriptor: Int32; var open = true }
final class File { var handle: Handle<Int>?; var shared = false }

// MARK: Inference

enum Suit: String, CaseIterable { case hearts = "h", spades, clubs }
struct Options: OptionSet { let rawValue: UInt8; static let fast = Options(rawValue: 1) }
struct Even { var n: Int32; init?(_ n: Int32) { self.n = n } }
struct Box<T> { var value: T }
let defaultPort: UInt16 = 80
func makeID() -> Int8 { 0 }
struct Literals { var a = -1; var b = 1e3; var c = "\(1)"; var d = [1, 2.5]; var e = ["a": 1]; var f = (x: true, y: 1); var g = { (x: Int) in x } }
struct Operators { var a = 60 * 60; var b = 1 < 2; var c = 2 * Float.pi; var d = defaultPort + 1; var e = Int8.max >> 1; var f = 0..<10; var g = Float(0)...1; var h = true ? 1 : 2.5 }
struct Conversions { var a = Int8(3); var b = Int8("3"); var c = Int16("3")!; var d = Int32(exactly: 2.5); var e = 3 as UInt8; var f = Int8("") ?? 0; var g = Character("a"); var h = Float(defaultPort) }
struct Collections { var a = [Int](); var b = [String: [Ref?]](); var c = Set<Int>(); var d: Set = [1]; var e = Array(repeating: 0, count: 3); var f = [() -> Void](); var g = [any Shape](); var h = [(Int, Bool)](); var i: Range = 0..<1 }
struct Calls { var a = Suit.hearts; var b = Suit(rawValue: "h"); var c = Options.fast; var d = Even(2); var e = makeID(); var f = Box(value: true); var g = Box<Int16>(value: 1); var h = Box.init(value: Suit.clubs); var i = Optional(1); var j = Self.make(); static func make() -> Float { 0 } }
struct Everyday { let id = UUID(); var flag = Bool.random(); var at = Date.now; var link = URL(string: "a"); var key = UUID().uuidString; var data = Data(); var origin = CGPoint.zero; let lock = NSLock(); var v = SIMD3<Float>(1, 2, 3) }

// MARK: Wrappers

@propertyWrapper struct Clamped<Value: Comparable> {
  var wrappedValue: Value
  let range: ClosedRange<Value>
  init(wrappedValue: Value, _ range: ClosedRange<Value>) { self.wrappedValue = wrappedValue; self.range = range }
}
@propertyWrapper struct Logged<T> { var wrappedValue: T; var dirty = false }
@propertyWrapper final class Shared { var wrappedValue = 0 }
struct Wrapped { @Clamped(0...9) var a = 5; @Clamped(0...9) var b: Int8 = 5; @Logged<Int16> var c = 1; @Shared var d; @Logged @Logged var e = true }

// MARK: Names

struct Outer<T> { struct Inner { var t: T; var u: Bool }; enum Kind { case a, b }; var inner: Inner; var kind: Kind }
extension Outer { struct Added { var all: (T, T) }; var computed: Int { 0 } }
extension Packet.Header { enum Version { case one, two, three } }
extension Packet { struct Header { var version: Version; var packet: Packet } }
extension String { struct Tagged { var text: String; var index: Index; var suit: Suit } }
struct Shadow { struct Int { var x: Swift.Int8 }; var a: Int; var b: Swift.Int; var c = 1; var d: Foundation.Date; var all: [Self] }
struct Bag: Store { typealias Item = Int8; var count: Count; var first: Item }
struct First<C: Collection> { var first: C.Element? }
struct Raw { var suit: Suit.RawValue; var line = #line }
typealias Pair<T> = (T, T)
typealias Boxed = Box
typealias Names = (Outer<Int16>, Outer<Bool>.Inner, Outer<Float>.Added, Pair<Bool>, Boxed<Int32>, First<[Int16]>, First<String>)
struct Nest<T> { var value: T; var deeper: [Nest<[T]>] }
class Generic<T>: Base { var value: T?; var next: Generic<[T]>? }
final class Concrete: Generic<Int16> { var last = false }
typealias NestOfBool = Nest<Bool>

// MARK: Enums

enum Token { case number(Double), word(String), flag(on: Bool = true), end, error }
indirect enum Tree { case leaf, node(Tree, Int, Tree) }
enum List { case empty; indirect case link(Int, List); case one(Bool) }
enum Answer { case known(Bool), unknown, refused }
enum Reading { case value(Int8), low, high }
enum Nothing { case a(Void), b(Never), c }
enum Either<A, B> { case left(A), right(B) }
enum Many<T> { case some([T]), other(Ref), none }
enum Classy<T: AnyObject> { case a(T), b(T) }
enum Flagged<T> where T: Ref { case a(T, Bool), b(T, Bool) }
enum Single<T: AnyObject> { case a(T) }
struct Holder<T: AnyObject> { unowned let t: T; enum State { case a(Holder), b(Holder) } }
struct Loader<T> { enum State { case idle, loaded(T), failed(Bool) }; enum Phase { case a(Bool), b(Bool) } }
enum OfSingles { case a(Single<Ref>), b(Single<Ref>) }
enum Functions { case a(@convention(c) () -> Void), b(@convention(c) (Int) -> Int) }
enum Metatypes { case a(Ref.Type), b(AnyClass) }
enum Padded { case a(Bool, Int32), b(Int8, Int32), c, d }
typealias EitherBools = Either<Bool, Bool>
typealias ManyInts = Many<Int>
typealias ClassyRef = Classy<Ref>
typealias FlaggedRef = Flagged<Ref>
typealias HolderState = Holder<Ref>.State
typealias LoaderState = Loader<Bool>.State
typealias LoaderPhase = Loader<Bool>.Phase
typealias Infallible = Result<Int, Never>

// MARK: Existentials

typealias Implied = any Shape & Solid
typealias Three = any Shape & Codable & Sendable
typealias Bound = Shape & AnyObject
typealias Conforming = any Derived & Shape
typealias Failure = any Error & Sendable
typealias Parameterized = any Store<Int>
typealias Kinds = (any Shape.Type, Any.Type, any (Shape & Delegate).Type, any Error.Type)
struct Existentials { var a: any Derived & Shape; var b: Shape?; var c: Error & Sendable; var d: Sendable; var e: Owned; var f: Bool }
