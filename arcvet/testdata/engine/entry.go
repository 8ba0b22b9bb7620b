// Package engine is a small log-structured key-value store. Writes go to a log and a
// memtable; full memtables become tables in level 0; and compaction merges those into
// level 1. Readers pin what they use, so a table's file goes when its last reader does.
//
// It is test data for the ownership tools, written as an application would be.
package engine

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
)

var (
	ErrNotFound = errors.New("engine: key not found")
	ErrClosed   = errors.New("engine: closed")
	ErrCorrupt  = errors.New("engine: corrupt data")
	ErrConflict = errors.New("engine: the transaction conflicts with a later write")
	ErrTooLarge = errors.New("engine: entry too large")
)

// An entry is one write. Its slices belong to whatever it was read from.
type entry struct {
	key, value []byte
	seq        uint64
	deleted    bool
}

// compareEntries orders by key, and then newest first.
func compareEntries(a, b entry) int {
	return cmp.Or(bytes.Compare(a.key, b.key), cmp.Compare(b.seq, a.seq))
}

const entryHeader = 13

func (e entry) size() int { return entryHeader + len(e.key) + len(e.value) }

func (e entry) appendTo(out []byte) []byte {
	out = binary.LittleEndian.AppendUint64(out, e.seq)
	out = binary.LittleEndian.AppendUint16(out, uint16(len(e.key)))
	out = binary.LittleEndian.AppendUint16(out, uint16(len(e.value)))
	if e.deleted {
		out = append(out, 1)
	} else {
		out = append(out, 0)
	}
	return append(append(out, e.key...), e.value...)
}

// decodeEntry returns the first entry of data, which it points into, and the rest.
func decodeEntry(data []byte) (e entry, rest []byte, err error) {
	if len(data) < entryHeader {
		return e, nil, ErrCorrupt
	}
	keyEnd := entryHeader + int(binary.LittleEndian.Uint16(data[8:]))
	end := keyEnd + int(binary.LittleEndian.Uint16(data[10:]))
	if end > len(data) {
		return e, nil, ErrCorrupt
	}
	e.seq, e.deleted = binary.LittleEndian.Uint64(data), data[12] == 1
	e.key, e.value = data[entryHeader:keyEnd], data[keyEnd:end]
	return e, data[end:], nil
}
