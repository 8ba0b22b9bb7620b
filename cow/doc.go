// Package cow has Swift's copy-on-write values: [Box], [Array] and [ArraySlice],
// [Dictionary], [Set], and [String] and [Substring].
//
//	a := cow.NewArray(1, 2, 3)
//	defer a.Release()
//	b := a.Copy() // one retain; no element is copied
//	defer b.Release()
//	b.Append(4) // b is shared, so it moves to a buffer of its own; a is unchanged
//
// Each value holds a counted buffer, and changes it in place only while it is the
// sole owner. Zero values are empty, ready to use, and allocate nothing.
//
// # Ownership
//
// The values are owned as handles are (see package refs): Copy makes another, Take
// moves one, and Release ends one. Go's assignment makes no copy, only a second name
// for the same value. An object releases the values in its fields, and a collection
// releases the handles and values in its elements.
//
// A name means the same in every type:
//
//	Get, View, All, Values  borrow, to read
//	Mutable, MutableView    unshare, then borrow, to write
//	Update                  unshares, then lends to a function, to write
//	Load                    returns a copy, which the caller owns
//	Remove, RemoveLast      return the element, which the caller owns
//	Store, Append, Insert   consume the element, even if they fault
//	AppendSlice, Replace    copy the elements that they are given
//
// What is borrowed is good until its collection is next changed or released. What
// is borrowed to write also ends when the collection is copied, sliced or iterated
// over: a later write would show in the copy. Update checks that, and Mutable cannot.
// For elements that hold no handles, Get and Load are the same.
//
// # Callbacks and Deinit
//
// A loop holds a copy of its collection, so it may change or release the original,
// and sees the elements as they were when it began. A collection is in its new state
// before it releases the elements that it gave up, so their Deinit methods may use
// it. A panic in a callback or a Deinit leaks nothing.
//
// # Printing and JSON
//
// Each value prints and marshals as the Go slice, map or string with its contents.
// Unmarshalling replaces the contents, and the caller owns the result.
//
// # Faults
//
// Misuse panics with a [*lifecycle.Fault]: ErrOutOfRange for a bad index or a
// removal from nothing, ErrNotCopyable for an element type that [refs.Copy] refuses,
// ErrSharedWrite for a callback that changes the value that it was called from,
// ErrBadArgument for a nil function, a negative size or a NaN key, ErrOverflow for a
// buffer of more than 64 TiB or 3×2³⁰ keys, and ErrStale for a value that was released
// under another name. A smaller buffer that does not fit in memory ends the program, as
// a Go slice does.
//
// # Goroutines
//
// Goroutines may read or Copy one variable at once, and each may change its own
// copy. A variable that is being changed needs a lock, as a Go slice does.
package cow
