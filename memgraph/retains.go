package memgraph

import (
	"runtime"
	"time"

	"github.com/swiftarc/swiftarc/internal/track/holders"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// A HolderReport says which lines hold an object.
type HolderReport struct {
	ID       lifecycle.ID    `json:"id"`
	Type     string          `json:"type"`
	State    lifecycle.State `json:"state"`
	Tracked  bool            `json:"tracked"`
	Immortal bool            `json:"immortal"`

	// Lines has the strong retains, then the unowned, then the weak, each oldest first.
	Lines RetainLines `json:"lines"`
	// Earlier counts the references that were made while the object was not tracked.
	// It comes from the object's counts, so a retain or release that is under way on
	// another goroutine can add to it.
	Earlier lifecycle.Held `json:"earlier"`
	// ByToken counts the references that tokens hold, whether or not Lines names them.
	ByToken lifecycle.Held `json:"byToken"`
}

// RetainLines is a list that prints with one line each.
type RetainLines []RetainLine

// A RetainLine is the unreleased retains that one line of source has made, of one kind
// and to objects of one type. An object's making counts as its first retain.
type RetainLine struct {
	Type  string            `json:"type"`
	Kind  lifecycle.RefKind `json:"kind"`
	Token bool              `json:"token"` // tokens hold them, and their ages are unknown
	Count int               `json:"count"`

	Oldest time.Duration `json:"oldestNanoseconds"`
	Newest time.Duration `json:"newestNanoseconds"`

	// Object and Stack are those of the oldest. The stack starts at the line. It is
	// empty if C or a goroutine of the library made the retain.
	Object lifecycle.ID `json:"object"`
	Stack  Stack        `json:"stack"`
}

// Holders returns the retains of an object that have not been released, by line and with
// their ages. It takes no snapshot, is safe beside any use of the object, and takes time
// only for that object's references.
//
// Lines are known only for a tracked object: see [Track]. For any other, the report has
// just the numbers of references. Holders fails with [ErrNoObject].
func Holders(id lifecycle.ID) (*HolderReport, error) {
	r := holders.Of(id)
	if r.Type == "" {
		return nil, neverMade(id)
	}
	return &HolderReport{r.ID, r.Type, r.State, r.Tracked, r.Immortal, exportLines(r.Lines), r.Earlier, r.ByToken}, nil
}

// OldestRetains returns the n lines whose unreleased retains are the oldest in the
// process, oldest first, or every line if n is negative. It is safe in a running program,
// and takes time in proportion to the tracked objects and their references.
func OldestRetains(n int) RetainLines { return exportLines(holders.Oldest(n)) }

// String returns the object, and under it one line for each holder.
func (r *HolderReport) String() string {
	return holders.Report{
		ID: r.ID, Type: r.Type, State: r.State, Tracked: r.Tracked, Immortal: r.Immortal,
		Lines: r.Lines.internal(), Earlier: r.Earlier, ByToken: r.ByToken,
	}.String() + "\n"
}

// String returns one line for each, which ends with the object of its oldest retain.
func (lines RetainLines) String() string { return holders.Text(lines.internal()) }

func exportLines(lines []holders.Line) RetainLines {
	all := make(RetainLines, len(lines))
	for i, l := range lines {
		all[i] = RetainLine{l.Type, l.Kind, l.Token, l.Count, l.Oldest, l.Newest, l.Object, Stack{}}
		for _, f := range l.Stack {
			all[i].Stack = append(all[i].Stack, Frame{f.Function, f.File, f.Line})
		}
	}
	return all
}

func (lines RetainLines) internal() []holders.Line {
	all := make([]holders.Line, len(lines))
	for i, l := range lines {
		all[i] = holders.Line{Type: l.Type, Kind: l.Kind, Token: l.Token, Count: l.Count, Oldest: l.Oldest, Newest: l.Newest, Object: l.Object}
		for _, f := range l.Stack {
			all[i].Stack = append(all[i].Stack, runtime.Frame{Function: f.Function, File: f.File, Line: f.Line})
		}
	}
	return all
}
