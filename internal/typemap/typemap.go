// Package typemap keeps one value per Go type, with a lookup cheap enough for
// every allocation. Go has no generic package variables, and sync.Map keyed by
// reflect.Type costs more than making an object does.
package typemap

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Map holds a *V for each type. The zero Map is empty. Entries are never removed.
type Map[V any] struct {
	// front has the first key for each of its slots, two loads nearer than the table.
	front [256]slot[V]
	table atomic.Pointer[[]slot[V]] // open addressing; a power of two long, at most half full
	mu    sync.Mutex                // held to add
	count int
}

type slot[V any] struct {
	key   atomic.Uintptr // stored after value, so a reader that sees the key sees the value
	value *V
}

// A Key stands for a type.
type Key uintptr

// KeyOf returns the key of T.
func KeyOf[T any]() Key {
	var pointer any = (*T)(nil)
	// SAFETY: an interface's first word is the address of its type's descriptor, which
	// is unique and, for a type that the compiler knows, never moves or goes away.
	return *(*Key)(unsafe.Pointer(&pointer))
}

func (k Key) hash() int { return int(uint64(k) * 0x9e3779b97f4a7c15 >> 40) }

// Peek is [Map.Load] for the hottest callers, except that it misses some keys.
func (m *Map[V]) Peek(key Key) *V {
	if s := &m.front[uint8(key.hash())]; Key(s.key.Load()) == key {
		return s.value
	}
	return nil
}

// Load returns the value for key, or nil.
func (m *Map[V]) Load(key Key) *V {
	if table := m.table.Load(); table != nil {
		for slots, i := *table, key.hash(); ; i++ {
			s := &slots[i&(len(slots)-1)]
			switch Key(s.key.Load()) {
			case key:
				return s.value
			case 0:
				return nil
			}
		}
	}
	return nil
}

// LoadOrStore returns the value for key, which is value unless one was there.
func (m *Map[V]) LoadOrStore(key Key, value *V) *V {
	m.mu.Lock()
	defer m.mu.Unlock()
	if old := m.Load(key); old != nil {
		return old
	}
	var slots []slot[V]
	if table := m.table.Load(); table != nil {
		slots = *table
	}
	if m.count++; 2*m.count > len(slots) {
		larger := make([]slot[V], max(64, 2*len(slots)))
		for i := range slots {
			if k := Key(slots[i].key.Load()); k != 0 {
				insert(larger, k, slots[i].value)
			}
		}
		slots = larger
		m.table.Store(&larger)
	}
	insert(slots, key, value)
	if s := &m.front[uint8(key.hash())]; s.key.Load() == 0 {
		s.value = value
		s.key.Store(uintptr(key))
	}
	return value
}

func insert[V any](slots []slot[V], key Key, value *V) {
	for i := key.hash(); ; i++ {
		if s := &slots[i&(len(slots)-1)]; s.key.Load() == 0 {
			s.value = value
			s.key.Store(uintptr(key))
			return
		}
	}
}
