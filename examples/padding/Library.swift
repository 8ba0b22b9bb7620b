// A library for main.swift, built with -enable-library-evolution.

@frozen public struct Frozen4 {
    public var numbers = (0, 0, 0, 0)
    public init() {}
}

public struct NonFrozen3 {
    public var numbers = (0, 0, 0)
    public init() {}
}

public struct NonFrozen4 {
    public var numbers = (0, 0, 0, 0)
    public init() {}
}
