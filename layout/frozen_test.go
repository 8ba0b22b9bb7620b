package layout_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/swiftarc/swiftarc/internal/dev/swifttest"
	"github.com/swiftarc/swiftarc/layout"
)

// A client built once sees a non-frozen struct grow when its library is
// replaced, and goes on believing the frozen one's old size.
func TestOnlyFixedLayoutsAreCompiledIntoClients(t *testing.T) {
	library := func(fields string) string {
		return swifttest.Source(t, "library.swift",
			fmt.Sprintf("@frozen public struct Frozen { %s }\npublic struct Open { %[1]s }", fields))
	}
	predict := func(fields layout.Type) (frozen, open layout.Layout) {
		return mustOf(t, holding(fields)), mustOf(t, holding(fields).NonFrozen())
	}
	oldFrozen, oldOpen := predict(layout.Bool)
	_, newOpen := predict(layout.Tuple(layout.Bool, layout.String))
	assert.True(t, oldFrozen.Fixed)
	assert.False(t, oldOpen.Fixed)

	dir := t.TempDir()
	flags := buildLibrary(t, dir, library("var x: Bool"))
	client := swifttest.Build(t, append(flags, "-O", swifttest.Source(t, "main.swift",
		"import Library\nprint(MemoryLayout<Frozen>.size, MemoryLayout<Open>.size)"))...)
	assert.Equal(t, fmt.Sprintln(oldFrozen.Size, oldOpen.Size), swifttest.Run(t, client))

	buildLibrary(t, dir, library("var x: (Bool, String)"))
	assert.Equal(t, fmt.Sprintln(oldFrozen.Size, newOpen.Size), swifttest.Run(t, client))
}
