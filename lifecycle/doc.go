// Package lifecycle names the states that an object passes through, the events
// on the way, and the faults that misuse raises. It holds no objects itself.
//
//	      last strong          Deinit and fields        last unowned        last weak
//	      released             finished                 released            released
//	LIVE ------------> DEINITING ------------> DEINITED ------------> FREED ---------> DEAD
//	                                              |                                     ^
//	                                              +-- last unowned, no side table ------+
//
// No arrow points back. What each kind of reference can do depends on the state:
//
//	state      strong             unowned load   weak load   storage   side table
//	Live       everything         succeeds       succeeds    held      if ever needed
//	Deiniting  only until the end faults         empty       held      if ever needed
//	Deinited   faults             faults         empty       held      if ever needed
//	Freed      faults             none exist     empty       gone      held
//	Dead       faults             none exist     none exist  gone      gone
//
// A Deinited object is a zombie: it can never be used again, yet unowned
// references keep all of its storage.
//
// The arrows are the rows of one table, [Transitions]. The table describes the runtime
// and does not drive it: package object has a function for each arrow, and a test there
// rebuilds the table from what objects do. An object goes straight from Deiniting to
// Dead when no reference or observer exists that could see the states between.
package lifecycle
