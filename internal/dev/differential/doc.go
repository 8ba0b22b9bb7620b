// Package differential holds the tests that compare this runtime with real Swift.
//
// Seeded random programs of reference operations run on both. Each side writes a
// transcript, and the two must be equal. Swift's transcripts of some programs are
// recorded in testdata, so the test needs only Go. With swiftc on PATH it also checks
// the recording, and runs other programs live:
//
//	go test ./internal/dev/differential -programs 5000 -seed 7
//	go test ./internal/dev/differential -update    # records again
//
// The tests of facts cover what random programs cannot reach: limits, fatal errors and
// special orders of destruction.
//
// # Programs
//
// A program is one step on each line. A place is a variable (s0), or a field of the
// object in a strong variable (s0.w1) or of the object in deinit (self.w1). Its letter
// gives its kind:
//
//	s  strong     u  unowned      l  an array of strong references
//	w  weak       t  Unmanaged    c  a closure that returns what it has captured
//
//	new TO CLASS; STEP; ...   store a new Node or Sub, whose deinit takes those steps
//	set TO FROM [CAPTURE]     load a strong reference and store it; FROM may be self
//	copy TO FROM              assign between places of one kind, without loading
//	move TO FROM              the same, leaving FROM empty
//	clear TO                  assign nil
//	unique FROM               ask isKnownUniquelyReferenced
//	hold                      in deinit: retain self, look, and release it
//
// Storing in an array appends, and loading takes its last element. A step whose place
// does not exist is skipped.
//
// # Transcripts
//
// A transcript has each step after "> ", then what it loaded and each deinit that it
// ran. After every step, and within every deinit, each object that has changed gets a
// line: its number, state, strong/unowned/weak counts, header word and side table word.
// Of a header word that points to a side table, only the two flag bits are shown.
package differential
