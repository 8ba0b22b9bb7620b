// Package arctest finds leaks and zombies in tests.
//
//	func TestScreen(t *testing.T) {
//		arctest.Check(t)
//		...
//	}
//
// [Check] fails a test that leaves anything behind. The failure groups like leaks,
// draws each cycle as a path of fields, and names only the retains that were never
// released. [CheckMain] does the same for a package.
//
// # Assertions
//
// As in testify's package assert, each reports through t.Errorf and returns whether
// it held. They take IDs, because Release empties a handle: keep id := h.ID().
//
//	State, Zombie   an object's state
//	Counts          its three counts
//	Same, NotSame   identity
//	Faults          a function panics with one kind of fault
//	InOrder, Never  the events that Record collected
//	Leaks           a function leaves a known cycle, zombie or other leak
//
// When one fails for a tracked object, it prints the object's history.
//
// # Races
//
// [Explore] runs a test in one order of its goroutines after another, and prints the
// first order that fails, so a race fails every time. A [Goroutine] pins one order by hand.
//
// # Whose object it is
//
// Check labels its goroutine for pprof, and subtests, cleanups and new goroutines
// inherit the label. A test answers for the objects made under its label, and reads
// the fields of no others, so parallel tests neither blame nor race with each other.
//
// Some goroutines have no test's label: those of time.AfterFunc and of C, those that
// began before Check, and any that has called pprof.Do. With the build tag purego, no
// goroutine has one. What they make belongs to the running test if no other is
// running. Otherwise Check only logs it, as it does for what a finished test's
// goroutine makes, and CheckMain fails the package if it stays.
//
// A worker that serves several tests keeps the label of the one that started it.
// Start it before the tests, or have each job call Check with its own test's t.
package arctest
