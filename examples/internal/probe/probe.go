// Package probe has the instruments of the memory lessons. probe.swift has those of
// their Swift twins.
package probe

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Divider ends the lines that a lesson shares with its twin.
const Divider = "\n--- Only in Go ---\n"

// OnlyInGo prints the [Divider].
func OnlyInGo() { fmt.Print(Divider) }

// Allocations counts the objects, boxes and buffers that work makes.
func Allocations(work func()) int {
	var made atomic.Int64
	stop := object.Observe(func(e lifecycle.Event) {
		if e.Kind == lifecycle.Created {
			made.Add(1)
		}
	})
	defer stop()
	work()
	return int(made.Load())
}

// Place says which kind of memory p points into: "stack", "static memory" or "heap".
//
// Go moves a stack when it grows, and moves nothing else, so Place grows the stack
// and sees whether p changed. Each call doubles it, which suits only a small program.
func Place[T any](p *T) string {
	var local byte
	before, stack := address(p), address(&local)
	for depth := 1; address(&local) == stack; depth *= 2 {
		descend(depth)
	}
	if address(p) != before {
		return "stack"
	}
	if global := address(&anchor); max(before, global)-min(before, global) < imageSize {
		return "static memory"
	}
	return "heap"
}

// Every global of a lesson lies within imageSize of anchor, and Go's heap lies far away.
var anchor byte

const imageSize = 16 << 20

//go:noinline
func address[T any](p *T) uintptr {
	return uintptr(unsafe.Pointer(p)) // SAFETY: the number is only compared
}

func descend(depth int) {
	if depth > 0 {
		descend(depth - 1)
	}
}
