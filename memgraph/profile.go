package memgraph

import (
	"io"
	"runtime/pprof"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/internal/track/profiles"
)

// Importing this package adds two profiles to runtime/pprof, which net/http/pprof serves
// under /debug/pprof/. They cover tracked objects, and sampled counts are not scaled.
const (
	// ProfileName counts the objects that have their storage, zombies included, by
	// where they were made.
	ProfileName = "swiftarc"

	// RetainProfileName is the profile of [WriteRetainProfile]. Builds with the purego
	// tag have only that function.
	RetainProfileName = "swiftarc-retains"
)

// WriteRetainProfile writes the unreleased retains of tracked objects, by where they were
// made, in pprof's format. It is safe in a running program.
//
// Each sample has the labels "type" and "kind", and the values "retains" and "space". An
// object's space is its own size and the bytes that it has declared elsewhere. That is
// shared evenly among its strong retains, or if it is a zombie among its unowned ones.
func WriteRetainProfile(w io.Writer) error { return profiles.Retains.Write(w, 0) }

func init() {
	objects := pprof.NewProfile(ProfileName)
	if profiles.Objects.Serve(objects) {
		profiles.Retains.Serve(pprof.NewProfile(RetainProfileName))
	} else {
		track.SetProfile(objects)
	}
}
