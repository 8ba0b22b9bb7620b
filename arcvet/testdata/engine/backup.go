package engine

import (
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/swiftarc/swiftarc/refs"
)

// Verify checks the checksum of every block, with a goroutine for each table.
func (db *DB) Verify() error {
	v, ok := db.current.Load()
	if !ok {
		return ErrClosed
	}
	results, count := make(chan error), 0
	for _, tables := range v.Get().levels {
		for _, t := range tables {
			count++
			go verifyTable(t.Retain(), results)
		}
	}
	v.Release()
	var err error
	for range count {
		err = errors.Join(err, <-results)
	}
	return err
}

func verifyTable(t refs.Strong[Table], results chan<- error) {
	var err error
	for i := 0; i < len(t.Get().index) && err == nil; i++ {
		var b refs.Strong[block]
		b, err = t.Get().readBlock(i)
		b.Release()
	}
	t.Release()
	results <- err
}

// Export copies the tables to w in the background, once start is closed. The channel
// gives the outcome.
func (db *DB) Export(w io.Writer, start <-chan struct{}) <-chan error {
	done := make(chan error, 1)
	v, ok := db.current.Load()
	if !ok {
		done <- ErrClosed
		return done
	}
	go func() {
		<-start
		err := v.Get().each(func(_ int, t refs.Strong[Table]) error {
			_, err := w.Write(t.Get().Contents())
			return err
		})
		v.Release()
		done <- err
	}()
	return done
}

// An Archiver is a Listener that keeps the latest tables until they have been shipped,
// even if they are compacted away meanwhile. It must be closed.
type Archiver struct {
	Limit int

	mu      sync.Mutex
	pending []refs.Strong[Table]
	last    refs.Weak[Table]
}

func (a *Archiver) TableCreated(t refs.Strong[Table]) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pending = append(a.pending, t.Retain())
	a.last.Set(t.Weak())
	if len(a.pending) > a.Limit {
		a.pending[0].Release()
		a.pending = slices.Delete(a.pending, 0, 1)
	}
}

// Latest returns the name of the newest table, if it still exists.
func (a *Archiver) Latest() (string, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	t, ok := a.last.Load()
	if !ok {
		return "", false
	}
	defer t.Release()
	return t.Get().Name(), true
}

// Ship offers each pending table to send, and keeps those for which it fails.
func (a *Archiver) Ship(send func(name string, data []byte) error) (failed int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pending = slices.DeleteFunc(a.pending, func(t refs.Strong[Table]) bool {
		if send(t.Get().Name(), t.Get().Contents()) != nil {
			return false
		}
		t.Release()
		return true
	})
	return len(a.pending)
}

func (a *Archiver) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	refs.Destroy(&a.pending)
	a.last.Release()
}
