package lifecycle

import "fmt"

// An EventKind says what happened to an object.
type EventKind uint8

const (
	Created EventKind = iota + 1
	Retained
	Released
	SideTableMade
	StateChanged
)

func (k EventKind) String() string {
	return name("EventKind", k, "created", "retained", "released", "side table made", "state changed")
}

// An Event is one thing that happened to one object.
type Event struct {
	Kind  EventKind
	ID    ID
	Type  string
	Ref   RefKind // for Retained and Released: which count changed
	Cause Cause   // for StateChanged: why

	// The object just after the event, with counts as Swift reports them. They are
	// read after the change, so they may include another goroutine's later ones.
	State                 State
	Strong, Unowned, Weak int
	HasSideTable          bool
}

// String returns a line such as "main.Conn #400000000000 weak retained (1/1/2)".
// The counts are strong, unowned and weak.
func (e Event) String() string {
	what := e.Kind.String()
	switch e.Kind {
	case Retained, Released:
		what = e.Ref.String() + " " + what
	case StateChanged:
		what = "became " + e.State.String()
	}
	return fmt.Sprintf("%s %s %s (%d/%d/%d)", e.Type, e.ID, what, e.Strong, e.Unowned, e.Weak)
}
