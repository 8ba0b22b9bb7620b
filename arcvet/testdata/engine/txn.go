package engine

import (
	"bytes"
	"errors"
	"math"

	"github.com/swiftarc/swiftarc/refs"
)

// A Txn reads from a snapshot and keeps its writes to itself until Commit. It ends with
// Commit or Rollback, and Rollback after Commit does nothing.
type Txn struct {
	db     *DB
	snap   *Snapshot
	writes refs.Strong[memtable]
	count  uint64
	done   bool
}

func (db *DB) Begin() (*Txn, error) {
	snap, err := db.NewSnapshot()
	if err != nil {
		return nil, err
	}
	return &Txn{db: db, snap: snap, writes: refs.New(memtable{})}, nil
}

func (t *Txn) Get(key []byte) ([]byte, error) {
	if t.done {
		return nil, ErrClosed
	}
	e, ok := t.writes.Get().find(key, math.MaxUint64)
	switch {
	case !ok:
		return t.snap.Get(key)
	case e.deleted:
		return nil, ErrNotFound
	}
	return bytes.Clone(e.value), nil
}

func (t *Txn) Put(key, value []byte) error { return t.write(entry{key: key, value: value}) }

func (t *Txn) Delete(key []byte) error { return t.write(entry{key: key, deleted: true}) }

func (t *Txn) write(e entry) error {
	if t.done {
		return ErrClosed
	}
	t.count++
	e.seq = t.count
	return t.writes.Get().add(e, false)
}

// Reset forgets the writes so far.
func (t *Txn) Reset() {
	if !t.done && t.writes.Get().size > 0 {
		t.writes.Set(refs.New(memtable{}))
	}
}

func (t *Txn) Rollback() {
	if t.done {
		return
	}
	t.done = true
	t.writes.Release()
	t.snap.Close()
}

// Commit applies the writes, unless one of their keys was written since Begin.
func (t *Txn) Commit() error {
	if t.done {
		return ErrClosed
	}
	defer t.Rollback()
	t.db.commitMu.Lock()
	defer t.db.commitMu.Unlock()
	var batch []entry
	for _, e := range t.writes.Get().sorted() {
		if len(batch) == 0 || !bytes.Equal(e.key, batch[len(batch)-1].key) {
			batch = append(batch, e)
		}
	}
	if err := t.checkConflicts(batch); err != nil {
		return err
	}
	return t.db.write(batch...)
}

func (t *Txn) checkConflicts(batch []entry) error {
	now, err := t.db.loadReadState()
	if err != nil {
		return err
	}
	defer now.unref()
	for _, e := range batch {
		p, err := now.newest(e.key)
		if errors.Is(err, ErrNotFound) {
			continue
		} else if err != nil {
			return err
		}
		later := p.entry.seq > t.snap.state.seq
		p.Close()
		if later {
			return ErrConflict
		}
	}
	return nil
}

// Update runs f in a transaction, and commits it if f succeeds.
func (db *DB) Update(f func(*Txn) error) error {
	txn, err := db.Begin()
	if err != nil {
		return err
	}
	defer txn.Rollback()
	if err := f(txn); err != nil {
		return err
	}
	return txn.Commit()
}
