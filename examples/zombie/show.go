package main

import (
	"fmt"

	"github.com/swiftarc/swiftarc/examples/probe"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

const columns = "%-26v  %-9v  %6v  %7v  %4v  %-19v  %-19v  %8v\n"

func showHeading() {
	fmt.Printf(columns, "action", "state", "strong", "unowned", "weak", "header word", "side table word", "resident")
}

// show prints a row for the object as it is now. Inspecting it changes no count.
func show(action string, id lifecycle.ID) {
	if id == 0 {
		fmt.Printf(columns, action, "-", "-", "-", "-", "-", "-", probe.Resident())
		return
	}
	info := object.Inspect(id)
	fmt.Printf(columns, action, info.State, info.Strong, info.Unowned, info.Weak,
		word(info.Word), word(info.SideTableWord), probe.Resident())
}

func word(w object.Word) string {
	if w == 0 {
		return "-"
	}
	return w.String()
}
