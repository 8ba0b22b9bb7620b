package refs

import (
	"fmt"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// maxDeclared is all that a process can address. It keeps the totals far from overflow.
const maxDeclared = 1 << 48

// DeclareBytes says that an object holds n bytes outside its own value: in C's heap, in
// a mapping or in a big Go slice. The totals, reports and profiles of package memgraph
// count them, and so does the pace of cycles.CollectAutomatically.
//
// Each call replaces the last, and the end of the teardown takes the bytes off. After
// that a call does nothing. It faults if n is negative or more than 2^48, or if no
// object ever had the ID.
func DeclareBytes(id lifecycle.ID, n int) {
	const op = "DeclareBytes"
	if fault := checkID(op, id); fault != nil {
		panic(fault)
	}
	if n < 0 || n > maxDeclared {
		panic(badArgument(op, fmt.Sprintf("the number of bytes is %d: want 0 to 2^48", n)))
	}
	annex.SetBytes(id, n)
}
