package lifecycle

import "fmt"

// An EventKind says what happened to an object.
type EventKind uint8

const (
	Created  EventKind = iota + 1
	Retained           // by a retain, or by a load if the event's From is set
	Released
	SideTableMade
	StateChanged
	// LoadFailed is a load that found the object past Live. It changes nothing, and
	// object.ObserveAll reports it where object.Observe does not.
	LoadFailed
)

func (k EventKind) String() string {
	return name("EventKind", k, "created", "retained", "released", "side table made", "state changed", "load failed")
}

// An Event is one thing that happened to one object.
type Event struct {
	Kind  EventKind
	ID    ID
	Type  string
	Ref   RefKind // for Retained and Released: which count changed
	Cause Cause   // for StateChanged: why

	// The object just after the event, as object.Inspect reports it. The counts are
	// Swift's, with their extra 1s: see [Event.Held]. They are read after the change,
	// so they may include another goroutine's later ones.
	State                 State
	Strong, Unowned, Weak int
	HasSideTable          bool
	Immortal              bool

	// From is the kind of reference that a load went through, whether it succeeded
	// (Retained) or not (LoadFailed). Strong stands for an atomic slot. It is 0 for
	// a plain retain.
	From RefKind
	// Goroutine is the number, as in tracebacks, of the goroutine that caused the event.
	Goroutine uint64
}

// Held is how many references of each kind an object really has.
type Held struct {
	Strong  int `json:"strong"`
	Unowned int `json:"unowned"`
	Weak    int `json:"weak"`
}

// Held returns the references that are left after the event. Swift's counts have extra
// 1s, so that its strong count reads 1 both before and after the last release; here
// that is 1 and then 0. Only an immortal object's weak references are counted.
func (e Event) Held() Held {
	own := func(count int, hasOwn bool) int {
		if hasOwn {
			count--
		}
		return max(count, 0)
	}
	held := Held{own(e.Strong, e.State > Live), own(e.Unowned, e.State < Deinited), own(e.Weak, e.State < Freed)}
	if e.Immortal {
		held.Strong, held.Unowned = 0, 0
	}
	return held
}

// Of returns the number of references of one kind.
func (h Held) Of(kind RefKind) int {
	switch kind {
	case Strong:
		return h.Strong
	case Unowned:
		return h.Unowned
	case Weak:
		return h.Weak
	}
	return 0
}

// String returns a line such as "main.Conn #400000000000 weak retained (1/1/2), 1 held".
// The counts in brackets are Swift's: strong, unowned and weak. The last number is how
// many references there really are of the kind that changed.
func (e Event) String() string {
	what, held := e.Kind.String(), ""
	through := e.From.String()
	if e.From == Strong {
		through = "atomic"
	}
	switch {
	case e.Kind == LoadFailed:
		what = through + " " + what
	case e.Kind == Retained && e.From != 0:
		what = "strong retained by " + through + " load"
	case e.Kind == Retained || e.Kind == Released:
		what = e.Ref.String() + " " + what
	case e.Kind == StateChanged:
		what = "became " + e.State.String()
	}
	if (e.Kind == Retained || e.Kind == Released) && (!e.Immortal || e.Ref == Weak) {
		held = fmt.Sprintf(", %d held", e.Held().Of(e.Ref))
	}
	return fmt.Sprintf("%s %s %s (%d/%d/%d)%s", e.Type, e.ID, what, e.Strong, e.Unowned, e.Weak, held)
}
