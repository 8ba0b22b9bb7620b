// Package layout works out where Swift puts every byte of a type: size, stride,
// alignment, field offsets, enum tags, and whether a value fits inside an
// existential container. It is arithmetic only, and needs no Swift compiler.
// The rules are those of Swift 6.0 on x86-64 Linux.
//
// Describe a type, then ask for its [Layout]:
//
//	packet := layout.NewStruct("Packet").
//		Field("urgent", layout.Bool).
//		Field("id", layout.Int)
//	l, err := layout.Of(packet)
//
// [Layout.Diagram] draws the result, [Layout.Reordered] finds the field order
// that wastes the least, [InstanceOf] lays out the object behind a class
// reference, and [CompareGo] sets a Go struct beside its Swift twin.
//
// # Terms
//
// The size of a type ends at its last used byte. The stride is the size rounded
// up to the alignment, and at least 1: the distance between array elements. The
// bytes between the two are tail padding. Unlike C and Go, Swift lets the next
// field start there.
//
// An extra inhabitant is a bit pattern that is no valid value, such as 2 in a
// Bool. An enum with one payload spends them on its other cases. A spare bit is
// a bit that no valid value uses, such as the low three of a reference. An enum
// with several payloads keeps its tag in the bits that are spare in all of them.
//
// A type is fixed when its clients know its layout at compile time. A type
// marked NonFrozen is not, and neither is one that stores it in place.
//
// # Concurrency
//
// The methods of [Struct], [Class] and [Enum] change their receiver, which is
// what lets a type mention itself. A finished description may be shared by any
// number of goroutines.
package layout
