package heapdump

import (
	"encoding/binary"
	"time"

	"github.com/swiftarc/swiftarc/internal/tables"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// An encoder appends the format's primitive values.
type encoder struct{ buf []byte }

// encode returns the file for s, with room at the front for the header. Each
// function here has a mirror in decode.go.
func encode(s *Dump) []byte {
	estimate := headerSize + 28*len(s.Objects) + 10*len(s.Edges)
	e := &encoder{make([]byte, headerSize, estimate)}
	e.time(s.Taken)
	e.flags(s.HeadersOnly, s.Live)
	e.uint(uint64(s.SideTableSize))
	e.process(&s.Process)
	e.regions(s.Regions)
	encodeList(e, s.Types, func(t *Type) {
		e.string(t.Name)
		e.byte(uint8(t.Role))
	})
	encodeList(e, s.Fields, func(f *string) { e.string(*f) })
	e.stacks(s.Frames, s.Stacks)
	e.objects(s.Objects)
	var from int32
	encodeList(e, s.Edges, func(edge *Edge) {
		e.ints(int(edge.From-from), int(edge.To), int(edge.Field))
		e.byte(uint8(edge.Kind))
		from = edge.From
	})
	encodeList(e, s.Tokens, func(t *Tokens) {
		e.ints(int(t.Object), t.Count)
		e.byte(uint8(t.Kind))
	})
	encodeList(e, s.Tracks, e.track)
	encodeList(e, s.Unread, e.unread)
	encodeList(e, s.Uncollected, func(u *Uncollected) {
		e.string(u.Reason)
		encodeList(e, u.Objects, func(i *int32) { e.ints(int(*i)) })
	})
	return e.buf
}

func (e *encoder) unread(u *Unread) {
	e.ints(int(u.Type))
	e.string(u.Field)
	e.ints(u.Objects)
	encodeList(e, u.Reaches, func(r *Reach) { e.ints(int(r.Type)+1, int(r.Kind)) })
}

func (e *encoder) process(p *Process) {
	e.string(p.Program)
	e.time(p.Started)
	e.ints(p.PID, int(p.Resident), int(p.GoHeap), int(p.GoTotal))
}

func (e *encoder) regions(regions []Region) {
	encodeList(e, regions, func(r *Region) {
		e.uint(r.Start)
		e.uint(r.End)
		e.ints(int(r.Resident), int(r.Dirty), int(r.Swapped))
		e.string(r.Permissions)
		e.string(r.Name)
	})
}

func (e *encoder) stacks(frames []Frame, stacks [][]int32) {
	encodeList(e, frames, func(f *Frame) {
		e.string(f.Function)
		e.string(f.File)
		e.ints(max(f.Line, 0))
	})
	encodeList(e, stacks, func(stack *[]int32) {
		encodeList(e, *stack, func(frame *int32) { e.ints(int(*frame)) })
	})
}

func (e *encoder) objects(objects []Object) {
	var id lifecycle.ID
	encodeList(e, objects, func(o *Object) {
		e.uint(uint64(o.ID - id))
		e.uint(o.Word)
		e.ints(int(o.Type), int(o.Size), int(o.OffHeap), o.Strong, o.Unowned, o.Weak)
		e.byte(uint8(o.State))
		e.flags(o.HasSideTable, o.Immortal, o.Moved, o.OnExecutor)
		id = o.ID
	})
}

func (e *encoder) track(t *Track) {
	e.ints(int(t.Object), int(t.Allocated), t.Dropped)
	e.flags(t.Late)
	encodeList(e, t.Retains, func(r *Retain) {
		e.ints(int(r.Stack), int(r.Edge)+1)
		e.byte(uint8(r.Kind))
		e.flags(r.Token)
		e.uint(uint64(max(r.Age, 0)))
	})
	encodeList(e, t.Events, func(v *Event) {
		e.ints(int(v.Stack), v.Strong, v.Unowned, v.Weak)
		e.buf = append(e.buf, uint8(v.Kind), uint8(v.Ref), uint8(v.Cause), uint8(v.State))
		e.flags(v.HasSideTable)
		e.byte(uint8(v.From))
		e.uint(v.Goroutine)
	})
}

func encodeList[T any](e *encoder, list []T, item func(*T)) {
	e.ints(len(list))
	for i := range list {
		item(&list[i])
	}
}

func (e *encoder) byte(b uint8)  { e.buf = tables.Push(e.buf, b) }
func (e *encoder) uint(v uint64) { e.buf = binary.AppendUvarint(e.buf, v) }

func (e *encoder) ints(values ...int) {
	for _, v := range values {
		e.uint(uint64(v))
	}
}

func (e *encoder) string(s string) {
	e.ints(len(s))
	e.buf = append(e.buf, s...)
}

// flags writes its arguments as one number, lowest bit first.
func (e *encoder) flags(bits ...bool) {
	var b uint8
	for i, set := range bits {
		if set {
			b |= 1 << i
		}
	}
	e.byte(b)
}

func (e *encoder) time(t time.Time) {
	if t.Before(time.Unix(0, 0)) {
		e.uint(0)
		return
	}
	e.uint(uint64(t.UnixNano()))
}
