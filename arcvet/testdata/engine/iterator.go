package engine

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/swiftarc/swiftarc/refs"
)

// An internalIterator walks entries in order. An entry is good until the next move.
type internalIterator interface {
	SeekGE(key []byte) error
	Next() error
	Entry() (entry, bool)
	Close() error
}

func position(entries []entry, key []byte) int {
	i, _ := slices.BinarySearchFunc(entries, entry{key: key, seq: math.MaxUint64}, compareEntries)
	return i
}

type memIter struct {
	mem     refs.Strong[memtable]
	entries []entry
	pos     int
}

func newMemIter(mem refs.Strong[memtable]) internalIterator {
	return &memIter{mem: mem.Retain(), entries: mem.Get().sorted()}
}

func (it *memIter) SeekGE(key []byte) error {
	it.pos = position(it.entries, key)
	return nil
}

func (it *memIter) Next() error {
	it.pos++
	return nil
}

func (it *memIter) Entry() (entry, bool) {
	if it.pos >= len(it.entries) {
		return entry{}, false
	}
	return it.entries[it.pos], true
}

func (it *memIter) Close() error {
	it.entries = nil
	return it.mem.Close()
}

type tableIter struct {
	table      refs.Strong[Table]
	cache      refs.Strong[blockCache]
	block      refs.Strong[block]
	index, pos int
}

func newTableIter(t refs.Strong[Table], cache refs.Strong[blockCache]) *tableIter {
	return &tableIter{table: t.Retain(), cache: cache.Retain()}
}

func (it *tableIter) loadBlock(i int) error {
	it.index, it.pos = i, 0
	if i >= len(it.table.Get().index) {
		it.block.Release()
		return nil
	}
	b, err := it.cache.Get().load(it.table.Get(), i)
	if err != nil {
		return err
	}
	it.block.Set(b)
	return nil
}

func (it *tableIter) SeekGE(key []byte) error {
	if err := it.loadBlock(it.table.Get().seek(key)); err != nil || it.block.IsZero() {
		return err
	}
	it.pos = position(it.block.Get().entries, key)
	return nil
}

func (it *tableIter) Next() error {
	if it.pos+1 == len(it.block.Get().entries) {
		return it.loadBlock(it.index + 1)
	}
	it.pos++
	return nil
}

func (it *tableIter) Entry() (entry, bool) {
	if it.block.IsZero() {
		return entry{}, false
	}
	return it.block.Get().entries[it.pos], true
}

func (it *tableIter) Close() error {
	it.block.Release()
	it.cache.Release()
	return it.table.Close()
}

// A levelIter walks the tables of level 1, and has one of them open at a time.
type levelIter struct {
	version refs.Strong[version]
	cache   refs.Strong[blockCache]
	next    int
	current *tableIter
}

func (it *levelIter) open(i int, key []byte) error {
	if it.current != nil {
		it.current.Close()
		it.current = nil
	}
	tables := it.version.Get().levels[1]
	for ; i < len(tables); i++ {
		candidate := newTableIter(tables[i], it.cache)
		if err := candidate.SeekGE(key); err != nil {
			candidate.Close()
			return err
		}
		if _, ok := candidate.Entry(); ok {
			it.current, it.next = candidate, i+1
			return nil
		}
		candidate.Close()
	}
	return nil
}

func (it *levelIter) SeekGE(key []byte) error { return it.open(0, key) }

func (it *levelIter) Next() error {
	if err := it.current.Next(); err != nil {
		return err
	}
	if _, ok := it.current.Entry(); !ok {
		return it.open(it.next, nil)
	}
	return nil
}

func (it *levelIter) Entry() (entry, bool) {
	if it.current == nil {
		return entry{}, false
	}
	return it.current.Entry()
}

func (it *levelIter) Close() (err error) {
	if it.current != nil {
		err = it.current.Close()
		it.current = nil
	}
	it.version.Release()
	it.cache.Release()
	return err
}

// A mergingIter interleaves other iterators, which it closes.
type mergingIter struct{ sources []internalIterator }

func (it *mergingIter) SeekGE(key []byte) error {
	for _, source := range it.sources {
		if err := source.SeekGE(key); err != nil {
			return err
		}
	}
	return nil
}

func (it *mergingIter) least() (best entry, from internalIterator) {
	for _, source := range it.sources {
		if e, ok := source.Entry(); ok && (from == nil || compareEntries(e, best) < 0) {
			best, from = e, source
		}
	}
	return best, from
}

func (it *mergingIter) Next() error {
	_, from := it.least()
	return from.Next()
}

func (it *mergingIter) Entry() (entry, bool) {
	e, from := it.least()
	return e, from != nil
}

func (it *mergingIter) Close() (err error) {
	for _, source := range it.sources {
		err = errors.Join(err, source.Close())
	}
	it.sources = nil
	return err
}

// An Iterator walks the live keys in order. It must be closed.
type Iterator struct {
	inner      internalIterator
	seq        uint64
	key, value []byte
	started    bool
	err        error
}

// Next moves to the next key, and reports whether there is one.
func (it *Iterator) Next() bool {
	for it.err == nil {
		e, ok := it.inner.Entry()
		if !ok {
			return false
		}
		isNew := e.seq <= it.seq && (!it.started || !bytes.Equal(e.key, it.key))
		if isNew {
			it.key, it.value, it.started = bytes.Clone(e.key), bytes.Clone(e.value), true
		}
		if it.err = it.inner.Next(); isNew && !e.deleted {
			return true
		}
	}
	return false
}

func (it *Iterator) Key() []byte   { return it.key }
func (it *Iterator) Value() []byte { return it.value }

// Close returns the error that ended the walk, if any.
func (it *Iterator) Close() error { return errors.Join(it.err, it.inner.Close()) }
