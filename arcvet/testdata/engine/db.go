package engine

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/refs"
)

// Options are optional: each zero field has a default.
type Options struct {
	MemtableSize, BlockSize, TableSize int
	CacheBlocks                        int
	CompactAt                          int // tables in level 0
	Listeners                          []Listener
	WriteFile                          func(path string, data []byte) error
}

// A Listener hears of each new table, which it is lent for the call.
type Listener interface {
	TableCreated(t refs.Strong[Table])
}

// A DB is an open database. It must be closed.
type DB struct {
	dir      string
	opts     Options
	nextFile atomic.Int64
	cache    refs.Strong[blockCache]
	current  refs.Atomic[version]
	jobs     *refs.Queue[job]
	worker   sync.WaitGroup

	commitMu sync.Mutex // held from a transaction's check to its write

	mu     sync.Mutex
	mem    refs.Strong[memtable]
	frozen []refs.Strong[memtable] // oldest first
	seq    uint64
	closed bool
}

// Open opens the database in dir, and recovers the writes that had not reached a table.
func Open(dir string, opts Options) (_ *DB, err error) {
	opts.MemtableSize, opts.BlockSize = cmp.Or(opts.MemtableSize, 1<<20), cmp.Or(opts.BlockSize, 4096)
	opts.TableSize, opts.CompactAt = cmp.Or(opts.TableSize, 2<<20), cmp.Or(opts.CompactAt, 4)
	if opts.WriteFile == nil {
		opts.WriteFile = func(path string, data []byte) error { return os.WriteFile(path, data, 0o600) }
	}
	db := &DB{dir: dir, opts: opts, cache: newBlockCache(cmp.Or(opts.CacheBlocks, 256))}
	db.jobs = refs.NewQueue[job](context.Background(), 8)
	defer func() {
		if err != nil {
			db.Close()
		}
	}()

	v, err := db.readManifest()
	if err != nil {
		return nil, err
	}
	db.current.Store(v)
	if err := db.recoverLogs(); err != nil {
		return nil, err
	}
	if db.mem, err = newMemtable(db.path(int(db.nextFile.Add(1)), "log")); err != nil {
		return nil, err
	}
	db.worker.Go(db.work)
	return db, nil
}

func (db *DB) path(number int, kind string) string {
	return filepath.Join(db.dir, fmt.Sprintf("%06d.%s", number, kind))
}

func (db *DB) recoverLogs() error {
	logs, err := filepath.Glob(filepath.Join(db.dir, "*.log"))
	if err != nil {
		return err
	}
	for _, path := range logs {
		var number int64
		fmt.Sscanf(filepath.Base(path), "%d.log", &number)
		db.nextFile.Store(max(db.nextFile.Load(), number))
		mem, last, err := replay(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		db.seq = max(db.seq, last)
		db.frozen = append(db.frozen, mem)
	}
	return nil
}

func (db *DB) Put(key, value []byte) error { return db.writeOne(entry{key: key, value: value}) }

func (db *DB) Delete(key []byte) error { return db.writeOne(entry{key: key, deleted: true}) }

func (db *DB) writeOne(e entry) error {
	db.commitMu.Lock()
	defer db.commitMu.Unlock()
	return db.write(e)
}

func (db *DB) write(batch ...entry) error {
	full, err := db.apply(batch)
	if err != nil || !full {
		return err
	}
	return db.scheduleFlush(nil)
}

func (db *DB) apply(batch []entry) (full bool, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		return false, ErrClosed
	}
	for _, e := range batch {
		e.seq = db.seq + 1
		if err := db.mem.Get().add(e, true); err != nil {
			return false, err
		}
		db.seq++
	}
	return db.mem.Get().size >= db.opts.MemtableSize, nil
}

// rotate freezes the memtable and returns it.
func (db *DB) rotate() (refs.Strong[memtable], error) {
	next, err := newMemtable(db.path(int(db.nextFile.Add(1)), "log"))
	if err != nil {
		return refs.Strong[memtable]{}, err
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.closed {
		next.Get().log.Get().flushed = true
		next.Release()
		return refs.Strong[memtable]{}, ErrClosed
	}
	old := db.mem.Take()
	db.mem = next
	db.frozen = append(db.frozen, old.Retain())
	return old, nil
}

func (db *DB) scheduleFlush(done chan<- error) error {
	mem, err := db.rotate()
	if err != nil {
		return err
	}
	return db.jobs.Send(context.Background(), job{upTo: mem, done: done})
}

// Flush returns once all that has been written is in tables.
func (db *DB) Flush() error {
	done := make(chan error, 1)
	if err := db.scheduleFlush(done); err != nil {
		return err
	}
	return <-done
}

// Close waits for the background work. Snapshots and iterators stay good until they are closed.
func (db *DB) Close() error {
	db.mu.Lock()
	if db.closed {
		db.mu.Unlock()
		return ErrClosed
	}
	db.closed = true
	db.mu.Unlock()

	db.jobs.CloseSend()
	db.worker.Wait()
	err := db.jobs.Close()
	db.mem.Release()
	refs.Destroy(&db.frozen)
	db.current.Release()
	db.cache.Release()
	return err
}
