package arctest

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
)

// prefix starts every failure.
const prefix = "arctest: "

var advice = map[memgraph.LeakKind]string{
	memgraph.RootCycle:       "To end a cycle, make one reference on its path weak or unowned.",
	memgraph.HeldFromOutside: "Each unreleased retain needs a Release, of its handle or of the value that stores it.",
	memgraph.HeldByObject:    "An object that the test did not make holds one that it did: empty that field before the test ends, or call arctest.Exempt.",
	memgraph.InDeinit:        "A Deinit is still running: wait for the goroutine that made the last release.",
	memgraph.Zombie:          "A zombie is deinited, and keeps its storage until its unowned references are released.",
	memgraph.SideTable:       "A weak reference must be released even after its object has gone.",
}

// explain says why the objects are still in memory, or returns "" if none is. It
// reads other objects as a live capture does, since other tests may be writing them.
func explain(ids []lifecycle.ID, who string) string {
	if len(ids) == 0 {
		return ""
	}
	report, err := leftoversAmong(ids)
	if err != nil {
		return fmt.Sprintf("%s%s left %s, which could not be examined: %v", prefix, who, objects(len(ids)), err)
	}
	if len(report.Leaks) == 0 && len(report.Uncounted) == 0 {
		return "" // a goroutine released them just now
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s%s left %v%s\n", prefix, who, report.Total, retainedAt(report))
	verb := "\n%v"
	if whole, _ := strconv.ParseBool(os.Getenv(stacksVariable)); whole {
		verb = "\n%+v"
	}
	var hints tables.Table[string]
	for _, leak := range report.Leaks {
		fmt.Fprintf(&text, verb, leak)
		if hint, ok := advice[leak.Kind]; ok {
			hints.Index(hint)
		}
	}
	for _, uncounted := range report.Uncounted {
		fmt.Fprintf(&text, "\n%v", uncounted)
	}
	if verb == "\n%v" {
		hints.Index("Set " + stacksVariable + "=1 to see the callers of each line.")
	}
	return text.String() + "\n" + strings.Join(hints.Values, "\n")
}

// stacksVariable is the environment variable that adds whole stacks to reports. A flag
// of go test would be refused by every package that does not import this one.
const stacksVariable = "SWIFTARC_STACKS"

// retainedAt names the first line of the user's that the report blames.
func retainedAt(report *memgraph.LeakReport) string {
	for _, leak := range report.Leaks {
		for _, site := range leak.Retains {
			if len(site.Stack) > 0 {
				return printable.String(fmt.Sprintf("; see %s:%d", site.Stack[0].File, site.Stack[0].Line))
			}
		}
	}
	return ""
}

func leftoversAmong(ids []lifecycle.ID) (*memgraph.LeakReport, error) {
	snapshot, err := memgraph.Capture(memgraph.Only(ids...), memgraph.AndHolders())
	if err != nil {
		return nil, err
	}
	slices.Sort(ids)
	return snapshot.Leftovers(func(id lifecycle.ID) bool {
		_, own := slices.BinarySearch(ids, id)
		// A Dead object is there because one of the others has a stale handle to it.
		return own || object.Inspect(id).State == lifecycle.Dead
	})
}

// caveat owns up to the objects that the check cannot prove are its test's.
func (all leftovers) caveat() string {
	byTime := slices.DeleteFunc(slices.Clone(all), func(l leftover) bool { return !l.byTime })
	if len(byTime) == 0 {
		return ""
	}
	return fmt.Sprintf("\nOf these, %s came from a timer, a C thread, pprof.Do or an older goroutine, while no other test ran.", objects(len(byTime)))
}

// describeStrays lists objects from their records alone: they may be in use.
func describeStrays(strays leftovers) string {
	var sites tables.Table[string]
	counts := map[int32]int{}
	for _, l := range strays {
		site := object.Inspect(l.id).Type.String()
		if trace := l.record.MadeAt.Trace(); len(trace) > 0 {
			site += fmt.Sprintf(" made at %v", trace[0])
		}
		counts[sites.Index(site)]++
	}
	var text strings.Builder
	fmt.Fprintf(&text, "arctest: cannot tell which test made %s still in memory; arctest.CheckMain would fail the package for any that stay", objects(len(strays)))
	for i, site := range sites.Values {
		fmt.Fprintf(&text, "\n  %d × %s", counts[int32(i)], printable.String(site))
	}
	return text.String()
}

func objects(n int) string { return counted(n, "object") }

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
