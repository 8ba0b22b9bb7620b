package stress

import (
	"slices"
	"strings"

	"github.com/swiftarc/swiftarc/cycles"
	"github.com/swiftarc/swiftarc/existential"
	"github.com/swiftarc/swiftarc/lifecycle"
	"github.com/swiftarc/swiftarc/refs"
)

// An operation acts on the model and then on the runtime, where it may panic. It reads
// from one place and writes to another, which may be the same. n is below 256.
type operation struct {
	name string
	run  func(w *world, from, to place, n int)
}

var operations = slices.Concat(handleOperations, misuses, cowOperations, containerOperations)

const (
	strong  = lifecycle.Strong
	weak    = lifecycle.Weak
	unowned = lifecycle.Unowned
)

// assign models to.Set(a reference of that kind, made from from).
func (m *model) assign(to *ref, from ref, kind lifecycle.RefKind) {
	if made, ok := m.derive(from, kind); ok {
		m.set(to, made)
	}
}

var handleOperations = []operation{
	{"new", func(w *world, _, to place, n int) {
		if len(w.objects) < maxObjects {
			r, s := w.newObject(habit(n/2)%habits, n%2 == 1)
			w.set(&to.model.strong, r)
			to.strong.Set(s)
		}
	}},
	{"retain", func(w *world, from, to place, _ int) {
		w.assign(&to.model.strong, from.model.strong, strong)
		to.strong.Set(from.strong.Retain())
	}},
	{"move", func(w *world, from, to place, _ int) {
		w.set(&to.model.strong, exchange(&from.model.strong, ref{}))
		to.strong.Set(from.strong.Take())
	}},
	{"release", func(w *world, _, to place, _ int) {
		w.set(&to.model.strong, ref{})
		to.strong.Release()
	}},
	{"close", func(w *world, _, to place, _ int) {
		w.set(&to.model.strong, ref{})
		w.report(to.strong.Close())
	}},
	{"get", func(w *world, from, _ place, _ int) {
		r := from.model.strong
		if r.to == nil {
			w.trouble(lifecycle.ErrZeroHandle)
		} else if w.isStale(r) {
			w.trouble(w.staleness(r))
		}
		name := from.strong.Get().name
		w.expect(r.to != nil && name == r.to.name, "Get reached object %d", name)
		w.expect(from.strong.IsUnique() == (r.to.counts[strong] == 1), "IsUnique is wrong")
	}},
	{"overflow", func(w *world, from, _ place, _ int) {
		if r := from.model.strong; r.to != nil && !w.isStale(r) {
			r.to.hasTable = true
			untyped := from.strong.Untyped()
			token := untyped.PassUnretained()
			untyped.Release()
			w.report(token.Retain(1 << 30))
			w.report(token.Release(1 << 30))
		}
	}},

	{"make weak", func(w *world, from, to place, _ int) {
		w.assign(&to.model.weak, from.model.strong, weak)
		to.weak.Set(from.strong.Weak())
	}},
	{"retain weak", func(w *world, from, to place, _ int) {
		w.assign(&to.model.weak, from.model.weak, weak)
		to.weak.Set(from.weak.Retain())
	}},
	{"load weak", func(w *world, from, to place, _ int) {
		w.assign(&to.model.strong, from.model.weak, strong)
		loaded, ok := from.weak.Load()
		w.expect(ok != loaded.IsZero(), "Load's results disagree")
		to.strong.Set(loaded)
	}},
	{"release weak", func(w *world, _, to place, _ int) {
		w.set(&to.model.weak, ref{})
		to.weak.Release()
	}},

	{"make unowned", func(w *world, from, to place, _ int) {
		w.assign(&to.model.unowned, from.model.strong, unowned)
		to.unowned.Set(from.strong.Unowned())
	}},
	{"retain unowned", func(w *world, from, to place, _ int) {
		w.assign(&to.model.unowned, from.model.unowned, unowned)
		to.unowned.Set(from.unowned.Retain())
	}},
	{"load unowned", func(w *world, from, to place, _ int) {
		if from.model.unowned.to == nil {
			w.trouble(lifecycle.ErrZeroHandle)
		} else {
			w.assign(&to.model.strong, from.model.unowned, strong)
		}
		to.strong.Set(from.unowned.Load())
	}},
	{"release unowned", func(w *world, _, to place, _ int) {
		w.set(&to.model.unowned, ref{})
		to.unowned.Release()
	}},

	{"store slot", func(w *world, from, to place, _ int) {
		if to.owner != nil {
			w.assign(&to.owner.slot, from.model.strong, strong)
			to.slot.Store(from.strong.Retain())
		}
	}},
	{"load slot", func(w *world, from, to place, _ int) {
		if from.owner != nil {
			w.assign(&to.model.strong, from.owner.slot, strong)
			loaded, _ := from.slot.Load()
			to.strong.Set(loaded)
		}
	}},
	{"collect", func(w *world, _, _ place, _ int) {
		if !w.aliased { // else counts no longer say what is reachable
			w.collect()
			_, err := cycles.Collect()
			w.report(err)
		}
	}},

	{"copy all", func(w *world, from, to place, _ int) {
		if f := from.model; !w.anyStale(f.strong, f.weak, f.unowned, f.container.held) {
			old := exchange(to.model, w.copyFields(*f))
			w.destroy(&old)
			refs.Assign(to.fields, refs.Copy(from.fields))
		}
	}},
	destroyAll,
}

