package memgraph

import (
	"io"

	"github.com/swiftarc/swiftarc/internal/heapdump"
)

// MaxFileSize is the size in bytes, 4 GiB, of the largest snapshot file that
// this package reads or writes.
const MaxFileSize = heapdump.MaxFileSize

// Read reads r to its end as one snapshot. Input that is foreign, newer,
// truncated, damaged, inconsistent or over [MaxFileSize] gets a one-line error.
func Read(r io.Reader) (*Snapshot, error) {
	d, err := heapdump.Read(r)
	if err != nil {
		return nil, err
	}
	return newSnapshot(d), nil
}

// ReadFile opens a snapshot file, as [Read] does.
func ReadFile(name string) (*Snapshot, error) {
	d, err := heapdump.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return newSnapshot(d), nil
}

// WriteTo writes the snapshot in the file format. It writes nothing if that
// would take more than [MaxFileSize].
func (s *Snapshot) WriteTo(w io.Writer) (int64, error) { return s.dump.WriteTo(w) }

// WriteFile saves the snapshot under name. After a failure the file holds what it
// held before. On Unix it is replaced in one step, and is readable by its owner only.
// A symbolic link is followed. A device, a pipe or /dev/stdout is written to in place.
func (s *Snapshot) WriteFile(name string) error { return s.dump.WriteFile(name) }
