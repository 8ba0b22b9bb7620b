// Prints what Swift's runtime metadata says of a type, as one line of JSON.

@_silgen_name("swift_reflectionMirror_recursiveCount")
private func fieldCount(_: Any.Type) -> Int

@_silgen_name("swift_reflectionMirror_recursiveChildOffset")
private func fieldOffset(_: Any.Type, index: Int) -> Int

@_silgen_name("exit")
func probeExit(_: Int32)

extension UnsafeRawPointer {
  fileprivate init(metadata type: Any.Type) { self = unsafeBitCast(type, to: UnsafeRawPointer.self) }
  fileprivate func pointer(at offset: Int) -> UnsafeRawPointer { load(fromByteOffset: offset, as: UnsafeRawPointer.self) }
  fileprivate func number(at offset: Int) -> Int { Int(load(fromByteOffset: offset, as: Int32.self)) }
  fileprivate func relative(at offset: Int) -> UnsafeRawPointer { self + offset + number(at: offset) }
}

/// Has an enum's value witness store a case in zeroed memory, and lists the bytes that it set.
private func bytes(of type: Any.Type, inCase index: Int) -> String {
  typealias Inject = @convention(c) (UnsafeMutableRawPointer, UInt32, UnsafeRawPointer) -> Void
  let metadata = UnsafeRawPointer(metadata: type), witnesses = metadata.pointer(at: -8), size = witnesses.number(at: 64)
  let value = UnsafeMutableRawBufferPointer.allocate(byteCount: size + 1, alignment: 16)
  defer { value.deallocate() }
  value.initializeMemory(as: UInt8.self, repeating: 0)
  witnesses.load(fromByteOffset: 104, as: Inject.self)(value.baseAddress!, UInt32(index), metadata)
  return "\"" + (0..<size).filter { value[$0] != 0 }.map { "\($0)=\(value[$0])" }.joined(separator: " ") + "\""
}

func probeLayout<T>(_ type: T.Type, _ name: Swift.String) {
  let metadata = UnsafeRawPointer(metadata: type), witnesses = metadata.pointer(at: -8), flags = witnesses.number(at: 80)
  var line = """
    {"name":"\(name)","size":\(MemoryLayout<T>.size),"stride":\(MemoryLayout<T>.stride),"alignment":\(MemoryLayout<T>.alignment),\
    "extra":\(witnesses.number(at: 84)),"pod":\(flags & 0x1_0000 == 0),"inline":\(flags & 0x2_0000 == 0),\
    "nil":[\(bytes(of: T?.self, inCase: 1)),\(bytes(of: T??.self, inCase: 1))]
    """
  let kind = metadata.number(at: 0)
  if kind == 0 {
    line += ",\"instance\":\(metadata.number(at: 24))"
  }
  if kind == 0 || kind == 0x200 || kind == 0x301 { // a class, a struct or a tuple
    line += ",\"offsets\":[" + (0..<fieldCount(type)).map { "\(fieldOffset(type, index: $0))" }.joined(separator: ",") + "]"
  }
  if kind == 0x201 || kind == 0x202, metadata.pointer(at: 8).number(at: 16) != 0 { // an enum or an optional
    let fields = metadata.pointer(at: 8).relative(at: 16)
    let cases = (0..<fields.number(at: 12)).map { i in
      let name = String(cString: fields.relative(at: 24 + 12 * i).assumingMemoryBound(to: CChar.self))
      return "\"\(name)\":\(bytes(of: type, inCase: i))"
    }
    line += ",\"cases\":{" + cases.joined(separator: ",") + "}"
  }
  print(line + "}")
}
