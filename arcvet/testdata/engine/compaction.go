package engine

import (
	"bytes"
	"context"
	"slices"

	"github.com/swiftarc/swiftarc/refs"
)

// A job asks for the frozen memtables to be flushed, up to and including one of them.
type job struct {
	upTo refs.Strong[memtable]
	done chan<- error
}

// work is the background goroutine.
func (db *DB) work() {
	for {
		j, err := db.jobs.Receive(context.Background())
		if err != nil {
			return
		}
		err = db.flushUpTo(j.upTo)
		j.upTo.Release()
		if err == nil {
			err = db.maybeCompact()
		}
		if j.done != nil {
			j.done <- err
		}
	}
}

func (db *DB) flushUpTo(last refs.Strong[memtable]) error {
	for {
		db.mu.Lock()
		if !slices.ContainsFunc(db.frozen, func(m refs.Strong[memtable]) bool { return m.ID() == last.ID() }) {
			db.mu.Unlock()
			return nil
		}
		mem := db.frozen[0].Retain()
		db.mu.Unlock()

		err := db.flush(mem)
		mem.Release()
		if err != nil {
			return err
		}

		db.mu.Lock()
		db.frozen[0].Release()
		db.frozen = db.frozen[1:]
		db.mu.Unlock()
	}
}

func (db *DB) flush(mem refs.Strong[memtable]) error {
	it := newMemIter(mem)
	defer it.Close()
	tables, err := db.writeTables(it, false)
	if err != nil {
		return err
	}
	edit := versionEdit{added: tables}
	defer edit.release()
	if err := db.install(&edit); err != nil {
		return err
	}
	mem.Get().log.Get().flushed = true
	return nil
}

// writeTables writes the newest entry of each key. Snapshots pin their own tables, so
// they do not need the older ones.
func (db *DB) writeTables(it internalIterator, dropDeleted bool) ([]refs.Strong[Table], error) {
	w := &tableWriter{db: db}
	defer w.abandon()
	if err := it.SeekGE(nil); err != nil {
		return nil, err
	}
	var last []byte
	for e, ok := it.Entry(); ok; e, ok = it.Entry() {
		if last == nil || !bytes.Equal(e.key, last) {
			last = append([]byte{}, e.key...)
			if !e.deleted || !dropDeleted {
				if err := w.add(e); err != nil {
					return nil, err
				}
			}
		}
		if err := it.Next(); err != nil {
			return nil, err
		}
	}
	return w.finish()
}

// A compaction merges all of level 0 with the tables of level 1 that it overlaps.
type compaction struct {
	version refs.Strong[version]
	inputs  []refs.Strong[Table]
	edit    versionEdit
}

// pickCompaction returns nil if there is nothing to do.
func (db *DB) pickCompaction() *compaction {
	v, _ := db.current.Load()
	young := v.Get().levels[0]
	if len(young) < db.opts.CompactAt {
		v.Release()
		return nil
	}
	c := &compaction{version: v.Take(), edit: versionEdit{level: 1, removed: map[int]bool{}}}
	from, to := young[0].Get().smallest, young[0].Get().largest()
	for _, t := range young {
		if bytes.Compare(t.Get().smallest, from) < 0 {
			from = t.Get().smallest
		}
		if bytes.Compare(t.Get().largest(), to) > 0 {
			to = t.Get().largest()
		}
		c.addInput(t)
	}
	for _, t := range c.version.Get().levels[1] {
		if t.Get().overlaps(from, to) {
			c.addInput(t)
		}
	}
	return c
}

func (c *compaction) addInput(t refs.Strong[Table]) {
	c.inputs = append(c.inputs, t.Retain())
	c.edit.removed[t.Get().number] = true
}

func (c *compaction) finish() {
	c.edit.release()
	for _, t := range c.inputs {
		t.Release()
	}
	c.inputs = nil
	c.version.Release()
}

func (db *DB) maybeCompact() error {
	c := db.pickCompaction()
	if c == nil {
		return nil
	}
	defer c.finish()

	// A private cache keeps the compaction from pushing out what readers use.
	scratch := newBlockCache(1)
	defer scratch.Release()
	var merged mergingIter
	defer merged.Close()
	for _, t := range c.inputs {
		merged.sources = append(merged.sources, newTableIter(t, scratch))
	}
	outputs, err := db.writeTables(&merged, true)
	if err != nil {
		return err
	}
	c.edit.added = outputs
	return db.install(&c.edit)
}
