// What every generated type may mention.
public final class Ref {}
public protocol P1 {}
public protocol P2 {}
public protocol P3 {}

// The body of `uninitialized` in probe.swift, which must be in another module.
@_silgen_name("probe_do_nothing")
public func doNothing() {}
