//go:build cgo

// Hooks is the Go part of the lesson on start-up hooks. Nothing calls either of its
// two hooks, and run.sh shows which one the linker keeps.
package main

import "C"

// HookCapitalized is exported to Go, which means nothing to the linker.
func HookCapitalized() {}

//export HookExported
func HookExported() {}

func main() {}
