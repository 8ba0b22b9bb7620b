package memgraph

import (
	"cmp"
	"slices"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// A leakFinder gives each blamed object to one group.
type leakFinder struct {
	cycleSorter
	blamed         []bool
	groups         tally[leakKey, leakGroup]
	owner          []int32 // per blamed object: its group
	inUse, unknown int
}

type leakKey struct {
	kind LeakKind
	like int32 // a type, or a kind of cycle
}

type leakGroup struct {
	Leak
	holding
	holds      tally[int32, TypeTotal] // by type
	heldCycles tally[int32, HeldCycle] // by kind of cycle
}

// findLeaks explains the objects to blame, and looks for uncounted references
// to those that the caller is concerned with.
func (d *dump) findLeaks(blame func(*graph, int32) bool, concerns func(int32) bool) *LeakReport {
	g := newGraph(d)
	f := &leakFinder{cycleSorter: cycleSorter{graph: g}, blamed: make([]bool, len(d.Objects)), owner: filled(len(d.Objects), none)}
	for i := range d.Objects {
		f.blamed[i] = !d.Objects[i].Immortal && d.Objects[i].State != lifecycle.Dead && blame(g, int32(i))
	}
	f.blameLive()
	f.blameDeinited()
	f.noteHeldCycles()

	report := &LeakReport{InUse: f.inUse, Unknown: f.unknown, Unseen: d.unseen(), Uncounted: g.uncounted(concerns)}
	for i := range f.groups.values {
		group := &f.groups.values[i]
		group.Holders, group.Retains, group.Allocated = group.results()
		group.Holds = sortTotals(group.holds.values)
		group.HeldCycles = largestFirst(group.heldCycles.values, func(c HeldCycle) int { return c.Count })
		report.Total.merge(group.Total)
		report.Leaks = append(report.Leaks, group.Leak)
	}
	slices.SortStableFunc(report.Leaks, func(a, b Leak) int {
		return cmp.Or(slices.Index(leakOrder, a.Kind)-slices.Index(leakOrder, b.Kind), b.Total.compare(a.Total))
	})
	return report
}

// blameLive takes objects after their keepers, so that each can follow its
// keeper into a group.
func (f *leakFinder) blameLive() {
	under := make([]int32, len(f.Objects))      // per leaked object: the root cycle above it
	cycleOwners := filled(f.cycleCount(), none) // per root cycle: its group
	for _, i := range f.order {
		keeper := int32(none)
		under[i] = f.cycle[i]
		if e := f.keeper[i]; e != none {
			keeper = f.Edges[e].From
			under[i] = under[keeper]
		}
		switch {
		case !f.blamed[i]:
			if o := &f.Objects[i]; f.isKeeperUnknown(i) {
				f.unknown++
			} else if keeper == none && o.State == lifecycle.Live && !o.Immortal {
				f.inUse++
			}
		case f.leaked[i]:
			if cycleOwners[under[i]] == none {
				cycleOwners[under[i]] = f.addRootCycle(under[i])
			}
			f.give(i, cycleOwners[under[i]], keeper != none)
		case f.Objects[i].State == lifecycle.Deiniting:
			if group := f.addCulprit(i, InDeinit, func(int32) bool { return false }); f.Objects[i].OnExecutor {
				group.OnExecutor++
			}
		case f.isKeeperUnknown(i):
			f.addCulprit(i, HolderUnknown, func(int32) bool { return false })
		case keeper == none:
			f.addCulprit(i, HeldFromOutside, func(int32) bool { return false })
		case f.blamed[keeper]:
			f.give(i, f.owner[keeper], true)
		default:
			group := f.addCulprit(i, HeldByObject, func(e int32) bool { return f.holds(e) && !f.blamed[f.Edges[e].From] })
			if group.Path == nil {
				_, edges := f.keepers(i)
				group.Path = f.path(edges)
			}
		}
	}
}

func (f *leakFinder) blameDeinited() {
	for i := range int32(len(f.Objects)) {
		switch state := f.Objects[i].State; {
		case f.blamed[i] && state == lifecycle.Deinited:
			f.addCulprit(i, Zombie, func(e int32) bool { return f.Edges[e].Kind == lifecycle.Unowned })
		case f.blamed[i] && state == lifecycle.Freed:
			f.addCulprit(i, SideTable, func(e int32) bool { return f.Edges[e].Kind == lifecycle.Weak })
		}
	}
}

// count adds one leak to its group, and returns the group's index.
func (f *leakFinder) count(key leakKey, example int32) int32 {
	group := f.groups.at(key)
	if group.Count == 0 {
		group.Kind, group.Type, group.State = key.kind, f.typeOf(example).Name, f.Objects[example].State
	}
	if group.Count++; group.Count <= shownItems {
		group.Examples = append(group.Examples, f.Objects[example].ID)
	}
	return f.groups.keys.Index(key)
}

func (f *leakFinder) addCulprit(i int32, kind LeakKind, matters func(edge int32) bool) *leakGroup {
	owner := f.count(leakKey{kind, f.Objects[i].Type}, i)
	f.give(i, owner, false)
	group := &f.groups.values[owner]
	group.add(f.graph, i, matters)
	return group
}

func (f *leakFinder) addRootCycle(c int32) (owner int32) {
	head := f.head(c)
	owner = f.count(leakKey{RootCycle, f.kind(c)}, head)
	group := &f.groups.values[owner]
	if group.Path == nil {
		group.Path, group.Uncollected = f.path(f.loop(head)), f.uncollected(c)
	}
	for _, i := range f.members.Of(c) {
		group.add(f.graph, i, f.inCycle)
	}
	return owner
}

// give counts object i in a group, as a culprit or as hanging off one.
func (f *leakFinder) give(i, owner int32, hangs bool) {
	f.owner[i] = owner
	o, group := &f.Objects[i], &f.groups.values[owner]
	group.Total.add(f.dump, o)
	if hangs {
		group.holds.at(o.Type).add(f.dump, o)
	}
}

// noteHeldCycles lists each blamed cycle that is not a root cycle under the
// leak that holds it.
func (f *leakFinder) noteHeldCycles() {
	for c := range int32(f.cycleCount()) {
		members := f.members.Of(c)
		isRootCycle := f.leaked[members[0]] && f.keeper[members[0]] == none
		if isRootCycle || slices.ContainsFunc(members, func(i int32) bool { return !f.blamed[i] }) {
			continue
		}
		held := f.groups.values[f.owner[members[0]]].heldCycles.at(f.kind(c))
		if held.Count++; held.Count == 1 {
			held.Path = *f.path(f.loop(f.head(c)))
		}
	}
}
