//go:build go1.27

// Package go127 has the syntax that Go 1.27 adds.
package go127

import "github.com/swiftarc/swiftarc/refs"

type (
	handle = refs.Strong[int]
	base   struct{ first, second handle }
	outer  struct {
		own handle
		base
	}
)

func promotedKeys() {
	o := outer{own: refs.New(0), second: refs.New(1)} // want `o.base.second is never released`
	o.own.Release()
	o.first.Release()
}

func (b *base) keep[T any](h handle, _ T) { b.first.Set(h) }

func genericMethod(b *base) {
	h := refs.New(0)
	b.keep[string](h, "")
	h.Release() // want `already consumed by keep`
}
