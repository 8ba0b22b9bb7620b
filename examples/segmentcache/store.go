package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

// A version is the store's content at one moment: a segment for each shard.
type version struct {
	number   int
	segments []refs.Strong[segment]
}

// A store has any number of readers and one writer. It needs no lock of its own, no
// list of readers and no thread that looks for files to delete.
type store struct {
	dir     string
	shards  int
	current refs.Atomic[version]
	tables  refs.Cache[string, table] // by path: readers share a mapping while any needs it
}

var errClosed = errors.New("the store is closed")

func newStore(dir string, shards int) *store {
	s := &store{dir: dir, shards: shards}
	s.current.Store(refs.New(version{segments: make([]refs.Strong[segment], shards)}))
	return s
}

// commit replaces the content of some shards, all at once or not at all.
func (s *store) commit(changes map[int][]byte) error {
	old, ok := s.current.Load()
	if !ok {
		return errClosed
	}
	defer old.Release()
	next := refs.New(refs.Copy(old.Get())) // retains each segment
	defer next.Release()
	next.Get().number++

	segments := next.Get().segments
	for shard, content := range changes {
		if shard < 0 || shard >= s.shards {
			return fmt.Errorf("there is no shard %d", shard)
		}
		written, err := writeSegment(s.dir, content)
		if err != nil {
			return err
		}
		segments[shard].Set(written.Take())
	}
	for shard := range changes {
		segments[shard].Get().obsolete.Store(false)
		if replaced := &old.Get().segments[shard]; !replaced.IsZero() {
			replaced.Get().obsolete.Store(true)
		}
	}
	s.current.Store(next.Take())
	return nil
}

// A page is some bytes of a segment, not copied. It stays good whatever is committed later.
type page struct {
	bytes refs.Strong[buffer.Buffer]
	table refs.Strong[table] // puts off the file's deletion until after the bytes are unmapped
}

// A scan is a page from each shard of one version.
type scan struct {
	version int
	pages   []page
}

// scan returns the same range of every shard that has content.
func (s *store) scan(ctx context.Context, offset, length int) (scan, error) {
	var scope refs.Scope
	defer scope.Release()

	current, ok := s.current.Load()
	if !ok {
		return scan{}, errClosed
	}
	v := refs.Hold(&scope, current.Take()).Get()
	result := refs.Hold(&scope, scan{version: v.number})
	for _, segment := range v.segments {
		if segment.IsZero() {
			continue
		}
		opened, err := s.tables.LoadOrCreate(ctx, segment.Get().path, func() (refs.Strong[table], error) { return openTable(segment) })
		if err != nil {
			return scan{}, err
		}
		t := refs.Hold(&scope, opened.Take())
		view, err := t.Get().data.Get().View(offset, length)
		if err != nil {
			return scan{}, err
		}
		result.pages = append(result.pages, page{view.Take(), t.Take()})
	}
	return refs.Move(result), nil
}

// close lets go of the current version, whose files stay on disk. Scans stay good.
func (s *store) close() error {
	last := s.current.Swap(refs.Strong[version]{})
	return last.Close()
}
