package interp

import (
	"math"
	"slices"

	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/ir"
	"github.com/swiftarc/swiftarc/cmd/arcplay/internal/syntax"
)

// each lends the elements of a sequence to visit, each in a scope of its own, until that
// returns false. The caller keeps the sequence unchanged.
func (m *machine) each(v *value, t *ir.Type, visit func(operand) bool) {
	one := func(element operand) bool {
		m.spend(1)
		mark := len(m.stack)
		more := visit(element)
		m.unwind(mark)
		return more
	}
	backward := t.Kind == ir.View && t.Name == "reversed()"
	if backward {
		t = t.Base
	}
	switch {
	case t.Kind == ir.Dictionary:
		m.spend(v.dict.Len()) // for the list, however few of them are visited
		for _, entry := range m.entries(v) {
			if !one(borrowed(&entry)) {
				return
			}
		}
	case t.Name == "zip":
		a, b := t.Base.Parts[0].Type, t.Base.Parts[1].Type
		for i := range min(count(&v.parts[0], a), count(&v.parts[1], b)) {
			mark := len(m.stack)
			pair := m.temporary(t.Elem)
			pair.set, pair.parts = true, make([]value, 2)
			m.because("for the next element", nil)
			m.put(&pair.parts[0], elementAt(&v.parts[0], a, i))
			m.put(&pair.parts[1], elementAt(&v.parts[1], b, i))
			more := one(pair)
			if m.unwind(mark); !more {
				return
			}
		}
	case t.Name == "enumerated()":
		offset := int64(-1)
		m.each(v, t.Base, func(element operand) bool {
			offset++
			pair := m.temporary(t.Elem)
			pair.set, pair.parts = true, []value{{set: true, bits: offset}, {}}
			m.because("for the next element", nil)
			m.put(&pair.parts[1], element)
			return visit(pair)
		})
	case t.Kind == ir.View:
		m.each(v, t.Base, func(entry operand) bool { return visit(entry.part(slices.Index([]string{"keys", "values"}, t.Name))) })
	default:
		n := count(v, t)
		for i := range n {
			if backward {
				i = n - 1 - i
			}
			if !one(elementAt(v, t, i)) {
				return
			}
		}
	}
}

// elementAt lends an element of an array or a range.
func elementAt(v *value, t *ir.Type, i uint64) operand {
	if t.Kind == ir.Range {
		return integer(v.parts[0].bits + int64(i))
	}
	return borrowed(&v.array.View()[i])
}

// count returns how many elements a collection has. A range of every Int is one short.
func count(v *value, t *ir.Type) uint64 {
	for t.Kind == ir.View {
		t = t.Base
	}
	if t.Kind != ir.Range {
		return uint64(v.array.Len() + v.dict.Len())
	}
	n := uint64(v.parts[1].bits - v.parts[0].bits)
	if t.Closed && n < math.MaxUint64 {
		n++
	}
	return n
}

// entries returns a dictionary's entries, borrowed.
func (m *machine) entries(v *value) (all []value) {
	m.holdEvents(func() { all = slices.Collect(v.dict.Values()) }) // the loop's own retain is none of Swift's
	return all
}

func (m *machine) append(array *value, t *ir.Type, x operand) {
	m.insert(array, t, array.array.Len(), x)
}

func (m *machine) insert(array *value, t *ir.Type, i int, x operand) {
	m.spend(workPerValue + (array.array.Len()-i)/4)
	m.write(array, t, func() { array.array.Insert(i, value{}) })
	m.because("for an element", nil)
	m.put(array.array.Mutable(i), x)
}

func (m *machine) appendAll(array *value, t *ir.Type, from *value, fromType *ir.Type) {
	array.set = true
	m.each(from, fromType, func(element operand) bool {
		m.append(array, t, element)
		return true
	})
}

// elements unshares an array and returns its elements.
func (m *machine) elements(array *value, t *ir.Type) (all []value) {
	m.write(array, t, func() { all = array.array.MutableView() })
	return all
}

// requireIndex returns an index that is below limit.
func (m *machine) requireIndex(at syntax.Node, index operand, limit int) int {
	if index.bits < 0 || index.bits >= int64(limit) {
		m.trap(at, "Index out of range")
	}
	return int(index.bits)
}

// lookUp returns the value for a key, to read, or nil.
func (m *machine) lookUp(dict *value, t *ir.Type, key operand) *value {
	if entry, ok := dict.dict.Get(m.keyOf(key.value, t.Key)); ok {
		return &entry.parts[1]
	}
	return nil
}

