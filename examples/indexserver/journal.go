//go:build cgo && (linux || darwin)

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"

	"github.com/swiftarc/swiftarc/refs"
)

// A journal is one user's file of queries. It is open and locked only while some request
// of that user's is writing, and requests that overlap share it.
type journal struct {
	mu      sync.Mutex
	pending refs.Strong[refs.Resource[*block]]
	file    refs.Strong[refs.Resource[*os.File]] // closing it ends the lock
}

func openJournal(path string) (refs.Strong[journal], error) {
	return refs.Init(func(j *journal) error {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		j.file = refs.AdoptCloser(f)
		if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
			return fmt.Errorf("locking %s: %w", path, err)
		}
		j.pending = refs.AdoptCounted(newBlock()) // takes over the block's own count
		return nil
	})
}

// Deinit writes the queries of all who shared the journal, before the file is closed.
func (j *journal) Deinit() error {
	_, err := j.pending.Get().Value.WriteTo(j.file.Get().Value)
	return err
}

func (j *journal) add(query string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	fmt.Fprintf(j.pending.Get().Value, "%q\n", query)
}

type journals struct {
	dir  string
	open refs.Cache[string, journal]
}

func newJournals(dir string) *journals {
	// Without Exclusive, a request could open a journal while the last one's Deinit is
	// still writing, and find the file locked.
	return &journals{dir: dir, open: refs.Cache[string, journal]{Exclusive: true}}
}

var (
	userName   = regexp.MustCompile(`^[a-z0-9]{1,32}$`)
	errBadUser = errors.New("user must be 1 to 32 small letters or digits")
)

func (all *journals) note(ctx context.Context, user, query string) error {
	if !userName.MatchString(user) {
		return errBadUser
	}
	j, err := all.open.LoadOrCreate(ctx, user, func() (refs.Strong[journal], error) {
		return openJournal(filepath.Join(all.dir, user+".journal"))
	})
	if err != nil {
		return err
	}
	j.Get().add(query)
	return j.Close() // which has Deinit's error, if this was the last user
}
