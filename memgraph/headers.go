package memgraph

import (
	"reflect"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/sidetable"
)

// Stats sums this process's objects by type and state, as [Snapshot.Heap] does. It
// needs no tracking and is safe while other goroutines run, though objects that come
// or go meanwhile may be missed. It walks every header, and copies none.
func Stats() *HeapReport {
	d := &dump{Dump: heapdump.Dump{SideTableSize: sideTableSize}}
	var names tables.Table[heapdump.Type]
	types := map[typeKey]int32{}
	var sum heapSum
	for info := range object.All() {
		key := keyOf(info)
		t, ok := types[key]
		if !ok {
			t = names.Index(key.describe())
			types[key], d.Types = t, names.Values
		}
		o := headerOf(info, t)
		sum.add(d, &o)
	}
	return sum.report()
}

var sideTableSize = int64(heap.HeaderSize + reflect.TypeFor[sidetable.Entry]().Size())

// headerOf returns an object as a dump holds it, given the index of its type.
func headerOf(info object.Info, typeIndex int32) heapdump.Object {
	o := heapdump.Object{
		ID: info.ID, Type: typeIndex, State: info.State, Word: uint64(info.Word),
		// A count that another goroutine is changing can be out of range for a moment.
		Strong: max(info.Strong, 0), Unowned: max(info.Unowned, 0), Weak: max(info.Weak, 0),
		HasSideTable: info.HasSideTable, Immortal: info.Immortal,
	}
	o.OnExecutor = info.State == lifecycle.Deiniting && annex.ExecutorOf(info.ID) != nil
	if info.State < lifecycle.Freed {
		o.Size, o.OffHeap = int64(info.Type.InstanceSize()), int64(annex.Bytes(info.ID))
	}
	return o
}

// A typeKey is what reports take for one type: a Go type and, for an object that
// stands for something of C's, the name of that.
type typeKey struct {
	goType *object.Type
	name   string
}

func keyOf(info object.Info) typeKey { return typeKey{info.Type, annex.Name(info.ID)} }

func (k typeKey) describe() heapdump.Type {
	t := describeType(k.goType)
	if k.name != "" {
		t.Name += "[" + k.name + "]"
	}
	return t
}

// describeType names a type for reports. It is nil for the target of a stale handle
// that was released so long ago that tracking has forgotten it.
func describeType(t *object.Type) heapdump.Type {
	switch {
	case t == nil:
		return heapdump.Type{Name: "(unknown)"}
	case mark.Has[mark.Closure](t.GoType()):
		return heapdump.Type{Name: mark.ClosureName(t.GoType()), Role: heapdump.Closure}
	case mark.Has[mark.Storage](t.GoType()):
		return heapdump.Type{Name: t.String(), Role: heapdump.Storage}
	}
	return heapdump.Type{Name: t.String()}
}
