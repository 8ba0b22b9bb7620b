package arctest

import (
	"fmt"
	"os"
	"time"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// TestingT is the part of *testing.T that assertions use.
type TestingT interface {
	Helper()
	Errorf(format string, args ...any)
}

// CleanupT is the part of *testing.T that [Check] and [Record] use.
type CleanupT interface {
	TestingT
	Logf(format string, args ...any)
	Cleanup(func())
}

// Check turns tracking on, and fails the test if it ends with anything left that it,
// its subtests or their goroutines made: a live object, a zombie or a side table.
// Immortal objects are exempt.
//
// Call it first, or just after t.Parallel, so that it runs after the test's other
// cleanups. Do not defer it: it can judge only what is made after the call, so it fails
// a test that does. If objects are left, it gives the test's goroutines up to a second to
// release them. A subtest that calls Check answers for its own objects, and each leak is
// reported once.
//
// It replaces the goroutine's pprof labels, by which it knows the test's objects
// from those of parallel tests. Calling it again with the same t starts no second
// check, and makes the calling goroutine one of the test's.
func Check(t CleanupT) {
	t.Helper()
	if _, isBody := t.(*Schedule); isBody {
		return // Explore looks for leaks itself, once all the body's goroutines have ended
	}
	c, isNew := join(t)
	if !isNew {
		return
	}
	isLate := isDeferred() || hasEnded(t) || isReturning(c.stack)
	if isLate {
		t.Errorf("%s", calledLate)
	}
	endTracking := track.HoldFull()
	t.Cleanup(func() {
		t.Helper()
		defer endTracking()
		if !isLate && track.Serial() == c.start {
			t.Logf("%sno object was made after the call of Check, so there was nothing to check", prefix)
		}
		own, strays := c.end(grace)
		if report := explain(own.ids(), "the test"); report != "" {
			t.Errorf("%s%s", report, own.caveat())
		}
		if err := takeLosses(c); err != nil {
			t.Errorf("%v", err)
		}
		if len(strays) > 0 && !underCheckMain.Load() {
			t.Logf("%s", describeStrays(strays))
		}
	})
}

// grace is how long goroutines get to release what a test has left.
var grace = time.Second

// CheckMain is [Check] for a whole package. It runs the tests with tracking on,
// reports what they left that no Check has reported, and exits:
//
//	func TestMain(m *testing.M) { arctest.CheckMain(m) }
//
// The exit status is that of the tests, or 1 if they passed and left anything.
// Objects made before it is called are exempt. Benchmarks are tracked too, and so slowed.
func CheckMain(m interface{ Run() int }) {
	underCheckMain.Store(true)
	track.HoldFull() // until the process ends
	start := track.Serial()
	status := m.Run()
	if report := explain(claimAll(start).ids(), "the package's tests"); report != "" {
		fmt.Fprintln(os.Stderr, report)
		if status == 0 {
			status = 1
		}
	}
	if err := takeLosses(nil); err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = max(status, 1)
	}
	os.Exit(status)
}

// Exempt tells every check that an object is meant to stay, along with all that it
// now holds strongly. Use it for a global that is made on first use, or for what an
// immortal object holds. It reads those objects' fields, so they must be at rest.
func Exempt(id lifecycle.ID) {
	seen := map[lifecycle.ID]bool{id: true}
	for queue := []lifecycle.ID{id}; len(queue) > 0; queue = queue[1:] {
		for e := range object.Edges(queue[0]) {
			if e.Kind == lifecycle.Strong && !seen[e.Target] {
				seen[e.Target] = true
				queue = append(queue, e.Target)
			}
		}
	}
	exempt(seen)
}
