// Declarations in the style of apps, servers, games and textbooks. apps.jsonl has Swift's answers.
import Foundation

// MARK: - A shop

struct Money: Hashable, Codable, CustomStringConvertible {
    enum Currency: String, Codable { case usd = "USD", eur = "EUR", jpy = "JPY" }
    var amount: Decimal
    var currency: Currency = .usd
    var description: String { "\(amount) \(currency.rawValue)" }
    static func + (lhs: Money, rhs: Money) -> Money {
        precondition(lhs.currency == rhs.currency)
        return Money(amount: lhs.amount + rhs.amount, currency: lhs.currency)
    }
}

struct Product: Identifiable, Codable {
    let id: UUID
    var name: String
    var price: Money
    var tags: Set<String> = []
    var imageURL: URL?
    var isAvailable = true
    var rating: Float?

    private enum CodingKeys: String, CodingKey {
        case id, name, price, tags, rating
        case imageURL = "image_url"
        case isAvailable = "is_available"
    }
}

struct Order {
    struct Line { let product: Product.ID; var quantity = 1 }
    enum Status: Equatable {
        case draft
        case paid(at: Date)
        case shipped(tracking: String, eta: DateInterval?)
        case cancelled(reason: String?)
    }
    private(set) var lines = [Line]()
    var status = Status.draft
    let createdAt = Date()
    var discount = 0.0
}

enum CheckoutError: LocalizedError {
    case emptyCart
    case outOfStock(Product, requested: Int)
    case payment(underlying: Error)
    var errorDescription: String? {
        switch self {
        case .emptyCart: "Your cart is empty."
        case let .outOfStock(product, n): "Only \(n) of \(product.name) left."
        case .payment(let error): error.localizedDescription
        }
    }
}

// MARK: - Networking

enum HTTPMethod: String { case get = "GET", post = "POST", put = "PUT", delete = "DELETE" }

struct Endpoint<Response: Decodable> {
    var path: String
    var method: HTTPMethod = .get
    var query: [URLQueryItem] = []
    var body: Data?
    var timeout: TimeInterval = 30
}
typealias ProductsEndpoint = Endpoint<[Product]>

protocol Transport: Sendable {
    func send(_ path: String) async throws -> (Data, Int)
}

final class APIClient {
    static let shared = APIClient(base: URL(string: "https://example.com")!, transport: nil)
    private let base: URL
    private let transport: (any Transport)?
    private let decoder: JSONDecoder = {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        return decoder
    }()
    private lazy var formatter = ISO8601DateFormatter()
    private let queue = DispatchQueue(label: "api", qos: .utility)
    private var tasks: [UUID: Task<Void, Never>] = [:]
    var retries = 3

    init(base: URL, transport: (any Transport)?) {
        self.base = base
        self.transport = transport
    }
    deinit { tasks.values.forEach { $0.cancel() } }
}

enum Loadable<Value> {
    case idle, loading(progress: Double), loaded(Value), failed(any Error)
}

@MainActor
final class ProductListModel {
    typealias Handler = (_ products: [Product]) -> Void
    private(set) var state: Loadable<[Product]> = .idle {
        willSet { print("changing") }
    }
    var searchText = ""
    var selection: IndexPath?
    var onChange: Handler?
    private var refresh: Task<Void, Error>?
    private unowned let client: APIClient
    init(client: APIClient) { self.client = client }
}

actor ImageCache {
    private enum Entry { case inProgress(Task<Data, Error>), ready(Data) }
    private var entries: [URL: Entry] = [:]
    private var hits = 0, misses = 0
    private let limit = 50 * 1024 * 1024
}

enum JSON {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSON])
    case object([String: JSON])
}

// MARK: - A game

struct Vector2 { var x = 0.0, y = 0.0; static let zero = Vector2() }
struct Color { var r, g, b: UInt8; var a: UInt8 = 0xFF; static let white = Color(r: 255, g: 255, b: 255) }
struct Vertex { var position: SIMD3<Float>; var uv: SIMD2<Float>; var color = Color.white }
struct Layers: OptionSet {
    let rawValue: UInt16
    static let player = Layers(rawValue: 1 << 0)
    static let all: Layers = [.player]
}

protocol Component: AnyObject { var entity: Entity? { get set }; func update(dt: Double) }

class Entity {
    private static var nextID = 0
    let id: Int = { Entity.nextID += 1; return Entity.nextID }()
    var position = Vector2.zero
    var layers = Layers.all
    var components: [Component] = []
    weak var parent: Entity?
    var isHidden = false
    required init() {}
}

class Creature: Entity {
    var health: UInt8 = 100
    var speed = Float(1.5)
    var damage = 1...6
}