// entryFor unshares a dictionary and returns the place of a key's value, which is empty if the key is new.
func (m *machine) entryFor(dict *value, t *ir.Type, key operand) *value {
	var entry *value
	text := m.keyOf(key.value, t.Key)
	if m.write(dict, t, func() { entry = dict.dict.Mutable(text) }); entry.parts == nil {
		m.spendOn(3)
		entry.set, entry.parts = true, make([]value, 2)
		m.put(&entry.parts[0], borrowed(key.value))
	}
	return &entry.parts[1]
}

// removeEntry moves a key's value into an optional, if there is one.
func (m *machine) removeEntry(result, dict *value, t *ir.Type, key operand) {
	if result.set = true; m.lookUp(dict, t, key) == nil {
		return
	}
	m.put(result.wrap(), operand{m.entryFor(dict, t, key), true})
	dict.dict.Delete(m.keyOf(key.value, t.Key))
}

func (m *machine) readElement(base *value, key operand, e *ir.Index) operand {
	t := e.Base.Info().Type
	if t.Kind == ir.Array {
		return borrowed(&base.array.View()[m.requireIndex(e, key, base.array.Len())])
	}
	found, result := m.lookUp(base, t, key), m.temporary(e.Type)
	m.because("for a copy of %s", e)
	switch result.set = true; {
	case found != nil && e.Default != nil:
		m.put(result.value, borrowed(found))
	case found != nil:
		m.put(result.wrap(), borrowed(found))
	case e.Default != nil:
		m.evalInto(result.value, e.Default)
	}
	return result
}

func (m *machine) changeElement(base *value, key operand, c change, e *ir.Index) {
	t := e.Base.Info().Type
	switch {
	case t.Kind == ir.Array:
		i := m.requireIndex(e, key, base.array.Len())
		m.apply(c, &m.elements(base, t)[i], e)
		return
	case e.Default != nil:
		if m.lookUp(base, t, key) == nil { // even an assignment stores the default first
			first := m.scoped(t.Elem, func(first *value) { m.evalInto(first, e.Default) })
			m.put(m.entryFor(base, t, key), first)
		}
		m.apply(c, m.entryFor(base, t, key), e)
		return
	case c.use != nil:
		if c.with = m.temporary(e.Type); m.lookUp(base, t, key) != nil {
			m.put(c.with.wrap(), operand{m.entryFor(base, t, key), true})
		}
		c.use(c.with.value)
	}
	if c.with.isNil() {
		old := m.temporary(e.Type)
		m.removeEntry(old.value, base, t, key)
		m.because("as %s is removed", e)
		destroy(old.value)
		return
	}
	at := m.entryFor(base, t, key)
	m.because("for %s", e)
	if c.with = c.with.part(0); !c.with.owned {
		c.with = m.copied(c.with, t.Elem)
	}
	m.because("as %s is overwritten", e)
	m.replace(at, t.Elem, c.with)
}

// changeCollection runs a mutating method of an array or a dictionary.
func (m *machine) changeCollection(result *value, e *ir.Call, self *value, args []operand) {
	t, n := e.Self.Info().Type, self.array.Len()
	remove := func(to *value, i int) {
		m.spend((n - i) / 4)
		m.elements(self, t)
		*to = self.array.Remove(i)
	}
	switch name := e.Func.Name; name {
	case "append(_:)":
		m.append(self, t, args[0])
	case "append(contentsOf:)":
		m.appendAll(self, t, args[0].value, t)
	case "insert(_:at:)":
		m.insert(self, t, m.requireIndex(e, args[1], n+1), args[0])
	case "remove(at:)":
		remove(result, m.requireIndex(e, args[0], n))
	case "removeFirst()", "removeLast()":
		end := map[string]string{"removeFirst()": "first", "removeLast()": "last"}[name]
		if n == 0 {
			m.trap(e, "Can't remove %s element from an empty collection", end)
		}
		remove(result, map[string]int{"first": 0, "last": n - 1}[end])
	case "popLast()":
		if n > 0 {
			remove(result.wrap(), n-1)
		}
	case "removeAll()":
		m.because("as %s is emptied", e.Self)
		m.replace(self, t, borrowed(&value{}))
	case "removeAll(where:)":
		m.removeWhere(self, t, args[0])
	case "reserveCapacity(_:)":
		m.spend(int(min(max(args[0].bits, 0), maxWork)) * workPerValue)
		m.write(self, t, func() { self.array.Reserve(int(max(args[0].bits, 0))) })
	case "swapAt(_:_:)":
		if args[0].bits != args[1].bits {
			i, j := m.requireIndex(e, args[0], n), m.requireIndex(e, args[1], n)
			m.write(self, t, func() { self.array.Swap(i, j) })
		}
	case "removeValue(forKey:)":
		m.removeEntry(result, self, t, args[0])
	case "updateValue(_:forKey:)":
		known, at := m.lookUp(self, t, args[1]) != nil, m.entryFor(self, t, args[1])
		if known {
			m.put(result.wrap(), operand{at, true})
		}
		m.because("for an entry", nil)
		m.put(at, args[0])
	}
}

