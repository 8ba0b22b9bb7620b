// Package buffer has counted bytes outside Go's heap: anonymous memory, or a mapped
// file. A [Buffer] is an ordinary object, so it is held by the handles of package
// refs, and fits in an Atomic, a Cache or a Queue. Its last release gives back its
// memory and its file at once.
//
//	file, err := buffer.Open("index.seg")
//	if err != nil {
//		return err
//	}
//	defer file.Release()
//	header, err := file.Get().View(0, 64) // keeps the whole mapping
//
// # Borrowed bytes
//
// The slice from [Buffer.Bytes] is good until the handle that it came from is
// released. To keep some of the bytes for longer, take a [Buffer.View]. Nothing can
// check a bare slice: after the last release it points at unmapped memory, or at
// whatever was put there next. [SetGuard] makes such a use fail every time.
//
// Go's collector, GOMEMLIMIT and the race detector do not see these bytes, so store
// no Go pointer in them. The statistics and snapshots of package memgraph count them.
//
// # Systems
//
// Linux, macOS and Windows map memory. Elsewhere a buffer is pinned Go memory of at
// most 1 GiB, a file is read into it, and [ReadWrite] files and guard mode are
// [errors.ErrUnsupported].
package buffer
