//go:build arcsteps

package step

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// Fine reports whether the build has a point at each atomic step.
const Fine = true

// These have only the methods that the library uses, so that no other can lack its point.
type (
	Int32          struct{ v atomic.Int32 }
	Int64          struct{ v atomic.Int64 }
	Uint32         struct{ v atomic.Uint32 }
	Uint64         struct{ v atomic.Uint64 }
	Pointer[T any] struct{ v atomic.Pointer[T] }
	Mutex          struct{ v sync.Mutex }
)

func (x *Int32) Add(delta int32) int32 { At("add", nil); return x.v.Add(delta) }

func (x *Int64) Load() int64           { At("load", nil); return x.v.Load() }
func (x *Int64) Add(delta int64) int64 { At("add", nil); return x.v.Add(delta) }

func (x *Int64) CompareAndSwap(old, updated int64) bool {
	At("swap", nil)
	return x.v.CompareAndSwap(old, updated)
}

func (x *Uint32) Load() uint32          { At("load", nil); return x.v.Load() }
func (x *Uint32) Or(mask uint32) uint32 { At("or", nil); return x.v.Or(mask) }

func (x *Uint64) Load() uint64   { return Load(x.word()) }
func (x *Uint64) Store(v uint64) { At("store", x.word()); x.v.Store(v) }

func (x *Uint64) CompareAndSwap(old, updated uint64) bool { return Swap(x.word(), old, updated) }

// SAFETY: an atomic.Uint64 is one word, and this is only accessed atomically.
func (x *Uint64) word() *uint64 { return (*uint64)(unsafe.Pointer(&x.v)) }

func (x *Pointer[T]) Load() *T   { At("load", nil); return x.v.Load() }
func (x *Pointer[T]) Store(p *T) { At("store", nil); x.v.Store(p) }

func (x *Pointer[T]) CompareAndSwap(old, updated *T) bool {
	At("swap", nil)
	return x.v.CompareAndSwap(old, updated)
}

func (m *Mutex) Lock()   { Until("lock", m.isFree); m.v.Lock() }
func (m *Mutex) Unlock() { m.v.Unlock() }

func (m *Mutex) isFree() bool {
	free := m.v.TryLock()
	if free {
		m.v.Unlock()
	}
	return free
}

// AwaitChange is the point in a loop that spins for as long as x holds seen.
func AwaitChange(x *Uint64, seen uint64) {
	Until("wait", func() bool { return x.v.Load() != seen })
}
