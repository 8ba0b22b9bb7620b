// Package memgraph finds out why objects are still in memory.
//
// A [Snapshot] is a heap at one moment: its objects with their states and
// counts, the references between them, and the history of those that were
// tracked. It holds no payload data. [Capture] takes one of this process. It can
// be saved with [Snapshot.WriteFile] and opened elsewhere, by [ReadFile] or by the
// memgraph command.
//
// Tracking adds call sites and histories to snapshots and faults. [SetTracking] turns
// it on for new objects, [TrackType] for those of one type, and [Track] for one object.
//
// # In a running program
//
// These are safe while other goroutines use the objects. Package httpdebug serves them.
//
//	Stats, StatsVar      objects and bytes by type and state
//	Holders              the lines that hold one object
//	OldestRetains        the lines that have held any tracked object longest
//	WriteRetainProfile   unreleased retains, for pprof
//	Capture(Live())      a snapshot that says what it could not see
//
// # Questions
//
//	Leaks      which objects can never be released, and which died but hold memory
//	Leftovers  why each of some objects, expected to be gone, is still here
//	Why        what keeps one object in memory
//	History    what happened to one tracked object
//	Heap       objects and bytes by type and state
//	Objects    every object's header
//	Footprint  where the process's memory is
//	Regions    the process's mappings
//	Diff       what changed since an earlier snapshot
//	Subgraph   the graph around some objects, for drawing
//
// Each answer is plain data whose String method prints a report. A question
// takes time and memory in proportion to the snapshot, whatever the graph's
// shape, and changes nothing, so goroutines may share a snapshot.
//
// # Terms
//
// A reference is held from outside when an object's count includes it and no
// field explains it: it is in a Go variable, a channel or C, or it was lost.
//
// A root is an object that is held strongly from outside, is immortal, or is
// being torn down. A live object that no root reaches by strong fields can
// never be released. Every such object is in a cycle or hangs off one, and a
// root cycle is one that no other object holds.
//
// A zombie has been deinited, and unowned references keep its storage. A
// leftover side table belongs to a freed object, and weak references keep it.
package memgraph
