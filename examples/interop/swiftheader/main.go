//go:build cgo && swift

// Swiftheader owns a real Swift object from Go and reads its counts from memory. It
// takes one of this library's objects through the same steps, and one decoder reads both.
//
//	examples/interop/swiftheader/run.sh
package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/object"
)

// A reading is the raw counts of an object of either runtime.
type reading struct {
	header object.Word // 0 once the object is freed
	table  object.Word // 0 while there is no side table
	weak   int         // the side table's weak count
}

const columns = "  %-17v  %-10v  %-19v  %6v  %7v  %4v  %v\n"

func (r reading) show(step string) {
	where, word, weak := "header", r.header, "-"
	if r.header == 0 || r.header.HasSideTable() {
		where, word, weak = "side table", r.table, fmt.Sprint(r.weak)
	}
	fmt.Printf(columns, step, where, word, word.Strong(), word.Unowned(), weak, word.IsDeiniting())
}

func heading(title string) {
	fmt.Println(title)
	fmt.Printf(columns, "step", "counts in", "word", "strong", "unowned", "weak", "deiniting")
}

func main() {
	heading("a Swift object")
	swiftSteps()
	fmt.Println()
	heading("a swiftarc object")
	ourSteps()
}
