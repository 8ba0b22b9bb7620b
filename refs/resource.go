package refs

import (
	"io"

	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/object"
)

// A Resource is an object that stands for something that existed before it, such
// as an open file or a C pointer, and releases that when it goes.
type Resource[V any] struct {
	// Value is the resource. Any handles inside it are the release function's to release.
	Value   V `arc:"-"`
	release func(V) error
}

// Deinit calls the release function. It is for the runtime to call.
func (r *Resource[V]) Deinit() error {
	release := r.release
	if r.release = nil; release == nil {
		return nil
	}
	return release(r.Value)
}

// Adopt puts value under a strong reference. release is called once, by the last
// release, and [Strong.Close] returns its error.
func Adopt[V any](value V, release func(V) error) Strong[Resource[V]] {
	if release == nil {
		panic(nilFunction("Adopt"))
	}
	return New(Resource[V]{value, release})
}

// An isolatedResource is a subclass, so that other resources pay nothing for executors.
type isolatedResource[V any] struct {
	Resource[V]
	_        mark.Disguised
	executor Executor
}

func (r *isolatedResource[V]) DeinitExecutor() Executor { return r.executor }

// AdoptOn is [Adopt] for a value that must be released on an [Executor].
func AdoptOn[V any](executor Executor, value V, release func(V) error) Strong[Resource[V]] {
	if release == nil {
		panic(nilFunction("AdoptOn"))
	}
	if executor == nil {
		panic(badArgument("AdoptOn", "the executor is nil"))
	}
	return Strong[Resource[V]]{ref: object.New(isolatedResource[V]{Resource: Resource[V]{value, release}, executor: executor})}
}

// AdoptCloser is [Adopt] for a value that is released by closing it.
func AdoptCloser[C io.Closer](closer C) Strong[Resource[C]] {
	if io.Closer(closer) == nil {
		panic(badArgument("AdoptCloser", "the closer is nil"))
	}
	return Adopt(closer, C.Close)
}
