package heapdump

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/lifecycle"
)

// The fewest bytes that a record of each kind takes. A list that claims more
// records than the rest of the file could hold is refused before it is made.
const (
	minRegion      = 7
	minType        = 2
	minFrame       = 3
	minObject      = 10
	minEdge        = 4
	minTokens      = 3
	minTrack       = 5
	minRetain      = 4
	minEvent       = 9
	minUnread      = 4
	minReach       = 2
	minUncollected = 2
)

// A decoder reads the format's primitive values. After its first error every
// read gives zero.
type decoder struct {
	version uint32
	body    []byte
	at      int
	err     error
}

// decode parses the body of a file. The result is not yet validated.
// The literals below rely on Go making their calls from left to right.
func decode(version uint32, body []byte) (*Dump, error) {
	d := &decoder{version: version, body: body}
	s := &Dump{Taken: d.time()}
	mode := d.upTo(uint64(version)) // version 2 added mode 2
	s.HeadersOnly, s.Live = mode == 1, mode == 2
	s.SideTableSize, s.Process = d.size(), d.process()
	s.Regions = decodeList(d, minRegion, d.region)
	s.Types = decodeList(d, minType, func() Type { return Type{d.string(), Role(d.byte())} })
	s.Fields = decodeList(d, 1, d.string)
	s.Frames = decodeList(d, minFrame, func() Frame { return Frame{d.string(), d.string(), d.int()} })
	s.Stacks = decodeList(d, 1, func() []int32 { return decodeList(d, 1, d.index) })
	s.Objects = d.objects()
	var from int32
	s.Edges = decodeList(d, minEdge, func() Edge {
		from += d.index() // validate refuses a sum that wraps
		return Edge{From: from, To: d.index(), Field: d.index(), Kind: d.kind()}
	})
	s.Tokens = decodeList(d, minTokens, func() Tokens { return Tokens{Object: d.index(), Count: d.int(), Kind: d.kind()} })
	s.Tracks = decodeList(d, minTrack, d.track)
	if version >= 2 {
		s.Unread = decodeList(d, minUnread, d.unread)
		s.Uncollected = decodeList(d, minUncollected, func() Uncollected { return Uncollected{d.string(), decodeList(d, 1, d.index)} })
	}
	if d.at < len(body) {
		d.fail("there is more after the last table")
	}
	return s, d.err
}

func (d *decoder) process() Process {
	return Process{
		Program: d.string(), Started: d.time(), PID: d.int(),
		Resident: d.size(), GoHeap: d.size(), GoTotal: d.size(),
	}
}

func (d *decoder) region() Region {
	return Region{
		Start: d.uint(), End: d.uint(),
		Resident: d.size(), Dirty: d.size(), Swapped: d.size(),
		Permissions: d.string(), Name: d.string(),
	}
}

func (d *decoder) unread() Unread {
	return Unread{
		Type: d.index(), Field: d.string(), Objects: d.int(),
		Reaches: decodeList(d, minReach, func() Reach { return Reach{d.index() - 1, d.kind()} }),
	}
}

func (d *decoder) objects() []Object {
	var id lifecycle.ID
	mostFlags := uint64(3)
	if d.version >= 2 {
		mostFlags = 15
	}
	return decodeList(d, minObject, func() Object {
		id += lifecycle.ID(d.uint()) // validate refuses a sum that wraps
		o := Object{
			ID: id, Word: d.uint(), Type: d.index(), Size: d.size(), OffHeap: d.size(),
			Strong: d.int(), Unowned: d.int(), Weak: d.int(), State: lifecycle.State(d.byte()),
		}
		flags := d.upTo(mostFlags)
		o.HasSideTable, o.Immortal, o.Moved, o.OnExecutor = flags&1 != 0, flags&2 != 0, flags&4 != 0, flags&8 != 0
		return o
	})
}

func (d *decoder) track() Track {
	return Track{
		Object: d.index(), Allocated: d.index(), Dropped: d.int(), Late: since2(d, d.flag),
		Retains: decodeList(d, minRetain, func() Retain {
			return Retain{Stack: d.index(), Edge: d.index() - 1, Kind: d.kind(), Token: d.flag(), Age: time.Duration(since2(d, d.size))}
		}),
		Events: decodeList(d, minEvent, func() Event {
			return Event{
				Stack: d.index(), Strong: d.int(), Unowned: d.int(), Weak: d.int(),
				Kind: lifecycle.EventKind(d.byte()), Ref: d.kind(), Cause: lifecycle.Cause(d.byte()),
				State: lifecycle.State(d.byte()), HasSideTable: d.flag(),
				From: since2(d, d.kind), Goroutine: since2(d, d.uint),
			}
		}),
	}
}

// since2 reads a value that version 2 added. It is zero in an older file.
func since2[T any](d *decoder, read func() T) (v T) {
	if d.version >= 2 {
		v = read()
	}
	return v
}

func decodeList[T any](d *decoder, minBytes int, item func() T) []T {
	n := d.length(minBytes)
	if n == 0 {
		return nil
	}
	list := make([]T, n)
	for i := 0; i < n && d.err == nil; i++ {
		list[i] = item()
	}
	return list
}

func (d *decoder) fail(cause string) {
	if d.err == nil {
		d.err = errors.Errorf("inconsistent snapshot: at byte %d, %s", headerSize+d.at, cause)
	}
	d.at = len(d.body)
}

func (d *decoder) uint() uint64 {
	v, n := binary.Uvarint(d.body[d.at:])
	if n <= 0 {
		d.fail("a number is cut short or too long")
		return 0
	}
	d.at += n
	return v
}

func (d *decoder) upTo(limit uint64) uint64 {
	v := d.uint()
	if v > limit {
		d.fail("a number is out of range")
		return 0
	}
	return v
}

func (d *decoder) byte() uint8             { return uint8(d.upTo(math.MaxInt8)) }
func (d *decoder) flag() bool              { return d.upTo(1) == 1 }
func (d *decoder) kind() lifecycle.RefKind { return lifecycle.RefKind(d.byte()) }
func (d *decoder) index() int32            { return int32(d.upTo(math.MaxInt32)) }
func (d *decoder) int() int                { return int(d.upTo(math.MaxInt)) }
func (d *decoder) size() int64             { return int64(d.upTo(math.MaxInt64)) }

func (d *decoder) length(minBytes int) int {
	n := int(d.index())
	if n > (len(d.body)-d.at)/minBytes {
		d.fail("a list or string is longer than the rest of the file")
		return 0
	}
	return n
}

func (d *decoder) string() string {
	n := d.length(1)
	d.at += n
	return string(d.body[d.at-n : d.at])
}

func (d *decoder) time() time.Time {
	if ns := d.size(); ns != 0 {
		return time.Unix(0, ns).UTC()
	}
	return time.Time{}
}
