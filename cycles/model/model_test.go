//go:build !race

// The race detector has nothing to see in a verifier that is written in C.

package model

import (
	"testing"

	"github.com/swiftarc/swiftarc/internal/dev/spintest"
)

func TestCollector(t *testing.T) {
	const (
		short  = "objects=2 mutators=1 moves=1 collections=1"
		longer = "objects=2 mutators=1 moves=2 collections=1"
		slots  = "objects=2 mutators=2 moves=2 collections=0"
	)
	model := spintest.Build(t, "cycles.pml")
	quick := []string{short + " unlisted=1", longer, slots}
	large := []string{
		"objects=3 mutators=1 moves=1 collections=1",
		"objects=2 mutators=1 moves=4 collections=1 unlisted=1",
		"objects=2 mutators=2 moves=2 collections=1",
		"objects=2 mutators=1 moves=1 collections=2",
		"objects=3 mutators=1 moves=2 collections=1",
	}
	for _, size := range spintest.Sizes(quick, large) {
		t.Run(size, func(t *testing.T) { model.Holds(t, size) })
	}

	const condemnsHeld, loadsCondemned = "held[n]==0", "live& ~(doomed)"
	for _, planted := range []struct{ bug, size, broken string }{
		{"SwapDoesNotTouch", short, condemnsHeld},
		{"LoadDoesNotTouch", longer, condemnsHeld},
		{"LoadDoesNotLockSlot", slots, loadsCondemned},
		{"LoadDoesNotAskFirst", longer, "retries<=mutators"},
		{"LoadAsksOnlyFirst", short, loadsCondemned},
		{"LoadIgnoresRefusal", short, loadsCondemned},
		{"LoadDoesNotReadState", short, loadsCondemned},
		{"LoadReadsStateFirst", short, loadsCondemned},
		{"RefusedLoadUndoes", short, "count[owner]>0"},
		{"CollectorGivesUpWaiting", short, "count[n]==0"},
		{"WatchEndsEarly", short, loadsCondemned},
		{"WatchStartsLate", short, condemnsHeld},
		{"CountsBeforeEdges", short, condemnsHeld},
		{"TouchSparesOneNode", short, "group>>slot[n]"},
		{"SealsOverPending", short, loadsCondemned},
		{"CondemnKeepsSurplus", short, "count[n]==0"},
		{"DeinitsOneByOne", short, "(group&live)==0"},
		{"KeepsCutEdges", short, "count[got]>0"},
	} {
		t.Run(planted.bug, func(t *testing.T) { model.Finds(t, planted.size, planted.bug, planted.broken) })
	}
}
