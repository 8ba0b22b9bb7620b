package memgraph

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/heapdump"
	"github.com/swiftarc/swiftarc/lifecycle"
)

// The errors of questions that a snapshot cannot answer. Test with errors.Is.
var (
	ErrHeadersOnly = errors.New("the snapshot holds headers only, and this needs the references between objects: take a live one, with memgraph.Live")
	ErrNoObject    = errors.New("no such object in the snapshot")
	ErrUntracked   = errors.New("it was not tracked: turn tracking on before it is made, or track it by its ID")
)

// A neverMade is ErrNoObject for a question to the running process, which takes no snapshot.
type neverMade lifecycle.ID

func (id neverMade) Error() string { return "no object ever had the ID " + lifecycle.ID(id).String() }
func (neverMade) Unwrap() error    { return ErrNoObject }

// A Snapshot is a heap at one moment. It never changes.
type Snapshot struct{ dump dump }

// A dump is a snapshot's tables, with its stacks as the answers give them.
type dump struct {
	heapdump.Dump
	stacks *sync.Map // from an index to its Stack, once an answer has needed it
}

// newSnapshot takes over a dump from heapdump's Builder or reader.
func newSnapshot(d *heapdump.Dump) *Snapshot { return &Snapshot{dump{*d, new(sync.Map)}} }

// stack returns the same slice each time. A Frame is many times the size of its index
// in a file, so no stack is spelt out before it is asked for.
func (d *dump) stack(i int32) Stack {
	known, ok := d.stacks.Load(i)
	if !ok {
		stack := slices.Grow(Stack(nil), len(d.Stacks[i]))
		for _, frame := range d.Stacks[i] {
			stack = append(stack, Frame(d.Frames[frame]))
		}
		known, _ = d.stacks.LoadOrStore(i, stack)
	}
	return known.(Stack)
}

// Taken returns when the snapshot was taken.
func (s *Snapshot) Taken() time.Time { return s.dump.Taken }

// HeadersOnly reports whether the objects' fields were left unread, so that
// the snapshot has no references between objects.
func (s *Snapshot) HeadersOnly() bool { return s.dump.HeadersOnly }

// Live reports whether the snapshot was taken with the option [Live].
func (s *Snapshot) Live() bool { return s.dump.Live }

// Len returns how many objects [Snapshot.Objects] yields.
func (s *Snapshot) Len() int { return len(s.dump.Objects) }

// A Stack is a call stack, innermost first. It starts at the user's call.
type Stack []Frame

// A Frame is one call in a [Stack].
type Frame struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

// A Tally numbers references by kind. Unlike an [Object]'s counts, it has no extra 1s.
type Tally struct {
	Strong  int `json:"strong"`
	Unowned int `json:"unowned"`
	Weak    int `json:"weak"`
}

// countedKinds are the kinds of reference that change a count.
var countedKinds = [...]lifecycle.RefKind{lifecycle.Strong, lifecycle.Unowned, lifecycle.Weak}

// of returns the count for kind, which is one of countedKinds.
func (r *Tally) of(kind lifecycle.RefKind) *int {
	switch kind {
	case lifecycle.Strong:
		return &r.Strong
	case lifecycle.Unowned:
		return &r.Unowned
	}
	return &r.Weak
}

// referencesTo returns how many references the counts stand for.
func referencesTo(o *heapdump.Object) Tally {
	switch o.State {
	case lifecycle.Live:
		return Tally{o.Strong, max(o.Unowned-1, 0), max(o.Weak-1, 0)}
	case lifecycle.Deiniting:
		return Tally{max(o.Strong-1, 0), max(o.Unowned-1, 0), max(o.Weak-1, 0)}
	case lifecycle.Deinited:
		return Tally{0, o.Unowned, max(o.Weak-1, 0)}
	case lifecycle.Freed:
		return Tally{Weak: o.Weak}
	}
	return Tally{}
}

// storage returns the bytes that the object still occupies.
func storage(o *heapdump.Object) int64 {
	if o.State >= lifecycle.Freed {
		return 0
	}
	return o.Size
}

// find returns the index of the object with the given ID.
func (d *dump) find(id lifecycle.ID) (int32, error) {
	i, ok := slices.BinarySearchFunc(d.Objects, id, func(o heapdump.Object, id lifecycle.ID) int { return cmp.Compare(o.ID, id) })
	if !ok {
		return 0, errors.Wrap(ErrNoObject, id.String())
	}
	return int32(i), nil
}

// track returns object i's record, or nil if it was not tracked.
func (d *dump) track(i int32) *heapdump.Track {
	at, ok := slices.BinarySearchFunc(d.Tracks, i, func(t heapdump.Track, i int32) int { return cmp.Compare(t.Object, i) })
	if !ok {
		return nil
	}
	return &d.Tracks[at]
}

// tokens returns the references that C holds to object i.
func (d *dump) tokens(i int32) (held Tally) {
	at, _ := slices.BinarySearchFunc(d.Tokens, i, func(t heapdump.Tokens, i int32) int { return cmp.Compare(t.Object, i) })
	for ; at < len(d.Tokens) && d.Tokens[at].Object == i; at++ {
		*held.of(d.Tokens[at].Kind) = d.Tokens[at].Count
	}
	return held
}

func (d *dump) typeOf(i int32) *heapdump.Type { return &d.Types[d.Objects[i].Type] }
