package lifecycle

import (
	"fmt"
	"strconv"
	"strings"
)

// An ID is an object's identity. Every reference to one object has the same ID,
// and no other object of the process ever has it. The zero ID names no object.
// Holding an ID keeps nothing alive.
type ID uint64

// String returns "#" and the ID in hexadecimal.
func (id ID) String() string { return "#" + strconv.FormatUint(uint64(id), 16) }

// ParseID reads what [ID.String] prints. The "#" may be left out.
func ParseID(s string) (ID, error) {
	n, err := strconv.ParseUint(strings.TrimPrefix(s, "#"), 16, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not an object ID: want up to 16 hexadecimal digits, such as #400000000020", s)
	}
	return ID(n), nil
}

// A RefKind is a kind of reference.
type RefKind uint8

const (
	Strong        RefKind = iota + 1 // keeps the object Live
	Weak                             // keeps only the side table, and reads as empty past Live
	Unowned                          // keeps the storage, and faults past Live
	UnownedUnsafe                    // keeps nothing, and touches no count
)

func (k RefKind) String() string {
	return name("RefKind", k, "strong", "weak", "unowned", "unowned(unsafe)")
}

// name spells a value of an enumeration that starts at 1.
func name[E ~uint8](enum string, value E, names ...string) string {
	if value == 0 || int(value) > len(names) {
		return fmt.Sprintf("%s(%d)", enum, uint8(value))
	}
	return names[value-1]
}