var destroyAll = operation{"destroy all", func(w *world, _, to place, _ int) {
	old := exchange(to.model, modelFields{})
	w.destroy(&old)
	moved := refs.Move(to.fields)
	refs.Destroy(&moved)
}}

var emptySlot = operation{"empty slot", func(w *world, _, to place, _ int) {
	w.set(&to.owner.slot, ref{})
	to.slot.Release()
}}

// anyStale guards the operations that copy many references, for which the docs do
// not say how far they get before a stale one faults.
func (m *model) anyStale(items ...ref) bool { return slices.ContainsFunc(items, m.isStale) }

// An alias is a copy of a handle that was not retained. Releasing both takes another
// owner's reference, unless tracking is on, and every later misuse follows from that.
var misuses = []operation{
	{"alias strong", func(w *world, from, to place, _ int) {
		w.aliased = true
		w.set(&to.model.strong, from.model.strong)
		to.strong.Set(from.strong) //arcvet:ignore the misuse under test
	}},
	{"alias weak", func(w *world, from, to place, _ int) {
		w.aliased = true
		w.set(&to.model.weak, from.model.weak)
		to.weak.Set(from.weak) //arcvet:ignore the misuse under test
	}},
	{"alias unowned", func(w *world, from, to place, _ int) {
		w.aliased = true
		w.set(&to.model.unowned, from.model.unowned)
		to.unowned.Set(from.unowned) //arcvet:ignore the misuse under test
	}},
	{"use released array", func(w *world, _, to place, _ int) {
		if b := to.model.array; len(b.view()) > 0 && b.owners == 1 {
			w.drop(exchange(&to.model.array, nil))
			w.trouble(lifecycle.ErrStale)
			alias := to.array
			w.catch(to.array.Release)
			alias.Get(0)
		}
	}},
	{"use released box of a container", func(w *world, _, to place, _ int) {
		if b := to.model.container.box; b != nil && b.owners == 1 {
			w.dropContainer(exchange(&to.model.container, modelContainer{}))
			w.trouble(lifecycle.ErrStale)
			alias := to.container
			w.catch(to.container.Release)
			alias.Get()
		}
	}},
}

const (
	keys    = 4
	maxLen  = 24 // of an array
	maxText = 200
)

// index returns one of the indices below length, or one just outside them.
func index(n, length int) (i int, ok bool) {
	i = n%(length+2) - 1
	return i, 0 <= i && i < length
}

