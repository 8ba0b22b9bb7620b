// Reads a type's layout from its runtime metadata and prints it as JSON.

private func metadata(_ type: Any.Type) -> UnsafeRawPointer {
  unsafeBitCast(type, to: UnsafeRawPointer.self)
}

@_silgen_name("swift_reflectionMirror_recursiveCount")
private func fieldCount(_: Any.Type) -> Int

@_silgen_name("swift_reflectionMirror_recursiveChildOffset")
private func fieldOffset(_: Any.Type, index: Int) -> Int

/// Initializes a global of any type, even one with no values, by doing nothing.
@_silgen_name("probe_do_nothing")
func uninitialized<T>() -> T

func probe<T>(_ type: T.Type, hasFields: Bool, isClass: Bool, global: UnsafeRawPointer) {
  // The value witness table is one word before the metadata. It has eight
  // functions, then size, stride, flags and the count of extra inhabitants.
  let witnesses = metadata(type).load(fromByteOffset: -8, as: UnsafeRawPointer.self)
  let flags = witnesses.load(fromByteOffset: 80, as: UInt32.self)
  var facts: [String: Any] = [
    "size": MemoryLayout<T>.size,
    "stride": MemoryLayout<T>.stride,
    "alignment": MemoryLayout<T>.alignment,
    "pod": flags & 0x1_0000 == 0,
    "inline_in_any": flags & 0x2_0000 == 0,
    "bitwise_takable": flags & 0x10_0000 == 0,
    "extra_inhabitants": witnesses.load(fromByteOffset: 84, as: UInt32.self),
  ]
  if hasFields {
    facts["offsets"] = (0..<fieldCount(type)).map { fieldOffset(type, index: $0) }
  }
  if isClass {
    facts["instance_size"] = metadata(type).load(fromByteOffset: 24, as: UInt32.self)
    facts["instance_alignment"] = metadata(type).load(fromByteOffset: 28, as: UInt16.self) + 1
  }
  var image = ImageInfo()
  // An empty global has no storage, and its address means nothing.
  facts["global_on_heap"] = MemoryLayout<T>.size > 0 && findImage(global, &image) == 0
  print("{" + facts.map { "\"\($0.key)\":\($0.value)" }.joined(separator: ",") + "}")
}

private struct ImageInfo { var words = (0, 0, 0, 0) }

/// Returns 0 for an address that lies in no executable or shared library.
@_silgen_name("dladdr")
private func findImage(_: UnsafeRawPointer, _: UnsafeMutablePointer<ImageInfo>) -> Int32