final class Player: Creature {
    enum Input { case move(dx: Int8, dy: Int8), use(slot: UInt8), jump, pause }
    var lastInput: Input?
    var name = "Player \(Int.random(in: 1...99))"
    var inventory = [String?](repeating: nil, count: 8)
    var rng = SystemRandomNumberGenerator()
    override var isHidden: Bool { get { false } set {} }
}

struct Card: Hashable {
    enum Rank: Int, CaseIterable { case two = 2, three, four, five, six, seven, eight, nine, ten, jack, queen, king, ace }
    enum Suit: Character { case spades = "♠", hearts = "♡", diamonds = "♢", clubs = "♣" }
    let rank: Rank, suit: Suit
}

struct Board {
    enum Piece { case pawn(moved: Bool), knight, bishop, rook(moved: Bool), queen, king(moved: Bool) }
    typealias Square = (file: UInt8, rank: UInt8)
    var cells = Array(repeating: Array<Piece?>(repeating: nil, count: 8), count: 8)
    var enPassant: Square?
    var captured: Piece?
    var whiteToMove = true
}

// MARK: - A compiler

struct SourceLocation: Comparable {
    var line = 1
    var column = 1
    static func < (a: Self, b: Self) -> Bool { (a.line, a.column) < (b.line, b.column) }
}

struct Token {
    enum Kind { case identifier(Substring), integer(Int), `operator`(Character), `if`, `else`, eof }
    let kind: Kind
    let range: Range<String.Index>
}

struct Lexer: IteratorProtocol, Sequence {
    let input: String
    var index: String.Index
    var location = SourceLocation()
    var peeked: Token? = nil
    mutating func next() -> Token? {
        while index < input.endIndex, input[index].isWhitespace { input.formIndex(after: &index) }
        guard index < input.endIndex else { return nil }
        defer { peeked = nil }
        return peeked
    }
}

indirect enum Expression {
    case literal(Double)
    case variable(name: String)
    case binary(Expression, op: (Double, Double) -> Double, Expression)
}

enum Value { case int(Int32), flag(Bool), object(AnyObject), `nil` }
struct Parser<Output> { let run: (inout Substring) throws -> Output }

// MARK: - Data structures

public struct Stack<Element> {
    fileprivate var storage: [Element] = []
    @discardableResult @inline(__always)
    public mutating func pop() -> Element? { storage.popLast() }
}
extension Stack: Equatable where Element: Equatable {}

public final class LinkedList<T> {
    public final class Node {
        var value: T
        var next: Node?
        weak var previous: Node?
        init(_ value: T) { self.value = value }
    }
    private var head: Node?, tail: Node?
    public private(set) var count = 0
}

struct RingBuffer<T> {
    private var slots: ContiguousArray<T?>
    private var (read, write): (Int32, Int32)
    private var isFull: Bool
}

enum RedBlackTree<Element: Comparable> {
    enum Color { case red, black }
    case empty
    indirect case node(Color, RedBlackTree, Element, RedBlackTree)
}

struct Weak<T: AnyObject> { weak var value: T? }
struct Tagged<Tag, RawValue> { var rawValue: RawValue }
struct Matrix { let rows: Int, columns: Int; var grid: [Double] }

struct Structures {
    var undo = Stack<Order>()
    var recent = LinkedList<Int>()
    var tree = RedBlackTree<String>.empty
    var owner = Weak<Entity>()
    var user: Tagged<Player, Int32>
    var events: RingBuffer<Player.Input>
    var number: Parser<Int>
}
typealias ByteNode = LinkedList<UInt8>.Node

// MARK: - Settings

@propertyWrapper
struct Stored<T> {
    let key: String
    let defaultValue: T
    var store = UserDefaults.standard
    var wrappedValue: T {
        get { store.object(forKey: key) as? T ?? defaultValue }
        nonmutating set { store.set(newValue, forKey: key) }
    }
}

struct Settings {
    @Stored(key: "sound", defaultValue: true) var sound: Bool
    @Stored(key: "name", defaultValue: nil) var name: String?
    var locale = Locale.current
    var window = CGSize(width: 800, height: 600)
    var delay: Duration = .seconds(1)
    var userInfo: [AnyHashable: Any] = [:]
    var extra: Any?
}

struct Stopwatch {
    private var start = DispatchTime.now()
    private var laps = [TimeInterval]()
    var label = #function
    var best = Double.infinity
}

struct Session {
    let token = UUID().uuidString.lowercased()
    var expires = Date().addingTimeInterval(60 * 60)
    var formatter = {
        let f = DateFormatter()
        f.dateStyle = .short
        return f
    }()
}