// canWrite reports whether r can be retained and stored in b with no stale copy made.
func (m *model) canWrite(b *buffer, r ref) bool { return !m.isStale(r) && !m.anyStale(b.view()...) }

var cowOperations = []operation{
	{"copy array", func(w *world, from, to place, _ int) {
		w.drop(exchange(&to.model.array, from.model.array.share()))
		to.array.Set(from.array.Copy())
	}},
	{"append", func(w *world, from, to place, _ int) {
		if w.canWrite(to.model.array, from.model.strong) && to.array.Len() < maxLen {
			b := w.unshare(&to.model.array, 0)
			b.items = append(b.items, w.retain(from.model.strong))
			to.array.Append(from.strong.Retain())
		}
	}},
	{"store element", func(w *world, from, to place, n int) {
		if w.canWrite(to.model.array, from.model.strong) {
			i, ok := index(n, to.array.Len())
			if ok {
				w.assign(&w.unshare(&to.model.array, 0).items[i], from.model.strong, strong)
			} else {
				w.trouble(lifecycle.ErrOutOfRange)
			}
			to.array.Store(i, from.strong.Retain())
		}
	}},
	{"remove element", func(w *world, from, to place, n int) {
		if w.canWrite(from.model.array, ref{}) {
			i, ok := index(n, from.array.Len())
			if ok {
				b := w.unshare(&from.model.array, 0)
				removed := b.items[i]
				b.items = slices.Delete(b.items, i, i+1)
				w.set(&to.model.strong, removed)
			} else {
				w.trouble(lifecycle.ErrOutOfRange)
			}
			to.strong.Set(from.array.Remove(i))
		}
	}},
	{"replace range", func(w *world, from, to place, n int) {
		length, added := to.array.Len(), from.model.array.view()
		lo := n % 16 % (length + 1)
		hi := lo + n/16%(length-lo+1)
		if w.canWrite(to.model.array, ref{}) && !w.anyStale(added...) && len(added) > 0 && length+len(added) <= maxLen {
			copies := w.retainAll(added)
			b := w.unshare(&to.model.array, 0)
			removed := slices.Clone(b.items[lo:hi])
			b.items = slices.Replace(b.items, lo, hi, copies...)
			w.releaseAll(removed)
			to.array.Replace(lo, hi, from.array.View())
		}
	}},
	{"array of a slice", func(w *world, from, to place, n int) {
		if items := from.model.array.view(); len(items) > 1 && !w.anyStale(items...) {
			lo := 1 + n%(len(items)-1)
			w.drop(exchange(&to.model.array, &buffer{1, w.retainAll(items[lo:])}))
			slice := from.array.Slice(lo, len(items))
			part := slice.Clone()
			slice.Release()
			to.array.Set(part)
		}
	}},

	{"copy dictionary", func(w *world, from, to place, _ int) {
		w.dropDictionary(exchange(&to.model.dictionary, from.model.dictionary.share()))
		to.dictionary.Set(from.dictionary.Copy())
	}},
	{"store key", func(w *world, from, to place, n int) {
		if w.canWrite(to.model.dictionary, from.model.strong) && !from.strong.IsZero() {
			w.assign(&w.unshare(&to.model.dictionary, keys).items[n%keys], from.model.strong, strong)
			to.dictionary.Store(n%keys, from.strong.Retain())
		}
	}},
	{"delete key", func(w *world, _, to place, n int) {
		if items := to.model.dictionary.view(); !w.anyStale(items...) {
			present := items != nil && items[n%keys].to != nil
			if present {
				w.set(&w.unshare(&to.model.dictionary, keys).items[n%keys], ref{})
			}
			w.expect(to.dictionary.Delete(n%keys) == present, "Delete's result is wrong")
		}
	}},

	{"copy box", func(w *world, from, to place, _ int) {
		w.drop(exchange(&to.model.box, from.model.box.share()))
		to.box.Set(from.box.Copy())
	}},
	{"change box", func(w *world, from, to place, _ int) {
		if w.canWrite(to.model.box, from.model.strong) {
			w.assign(&w.unshare(&to.model.box, 1).items[0], from.model.strong, strong)
			to.box.Mutable().Set(from.strong.Retain())
		}
	}},

	{"copy text", func(_ *world, from, to place, _ int) {
		to.model.text = from.model.text
		to.text.Set(from.text.Copy())
	}},
	{"append text", func(_ *world, _, to place, n int) {
		if more := strings.Repeat(string(rune('a'+n%26)), n%20); len(to.model.text) < maxText {
			to.model.text += more
			to.text.AppendBytes([]byte(more))
		}
	}},
	{"cut text", func(w *world, from, to place, n int) {
		length := len(from.model.text)
		lo, ok := index(n, length+1)
		if ok {
			to.model.text = from.model.text[lo:]
		} else {
			w.trouble(lifecycle.ErrOutOfRange)
		}
		part := from.text.Slice(lo, length)
		to.text.Set(part.Clone())
		part.Release()
	}},
}

