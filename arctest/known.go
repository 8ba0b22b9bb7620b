package arctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
)

// A Leak is a pattern for [Leaks], from [Cycle] or [Left].
type Leak struct {
	kind memgraph.LeakKind
	what string // a type, or a cycle's path
	path bool
}

// Cycle matches a root cycle by its path of fields, as a report prints it. The path may
// start at any member: "Parent.child -> Child.onTap -> captured Parent".
func Cycle(path string) Leak { return Leak{memgraph.RootCycle, path, true} }

// Left matches objects of type T that stay for one kind of reason, such as
// [memgraph.Zombie] or [memgraph.HeldFromOutside].
func Left[T any](kind memgraph.LeakKind) Leak {
	return Leak{kind: kind, what: object.TypeOf[T]().String()}
}

// String returns the heading that a report gives such a leak.
func (l Leak) String() string { return line(strings.ToUpper(string(l.kind)) + ": " + l.what) }

// Leaks asserts that f leaves the given leaks and no others, so that a known bug can be a
// passing test. A pattern stands for any number of like leaks, with all that they hold.
// No [Check] reports those objects again.
//
//	arctest.Leaks(t, openAndCloseScreen,
//		arctest.Cycle("Parent.child -> Child.onTap -> captured Parent"),
//		arctest.Left[Socket](memgraph.Zombie))
//
// Like Check, it replaces the goroutine's pprof labels. If f starts goroutines, it gives
// them a second to release what is left.
func Leaks(t TestingT, f func(), want ...Leak) bool {
	t.Helper()
	if f == nil || len(want) == 0 {
		return fail(t, nil, "Leaks needs a function, and at least one leak to look for")
	}
	defer track.HoldFull()()
	c := begin(t)
	defer c.leave()
	goroutines := newCensus().created()
	f()
	wait := grace
	if newCensus().created() == goroutines {
		wait = 0
	}
	own, _ := c.end(wait)
	report := new(memgraph.LeakReport)
	if len(own) > 0 {
		var err error
		if report, err = leftoversAmong(own.ids()); err != nil {
			return fail(t, nil, fmt.Sprintf("what the function left could not be examined: %v", err))
		}
	}

	var problems []string
	for _, pattern := range want {
		if !slices.ContainsFunc(report.Leaks, pattern.isIn) {
			problems = append(problems, fmt.Sprintf("want the leak %q, which is not there", pattern))
		}
	}
	for _, leak := range report.Leaks {
		if !slices.ContainsFunc(want, func(pattern Leak) bool { return pattern.matches(leak) }) {
			problems = append(problems, fmt.Sprintf("the function left another leak:\n%v", leak))
		}
	}
	for _, uncounted := range report.Uncounted {
		problems = append(problems, fmt.Sprintf("the function left:\n%v", uncounted))
	}
	return len(problems) == 0 || fail(t, nil, problems[0], problems[1:]...)
}

func (l Leak) matches(leak memgraph.Leak) bool {
	if l.path {
		return leak.Kind == l.kind && sameCycle(l.what, leak.Path.Text)
	}
	return leak.Kind == l.kind && leak.Type == l.what
}

// isIn also finds a cycle that the leak holds.
func (l Leak) isIn(leak memgraph.Leak) bool {
	return l.matches(leak) || l.path && slices.ContainsFunc(leak.HeldCycles, func(c memgraph.HeldCycle) bool { return sameCycle(l.what, c.Path.Text) })
}

func sameCycle(a, b string) bool {
	ringA, ringB := ring(a), ring(b)
	for i := range ringA {
		if slices.Equal(slices.Concat(ringA[i:], ringA[:i]), ringB) {
			return true
		}
	}
	return a == b
}

// ring returns a cycle's steps. Its text ends with the first type again, and only there
// says whether that is captured.
func ring(path string) []string {
	const captured = "captured "
	steps := strings.Split(path, " -> ")
	steps, last := steps[:len(steps)-1], steps[len(steps)-1]
	name, isCaptured := strings.CutPrefix(last, captured)
	if len(steps) == 0 || !strings.HasPrefix(strings.TrimPrefix(steps[0], captured), name) {
		return nil
	}
	if isCaptured {
		steps[0] = captured + strings.TrimPrefix(steps[0], captured)
	}
	return steps
}
