package stress

import (
	"slices"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// This file is the reference model: the documented rules, with plain integers and
// recursion. It shares no code with the runtime.

// A model is a heap, and what the current operation has made happen in it.
type model struct {
	objects []*modelObject
	tracked bool // so each reference can be released only once

	outcome
	unordered bool // the order of the Deinit calls is unspecified
}

// An outcome is what one operation made happen.
type outcome struct {
	deinits  []deinitCall
	troubles []error // each a lifecycle.FaultKind, errDeinit or errPanic
}

type deinitCall struct {
	name   int
	loaded bool // its weak field, if its habit is to load that
}

type modelObject struct {
	name     int
	habit    habit
	state    lifecycle.State
	counts   map[lifecycle.RefKind]int // without Swift's extra 1s
	hasTable bool
	fields   modelFields
	slot     ref
}

// A ref is a handle. Its plain copies share spent.
type ref struct {
	to    *modelObject
	kind  lifecycle.RefKind
	spent *bool
}

// A buffer is the storage of a copy-on-write value or of a boxed existential.
type buffer struct {
	owners int
	items  []ref
}

type modelFields struct {
	strong, weak, unowned  ref
	array, dictionary, box *buffer
	container              modelContainer
	text                   string
}

type modelContainer struct {
	held    ref // by an inline value, or else the class instance itself
	box     *buffer
	isClass bool
	full    bool
}

func (m *model) trouble(err error) { m.troubles = append(m.troubles, err) }

func (m *model) newObject(h habit) ref {
	o := &modelObject{name: len(m.objects), habit: h, state: lifecycle.Live, counts: map[lifecycle.RefKind]int{}}
	m.objects = append(m.objects, o)
	return o.count(lifecycle.Strong)
}

func (o *modelObject) count(kind lifecycle.RefKind) ref {
	o.counts[kind]++
	o.hasTable = o.hasTable || kind == lifecycle.Weak
	return ref{o, kind, new(bool)}
}

// outlives is the first state that a counted reference of each kind rules out.
var outlives = map[lifecycle.RefKind]lifecycle.State{
	lifecycle.Strong: lifecycle.Deinited, lifecycle.Unowned: lifecycle.Freed, lifecycle.Weak: lifecycle.Dead,
}

func (m *model) isStale(r ref) bool {
	return r.to != nil && (r.to.state >= outlives[r.kind] || m.tracked && *r.spent)
}

// staleness is the fault for a stale reference. Those that escaped Deinit stay counted.
func (m *model) staleness(r ref) error {
	if r.kind == lifecycle.Strong && r.to.counts[r.kind] > 0 && r.to.state >= lifecycle.Deinited && !(m.tracked && *r.spent) {
		return lifecycle.ErrEscaped
	}
	return lifecycle.ErrStale
}

// derive makes a reference of any kind from r. It fails if that faults.
func (m *model) derive(r ref, kind lifecycle.RefKind) (made ref, ok bool) {
	unownedLoad := r.kind == lifecycle.Unowned && kind == lifecycle.Strong
	switch {
	case m.isStale(r):
		m.trouble(m.staleness(r))
		return ref{}, false
	case r.to == nil:
		return ref{}, true
	case r.to.state != lifecycle.Live && unownedLoad:
		m.trouble(lifecycle.ErrNotLive)
		return ref{}, false
	case r.to.state != lifecycle.Live && (r.kind == lifecycle.Weak || kind == lifecycle.Weak):
		return ref{}, true
	}
	return r.to.count(kind), true
}

// retain copies a reference that is known not to be stale.
func (m *model) retain(r ref) ref {
	made, _ := m.derive(r, r.kind)
	return made
}

func (m *model) release(r ref) {
	switch o := r.to; {
	case o == nil:
	case m.isStale(r) && m.staleness(r) == lifecycle.ErrEscaped:
		m.trouble(lifecycle.ErrEscaped)
		*r.spent = true
		o.counts[r.kind]--
	case m.isStale(r):
		m.trouble(lifecycle.ErrStale)
	case o.counts[r.kind] == 0:
		m.trouble(lifecycle.ErrOverRelease)
	default:
		*r.spent = true
		o.counts[r.kind]--
		if o.state == lifecycle.Live && o.counts[lifecycle.Strong] == 0 {
			m.tearDown(o)
		}
		o.settle()
	}
}

func (m *model) set(variable *ref, r ref) { m.release(exchange(variable, r)) }

func (m *model) tearDown(group ...*modelObject) {
	for _, o := range group {
		o.state = lifecycle.Deiniting
	}
	for _, o := range group {
		m.deinit(o)
	}
	for _, o := range group {
		m.destroy(&o.fields)
		m.set(&o.slot, ref{})
	}
	for _, o := range group {
		if o.counts[lifecycle.Strong] > 0 {
			m.trouble(lifecycle.ErrEscaped)
		}
		o.state = lifecycle.Deinited
		o.settle()
	}
}

func (m *model) deinit(o *modelObject) {
	m.deinits = append(m.deinits, deinitCall{name: o.name})
	switch o.habit {
	case loadsWeak:
		loaded, _ := m.derive(o.fields.weak, lifecycle.Strong)
		m.deinits[len(m.deinits)-1].loaded = loaded.to != nil
		m.release(loaded)
	case keepsUnowned:
		m.set(&o.fields.unowned, o.count(lifecycle.Unowned))
	case escapes:
		o.count(lifecycle.Strong)
	case fails:
		m.trouble(errDeinit)
	case panics:
		m.trouble(errPanic)
	}
}

// settle takes the steps after Deinited that no reference holds back.
func (o *modelObject) settle() {
	if o.state == lifecycle.Deinited && o.counts[lifecycle.Unowned] == 0 {
		o.state = lifecycle.Freed
	}
	if o.state == lifecycle.Freed && o.counts[lifecycle.Weak] == 0 {
		o.state = lifecycle.Dead
	}
}

// destroy empties fields in declaration order.
func (m *model) destroy(f *modelFields) {
	m.set(&f.strong, ref{})
	m.set(&f.weak, ref{})
	m.set(&f.unowned, ref{})
	m.drop(exchange(&f.array, nil))
	m.dropDictionary(exchange(&f.dictionary, nil))
	m.drop(exchange(&f.box, nil))
	m.dropContainer(exchange(&f.container, modelContainer{}))
	f.text = ""
}

func (m *model) copyFields(f modelFields) modelFields {
	f.strong, f.weak, f.unowned = m.retain(f.strong), m.retain(f.weak), m.retain(f.unowned)
	f.array, f.dictionary, f.box = f.array.share(), f.dictionary.share(), f.box.share()
	f.container = m.copyContainer(f.container)
	return f
}

func (m *model) copyContainer(c modelContainer) modelContainer {
	c.held, c.box = m.retain(c.held), c.box.share()
	return c
}

func (m *model) dropContainer(c modelContainer) {
	m.release(c.held)
	m.drop(c.box)
}

func (b *buffer) share() *buffer {
	if b != nil {
		b.owners++
	}
	return b
}

func (b *buffer) view() []ref {
	if b == nil {
		return nil
	}
	return b.items
}

func (m *model) drop(b *buffer) {
	if b == nil {
		return
	}
	if b.owners--; b.owners == 0 {
		m.releaseAll(b.items)
	}
}

func (m *model) dropDictionary(b *buffer) {
	m.unordered = m.unordered || b != nil && b.owners == 1
	m.drop(b)
}

func (m *model) releaseAll(items []ref) {
	for _, r := range items {
		m.release(r)
	}
}

func (m *model) retainAll(items []ref) (copies []ref) {
	for _, r := range items {
		copies = append(copies, m.retain(r))
	}
	return copies
}

// unshare gives a variable a buffer of its own, with size items if it had none.
func (m *model) unshare(variable **buffer, size int) *buffer {
	if old := *variable; old == nil {
		*variable = &buffer{1, make([]ref, size)}
	} else if old.owners > 1 {
		old.owners--
		*variable = &buffer{1, m.retainAll(old.items)}
	}
	return *variable
}

// collect frees the objects that only the slots of other such objects refer to.
func (m *model) collect() {
	m.unordered = true
	for !slices.Contains(m.troubles, errPanic) {
		outside := map[*modelObject]int{}
		for _, o := range m.objects {
			outside[o] += o.counts[lifecycle.Strong]
			outside[o.slot.to]--
		}
		reached := map[*modelObject]bool{}
		for _, root := range m.objects {
			for o := root; outside[root] > 0 && o != nil && !reached[o]; o = o.slot.to {
				reached[o] = true
			}
		}
		garbage := slices.DeleteFunc(slices.Clone(m.objects), func(o *modelObject) bool {
			return reached[o] || o.state != lifecycle.Live
		})
		if len(garbage) == 0 {
			return
		}
		m.tearDown(garbage...)
	}
}

func exchange[T any](variable *T, value T) (old T) {
	old, *variable = *variable, value
	return old
}
