package engine

import (
	"bytes"
	"os"
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

const chunkSize = 4096

// A logFile holds the writes of one memtable until they are in a table.
type logFile struct {
	file    *os.File
	flushed bool
}

func createLog(path string) (refs.Strong[logFile], error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return refs.Strong[logFile]{}, err
	}
	return refs.New(logFile{file: f}), nil
}

func (l *logFile) Deinit() error {
	if err := l.file.Close(); err != nil || !l.flushed {
		return err
	}
	return os.Remove(l.file.Name())
}

// A memtable keeps recent writes in order, in chunks outside Go's heap.
type memtable struct {
	mu      sync.RWMutex
	log     refs.Strong[logFile] // zero for a transaction's writes
	chunks  []refs.Strong[buffer.Buffer]
	used    int // of the last chunk
	size    int
	entries []entry
}

// newMemtable makes an empty memtable, and writes to it go to the log at path.
func newMemtable(path string) (refs.Strong[memtable], error) {
	log, err := createLog(path)
	if err != nil {
		return refs.Strong[memtable]{}, err
	}
	defer log.Release()
	return refs.Init(func(m *memtable) error {
		m.log = log.Retain()
		return m.grow()
	})
}

func (m *memtable) grow() error {
	chunk, err := buffer.New(chunkSize)
	if err != nil {
		return err
	}
	m.chunks = append(m.chunks, chunk.Take())
	m.used = 0
	return nil
}

func (m *memtable) add(e entry, logged bool) error {
	if e.size() > chunkSize {
		return ErrTooLarge
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.chunks) == 0 || m.used+e.size() > chunkSize {
		if err := m.grow(); err != nil {
			return err
		}
	}
	room := m.chunks[len(m.chunks)-1].Get().Bytes()[m.used:]
	record := e.appendTo(room[:0])
	if logged {
		if _, err := m.log.Get().file.Write(record); err != nil {
			return err
		}
	}
	stored, _, err := decodeEntry(record)
	if err != nil {
		return err
	}
	m.used += len(record)
	m.size += len(record)
	i, _ := slices.BinarySearchFunc(m.entries, stored, compareEntries)
	m.entries = slices.Insert(m.entries, i, stored)
	return nil
}

// find returns the newest entry for key that is no later than seq.
func (m *memtable) find(key []byte, seq uint64) (entry, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	i, _ := slices.BinarySearchFunc(m.entries, entry{key: key, seq: seq}, compareEntries)
	if i == len(m.entries) || !bytes.Equal(m.entries[i].key, key) {
		return entry{}, false
	}
	return m.entries[i], true
}

func (m *memtable) sorted() []entry {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Clone(m.entries)
}

// replay makes a memtable of what an earlier run left in the log at path.
func replay(path string) (mem refs.Strong[memtable], last uint64, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return mem, 0, err
	}
	if mem, err = newMemtable(path); err != nil {
		return mem, 0, err
	}
	for len(data) > 0 {
		var e entry
		if e, data, err = decodeEntry(data); err == nil {
			err = mem.Get().add(e, false)
		}
		if err != nil {
			mem.Release()
			return mem, 0, err
		}
		last = max(last, e.seq)
	}
	return mem, last, nil
}
