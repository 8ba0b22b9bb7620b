package main

import (
	"errors"
	"os"
	"sync/atomic"

	"github.com/swiftarc/swiftarc/buffer"
	"github.com/swiftarc/swiftarc/refs"
)

// A segment is a file on disk that never changes. Versions and open tables hold it.
type segment struct {
	path     string
	obsolete atomic.Bool // the current version does not list it
}

// writeSegment makes a file. It starts out obsolete, so that it is deleted unless a
// version comes to list it.
func writeSegment(dir string, content []byte) (refs.Strong[segment], error) {
	return refs.Init(func(s *segment) error {
		f, err := os.CreateTemp(dir, "*.seg")
		if err != nil {
			return err
		}
		_, err = f.Write(content)
		if err = errors.Join(err, f.Close()); err != nil {
			return errors.Join(err, os.Remove(f.Name()))
		}
		s.path = f.Name()
		s.obsolete.Store(true)
		return nil
	})
}

// Deinit runs when no version lists the segment and nobody has it open.
func (s *segment) Deinit() error {
	if s.obsolete.Load() {
		return os.Remove(s.path)
	}
	return nil
}

// A table is an open segment. Its fields go in this order, so the file is unmapped
// and closed before it is deleted, as Windows requires.
type table struct {
	data    refs.Strong[buffer.Buffer]
	file    refs.Strong[refs.Resource[*os.File]]
	segment refs.Strong[segment]
}

// openTable maps a segment. If a step fails, Init releases what the earlier ones stored.
func openTable(s refs.Strong[segment]) (refs.Strong[table], error) {
	return refs.Init(func(t *table) error {
		t.segment = s.Retain()
		f, err := os.Open(s.Get().path)
		if err != nil {
			return err
		}
		t.file = refs.AdoptCloser(f)
		t.data, err = buffer.Map(f, buffer.ReadOnly)
		return err
	})
}
