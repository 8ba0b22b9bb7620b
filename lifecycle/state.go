package lifecycle

import "slices"

// A State is a stage in an object's life. Later states compare greater.
type State uint8

const (
	Live      State = iota + 1 // strong references exist
	Deiniting                  // Deinit is running, or the fields are being released
	Deinited                   // a zombie: only unowned references hold its storage
	Freed                      // the storage is gone; weak references hold the side table
	Dead                       // nothing is left
)

func (s State) String() string {
	return name("State", s, "Live", "Deiniting", "Deinited", "Freed", "Dead")
}

// A Cause is the reason for a change of state.
type Cause uint8

const (
	LastStrongReleased  Cause = iota + 1
	InitFailed                // the function that was building the object failed
	CycleCollected            // the cycle collector found the object unreachable
	DeinitFinished            // Deinit has returned and the fields are released
	LastUnownedReleased       // counting the one that the object holds on itself until Deinited
	LastWeakReleased          // counting the one that the object holds on itself until Freed
)

func (c Cause) String() string {
	return name("Cause", c, "last strong reference released", "init failed", "cycle collected",
		"deinit finished", "last unowned reference released", "last weak reference released")
}

// A Transition is one row of the table that describes the runtime.
type Transition struct {
	From  State
	Cause Cause
	// To is the next state of an object that has no side table, or zero if the
	// row cannot apply to one.
	To State
	// ToWithSideTable is the next state of an object that has one.
	ToWithSideTable State
}

var transitions = []Transition{
	{Live, LastStrongReleased, Deiniting, Deiniting},
	{Live, InitFailed, Deiniting, Deiniting},
	{Live, CycleCollected, Deiniting, Deiniting},
	{Deiniting, DeinitFinished, Deinited, Deinited},
	{Deinited, LastUnownedReleased, Dead, Freed},
	{Freed, LastWeakReleased, 0, Dead},
}

// Transitions returns a copy of the table.
func Transitions() []Transition { return slices.Clone(transitions) }

// Next returns the state that cause leads to, or false if the table has no such row.
func Next(from State, cause Cause, hasSideTable bool) (State, bool) {
	// Each cause has one row, and the rows are in the order of the causes.
	row := int(cause) - 1
	if uint(row) >= uint(len(transitions)) || transitions[row].From != from {
		return 0, false
	}
	to := transitions[row].To
	if hasSideTable {
		to = transitions[row].ToWithSideTable
	}
	return to, to != 0
}
