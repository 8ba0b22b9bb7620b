package arctest

import (
	"os"
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/internal/track"
)

// An object with no label belongs to the test that ran alone while it was made. This file
// looks for signs of another test: t.Parallel, or calls of t.Run from several goroutines.

// ranAlone reports whether no other test is running beside the calling goroutine's.
func (c *check) ranAlone() bool {
	env, ok := c.t.(interface{ Setenv(key, value string) })
	if !ok {
		return !c.hasLabel // with no labels either, the check would see nothing
	}
	// Package testing tells that a test or a parent of it is parallel only by this panic.
	_, stack := panicOf(func() { env.Setenv(track.Variable, os.Getenv(track.Variable)) })
	return stack == "" && !hasSibling()
}

// hasSibling reports whether the go statement that started the caller has started another
// goroutine that is at work. One that is waiting in the file of that statement is not: it
// is a test that waits for its subtests, or for its turn. Nor is one whose function has
// returned. The caller's own children are no siblings.
func hasSibling() bool {
	all := tracebacks(true)
	parents := map[uint64]uint64{}
	for _, g := range all {
		parents[g.id] = g.parent
	}
	var ancestors []uint64
	for id := all[0].parent; id != 0; id = parents[id] {
		ancestors = append(ancestors, id)
	}
	file, line := all[0].place(-1)
	return slices.ContainsFunc(all[1:], func(g traceback) bool {
		startFile, startLine := g.place(-1)
		nowIn, _ := g.place(0)
		return startFile == file && startLine == line && nowIn != file && !g.isEnding() &&
			g.parent != all[0].id && !slices.Contains(ancestors, g.id)
	})
}

// isAnotherTests reports whether an object with no label was made by a goroutine that began
// in the same call as the check's own. The check's subtests would have had its label.
func (c *check) isAnotherTests(r *track.Record) bool {
	const root = 2 // the runtime's first frame, and package testing's
	ours, theirs := c.stack.PCs(), r.MadeAt.PCs()
	if !c.hasLabel || len(ours) < root || len(theirs) < root || !slices.Equal(ours[len(ours)-root:], theirs[len(theirs)-root:]) {
		return false
	}
	events, _ := r.History()
	return len(events) > 0 && events[0].Goroutine != c.goroutine
}

// encloses reports whether inner is c, or the check of a part of c's test.
func (c *check) encloses(inner *check) bool {
	for each := inner; each != nil; each = each.parent {
		if each == c {
			return true
		}
	}
	return !c.hasLabel && (c.name == inner.name || strings.HasPrefix(inner.name, c.name+"/"))
}
