package memgraph

import (
	"fmt"

	"github.com/swiftarc/swiftarc/internal/heap"
	"github.com/swiftarc/swiftarc/internal/seam"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// Tracking says how many new objects are tracked: Tracking(n) is one in n.
//
// A tracked object records where it was made, where each reference to it was made,
// and its latest events. Its faults say where it was made and released, and
// releasing one reference twice faults at the second release. Its storage is not
// recycled. [TrackType] and [Track] choose objects by type and one by one.
//
// The environment variable SWIFTARC_TRACK sets it when the program starts, to off,
// sampled, full or a number. It also takes names of types, with commas between, as in
// "sampled,main.Conn". That works whether or not this package is imported.
type Tracking int

const (
	TrackOff     Tracking = 0
	TrackFull    Tracking = 1
	TrackSampled Tracking = track.DefaultSampling // one in 1,000
)

// SetTracking sets the tracking of the objects made from now on, and returns the
// setting that it replaces:
//
//	defer memgraph.SetTracking(memgraph.SetTracking(memgraph.TrackFull))
//
// While a check of package arctest runs, tracking is full whatever the setting. It
// faults if mode is negative.
func SetTracking(mode Tracking) (previous Tracking) {
	if mode < 0 {
		panic(lifecycle.NewFault(lifecycle.Fault{Kind: lifecycle.ErrBadArgument, Op: "SetTracking",
			Detail: fmt.Sprintf("the rate is %d: want 0 for off, or N to track 1 object in N", mode)}))
	}
	return Tracking(track.SetRate(int(mode)))
}

// CurrentTracking returns the tracking that an object made now would get.
func CurrentTracking() Tracking { return Tracking(track.RateInEffect()) }

// String returns "off", "full", "sampled" or the number, as SWIFTARC_TRACK takes them.
func (t Tracking) String() string { return track.FormatRate(int(t)) }

// MarshalText returns [Tracking.String].
func (t Tracking) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads the rates that SWIFTARC_TRACK takes, for flag.TextVar and configuration files.
func (t *Tracking) UnmarshalText(text []byte) error {
	n, err := track.ParseRate(string(text))
	if err == nil {
		*t = Tracking(n)
	}
	return err
}

// Track tracks one Live object from now on, until it is Dead or [Untrack] is called.
// The references that it has already are good as before. Nothing is known of where they
// were made, so [Holders] counts them apart.
//
// It is safe while other goroutines use the object, and does nothing if that is tracked
// already. It fails with [ErrNoObject], with [lifecycle.ErrNotLive], or for an immortal
// object with [lifecycle.ErrBadArgument].
func Track(id lifecycle.ID) error {
	if object.Inspect(id).Type == nil {
		return neverMade(id)
	}
	return seam.Object.Track(heap.Handle(id))
}

// Untrack ends the tracking of an object, however that began, and forgets what was
// recorded. The object returns to the fast paths, and so does each reference made from
// now on. While a check of package arctest runs, it leaves alone the objects that have
// been tracked from birth, since the check needs them.
func Untrack(id lifecycle.ID) {
	if record := track.Find(id); record != nil && (record.MadeAt == nil || !track.IsHeldFull()) {
		seam.Object.Untrack(heap.Handle(id))
	}
}

// TrackType tracks every object of type T that is made from now on, whatever
// [SetTracking] says. Objects of other types cost no more than before.
func TrackType[T any]() { track.PickType(object.TypeOf[T]().GoType(), true) }

// UntrackType undoes [TrackType], and [TrackTypeNamed] of T's name. The objects that
// are tracked already stay so.
func UntrackType[T any]() { track.PickType(object.TypeOf[T]().GoType(), false) }

// TrackTypeNamed is [TrackType] for each type that has a name, as reports or
// [object.Type.String] spell it: "main.Conn", or "store.Page[int]". The program need not
// have used the type yet, so no name is an error. If seen is false it has not, or the name
// is misspelt. All that C makes has one type, so any of its names tracks all of that.
func TrackTypeNamed(name string) (seen bool) { return track.PickName(name, true) }

// UntrackTypeNamed is [UntrackType] for each type that has a name.
func UntrackTypeNamed(name string) { track.PickName(name, false) }

// TrackedTypes returns the names of the types whose new objects are all tracked, in order.
func TrackedTypes() []string { return track.Picked() }
