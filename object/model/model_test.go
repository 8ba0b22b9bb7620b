//go:build !race

// The race detector has nothing to see in a verifier that is written in C.

package model

import (
	"testing"

	"github.com/swiftarc/swiftarc/internal/dev/spintest"
)

func TestCounts(t *testing.T) {
	model := spintest.Build(t, "counts.pml")
	quick := []string{
		"goroutines=2 moves=2",
		"goroutines=3 moves=1",
		"goroutines=2 moves=1 misuses=1",
	}
	large := []string{
		"goroutines=2 moves=4",
		"goroutines=3 moves=2",
		"goroutines=4 moves=1",
		"goroutines=2 moves=1 misuses=2",
		"goroutines=3 moves=1 misuses=1",
		"goroutines=3 staleRetains=2",
	}
	for _, size := range spintest.Sizes(quick, large) {
		t.Run(size, func(t *testing.T) { model.Holds(t, size) })
	}

	const correct, longer, misusing = "goroutines=2 moves=1", "goroutines=2 moves=2", "goroutines=2 misuses=1"
	const fault = "misused|| !(err)"
	for _, planted := range []struct{ bug, size, broken string }{
		{"ReleaseSkipsClaim", misusing, "(deinits==1)"},
		{"TableReleaseSkipsClaim", misusing, "(deinits==1)"},
		{"SoleOwnerStoresClaim", misusing, "(deinits==1)"},
		{"ClaimLeavesNoCount", "goroutines=1", fault},
		{"UndoComesLast", correct, "storagesFreed==0"},
		{"LoadChecksThenAdds", correct, fault},
		{"MigrateStores", correct, "(deinits==1)&&(storagesFreed==1)"},
		{"MigrateForgetsDeiniting", longer, "!(inDeinit)"},
		{"MigrateMissesDeinited", longer, fault},
		{"RetagIgnoresClosed", correct, fault},
		{"RetainNeverMigrates", "goroutines=1 moves=3", "<(2+goroutines)"},
		{"DropsOwnBeforeClosing", correct, fault},
		{"OrphanIsListedLate", correct, fault},
		{"LowerTakesOwn", misusing, "Freed==1"},
		{"UnownedFreesTheFreed", misusing, "storagesFreed==1"},
	} {
		t.Run(planted.bug, func(t *testing.T) { model.Finds(t, planted.size, planted.bug, planted.broken) })
	}
}
