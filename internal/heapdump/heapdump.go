// Package heapdump is a heap at one moment as raw tables, the [Builder] that
// fills them, and the file that holds them. Package memgraph asks the questions.
package heapdump

import (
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
	SideTableSize int64    // bytes in one side table

	Types  []Type
	Fields []string // paths within an object, such as "child", "bufs[2]" or "byName[…]"
	Stacks []Stack  // the first is empty, so index 0 means unknown

	Objects []Object // in order of ID
	Edges   []Edge   // in order of From
	Tokens  []Tokens // in order of Object, then Kind
	Tracks  []Track  // in order of Object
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
}

// A Retain is a reference that was made and has not been released.
type Retain struct {
	Stack int32 // index in Stacks
	Edge  int32 // index in Edges of the field that holds it, or NoEdge
	Kind  lifecycle.RefKind
	Token bool // it is an integer token held by C
}

// NoEdge is the Edge of a [Retain] that was found in no object's field.
const NoEdge = -1

// An Event is one step in an object's life, with the header as it left it.
type Event struct {
	Strong, Unowned, Weak int   // as in Object
	Stack                 int32 // index in Stacks
	Kind                  lifecycle.EventKind
	Ref                   lifecycle.RefKind // the kind retained or released, otherwise 0
	Cause                 lifecycle.Cause   // of a change of state, otherwise 0
	State                 lifecycle.State
	HasSideTable          bool
}

// A Stack is a call stack, innermost first. It starts at the user's call.
type Stack []Frame

// A Frame is one call in a [Stack].
type Frame struct {
	Function string
	File     string
	Line     int
}
