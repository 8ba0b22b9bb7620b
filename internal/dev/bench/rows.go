package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A side is one of the runtimes that are compared.
type side string

const (
	ours    side = "swiftarc"
	swift   side = "Swift"
	rust    side = "Rust"
	plainGo side = "Go"
	nim     side = "Nim"
)

// The sides that the runtime is compared with, and that the cycle collector is.
var peers, collectors = []side{swift, rust, plainGo}, []side{nim}

// A work is a task that every side implements under the same name.
type work struct {
	name string
	ops  int // how many operations are timed, or 0 if the result is in bytes
	size int // how many objects are live meanwhile
}

// A mode is how this library is set up. The other sides have only one.
type mode struct {
	recycled bool
	track    string // the value of SWIFTARC_TRACK
}

// A job is one run of one side's program.
type job struct {
	side side
	work work
	mode mode
	peak bool // the figure is the process's peak memory
}

func (j job) timed() bool { return j.work.ops > 0 && !j.peak }

func (j job) unit() string {
	switch {
	case j.peak:
		return "MiB"
	case j.timed():
		return "ns"
	}
	return "bytes"
}

// A row is a line of the table.
type row struct {
	name, title string
	work        work
	mode        mode
	peers       []side
	base        string // another row, which ours is also given as a multiple of
	peak        bool
}

func (r row) over(base string) row {
	r.base = base
	return r
}

func (r row) job(s side) job {
	if s == ours {
		return job{s, r.work, r.mode, r.peak}
	}
	return job{side: s, work: r.work, peak: r.peak}
}

const (
	million = 1_000_000
	// A tree of depth 16 is the unit of work, and one of depth 20 stays live.
	treeNodes, keptNodes = 1<<17 - 1, 1<<21 - 1
)

func allRows() []row { return slices.Concat(runtimeRows(), collectorRows()) }

func runtimeRows() []row {
	var (
		plain, recycled = mode{}, mode{recycled: true}
		counted         = []side{swift, rust}
		create          = work{"new", 4 * million, 0}
		// Enough nodes for Go's collector to mark the kept tree several times.
		trees   = work{"trees", 48 * treeNodes, keptNodes}
		oneTree = work{"trees", treeNodes, 1}
	)
	line := func(name, title string, w work, m mode, peers []side) row {
		return row{name: name, title: title, work: w, mode: m, peers: peers}
	}
	return []row{
		line("retain", "retain + release (Go: two bare atomic adds)", work{"retain", 10 * million, 0}, plain, peers),
		line("retain-nonatomic", "nonatomic retain + release (Rust: `Rc`)", work{"retain-nonatomic", 20 * million, 0}, plain, counted),
		line("retain-side", "retain + release, with a side table", work{"retain-side", 4 * million, 0}, plain, counted),
		line("weak-load", "weak load + release", work{"weak-load", 4 * million, 0}, plain, peers),
		line("weak-life", "new, first weak, die", work{"weak-life", million, 0}, plain, peers),
		line("new", "new + release", create, plain, peers),
		line("new-recycled", "new + release, recycled", create, recycled, peers),
		line("new-deinit", "new + release, with a Deinit", work{"new-deinit", 4 * million, 0}, plain, counted),
		line("trees", "binary trees, per node", trees, plain, peers),
		line("trees-recycled", "binary trees, recycled", trees, recycled, peers),
		line("trees-sampled", "binary trees, tracking 1 in 1,000", trees, mode{track: "sampled"}, nil).over("trees"),
		line("tree", "one binary tree, none kept", oneTree, plain, nil),
		line("tree-tracked", "the same, tracking all", oneTree, mode{track: "full"}, nil).over("tree"),
		line("retain-tracked", "retain + release, tracking all", work{"retain", million, 0}, mode{track: "full"}, nil),
		line("two-share", "two threads retain + release one object", work{"two-share", 4 * million, 0}, plain, peers),
		line("two-apart", "two threads new + release apart", work{"two-apart", 8 * million, 0}, plain, peers),
		line("two-apart-recycled", "the same, recycled", work{"two-apart", 8 * million, 0}, recycled, peers),
		line("two-handoff", "one thread allocates, one releases", work{"two-handoff", 512 * batchSize, 0}, plain, peers),
		line("live-1", "per object, 1 live at once", work{"live", 2 * million, 1}, plain, peers),
		line("live-1k", "per object, 1,000 live at once", work{"live", 2 * million, 1000}, plain, peers),
		line("live-1m", "per object, 1 million live at once", work{"live", 4 * million, million}, plain, peers),
		line("live-10m", "per object, 10 million live at once", work{"live", 10 * million, 10 * million}, plain, peers).over("live-1m"),
		line("resident", "resident memory per object, of 10 million", work{"resident", 0, 10 * million}, plain, peers),
		line("resident-tracked", "the same, of 1 million, tracking all", work{"resident", 0, million}, mode{track: "full"}, nil),
		line("survivor", "what a lone survivor pins beyond itself", work{"survivor", 0, million}, plain, nil),
	}
}

// collectorRows has time and peak memory for each shape of garbage: alone, beside a
// million reachable nodes, and each of those with recycling, which Nim always does.
func collectorRows() []row {
	var rows []row
	for _, shape := range []struct {
		name, title string
		nodes       int
	}{{"rings", "rings of 100", ringNodes}, {"loop-trees", "trees of self-loops", loopTreeNodes}} {
		for _, variant := range []struct {
			name, title string
			kept        int
			recycled    bool
		}{
			{"", "", 0, false},
			{"-recycled", ", recycled", 0, true},
			{"-kept", ", 1 million nodes kept", million, false},
			{"-kept-recycled", ", 1 million kept, recycled", million, true},
		} {
			timed := row{
				name:  "cycles-" + shape.name + variant.name,
				title: shape.title + variant.title,
				work:  work{shape.name, 5 * million / shape.nodes * shape.nodes, variant.kept},
				mode:  mode{recycled: variant.recycled},
				peers: collectors,
			}
			peak := timed
			timed.title += ": per node"
			peak.name, peak.title, peak.peak = peak.name+"-peak", peak.title+": peak memory", true
			rows = append(rows, timed, peak)
		}
	}
	return rows
}

// selectRows returns the rows that match and their bases.
func selectRows(rows []row, match *regexp.Regexp) ([]row, error) {
	var names []string
	wanted := map[string]bool{}
	for _, r := range rows {
		names = append(names, r.name)
		if match.MatchString(r.name) {
			wanted[r.name], wanted[r.base] = true, true
		}
	}
	if len(wanted) == 0 {
		return nil, fmt.Errorf("no row matches %q; the rows are %s", match, strings.Join(names, ", "))
	}
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !wanted[r.name] }), nil
}
