package track

import (
	"iter"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/pkg/errors"

	"github.com/swiftarc/swiftarc/internal/proc"
)

// A Stack is where something happened: the innermost 32 calls, the runtime's own
// included. Stacks of the same calls are usually, but not always, equal.
//
// It is cut into runs, which stacks share. A recursive program has no end of
// different stacks, but few different runs.
type Stack struct{ runs [4]*run }

// A run is some results of proc.Callers, then zeros. They are looked up only for a report.
type run [8]uintptr

var (
	recentRuns   cache[run]
	recentStacks cache[Stack]
)

// A cache shares equal values. Each may be in one of two places.
type cache[T any] [1 << cacheBits]places[T]

type places[T any] [2]atomic.Pointer[T]

const cacheBits = 11

func (c *cache[T]) placesFor(hash uint64) *places[T] { return &c[hash>>(64-cacheBits)] }

// keep returns a lasting copy of v, which takes the place of the older value.
func (p *places[T]) keep(v T) *T {
	p[1].Store(p[0].Load())
	p[0].Store(&v)
	return &v
}

// shared returns a lasting run that is equal to r.
func (r *run) shared(hash uint64) *run {
	places := recentRuns.placesFor(hash)
	for i := range places {
		// This is *c == *r without the call.
		if c := places[i].Load(); c != nil && (c[0]^r[0])|(c[1]^r[1])|(c[2]^r[2])|(c[3]^r[3])|(c[4]^r[4])|(c[5]^r[5])|(c[6]^r[6])|(c[7]^r[7]) == 0 {
			return c
		}
	}
	return places.keep(*r)
}

const golden = 0x9e3779b97f4a7c15 // 2^64 over the golden ratio, which spreads a product's top bits

func (r *run) hash() uint64 {
	low := uint64(r[0] + r[1]<<9 + r[2]<<18 + r[3]<<27)
	high := uint64(r[4] + r[5]<<9 + r[6]<<18 + r[7]<<27)
	return low*golden + high*0xd6e8feb86659fd93
}

// take fills an empty stack with that of its caller's caller, and returns a hash of it.
//
//go:noinline
func (s *Stack) take() (hash uint64) {
	const skipped, runLength = 2, len(run{})
	var buffer [skipped + len(s.runs)*runLength]uintptr
	n := proc.Callers(buffer[:])
	for i := 0; i < len(s.runs) && skipped+i*runLength < n; i++ {
		r := (*run)(buffer[skipped+i*runLength:])
		h := r.hash()
		s.runs[i], hash = r.shared(h), hash*golden+h
	}
	return hash
}

// Here returns the stack of its caller.
//
//go:noinline
func Here() *Stack {
	var s Stack
	places := recentStacks.placesFor(s.take())
	for i := range places {
		if c := places[i].Load(); c != nil && *c == s {
			return c
		}
	}
	return places.keep(s)
}

// calls yields the calls that runtime.Callers would have, innermost first.
func (s *Stack) calls() iter.Seq[*call] {
	return func(yield func(*call) bool) {
		if s == nil {
			return
		}
		var callee string
		for _, r := range s.runs {
			for i := 0; r != nil && i < len(r) && r[i] != 0; i++ {
				for _, c := range callsAt(r[i]) {
					if !c.isWrapperOf(callee) && !yield(c) {
						return
					}
					callee = c.frame.Function
				}
			}
		}
	}
}

// usersCalls yields the calls from the user's outwards.
func (s *Stack) usersCalls() iter.Seq[*call] {
	return func(yield func(*call) bool) {
		reached := false
		for c := range s.calls() {
			if reached = reached || c.isUsers; reached && !yield(c) {
				return
			}
		}
	}
}

// ownCalls returns the number of calls before the user's.
func (s *Stack) ownCalls() (n int) {
	for c := range s.calls() {
		if c.isUsers {
			break
		}
		n++
	}
	return n
}

// PCs returns the stack from the user's call outwards, as runtime.Callers would. A nil
// stack has none, and neither has one without a call of the user's, such as that of a
// goroutine which the library started.
func (s *Stack) PCs() (pcs []uintptr) {
	for c := range s.usersCalls() {
		pcs = append(pcs, c.frame.PC+1)
	}
	return pcs
}

// Line returns the user's call, or the zero Frame.
func (s *Stack) Line() runtime.Frame {
	for c := range s.usersCalls() {
		return c.frame
	}
	return runtime.Frame{}
}

// Frames returns the calls of [Stack.PCs], without those that start every goroutine.
func (s *Stack) Frames() (frames []runtime.Frame) {
	for c := range s.usersCalls() {
		frames = append(frames, c.frame)
	}
	for len(frames) > 1 && startsGoroutines(frames[len(frames)-1].Function) {
		frames = frames[:len(frames)-1]
	}
	return frames
}

func startsGoroutines(function string) bool {
	return strings.HasPrefix(function, "runtime.") || function == "testing.tRunner" || strings.HasPrefix(function, "sync.(*WaitGroup).Go.")
}

// Trace returns [Stack.PCs] in the form that faults carry.
func (s *Stack) Trace() (trace errors.StackTrace) {
	for _, pc := range s.PCs() {
		trace = append(trace, errors.Frame(pc))
	}
	return trace
}

// Value returns *s, or the empty stack for nil, as a key for maps.
func (s *Stack) Value() Stack {
	if s == nil {
		return Stack{}
	}
	return *s
}
