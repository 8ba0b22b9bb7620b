package refs

import "github.com/swiftarc/swiftarc/object"

// New makes an object of value and returns the first reference to it. It consumes
// the handles inside value. Pass the value and not its address: an object made of
// a pointer owns nothing that it points to.
func New[T any](value T) Strong[T] { return Strong[T]{ref: object.New(value)} }

// Init makes an object that build fills in place, starting from the zero T. Use it
// for values that must not be copied or are huge, and for constructors that can fail
// part of the way: if build returns an error or panics, the handles that it stored
// are released and Deinit does not run.
func Init[T any](build func(*T) error) (Strong[T], error) {
	ref, err := object.Init(build)
	return Strong[T]{ref: ref}, err
}

// NewImmortal is [New] for an object that lasts as long as the process, such as a
// global. Retains and releases do nothing to it, its Deinit never runs, and leak
// checks pass over it.
func NewImmortal[T any](value T) Strong[T] { return Strong[T]{ref: object.NewImmortal(value)} }

// Recycle lets new objects of type T reuse the storage of dead ones, which makes
// allocation faster. Call it once, for a type that a profile shows to be hot. It
// cannot be undone. The storage of a tracked object is never reused.
//
// It weakens the package's safety promises for T, as sync.Pool does:
//
//   - A pointer from Get that is kept past the last release can reach a newer T.
//   - A stale handle still faults when it is used after its object has gone. One
//     that is used while another goroutine makes the last release can change a
//     newer T's count.
func Recycle[T any]() { object.TypeOf[T]().Recycle() }

// This lets the compiler inline the insides of New in a package that imports only this
// one. See object/fast.go.
var _ = func() { New(0) }
