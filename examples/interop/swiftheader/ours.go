//go:build cgo && swift

package main

import (
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

type Thing struct{ refs.Self[Thing] }

func (t *Thing) Deinit() { lookAtOurs("in deinit", t.SelfID()) }

func lookAtOurs(step string, id lifecycle.ID) {
	info := object.Inspect(id)
	reading{header: info.Word, table: info.SideTableWord, weak: info.Weak}.show(step)
}

func ourSteps() {
	first := refs.New(Thing{})
	id := first.ID()
	lookAtOurs("new", id)

	second := first.Retain()
	lookAtOurs("retain", id)

	unowned := first.Unowned()
	lookAtOurs("unowned reference", id)

	weak := first.Weak()
	lookAtOurs("weak reference", id)

	second.Release()
	lookAtOurs("release", id)

	first.Release()
	lookAtOurs("zombie", id)

	unowned.Release()
	lookAtOurs("release unowned", id)

	weak.Release()
}
