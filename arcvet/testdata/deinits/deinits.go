// Package deinits has types that the runtime accepts and types that it refuses. A test
// also runs each function, to see that the runtime agrees with the analyzer.
package deinits

import "github.com/swiftarc/swiftarc/refs"

type (
	base     struct{ n int }
	other    struct{ n int }
	fallible struct{}
	withArg  struct{}
	withBool struct{}
	swiftly  struct{}
	relaying struct{}

	heir      struct{ base }
	overrider struct{ base }
	helped    struct{ base }
	hider     struct{ base }
	byPointer struct{ *base }
	ambiguous struct {
		base
		other
	}
	both struct {
		base
		other
	}
	named  struct{ part base }
	nested struct{ parts map[int][]struct{ part base } }
	tagged struct {
		part base `arc:"-"`
	}
	pointed struct{ part *base }
	counted struct{ part refs.Strong[base] }
)

func (*base) Deinit()           {}
func (other) Deinit()           {}
func (*fallible) Deinit() error { return nil }
func (*withArg) Deinit(int)     {}
func (*withBool) Deinit() bool  { return true }
func (*swiftly) deinit()        {}
func (*relaying) deinit()       {}
func (r *relaying) Deinit()     { r.deinit() }

func (o *overrider) Deinit() { defer o.base.Deinit() }
func (h *helped) Deinit()    { h.finish() }
func (h *helped) finish()    { h.base.Deinit() }
func (*hider) Deinit()       {} // want `this Deinit hides the Deinit of the embedded base, and never calls it`
func (b *both) Deinit()      { b.other.Deinit(); b.base.Deinit() }

func release[T any](h refs.Strong[T]) { h.Release() }

// Accepted makes objects that the runtime accepts.
var Accepted = []func(){
	func() { release(refs.New(fallible{})) },
	func() { release(refs.New(heir{})) },
	func() { release(refs.New(overrider{})) },
	func() { release(refs.New(helped{})) },
	func() { release(refs.New(both{})) },
	func() { release(refs.New(tagged{})) },
	func() { release(refs.New(pointed{})) },
	func() { release(refs.New(counted{})) },
	func() { release(refs.New([0]base{})) },
	func() { release(refs.New(relaying{})) },
	func() { release(refs.New(&pointed{})) },
	func() { release(refs.New(swiftly{})) },  // want `will not call its method deinit; name that Deinit`
	func() { release(refs.New(&counted{})) }, // want `New makes an object of the pointer, which will not release the handles in the counted`
}

// Refused makes objects that the runtime refuses.
var Refused = []func(){
	func() { release(refs.New(withArg{})) },   // want `New will refuse withArg: the signature must be`
	func() { release(refs.New(withBool{})) },  // want `the signature must be`
	func() { release(refs.New(&base{})) },     // want `belongs to the value that it points to`
	func() { release(refs.New(byPointer{})) }, // want `embedded \*base would run for each object`
	func() { release(refs.New(ambiguous{})) }, // want `embedded base and other would not all run`
	func() { release(refs.New(named{})) },     // want `the Deinit of part \(a base\) would not run`
	func() { release(refs.New(nested{})) },    // want `the Deinit of parts\[…\]\[…\].part \(a base\)`
	func() { release(refs.New([]base{})) },    // want `the Deinit of \[…\] \(a base\)`
	func() { refs.NewImmortal(named{}) },      // want `NewImmortal will refuse named`
}
