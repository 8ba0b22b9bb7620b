package heapdump

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/atomicfile"
)

// MaxFileSize is the size in bytes of the largest file that is read or written.
const MaxFileSize = 4 << 30

// The file's header. docs/snapshot-format.md describes the whole format.
const (
	magic         = "\x89memgraph\r\n\x00"
	formatVersion = 2

	versionAt  = len(magic)
	lengthAt   = versionAt + 4
	checksumAt = lengthAt + 8
	headerSize = checksumAt + 4
)

// WriteTo writes the snapshot in the file format. It writes nothing if the
// snapshot is inconsistent or would be larger than [MaxFileSize].
func (s *Dump) WriteTo(w io.Writer) (int64, error) {
	if err := s.validate(); err != nil {
		return 0, err
	}
	file := encode(s)
	if len(file) > MaxFileSize {
		return 0, tooLarge(uint64(len(file)))
	}
	seal(file)
	n, err := w.Write(file)
	return int64(n), errors.WithStack(err)
}

// WriteFile saves the snapshot under name, by [atomicfile.Write].
func (s *Dump) WriteFile(name string) error {
	return atomicfile.Write(name, func(w io.Writer) error {
		_, err := s.WriteTo(w)
		return err
	})
}

// seal fills in the header at the front of file.
func seal(file []byte) {
	copy(file, magic)
	binary.LittleEndian.PutUint32(file[versionAt:], formatVersion)
	binary.LittleEndian.PutUint64(file[lengthAt:], uint64(len(file)))
	binary.LittleEndian.PutUint32(file[checksumAt:], crc32.ChecksumIEEE(file[headerSize:]))
}

// ReadFile opens a snapshot file, as [Read] does.
func ReadFile(name string) (*Dump, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, errors.WithStack(err)
	}
	defer f.Close()
	size := int64(unknownSize)
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	s, err := read(f, size)
	return s, errors.WithMessage(err, name)
}

// Read reads r to its end as one snapshot. Input that is foreign, newer,
// truncated, damaged, inconsistent or over [MaxFileSize] gets a one-line error.
func Read(r io.Reader) (*Dump, error) { return read(r, unknownSize) }

const unknownSize = -1

func read(r io.Reader, size int64) (*Dump, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	// The header's length is only a claim: memory is set aside for it once the
	// file's size agrees, and otherwise grows with what arrives.
	var body bytes.Buffer
	if size != unknownSize {
		if err := checkLength(size, h.length); err != nil {
			return nil, err
		}
		body.Grow(int(size) + bytes.MinRead)
	}
	n, err := body.ReadFrom(io.LimitReader(r, h.length-int64(headerSize)+1))
	if err != nil {
		return nil, errors.WithStack(err)
	}
	if err := checkLength(n+int64(headerSize), h.length); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(body.Bytes()) != h.checksum {
		return nil, errors.New("damaged snapshot: its checksum does not match")
	}
	s, err := decode(h.version, body.Bytes())
	if err != nil {
		return nil, err
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return s, nil
}

type fileHeader struct {
	version, checksum uint32
	length            int64
}

func readHeader(r io.Reader) (none fileHeader, _ error) {
	var header [headerSize]byte
	n, err := io.ReadFull(r, header[:])
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF {
		return none, errors.WithStack(err)
	}
	version := binary.LittleEndian.Uint32(header[versionAt:])
	claimed := binary.LittleEndian.Uint64(header[lengthAt:])
	switch seen := min(n, len(magic)); {
	case n == 0:
		return none, errors.New("not a memgraph snapshot: it is empty")
	case string(header[:seen]) != magic[:seen]:
		return none, errors.New("not a memgraph snapshot: it does not start with swiftarc's signature")
	case version > formatVersion:
		return none, errors.Errorf("snapshot format %d is newer than this release reads (up to %d): update memgraph", version, formatVersion)
	case n < headerSize:
		return none, errors.Errorf("truncated snapshot: it ends within the header, after %d bytes", n)
	case version == 0 || claimed < uint64(headerSize):
		return none, errors.Errorf("damaged snapshot: its header gives format %d and length %d", version, claimed)
	case claimed > MaxFileSize:
		return none, tooLarge(claimed)
	}
	return fileHeader{version, binary.LittleEndian.Uint32(header[checksumAt:]), int64(claimed)}, nil
}

func checkLength(have, want int64) error {
	switch {
	case have < want:
		return errors.Errorf("truncated snapshot: it has %d of its %d bytes", have, want)
	case have > want:
		return errors.Errorf("damaged snapshot: there is more after its %d bytes", want)
	}
	return nil
}

func tooLarge(length uint64) error {
	return errors.Errorf("a snapshot of %d bytes is over the limit of %d GiB", length, MaxFileSize>>30)
}
