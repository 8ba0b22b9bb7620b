//go:build cgo && (linux || darwin)

package main

import (
	"bytes"
	"sync"
	"sync/atomic"
)

// This file stands for the part of a program that has not been moved over. It knows
// nothing of package refs, whose adapters connect the two.

// A block is a pooled buffer with a count of its own.
type block struct {
	bytes.Buffer
	count atomic.Int32
}

var blocks = sync.Pool{New: func() any { return new(block) }}

// newBlock returns an empty block, with a count of 1.
func newBlock() *block {
	b := blocks.Get().(*block)
	b.count.Store(1)
	return b
}

func (b *block) Retain() { b.count.Add(1) }

func (b *block) Release() {
	if b.count.Add(-1) == 0 {
		b.Reset()
		blocks.Put(b)
	}
}

type shared interface {
	Retain()
	Release()
}

// inBackground does some work on a new goroutine, and keeps its subject until that is done.
func inBackground(subject shared, work func()) {
	subject.Retain() //arcvet:ignore the goroutine releases this count
	go func() {
		defer subject.Release()
		work()
	}()
}
