package stress

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/object"
	"github.com/swiftarc/swiftarc/refs"
)

const (
	variables  = 3
	maxObjects = 24
)

// A world is the model and the runtime side by side.
type world struct {
	model
	t       testing.TB
	roots   []place
	nodes   []refs.UnownedUnsafe[node] // by name
	seen    outcome                    // on the runtime
	aliased bool
	history []step
}

// A place is a set of variables, or the fields of a Live object, in both worlds.
type place struct {
	*fields
	model *modelFields
	slot  *refs.Atomic[node] // nil for variables, as is owner
	owner *modelObject
}

func (p place) String() string {
	if p.owner != nil {
		return fmt.Sprintf("object %d", p.owner.name)
	}
	return fmt.Sprintf("variables %p", p.fields)
}

type step struct {
	operation
	from, to place
	n        int
}

func newWorld(t testing.TB, tracked bool) *world {
	w := &world{t: t, model: model{tracked: tracked}}
	for range variables {
		w.roots = append(w.roots, place{fields: new(fields), model: new(modelFields)})
	}
	return w
}

func (w *world) newObject(h habit, recycled bool) (ref, handle) {
	r := w.model.newObject(h)
	var s handle
	if recycled {
		sub := refs.New(recycledNode{node{name: r.to.name, habit: h, seen: &w.seen}})
		s = refs.Upcast[node](sub)
		sub.Release()
	} else {
		s = refs.New(node{name: r.to.name, habit: h, seen: &w.seen})
	}
	w.nodes = append(w.nodes, s.UnownedUnsafe())
	return r, s
}

func (w *world) places() []place {
	places := slices.Clone(w.roots)
	for _, o := range w.objects {
		if o.state == lifecycle.Live {
			n := w.nodes[o.name].Get()
			places = append(places, place{&n.own, &o.fields, &n.slot, o})
		}
	}
	return places
}

// take runs one step in both worlds, and compares them.
func (w *world) take(s step) {
	w.history = append(w.history, s)
	w.outcome, w.seen, w.unordered = outcome{}, outcome{}, false
	w.catch(func() { s.run(w, s.from, s.to, s.n) })
	w.compareOutcomes()
	for _, o := range w.objects {
		w.compareCounts(o)
	}
	for _, p := range w.places() {
		w.compareContents(p)
	}
}

// end releases everything, cycles included. Nothing may be left.
func (w *world) end() {
	for _, p := range w.roots {
		w.take(step{operation: destroyAll, from: p, to: p})
	}
	for _, op := range []operation{destroyAll, emptySlot} {
		for _, p := range w.places()[variables:] {
			if p.owner.state == lifecycle.Live {
				w.take(step{operation: op, from: p, to: p})
			}
		}
	}
	for _, o := range w.objects {
		w.expect(o.state == lifecycle.Dead, "object %d is still %s", o.name, o.state)
	}
}

func (w *world) catch(f func()) {
	defer func() {
		if value := recover(); value != nil {
			err, _ := value.(error)
			if classify(err) == nil {
				panic(value)
			}
			w.report(err)
		}
	}()
	f()
}

// report records the troubles in an error that was returned, thrown or handled.
func (w *world) report(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			w.report(part)
		}
	} else if err != nil {
		w.seen.troubles = append(w.seen.troubles, cmp.Or(classify(err), err))
	}
}

func classify(err error) error {
	if fault, ok := errors.AsType[*lifecycle.Fault](err); ok {
		return fault.Kind
	}
	for _, known := range []error{errDeinit, errPanic} {
		if errors.Is(err, known) {
			return known
		}
	}
	return nil
}

func (w *world) expect(ok bool, format string, args ...any) {
	if ok {
		return
	}
	var program strings.Builder
	for _, s := range w.history {
		fmt.Fprintf(&program, "\n%s: from %s to %s, n = %d", s.name, s.from, s.to, s.n)
	}
	w.t.Fatalf("%s\nwith tracking %t, after:%s", fmt.Sprintf(format, args...), w.tracked, &program)
}

func (w *world) compareOutcomes() {
	for _, o := range []*outcome{&w.outcome, &w.seen} {
		// Which trouble is thrown and which is handled is not the model's business.
		slices.SortFunc(o.troubles, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
		if w.unordered {
			slices.SortFunc(o.deinits, func(a, b deinitCall) int { return a.name - b.name })
			for i := range o.deinits {
				o.deinits[i].loaded = false
			}
		}
	}
	w.expect(slices.Equal(w.deinits, w.seen.deinits), "the Deinit calls are %v, want %v", w.seen.deinits, w.deinits)
	if !w.unordered || !w.aliased { // else the order decides which release is one too many
		w.expect(slices.Equal(w.troubles, w.seen.troubles), "the troubles are %q, want %q", w.seen.troubles, w.troubles)
	}
}

func (w *world) compareCounts(o *modelObject) {
	got := object.Inspect(w.idOf(o))
	want := got
	want.State = o.state
	if o.state == lifecycle.Live {
		want.Strong = o.counts[strong]
	}
	if o.state < lifecycle.Freed {
		want.Unowned = o.counts[unowned] + oneIf(o.state == lifecycle.Live)
	}
	if want.HasSideTable = o.hasTable && o.state < lifecycle.Dead; want.HasSideTable {
		want.Weak = o.counts[weak] + oneIf(o.state < lifecycle.Freed)
	}
	if got != want {
		w.expect(false, "object %d is %s, want %s with side table %t", o.name, got, want, want.HasSideTable)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (w *world) idOf(o *modelObject) lifecycle.ID {
	if o == nil {
		return 0
	}
	return w.nodes[o.name].ID()
}

func (w *world) compareContents(p place) {
	check := func(what string, ok bool) {
		if !ok {
			w.expect(false, "the %s of %s differs from the model's", what, p)
		}
	}
	same := func(h handle, r ref) bool { return h.ID() == w.idOf(r.to) }
	m := p.model

	check("strong reference", same(p.strong, m.strong))
	check("weak reference", p.weak.ID() == w.idOf(m.weak.to))
	check("unowned reference", p.unowned.ID() == w.idOf(m.unowned.to))
	check("slot", p.owner == nil || p.slot.ID() == w.idOf(p.owner.slot.to))
	check("text", p.text.String() == m.text)

	check("array", slices.EqualFunc(p.array.View(), m.array.view(), same))
	check("array's sharing", p.array.Len() == 0 || p.array.IsUnique() == (m.array.owners == 1))

	entries := 0
	for key, r := range m.dictionary.view() {
		h, ok := p.dictionary.Get(key)
		check("dictionary", ok == (r.to != nil) && same(h, r))
		entries += oneIf(ok)
	}
	check("dictionary's length", p.dictionary.Len() == entries)
	check("dictionary's sharing", entries == 0 || p.dictionary.IsUnique() == (m.dictionary.owners == 1))

	check("box", p.box.IsZero() == (m.box == nil))
	check("box's content", m.box == nil || same(p.box.Get(), m.box.items[0]) && p.box.IsUnique() == (m.box.owners == 1))

	c := m.container
	check("container", p.container.IsZero() == !c.full && p.container.IsInline() == (c.full && c.box == nil))
	switch {
	case c.isClass:
		check("container's instance", p.container.ID() == w.idOf(c.held.to))
	case c.box != nil:
		check("container's boxed value", p.container.Get().Kept() == w.idOf(c.box.items[0].to))
		check("container's sharing", object.Inspect(p.container.ID()).Strong == c.box.owners)
	case c.full:
		check("container's inline value", p.container.Get().Kept() == w.idOf(c.held.to))
	}
}
