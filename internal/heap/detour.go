package heap

import (
	"sync"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Detour is a set of reasons why the objects of a class cannot take the plain paths
// of birth and death. The paths test the whole set with one load.
type Detour uint32

const (
	Unfit       Detour = 1 << iota // the type is refused
	HasSelf                        // each new object must be told its own ID
	Observed                       // an observer listens to every object
	Sampled                        // package track samples the objects of every class
	TypeTracked                    // package track wants the objects of this class
	Annexed                        // an object of this class has been in package annex

	// AtBirth is the reasons that concern a new object.
	AtBirth = Unfit | HasSelf | Observed | Sampled | TypeTracked
)

var detours struct {
	sync.Mutex
	classes []*Class
	ofAll   Detour
}

func (c *Class) enlist() {
	detours.Lock()
	defer detours.Unlock()
	detours.classes = append(detours.classes, c)
	c.SetDetour(detours.ofAll, true)
}

// Detours returns the reasons that hold for the class.
func (c *Class) Detours() Detour { return Detour(c.detours.Load()) }

// SetDetour adds reasons to the class or takes them away.
func (c *Class) SetDetour(reasons Detour, on bool) {
	if on {
		c.detours.Or(uint32(reasons))
	} else {
		c.detours.And(^uint32(reasons))
	}
}

// SetDetourOfAll is [Class.SetDetour] for every class, those made later included.
func SetDetourOfAll(reasons Detour, on bool) {
	detours.Lock()
	defer detours.Unlock()
	if detours.ofAll &^= reasons; on {
		detours.ofAll |= reasons
	}
	for _, c := range detours.classes {
		c.SetDetour(reasons, on)
	}
}

// Annex sets [Annexed] for good. When it returns, each death of the class either will
// see that, or has closed its header for all to see.
func (c *Class) Annex() {
	c.annexed.Do(func() {
		c.SetDetour(Annexed, true)
		Settle()
	})
}

// Settle orders every goroutine's earlier calls of [Publish] before the caller's later reads.
//
// A birth and a death each publish the header and then read the detours. Whoever sets
// a detour and then reads headers must settle in between, or each side could miss the
// other's write. That puts the whole cost of the ordering on the rare side.
func Settle() {
	if storesAreOrdered {
		proc.Barrier()
	}
}
