// Package heap hands out cells of Go memory that are named by pointer-free words.
//
// # Terms
//
//   - A cell is a 16-byte [Header] with a payload right behind it.
//   - A chunk is one typed Go allocation of cells: at most 256 bytes, or a single cell.
//   - A [Class] makes the chunks for one payload type.
//   - The directory lists every chunk. It is made of pages of entries, and a page
//     belongs to one class for good.
//   - A [Handle] names a cell by directory entry, generation and offset in the chunk.
//
// # A cell's life
//
//  1. [Class.Alloc] takes the next cell of the processor's open chunk. When that is
//     used up, it makes a chunk and lists it under a vacant entry.
//  2. The caller fills the cell, then publishes it by storing the handle in Header.ID.
//     From then on a handle is valid exactly when it equals that word, tags aside.
//  3. The caller tags the cell [Gone], and calls [Class.Free] or [Class.Recycle]. The
//     second counts a run of frees in one chunk on the processor, which keeps that
//     chunk listed until it frees a cell of another or opens a new one.
//  4. When all its cells are free, the chunk leaves the directory. Its entry points at
//     the dead chunk, whose headers equal no handle, and moves to the next generation.
//  5. Go's collector takes the chunk once no Go pointer leads into it.
//
// # Why a stale handle is harmless
//
// An entry only ever lists chunks of one class, so a stale handle's offset still
// lands on a header, never inside a payload or outside the chunk. That header holds
// a later generation, so the comparison fails. An entry whose generations have run
// out is never used again. And a Go pointer into a freed cell keeps the old chunk to
// itself, because cells are not reused, except through [Class.Recycle].
package heap
