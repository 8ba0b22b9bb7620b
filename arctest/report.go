package arctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/printable"
	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/memgraph"
	"github.com/swiftarc/swiftarc/object"
)

var advice = map[memgraph.LeakKind]string{
	memgraph.RootCycle:       "To end a cycle, make one reference on its path weak or unowned.",
	memgraph.HeldFromOutside: "Each unreleased retain needs a Release, of its handle or of the older object that stores it.",
	memgraph.InDeinit:        "A Deinit is still running: wait for the goroutine that made the last release.",
	memgraph.Zombie:          "A zombie is deinited, and keeps its storage until its unowned references are released.",
	memgraph.SideTable:       "A weak reference must be released even after its object has gone.",
}

// explain says why the objects are still in memory, or returns "" if none is. It
// reads their fields and no others, since other tests may be writing theirs.
func explain(ids []lifecycle.ID, who string) string {
	if len(ids) == 0 {
		return ""
	}
	report, err := leftoversAmong(ids)
	if err != nil {
		return fmt.Sprintf("arctest: %s left %s, which could not be examined: %v", who, objects(len(ids)), err)
	}
	if len(report.Leaks) == 0 && len(report.Uncounted) == 0 {
		return "" // a goroutine released them just now
	}
	var text strings.Builder
	fmt.Fprintf(&text, "arctest: %s left %v\n", who, report.Total)
	var hints tables.Table[string]
	for _, leak := range report.Leaks {
		fmt.Fprintf(&text, "\n%v", leak)
		if hint, ok := advice[leak.Kind]; ok {
			hints.Index(hint)
		}
	}
	for _, uncounted := range report.Uncounted {
		fmt.Fprintf(&text, "\n%v", uncounted)
	}
	return text.String() + "\n" + strings.Join(hints.Values, "\n")
}

func leftoversAmong(ids []lifecycle.ID) (*memgraph.LeakReport, error) {
	snapshot, err := memgraph.Capture(memgraph.Only(ids...))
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

// shownStrays is how many allocation sites a note about strays lists.
const shownStrays = 5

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
	for i, site := range sites.Values[:min(len(sites.Values), shownStrays)] {
		fmt.Fprintf(&text, "\n  %d × %s", counts[int32(i)], printable.String(site))
	}
	if more := len(sites.Values) - shownStrays; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

func objects(n int) string {
	if n == 1 {
		return "1 object"
	}
	return fmt.Sprintf("%d objects", n)
}
