package engine

import (
	"bytes"
	"errors"

	"github.com/swiftarc/swiftarc/refs"
)

// A readState is everything that a read at one moment can need.
type readState struct {
	mems    []refs.Strong[memtable] // newest first
	version refs.Strong[version]
	cache   refs.Strong[blockCache]
	seq     uint64
}

func (db *DB) loadReadState() (*readState, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		return nil, ErrClosed
	}
	rs := &readState{seq: db.seq, cache: db.cache.Retain()}
	rs.version, _ = db.current.Load()
	rs.mems = append(rs.mems, db.mem.Retain())
	for i := len(db.frozen) - 1; i >= 0; i-- {
		rs.mems = append(rs.mems, db.frozen[i].Retain())
	}
	return rs, nil
}

func (rs *readState) unref() {
	for i := range rs.mems {
		rs.mems[i].Release()
	}
	rs.version.Release()
	rs.cache.Release()
}

// A Pinned is a value that has not been copied. It must be closed.
type Pinned struct {
	entry entry
	mem   refs.Strong[memtable]
	block refs.Strong[block]
}

// Bytes returns the value, which is good until Close.
func (p *Pinned) Bytes() []byte { return p.entry.value }

func (p *Pinned) Close() {
	p.mem.Release()
	p.block.Release()
}

// newest pins the last write to key, which may be a deletion.
func (rs *readState) newest(key []byte) (Pinned, error) {
	for _, mem := range rs.mems {
		if e, ok := mem.Get().find(key, rs.seq); ok {
			return Pinned{entry: e, mem: mem.Retain()}, nil
		}
	}
	e, b, err := rs.version.Get().find(rs.cache.Get(), key, rs.seq)
	if err != nil {
		return Pinned{}, err
	}
	return Pinned{entry: e, block: b}, nil
}

func (rs *readState) pin(key []byte) (Pinned, error) {
	p, err := rs.newest(key)
	if err != nil {
		return Pinned{}, err
	}
	if p.entry.deleted {
		p.Close()
		return Pinned{}, ErrNotFound
	}
	return p, nil
}

func (rs *readState) get(key []byte) ([]byte, error) {
	p, err := rs.pin(key)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return bytes.Clone(p.Bytes()), nil
}

func (rs *readState) newIterator(from []byte) (*Iterator, error) {
	merged := &mergingIter{}
	for _, mem := range rs.mems {
		merged.sources = append(merged.sources, newMemIter(mem))
	}
	for _, t := range rs.version.Get().levels[0] {
		merged.sources = append(merged.sources, newTableIter(t, rs.cache))
	}
	merged.sources = append(merged.sources, &levelIter{version: rs.version.Retain(), cache: rs.cache.Retain()})
	if err := merged.SeekGE(from); err != nil {
		return nil, errors.Join(err, merged.Close())
	}
	return &Iterator{inner: merged, seq: rs.seq}, nil
}

// Get returns a copy of the key's value.
func (db *DB) Get(key []byte) ([]byte, error) {
	rs, err := db.loadReadState()
	if err != nil {
		return nil, err
	}
	defer rs.unref()
	return rs.get(key)
}

// Pin returns the key's value where it lies.
func (db *DB) Pin(key []byte) (Pinned, error) {
	rs, err := db.loadReadState()
	if err != nil {
		return Pinned{}, err
	}
	defer rs.unref()
	return rs.pin(key)
}

// NewIterator starts a walk at the first key that is not before from.
func (db *DB) NewIterator(from []byte) (*Iterator, error) {
	rs, err := db.loadReadState()
	if err != nil {
		return nil, err
	}
	defer rs.unref()
	return rs.newIterator(from)
}

// A Snapshot reads the database as it was at one moment. It must be closed.
type Snapshot struct{ state *readState }

func (db *DB) NewSnapshot() (*Snapshot, error) {
	rs, err := db.loadReadState()
	if err != nil {
		return nil, err
	}
	return &Snapshot{state: rs}, nil
}

func (s *Snapshot) Get(key []byte) ([]byte, error) { return s.state.get(key) }

func (s *Snapshot) NewIterator(from []byte) (*Iterator, error) { return s.state.newIterator(from) }

func (s *Snapshot) Close() { s.state.unref() }
