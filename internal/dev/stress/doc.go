// Package stress tests the runtime as a whole, and has no API.
//
// FuzzOperations runs programs of random operations, misuse included, on the runtime
// and on a reference model, and compares the two after each. TestSoak keeps goroutines
// at work on shared objects while the scheduler and Go's collector are disturbed.
// TestMemoryReturnsAfterAPeak checks that the heap shrinks again.
//
// All three are short by default. docs/verification.md has the commands for long runs.
package stress