var containerOperations = []operation{
	{"make container", func(w *world, from, to place, n int) {
		if w.isStale(from.model.strong) {
			return
		}
		r, s := w.retain(from.model.strong), from.strong.Retain()
		var modelled modelContainer
		var made existential.Container[keeper]
		switch n % 3 {
		case 0:
			modelled, made = modelContainer{held: r, full: true}, existential.New[keeper](&inlineKeeper{s})
		case 1:
			modelled = modelContainer{box: &buffer{1, []ref{r}}, full: true}
			made = existential.New[keeper](&boxedKeeper{inlineKeeper: inlineKeeper{s}})
		case 2:
			modelled, made = modelContainer{held: r, isClass: r.to != nil, full: r.to != nil}, existential.New[keeper](&s)
		}
		w.dropContainer(exchange(&to.model.container, modelled))
		to.container.Set(made)
	}},
	{"copy container", func(w *world, from, to place, _ int) {
		if !w.isStale(from.model.container.held) {
			w.dropContainer(exchange(&to.model.container, w.copyContainer(from.model.container)))
			to.container.Set(from.container.Copy())
		}
	}},
	{"copy container by way of Any", func(w *world, from, to place, _ int) {
		c := from.model.container
		if !c.full || !w.canWrite(c.box, c.held) {
			return
		}
		if c = w.copyContainer(c); c.box != nil {
			w.unshare(&c.box, 1) // a cast makes a new box
		}
		w.dropContainer(exchange(&to.model.container, c))
		erased, _ := existential.As[existential.Any](from.container)
		back, _ := existential.As[existential.Container[keeper]](erased)
		erased.Release()
		to.container.Set(back)
	}},
	{"change container", func(w *world, from, to place, _ int) {
		c := &to.model.container
		if !w.canWrite(c.box, from.model.strong) {
			return
		}
		switch {
		case !c.full:
			w.trouble(lifecycle.ErrZeroHandle)
		case c.isClass && w.isStale(c.held):
			w.trouble(w.staleness(c.held))
		case c.isClass:
			w.assign(&c.held.to.fields.strong, from.model.strong, strong)
		case c.box != nil:
			w.assign(&w.unshare(&c.box, 1).items[0], from.model.strong, strong)
		default:
			w.assign(&c.held, from.model.strong, strong)
		}
		to.container.Mutable().Keep(from.strong.Retain())
	}},
	{"cast container", func(w *world, from, to place, _ int) {
		if c := from.model.container; !w.isStale(c.held) {
			if !c.isClass {
				c.held = ref{}
			}
			w.assign(&to.model.strong, c.held, strong)
			s, ok := existential.As[handle](from.container)
			w.expect(ok == c.isClass, "As's result is wrong")
			to.strong.Set(s)
		}
	}},
}
