/// An ordinary Swift class. It knows nothing of Go.
final class Thing {
    let onDeinit: @convention(c) () -> Void

    init(onDeinit: @convention(c) () -> Void) { self.onDeinit = onDeinit }

    deinit { onDeinit() }
}

/// Returns a new Thing's address, with one strong reference for the caller to release.
@_cdecl("thing_new")
public func thingNew(onDeinit: @convention(c) () -> Void) -> UnsafeMutableRawPointer {
    Unmanaged.passRetained(Thing(onDeinit: onDeinit)).toOpaque()
}
