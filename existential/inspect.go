package existential

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/swiftarc/swiftarc/object"
)

// Info is a container's description of itself.
type Info struct {
	// Words is the container's memory: the buffer and the type word, or for a Class
	// the reference, and then one word for each protocol. An inline value is shown in
	// the buffer even while it is kept in a cell (see the package's documentation).
	Words []uint64
	// Type is the value's, with its value witnesses. It is nil for an empty container.
	Type    *object.Type
	Storage Storage
	// Reason says why the value has that storage.
	Reason string
	// Object is the box or the class instance. Its ID is 0 if there is neither.
	Object object.Info
	// Edges are the references inside an inline or boxed value, which its value
	// witnesses retain and release.
	Edges []object.Edge
	// Tables has a witness table for each protocol.
	Tables []WitnessTable
}

// A WitnessTable is how one type meets one protocol.
type WitnessTable struct {
	Protocol  *object.Type
	Witnesses []Witness // in the table's order
}

// A Witness is the method that meets one requirement of a protocol.
type Witness struct {
	Requirement string // such as "Scale(float64)"
	Method      string // such as "main.Circle.Area", or "(*main.Circle).Scale" for a pointer receiver
}

// Inspect describes a container. It changes no count and never faults.
func Inspect[E Existential](e E) Info {
	words, protocols := e.parts()
	info := Info{Words: words}
	var value unsafe.Pointer
	if info.isClassBound(len(protocols)) {
		info.Object = object.Inspect((*object.Strong)(unsafe.Pointer(&words[0])).ID()) // SAFETY: as Class is laid out
		if info.Type = info.Object.Type; info.Type != nil {
			info.Storage = Reference
		}
	} else if a := e.opened(); !a.IsZero() {
		info.Type, info.Storage, value = a.Type(), a.typ.metadata().storage, unsafe.Pointer(&words[0])
		if info.Storage != Inline {
			info.Object = object.Inspect(a.ID())
		}
	}

	switch info.Storage {
	case Inline:
		info.Reason = fmt.Sprintf("its %d bytes fit the buffer's %d, and hold no weak reference or Go pointer", info.Type.Size(), bufferSize)
		info.Edges = slices.Collect(info.Type.Trace(value)) // SAFETY: the words start with the value
	case Boxed:
		info.Reason = strings.Join(reasonsToBox(info.Type), ", and ")
		info.Edges = slices.Collect(object.Edges(info.Object.ID))
	case Reference:
		info.Reason = "it is a class instance, so the container holds a reference to it"
	default:
		return info
	}
	for _, protocol := range protocols {
		info.Tables = append(info.Tables, witnessTable(protocol, info.Type))
	}
	return info
}

func (i Info) isClassBound(protocols int) bool { return len(i.Words)-protocols == 1 }

func witnessTable(protocol, t *object.Type) WitnessTable {
	table := WitnessTable{Protocol: protocol}
	for method := range protocol.GoType().Methods() {
		receiver := "(*" + t.String() + ")"
		if _, byValue := t.GoType().MethodByName(method.Name); byValue || t.GoType().Implements(protocol.GoType()) {
			receiver = t.String()
		}
		table.Witnesses = append(table.Witnesses, Witness{
			Requirement: method.Name + strings.TrimPrefix(method.Type.String(), "func"),
			Method:      receiver + "." + method.Name,
		})
	}
	return table
}

// String draws the container, a word to a line, and then explains its storage and
// its witnesses.
func (i Info) String() string {
	var b strings.Builder
	for n, word := range i.Words {
		fmt.Fprintf(&b, "+%-2d  %016x  %s\n", 8*n, word, i.meaning(n))
	}
	if i.Type == nil {
		return b.String() + "empty"
	}
	fmt.Fprintf(&b, "%s: %s", i.Storage, i.Reason)
	if i.Storage != Reference {
		fmt.Fprintf(&b, "\nvalue witnesses of %s: size %d, ", i.Type, i.Type.Size())
		if i.Type.IsTrivial() {
			b.WriteString("copied bit for bit, nothing to destroy")
		} else {
			b.WriteString("copy retains and destroy releases its references")
		}
		for _, e := range i.Edges {
			fmt.Fprintf(&b, "\n  %s", strings.TrimSpace(fmt.Sprintf("%s %s %s", e.Path, e.Kind, object.Inspect(e.Target))))
		}
	}
	for _, table := range i.Tables {
		fmt.Fprintf(&b, "\nprotocol witnesses for %s:", table.Protocol)
		for _, w := range table.Witnesses {
			fmt.Fprintf(&b, "\n  %s -> %s", w.Requirement, w.Method)
		}
	}
	return b.String()
}

// meaning says what word n is.
func (i Info) meaning(n int) string {
	firstTable := len(i.Words) - len(i.Tables)
	switch {
	case i.Type == nil:
		return "unused"
	case n >= firstTable:
		return "witness table for " + i.Tables[n-firstTable].Protocol.String()
	case n == bufferSize/8:
		return "type " + i.Type.String()
	case i.Storage == Inline && 8*n < i.Type.Size():
		return "value"
	case i.Storage != Inline && n == 0:
		return "reference to " + i.Object.String()
	case i.Storage != Inline && n == 1:
		return "check word for the reference"
	}
	return "unused"
}

// summary is the String method of a container of some kind.
func (a Any) summary(kind string) string {
	switch m := a.typ.metadata(); {
	case m == nil:
		return kind + "(empty)"
	case m.storage == Inline:
		return fmt.Sprintf("%s(%s, inline)", kind, m.value)
	case m.storage == Boxed:
		return fmt.Sprintf("%s(%s, in box %s)", kind, m.value, a.ID())
	}
	return fmt.Sprintf("%s(%s)", kind, object.Inspect(a.ID()))
}

// wordsOf returns a copy of the memory of a container that has no cell.
func wordsOf[C Existential](c C) []uint64 {
	return slices.Clone(unsafe.Slice((*uint64)(unsafe.Pointer(&c)), unsafe.Sizeof(c)/8)) // SAFETY: a container is whole words
}

func (a Any) parts() ([]uint64, []*object.Type) { return wordsOf(*a.bare()), nil }

func (c Container[P]) parts() ([]uint64, []*object.Type) {
	c.value = *c.value.bare()
	return wordsOf(c), []*object.Type{object.TypeOf[P]()}
}

func (c Container2[P, Q]) parts() ([]uint64, []*object.Type) {
	c.value = *c.value.bare()
	return wordsOf(c), []*object.Type{object.TypeOf[P](), object.TypeOf[Q]()}
}

func (c Class[P]) parts() ([]uint64, []*object.Type) {
	return wordsOf(c), []*object.Type{object.TypeOf[P]()}
}
