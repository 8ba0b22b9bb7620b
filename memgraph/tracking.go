package memgraph

import (
	"fmt"
	"runtime/pprof"
	"strconv"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// Tracking says how many new objects are tracked: Tracking(n) is one in n.
//
// A tracked object records where it was made, where each reference to it was made,
// and its latest events. Its faults say where it was made and released, and
// releasing one reference twice faults at the second release. An object is tracked
// for all of its life or not at all. While tracking is on, no storage is recycled.
//
// The environment variable SWIFTARC_TRACK sets it when the program starts, to off,
// sampled, full or a number. That works whether or not this package is imported.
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
func (t Tracking) String() string {
	switch t {
	case TrackOff:
		return "off"
	case TrackFull:
		return "full"
	case TrackSampled:
		return "sampled"
	}
	return strconv.Itoa(int(t))
}

// MarshalText returns [Tracking.String].
func (t Tracking) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads what SWIFTARC_TRACK takes, for flag.TextVar and configuration files.
func (t *Tracking) UnmarshalText(text []byte) error {
	n, err := track.ParseRate(string(text))
	if err == nil {
		*t = Tracking(n)
	}
	return err
}

// ProfileName is the name in runtime/pprof, and under /debug/pprof/, of the profile
// that importing this package adds. It counts the tracked objects that have their
// storage, zombies included, by where they were made. Sampled counts are not scaled.
const ProfileName = "swiftarc"

func init() { track.SetProfile(pprof.NewProfile(ProfileName)) }
