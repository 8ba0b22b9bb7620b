package refs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/internal/annex"
	"github.com/swiftarc/swiftarc/internal/mark"
	"github.com/swiftarc/swiftarc/internal/shrinkmap"
	"github.com/swiftarc/swiftarc/internal/step"
	"github.com/swiftarc/swiftarc/internal/track/holders"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
)

// A Group waits for many objects, such as every generation of an index. It holds no
// reference, and a member leaves as its teardown ends, so a Group need not be released.
//
// Goroutines may share it. The zero Group is empty and ready to use. It must not be copied.
type Group struct {
	_ mark.MoveOnly
	// The table is apart for the same reason as a Cache's.
	table atomic.Pointer[groupTable]
}

type groupTable struct {
	mu      sync.Mutex
	members shrinkmap.Map[lifecycle.ID, uint64] // to their places in the order of arrival, from 1
	added   uint64
}

func (g *Group) open() *groupTable {
	if g.table.Load() == nil {
		g.table.CompareAndSwap(nil, new(groupTable))
	}
	return g.table.Load()
}

// Add makes an object a member, unless it is one already or has been torn down. It
// faults for an ID that no object ever had, such as that of a zero handle.
func (g *Group) Add(id lifecycle.ID) {
	step.Before("Group.Add")
	if fault := checkID("Group.Add", id); fault != nil {
		panic(fault)
	}
	if t := g.open(); t.add(id) {
		annex.Subscribe(id, func() { t.remove(id) })
	}
}

// Len returns the number of members whose teardown is not over.
func (g *Group) Len() int {
	step.Read("Group.Len", step.ReachRead)
	t := g.open()
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.members.Len()
}

// Wait is [Wait] for every member, those that are added meanwhile included. Its error
// lists the holders of the members that are left, tracked ones first and then by age.
// The group can be added to and waited for again afterwards.
func (g *Group) Wait(ctx context.Context) error {
	step.Before("Group.Wait")
	t := g.open()
	for members := t.list(); len(members) > 0; members = t.list() {
		for _, id := range members {
			if cause := waitFor(ctx, id); cause == nil {
				t.remove(id) // its own notice may not have been told yet
			} else if left := slices.DeleteFunc(t.list(), isTornDown); len(left) > 0 {
				return fmt.Errorf("swiftarc: Group.Wait: %w: %s", cause, describeLeft(left))
			}
		}
	}
	return nil
}

// maxListed is how many members an error describes.
const maxListed = 10

func describeLeft(left []lifecycle.ID) string {
	lines := []string{fmt.Sprintf("%d objects are left", len(left))}
	if len(left) == 1 {
		lines[0] = "1 object is left"
	}
	var tracked, others []lifecycle.ID // only the first kind can name a line
	for _, id := range left {
		if object.Inspect(id).Tracked {
			tracked = append(tracked, id)
		} else {
			others = append(others, id)
		}
	}
	var advice []string
	for _, id := range append(tracked, others...)[:min(len(left), maxListed)] {
		for line := range strings.SplitSeq(whyNotGone(id), "\n") {
			if !strings.HasPrefix(line, holders.Advice) {
				lines = append(lines, line)
			} else if !slices.Contains(advice, line) {
				advice = append(advice, line)
			}
		}
	}
	if len(left) > maxListed {
		lines = append(lines, fmt.Sprintf("and %d more", len(left)-maxListed))
	}
	return strings.Join(append(lines, advice...), "\n")
}

func (t *groupTable) add(id lifecycle.ID) (isNew bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if isNew = t.members.Get(id) == 0; isNew {
		t.added++
		t.members.Set(id, t.added)
	}
	return isNew
}

func (t *groupTable) remove(id lifecycle.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.members.Delete(id)
}

// list returns the members, oldest first.
func (t *groupTable) list() (ids []lifecycle.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id := range t.members.All() {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, func(a, b lifecycle.ID) int { return cmp.Compare(t.members.Get(a), t.members.Get(b)) })
	return ids
}
