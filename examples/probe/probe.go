// Package probe has the instruments of the course's lessons. It can be imported, so that
// a lesson still compiles in a module of your own. probe.swift has the instruments of the
// Swift twins.
package probe

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"github.com/swiftarc/swiftarc/internal/osmem"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// OnlyInGo prints the heading that ends the lines which a lesson shares with its twin.
func OnlyInGo() { fmt.Print("\n--- Only in Go ---\n") }

// Resident says how much memory the process holds, as "72 MB". Off Linux it says "unknown".
func Resident() string {
	bytes, err := osmem.Resident()
	if err != nil {
		return "unknown"
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}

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
