// Package rules has a case for each report, next to the correct code that resembles it.
package rules

import (
	"errors"

	"github.com/swiftarc/swiftarc/refs"
)

type node struct {
	refs.Self[node]
	value    int
	data     [8]byte
	next     refs.Strong[node]
	parent   refs.Weak[node]
	children []refs.Strong[node]
	byName   map[string]refs.Strong[node]
	onTap    refs.Action
}

type (
	handle = refs.Strong[node]
	pair   struct{ a, b handle }
)

var errFailed = errors.New("failed")

func fresh() handle { return refs.New(node{}) }

func open(fail bool) (handle, error) {
	if fail {
		return handle{}, errFailed
	}
	return fresh(), nil
}

func look(h handle) int { return h.Get().value }

func consume(h handle) { h.Release() }

func step() error { return nil }

var flip func() bool
