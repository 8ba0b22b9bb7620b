// Package heapdump is a heap at one moment as raw tables, the [Builder] that
// fills them, and the file that holds them. Package memgraph asks the questions.
package heapdump

import (
	"cmp"
	"time"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A Dump is a heap at one moment, as tables that refer to each other by index.
// The order and the indexes described here hold for any Dump from [Read] or a
// [Builder].
type Dump struct {
	Taken         time.Time
	Process       Process
	Regions       []Region // in order of address
	HeadersOnly   bool     // fields were not read, so Edges is empty
	Live          bool     // fields were read while they may have been changing, and not all of them
	SideTableSize int64    // bytes in one side table

	Types  []Type
	Fields []string // paths within an object, such as "child", "bufs[2]" or "byName[…]"
	Frames []Frame
	Stacks [][]int32 // of indexes in Frames. The first is empty, so index 0 means unknown

	Objects     []Object // in order of ID
	Edges       []Edge   // in order of From
	Tokens      []Tokens // in order of Object, then Kind
	Tracks      []Track  // in order of Object
	Unread      []Unread
	Uncollected []Uncollected
}

// An Unread is a field that may hold references, and that a capture could not read.
type Unread struct {
	Type    int32  // index in Types
	Field   string // such as "byName[…]"
	Objects int    // in how many it was not empty
	Reaches []Reach
}

// A Reach is a sort of reference that an unread field could hold.
type Reach struct {
	Type int32 // of its target: an index in Types, or AnyType
	Kind lifecycle.RefKind
}

// AnyType is the Type of a [Reach] whose handle is untyped.
const AnyType = -1

// Compare orders reaches by type, then kind.
func (r Reach) Compare(s Reach) int {
	return cmp.Or(cmp.Compare(r.Type, s.Type), cmp.Compare(r.Kind, s.Kind))
}

// Uncollected says why the cycle collector has not freed some leaked cycles.
type Uncollected struct {
	Reason  string
	Objects []int32 // indexes in Objects, of one member of each cycle
}

// A Type describes the objects of one Go type.
type Type struct {
	Name string
	Role Role
}

// A Role says how a path of fields reads through an object.
type Role uint8

const (
	// Plain objects are named in a path: "Parent.child -> Child".
	Plain Role = iota
	// Closure objects have their captures as edges: "Child.onTap -> captured Parent".
	Closure
	// Storage objects, such as cow buffers and existential boxes, read as part
	// of their holder: the edges "pages" and "[2]" give "Book.pages[2] -> Page".
	Storage
)

// An Object is one object's header. A Freed object is only a side table. A
// Dead one is only the target of a stale handle, and is counted nowhere.
type Object struct {
	ID      lifecycle.ID
	Word    uint64 // the raw count word
	Size    int64  // bytes of storage, header included; ignored once Freed
	OffHeap int64  // bytes held outside Go's heap

	// The counts as Swift reports them: Strong never reads 0, Unowned has an
	// extra 1 until Deinited, and Weak has an extra 1 until Freed.
	Strong, Unowned, Weak int

	Type         int32 // index in Types
	State        lifecycle.State
	HasSideTable bool
	Immortal     bool
	Moved        bool // it changed while it was captured
	OnExecutor   bool // its teardown has been handed to an executor
}

// An Edge is a reference stored in a field of a Live or Deiniting object.
type Edge struct {
	From, To int32 // indexes in Objects
	Field    int32 // index in Fields
	Kind     lifecycle.RefKind
}

// Tokens counts the references of one kind that C holds to one object.
type Tokens struct {
	Object int32 // index in Objects
	Kind   lifecycle.RefKind
	Count  int
}

// A Track is what tracking recorded about one object.
type Track struct {
	Object    int32    // index in Objects
	Allocated int32    // index in Stacks
	Retains   []Retain // those not yet released
	Events    []Event  // oldest first
	Dropped   int      // events that the bounded history no longer holds
	Late      bool     // tracking began after the object was made, and knows no earlier reference
}

// A Retain is a reference that was made and has not been released.
type Retain struct {
	Age   time.Duration // when the snapshot was taken, or 0 for unknown
	Stack int32         // index in Stacks
	Edge  int32         // index in Edges of the field that holds it, or NoEdge
	Kind  lifecycle.RefKind
	Token bool // it is an integer token held by C
}

// NoEdge is the Edge of a [Retain] that was found in no object's field.
const NoEdge = -1

// An Event is one step in an object's life, with the header as it left it.
type Event struct {
	Strong, Unowned, Weak int    // as in Object
	Goroutine             uint64 // 0 for unknown
	Stack                 int32  // index in Stacks
	Kind                  lifecycle.EventKind
	Ref                   lifecycle.RefKind // the kind retained or released, otherwise 0
	From                  lifecycle.RefKind // for a load: the kind of reference that it went through
	Cause                 lifecycle.Cause   // of a change of state, otherwise 0
	State                 lifecycle.State
	HasSideTable          bool
}

// A Stack is a call stack, as a [Builder] takes it: innermost first, from the user's call.
type Stack []Frame

// A Frame is one call in a [Stack].
type Frame struct {
	Function string
	File     string
	Line     int
}
