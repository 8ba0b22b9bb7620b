package engine

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"sort"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

// A Table is a sorted file of blocks. Each block is its length, a checksum and entries.
type Table struct {
	number   int
	path     string
	data     refs.Strong[buffer.Buffer]
	index    []blockHandle
	smallest []byte
	lastSeq  uint64
	obsolete atomic.Bool
}

type blockHandle struct {
	offset, length int
	last           []byte
}

const blockHeader = 8

// Deinit removes the file if no version lists it any more.
func (t *Table) Deinit() error {
	if err := t.data.Close(); err != nil || !t.obsolete.Load() {
		return err
	}
	return os.Remove(t.path)
}

// Name returns the path of the table's file.
func (t *Table) Name() string { return t.path }

// Contents returns the bytes of the file, which last as long as the table.
func (t *Table) Contents() []byte { return t.data.Get().Bytes() }

func (t *Table) largest() []byte { return t.index[len(t.index)-1].last }

func (t *Table) overlaps(from, to []byte) bool {
	return bytes.Compare(t.smallest, to) <= 0 && bytes.Compare(from, t.largest()) <= 0
}

// seek returns the first block that can hold key or anything after it.
func (t *Table) seek(key []byte) int {
	return sort.Search(len(t.index), func(i int) bool { return bytes.Compare(t.index[i].last, key) >= 0 })
}

func openTable(path string, number int) (refs.Strong[Table], error) {
	data, err := buffer.Open(path)
	if err != nil {
		return refs.Strong[Table]{}, err
	}
	t := refs.New(Table{number: number, path: path, data: data.Take()})
	if err := t.Get().readIndex(); err != nil {
		t.Release()
		return refs.Strong[Table]{}, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func (t *Table) readIndex() error {
	data := t.Contents()
	for offset := 0; offset < len(data); {
		if len(data)-offset < blockHeader {
			return ErrCorrupt
		}
		length := blockHeader + int(binary.LittleEndian.Uint32(data[offset:]))
		if offset+length > len(data) {
			return ErrCorrupt
		}
		entries, err := decodeBlock(data[offset+blockHeader : offset+length])
		if err != nil {
			return err
		}
		if offset == 0 {
			t.smallest = bytes.Clone(entries[0].key)
		}
		for _, e := range entries {
			t.lastSeq = max(t.lastSeq, e.seq)
		}
		t.index = append(t.index, blockHandle{offset, length, bytes.Clone(entries[len(entries)-1].key)})
		offset += length
	}
	return nil
}

func decodeBlock(data []byte) (entries []entry, err error) {
	for len(data) > 0 || len(entries) == 0 {
		var e entry
		if e, data, err = decodeEntry(data); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// A block is a decoded piece of a table. It keeps the mapping, and not the table.
type block struct {
	view    refs.Strong[buffer.Buffer]
	entries []entry
}

func (t *Table) readBlock(i int) (refs.Strong[block], error) {
	view, err := t.data.Get().View(t.index[i].offset, t.index[i].length)
	if err != nil {
		return refs.Strong[block]{}, err
	}
	defer view.Release()
	data := view.Get().Bytes()
	if crc32.ChecksumIEEE(data[blockHeader:]) != binary.LittleEndian.Uint32(data[4:]) {
		return refs.Strong[block]{}, fmt.Errorf("%s: block %d: %w", t.path, i, ErrCorrupt)
	}
	entries, err := decodeBlock(data[blockHeader:])
	if err != nil {
		return refs.Strong[block]{}, err
	}
	return refs.New(block{view: view.Take(), entries: entries}), nil
}

// A tableWriter cuts a sorted run of entries into tables.
type tableWriter struct {
	db          *DB
	file, block []byte
	lastKey     []byte
	outputs     []refs.Strong[Table]
}

func (w *tableWriter) add(e entry) error {
	// All the versions of one key stay in one block.
	if !bytes.Equal(e.key, w.lastKey) && len(w.block) >= w.db.opts.BlockSize {
		w.endBlock()
		if len(w.file) >= w.db.opts.TableSize {
			if err := w.endTable(); err != nil {
				return err
			}
		}
	}
	w.lastKey = append(w.lastKey[:0], e.key...)
	w.block = e.appendTo(w.block)
	return nil
}

func (w *tableWriter) endBlock() {
	if len(w.block) > 0 {
		w.file = binary.LittleEndian.AppendUint32(w.file, uint32(len(w.block)))
		w.file = binary.LittleEndian.AppendUint32(w.file, crc32.ChecksumIEEE(w.block))
		w.file, w.block = append(w.file, w.block...), w.block[:0]
	}
}

func (w *tableWriter) endTable() error {
	if len(w.file) == 0 {
		return nil
	}
	number := int(w.db.nextFile.Add(1))
	path := w.db.path(number, "sst")
	if err := w.db.opts.WriteFile(path, w.file); err != nil {
		return err
	}
	w.file = w.file[:0]
	t, err := openTable(path, number)
	if err != nil {
		return err
	}
	w.outputs = append(w.outputs, t)
	return nil
}

// finish hands over the tables that were written.
func (w *tableWriter) finish() ([]refs.Strong[Table], error) {
	w.endBlock()
	if err := w.endTable(); err != nil {
		return nil, err
	}
	outputs := w.outputs
	w.outputs = nil
	return outputs, nil
}

// abandon removes whatever finish has not handed over.
func (w *tableWriter) abandon() {
	for _, t := range w.outputs {
		t.Get().obsolete.Store(true)
		t.Release()
	}
	w.outputs = nil
}