// removeWhere asks about every element first, since the program may stop in the middle.
func (m *machine) removeWhere(array *value, t *ir.Type, test operand) {
	var doomed []bool
	m.each(array, t, func(element operand) bool {
		doomed = append(doomed, m.callback(test, element).isTrue())
		return true
	})
	if !slices.Contains(doomed, true) {
		return
	}
	// Swift swaps each survivor forward, which decides the order in which the others go.
	all, kept := m.elements(array, t), 0
	for i := range all {
		if !doomed[i] {
			all[kept], all[i] = all[i], all[kept]
			kept++
		}
	}
	m.because("as it is removed from the array", nil)
	array.array.RemoveRange(kept, len(all))
}

// readSequence runs a method that goes through a sequence.
func (m *machine) readSequence(result *value, e *ir.Call, self *value, args []operand) {
	t := e.Self.Info().Type
	all := func(visit func(operand)) {
		m.each(self, t, func(x operand) bool { visit(x); return true })
	}
	find := func(test func(operand) bool, found func(x operand, i int64)) {
		i := int64(-1)
		m.each(self, t, func(x operand) bool {
			if i++; !test(x) {
				return true
			}
			found(x, i)
			return false
		})
	}
	passes := func(x operand) bool { return m.callback(args[0], x).isTrue() }
	switch e.Func.Name {
	case "forEach(_:)":
		all(func(x operand) { m.callback(args[0], x) })
	case "map(_:)":
		all(func(x operand) { m.append(result, e.Type, m.callback(args[0], x)) })
	case "compactMap(_:)":
		all(func(x operand) {
			if mapped := m.callback(args[0], x); !mapped.isNil() {
				m.append(result, e.Type, mapped.part(0))
			}
		})
	case "filter(_:)":
		all(func(x operand) {
			if keep := passes(x); keep && t.Kind == ir.Dictionary {
				m.put(m.entryFor(result, t, x.part(0)), x.part(1))
			} else if keep {
				m.append(result, e.Type, x)
			}
		})
	case "min()", "max()":
		all(func(x operand) {
			if result.isNil() {
				m.put(result.wrap(), x)
			} else if m.less(x.value, &result.parts[0], t.Elem, e.Func.Name == "max()") {
				m.replace(&result.parts[0], t.Elem, x)
			}
		})
	case "reduce(_:_:)":
		m.put(result, borrowed(args[0].value))
		all(func(x operand) { m.replace(result, e.Type, m.callback(args[1], borrowed(result), x)) })
	case "contains(_:)":
		if t.Kind == ir.Range {
			m.put(result, boolean(inRange(args[0].bits, self, t)))
			return
		}
		passes = func(x operand) bool { return m.equal(x.value, args[0].value, t.Elem) }
		fallthrough
	case "contains(where:)":
		find(passes, func(operand, int64) { result.bits = 1 })
	case "first(where:)":
		find(passes, func(x operand, _ int64) { m.put(result.wrap(), x) })
	case "firstIndex(where:)":
		find(passes, func(_ operand, i int64) { m.put(result.wrap(), integer(i)) })
	case "Array":
		if t.Kind == ir.Array {
			m.put(result, borrowed(self))
		} else {
			m.appendAll(result, e.Type, self, t)
		}
	case "sorted()", "sorted(by:)":
		m.appendAll(result, e.Type, self, t)
		m.sort(result, e.Type, args)
	}
}

// sort orders pointers, so that the array is whole wherever the program stops.
func (m *machine) sort(array *value, t *ir.Type, by []operand) {
	all := m.elements(array, t)
	order := make([]*value, len(all))
	for i := range all {
		order[i] = &all[i]
	}
	slices.SortStableFunc(order, func(a, b *value) int {
		m.spend(1)
		if len(by) == 0 && m.less(a, b, t.Elem, false) || len(by) > 0 && m.callback(by[0], borrowed(a), borrowed(b)).isTrue() {
			return -1
		}
		return 0 // the sort asks only whether a is less
	})
	sorted := make([]value, len(all))
	for i, v := range order {
		sorted[i] = *v
	}
	copy(all, sorted)
}
