// Package holders says which lines of a running program hold references, from what
// package track has recorded. It reads no payload and stops no goroutine.
package holders

import (
	"cmp"
	"runtime"
	"slices"
	"time"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/proc"
	"github.com/swiftarc/swiftarc/internal/track"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Report is who holds one object. memgraph.HolderReport describes its fields.
type Report struct {
	ID               lifecycle.ID
	Type             string
	State            lifecycle.State
	Tracked          bool
	Immortal         bool
	Lines            []Line
	Earlier, ByToken lifecycle.Held
}

// A Line is the unreleased retains of one kind, made by one line, of objects of one type.
type Line struct {
	Type           string
	Kind           lifecycle.RefKind
	Token          bool // their ages are unknown
	Count          int
	Oldest, Newest time.Duration
	Object         lifecycle.ID    // that of the oldest
	Stack          []runtime.Frame // that of the oldest
}

var counted = [...]lifecycle.RefKind{lifecycle.Strong, lifecycle.Unowned, lifecycle.Weak}

// A retain is one unreleased reference.
type retain struct {
	at     *track.Stack
	issued time.Duration
	kind   lifecycle.RefKind
	token  bool
}

// typeName is as in snapshots: an object that stands for something of C's adds that name.
func typeName(info object.Info) string {
	if name := annex.Name(info.ID); name != "" {
		return info.Type.String() + "[" + name + "]"
	}
	return info.Type.String()
}

func tokensOf(id lifecycle.ID) lifecycle.Held {
	held := func(kind lifecycle.RefKind) int { return annex.Account{ID: id, Kind: kind}.Held() }
	return lifecycle.Held{Strong: held(lifecycle.Strong), Unowned: held(lifecycle.Unowned), Weak: held(lifecycle.Weak)}
}

// retainsOf returns those retains of a tracked object whose stacks are known.
func retainsOf(record *track.Record, tokens lifecycle.Held) (all []retain) {
	for _, t := range record.Unspent() {
		all = append(all, retain{at: t.MadeAt, issued: t.IssuedAt(), kind: t.Kind})
	}
	for _, kind := range counted {
		if held := tokens.Of(kind); held > 0 {
			for _, at := range record.TokenRetains(kind, held) {
				all = append(all, retain{at: at, kind: kind, token: true})
			}
		}
	}
	return all
}

// Of reports on an object in any state. The Type is empty if no object ever had the ID.
func Of(id lifecycle.ID) Report {
	info := object.Inspect(id)
	r := Report{ID: id, State: info.State, Immortal: info.Immortal}
	if info.Type == nil {
		return r
	}
	r.Type, r.ByToken = typeName(info), tokensOf(id)
	record := track.Find(id)
	if record == nil {
		r.Earlier = without(info.Held(), r.ByToken)
		return r
	}
	r.Tracked = true
	var lines grouping
	for _, each := range retainsOf(record, r.ByToken) {
		lines.add(r.Type, id, each)
	}
	r.Lines = lines.oldest(-1)
	slices.SortStableFunc(r.Lines, func(a, b Line) int {
		return cmp.Compare(slices.Index(counted[:], a.Kind), slices.Index(counted[:], b.Kind))
	})
	if record.MadeAt == nil {
		r.Earlier = earlier(record)
	}
	return r
}

// OnlyStrong leaves out the references that do not keep the object Live.
func (r Report) OnlyStrong() Report {
	r.Lines = slices.DeleteFunc(slices.Clone(r.Lines), func(l Line) bool { return l.Kind != lifecycle.Strong })
	r.Earlier, r.ByToken = lifecycle.Held{Strong: r.Earlier.Strong}, lifecycle.Held{Strong: r.ByToken.Strong}
	return r
}

// earlier counts the references from before tracking began: all of them, less tickets
// and tokens. It takes away only the tickets that were unspent both before and after it
// read the counts. A retain counts before it gets its ticket, and a release spends its
// ticket before it counts, so those that are under way can only make the result too
// large. The least of a few readings is therefore the best.
func earlier(record *track.Record) (least lifecycle.Held) {
	const readings = 16
	for i := range readings {
		tickets := record.Unspent()
		now := without(object.Inspect(record.Object).Held(), tokensOf(record.Object))
		for _, t := range tickets {
			if t.SpentAt() == nil {
				now = without(now, one[t.Kind])
			}
		}
		if i == 0 {
			least = now
		}
		least = lifecycle.Held{Strong: min(least.Strong, now.Strong), Unowned: min(least.Unowned, now.Unowned), Weak: min(least.Weak, now.Weak)}
		if least == (lifecycle.Held{}) {
			break
		}
	}
	return least
}

var one = [...]lifecycle.Held{lifecycle.Strong: {Strong: 1}, lifecycle.Unowned: {Unowned: 1}, lifecycle.Weak: {Weak: 1}}

func without(a, b lifecycle.Held) lifecycle.Held {
	return lifecycle.Held{Strong: max(a.Strong-b.Strong, 0), Unowned: max(a.Unowned-b.Unowned, 0), Weak: max(a.Weak-b.Weak, 0)}
}

// Oldest returns the n lines with the oldest unreleased retains of all tracked objects,
// or every line if n is negative.
func Oldest(n int) []Line {
	var lines grouping
	for id, record := range track.Since(0) {
		typ := typeName(object.Inspect(id))
		for _, each := range retainsOf(record, tokensOf(id)) {
			lines.add(typ, id, each)
		}
	}
	return lines.oldest(n)
}

// A grouping sums retains by line.
type grouping struct{ groups map[place]*group }

type place struct {
	typ, file string
	line      int
	kind      lifecycle.RefKind
	token     bool
}

type group struct {
	count  int
	first  retain
	object lifecycle.ID // that of first
	last   time.Duration
}

func (g *grouping) add(typ string, id lifecycle.ID, r retain) {
	frame := r.at.Line()
	key := place{typ, frame.File, frame.Line, r.kind, r.token}
	sum := g.groups[key]
	if sum == nil {
		if sum = (&group{first: r, object: id, last: r.issued}); g.groups == nil {
			g.groups = map[place]*group{}
		}
		g.groups[key] = sum
	} else if r.issued < sum.first.issued {
		sum.first, sum.object = r, id
	}
	sum.count++
	sum.last = max(sum.last, r.issued)
}

// oldest returns the first n lines by age, or all if n is negative.
func (g *grouping) oldest(n int) (lines []Line) {
	now := proc.Now()
	for key, sum := range g.groups {
		line := Line{Type: key.typ, Kind: key.kind, Token: key.token, Count: sum.count, Object: sum.object, Stack: sum.first.at.Frames()}
		if !key.token {
			line.Oldest, line.Newest = max(now-sum.first.issued, 0), max(now-sum.last, 0)
		}
		lines = append(lines, line)
	}
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.Oldest, a.Oldest), cmp.Compare(a.where(), b.where()), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Type, b.Type))
	})
	if n >= 0 && n < len(lines) {
		return lines[:n]
	}
	return lines
}
